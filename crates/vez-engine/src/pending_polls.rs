//! Polls that are not yet written to the journal.

use std::collections::BTreeMap;

use vez_core::{Holder, Moment, Numbers, POLL_WRITE_DELAY, PollUrgency, Sale, Span, Step};

use crate::handle::{Request, Work};

/// At this many, polls are written early, since applying a large set delays the sale.
const MAX_PENDING: usize = 4_096;

#[derive(Default)]
pub(crate) struct PendingPolls {
    /// By the length of their rest, which is zero for most.
    places: BTreeMap<Span, Numbers>,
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
            let Work::Poll(Holder { number: place, .. }, caller) = request.work else {
                continue;
            };
            let (urgency, rest) = match caller.follows_line {
                true => sale.urgency_and_rest(now, place, caller.attention),
                false => (sale.poll_urgency(now, place, caller.attention), Span::ZERO),
            };
            let due = match urgency {
                PollUrgency::Never => continue,
                PollUrgency::Soon => now + POLL_WRITE_DELAY,
                PollUrgency::Now => now,
            };
            self.places.entry(rest).or_default().insert(place.0);
            self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
        }
        if last_chance || self.places.values().map(Numbers::len).sum::<usize>() >= MAX_PENDING {
            self.due = self.due.and(Some(now));
        }
    }

    pub fn record_if_due(&mut self, now: Moment, step: &mut Step<'_>) {
        if self.due.is_some_and(|due| due <= now) {
            for (rest, places) in std::mem::take(self).places {
                match rest {
                    Span::ZERO => step.hear(&places),
                    rest => step.let_rest(&places, rest),
                }
            }
        }
    }
}
