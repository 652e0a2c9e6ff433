//! Keeps each sale's journal and snapshots, people's records, and a few named values, in SQLite,
//! PostgreSQL or Redis.
//!
//! The store orders and keeps bytes; it does not know what an event means. Its contract:
//!
//! - A write that returns `Ok` is as safe as the database's settings make it. See
//!   [`Store::weaknesses`].
//! - A call that returns an error may or may not have taken effect. Every write can be repeated.
//! - An append succeeds only if the journal still ends where the writer thinks it does. That is the
//!   safety; a [`Lock`] only prevents wasted work.
//! - A journal that was altered, shortened or forked is reported as such, never read as if whole.

mod address;
pub mod backend;
mod backup;
mod chain;
mod clock;
mod commons;
mod error;
mod journal;
mod people;
mod pool;
mod postgres;
mod redis;
mod snapshots;
mod sqlite;

use std::fmt;
use std::sync::Arc;

pub use backup::{Copied, Restoring, is_backup};
pub use chain::{Batch, Head, Incarnation};
pub use error::StoreError;
pub use journal::{Appended, Cursor, Lock, SaleEntry, Tail, Trouble};
pub use people::NewPerson;

use crate::address::Address;
use crate::backend::{Commons, Journals, People, Snapshots};
use crate::clock::Clock;

/// Covers each database's layout, and the encoding of all that is in it.
pub const FORMAT: u32 = 3;

/// One node's handle on a database. It is closed when the last clone is dropped.
#[derive(Clone)]
pub struct Store {
    journals: Arc<dyn Journals>,
    snapshots: Arc<dyn Snapshots>,
    people: Arc<dyn People>,
    commons: Arc<dyn Commons>,
    clock: Clock,
    /// The name under which this node holds leases.
    node: Arc<str>,
}

impl Store {
    /// Opens the store at `url`, and sets it up if it is new.
    pub async fn open(url: &str) -> Result<Self, StoreError> {
        Self::open_as(url, true).await
    }

    /// Opens a store that exists, beside whichever process is serving it.
    pub async fn open_to_read(url: &str) -> Result<Self, StoreError> {
        Self::open_as(url, false).await
    }

    /// A store that keeps nothing and has no thread of its own, for simulations.
    pub fn in_memory() -> Result<Self, StoreError> {
        Ok(Self::on(sqlite::Sqlite::in_memory()?))
    }

    async fn open_as(url: &str, writes: bool) -> Result<Self, StoreError> {
        Ok(match Address::parse(url)? {
            Address::Sqlite(path) => Self::on(sqlite::Sqlite::open(&path, writes)?),
            Address::Postgres(remote) => Self::on(postgres::Postgres::open(remote, writes).await?),
            Address::Redis(remote) => Self::on(redis::Redis::open(remote, writes).await?),
        })
    }

    fn on(backend: impl Journals + Snapshots + People + Commons + 'static) -> Self {
        let backend = Arc::new(backend);
        Self {
            journals: backend.clone(),
            snapshots: backend.clone(),
            people: backend.clone(),
            commons: backend,
            clock: Clock::default(),
            node: random_name().into(),
        }
    }

    /// Replaces the system clock, so that tests can jump in time.
    pub fn with_clock(self, clock: impl Fn() -> i64 + Send + Sync + 'static) -> Self {
        Self { clock: Clock::given(clock), ..self }
    }

    /// Puts something between this handle and its journals, such as a source of faults.
    pub fn with_journals(self, wrap: impl FnOnce(Arc<dyn Journals>) -> Arc<dyn Journals>) -> Self {
        Self { journals: wrap(self.journals), ..self }
    }

    /// The time by which deadlines are judged, in milliseconds since the Unix epoch. It is the
    /// database's, once [`Self::beat`] has read that.
    pub fn now(&self) -> i64 {
        self.clock.now()
    }

    /// Whether other nodes may be writing to it too.
    pub fn is_shared(&self) -> bool {
        self.journals.is_shared()
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Store").finish_non_exhaustive()
    }
}

fn require_known_format(found: u32) -> Result<(), StoreError> {
    match found {
        FORMAT => Ok(()),
        ..FORMAT => Err(StoreError::UnreleasedFormat(found)),
        _ => Err(StoreError::NewerFormat { found, known: FORMAT }),
    }
}

fn random_name() -> String {
    let random = ring::rand::generate::<[u8; 8]>(&ring::rand::SystemRandom::new());
    hex::encode(random.expect("the system has a random generator").expose())
}
