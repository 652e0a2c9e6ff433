//! The entries of a sale, by number, by rank and by person.

use std::collections::{BTreeMap, BTreeSet};

use minicbor::{Decode, Encode};
use vez_journal::{EntryEnding, EntryNumber, Event, ItemIndex, Numbers, Party, PersonId, Rank};

use super::entry::{Entry, EntryState, EntryStatus, Obstacle, Standing};
use super::imports::Imports;
use super::index::WaitlistIndex;
use crate::Refusal;
use crate::collections::{Table, set_pair, with_key};
use crate::rate::{QueueProgress, TokenBucket};

/// The rate limits for offers and accepts, and the measured speed of each item's offers.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct OfferPace {
    #[n(0)] pub offers: TokenBucket,
    #[n(1)] pub accepts: TokenBucket,
    /// For each item and quantity, the offers of at least that many units.
    #[n(2)] pub offered: BTreeMap<(ItemIndex, u32), QueueProgress>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct EntryRecords {
    #[n(0)] entries: Table<Entry>,
    #[n(1)] last_number: u32,
    /// Entries that have left memory still count in the figures.
    #[n(2)] forgotten: BTreeMap<EntryEnding, u64>,
    #[n(3)] pub imports: Imports,
}

impl EntryRecords {
    pub fn iter(&self) -> impl Iterator<Item = (EntryNumber, &Entry)> {
        self.iter_from(0)
    }

    pub fn iter_from(&self, first: u32) -> impl Iterator<Item = (EntryNumber, &Entry)> {
        self.entries.iter_from(first).map(|(number, entry)| (EntryNumber(number), entry))
    }
}

/// All writes go through this type, which keeps the indexes consistent with the records.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Waitlist {
    records: EntryRecords,
    by_rank: Table<EntryNumber>,
    by_person: BTreeSet<(PersonId, EntryNumber)>,
    /// The entries under each contact that their visitors typed.
    by_claim: BTreeSet<(PersonId, EntryNumber)>,
    index: WaitlistIndex,
    pub(super) pace: OfferPace,
}

impl Waitlist {
    pub fn restore(records: EntryRecords, pace: OfferPace) -> Self {
        let (mut by_rank, mut index) = (Table::default(), WaitlistIndex::default());
        for (number, entry) in records.entries.iter_from(0) {
            by_rank.insert(entry.rank.0, EntryNumber(number));
            index.set(EntryNumber(number), entry, true);
        }
        let by_person = records.iter().flat_map(|(number, entry)| ties(number, entry)).collect();
        let by_claim = records.iter().flat_map(|(number, entry)| claims(number, entry)).collect();
        Self { records, by_rank, by_person, by_claim, index, pace }
    }

    pub fn records(&self) -> &EntryRecords {
        &self.records
    }

    pub(super) fn imports_mut(&mut self) -> &mut Imports {
        &mut self.records.imports
    }

    pub fn pace(&self) -> &OfferPace {
        &self.pace
    }

    pub fn index(&self) -> &WaitlistIndex {
        &self.index
    }

