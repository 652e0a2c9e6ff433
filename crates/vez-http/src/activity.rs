//! What one connection is doing, and how much memory its client makes Vez keep.
//!
//! Requests only change counters here. `connections.rs` reads them in its sweeps.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use tokio::sync::Notify;

/// Room for a shop's own cookies beside ours.
pub(crate) const MAX_HEAD_BYTES: usize = 64 * 1024;

/// A connection's first bytes do not count, so an ordinary request is never closed for its size.
const FREE_BYTES: usize = 8 * 1024;

/// A sweep is due as soon as this many counted bytes have arrived.
const BYTES_BETWEEN_SWEEPS: usize = 8 << 20;

/// The counted bytes that have arrived on all connections.
#[derive(Debug, Default)]
pub(crate) struct Intake {
    bytes: AtomicUsize,
    sweep_is_due: Notify,
}

impl Intake {
    pub async fn needs_sweep(&self) {
        self.sweep_is_due.notified().await;
    }

    fn add(&self, bytes: usize) {
        if self.bytes.fetch_add(bytes, Relaxed) + bytes >= BYTES_BETWEEN_SWEEPS {
            self.bytes.store(0, Relaxed);
            self.sweep_is_due.notify_one();
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Activity {
    intake: Arc<Intake>,
    /// Incremented when a request starts and when it ends, to show progress.
    steps: AtomicU64,
    /// The requests in progress. HTTP/2 can have several.
    running: AtomicU32,
    /// Those of them whose body has not all arrived, and their bytes so far.
    arriving: AtomicU32,
    arrived_bytes: AtomicUsize,
    /// The bytes of the head that is arriving, and of the largest so far, which sized the buffer.
    head_bytes: AtomicUsize,
    buffer_bytes: AtomicUsize,
    is_last_call: AtomicBool,
    last_call: Notify,
    is_trusted: AtomicBool,
}

impl Activity {
    pub fn new(intake: Arc<Intake>) -> Self {
        Self { intake, ..Self::default() }
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    pub fn is_busy(&self) -> bool {
        self.running.load(Relaxed) > 0
    }

    /// Whether Vez has no work to do for it until the client sends more.
    pub fn waits_for_client(&self) -> bool {
        self.running.load(Relaxed) <= self.arriving.load(Relaxed)
    }

    pub fn is_trusted(&self) -> bool {
        self.is_trusted.load(Relaxed)
    }

    pub fn is_protected(&self) -> bool {
        self.is_busy() && self.is_trusted()
    }

    /// The bytes of its unfinished requests that count.
    pub fn unfinished_bytes(&self) -> usize {
        (self.buffer_bytes.load(Relaxed) + self.arrived_bytes.load(Relaxed))
            .saturating_sub(FREE_BYTES)
    }

    /// Call with each read of HTTP/1. Between requests, what is read is the next one's head.
    pub fn note_read(&self, bytes: usize) {
        if !self.is_busy() {
            let head = self.head_bytes.fetch_add(bytes, Relaxed) + bytes;
            self.buffer_bytes.fetch_max(head.min(MAX_HEAD_BYTES), Relaxed);
            if head > FREE_BYTES {
                self.intake.add(bytes);
            }
        }
    }

    /// Tells the connection that the server is stopping.
    pub fn make_last_call(&self) {
        self.is_last_call.store(true, Relaxed);
        self.last_call.notify_one();
    }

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
        activity.head_bytes.store(0, Relaxed);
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

/// A request whose body is still arriving.
#[derive(Debug)]
pub(crate) struct Arrival {
    activity: Arc<Activity>,
    bytes: usize,
}

impl Arrival {
    pub fn begin(activity: &Arc<Activity>) -> Self {
        activity.arriving.fetch_add(1, Relaxed);
        Self { activity: activity.clone(), bytes: 0 }
    }

    pub fn add(&mut self, bytes: usize) {
        self.bytes += bytes;
        if self.activity.arrived_bytes.fetch_add(bytes, Relaxed) + bytes > FREE_BYTES {
            self.activity.intake.add(bytes);
        }
    }
}

impl Drop for Arrival {
    fn drop(&mut self) {
        self.activity.arriving.fetch_sub(1, Relaxed);
        self.activity.arrived_bytes.fetch_sub(self.bytes, Relaxed);
    }
}
