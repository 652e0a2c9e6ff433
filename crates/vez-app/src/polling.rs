//! Jitter for poll intervals.

use vez_core::Span;

/// Poll intervals vary up or down by this percentage, so that a crowd does not poll all at once.
const JITTER_PERCENT: u64 = 15;

/// In milliseconds.
pub fn jittered(interval: Span) -> u64 {
    let spread = interval.0 * JITTER_PERCENT / 100;
    fastrand::u64(interval.0 - spread..=interval.0 + spread)
}

/// Like [`jittered`], but never longer than `interval`.
pub fn jittered_within(interval: Span) -> u64 {
    interval.0 - fastrand::u64(..=interval.0 * JITTER_PERCENT / 100)
}
