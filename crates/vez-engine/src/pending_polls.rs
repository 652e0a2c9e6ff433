//! Polls that are not yet written to the journal.

use vez_core::{Holder, Moment, Numbers, POLL_WRITE_DELAY, PollUrgency, Sale};

use crate::handle::{Request, Work};

/// At this many, polls are written early, since applying a large set delays the sale.
const MAX_PENDING: usize = 4_096;

#[derive(Default)]
pub(crate) struct PendingPolls {
    places: Numbers,
    due: Option<Moment>,
}

impl PendingPolls {
    /// When the polls must be stored.
    pub fn due(&self) -> Option<Moment> {
        self.due
    }

    /// Adds the polls among `requests`.
    pub fn note(&mut self, sale: &Sale, now: Moment, requests: &[Request], last_chance: bool) {
        for request in requests {
            let Work::Poll(Holder { number: place, .. }, attention) = request.work else {
                continue;
            };
            let due = match sale.poll_urgency(now, place, attention) {
                PollUrgency::Never => continue,
                PollUrgency::Soon => now + POLL_WRITE_DELAY,
                PollUrgency::Now => now,
            };
            self.places.insert(place.0);
            self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
        }
        if last_chance || self.places.len() >= MAX_PENDING {
            self.due = self.due.and(Some(now));
        }
    }

    pub fn take_if_due(&mut self, now: Moment) -> Numbers {
        if self.due.is_some_and(|due| due <= now) {
            std::mem::take(self).places
        } else {
            Numbers::default()
        }
    }
}
