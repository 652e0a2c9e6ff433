//! What a notice can tell, and the channels that carry it.

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{Alert, Contact, EntryNumber, HoldNumber, ItemQuantity, Items, Number, OfferNumber};

/// Something to tell a person or the shop.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct News {
    #[n(0)]
    pub topic: Topic,
    #[n(1)]
    pub about: About,
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub enum About {
    #[n(0)] Sale,
    #[n(1)] Entry(#[n(0)] EntryNumber),
    #[n(2)] Offer {
        #[n(0)] entry: EntryNumber,
        #[n(1)] offer: OfferNumber,
        #[n(2)] amount: ItemQuantity,
        #[n(3)] more: Option<Items>,
    },
    #[n(3)] Hold(#[n(0)] HoldNumber),
    #[n(4)] Cancellation { #[n(0)] hold: HoldNumber, #[n(1)] items: Items, #[n(2)] no_show: bool },
    #[n(5)] Refund { #[n(0)] hold: HoldNumber, #[n(1)] index: u32 },
    /// An entry whose link the operator is sending again.
    #[n(6)] Resent(#[n(0)] EntryNumber),
    #[n(7)] Place(#[n(0)] Number),
    #[n(8)] Alert(#[n(0)] Alert),
}

impl About {
    pub fn offer(entry: EntryNumber, offer: OfferNumber, items: &Items) -> Self {
        let (amount, more) = ItemQuantity::split(items.clone());
        Self::Offer { entry, offer, amount, more }
    }

    pub fn entry(&self) -> Option<EntryNumber> {
        match *self {
            Self::Entry(entry) | Self::Resent(entry) | Self::Offer { entry, .. } => Some(entry),
            _ => None,
        }
    }

    pub fn hold(&self) -> Option<HoldNumber> {
        match *self {
            Self::Hold(hold) | Self::Cancellation { hold, .. } | Self::Refund { hold, .. } => {
                Some(hold)
            }
            _ => None,
        }
    }
}

/// Declares the topics, each with its number in the journal and its public name.
macro_rules! topics {
    ($($number:literal $topic:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
        #[cbor(index_only)]
        pub enum Topic {
            $(#[n($number)] $topic,)*
        }

        impl Topic {
            pub const ALL: &[Self] = &[$(Self::$topic),*];

            /// The topic's public name, which is a webhook's `type`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$topic => $name,)*
                }
            }
        }
    };
}

topics! {
    0 EntryJoined "entry.joined",
    1 EntryUnconfirmed "entry.unconfirmed",
    2 EntryLink "entry.link",
    3 EntryClosed "entry.closed",
    4 EntryEnded "entry.ended",
    5 OfferMade "offer.made",
    6 OfferReminder "offer.reminder",
    7 OfferMissed "offer.missed",
    8 OfferDeclined "offer.declined",
    9 OfferWithdrawn "offer.withdrawn",
    10 HoldCreated "hold.created",
    11 HoldSold "hold.sold",
    12 HoldLapsed "hold.lapsed",
    13 HoldReleased "hold.released",
    14 HoldCancelled "hold.cancelled",
    15 RefundRequired "payment.refund_required",
    16 SaleSoldOut "sale.sold_out",
    17 SaleClosed "sale.closed",
    18 PlaceUnverified "place.unverified",
    19 AlertRaised "alert.raised",
    20 OrderConfirmed "order.confirmed",
    21 OrderClaimed "order.claimed",
    22 OrderUnconfirmed "order.unconfirmed",
    23 OrderRefund "order.refund",
    24 EntryDrawn "entry.drawn",
    25 TurnNear "place.turn_near",
}

impl Topic {
    /// Whether the person is told, and not only the shop.
    pub fn is_personal(self) -> bool {
        self.is_urgent()
            || self.is_about_an_order()
            || matches!(
                self,
                Self::EntryJoined
                    | Self::EntryUnconfirmed
                    | Self::PlaceUnverified
                    | Self::EntryLink
                    | Self::EntryClosed
                    | Self::EntryDrawn
                    | Self::TurnNear
                    | Self::OfferMissed
            )
    }

