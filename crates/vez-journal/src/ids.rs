//! The ids and numbers that events use.

use std::fmt;

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::export;

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident($type:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Encode, Decode, Serialize)]
        #[cbor(transparent)]
        pub struct $name(pub $type);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

numbers! {
    /// A place's number: sequential from 1, and never reused.
    Number(u32);
    /// The order of service. A lower rank is served first.
    Rank(u32);
    /// A hold's number in its sale: sequential from 1.
    HoldNumber(u32);
    /// An entry's number in its sale: sequential from 1.
    EntryNumber(u32);
    /// An offer's number in its entry: sequential from 1.
    OfferNumber(u32);
    /// A notice's number in its sale: sequential from 1.
    NoticeNumber(u32);
    /// A channel's index, in the order in which the sale first saw each name. Never reused.
    ChannelIndex(u32);
    /// An item's index, in the order in which the sale first listed each item. Never reused.
    ItemIndex(u16);
    /// A quota's index, in the order in which the sale first listed each quota. Never reused.
    QuotaIndex(u16);
}

/// A random id for a person. The person's details are kept outside the journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Encode, Decode, Serialize)]
#[cbor(transparent)]
pub struct PersonId(
    #[cbor(with = "minicbor::bytes")]
    #[serde(serialize_with = "export::hex")]
    pub [u8; 16],
);

/// An invite code hashed with a secret, or the random id of a registered person's detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Encode, Decode, Serialize)]
#[cbor(transparent)]
pub struct InviteId(
    #[cbor(with = "minicbor::bytes")]
    #[serde(serialize_with = "export::hex")]
    pub [u8; 16],
);

/// The shop's reference for one payment.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Encode, Decode, Serialize)]
#[cbor(transparent)]
pub struct PaymentRef(pub String);
