//! Continues from a journal that may have lost its last events.

use vez_journal::{Event, Moment, Span};

use crate::Sale;

/// The fewest numbers that are skipped: more than were probably lost. The clock adds up to the same
/// amount again, so that two recoveries from one backup do not give the same numbers.
const SKIPPED: u32 = 10_000_000;

impl Sale {
    /// Deadlines move by the time since the last event. `downtime` may come from another store.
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
            Event::Outage { gap: now.since(self.schedule.last_event_at), downtime },
            Event::Recovered {
                skipped: if has_room {
                    SKIPPED + (now.0.unsigned_abs() % u64::from(SKIPPED)) as u32
                } else {
                    0
                },
            },
        ]
    }

    /// Stops the clock until a recovered sale is resumed, as nobody can use a turn or an offer.
    pub(crate) fn recovery_downtime(&self, now: Moment) -> Option<Event> {
        let gap = now.since(self.schedule.last_event_at);
        (self.schedule.unreconciled && gap > Span::ZERO)
            .then_some(Event::Outage { gap, downtime: self.schedule.downtime })
    }
}
