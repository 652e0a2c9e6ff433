//! What events say about the line and its places.

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{InviteId, ItemIndex, Number, PersonId, export};

/// The items that a place would take, best first, and how many of whichever it gets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
pub struct Wants {
    #[n(0)]
    pub items: Vec<ItemIndex>,
    #[n(1)]
    pub quantity: u32,
}

/// Why a place could not use the turn that it was due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum PassReason {
    #[n(0)] Away,
    #[n(1)] NoWantFree,
    #[n(2)] Delayed,
    #[n(3)] Unverified,
}

/// How a place ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum Ending {
    #[n(0)] Bought,
    #[n(1)] Left,
    #[n(2)] Silent,
    #[n(3)] TurnOver,
    #[n(4)] HoldLapsed,
    #[n(5)] Closed,
    /// It became an entry, which keeps its rank.
    #[n(6)] Waitlisted,
    /// By the shop or the operator, or because its person was erased.
    #[n(7)] Revoked,
    /// Its e-mail address turned out to have a place already.
    #[n(8)] Duplicate,
}

/// Who a place or an entry says that it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Identity {
    /// The record of the details given, and then those who stand for each. `per_person` applies to
    /// them all. Anyone can type anyone's details, so they decide nothing else.
    #[n(0)] pub people: Vec<PersonId>,
    /// Stands for an account that the shop has signed, and for nothing else.
    #[n(1)] pub account: Option<PersonId>,
    /// The same for an e-mail address, which counts once its link has been used.
    #[n(2)] pub email: Option<PersonId>,
}

/// One code, or one detail of a person who was registered beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
pub struct Invite {
    #[n(0)]
    pub id: InviteId,
    /// `None` for a person: a typed detail that could be used up would lock its owner out.
    #[n(1)]
    pub uses: Option<u32>,
}

/// Thirty-two random bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[cbor(transparent)]
pub struct Seed(
    #[cbor(with = "minicbor::bytes")]
    #[serde(serialize_with = "export::hex")]
    pub [u8; 32],
);

impl Seed {
    /// As it is published, and as it is hashed.
    pub fn text(self) -> String {
        hex::encode(self.0)
    }
}

/// All that it takes to recompute one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Draw {
    #[n(0)] pub seed: Seed,
    #[n(1)] pub first: Number,
    #[n(2)] pub last: Number,
}
