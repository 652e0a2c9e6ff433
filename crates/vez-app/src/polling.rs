//! How often visitors ask for news.

use vez_core::Span;

/// Poll intervals vary by this many percent either way, so that a crowd falls out of step.
const JITTER_PERCENT: u64 = 15;

/// In milliseconds.
pub fn jittered(interval: Span) -> u64 {
    let spread = interval.0 * JITTER_PERCENT / 100;
    fastrand::u64(interval.0 - spread..=interval.0 + spread)
}
