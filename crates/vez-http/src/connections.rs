//! The open connections: how many there may be, and which to close.
//!
//! A request only increments a counter. A periodic sweep compares each counter with its last value,
//! so no connection needs a timer. Every kind of slow client shows as an unchanged counter.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::{AbortHandle, Id, JoinError, JoinSet};
use tokio::time::Instant;
use vez_app::network_of;

use crate::activity::Activity;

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

/// The same for a network that has most of the connections, if Vez is only waiting for a client
/// that has shown no key.
const MAX_IDLE_OF_LARGEST_NETWORK: Duration = Duration::from_millis(100);

/// The total for requests that have not all arrived. Those with a key or a session do not count.
const MAX_UNFINISHED_BYTES: usize = 64 << 20;

/// The same warning is logged at most this often.
pub(crate) const WARN_EVERY: Duration = Duration::from_secs(10);

struct Connection {
    task: AbortHandle,
    network: IpAddr,
    activity: Arc<Activity>,
    /// The last value seen of its steps, and when it was first seen.
    seen: (u64, Instant),
}

impl Connection {
    fn look(&mut self, now: Instant) {
        let steps = self.activity.steps();
        if steps != self.seen.0 {
            self.seen = (steps, now);
        }
    }
}

pub(crate) struct Connections {
    tasks: JoinSet<()>,
    open: HashMap<Id, Connection>,
    most: usize,
    warned_at: Option<Instant>,
}

impl Connections {
    pub fn new() -> Self {
        let files =
            rlimit::Resource::NOFILE.get_soft().ok().and_then(|files| files.try_into().ok());
        let files = files.unwrap_or(usize::MAX);
        let most = (files - MAX_RESERVED_FILES.min(files / 4)).min(MAX_CONNECTIONS);
        Self { tasks: JoinSet::new(), open: HashMap::new(), most, warned_at: None }
    }

    pub fn is_full(&self) -> bool {
        self.open.len() >= self.most
    }

    pub fn add(
        &mut self,
        (address, activity): (IpAddr, Arc<Activity>),
        serving: impl Future<Output = ()> + Send + 'static,
    ) {
        let (task, network) = (self.tasks.spawn(serving), network_of(address.to_canonical()));
        self.open
            .insert(task.id(), Connection { task, network, activity, seen: (0, Instant::now()) });
    }

    /// Waits for a connection to end. `None` if none is open.
    pub async fn one_ends(&mut self) -> Option<()> {
        let ended = self.tasks.join_next_with_id().await?;
        self.open.remove(&ended.as_ref().map_or_else(JoinError::id, |&(id, ())| id));
        Some(())
    }

    /// Closes connections that have been idle too long, and more if connections or memory run short.
    pub fn sweep(&mut self, short_of_files: bool) {
        let now = Instant::now();
        for connection in self.open.values_mut() {
            connection.look(now);
            if now - connection.seen.1 >= MAX_IDLE && !connection.activity.is_busy() {
                connection.task.abort();
            }
        }
        let is_crowded = short_of_files || self.open.len() >= self.most - self.most / 10;
        let (stalest, largest) =
            (if is_crowded { self.stalest(now) } else { Vec::new() }, self.largest());
        stalest.iter().chain(&largest).for_each(|connection| connection.task.abort());
        let (open, closed) = (self.open.len(), stalest.len() + largest.len());
        if closed > 0 && self.warned_at.is_none_or(|at| now - at >= WARN_EVERY) {
            match largest.is_empty() {
                true => tracing::warn!(
                    open,
                    closed,
                    "connections are running out, so the stalest were closed"
                ),
                false => tracing::warn!(
                    open,
                    closed,
                    "unfinished requests take too much memory, so the largest were closed"
                ),
            }
            self.warned_at = Some(now);
        }
    }

    /// Up to a quarter of the connections: first those that wait for their client, those of the
    /// network that has the most, and those that have been still the longest.
    fn stalest(&self, now: Instant) -> Vec<&Connection> {
        let mut counts = HashMap::<IpAddr, usize>::new();
        self.open.values().for_each(|open| *counts.entry(open.network).or_default() += 1);
        let is_stale = |open: &&Connection| {
            let is_hog = 2 * counts[&open.network] > self.open.len()
                && open.activity.waits_for_client()
                && !open.activity.is_trusted();
            let patience = if is_hog { MAX_IDLE_OF_LARGEST_NETWORK } else { MAX_IDLE_WHEN_FULL };
            now - open.seen.1 >= patience && !open.activity.is_protected()
        };
        let mut stale = Vec::from_iter(self.open.values().filter(is_stale));
        stale.sort_by_cached_key(|open| {
            (!open.activity.waits_for_client(), Reverse(counts[&open.network]), open.seen.1)
        });
        stale.truncate(self.open.len().div_ceil(4));
        stale
    }

