//! The directory of sales, and each one's journal.

use std::fmt;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::Store;
use crate::StoreError;
use crate::archive::start_name;
use crate::backend::{Appended, Changes, HeldLock, Page, SaleEntry};
use crate::{Batch, Head, Incarnation};

/// How long an append with an unknown result is retried. The batch's requests wait meanwhile.
const SETTLE_FOR: Duration = Duration::from_secs(2);
const SEND_AGAIN_AFTER: Duration = Duration::from_millis(100);

/// The part of a journal that comes after a given head.
#[derive(Clone, Debug)]
pub struct Tail {
    /// The next batches, up to the first one that breaks the hash chain.
    pub batches: Vec<Batch>,
    /// Whether these batches reach the end of the journal.
    pub is_end: bool,
    pub trouble: Option<JournalProblem>,
    /// When the operator last recovered the sale, or zero. Heads from before that are invalid.
    pub recovered_at: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JournalProblem {
    Deleted,
    /// The store knows nothing of the sale, not even that it was deleted.
    Missing,
    /// A node has halted the sale, for this reason.
    Halted(String),
    /// The journal was altered, shortened or forked.
    Damaged(String),
    /// The next batches have been archived. The journal now begins after this head.
    Archived(Head),
}

/// The exclusive right to append the next batch. The default value holds no lock.
#[derive(Default)]
#[must_use = "other nodes wait until a lock is used or released"]
pub struct Lock(Option<Box<dyn HeldLock>>);

impl Lock {
    /// Succeeds once all data read under the lock is durable. After a failure, the lock expires.
    pub async fn release(self) -> Result<(), StoreError> {
        let Some(held) = self.0 else { return Ok(()) };
        held.release().await
    }
}

impl fmt::Debug for Lock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Lock").field(&self.0.is_some()).finish()
    }
}

/// A node's position in the store's list of changes. The default has seen no changes.
#[derive(Debug, Default)]
pub struct Cursor(Option<(u64, String)>);

impl Store {
    /// All sales, sorted by id.
    pub async fn sales(&self) -> Result<Vec<SaleEntry>, StoreError> {
        let listed = self.journals.changes(None).await?.sales.into_iter();
        let mut sales = Vec::from_iter(
            listed.filter_map(|(incarnation, id)| Some(SaleEntry { id: id?, incarnation })),
        );
        sales.sort_by(|one, other| one.id.cmp(&other.id));
        Ok(sales)
    }

    /// The sales that have changed since the last call with `cursor`. Returns all sales whenever
    /// the database may have lost data.
    pub async fn changes(&self, cursor: &mut Cursor) -> Result<Changes, StoreError> {
        let connection_failures = self.journals.connection_failures();
        let since = cursor.0.as_ref().filter(|(before, _)| *before == connection_failures);
        let changes = self.journals.changes(since.map(|(_, text)| text.as_str())).await?;
        cursor.0 = Some((connection_failures, changes.cursor.clone()));
        Ok(changes)
    }

    /// Starts a journal with its `first` batch. Refused if another sale has the id.
    pub async fn create_sale(
        &self,
        sale: &SaleEntry,
        first: &Batch,
    ) -> Result<Appended, StoreError> {
        self.journals.create(sale, first).await
    }

    pub async fn read_after(&self, sale: Incarnation, head: Head) -> Result<Tail, StoreError> {
        let page = self.journals.read(sale, head.position).await?;
        self.unless_archived(sale, head, check(head, page)).await
    }

    /// Waits for the sale's lock, and then reads.
    pub async fn lock(&self, sale: Incarnation, head: Head) -> Result<(Tail, Lock), StoreError> {
        let (page, held) = self.journals.lock(sale, head.position).await?;
        Ok((self.unless_archived(sale, head, check(head, page)).await?, Lock(held)))
    }

