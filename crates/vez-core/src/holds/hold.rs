//! One hold: its items, its buyer and its state.

use minicbor::{Decode, Encode};
use vez_journal::{EntryNumber, Items, Moment, Number, PaymentRef, PersonId, Source, Span};

use crate::clock::SaleTime;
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

    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        let claimed = self.claimed.iter().filter(|&&id| self.people().all(|proved| proved != id));
        let people = self.people().map(Owner::Person).chain(claimed.copied().map(Owner::Claim));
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
