//! A few connections to a database, each used by one caller at a time.
//!
//! A connection is closed if it fails, or if its caller is cancelled. So a late reply never goes to
//! another request, and the connection's locks are released.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use crate::StoreError;
use crate::backend::Result;

/// The time limit for one use of a connection, including any wait for a sale's lock.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(5);

/// How long a node that has died or frozen keeps a sale's lock.
pub(crate) const LOCK_LASTS: Duration = Duration::from_millis(1_500);

pub(crate) trait Source: Send + Sync + 'static {
    /// The connection closes when its last clone is dropped.
    type Connection: Clone + Send + Sync;

    fn connect(&self) -> impl Future<Output = Result<Self::Connection>> + Send;
}

/// What a connection is used for. Each purpose has its own quota, so it cannot starve the others.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Journals,
    /// People's records, and named values.
    People,
    /// The heartbeat, leases and the list of changes.
    Housekeeping,
}

const SHARES: [usize; 3] = [8, 6, 2];

pub(crate) struct ConnectionPool<S: Source> {
    pub source: S,
    idle: Mutex<Vec<S::Connection>>,
    room: [Arc<Semaphore>; 3],
    connection_failures: AtomicU64,
}

/// A connection that stays with its caller between two uses.
pub(crate) struct InUse<S: Source> {
    pub pool: Arc<ConnectionPool<S>>,
    connection: S::Connection,
    _room: OwnedSemaphorePermit,
}

impl<S: Source> ConnectionPool<S> {
    pub fn new(source: S) -> Arc<Self> {
        let room = SHARES.map(|share| Arc::new(Semaphore::new(share)));
        Arc::new(Self {
            source,
            idle: Mutex::default(),
            room,
            connection_failures: AtomicU64::new(0),
        })
    }

    pub fn connection_failures(&self) -> u64 {
        self.connection_failures.load(Ordering::SeqCst)
    }

    pub async fn run<T, F>(
        self: &Arc<Self>,
        purpose: Purpose,
        work: impl Fn(S::Connection) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let (result, taken) = self.begin(purpose, work).await?;
        self.idle().push(taken.connection);
        Ok(result)
    }

    /// Like [`Self::run`], but the caller keeps the connection. An idle connection may be dead, so
    /// if it fails, `work` is retried on a new one.
    pub async fn begin<T, F>(
        self: &Arc<Self>,
        purpose: Purpose,
        work: impl Fn(S::Connection) -> F,
    ) -> Result<(T, InUse<S>)>
    where
        F: Future<Output = Result<T>>,
    {
        let room = self.room[purpose as usize].clone().acquire_owned();
        let room = timeout_at(Instant::now() + TIMEOUT, room).await;
        let room = room.map_err(|_| StoreError::failed("too many requests are waiting for it"))?;
        let (room, deadline) = (room.expect("it is never closed"), Instant::now() + TIMEOUT);
        let mut idle = self.idle().pop();
        loop {
            let is_new = idle.is_none();
            let connection = match idle.take() {
                Some(connection) => connection,
                None => self.watch(deadline, self.source.connect()).await?,
            };
            match self.watch(deadline, work(connection.clone())).await {
                Ok(result) => {
                    return Ok((result, InUse { pool: self.clone(), connection, _room: room }));
                }
                Err(error) if is_new || Instant::now() >= deadline => return Err(error),
                Err(_) => {}
            }
        }
    }

    /// Runs `work` until `deadline`. A failure drops the idle connections, which are likely broken.
    async fn watch<T>(
        &self,
        deadline: Instant,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let silent =
            |_| StoreError::failed(format!("it did not answer in {} s", TIMEOUT.as_secs()));
        timeout_at(deadline, work).await.map_err(silent).flatten().inspect_err(|_| {
            self.connection_failures.fetch_add(1, Ordering::SeqCst);
            self.idle().clear();
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<S::Connection>> {
        self.idle.lock().expect("no holder panics")
    }
}

impl<S: Source> InUse<S> {
    /// Uses the connection once more, and returns it to the pool.
    pub async fn finish<T, F>(self, work: impl FnOnce(S::Connection) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let result =
            self.pool.watch(Instant::now() + TIMEOUT, work(self.connection.clone())).await?;
        self.pool.idle().push(self.connection);
        Ok(result)
    }
}
