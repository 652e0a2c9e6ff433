//! The traits that each database implements. Every method is atomic, and safe to repeat.
//!
//! They are the minimum that a database must do itself. Logic on top of them, such as checking the
//! hash chain, is written once, in [`Store`](crate::Store).

use std::path::Path;

use async_trait::async_trait;
use vez_journal::Format;

use crate::StoreError;
use crate::{Batch, Head, Incarnation};

pub type Result<T> = std::result::Result<T, StoreError>;

/// Rows read or deleted in one call. Limits how long other callers wait for the database.
pub(crate) const PAGE: i64 = 256;

/// A sale as the directory lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaleEntry {
    pub id: String,
    pub incarnation: Incarnation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Appended {
    /// Stored now, or by an earlier try of the same bytes. So two nodes' batches must differ.
    Stored,
    /// The journal has a different head, is halted, or is gone. Nothing was written.
    Refused,
}

impl Appended {
    pub(crate) fn when(is_stored: bool) -> Self {
        if is_stored { Self::Stored } else { Self::Refused }
    }
}

/// The directory of sales, and their journals.
#[async_trait]
pub trait Journals: Send + Sync {
    fn is_shared(&self) -> bool;

    /// Counts broken connections. After a break, a failover may have replaced the database.
    fn connection_failures(&self) -> u64 {
        0
    }

    /// The sales that changed since `cursor`. Without a cursor, all sales that are not deleted.
    async fn changes(&self, cursor: Option<&str>) -> Result<Changes>;

    /// Refused if another sale has the id. After an archive, `first` has a later position than 1.
    async fn create(&self, sale: &SaleEntry, first: &Batch) -> Result<Appended>;

    /// Appends the batches, if the journal is not halted and ends where the first one begins. With
    /// `expires_at`, the database may delete the journal by itself after that time.
    async fn append(
        &self,
        sale: Incarnation,
        batches: &[Batch],
        expires_at: Option<i64>,
    ) -> Result<Appended>;

    async fn read(&self, sale: Incarnation, after: i64) -> Result<Page>;

    /// Waits for the sale's lock, which is fair and expires, and then reads.
    async fn lock(
        &self,
        sale: Incarnation,
        after: i64,
    ) -> Result<(Page, Option<Box<dyn HeldLock>>)> {
        Ok((self.read(sale, after).await?, None))
    }

    /// Halts the sale that has this id, unless it was recovered after `recovered_at`. If no sale
    /// has the id, and `sale` was not deleted, `sale` is first added with an empty journal.
    async fn halt(&self, sale: &SaleEntry, reason: &str, recovered_at: i64) -> Result<()>;

    /// Truncates a halted journal to where `batch` begins, appends `batch`, and ends the halt.
    async fn recover(&self, sale: Incarnation, batch: &Batch) -> Result<Appended>;

    /// Removes some of the batches up to position `through`. Returns whether more may be left.
    async fn drop_batches(&self, sale: Incarnation, through: i64) -> Result<bool>;

    /// Frees the id. The incarnation is kept forever, so a deleted sale does not look lost.
    async fn delete(&self, sale: Incarnation) -> Result<()>;

    /// The deleted sales whose rows have not been removed yet.
    async fn uncleared(&self) -> Result<Vec<Incarnation>>;

    /// Removes some of a deleted sale's journal and snapshots. Returns whether more may be left.
    async fn clear(&self, sale: Incarnation) -> Result<bool>;
}

/// A sale's lock. A lock that is dropped without a release expires by itself.
#[async_trait]
pub trait HeldLock: Send {
    /// Like [`Journals::append`], and also releases the lock.
    async fn append(self: Box<Self>, batch: &Batch, expires_at: Option<i64>) -> Result<Appended>;

    async fn release(self: Box<Self>) -> Result<()>;
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Each sale's incarnation and id. A deleted sale has no id.
    pub sales: Vec<(Incarnation, Option<String>)>,
    /// Whether `sales` lists every sale, and not only the changed ones.
    pub is_whole: bool,
    pub cursor: String,
}

/// Part of a journal and its sale's row, as they were at one instant.
#[derive(Clone, Debug, Default)]
pub struct Page {
    /// Each batch's time, hash and events, unchecked.
    pub rows: Vec<(i64, Vec<u8>, Vec<u8>)>,
    pub sale: Option<SaleRow>,
}

