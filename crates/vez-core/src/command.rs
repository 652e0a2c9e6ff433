//! What can be asked of a sale, and what it answers.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use crate::{HoldNumber, ItemIndex, Moment, Number, PaymentRef, PersonId, Settings};

/// Quantities by item id, as asked for.
pub type Order = BTreeMap<String, u32>;

/// A request to change a sale. Commands are never stored; their events are.
///
/// A `buyer` lists the buyer and then everyone who shares one of their details, and is
/// empty for an unnamed buyer. `per_person` is applied to each of them.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Takes a new place, unless the visitor's `current` one is live.
    Join {
        current: Option<Number>,
    },
    /// An empty list clears the wants.
    NameWants {
        place: Number,
        wants: Vec<String>,
        quantity: u32,
    },
    Leave {
        place: Number,
    },
    Hold {
        place: Number,
        order: Order,
    },
    ReleaseOwn {
        place: Number,
    },

    HoldDirect {
        order: Order,
        buyer: Vec<PersonId>,
    },
    StartPayment {
        hold: HoldNumber,
        expires_at: Option<Moment>,
        buyer: Vec<PersonId>,
    },
    Confirm {
        hold: HoldNumber,
        payment: PaymentRef,
    },
    Release {
        hold: HoldNumber,
    },
    /// Without an `order`, cancels all that remains.
    Cancel {
        hold: HoldNumber,
        order: Option<Order>,
        no_show: bool,
    },
    Restock {
        item: String,
        quantity: u32,
    },
    Return {
        item: String,
        quantity: u32,
    },

    Configure {
        settings: Box<Settings>,
    },
    /// Applies only what differs between `old` and `new`.
    Amend {
        old: Box<Settings>,
        new: Box<Settings>,
    },
    SetStock {
        item: String,
        stock: u32,
        force: bool,
    },
    Pause,
    Resume,
    Close,
    ResolveRefund {
        hold: HoldNumber,
        index: u32,
    },
}

impl Command {
    /// Whether anyone may send this, as opposed to the shop or the operator.
    pub(crate) fn is_from_visitor(&self) -> bool {
        matches!(self, Self::Join { .. }) || self.place().is_some()
    }

    pub(crate) fn place(&self) -> Option<Number> {
        match *self {
            Self::Join { current } => current,
            Self::NameWants { place, .. }
            | Self::Leave { place }
            | Self::Hold { place, .. }
            | Self::ReleaseOwn { place } => Some(place),
            _ => None,
        }
    }

    pub(crate) fn hold(&self) -> Option<HoldNumber> {
        match *self {
            Self::StartPayment { hold, .. }
            | Self::Confirm { hold, .. }
            | Self::Release { hold }
            | Self::Cancel { hold, .. } => Some(hold),
            _ => None,
        }
    }
}

/// The resource that an accepted command concerns, and whether the command made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(flat)]
pub enum Outcome {
    #[n(0)]
    Sale,
    #[n(1)]
    Item(#[n(0)] ItemIndex),
    #[n(2)]
    Joined(#[n(0)] Number),
    #[n(3)]
    Place(#[n(0)] Number),
    #[n(4)]
    Held(#[n(0)] HoldNumber),
    #[n(5)]
    Hold(#[n(0)] HoldNumber),
    #[n(6)]
    Confirmed(#[n(0)] HoldNumber, #[n(1)] Confirmation),
}

/// What became of a payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Confirmation {
    #[n(0)]
    Sold,
    #[n(1)]
    RefundRequired,
    #[n(2)]
    Cancelled,
}
