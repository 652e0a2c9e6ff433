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
}
