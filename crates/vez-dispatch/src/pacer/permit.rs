//! What the pacer gives out: leave to send one request, and the limit in force.

use std::time::Duration;

/// The share of a declared or learnt limit that is used. The rest absorbs uneven arrival.
pub(super) const MARGIN: f64 = 0.98;

/// What kind of limit the destination seems to have.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Limiter {
    /// Slots return one at a time.
    Bucket { rate: f64 },
    /// Slots return together.
    Window { rate: f64, length: Duration },
    /// It makes requests wait instead of refusing them.
    Delay { rate: f64 },
    /// It takes so many requests at once.
    Concurrency { requests: usize },
    /// Its headers state the limit. The rate is absent until its window is known.
    Advertised { rate: Option<f64> },
}

/// A request in flight. Give it back to [`Pacer::reply`].
#[derive(Debug)]
#[must_use]
pub struct Permit {
    pub(super) at: f64,
    pub(super) serial: u64,
    /// Replies to requests from before the latest change of course say nothing new about it.
    pub(super) epoch: u64,
    /// How many others were in flight when it left.
    pub(super) beside: usize,
    /// Whether the learnt pace was what held it back, and so is shown to be safe if it is accepted.
    pub(super) tests_pace: bool,
    pub(super) is_probe: bool,
}

impl Permit {
    /// Whether it was sent to see if a destination that had stopped accepting has started again.
    pub fn is_probe(&self) -> bool {
        self.is_probe
    }
}
