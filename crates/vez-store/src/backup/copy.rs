//! Copying a store into a backup, and back. Snapshots are left out.

use std::collections::BTreeSet;
use std::io::{Read, Seek, Write};

use minicbor::bytes::{ByteArray, ByteVec};

use super::file::{FIRST_LINE, Hashed, Item, MIGRATIONS, Person, check, damaged, unusable};
use crate::JournalProblem;
use crate::Store;
use crate::archive::STARTS;
use crate::backend::{Appended, NoShow, PersonRecord, Result, SaleEntry};
use crate::migrations::require_readable;
use crate::{Batch, Head, Incarnation};

/// No more batches are added to an item once it has this many bytes.
const ITEM_BYTES: usize = 16 << 20;

/// The stored value that has the backup's checksum during a restore, and is empty afterwards.
const RESTORING: &str = "restoring";

/// The names of sessions start with this. A backup leaves them out, so that a restore cannot bring
/// back one that has ended.
pub const SESSIONS: &str = "session:";

/// A summary of what a backup contains.
#[derive(Debug, Default)]
pub struct Copied {
    pub sales: usize,
    pub batches: usize,
    pub people: usize,
    /// The id and the reason for each halted or damaged sale. Only its valid batches are copied.
    pub troubled: Vec<(String, String)>,
}

/// A store that no node will serve until [`Self::finish`].
#[derive(Debug)]
#[must_use]
pub struct Restoring {
    store: Store,
    pub copied: Copied,
}

impl Restoring {
    pub async fn finish(self) -> Result<Copied> {
        self.store.set_value(RESTORING, Vec::new()).await.map(|()| self.copied)
    }
}

impl Store {
    /// Copies each sale as it was at one moment. People are copied last, so the backup has every
    /// person that the journals refer to.
    pub async fn back_up(&self, file: impl Write) -> Result<Copied> {
        self.require_restored().await?;
        let (mut file, mut copied) = (Hashed::new(file), Copied::default());
        file.write(FIRST_LINE)?;
        let format = require_readable(self.metadata.format().await?)?;
        file.put(&Item::Format(format))?;
        for name in self.value_names("").await? {
            let is_copied =
                name != RESTORING && !name.starts_with(SESSIONS) && !name.starts_with(STARTS);
            if is_copied && let Some(value) = self.value(&name).await? {
                file.put(&Item::Value(name, value.into()))?;
            }
        }
        for sale in self.sales().await? {
            self.back_up_sale(&sale, &mut file, &mut copied).await?;
        }
        let mut from = None;
        loop {
            let (people, next) = self.people.page(from).await?;
            copied.people += people.len();
            file.put(&Item::People(people.into_iter().map(Person::from).collect()))?;
            let Some(next) = next else { break };
            from = Some(next);
        }
        if self.metadata.format().await? != format {
            return Err(unusable(
                "the store was migrated during the backup; make the backup again",
            ));
        }
        file.put(&Item::End(file.checksum().into()))?;
        Ok(copied)
    }

    async fn back_up_sale(
        &self,
        sale: &SaleEntry,
        file: &mut Hashed<impl Write>,
        copied: &mut Copied,
    ) -> Result<()> {
        let start = self.journal_start(sale).await?;
        let mut head = start;
        loop {
            let tail = self.read_after(sale.incarnation, head).await?;
            let last = tail.batches.last().map(Batch::head);
            if last.is_some() {
                if head == start {
                    file.put(&Item::Sale(sale.id.clone(), sale.incarnation.0.into()))?;
                    if start.position > 0 {
                        file.put(&Item::Start(start.position, start.hash.into()))?;
                    }
                    copied.sales += 1;
                }
                copied.batches += tail.batches.len();
                let mut batches = tail.batches.into_iter().peekable();
                while batches.peek().is_some() {
                    let mut bytes = 0;
                    let next = || {
                        let batch = batches.next_if(|_| bytes < ITEM_BYTES)?;
                        bytes += batch.events.len();
                        Some((batch.at, batch.events.into()))
                    };
                    file.put(&Item::Batches(std::iter::from_fn(next).collect()))?;
                }
            }
            if let Some(last) = last.filter(|_| !tail.is_end) {
                head = last;
                continue;
            }
            match tail.trouble {
                Some(JournalProblem::Halted(reason) | JournalProblem::Damaged(reason)) => {
                    copied.troubled.push((sale.id.clone(), reason))
                }
                Some(JournalProblem::Archived(_)) => {
                    return Err(unusable(
                        "a journal was archived during the backup; make the backup again",
                    ));
                }
                _ => {}
            }
            return Ok(());
        }
    }