    /// Batches that are missing after `head` are no damage if they were archived.
    async fn unless_archived(
        &self,
        sale: Incarnation,
        head: Head,
        tail: Tail,
    ) -> Result<Tail, StoreError> {
        if matches!(tail.trouble, Some(JournalProblem::Damaged(_) | JournalProblem::Halted(_)))
            && let Some(start) = self.archived_head(sale).await?
            && start.position > head.position
        {
            let trouble = Some(JournalProblem::Archived(start));
            return Ok(Tail { batches: Vec::new(), is_end: false, trouble, ..tail });
        }
        Ok(tail)
    }

    /// If the reply is lost, sends the same bytes again for a while, to learn whether they are
    /// stored. If the sale has ended, `expires_at` is when the database may delete it.
    pub async fn append(
        &self,
        lock: Lock,
        sale: Incarnation,
        batch: &Batch,
        expires_at: Option<i64>,
    ) -> Result<Appended, StoreError> {
        let send = || self.journals.append(sale, std::slice::from_ref(batch), expires_at);
        let mut result = match lock.0 {
            Some(held) => held.append(batch, expires_at).await,
            None => send().await,
        };
        let until = Instant::now() + SETTLE_FOR;
        while result.is_err() && self.is_shared() && Instant::now() < until {
            sleep(SEND_AGAIN_AFTER).await;
            result = send().await;
        }
        result
    }

    /// Stops every node from serving the sale with this id. `recovered_at` is the sale's value from
    /// when the problem was found, so a late halt cannot undo a newer recovery.
    pub async fn halt(
        &self,
        sale: &SaleEntry,
        reason: &str,
        recovered_at: i64,
    ) -> Result<(), StoreError> {
        self.journals.halt(sale, reason, recovered_at).await
    }

    /// Ends a halt. `batch` replaces the stored batches from its position onwards.
    pub async fn recover(&self, sale: Incarnation, batch: &Batch) -> Result<Appended, StoreError> {
        self.journals.recover(sale, batch).await
    }

    /// Frees the sale's id and refuses further appends. [`Self::clear_deleted`] frees the space.
    pub async fn delete_sale(&self, sale: Incarnation) -> Result<(), StoreError> {
        self.journals.delete(sale).await
    }

    /// Removes the rows of deleted sales, a page at a time, and erases the people who were known
    /// only through them.
    pub async fn clear_deleted(&self) -> Result<(), StoreError> {
        for sale in self.journals.uncleared().await? {
            while self.people.remove_from_sale(sale).await? {}
            self.remove_values(&[start_name(sale)]).await?;
            while self.journals.clear(sale).await? {}
        }
        self.scrub().await
    }
}

fn check(mut head: Head, Page { rows, sale }: Page) -> Tail {
    let Some(sale) = sale else {
        return Tail {
            batches: Vec::new(),
            is_end: true,
            trouble: Some(JournalProblem::Missing),
            recovered_at: 0,
        };
    };
    let (mut batches, mut damage, is_empty) = (Vec::new(), None, rows.is_empty());
    for (at, hash, events) in rows {
        let batch = Batch::after(head, at, events);
        if hash != batch.head.hash {
            damage = Some(format!(
                "batch {} of its journal is missing or altered, or follows another history",
                batch.head.position
            ));
            break;
        }
        head = batch.head;
        batches.push(batch);
    }
    let (seen, end) = (head.position, sale.position);
    let is_end = seen == end && sale.hash == head.hash;
    if damage.is_none() && !is_end && (is_empty || seen >= end) {
        damage = Some(match seen.cmp(&end) {
            std::cmp::Ordering::Less => {
                format!("its journal ends at batch {seen}, short of the recorded end, batch {end}")
            }
            std::cmp::Ordering::Equal => format!(
                "its journal has forked: batch {seen} is not the one that was stored before"
            ),
            std::cmp::Ordering::Greater => format!(
                "the store has lost writes: its journal ends at batch {end}, and had reached batch {seen}"
            ),
        });
    }
    let trouble = sale.halted.map(JournalProblem::Halted).or(damage.map(JournalProblem::Damaged));
    let trouble = if sale.is_deleted { Some(JournalProblem::Deleted) } else { trouble };
    Tail { batches, is_end, trouble, recovered_at: sale.recovered_at }
}
