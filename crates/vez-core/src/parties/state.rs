//! The services of a sale, and what it has learned from its parties.

use std::collections::{BTreeMap, VecDeque};

use minicbor::{Decode, Encode};
use vez_journal::{EntryEnding, EntryNumber, Event, ItemIndex, Moment, Settings, Span};

use super::hours::next_clearing;
use crate::limits::KEEP_ENDED_ENTRIES;
use crate::waitlist::{Entry, Waitlist};

/// Quotes use this many of the latest measurements of each kind.
const MEASUREMENTS: usize = 100;

/// A table that is freed sooner than this was seated by mistake, unless its `use_time` is as short.
const SHORTEST_USE: Span = Span::minutes(2);

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Services {
    /// When each service got its first party, and that party's number.
    #[n(0)] starts: VecDeque<(Moment, EntryNumber)>,
    /// When the running service ends. `None` between services.
    #[n(1)] ends_at: Option<Moment>,
    /// How long parties kept each item.
    #[n(2)] uses: BTreeMap<ItemIndex, VecDeque<(EntryNumber, Span)>>,
    /// How long parties took from their call to their table. `None` for a no-show.
    #[n(3)] calls: VecDeque<Option<Span>>,
    /// How long parties waited, and whether they gave up.
    #[n(4)] waits: VecDeque<(Span, bool)>,
}

impl Services {
    pub fn ends_at(&self) -> Option<Moment> {
        self.ends_at
    }

    /// The first party of the running service.
    pub(super) fn first_party(&self) -> Option<EntryNumber> {
        self.ends_at.and(self.starts.back()).map(|&(_, first)| first)
    }

    pub(super) fn starts(&self) -> &VecDeque<(Moment, EntryNumber)> {
        &self.starts
    }

    pub(super) fn uses_of(&self, item: ItemIndex) -> impl Iterator<Item = Span> {
        self.uses.get(&item).into_iter().flatten().map(|&(_, span)| span)
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = Option<Span>> {
        self.calls.iter().copied()
    }

    pub(super) fn waits(&self) -> impl Iterator<Item = (Span, bool)> {
        self.waits.iter().copied()
    }

    /// `settings` and `waitlist` are as they were before the event.
    pub fn apply(&mut self, now: Moment, event: &Event, settings: &Settings, waitlist: &Waitlist) {
        if !settings.is_hosted() {
            return;
        }
        match *event {
            Event::EntryMade { entry, .. } if self.ends_at.is_none() => {
                self.starts.retain(|&(at, _)| now.since(at) < KEEP_ENDED_ENTRIES);
                self.starts.push_back((now, entry));
                self.ends_at = next_clearing(settings, now);
            }
            // New hours never clear the list at once.
            Event::Configured { ref settings } if self.ends_at.is_some() => {
                self.ends_at = next_clearing(settings, now)
            }
            Event::ServiceEnded => self.ends_at = None,
            Event::PartySeated { entry } => {
                let entry = &waitlist[entry];
                note(
                    &mut self.calls,
                    Some(entry.visit().called_at.map_or(Span::ZERO, |at| now.since(at))),
                );
                note(&mut self.waits, (now.since(entry.joined_at), false));
            }
            // What is still open at the end of a service was only forgotten.
            Event::EntriesEnded { ref entries, ending }
                if self.ends_at.is_some_and(|end| now < end) =>
            {
                for number in entries.iter().map(EntryNumber) {
                    self.learn_from(now, (number, &waitlist[number]), ending, settings);
                }
            }
            Event::PartyRestored { entry, seated: true } => {
                self.uses.values_mut().for_each(|uses| uses.retain(|&(own, _)| own != entry))
            }
            _ => {}
        }
    }

    fn learn_from(
        &mut self,
        now: Moment,
        (number, entry): (EntryNumber, &Entry),
        ending: EntryEnding,
        settings: &Settings,
    ) {
        match (ending, &entry.visit().seating) {
            (EntryEnding::Served, Some((since, items))) => {
                let shortest = settings
                    .items
                    .iter()
                    .filter_map(|item| item.use_time)
                    .map(|span| Span(span.0 / 10));
                if now.since(*since) >= shortest.fold(SHORTEST_USE, Span::min) {
                    items.keys().for_each(|&item| {
                        note(self.uses.entry(item).or_default(), (number, now.since(*since)))
                    });
                }
            }
            (EntryEnding::NoShow, _) => note(&mut self.calls, None),
            (EntryEnding::Left, _) => note(&mut self.waits, (now.since(entry.joined_at), true)),
            _ => {}
        }
    }
}

fn note<T>(latest: &mut VecDeque<T>, measurement: T) {
    if latest.len() == MEASUREMENTS {
        latest.pop_front();
    }
    latest.push_back(measurement);
}
