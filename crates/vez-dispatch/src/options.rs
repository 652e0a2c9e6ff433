//! The settings of a dispatcher or a pacer.

use std::time::Duration;

/// How requests are spaced. Under every pace, hints are obeyed and a refusal stops the flow until
/// a probe gets through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pace {
    /// Finds the limit, and follows it.
    Auto,
    /// Evenly, at [`Options::rate`].
    Even,
    /// `size` requests, and then a `pause`.
    Batch { size: u32, pause: Duration },
    /// The gap begins at `start`, and each request widens it by `step`, up to `cap`.
    Ramp { start: Duration, step: Duration, cap: Duration },
}

/// Start from the default, and change what you need.
///
/// ```
/// let mut options = vez_dispatch::Options::default();
/// options.pace = vez_dispatch::Pace::Even;
/// options.rate = Some(14.0);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub pace: Pace,
    /// A ceiling under every pace, in requests a second. The pace stays 2% below it, since
    /// requests do not arrive as evenly as they leave.
    pub rate: Option<f64>,
    /// The first rate of [`Pace::Auto`] if there is no `rate`, in requests a second. Default: 20.
    pub first_rate: Option<f64>,
    /// The most requests in flight. Fewer are used if the pace needs fewer. Default: 4,096.
    pub concurrency: usize,
    /// Tries of one item, not counting those that were throttled. Default: 8.
    pub max_attempts: u32,
    /// How long after its first try an item may still be tried again. Default: an hour.
    pub deadline: Duration,
    /// Whether an item that may have arrived can be sent again. Default: no.
    pub idempotent: bool,
    /// How long the destination may accept nothing before the dispatcher halts. Default: 5 minutes.
    pub give_up_after: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            pace: Pace::Auto,
            rate: None,
            first_rate: None,
            concurrency: 4_096,
            max_attempts: 8,
            deadline: Duration::from_secs(60 * 60),
            idempotent: false,
            give_up_after: Duration::from_secs(5 * 60),
        }
    }
}
