//! Opens a store. The other modules of this crate add methods to [`Store`].

use std::fmt;
use std::sync::Arc;

use vez_journal::{FORMAT, Format};

use crate::StoreError;
use crate::address::Address;
use crate::backend::{Journals, Metadata, People, Snapshots};
use crate::barrier::Barrier;
use crate::clock::Clock;
use crate::node::random_name;
use crate::{postgres, redis, sqlite};
use std::path::PathBuf;

/// One node's handle on a database. It is closed when the last clone is dropped.
#[derive(Clone)]
pub struct Store {
    pub(crate) journals: Arc<dyn Journals>,
    pub(crate) snapshots: Arc<dyn Snapshots>,
    pub(crate) people: Arc<dyn People>,
    pub(crate) metadata: Arc<dyn Metadata>,
    pub(crate) clock: Clock,
    pub(crate) barrier: Arc<Barrier>,
    /// The name under which this node holds leases.
    pub(crate) node: Arc<str>,
}

impl Store {
    /// Opens the store at `url`, and sets it up if it is new. An older SQLite file is migrated now.
    /// An older shared store is migrated by [`Self::beat`], once no older node is using it.
    pub async fn open(url: &str) -> Result<Self, StoreError> {
        Self::open_as(url, true).await
    }

    /// Opens an existing store for reading. Another process may be serving it.
    pub async fn open_to_read(url: &str) -> Result<Self, StoreError> {
        Self::open_as(url, false).await
    }

    /// The database's file, if `url` is that of a SQLite store.
    pub fn file_of(url: &str) -> Option<PathBuf> {
        match Address::parse(url) {
            Ok(Address::Sqlite(path)) => Some(path),
            _ => None,
        }
    }

    /// A store in memory, with no thread of its own, for simulations.
    pub fn in_memory() -> Result<Self, StoreError> {
        Ok(Self::on((sqlite::Sqlite::in_memory()?, FORMAT)))
    }

    async fn open_as(url: &str, writes: bool) -> Result<Self, StoreError> {
        Ok(match Address::parse(url)? {
            Address::Sqlite(path) => Self::on(sqlite::Sqlite::open(&path, writes)?),
            Address::Postgres(remote) => Self::on(postgres::Postgres::open(remote, writes).await?),
            Address::Redis(remote) => Self::on(redis::Redis::open(remote, writes).await?),
        })
    }

    fn on(
        (backend, format): (impl Journals + Snapshots + People + Metadata + 'static, Format),
    ) -> Self {
        let backend = Arc::new(backend);
        Self {
            journals: backend.clone(),
            snapshots: backend.clone(),
            people: backend.clone(),
            metadata: backend,
            clock: Clock::default(),
            barrier: Arc::new(Barrier::new(format)),
            node: random_name().into(),
        }
    }

    /// Replaces the system clock, so that tests can jump in time.
    pub fn with_clock(self, clock: impl Fn() -> i64 + Send + Sync + 'static) -> Self {
        Self { clock: Clock::given(clock), ..self }
    }

    /// Wraps this handle's journals, for example to inject faults in tests.
    pub fn with_journals(self, wrap: impl FnOnce(Arc<dyn Journals>) -> Arc<dyn Journals>) -> Self {
        Self { journals: wrap(self.journals), ..self }
    }

    /// The time used for deadlines, in milliseconds since the Unix epoch. A shared store uses the
    /// database's clock, after the first [`Self::beat`].
    pub fn now(&self) -> i64 {
        self.clock.now()
    }

    /// Random, and new at each start.
    pub fn node_name(&self) -> &str {
        &self.node
    }

    /// Whether other nodes may also write to this store.
    pub fn is_shared(&self) -> bool {
        self.journals.is_shared()
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Store").finish_non_exhaustive()
    }
}