    /// Checks the whole file, and then restores it into this store. An interrupted restore
    /// continues when it is given the same file again.
    pub async fn restore(&self, mut file: impl Read + Seek) -> Result<Restoring> {
        let (format, checksum) = check(&mut file)?;
        let goes_on = self.value(RESTORING).await?.as_ref() == Some(&checksum);
        if !goes_on && (!self.value_names("").await?.is_empty() || !self.sales().await?.is_empty())
        {
            return Err(unusable(
                "the store is not empty; restore into a new file, database or namespace",
            ));
        }
        if self.format() < format {
            return Err(unusable(
                "an older Vez made the store; restore into a new file, database or namespace",
            ));
        }
        self.set_value(RESTORING, checksum).await?;
        file.rewind()?;
        let mut sales = BTreeSet::new();
        let (mut file, mut copied, mut current) = (Hashed::open(file)?, Copied::default(), None);
        loop {
            let due = crate::migrations::after(format, MIGRATIONS);
            match due.fold(file.next()?, |item, (_, migrate)| migrate(item)) {
                Item::Format(_) => {}
                Item::Value(name, value) => self.set_value(&name, value.into()).await?,
                Item::Sale(id, incarnation) => {
                    let sale = SaleEntry { id, incarnation: Incarnation(*incarnation) };
                    sales.insert(sale.incarnation);
                    current = Some((Head::start(&sale.id, sale.incarnation), sale, true));
                    copied.sales += 1;
                }
                Item::Start(position, hash) => {
                    let (head, sale, _) = current.as_mut().ok_or_else(damaged)?;
                    *head = Head { position, hash: *hash };
                    self.set_journal_start(sale.incarnation, *head).await?;
                }
                Item::Batches(batches) => {
                    let (head, sale, is_new) = current.as_mut().ok_or_else(damaged)?;
                    copied.batches += batches.len();
                    self.restore_batches(sale, std::mem::take(is_new), head, batches).await?;
                }
                Item::People(people) => {
                    copied.people += people.len();
                    self.restore_people(people, &sales).await?;
                }
                Item::End(_) => return Ok(Restoring { store: self.clone(), copied }),
            }
        }
    }

    /// Fails on a store that has only part of a backup.
    pub async fn require_restored(&self) -> Result<()> {
        match self.value(RESTORING).await? {
            Some(checksum) if !checksum.is_empty() => Err(unusable(
                "a restore into this store has not finished; run `vez restore` again with the same file",
            )),
            _ => Ok(()),
        }
    }

    async fn restore_batches(
        &self,
        sale: &SaleEntry,
        is_new: bool,
        head: &mut Head,
        batches: Vec<(i64, ByteVec)>,
    ) -> Result<()> {
        let chain = |(at, events): (i64, ByteVec)| {
            let batch = Batch::after(*head, at, events.into());
            *head = batch.head;
            batch
        };
        let batches = Vec::from_iter(batches.into_iter().map(chain));
        let (mut rest, mut appended) = (batches.as_slice(), Appended::Stored);
        if let Some(first) = rest.first().filter(|_| is_new) {
            (appended, rest) = (self.journals.create(sale, first).await?, &rest[1..]);
        }
        if appended == Appended::Stored && !rest.is_empty() {
            appended = self.journals.append(sale.incarnation, rest, None).await?;
        }
        match appended {
            Appended::Stored => Ok(()),
            Appended::Refused => Err(unusable("something else is writing to the store")),
        }
    }

    /// Skips people who are kept only for sales outside `sales`, since nothing would erase them.
    async fn restore_people(
        &self,
        people: Vec<Person>,
        sales: &BTreeSet<Incarnation>,
    ) -> Result<()> {
        let (mut records, mut no_shows) = (Vec::new(), Vec::new());
        for mut person in people {
            person.sales.retain(|sale| sales.contains(&Incarnation(**sale)));
            if person.sales.is_empty() && person.no_shows.is_empty() {
                continue;
            }
            let no_show = |(sale, hold, at, until): (ByteArray<8>, _, _, _)| {
                (*person.id, NoShow { sale: Incarnation(*sale), hold, at, until })
            };
            no_shows.extend(person.no_shows.into_iter().map(no_show));
            records.push(PersonRecord {
                id: *person.id,
                is_buyer: person.is_buyer,
                record: person.record.into(),
                keys: person.keys.into_iter().map(|(key, group_id)| (*key, *group_id)).collect(),
                sales: person.sales.into_iter().map(|sale| Incarnation(*sale)).collect(),
            });
        }
        if !records.is_empty() {
            self.people.add(records, false).await?;
        }
        for (id, no_show) in no_shows {
            self.people.add_no_show(id, no_show).await?;
        }
        Ok(())
    }
}