#[derive(Clone, Debug)]
pub struct SaleRow {
    pub is_deleted: bool,
    /// The journal's head, stored outside the journal so that truncation is detected.
    pub position: i64,
    pub hash: Vec<u8>,
    pub halted: Option<String>,
    pub recovered_at: i64,
}

#[async_trait]
pub(crate) trait Snapshots: Send + Sync {
    /// Stores nothing if the sale is deleted.
    async fn put_chunk(
        &self,
        sale: Incarnation,
        position: i64,
        index: i64,
        bytes: &[u8],
    ) -> Result<()>;

    async fn chunk(&self, sale: Incarnation, position: i64, index: i64) -> Result<Option<Vec<u8>>>;

    async fn put_manifest(&self, sale: Incarnation, manifest: &Manifest) -> Result<()>;

    async fn manifest(&self, sale: Incarnation) -> Result<Option<Manifest>>;

    async fn clear_chunks(&self, sale: Incarnation, before: i64) -> Result<()>;

    /// Whether the journal once ended at `head`.
    async fn has_batch(&self, sale: Incarnation, head: Head) -> Result<bool>;
}

/// Says which chunks make up a sale's snapshot. It is written after the chunks.
#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub position: i64,
    pub hash: Vec<u8>,
    pub chunks: i64,
    pub checksum: Vec<u8>,
}

/// Data that belongs to the whole store, and not to one sale.
#[async_trait]
pub(crate) trait Metadata: Send + Sync {
    /// The names of the values that start with `prefix`, in any order.
    async fn value_names(&self, prefix: &str) -> Result<Vec<String>>;

    /// The result has the same order as `names`.
    async fn values(&self, names: &[String]) -> Result<Vec<Option<Vec<u8>>>>;

    /// Sets the value to `new` if it is `old`. Returns whether it is `new` afterwards.
    async fn swap_value(&self, name: &str, old: &[u8], new: &[u8]) -> Result<bool>;

    async fn remove_values(&self, names: &[String]) -> Result<()>;

    /// Returns the value that is stored afterwards.
    async fn put_value(&self, name: &str, value: &[u8], replace: bool) -> Result<Vec<u8>>;

    /// A database with its own clock ignores `now`. Writes nothing if the store's format is newer.
    async fn beat(&self, now: i64, tolerance: i64) -> Result<Beat>;

    async fn format(&self) -> Result<Format>;

    /// Runs the migrations up to `target` that have not been run.
    async fn migrate(&self, target: Format) -> Result<()>;

    /// Takes or extends the lease, unless another node has it. An `ms` of 0 releases it.
    async fn lease(&self, name: &str, node: &str, ms: i64) -> Result<bool>;

    async fn risks(&self) -> Result<Vec<Risk>>;

    /// `None` if the database has no limit, or cannot tell.
    async fn space(&self) -> Result<Option<Space>>;
}

/// How much the database can hold, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub free: u64,
    pub total: u64,
}

impl Space {
    /// The disk that has this file or folder. `None` if it does not tell.
    pub fn of_disk(path: &Path) -> Option<Self> {
        let disk = rustix::fs::statvfs(path).ok().filter(|disk| disk.f_blocks > 0)?;
        let [free, total] =
            [disk.f_bavail, disk.f_blocks].map(|blocks| blocks.saturating_mul(disk.f_frsize));
        Some(Self { free, total })
    }

    /// What is kept for those who have already come: a quarter, up to 256 MiB.
    pub fn reserve(self) -> u64 {
        (self.total / 4).min(256 << 20)
    }
}

/// A setting of the database that can lose acknowledged writes.
#[derive(Clone, Copy, Debug)]
pub struct Risk {
    pub text: &'static str,
    /// Whether the database may well run like this without anyone having chosen it. Vez then starts
    /// only if the operator accepts the risk.
    pub needs_consent: bool,
}

/// The result of a heartbeat.
pub(crate) struct Beat {
    pub now: i64,
    /// The total downtime since the store was created.
    pub downtime: i64,
    pub format: Format,
    /// The newest format that every live node reads.
    pub oldest_live: Format,
}

