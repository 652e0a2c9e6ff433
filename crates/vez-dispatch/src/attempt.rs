//! The result of one try, and the final outcome of an item.

use crate::{Hints, graphql};

/// What a try says about its item and its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    Accepted,
    /// The pace is too fast. The item is tried again, and this try does not use up an attempt. But
    /// an item that is refused again and again while others pass is treated as failing.
    Throttled,
    /// The receiver failed. The item is tried again.
    Failed,
    /// The receiver works, but cannot take this item yet. The item is retried at the same pace.
    Postponed,
    /// The request never left, so the item is tried again.
    Unreachable,
    /// The request may have arrived, so the item is tried again only if that is safe.
    Unknown,
    /// The credentials were refused. Several in a row halt the dispatcher and fail no item.
    Unauthorized,
    /// The item itself was refused, and is not tried again.
    Rejected,
}

impl Verdict {
    /// What an HTTP status means. A redirect is a rejection, since following it would resend the
    /// body and its credentials to wherever it points.
    pub fn of_status(status: u16, hints: &Hints) -> Self {
        match status {
            200..300 => Self::Accepted,
            429 | 503 => Self::Throttled,
            403 if hints.retry_after.is_some() || hints.remaining == Some(0) => Self::Throttled,
            // A gateway stopped waiting, and the server behind it may have acted. 524 is Cloudflare's.
            504 | 524 => Self::Unknown,
            408 | 425 | 500.. => Self::Failed,
            401 => Self::Unauthorized,
            _ => Self::Rejected,
        }
    }

    /// Like [`Self::of_status`], but it also finds the errors that GraphQL puts in a 2xx body.
    pub fn of_reply(status: u16, hints: &Hints, body: &str) -> Self {
        match Self::of_status(status, hints) {
            Self::Accepted => match graphql::errors(body) {
                Some(graphql::Errors::Throttled) => Self::Throttled,
                Some(graphql::Errors::Other) => Self::Rejected,
                None => Self::Accepted,
            },
            verdict => verdict,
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
    /// The item may have arrived.
    Unknown,
}

/// An item that will not be tried again.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished<T, R> {
    pub item: T,
    pub outcome: Outcome,
    /// The number of tries, including throttled ones.
    pub attempts: u32,
    /// The reply to the last try.
    pub reply: R,
}
