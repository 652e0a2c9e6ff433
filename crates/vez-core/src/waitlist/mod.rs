//! The entries of a sale. The rules that move them are in [`crate::rules`].

mod entry;
mod index;

use crate::membership::with_key;
use std::collections::{BTreeMap, BTreeSet};

use minicbor::{Decode, Encode};

pub(crate) use entry::{Entry, EntryState, History, Offer, Stage};
pub use entry::{EntryEnding, Obstacle, OfferEnding, Origin, Party, Priority, Standing};
pub(crate) use index::WaitlistIndex;

use crate::pacing::{Allowance, Trend};
use crate::table::Table;
use crate::{EntryNumber, EntryStatus, ItemIndex, PersonId, Rank};

/// How fast offers and accepts may go, and how fast each item's offers have come.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct OfferPace {
    #[n(0)]
    pub offers: Allowance,
    #[n(1)]
    pub accepts: Allowance,
    #[n(2)]
    pub offered: BTreeMap<ItemIndex, Trend>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct EntryRecords {
    #[n(0)]
    entries: Table<Entry>,
    #[n(1)]
    last_number: u32,
    /// Entries that have left memory still count in the figures.
    #[n(2)]
    forgotten: BTreeMap<EntryEnding, u64>,
}

/// Every write goes through here, which keeps the indexes in step with the records.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Waitlist {
    records: EntryRecords,
    by_rank: Table<EntryNumber>,
    by_person: BTreeSet<(PersonId, EntryNumber)>,
    index: WaitlistIndex,
}

impl Waitlist {
    pub fn restore(records: EntryRecords) -> Self {
        let (mut by_rank, mut index) = (Table::default(), WaitlistIndex::default());
        for (number, entry) in records.entries.iter_from(0) {
            by_rank.insert(entry.rank.0, EntryNumber(number));
            index.set(EntryNumber(number), entry, true);
        }
        let entries = records.entries.iter_from(0);
        let by_person =
            entries.flat_map(|(number, entry)| ties(EntryNumber(number), entry)).collect();
        Self { records, by_rank, by_person, index }
    }

    pub fn records(&self) -> &EntryRecords {
        &self.records
    }

    pub fn index(&self) -> &WaitlistIndex {
        &self.index
    }

    pub fn get(&self, number: EntryNumber) -> Option<&Entry> {
        self.records.entries.get(number.0)
    }

    pub fn with_rank(&self, rank: Rank) -> Option<EntryNumber> {
        self.by_rank.get(rank.0).copied()
    }

    pub fn at(&self, standing: Standing) -> EntryNumber {
        self.with_rank(standing.rank).expect("an indexed rank has an entry")
    }

    /// The entries in memory that list `person`, oldest first.
    pub fn of_person(&self, person: PersonId) -> impl DoubleEndedIterator<Item = EntryNumber> {
        with_key(&self.by_person, person, EntryNumber)
    }

    /// A person has one live entry at most, which is their latest.
    pub fn live_of(&self, person: PersonId) -> Option<EntryNumber> {
        self.of_person(person).next_back().filter(|&number| self[number].is_live())
    }

    pub fn in_memory(&self) -> u64 {
        self.records.entries.len()
    }

    /// How many entries are in this state, those that have left memory included.
    pub fn count(&self, status: EntryStatus) -> u64 {
        let forgotten =
            self.records.forgotten.iter().filter(|(ending, _)| status == (**ending).into());
        self.index.count(status) + forgotten.map(|(_, count)| count).sum::<u64>()
    }

    pub fn skip_numbers(&mut self, count: u32) {
        self.records.last_number += count;
    }

    pub fn next_number(&self) -> EntryNumber {
        EntryNumber(self.records.last_number + 1)
    }

    pub fn add(&mut self, number: EntryNumber, entry: Entry) {
        assert_eq!(number, self.next_number(), "entries are numbered in sequence");
        self.records.last_number = number.0;
        self.by_rank.insert(entry.rank.0, number);
        self.by_person.extend(ties(number, &entry));
        self.index.set(number, &entry, true);
        self.records.entries.insert(number.0, entry);
    }

    pub fn update(&mut self, number: EntryNumber, change: impl FnOnce(&mut Entry)) {
        let entry = self.records.entries.get_mut(number.0).expect("an event names a known entry");
        let old_rank = entry.rank;
        self.index.set(number, entry, false);
        change(entry);
        self.index.set(number, entry, true);
        if entry.rank != old_rank {
            self.by_rank.remove(old_rank.0);
            self.by_rank.insert(entry.rank.0, number);
        }
    }

    pub fn forget(&mut self, number: EntryNumber) {
        let entry = self.records.entries.remove(number.0).expect("an event names a known entry");
        let EntryState::Ended { ending, .. } = entry.state else {
            panic!("a live entry was forgotten")
        };
        *self.records.forgotten.entry(ending).or_default() += 1;
        self.by_rank.remove(entry.rank.0);
        for tie in ties(number, &entry) {
            self.by_person.remove(&tie);
        }
        self.index.set(number, &entry, false);
    }
}

fn ties(number: EntryNumber, entry: &Entry) -> impl Iterator<Item = (PersonId, EntryNumber)> {
    entry.party.people.iter().map(move |&person| (person, number))
}

impl std::ops::Index<EntryNumber> for Waitlist {
    type Output = Entry;

    fn index(&self, number: EntryNumber) -> &Entry {
        self.get(number).expect("the entry is known")
    }
}
