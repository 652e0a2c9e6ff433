//! What the pacer returns: a permit to send one request, and the kind of limit that it found.

use std::time::Duration;

/// The share of a declared or learnt limit that is used. The rest absorbs uneven arrival.
pub(super) const MARGIN: f64 = 0.98;

/// What kind of limit the destination has. In one run, at most one of the first four is named.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Limiter {
    /// A token bucket: slots return one at a time.
    Bucket { rate: f64 },
    /// A window: slots return together.
    Window { rate: f64, length: Duration },
    /// The destination makes requests wait instead of refusing them.
    Delay { rate: f64 },
    /// The destination takes this many requests at once.
    Concurrency { requests: usize },
    /// There is a limit, but its kind is not sure.
    Unnamed { rate: f64 },
    /// The replies' headers state the limit. `rate` is `None` until the window is known.
    Advertised { rate: Option<f64> },
}

/// A request in flight. Give it back to [`Pacer::reply`].
#[derive(Debug)]
#[must_use]
pub struct Permit {
    pub(super) at: f64,
    pub(super) serial: u64,
    /// The pacer starts a new epoch at each correction. Replies from older epochs cause no other.
    pub(super) epoch: u64,
    /// How many other requests were in flight when this one left.
    pub(super) others: usize,
    /// Whether the request left at the learnt pace. Only then does its success prove the pace safe.
    pub(super) tests_pace: bool,
    pub(super) is_probe: bool,
}

impl Permit {
    /// Whether the request was sent to test if a blocked destination accepts requests again.
    pub fn is_probe(&self) -> bool {
        self.is_probe
    }
}
