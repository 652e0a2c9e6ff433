//! The ledger's account of the waitlist, and the promises as they concern it.

use std::cmp::Reverse;

use vez_core::{
    EntryNumber, Event, ItemIndex, Lot, Moment, OfferEnding, Party, PersonId, Priority, Rank, Sale,
    Source,
};

use super::{Ledger, Stage, Violation};

type Standing = (Reverse<Priority>, Rank);

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) party: Party,
    priority: Priority,
    rank: Rank,
    /// Whether it may be given units.
    running: bool,
    pub(super) reserved: Option<Lot>,
    offered: bool,
    /// Of its offer, or of the saving for it.
    deadline: Option<Moment>,
}

impl Entry {
    fn people(&self) -> impl Iterator<Item = PersonId> {
        self.party.people.iter().chain(&self.party.identity).copied()
    }

    fn standing(&self) -> Standing {
        (Reverse(self.priority), self.rank)
    }
}

impl Ledger {
    pub(super) fn enter_entry_event(&mut self, event: &Event) {
        match event {
            Event::EntryMade { entry, party, rank, priority, confirm_by, .. } => {
                let (party, running) = (party.clone(), confirm_by.is_none());
                let made = Entry {
                    party,
                    priority: *priority,
                    rank: *rank,
                    running,
                    reserved: None,
                    offered: false,
                    deadline: None,
                };
                self.entries.insert(*entry, made);
            }
            Event::EntryConfirmed { entry }
            | Event::EntryResumed { entry }
            | Event::SavingEnded { entry } => self.clear(*entry, true),
            Event::EntryPassedOver { entry }
            | Event::HoldMade { source: Source::Waitlist(entry), .. } => self.clear(*entry, false),
            Event::OfferEnded { entry, ending } => {
                self.clear(*entry, *ending != OfferEnding::Undelivered)
            }
            Event::EntryDelayed { entry, until } => {
                self.clear(*entry, false);
                self.entry(*entry).deadline = Some(*until);
            }
            Event::UnitsSaved { entry, lot, until } => {
                let entry = self.entry(*entry);
                (entry.reserved, entry.deadline) = (Some(*lot), Some(*until));
            }
            Event::OfferMade { entry, lot, .. } => {
                self.clear(*entry, false);
                let entry = self.entry(*entry);
                (entry.reserved, entry.offered) = (Some(*lot), true);
            }
            Event::OfferSent { entry, until, .. }
            | Event::OfferStarted { entry, until, .. }
            | Event::AcceptDeferred { entry, until, .. } => {
                self.entry(*entry).deadline = Some(*until);
            }
            Event::EntrySentBack { entry, rank } => {
                let entry = self.entry(*entry);
                (entry.rank, entry.priority, entry.running) = (*rank, entry.priority.min(0), true);
            }
            Event::PrioritySet { entry, priority, .. } => self.entry(*entry).priority = *priority,
            Event::EntriesEnded { entries, .. } => {
                entries.iter().for_each(|entry| _ = self.entries.remove(&EntryNumber(entry)))
            }
            Event::Outage { gap, .. } => {
                self.entries
                    .values_mut()
                    .for_each(|entry| entry.deadline = entry.deadline.map(|at| at + *gap));
            }
            _ => {}
        }
    }

