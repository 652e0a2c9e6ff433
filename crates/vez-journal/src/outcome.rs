//! What is stored so that a repeated request gets its first answer.

use minicbor::{Decode, Encode};

use crate::{EntryNumber, HoldNumber, ItemIndex, Number, Span};

/// A caller's key and the request that it came with, both hashed with a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct IdempotencyKey {
    #[cbor(n(0), with = "minicbor::bytes")]
    pub key: [u8; 16],
    /// All zeros in a [brief](Self::brief) key.
    #[cbor(n(1), with = "minicbor::bytes")]
    pub request: [u8; 8],
}

impl IdempotencyKey {
    /// A key that Vez makes itself, for a form or a solved challenge. It has no request to compare,
    /// and is kept for only a few minutes.
    pub fn brief(key: [u8; 16]) -> Self {
        Self { key, request: [0; 8] }
    }

    pub fn is_brief(&self) -> bool {
        self.request == [0; 8]
    }
}

/// The resource that an accepted command concerns, and whether the command made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub enum Outcome {
    #[n(0)] Sale,
    #[n(1)] Item(#[n(0)] ItemIndex),
    #[n(2)] Joined(#[n(0)] Number),
    #[n(3)] Place(#[n(0)] Number),
    #[n(4)] Held(#[n(0)] HoldNumber),
    #[n(5)] Hold(#[n(0)] HoldNumber),
    #[n(6)] Confirmed(#[n(0)] HoldNumber, #[n(1)] Confirmation),
    #[n(7)] Entered(#[n(0)] EntryNumber),
    #[n(8)] Entry(#[n(0)] EntryNumber),
    /// The contact has a live entry, which the caller must not be shown.
    #[n(9)] AlreadyEntered(#[n(0)] EntryNumber),
    /// The accept must wait this long. The entry keeps its offer during the wait.
    #[n(10)] Deferred(#[n(0)] Span),
    /// The number of records that were added or changed, such as entries or notices.
    #[n(11)] Counted(#[n(0)] u32),
}

impl Outcome {
    /// The outcome of a command that made one event for each record that it changed.
    pub fn counted(records: usize) -> Self {
        Self::Counted(u32::try_from(records).expect("each record has a number"))
    }

    /// The number in [`Self::Counted`], or zero for any other outcome.
    pub fn count(self) -> u32 {
        if let Self::Counted(count) = self { count } else { 0 }
    }
}

/// The result of confirming a payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum Confirmation {
    #[n(0)] Sold,
    #[n(1)] RefundRequired,
    #[n(2)] Cancelled,
}
