//! Going on from a journal that may lack its last events.

use crate::{Event, Moment, Refusal, Sale, Span};

/// The least that is skipped: more than is likely to have been lost. Up to as much again is added by
/// the clock, so that two recoveries from one backup do not give the same numbers.
const SKIPPED: u32 = 10_000_000;

impl Sale {
    /// Nobody is charged for the time since the last event. The `downtime` may be another store's.
    pub(crate) fn recovery(&self, now: Moment, downtime: Span) -> [Event; 2] {
        let hold = self.holds.next_number().map_or(u32::MAX, |hold| hold.0);
        let next = [
            self.line.next_number().0,
            self.waitlist.next_number().0,
            self.outbox.next_number().0,
            hold,
        ];
        let has_room = next.iter().all(|&number| number < u32::MAX / 2);
        [
            Event::Outage { gap: now.since(self.status.last_event_at), downtime },
            Event::Recovered {
                skipped: if has_room {
                    SKIPPED + (now.0.unsigned_abs() % u64::from(SKIPPED)) as u32
                } else {
                    0
                },
            },
        ]
    }

    /// Nobody can use a turn or an offer until the sale is resumed, so none runs out before then.
    pub(crate) fn standstill(&self, now: Moment) -> Option<Event> {
        let gap = now.since(self.status.last_event_at);
        (self.status.unreconciled && gap > Span::ZERO)
            .then_some(Event::Outage { gap, downtime: self.status.downtime })
    }

    /// A pause alone would let choosers, offers, late payments and the shop take what was sold already.
    pub(super) fn require_reconciled(&self) -> Result<(), Refusal> {
        match self.status.unreconciled {
            true => Err(Refusal::NotOpen(
                "the sale was restored or recovered, and takes no free unit until it is resumed",
            )),
            false => Ok(()),
        }
    }

    pub(crate) fn on_recovered(&mut self, skipped: u32) {
        self.on_paused(true);
        self.status.unreconciled = true;
        self.line.skip_numbers(skipped);
        self.waitlist.skip_numbers(skipped);
        self.holds.skip_numbers(skipped);
        self.outbox.skip_numbers(skipped);
    }
}