    /// Whether `event` keeps the order between entries, and between them and the line.
    pub(super) fn is_fair_to_entries(&self, now: Moment, event: &Event) -> bool {
        match event {
            Event::OfferMade { entry, lot, .. } | Event::UnitsSaved { entry, lot, .. } => {
                let entry = &self.entries[entry];
                let taken = lot.quantity
                    - entry
                        .reserved
                        .filter(|own| own.item == lot.item)
                        .map_or(0, |own| own.quantity)
                        .min(lot.quantity);
                let ahead_in_line =
                    self.claims_of(lot.item, |rank| (Reverse(0), rank) < entry.standing());
                self.open
                    && !self.paused
                    && entry.running
                    && entry.party.wants.items.contains(&lot.item)
                    && self.fitting(lot.item).all(|other| other.standing() >= entry.standing())
                    && taken + ahead_in_line <= self.free(lot.item)
                    && entry
                        .people()
                        .all(|person| self.owned(person) + lot.quantity <= self.settings.per_person)
            }
            Event::TurnGiven { place, .. } => {
                let standing = (Reverse(0), self.places[place].rank);
                self.items().all(|item| self.fitting(item).all(|entry| entry.standing() > standing))
            }
            Event::HoldMade { source: Source::Direct, items, .. } if self.open => {
                items.iter().all(|(&item, &quantity)| {
                    quantity
                        + self.fitting(item).map(|entry| entry.party.wants.quantity).sum::<u32>()
                        <= self.free(item)
                })
            }
            Event::HoldMade { source: Source::Waitlist(entry), .. } => {
                let entry = &self.entries[entry];
                self.open && entry.offered && entry.deadline.is_none_or(|deadline| now < deadline)
            }
            Event::OfferEnded { entry, ending: OfferEnding::Missed | OfferEnding::Undelivered } => {
                self.entries[entry].deadline.is_some_and(|deadline| deadline <= now)
            }

            Event::EntryPassedOver { entry } => {
                let entry = &self.entries[entry];
                entry.people().any(|person| {
                    self.owned(person) + entry.party.min_quantity > self.settings.per_person
                })
            }
            _ => true,
        }
    }

    pub(super) fn check_entries(&self, sale: &Sale, now: Moment) -> Result<(), Violation> {
        for (&number, entry) in &self.entries {
            if entry.deadline.is_some_and(|deadline| deadline <= now) {
                return Err(Violation::Idle(format!("{number:?} has outlived its deadline")));
            }
            let first = entry.party.wants.items[0];
            let ahead = self.entries.values().filter(|other| {
                other.running
                    && other.party.wants.items.contains(&first)
                    && other.standing() < entry.standing()
            });
            let (position, shown) = (
                ahead.map(|_| 1).sum::<u32>() + 1,
                sale.entry(now, number).and_then(|view| view.position),
            );
            if entry.running && shown != Some(position) {
                return Err(Violation::OutOfOrder(format!(
                    "{number:?} is at {position} and is shown {shown:?}"
                )));
            }
        }
        // With nobody choosing and nobody in line for it, nothing can excuse an idle unit.
        let choosers = self.count(|stage| matches!(stage, Stage::Choosing { reserved: None, .. }));
        let unclaimed = self
            .items()
            .filter(|&item| self.open && !self.paused && choosers == 0 && self.claims(item) == 0);
        match unclaimed.flat_map(|item| self.fitting(item)).next() {
            Some(entry) => Err(Violation::Idle(format!("{entry:?} could be served"))),
            None => Ok(()),
        }
    }

    /// The entries that the free units of `item` are enough for.
    pub(super) fn fitting(&self, item: ItemIndex) -> impl Iterator<Item = &Entry> {
        let free = self.free(item);
        self.wanting(item).filter(move |entry| entry.party.min_quantity <= free)
    }

    pub(super) fn wanting(&self, item: ItemIndex) -> impl Iterator<Item = &Entry> {
        self.entries
            .values()
            .filter(move |entry| entry.running && entry.party.wants.items.contains(&item))
    }

    pub(super) fn has_entry_ahead_of(&self, rank: Rank) -> bool {
        self.items()
            .any(|item| self.fitting(item).any(|entry| entry.standing() < (Reverse(0), rank)))
    }

    pub(super) fn owned(&self, person: PersonId) -> u32 {
        let holds = self.holds.values().filter(|hold| {
            (hold.open || hold.sold)
                && (hold.buyer.contains(&person) || hold.identity.contains(&person))
        });
        let offered = self
            .entries
            .values()
            .filter(|entry| entry.offered && entry.people().any(|own| own == person));
        holds
            .flat_map(|hold| hold.items.values().copied())
            .chain(offered.filter_map(|entry| Some(entry.reserved?.quantity)))
            .sum()
    }

    fn clear(&mut self, number: EntryNumber, running: bool) {
        let entry = self.entry(number);
        (entry.running, entry.reserved, entry.offered, entry.deadline) =
            (running, None, false, None);
    }

    fn entry(&mut self, number: EntryNumber) -> &mut Entry {
        self.entries.get_mut(&number).expect("the event names a live entry")
    }
}