pub(crate) type PersonId = [u8; 16];

/// A hash of a detail that identifies a person. Each key has one group id, set by the first record
/// with that key. The group id stays while any record has the key, even if the first is erased.
pub(crate) type Key = [u8; 32];

/// A person's record, with the keys that find it and the sales that it is kept for.
#[derive(Clone, Debug)]
pub(crate) struct PersonRecord {
    pub id: PersonId,
    /// True if a shop named this person. False if the record belongs to one place or entry.
    pub is_buyer: bool,
    pub record: Vec<u8>,
    /// Each key, with the group id to give it if it has none yet.
    pub keys: Vec<(Key, PersonId)>,
    pub sales: Vec<Incarnation>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NoShow {
    pub sale: Incarnation,
    pub hold: u32,
    pub at: i64,
    pub until: i64,
}

/// A page of people with their no-shows, and the cursor for the next page.
pub(crate) type PeoplePage = (Vec<(PersonRecord, Vec<NoShow>)>, Option<Vec<u8>>);

pub(crate) type MembersPage = (Vec<PersonId>, Option<Vec<u8>>);
/// Ids are small, so a page of them can be long.
pub(crate) const MEMBERS_PAGE: i64 = 16 * PAGE;

/// Each returned list has the same order as the list that was passed in.
#[async_trait]
pub(crate) trait People: Send + Sync {
    /// Returns the group ids of each person's keys. With `if_new`, a person whose first key already
    /// exists is not added, and the result for that person is `None`.
    async fn add(
        &self,
        people: Vec<PersonRecord>,
        if_new: bool,
    ) -> Result<Vec<Option<Vec<PersonId>>>>;

    /// Like [`Self::add`], for very many people, and not atomic. `progress` gets the count done.
    async fn add_in_bulk(
        &self,
        people: Vec<PersonRecord>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Vec<PersonId>>> {
        let mut group_ids = Vec::new();
        for people in people.chunks(PAGE as usize) {
            group_ids.extend(self.add(people.to_vec(), false).await?.into_iter().flatten());
            progress(group_ids.len());
        }
        Ok(group_ids)
    }

    async fn group_ids(&self, keys: Vec<Key>) -> Result<Vec<Option<PersonId>>>;

    async fn people_by_key(&self, keys: Vec<Key>, only_buyers: bool) -> Result<Vec<Vec<PersonId>>>;

    async fn records(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>>;

    /// If the record is still `old`, sets it to `new` and adds `keys`. New keys get group id `id`.
    async fn replace(
        &self,
        id: PersonId,
        old: Vec<u8>,
        new: Vec<u8>,
        keys: Vec<Key>,
    ) -> Result<bool>;

    /// Keeps these people for as long as the sale is kept.
    async fn add_to_sale(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()>;

    /// Unties some of the sale's people, and erases the unneeded. Returns whether more may be left.
    async fn remove_from_sale(&self, sale: Incarnation) -> Result<bool>;

    /// Unties these people from the sale, and erases those that nothing else keeps.
    async fn untie(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()>;

    /// The next of the sale's people, and the cursor for the page after. Some may come twice.
    async fn members(&self, sale: Incarnation, from: Option<Vec<u8>>) -> Result<MembersPage>;

    /// The result is in any order, and may have duplicates.
    async fn sales_of(&self, ids: Vec<PersonId>) -> Result<Vec<Incarnation>>;

    async fn erase(&self, ids: Vec<PersonId>) -> Result<()>;

    async fn add_no_show(&self, id: PersonId, no_show: NoShow) -> Result<()>;

    /// For each key, the no-shows of everyone who has that key.
    async fn no_shows(&self, keys: Vec<Key>) -> Result<Vec<Vec<NoShow>>>;

    /// Removes some expired no-shows, and people kept only for them. Returns whether it found any.
    async fn forget_no_shows(&self, now: i64) -> Result<bool>;

    /// A person who exists during the whole scan is returned at least once.
    async fn page(&self, from: Option<Vec<u8>>) -> Result<PeoplePage>;

    /// Removes leftover copies of erased data from the database's files, if Vez owns the files.
    async fn scrub(&self) -> Result<()> {
        Ok(())
    }

    fn needs_scrub(&self) -> bool {
        false
    }
}
