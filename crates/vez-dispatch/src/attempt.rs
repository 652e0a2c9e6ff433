//! What comes of one try, and of an item in the end.

use crate::Hints;

/// What a try says about its item and its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    Accepted,
    /// Too fast. The item is tried again, and keeps its attempts.
    Throttled,
    /// The receiver failed. The item is tried again.
    Failed,
    /// The receiver works, but cannot take this item yet. It is tried again, and the pace is kept.
    Postponed,
    /// The request never left, so the item is tried again.
    Unreachable,
    /// It may have arrived, so it is tried again only if that is safe.
    Unknown,
    /// The credentials were refused. A run of these halts the dispatcher and fails no item.
    Unauthorized,
    /// The item itself was refused, for good.
    Rejected,
}

impl Verdict {
    /// What an HTTP status means. A redirect is a rejection, since following it would resend the
    /// body and its credentials to wherever it points.
    pub fn of_status(status: u16) -> Self {
        match status {
            200..300 => Self::Accepted,
            429 | 503 => Self::Throttled,
            408 | 425 | 500.. => Self::Failed,
            401 => Self::Unauthorized,
            _ => Self::Rejected,
        }
    }
}

/// The result of one try. `reply` is the caller's own, and comes back with the finished item.
#[derive(Clone, Debug)]
pub struct Attempt<R> {
    pub(crate) verdict: Verdict,
    pub(crate) hints: Hints,
    pub(crate) reply: R,
}

impl<R> Attempt<R> {
    pub fn new(verdict: Verdict, reply: R) -> Self {
        Self { verdict, hints: Hints::default(), reply }
    }

    pub fn with_hints(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sent,
    Failed,
    /// It may have arrived.
    Unknown,
}

/// An item that will not be tried again.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished<T, R> {
    pub item: T,
    pub outcome: Outcome,
    /// All its tries, throttled ones included.
    pub attempts: u32,
    /// Of the last try.
    pub reply: R,
}
