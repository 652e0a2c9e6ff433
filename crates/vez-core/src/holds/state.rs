//! The holds of a sale, and the indexes derived from them.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use roaring::RoaringBitmap;
use vez_journal::{HoldNumber, ItemIndex, Moment};

use super::hold::{Hold, HoldState, Owner};
use super::order_index::OrderIndex;
use crate::clock::SaleTime;
use crate::collections::{Table, Timers, count_in, set_in};
use crate::stock::unit_count;
use crate::{Claim, Refusal};

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct HoldRecords {
    #[n(0)]
    holds: Table<Hold>,
    #[n(1)]
    last_number: u32,
}

impl HoldRecords {
    pub fn iter(&self) -> impl Iterator<Item = (HoldNumber, &Hold)> {
        self.holds.iter_from(0).map(|(number, hold)| (HoldNumber(number), hold))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct HoldIndex {
    pub open: u64,
    pub deadlines: Timers,
    /// Holds with no units and no refund pending, by when they ended.
    pub ended: Timers,
    pub awaiting_refund: RoaringBitmap,
    /// Units held or bought, by owner.
    owned: BTreeMap<Owner, u64>,
    /// Units held or bought, by item.
    pub units: BTreeMap<ItemIndex, u64>,
    pub orders: OrderIndex,
    /// How often tickets have been let in.
    pub admissions: u64,
}

impl HoldIndex {
    /// What is proved counts against a claim too, but a claim never counts against a proof.
    pub fn owned_by(&self, owner: Owner) -> u64 {
        let units = |owner| self.owned.get(&owner).copied().unwrap_or(0);
        match owner {
            Owner::Claim(id) => units(owner) + units(Owner::Person(id)),
            Owner::Person(_) | Owner::Place(_) => units(owner),
        }
    }

    fn set(&mut self, number: u32, hold: &Hold, member: bool) {
        if let Some(deadline) = hold.deadline() {
            self.deadlines.set(deadline, number, member);
            self.open = if member { self.open + 1 } else { self.open - 1 };
        }
        self.orders.set(number, hold, member);
        let admitted = hold.admissions.len() as u64;
        self.admissions =
            if member { self.admissions + admitted } else { self.admissions - admitted };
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
                if !awaits_refund && !hold.needs_provider() && hold.claim() != Claim::ToCheck {
                    self.ended.set(at, number, member);
                }
            }
        }
    }
}

/// All writes go through this type, which keeps the index consistent with the records.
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

    pub(super) fn skip_numbers(&mut self, count: u32) {
        self.records.last_number += count;
    }

    pub fn next_number(&self) -> Option<HoldNumber> {
        self.records.last_number.checked_add(1).map(HoldNumber)
    }

    pub(super) fn add(&mut self, number: HoldNumber, hold: Hold) {
        assert_eq!(Some(number), self.next_number(), "holds are numbered in sequence");
        self.records.last_number = number.0;
        self.index.set(number.0, &hold, true);
        self.records.holds.insert(number.0, hold);
    }

    pub(super) fn update(&mut self, number: HoldNumber, change: impl FnOnce(&mut Hold)) -> &Hold {
        let hold = self.records.holds.get_mut(number.0).expect("an event names a known hold");
        self.index.set(number.0, hold, false);
        change(hold);
        self.index.set(number.0, hold, true);
        hold
    }

    /// No index depends on these times.
    pub(super) fn note_change(
        &mut self,
        number: HoldNumber,
        time: SaleTime,
        sold_at: Option<Moment>,
    ) {
        let hold = self.records.holds.get_mut(number.0).expect("an event names a known hold");
        (hold.changed_at, hold.sold_at) = (time, sold_at.or(hold.sold_at));
    }

    pub(super) fn forget(&mut self, number: HoldNumber) {
        let hold = self.records.holds.remove(number.0).expect("an event names a known hold");
        self.index.set(number.0, &hold, false);
    }

    pub fn known(&self, number: HoldNumber) -> Result<&Hold, Refusal> {
        self.get(number).ok_or(Refusal::NotFound("hold"))
    }
}

impl std::ops::Index<HoldNumber> for Holds {
    type Output = Hold;

    fn index(&self, number: HoldNumber) -> &Hold {
        self.get(number).expect("the hold is known")
    }
}
