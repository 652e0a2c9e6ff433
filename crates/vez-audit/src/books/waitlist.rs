//! The live entries, and which of them could be served.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use vez_journal::{EntryNumber, ItemIndex, ItemQuantity, Party};

use super::time::Time;
use crate::report::{Fault, Kind};

/// The order of service, as priority and rank. The least is served first. Places have priority 0.
pub type Standing = (Reverse<i16>, u32);

#[derive(Debug)]
pub struct Entry {
    pub party: Party,
    pub standing: Standing,
    /// Whether nothing in the journal prevents this entry from getting units.
    pub is_eligible: bool,
    pub is_at_limit: bool,
    /// The items whose free units it has missed.
    pub missed: Vec<ItemIndex>,
    /// The units that are offered to the entry, or saved for it.
    pub reserved: Option<ItemQuantity>,
    pub is_offered: bool,
    /// When its offer, its saving or its delay ends.
    pub until: Option<Time>,
}

impl Entry {
    /// The wanted items that the entry can be offered.
    pub fn open_wants(&self) -> impl Iterator<Item = ItemIndex> {
        self.party.wants.items.iter().copied().filter(|item| !self.missed.contains(item))
    }
}

#[derive(Debug, Default)]
pub struct Waitlist {
    entries: HashMap<EntryNumber, Entry>,
    /// The eligible entries, by wanted item and minimum quantity.
    eligible: BTreeMap<(ItemIndex, u32), BTreeSet<(Standing, EntryNumber)>>,
    missed: BTreeMap<ItemIndex, BTreeSet<EntryNumber>>,
}

impl Waitlist {
    pub fn iter(&self) -> impl Iterator<Item = (EntryNumber, &Entry)> {
        self.entries.iter().map(|(&number, entry)| (number, entry))
    }

    pub(crate) fn get(&self, number: EntryNumber) -> Result<&Entry, Fault> {
        self.entries.get(&number).ok_or_else(|| unknown(number))
    }

    pub(crate) fn add(&mut self, number: EntryNumber, entry: Entry) {
        entry
            .missed
            .iter()
            .for_each(|&item| _ = self.missed.entry(item).or_default().insert(number));
        for item in entry.open_wants().filter(|_| entry.is_eligible) {
            self.eligible
                .entry((item, entry.party.min_quantity))
                .or_default()
                .insert((entry.standing, number));
        }
        self.entries.insert(number, entry);
    }

    pub(crate) fn remove(&mut self, number: EntryNumber) -> Result<Entry, Fault> {
        let entry = self.entries.remove(&number).ok_or_else(|| unknown(number))?;
        entry
            .missed
            .iter()
            .for_each(|&item| _ = self.missed.entry(item).or_default().remove(&number));
        for &item in &entry.party.wants.items {
            self.eligible
                .get_mut(&(item, entry.party.min_quantity))
                .map(|queue| queue.remove(&(entry.standing, number)));
        }
        Ok(entry)
    }

    pub(crate) fn that_missed(&self, item: ItemIndex) -> BTreeSet<EntryNumber> {
        self.missed.get(&item).cloned().unwrap_or_default()
    }

    /// The eligible entries for which `free` units of `item` are enough, in no particular order.
    pub fn fitting(&self, item: ItemIndex, free: u32) -> impl Iterator<Item = &Entry> {
        self.eligible
            .range((item, 0)..=(item, free))
            .flat_map(|(_, queue)| queue)
            .map(|(_, number)| &self.entries[number])
    }

    /// The standing and number of the first entry among [`Self::fitting`].
    pub fn best_fitting(&self, item: ItemIndex, free: u32) -> Option<(Standing, EntryNumber)> {
        self.eligible
            .range((item, 0)..=(item, free))
            .filter_map(|(_, queue)| queue.first())
            .min()
            .copied()
    }

    /// Like [`Self::best_fitting`], across all items.
    pub fn best_servable(
        &self,
        free: impl Fn(ItemIndex) -> u32,
    ) -> Option<(Standing, EntryNumber)> {
        self.eligible
            .iter()
            .filter(|((item, least), _)| *least <= free(*item))
            .filter_map(|(_, queue)| queue.first())
            .min()
            .copied()
    }

    /// How many entries are eligible for `item` ahead of `standing`.
    pub fn count_ahead(&self, item: ItemIndex, standing: Standing) -> usize {
        self.eligible
            .range((item, 0)..=(item, u32::MAX))
            .map(|(_, queue)| queue.range(..(standing, EntryNumber(0))).count())
            .sum()
    }
}

fn unknown(number: EntryNumber) -> Fault {
    Kind::Contradiction.because(format!("entry {number} is not on the waitlist"))
}
