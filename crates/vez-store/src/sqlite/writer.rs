//! The one thread that uses the database, and commits many callers' work with one flush.

use std::io;
use std::sync::Mutex;
use std::thread::{self, JoinHandle};

use rusqlite::Connection;
use tokio::sync::{mpsc, oneshot};

use super::database::Database;
use crate::StoreError;

/// More callers than this must wait. Each sale has at most one append in the queue.
const MAX_QUEUED: usize = 4_096;

/// Bounds how long the first job of a group waits for the last.
const MAX_GROUP: usize = 512;

/// Sends a caller its result, once the transaction has committed or failed.
type Answer = Box<dyn FnOnce(Result<(), StoreError>) + Send>;

/// Does one caller's work in the group's transaction, unless the transaction has already failed.
type Job = Box<dyn FnOnce(&Connection, &mut Result<(), StoreError>) -> Answer + Send>;

enum Work {
    InGroup(Job),
    /// Done after the group's transaction has ended.
    Alone(Box<dyn FnOnce(&Connection) + Send>),
}

pub(super) struct Writer {
    running: Option<(mpsc::Sender<Work>, JoinHandle<()>)>,
    /// Replaces the thread in simulations, which must be deterministic. Callers use it in turn.
    inline: Option<Mutex<Connection>>,
}

impl Writer {
    pub fn start(database: Database) -> io::Result<Self> {
        let (jobs, mut queue) = mpsc::channel(MAX_QUEUED);
        let thread = thread::Builder::new().name("vez-store".to_owned()).spawn(move || {
            let (database, mut group) = (database, Vec::new());
            while queue.blocking_recv_many(&mut group, MAX_GROUP) > 0 {
                do_all(&database.connection, group.drain(..));
            }
        })?;
        Ok(Self { running: Some((jobs, thread)), inline: None })
    }

    pub fn inline(connection: Connection) -> Self {
        Self { running: None, inline: Some(Mutex::new(connection)) }
    }

    /// Runs `work` in a transaction and returns once that is on the disk. If any work in the group
    /// fails, none of it is kept, and every caller gets the error.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        let job: Job = Box::new(move |connection, status| {
            let result = status.clone().and_then(|()| Ok(work(connection)?));
            *status = result.as_ref().map(|_| ()).map_err(Clone::clone);
            // The caller may be gone, but its work is still committed.
            Box::new(move |status| drop(reply.send(status.and(result))))
        });
        self.submit(Work::InGroup(job), answer).await
    }

    /// Runs `work` outside any transaction.
    pub async fn run_alone<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        let job =
            move |connection: &Connection| drop(reply.send(work(connection).map_err(Into::into)));
        self.submit(Work::Alone(Box::new(job)), answer).await
    }

    async fn submit<T>(
        &self,
        work: Work,
        answer: oneshot::Receiver<Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let stopped = || StoreError::from(io::Error::other("its thread has stopped"));
        if let Some(connection) = &self.inline {
            do_all(&connection.lock().expect("no holder panics"), [work].into_iter());
        } else {
            let (jobs, _) = self.running.as_ref().ok_or_else(stopped)?;
            jobs.send(work).await.map_err(|_| stopped())?;
        }
        answer.await.map_err(|_| stopped())?
    }
}

/// Waits for the database to close, so that it can be opened again at once.
impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            if thread.join().is_err() {
                tracing::error!("the store's thread had failed");
            }
        }
    }
}

fn do_all(connection: &Connection, group: impl Iterator<Item = Work>) {
    let mut alone = Vec::new();
    let jobs = group.filter_map(|work| match work {
        Work::InGroup(job) => Some(job),
        Work::Alone(job) => {
            alone.push(job);
            None
        }
    });
    commit_group(connection, jobs);
    alone.into_iter().for_each(|job| job(connection));
}

fn commit_group(connection: &Connection, jobs: impl Iterator<Item = Job>) {
    let execute =
        |sql: &str| Ok::<_, StoreError>(connection.prepare_cached(sql)?.execute([]).map(drop)?);
    let mut status = execute("BEGIN");
    let answers: Vec<Answer> = jobs.map(|job| job(connection, &mut status)).collect();
    let status = status.and_then(|()| execute("COMMIT"));
    if !connection.is_autocommit()
        && let Err(error) = execute("ROLLBACK")
    {
        tracing::error!(%error, "cannot roll back a failed transaction");
    }
    for answer in answers {
        answer(status.clone());
    }
}
