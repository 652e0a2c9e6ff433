//! What events say about the line and its places.

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{InviteId, ItemIndex, Items, Number, PersonId, export};

/// The items that a place would take, in order of preference, and how many units of one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
pub struct Wants {
    #[n(0)]
    pub items: Vec<ItemIndex>,
    #[n(1)]
    pub quantity: u32,
    /// Only for an entry that wants all of the items together. `quantity` is then their sum.
    /// Since format 4.
    #[n(2)]
    pub mix: Option<Box<Items>>,
    /// Only for a party that waits for a table: how many people it has. It can then be given any
    /// table that fits, and `items` is the smallest. Since format 4.
    #[n(3)]
    pub size: Option<u32>,
}

/// Why a place could not use a turn when the line reached it.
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
    /// The place became an entry, which keeps its rank.
    #[n(6)] Waitlisted,
    /// The shop or the operator ended the place, or its person was erased.
    #[n(7)] Revoked,
    /// Another place had already verified the same e-mail address.
    #[n(8)] Duplicate,
    /// The verified e-mail address had already bought all that `per_person` allows.
    #[n(9)] AtLimit,
}

/// The identity that a visitor gave for a place or an entry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Identity {
    /// The id of the person's record, then the ids for the account and the e-mail address.
    /// `per_person` applies to each id. They decide nothing else.
    #[n(0)] pub people: Vec<PersonId>,
    /// The identity record of an account that the shop has signed.
    #[n(1)] pub account: Option<PersonId>,
    /// The identity record of an e-mail address. It counts only after the link is used.
    #[n(2)] pub email: Option<PersonId>,
    /// The group id of a typed CPF, which is a [claim](crate::Claims). Since format 4.
    #[n(3)] pub cpf: Option<PersonId>,
}

/// One invite code, or one detail of a person who was registered in advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
pub struct Invite {
    #[n(0)]
    pub id: InviteId,
    /// `None` for a person. Otherwise others could type the detail and use up the invite.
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
    /// The seed in hex. This text is what is published and hashed.
    pub fn text(self) -> String {
        hex::encode(self.0)
    }
}

/// Everything that is needed to recompute one draw. In a raffle, the numbers are those of entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Draw {
    #[n(0)] pub seed: Seed,
    #[n(1)] pub first: Number,
    #[n(2)] pub last: Number,
}
