//! The actors that a batch records.

use minicbor::{Decode, Encode};
use serde::Serialize;

/// Who caused an event. Events from before format 4 have no actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[cbor(flat)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Actor {
    /// Vez itself: a timer, a rule, or the sender of notices.
    #[n(0)] System,
    /// Anyone without a key.
    #[n(1)] Visitor,
    /// A caller with the shop key.
    #[n(2)] Shop,
    /// A caller with the admin key, or the `vez restore` command.
    #[n(3)] Operator,
    /// The configuration file, applied at a start or a reload.
    #[n(4)] File,
    /// A member of the shop's team, by id.
    #[n(5)] User(#[n(0)] u32),
    /// A caller with a named API key, by id.
    #[n(6)] Key(#[n(0)] u32),
}

impl Actor {
    /// Whether this is someone who runs the sale, and not a program of the shop's.
    pub fn is_operator(self) -> bool {
        matches!(self, Self::Operator | Self::User(_))
    }
}
