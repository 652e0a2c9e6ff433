//! What an entry remembers when it is a party that waits for reusable units.

use minicbor::{Decode, Encode};
use vez_journal::{EntryNumber, Event, Items, Moment, OfferEnding, Reach};

use super::entry::{Entry, EntryState};
use super::state::Waitlist;
use crate::clock::EventTime;
use crate::stock::Stock;

/// These times are on the wall clock, because people go on eating while the server is down.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Visit {
    /// When the party was told that it would be called.
    #[n(0)] pub quoted_for: Option<Moment>,
    #[n(1)] pub quoted_by_host: bool,
    #[n(2)] pub called_at: Option<Moment>,
    /// When it was seated, and at which units. This stays after it has gone.
    #[n(3)] pub seating: Option<(Moment, Items)>,
    #[n(4)] pub ended_at: Option<Moment>,
    /// How often it has said that it is running late.
    #[n(5)] pub lates: u8,
    #[n(6)] pub resizes: u8,
    /// Whether the host chose its latest offer.
    #[n(7)] pub was_assigned: bool,
}

static NO_VISIT: Visit = Visit {
    quoted_for: None,
    quoted_by_host: false,
    called_at: None,
    seating: None,
    ended_at: None,
    lates: 0,
    resizes: 0,
    was_assigned: false,
};

impl Entry {
    pub fn visit(&self) -> &Visit {
        self.history.visit.as_deref().unwrap_or(&NO_VISIT)
    }

    /// A party gets no more messages on a medium that has failed. The host calls it instead.
    pub fn reach_now(&self) -> Reach {
        if self.history.visit.is_some() {
            self.reach.without(self.history.bounced)
        } else {
            self.reach
        }
    }

    /// A party's people, if it waits for a table. Otherwise the units that it wants.
    pub fn size(&self) -> u32 {
        self.party.wants.size.unwrap_or(self.party.wants.quantity)
    }
}

impl Waitlist {
    /// Only for a sale with reusable items, after [`Self::apply`].
    pub fn apply_visit(&mut self, at: EventTime, event: &Event, stock: &mut Stock) {
        let now = at.moment;
        match *event {
            Event::PartyQuoted { entry, call_at, by_host } => self.update_visit(entry, |visit| {
                (visit.quoted_for, visit.quoted_by_host) = (Some(call_at), by_host)
            }),
            Event::PartyLate { entry, until } => {
                self.set_state(entry, EntryState::Delayed { until: at.clock.time(until) }, stock);
                self.update_visit(entry, |visit| visit.lates += 1);
            }
            Event::OfferMade { entry, .. } | Event::OfferAssigned { entry, .. } => {
                let was_assigned = matches!(event, Event::OfferAssigned { .. });
                self.update_visit(entry, |visit| visit.was_assigned = was_assigned)
            }
            Event::OfferEnded { entry, ending: OfferEnding::Withdrawn } => {
                self.update_visit(entry, |visit| visit.called_at = None)
            }
            Event::EntryWantsChanged { entry, .. } => {
                self.update_visit(entry, |visit| visit.resizes += 1)
            }
            Event::OfferSent { entry, .. } => {
                self.update_visit(entry, |visit| _ = visit.called_at.get_or_insert(now))
            }
            Event::PartySeated { entry } => {
                let items =
                    self[entry].offer().expect("a party is seated at its offer").items.clone();
                self.set_state(entry, EntryState::Seated { items: items.clone() }, stock);
                self.update_visit(entry, |visit| {
                    visit.called_at.get_or_insert(now);
                    visit.seating = Some((now, items));
                });
            }
            Event::PartyRestored { entry, seated } => {
                let seating = self[entry].visit().seating.clone().filter(|_| seated);
                let state = seating
                    .clone()
                    .map_or(EntryState::Waiting, |(_, items)| EntryState::Seated { items });
                self.set_state(entry, state, stock);
                self.update_visit(entry, |visit| {
                    (visit.seating, visit.ended_at) = (seating, None);
                    visit.called_at.take_if(|_| !seated);
                });
            }
            Event::EntriesEnded { ref entries, .. } => entries.iter().for_each(|entry| {
                self.update_visit(EntryNumber(entry), |visit| visit.ended_at = Some(now))
            }),
            _ => {}
        }
    }

    fn update_visit(&mut self, number: EntryNumber, change: impl FnOnce(&mut Visit)) {
        self.update(number, |entry| change(entry.history.visit.get_or_insert_default()));
    }
}
