//! How events change what an entry remembers, when it is a party that waits for reusable units.

use vez_journal::{EntryNumber, Event, OfferEnding};

use super::entry::{EntryState, Visit};
use super::state::Waitlist;
use crate::clock::EventTime;
use crate::stock::Stock;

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