    /// The items whose eligible entries have changed since the last call.
    pub fn take_changed(&mut self) -> BTreeSet<ItemIndex> {
        std::mem::take(&mut self.index.changed)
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

    /// The entries in memory whose visitor typed this contact.
    pub fn claiming(&self, contact: PersonId) -> impl Iterator<Item = (EntryNumber, &Entry)> {
        with_key(&self.by_claim, contact, EntryNumber).map(|number| (number, &self[number]))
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

    pub(super) fn skip_numbers(&mut self, count: u32) {
        self.records.last_number += count;
    }

    pub fn next_number(&self) -> EntryNumber {
        EntryNumber(self.records.last_number + 1)
    }

    pub(super) fn add(&mut self, number: EntryNumber, entry: Entry) {
        assert_eq!(number, self.next_number(), "entries are numbered in sequence");
        self.records.last_number = number.0;
        self.by_rank.insert(entry.rank.0, number);
        self.set_ties(number, &entry, true);
        self.index.set(number, &entry, true);
        self.records.entries.insert(number.0, entry);
    }

    pub(super) fn update(&mut self, number: EntryNumber, change: impl FnOnce(&mut Entry)) {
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

    /// Gives these entries' ranks to them again, in this `order`.
    pub(super) fn reorder(&mut self, order: &[EntryNumber]) {
        let mut ranks = Vec::from_iter(order.iter().map(|&number| self[number].rank));
        ranks.sort_unstable();
        // Queues are sets of ranks, so every entry must leave them before any comes back.
        for &number in order {
            self.index.set(number, self.records.entries.get(number.0).expect("it is live"), false);
        }
        for (&number, rank) in order.iter().zip(ranks) {
            let entry = self.records.entries.get_mut(number.0).expect("it is live");
            (entry.rank, entry.history.was_drawn) = (rank, !entry.is_unconfirmed());
            self.index.set(number, entry, true);
            self.by_rank.insert(rank.0, number);
        }
    }

    /// Like [`Self::update`], for a change of the entry's people.
    pub(super) fn update_people(&mut self, number: EntryNumber, change: impl FnOnce(&mut Entry)) {
        self.set_ties(number, &self[number].clone(), false);
        self.update(number, change);
        self.set_ties(number, &self[number].clone(), true);
    }

    fn set_ties(&mut self, number: EntryNumber, entry: &Entry, member: bool) {
        ties(number, entry).for_each(|tie| set_pair(&mut self.by_person, tie, member));
        claims(number, entry).for_each(|tie| set_pair(&mut self.by_claim, tie, member));
    }

    pub(super) fn forget(&mut self, number: EntryNumber) {
        let entry = self.records.entries.remove(number.0).expect("an event names a known entry");
        let EntryState::Ended { ending, .. } = entry.state else {
            panic!("a live entry was forgotten")
        };
        *self.records.forgotten.entry(ending).or_default() += 1;
        self.by_rank.remove(entry.rank.0);
        self.set_ties(number, &entry, false);
        self.index.set(number, &entry, false);
    }

    pub fn known(&self, number: EntryNumber) -> Result<&Entry, Refusal> {
        self.get(number).ok_or(Refusal::NotFound("entry"))
    }

    pub fn live(&self, number: EntryNumber) -> Result<&Entry, Refusal> {
        Some(self.known(number)?)
            .filter(|entry| entry.is_live())
            .ok_or(Refusal::NotYourTurn("the entry has ended"))
    }

    pub fn live_entries_of(
        &self,
        people: &[PersonId],
    ) -> impl Iterator<Item = EntryNumber> + use<> {
        let entries: Numbers =
            people.iter().filter_map(|&person| Some(self.live_of(person)?.0)).collect();
        entries.into_iter().map(EntryNumber)
    }

    pub fn live_entry_of(&self, party: &Party) -> Option<EntryNumber> {
        party.people.iter().find_map(|&person| self.live_of(person))
    }

    pub fn resume_all(&self, obstacle: Obstacle) -> Vec<Event> {
        self.index().passed_over(obstacle).map(|entry| Event::EntryResumed { entry }).collect()
    }

    /// The entry for which units of `item` are being saved. If there is none, the first entry in
    /// the item's queue, once it has been skipped `max_skips` times. After a failed saving, it must
    /// be skipped at least once more, or the units would be saved forever.
    pub fn party_to_save_for(&self, item: ItemIndex, max_skips: u32) -> Option<Standing> {
        if let Some(savers) = self.index.savers.get(&item) {
            return savers.first();
        }
        let first = self.index.by_item.get(&item)?.first()?;
        let entry = &self[self.at(first)];
        let enough = max_skips.max(entry.history.saving_failed.into());
        (entry.state == EntryState::Waiting && entry.history.skips >= enough).then_some(first)
    }
}

fn ties(number: EntryNumber, entry: &Entry) -> impl Iterator<Item = (PersonId, EntryNumber)> {
    entry.party.people.iter().map(move |&person| (person, number))
}

fn claims(number: EntryNumber, entry: &Entry) -> impl Iterator<Item = (PersonId, EntryNumber)> {
    entry
        .party
        .claims
        .iter()
        .flat_map(|claims| claims.contacts().chain(claims.mailbox))
        .map(move |id| (id, number))
}

impl std::ops::Index<EntryNumber> for Waitlist {
    type Output = Entry;

    fn index(&self, number: EntryNumber) -> &Entry {
        self.get(number).expect("the entry is known")
    }
}
