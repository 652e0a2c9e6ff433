//! The names by which events refer to things.

use minicbor::{Decode, Encode};

/// A place's ticket: sequential from 1, and given once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct Number(pub u32);

/// A place, as one device's token names it. Moving the place ends the tokens of earlier devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub number: Number,
    /// How often the place had been moved when the token was made.
    pub device: u8,
}

/// The order of service. A lower rank is served first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct Rank(pub u32);

/// A hold's name within its sale: sequential from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct HoldNumber(pub u32);

/// An entry's name within its sale: sequential from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct EntryNumber(pub u32);

/// An offer's name within its entry: sequential from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct OfferNumber(pub u32);

/// A notice's name within its sale: sequential from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct NoticeNumber(pub u32);

/// A channel, by the order in which the sale first heard of its name. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct ChannelIndex(pub u32);

/// An item, by the order in which the sale first listed it. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct ItemIndex(pub u16);

/// A random id that stands for a person, whose details are kept outside the journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct PersonId(#[cbor(with = "minicbor::bytes")] pub [u8; 16]);

/// A code hashed with a secret, or the random id that stands for a registered detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct InviteId(#[cbor(with = "minicbor::bytes")] pub [u8; 16]);

/// The shop's reference for one payment.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct PaymentRef(pub String);
