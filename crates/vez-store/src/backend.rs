//! What each kind of database provides. Every method is atomic, and can be repeated.
//!
//! These are the least that a database must do itself. All that can be built on them, such as
//! checking the hash chain, is written once, in [`Store`](crate::Store).

use async_trait::async_trait;
use vez_journal::Format;

use crate::chain::{Batch, Head, Incarnation};
use crate::error::StoreError;

pub type Result<T> = std::result::Result<T, StoreError>;

/// Rows read or cleared away in one go. Bounds how long others wait for the database.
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
    /// Now, or by an earlier try of the same bytes. So rivals' batches must never be the same.
    Stored,
    /// The journal has moved on, is halted, or is gone. Nothing was written.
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

    /// How often a connection has broken, after which the database may be another.
    fn breaks(&self) -> u64 {
        0
    }

    /// The sales that have changed since `cursor`, or with none, all that are not deleted.
    async fn changes(&self, cursor: Option<&str>) -> Result<Changes>;

    /// Refused if another sale has the id.
    async fn create(&self, sale: &SaleEntry, first: &Batch) -> Result<Appended>;

    /// Appends a chain of batches, if the journal ends where the first begins and is not halted.
    /// With `expires_at`, the database may drop the journal by itself some time after that.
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

    /// Halts the sale that has this id, unless it was recovered after `recovered_at`. If there is
    /// none, and `sale` was not deleted, it is listed again with an empty journal.
    async fn halt(&self, sale: &SaleEntry, reason: &str, recovered_at: i64) -> Result<()>;

    /// Cuts a halted journal back to where `batch` begins, appends that, and lifts the halt.
    async fn recover(&self, sale: Incarnation, batch: &Batch) -> Result<Appended>;

    /// Frees the id. The incarnation is remembered for good, to tell it from one that was lost.
    async fn delete(&self, sale: Incarnation) -> Result<()>;

    /// The deleted sales that have not been cleared away.
    async fn uncleared(&self) -> Result<Vec<Incarnation>>;

    /// Removes some of a deleted sale's journal and snapshots. Says whether more may be left.
    async fn clear(&self, sale: Incarnation) -> Result<bool>;
}

/// A sale's lock. If it is dropped, it expires.
#[async_trait]
pub trait HeldLock: Send {
    /// As [`Journals::append`], and releases the lock.
    async fn append(self: Box<Self>, batch: &Batch, expires_at: Option<i64>) -> Result<Appended>;

    async fn release(self: Box<Self>) -> Result<()>;
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Each with its id, unless it was deleted.
    pub sales: Vec<(Incarnation, Option<String>)>,
    /// Whether these are all the sales that there are.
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
    /// The journal's head, kept apart from it so that a shortened journal is noticed.
    pub position: i64,
    pub hash: Vec<u8>,
    pub halted: Option<String>,
    pub recovered_at: i64,
}

#[async_trait]
pub(crate) trait Snapshots: Send + Sync {
    /// Nothing is kept for a deleted sale.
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

/// Says which chunks make a sale's snapshot. It is written after them.
#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub position: i64,
    pub hash: Vec<u8>,
    pub chunks: i64,
    pub checksum: Vec<u8>,
}

/// What belongs to no one sale.
#[async_trait]
pub(crate) trait Metadata: Send + Sync {
    async fn values(&self) -> Result<Vec<(String, Vec<u8>)>>;

    /// Gives the value as it is afterwards.
    async fn put_value(&self, name: &str, value: &[u8], replace: bool) -> Result<Vec<u8>>;

    /// A database with a clock ignores `now`. A store of a newer format records nothing.
    async fn beat(&self, now: i64, tolerance: i64) -> Result<Beat>;

    async fn format(&self) -> Result<Format>;

    /// Runs the migrations up to `target` that have not been run.
    async fn migrate(&self, target: Format) -> Result<()>;

    /// Takes or extends the lease, unless another node has it. For no time, that ends it.
    async fn lease(&self, name: &str, node: &str, ms: i64) -> Result<bool>;

    async fn weaknesses(&self) -> Result<Vec<String>>;
}

/// What a heartbeat finds.
pub(crate) struct Beat {
    pub now: i64,
    /// Over the store's whole life.
    pub downtime: i64,
    pub format: Format,
    /// The newest format that every live node reads.
    pub oldest_live: Format,
}

pub(crate) type PersonId = [u8; 16];

/// A hash of something that a person can be recognised by. While any record has a key, one id
/// stands for it: the one that came with the first, even after that record is erased.
pub(crate) type Key = [u8; 32];

/// One record, with what it is found by and kept for.
#[derive(Clone, Debug)]
pub(crate) struct PersonRecord {
    pub id: PersonId,
    /// Named by a shop, as opposed to belonging to one place or entry.
    pub is_buyer: bool,
    pub record: Vec<u8>,
    /// Each with the id that is to stand for it, if none does yet.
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

/// Some people with their no-shows, and where the next of them begin.
pub(crate) type PeoplePage = (Vec<(PersonRecord, Vec<NoShow>)>, Option<Vec<u8>>);

/// Lists that are given back follow the order of those given.
#[async_trait]
pub(crate) trait People: Send + Sync {
    /// Gives the ids that stand for each one's keys. With `if_new`, one whose first key is known is
    /// left out, and gives `None`.
    async fn add(
        &self,
        people: Vec<PersonRecord>,
        if_new: bool,
    ) -> Result<Vec<Option<Vec<PersonId>>>>;

    /// As [`Self::add`], for very many and not atomically. `progress` is told how many are done.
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

    async fn holders(&self, keys: Vec<Key>, only_buyers: bool) -> Result<Vec<Vec<PersonId>>>;

    async fn records(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>>;

    /// If the record is still `old`, makes it `new` and gives it `keys` too, for which it stands.
    async fn replace(
        &self,
        id: PersonId,
        old: Vec<u8>,
        new: Vec<u8>,
        keys: Vec<Key>,
    ) -> Result<bool>;

    /// Keeps these people for as long as the sale is kept.
    async fn tie(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()>;

    /// Unties some people, and erases those whom nothing else keeps. Says whether more may be left.
    async fn untie(&self, sale: Incarnation) -> Result<bool>;

    /// In any order, and with repeats.
    async fn sales_of(&self, ids: Vec<PersonId>) -> Result<Vec<Incarnation>>;

    async fn erase(&self, ids: Vec<PersonId>) -> Result<()>;

    async fn add_no_show(&self, id: PersonId, no_show: NoShow) -> Result<()>;

    /// Those of all who have each key.
    async fn no_shows(&self, keys: Vec<Key>) -> Result<Vec<Vec<NoShow>>>;

    /// Removes some that have ended, and those kept only for them. Says whether there were any.
    async fn forget_no_shows(&self, now: i64) -> Result<bool>;

    /// Everyone who is there throughout comes at least once.
    async fn page(&self, from: Option<Vec<u8>>) -> Result<PeoplePage>;

    /// Leaves no copy of anything erased in the files, where those are ours.
    async fn scrub(&self) -> Result<()> {
        Ok(())
    }

    fn owes_scrub(&self) -> bool {
        false
    }
}
