//! What events say about the waitlist and its entries.

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{Number, PersonId, Wants, export};

/// A higher priority is served first, whatever the rank. Places have priority 0.
pub type Priority = i16;

/// Who made an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cbor(flat)]
#[rustfmt::skip]
pub enum Origin {
    #[n(0)] Place(#[n(0)] #[serde(serialize_with = "export::place")] Number),
    /// A visitor, in a sale that has no line.
    #[n(1)] Visitor,
    #[n(2)] Shop,
    #[n(3)] Import,
}

/// What an entry asked for, and for whom. It does not change.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Party {
    /// The id of the entry's own record, then the ids for its contacts and its verified identity.
    /// Each id has at most one live entry.
    #[n(0)] pub people: Vec<PersonId>,
    #[n(1)] pub wants: Wants,
    #[n(2)] pub min_quantity: u32,
    #[n(3)] pub origin: Origin,
    /// See [`Identity::people`](crate::Identity::people). Many entries may share these ids.
    #[n(4)] pub identity: Vec<PersonId>,
}

impl Party {
    /// The ids to which `per_person` applies, without duplicates.
    pub fn everyone(&self) -> impl Iterator<Item = PersonId> {
        let others = self.identity.iter().filter(|person| !self.people.contains(person));
        self.people.iter().chain(others).copied()
    }
}

/// How an offer ended, unless it was accepted or its entry ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum OfferEnding {
    #[n(0)] Declined,
    #[n(1)] Missed,
    #[n(2)] Undelivered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum EntryEnding {
    #[n(0)] Bought,
    #[n(1)] Left,
    /// The operator removed the entry, or its person was erased.
    #[n(2)] Removed,
    #[n(3)] Misses,
    #[n(4)] Unconfirmed,
    #[n(5)] Closed,
}
