//! One hold: its items, its buyer and its state.

use minicbor::{Decode, Encode};
use vez_journal::{EntryNumber, Items, Moment, Number, PaymentRef, PersonId, Source, Span};

use crate::clock::SaleTime;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Hold {
    #[n(0)] pub source: Source,
    #[n(1)] pub buyer: Vec<PersonId>,
    #[n(2)] pub items: Items,
    #[n(3)] pub cancelled: Items,
    /// When the checkout began. A swap does not change this.
    #[n(4)] pub since: SaleTime,
    #[n(5)] pub swaps: u8,
    #[n(6)] pub late: bool,
    #[n(7)] pub refunds: Vec<Refund>,
    #[n(8)] pub state: HoldState,
    /// The ids that its place or entry joined with. They count even if the shop names a buyer.
    #[n(9)] pub identity: Vec<PersonId>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub(crate) enum HoldState {
    #[n(0)] Held { #[n(0)] until: SaleTime },
    #[n(1)] Paying { #[n(0)] until: SaleTime, #[n(1)] grace: Span },
    #[n(2)] Sold { #[n(0)] payment: PaymentRef },
    #[n(3)] Lapsed { #[n(0)] at: SaleTime },
    #[n(4)] Released { #[n(0)] at: SaleTime },
    #[n(5)] Cancelled { #[n(0)] payment: PaymentRef, #[n(1)] at: SaleTime },
}

/// A payment that bought nothing.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Refund {
    #[n(0)] pub payment: PaymentRef,
    #[n(1)] pub at: Moment,
    #[n(2)] pub resolved: bool,
}

/// Someone to whom `per_person` applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Place(Number),
    Person(PersonId),
}

impl Hold {
    pub fn place(&self) -> Option<Number> {
        match self.source {
            Source::Line(place) => Some(place),
            Source::Direct | Source::Waitlist(_) => None,
        }
    }

    pub fn entry(&self) -> Option<EntryNumber> {
        match self.source {
            Source::Waitlist(entry) => Some(entry),
            Source::Line(_) | Source::Direct => None,
        }
    }

    /// The ids of the buyer and of the identity, without duplicates.
    pub fn people(&self) -> impl Iterator<Item = PersonId> {
        let others = self.identity.iter().filter(|person| !self.buyer.contains(person));
        self.buyer.iter().chain(others).copied()
    }

    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        self.place().map(Owner::Place).into_iter().chain(self.people().map(Owner::Person))
    }

    /// When the hold lapses, if it is open.
    pub fn deadline(&self) -> Option<SaleTime> {
        match self.state {
            HoldState::Held { until } => Some(until),
            HoldState::Paying { until, grace } => Some(until + grace),
            _ => None,
        }
    }

    pub fn remaining(&self) -> Items {
        let left = self
            .items
            .iter()
            .map(|(item, quantity)| (*item, quantity - self.cancelled.get(item).unwrap_or(&0)));
        left.filter(|&(_, quantity)| quantity > 0).collect()
    }
}
