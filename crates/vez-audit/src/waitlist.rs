//! The live entries, and who among them could be served.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::books::Time;
use crate::event::{Bytes, Lot, Party};
use crate::{Fault, Kind};

/// The whole order of service: the least is served first. Places have priority 0.
pub(crate) type Standing = (Reverse<i16>, u32);

pub(crate) struct Entry {
    pub party: Box<Party>,
    pub standing: Standing,
    /// Whether nothing on record keeps it from being given units.
    pub is_running: bool,
    /// What it is offered, or what is being saved for it.
    pub reserved: Option<Lot>,
    pub is_offered: bool,
    pub until: Option<Time>,
}

impl Entry {
    /// Each once.
    pub fn people(&self) -> BTreeSet<&Bytes> {
        self.party.people.iter().chain(&self.party.identity).collect()
    }
}

#[derive(Default)]
pub(crate) struct Waitlist {
    entries: HashMap<u32, Entry>,
    /// Those in the running, under each item that they want and the least that they would take.
    running: BTreeMap<(u16, u32), BTreeSet<(Standing, u32)>>,
}

impl Waitlist {
    pub fn get(&self, number: u32) -> Result<&Entry, Fault> {
        self.entries.get(&number).ok_or_else(|| unknown(number))
    }

    pub fn add(&mut self, number: u32, entry: Entry) {
        for &item in entry.party.wants.items.iter().filter(|_| entry.is_running) {
            self.running
                .entry((item, entry.party.min_quantity))
                .or_default()
                .insert((entry.standing, number));
        }
        self.entries.insert(number, entry);
    }

    pub fn remove(&mut self, number: u32) -> Result<Entry, Fault> {
        let entry = self.entries.remove(&number).ok_or_else(|| unknown(number))?;
        for &item in &entry.party.wants.items {
            self.running
                .get_mut(&(item, entry.party.min_quantity))
                .map(|queue| queue.remove(&(entry.standing, number)));
        }
        Ok(entry)
    }

    /// The entries that `free` units of `item` would do for, in no one order.
    pub fn fitting(&self, item: u16, free: u32) -> impl Iterator<Item = &Entry> {
        self.running
            .range((item, 0)..=(item, free))
            .flat_map(|(_, queue)| queue)
            .map(|(_, number)| &self.entries[number])
    }

    /// The first of those, and its number.
    pub fn best_fitting(&self, item: u16, free: u32) -> Option<(Standing, u32)> {
        self.running
            .range((item, 0)..=(item, free))
            .filter_map(|(_, queue)| queue.first())
            .min()
            .copied()
    }

    /// The same, of all items.
    pub fn best_servable(&self, free: impl Fn(u16) -> u32) -> Option<(Standing, u32)> {
        self.running
            .iter()
            .filter(|((item, least), _)| *least <= free(*item))
            .filter_map(|(_, queue)| queue.first())
            .min()
            .copied()
    }

    /// How many are in the running for `item` ahead of `standing`.
    pub fn count_ahead(&self, item: u16, standing: Standing) -> usize {
        self.running
            .range((item, 0)..=(item, u32::MAX))
            .map(|(_, queue)| queue.range(..(standing, 0)).count())
            .sum()
    }
}

fn unknown(number: u32) -> Fault {
    Kind::Contradiction.because(format!("entry {number} is not on the waitlist"))
}
