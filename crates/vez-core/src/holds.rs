//! The holds of a sale, and the indexes that follow from them.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use roaring::RoaringBitmap;

use crate::membership::{count_in, set_in, union};
use crate::stock::unit_count;
use crate::table::Table;
use crate::time::SaleTime;
use crate::timers::Timers;
use crate::{
    EntryNumber, HoldNumber, ItemIndex, Items, Moment, Number, PaymentRef, PersonId, Span,
};

/// Who asked for a hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(flat)]
pub enum Source {
    #[n(0)]
    Line(#[n(0)] Number),
    #[n(1)]
    Direct,
    #[n(2)]
    Waitlist(#[n(0)] EntryNumber),
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Hold {
    #[n(0)]
    pub source: Source,
    #[n(1)]
    pub buyer: Vec<PersonId>,
    #[n(2)]
    pub items: Items,
    #[n(3)]
    pub cancelled: Items,
    /// When the checkout began, which a swap does not change.
    #[n(4)]
    pub since: SaleTime,
    #[n(5)]
    pub swaps: u8,
    #[n(6)]
    pub late: bool,
    #[n(7)]
    pub refunds: Vec<Refund>,
    #[n(8)]
    pub state: HoldState,
    /// The people that its place or entry joined as. They count whomever the shop names.
    #[n(9)]
    pub identity: Vec<PersonId>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
pub(crate) enum HoldState {
    #[n(0)]
    Held {
        #[n(0)]
        until: SaleTime,
    },
    #[n(1)]
    Paying {
        #[n(0)]
        until: SaleTime,
        #[n(1)]
        grace: Span,
    },
    #[n(2)]
    Sold {
        #[n(0)]
        payment: PaymentRef,
    },
    #[n(3)]
    Lapsed {
        #[n(0)]
        at: SaleTime,
    },
    #[n(4)]
    Released {
        #[n(0)]
        at: SaleTime,
    },
    #[n(5)]
    Cancelled {
        #[n(0)]
        payment: PaymentRef,
        #[n(1)]
        at: SaleTime,
    },
}

/// A payment that bought nothing.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Refund {
    #[n(0)]
    pub payment: PaymentRef,
    #[n(1)]
    pub at: Moment,
    #[n(2)]
    pub resolved: bool,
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

    /// Each once.
    pub fn people(&self) -> impl Iterator<Item = PersonId> {
        union(&self.buyer, &self.identity)
    }

    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        self.place().map(Owner::Place).into_iter().chain(self.people().map(Owner::Person))
    }

    /// When it lapses, if it is open.
    pub fn deadline(&self) -> Option<SaleTime> {
        match self.state {
            HoldState::Held { until } => Some(until),
            HoldState::Paying { until, grace } => Some(until + grace),
            _ => None,
        }
    }

    /// The items that have not been cancelled.
    pub fn remaining(&self) -> Items {
        let left = self
            .items
            .iter()
            .map(|(item, quantity)| (*item, quantity - self.cancelled.get(item).unwrap_or(&0)));
        left.filter(|&(_, quantity)| quantity > 0).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct HoldRecords {
    #[n(0)]
    holds: Table<Hold>,
    #[n(1)]
    last_number: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct HoldIndex {
    pub open: u64,
    pub deadlines: Timers,
    /// Holds with no units and no refund pending, by when they ended.
    pub ended: Timers,
    pub awaiting_refund: RoaringBitmap,
    /// Units held or bought.
    owned: BTreeMap<Owner, u64>,
    /// The same, by item.
    pub units: BTreeMap<ItemIndex, u64>,
}

impl HoldIndex {
    pub fn owned_by(&self, owner: Owner) -> u64 {
        self.owned.get(&owner).copied().unwrap_or(0)
    }

    fn set(&mut self, number: u32, hold: &Hold, member: bool) {
        if let Some(deadline) = hold.deadline() {
            self.deadlines.set(deadline, number, member);
            self.open = if member { self.open + 1 } else { self.open - 1 };
        }
        let awaits_refund = hold.refunds.iter().any(|refund| !refund.resolved);
        if awaits_refund {
            set_in(&mut self.awaiting_refund, number, member);
        }
        match hold.state {
            HoldState::Held { .. } | HoldState::Paying { .. } | HoldState::Sold { .. } => {
                let units = unit_count(&hold.items) - unit_count(&hold.cancelled);
                for (item, quantity) in &hold.items {
                    let kept = quantity - hold.cancelled.get(item).unwrap_or(&0);
                    count_in(&mut self.units, *item, kept.into(), member);
                }
                hold.owners().for_each(|owner| count_in(&mut self.owned, owner, units, member));
            }
            HoldState::Lapsed { at }
            | HoldState::Released { at }
            | HoldState::Cancelled { at, .. } => {
                if !awaits_refund {
                    self.ended.set(at, number, member);
                }
            }
        }
    }
}

/// Every write goes through here, which keeps the index in step with the records.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Holds {
    records: HoldRecords,
    index: HoldIndex,
}

impl Holds {
    pub fn restore(records: HoldRecords) -> Self {
        let mut index = HoldIndex::default();
        records.holds.iter_from(0).for_each(|(number, hold)| index.set(number, hold, true));
        Self { records, index }
    }

    pub fn records(&self) -> &HoldRecords {
        &self.records
    }

    pub fn index(&self) -> &HoldIndex {
        &self.index
    }

    pub fn get(&self, number: HoldNumber) -> Option<&Hold> {
        self.records.holds.get(number.0)
    }

    pub fn numbers_from(&self, first: u32) -> impl Iterator<Item = HoldNumber> {
        self.records.holds.iter_from(first).map(|(number, _)| HoldNumber(number))
    }

    pub fn skip_numbers(&mut self, count: u32) {
        self.records.last_number += count;
    }

    pub fn next_number(&self) -> Option<HoldNumber> {
        self.records.last_number.checked_add(1).map(HoldNumber)
    }

    pub fn add(&mut self, number: HoldNumber, hold: Hold) {
        assert_eq!(Some(number), self.next_number(), "holds are numbered in sequence");
        self.records.last_number = number.0;
        self.index.set(number.0, &hold, true);
        self.records.holds.insert(number.0, hold);
    }

    pub fn update(&mut self, number: HoldNumber, change: impl FnOnce(&mut Hold)) -> &Hold {
        let hold = self.records.holds.get_mut(number.0).expect("an event names a known hold");
        self.index.set(number.0, hold, false);
        change(hold);
        self.index.set(number.0, hold, true);
        hold
    }

    pub fn forget(&mut self, number: HoldNumber) {
        let hold = self.records.holds.remove(number.0).expect("an event names a known hold");
        self.index.set(number.0, &hold, false);
    }
}

impl std::ops::Index<HoldNumber> for Holds {
    type Output = Hold;

    fn index(&self, number: HoldNumber) -> &Hold {
        self.get(number).expect("the hold is known")
    }
}