    /// The connections that must go for the unfinished requests to fit in their total.
    fn largest(&self) -> Vec<&Connection> {
        let counted = self.open.values().filter(|open| !open.activity.is_protected());
        let sizes = counted.map(|open| (open.activity.unfinished_bytes(), open));
        let mut sizes = Vec::from_iter(sizes.filter(|&(bytes, _)| bytes > 0));
        sizes.sort_unstable_by_key(|&(bytes, open)| (bytes, Reverse(open.seen.1)));
        let mut total = 0;
        let over = sizes.into_iter().skip_while(|(bytes, _)| {
            total += bytes;
            total <= MAX_UNFINISHED_BYTES
        });
        over.map(|(_, open)| open).collect()
    }

    /// Lets each connection start one more request within `last_call`; the reply closes it. Returns
    /// whether all connections ended within a further `patience`.
    pub async fn close(mut self, last_call: Duration, patience: Duration) -> bool {
        for connection in self.open.values_mut() {
            connection.activity.make_last_call();
            connection.look(Instant::now());
        }
        self.all_end_within(last_call).await;
        for connection in self.open.values() {
            if !connection.activity.is_busy() && connection.activity.steps() == connection.seen.0 {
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
    use crate::activity::{Arrival, RequestGuard};

    fn add(connections: &mut Connections, host: u8) -> Arc<Activity> {
        let activity = Arc::<Activity>::default();
        connections
            .add((IpAddr::from([192, 0, 2, host]), activity.clone()), std::future::pending());
        activity
    }

    async fn open_after_sweep<const N: usize>(
        connections: &mut Connections,
        activities: &[Arc<Activity>; N],
    ) -> [bool; N] {
        connections.sweep(false);
        connections.all_end_within(MAX_IDLE_OF_LARGEST_NETWORK).await;
        activities
            .each_ref()
            .map(|own| connections.open.values().any(|open| Arc::ptr_eq(&open.activity, own)))
    }

    #[tokio::test(start_paused = true)]
    async fn the_network_with_most_connections_makes_room_first_but_keeps_its_answers() {
        let mut connections = Connections { most: 4, ..Connections::new() };
        let activities = [1, 2, 2, 2].map(|host| add(&mut connections, host));
        let _running = [1, 2, 3].map(|index| RequestGuard::begin(&activities[index]));
        let _half_sent = Arrival::begin(&activities[3]);
        assert_eq!(open_after_sweep(&mut connections, &activities).await, [true; 4]);
        assert_eq!(
            open_after_sweep(&mut connections, &activities).await,
            [true, true, true, false]
        );
    }

    #[tokio::test(start_paused = true)]
    async fn the_largest_unfinished_requests_are_closed_unless_they_have_a_key() {
        let mut connections = Connections::new();
        let activities = [1, 1, 1, 1].map(|host| add(&mut connections, host));
        let _running = activities.each_ref().map(RequestGuard::begin);
        let mut arrivals = activities.each_ref().map(Arrival::begin);
        for (arrival, mebibytes) in arrivals.iter_mut().zip([0, 30, 40, 48]) {
            arrival.add(1_000 + (mebibytes << 20));
        }
        activities[3].mark_trusted();
        assert_eq!(
            open_after_sweep(&mut connections, &activities).await,
            [true, true, false, true]
        );
    }

    #[tokio::test(start_paused = true)]
    async fn the_idle_are_closed_in_time_and_the_busy_only_for_room() {
        let mut connections = Connections::new();
        let activities = [1, 2, 3].map(|host| add(&mut connections, host));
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
        add(&mut connections, 4);
        assert!(connections.is_full());
        tokio::time::sleep(MAX_IDLE_WHEN_FULL).await;
        connections.sweep(false);
        connections.one_ends().await;
        assert!(connections.open.values().map(|open| open.activity.is_busy()).eq([true]));
    }
}
