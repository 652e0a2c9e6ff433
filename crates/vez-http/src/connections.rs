//! The open connections: how many there may be, and which to close.
//!
//! A request only increments a counter. A periodic sweep compares each counter with its last value,
//! so no connection needs a timer. Every kind of slow client shows as an unchanged counter.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};
use tokio::time::Instant;

/// Further connections wait in the system's queue.
const MAX_CONNECTIONS: usize = 100_000;

/// File descriptors reserved for the store and the channels: a quarter of the limit, up to this.
const MAX_RESERVED_FILES: usize = 1_024;

/// The time allowed to read a reply and send the next request's head. It is longer than nginx's
/// keep-alive of one minute, so that nginx closes the connection first.
const MAX_IDLE: Duration = Duration::from_secs(65);

/// Near the connection limit, a connection with no progress for this long may be closed. This is
/// longer than the time for which Vez delays a refusal.
const MAX_IDLE_WHEN_FULL: Duration = Duration::from_secs(3);

/// What one connection is doing.
#[derive(Debug, Default)]
pub(crate) struct Activity {
    /// Incremented when a request starts and when it ends, to show progress.
    steps: AtomicU64,
    /// The requests in progress. HTTP/2 can have several.
    running: AtomicU32,
    is_last_call: AtomicBool,
    last_call: Notify,
    is_trusted: AtomicBool,
}

impl Activity {
    /// Completes when the server begins to stop.
    pub async fn last_call(&self) {
        self.last_call.notified().await;
    }

    /// Call after a valid shop or admin key. Its requests are then never cut off to make room.
    pub fn mark_trusted(&self) {
        self.is_trusted.store(true, Relaxed);
    }
}

/// A request in progress.
#[derive(Debug)]
pub(crate) struct RequestGuard(Arc<Activity>);

impl RequestGuard {
    pub fn begin(activity: &Arc<Activity>) -> Self {
        activity.steps.fetch_add(1, Relaxed);
        activity.running.fetch_add(1, Relaxed);
        Self(activity.clone())
    }

    /// Whether the server is stopping, so that this request should be the connection's last.
    pub fn is_last(&self) -> bool {
        self.0.is_last_call.load(Relaxed)
    }
}

impl Drop for RequestGuard {
    fn drop(&mut self) {
        self.0.steps.fetch_add(1, Relaxed);
        self.0.running.fetch_sub(1, Relaxed);
    }
}

struct Connection {
    task: AbortHandle,
    activity: Arc<Activity>,
    /// The last value seen of `steps`, and when it was first seen.
    seen: (u64, Instant),
}

impl Connection {
    fn look(&mut self, now: Instant) {
        let steps = self.activity.steps.load(Relaxed);
        if steps != self.seen.0 {
            self.seen = (steps, now);
        }
    }

    fn is_busy(&self) -> bool {
        self.activity.running.load(Relaxed) > 0
    }

    fn is_protected(&self) -> bool {
        self.is_busy() && self.activity.is_trusted.load(Relaxed)
    }
}

pub(crate) struct Connections {
    tasks: JoinSet<()>,
    open: HashMap<Id, Connection>,
    most: usize,
}

impl Connections {
    pub fn new() -> Self {
        let files =
            rlimit::Resource::NOFILE.get_soft().ok().and_then(|files| files.try_into().ok());
        let files = files.unwrap_or(usize::MAX);
        let most = (files - MAX_RESERVED_FILES.min(files / 4)).min(MAX_CONNECTIONS);
        Self { tasks: JoinSet::new(), open: HashMap::new(), most }
    }

    pub fn is_full(&self) -> bool {
        self.open.len() >= self.most
    }

    pub fn add(
        &mut self,
        activity: Arc<Activity>,
        serving: impl Future<Output = ()> + Send + 'static,
    ) {
        let task = self.tasks.spawn(serving);
        self.open.insert(task.id(), Connection { task, activity, seen: (0, Instant::now()) });
    }

    /// Waits for a connection to end. `None` if none is open.
    pub async fn one_ends(&mut self) -> Option<()> {
        let ended = self.tasks.join_next_with_id().await?;
        self.open.remove(&ended.as_ref().map_or_else(JoinError::id, |&(id, ())| id));
        Some(())
    }

    /// Closes connections that have been idle too long. Near the limit, or if `short_of_files`,
    /// also closes up to a quarter of the rest: idle before busy, and the longest stalled first.
    pub fn sweep(&mut self, short_of_files: bool) {
        let (now, count) = (Instant::now(), self.open.len());
        let makes_room = short_of_files || count >= self.most - self.most / 10;
        let mut stale = Vec::new();
        for connection in self.open.values_mut() {
            connection.look(now);
            let still_for = now - connection.seen.1;
            if still_for >= MAX_IDLE && !connection.is_busy() {
                connection.task.abort();
            } else if makes_room && still_for >= MAX_IDLE_WHEN_FULL && !connection.is_protected() {
                stale.push(connection);
            }
        }
        stale.sort_unstable_by_key(|connection| (connection.is_busy(), connection.seen.1));
        stale.truncate(count.div_ceil(4));
        if !stale.is_empty() {
            tracing::warn!(
                open = count,
                closed = stale.len(),
                "connections are running out, so the stalest were closed"
            );
        }
        stale.iter().for_each(|connection| connection.task.abort());
    }

    /// Lets each connection start one more request within `last_call`; the reply closes it. Returns
    /// whether all connections ended within a further `patience`.
    pub async fn close(mut self, last_call: Duration, patience: Duration) -> bool {
        for connection in self.open.values_mut() {
            connection.activity.is_last_call.store(true, Relaxed);
            connection.activity.last_call.notify_one();
            connection.look(Instant::now());
        }
        self.all_end_within(last_call).await;
        for connection in self.open.values() {
            if !connection.is_busy() && connection.activity.steps.load(Relaxed) == connection.seen.0
            {
                connection.task.abort();
            }
        }
        self.all_end_within(patience).await
    }

    async fn all_end_within(&mut self, time: Duration) -> bool {
        tokio::time::timeout(time, async { while self.one_ends().await.is_some() {} }).await.is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_idle_are_closed_in_time_and_the_busy_only_for_room() {
        let (mut connections, activities) = (Connections::new(), [(); 3].map(|()| Arc::default()));
        for activity in &activities {
            connections.add(Arc::clone(activity), std::future::pending());
        }
        let _import = RequestGuard::begin(&activities[1]);
        let mut open_after = async |seconds, short_of_files| {
            for _ in 0..seconds {
                drop(RequestGuard::begin(&activities[2]));
                connections.sweep(short_of_files);
                connections.all_end_within(Duration::from_secs(1)).await;
            }
            activities.each_ref().map(|activity| {
                connections.open.values().any(|open| Arc::ptr_eq(&open.activity, activity))
            })
        };
        assert_eq!(open_after(65, false).await, [true, true, true]);
        assert_eq!(open_after(1, false).await, [false, true, true]);
        assert_eq!(open_after(5, true).await, [false, false, true]);

        activities[2].mark_trusted();
        let _export = RequestGuard::begin(&activities[2]);
        connections.sweep(false);
        connections.most = 2;
        connections.add(Arc::default(), std::future::pending());
        assert!(connections.is_full());
        tokio::time::sleep(MAX_IDLE_WHEN_FULL).await;
        connections.sweep(false);
        connections.one_ends().await;
        assert!(connections.open.values().map(Connection::is_busy).eq([true]));
    }
}