    /// These go to the e-mail address that a buyer gave in Vez's own checkout.
    pub fn is_about_an_order(self) -> bool {
        matches!(
            self,
            Self::OrderConfirmed | Self::OrderClaimed | Self::OrderUnconfirmed | Self::OrderRefund
        )
    }

    /// Urgent notices are sent first on their channel, and are dropped when their offer ends.
    pub fn is_urgent(self) -> bool {
        matches!(self, Self::OfferMade | Self::OfferReminder)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum Medium {
    #[n(0)] Webhook = 0,
    #[n(1)] Email = 1,
    #[n(2)] Sms = 2,
    #[n(3)] WhatsApp = 3,
    #[n(4)] WebPush = 4,
    #[n(5)] Fcm = 5,
    /// A broker's ordered stream of events. It does not count as reaching a person.
    #[n(6)] Queue = 6,
}

impl Medium {
    /// Whether the medium carries events for programs, and not messages for people.
    pub fn takes_events(self) -> bool {
        matches!(self, Self::Webhook | Self::Queue)
    }

    /// Whether the shop pays for each message.
    pub fn is_paid(self) -> bool {
        matches!(self, Self::Sms | Self::WhatsApp)
    }

    /// The contact to which the medium sends, if a person can type it.
    pub fn contact(self) -> Option<Contact> {
        match self {
            Self::Email => Some(Contact::Email),
            Self::Sms | Self::WhatsApp => Some(Contact::Phone),
            Self::Webhook | Self::Queue | Self::WebPush | Self::Fcm => None,
        }
    }
}

/// A set of media, such as those for which an entry has an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize)]
#[cbor(transparent)]
pub struct Reach(u16);

impl Reach {
    pub fn has(self, medium: Medium) -> bool {
        self.0 & (1 << medium as u16) != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn set(&mut self, medium: Medium, member: bool) {
        self.0 = self.0 & !(1 << medium as u16) | u16::from(member) << medium as u16;
    }
}

impl FromIterator<Medium> for Reach {
    fn from_iter<I: IntoIterator<Item = Medium>>(media: I) -> Self {
        Self(media.into_iter().fold(0, |bits, medium| bits | (1 << medium as u16)))
    }
}

/// The part of a channel that the rules need. Addresses and secrets stay in the configuration.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Channel {
    #[n(0)] pub name: String,
    #[n(1)] #[serde(skip)] pub medium: Medium,
    /// `None` means every topic that the medium can carry.
    #[n(2)] #[serde(skip)] pub only: Option<Vec<Topic>>,
}

/// Why a notice failed. There is no free text, because a provider's text may quote the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Failure {
    #[n(0)]
    pub kind: FailureKind,
    /// The provider's error code, or else the HTTP or SMTP status.
    #[n(1)]
    pub code: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum FailureKind {
    /// The address does not exist, or has opted out.
    #[n(0)] BadAddress,
    #[n(1)] Rejected,
    /// Every attempt failed.
    #[n(2)] GaveUp,
    /// The notice may have arrived, and the receiver could not detect a duplicate.
    #[n(3)] Unknown,
    /// The notice was owed for too long.
    #[n(4)] Stale,
    /// Visitors have caused too many messages to this address today.
    #[n(5)] Flood,
    /// The message costs money, and the cap for its client or for the day was reached.
    #[n(6)] Capped,
    /// The message costs money, and the phone is not in one of the allowed countries.
    #[n(7)] Abroad,
}

impl From<FailureKind> for Failure {
    fn from(kind: FailureKind) -> Self {
        Self { kind, code: None }
    }
}

/// The result of an attempt to send a notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cbor(flat)]
#[rustfmt::skip]
pub enum Delivery {
    #[n(0)] Sent,
    /// The notice is no longer needed, or has no recipient.
    #[n(1)] Dropped,
    /// An attempt that is not safe to repeat is about to start. After a crash, a notice in this
    /// state fails with [`FailureKind::Unknown`].
    #[n(2)] Started,
    /// An attempt has failed, and the notice is still owed.
    #[n(3)] NotArrived,
    #[n(4)] Failed(#[n(0)] #[serde(skip)] Failure),
}
