//! One hold: its items, its buyer and its state.

use minicbor::{Decode, Encode};
use vez_journal::{EntryNumber, Items, Moment, Number, PaymentRef, PersonId, Source, Span};

use super::admission::Admission;
use super::order::Order;
use super::order::Refund;
use crate::clock::SaleTime;
use crate::limits::MAX_PROVIDER_WAIT;
use crate::stock::unit_count;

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
    /// The ids that its place or entry only claimed.
    #[n(10)] pub claimed: Vec<PersonId>,
    /// The first place of the visitor whose place or entry made the hold.
    #[n(11)] pub first_place: Option<Number>,
    #[n(12)] pub changed_at: SaleTime,
    /// Only if the hold has a price.
    #[n(13)] pub order: Option<Box<Order>>,
    #[n(14)] pub made_at: Moment,
    #[n(15)] pub sold_at: Option<Moment>,
    #[n(16)] pub delivered: bool,
    #[n(17)] pub admissions: Vec<Admission>,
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

/// Someone to whom `per_person` applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    /// A visitor, known by their first place.
    Place(Number),
    Person(PersonId),
    /// Everyone who has typed this detail without proving it.
    Claim(PersonId),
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

    /// The ids that were typed at the join or in the order's form, without duplicates.
    pub fn claims(&self) -> impl Iterator<Item = PersonId> {
        let typed = self.order.iter().flat_map(|order| &order.typed);
        self.claimed.iter().chain(typed.filter(|id| !self.claimed.contains(id))).copied()
    }

    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        let claimed = self.claims().filter(|&id| self.people().all(|proved| proved != id));
        let people = self.people().map(Owner::Person).chain(claimed.map(Owner::Claim));
        self.first_place.map(Owner::Place).into_iter().chain(people)
    }

    /// How many of an open hold's units count against `owner`.
    pub fn units_against(&self, owner: Owner) -> u64 {
        let proved = match owner {
            Owner::Claim(id) => Owner::Person(id),
            other => other,
        };
        let counts = self.owners().any(|own| own == owner || own == proved);
        if counts { unit_count(&self.items) } else { 0 }
    }

    /// When the hold lapses, if it is open. A charge may have been paid at the last moment, so its
    /// hold lapses only when the provider says that it was not, or does not answer for long.
    pub fn deadline(&self) -> Option<SaleTime> {
        let wait = self
            .order
            .as_ref()
            .filter(|_| self.awaits_provider())
            .map(|order| MAX_PROVIDER_WAIT.0.saturating_sub(order.extra_time.0));
        Some(self.payable_until()? + Span(wait.unwrap_or(0)))
    }

    /// The end of the buyer's time, with `payment_grace`.
    pub fn payable_until(&self) -> Option<SaleTime> {
        match self.state {
            HoldState::Held { until } => Some(until),
            HoldState::Paying { until, grace } => Some(until + grace),
            _ => None,
        }
    }

    pub fn next_refund_index(&self) -> u32 {
        u32::try_from(self.refunds.len()).expect("refunds are limited")
    }

    pub fn remaining(&self) -> Items {
        let left = self
            .items
            .iter()
            .map(|(item, quantity)| (*item, quantity - self.cancelled.get(item).unwrap_or(&0)));
        left.filter(|&(_, quantity)| quantity > 0).collect()
    }
}
