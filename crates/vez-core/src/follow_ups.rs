//! The events that another event causes, whichever rule made that event.
//!
//! A [`Step`](crate::Step) computes them before it applies the event, and records them after it.
//! They are stored as separate events, so a replay does not compute them again.

use vez_journal::{Event, Items, Numbers, Phase, Source};

use crate::Sale;
use crate::stock::unit_count;
use crate::{Obstacle, Standing};

impl Sale {
    pub(crate) fn follow_ups_of(&self, event: &Event) -> Vec<Event> {
        let mut events = self.items_renewed_by(event);
        events.extend(self.other_follow_ups_of(event));
        events
    }

    fn other_follow_ups_of(&self, event: &Event) -> Vec<Event> {
        match event {
            Event::OfferMade { entry, amount, more, .. } => self.skips(
                &amount.with(more),
                &Items::new(),
                Some(self.waitlist[*entry].standing()),
            ),
            Event::PhaseChanged { phase: Phase::Open } => Vec::from_iter(self.end_lobby()),
            Event::HoldMade { source: Source::Waitlist(entry), items, .. }
                if unit_count(&self.waitlist[*entry].reserved()) > unit_count(items) =>
            {
                self.unblock_entries_of_same_person(&Numbers::from_iter([entry.0]))
            }
            Event::OfferEnded { entry, .. } => {
                self.unblock_entries_of_same_person(&Numbers::from_iter([entry.0]))
            }
            Event::EntriesEnded { entries, .. } => self.unblock_entries_of_same_person(entries),
            Event::HoldMade { source, items, replaces: None, .. } => {
                self.skips_by_hold(*source, items)
            }
            Event::HoldMade { replaces: Some(hold), .. }
            | Event::HoldLapsed { hold }
            | Event::HoldReleased { hold }
            | Event::HoldCancelled { hold, .. }
            | Event::OrderPlaced { hold, .. }
            | Event::BuyerNamed { hold, .. } => self.resume_buyers_of(*hold),
            Event::Configured { settings } => {
                let rises = settings.per_person > self.settings.per_person;
                let resumed = rises.then(|| self.waitlist.resume_all(Obstacle::AtLimit));
                let unwatched = settings.line.health.is_none() && self.line.pace().percent < 100;
                let freed = (self.settings.identity.email && !settings.identity.email)
                    .then(|| self.unblock_unverified());
                resumed
                    .into_iter()
                    .chain(freed)
                    .flatten()
                    .chain(unwatched.then_some(Event::Throttled { percent: 100 }))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn skips_by_hold(&self, source: Source, items: &Items) -> Vec<Event> {
        let taker = match source {
            Source::Line(place) => Some(Standing::new(0, self.line[place].rank)),
            Source::Direct => None,
            Source::Waitlist(_) => return Vec::new(),
        };
        self.skips(items, &self.reserved_for(source), taker)
    }
}
