//! Who gets the next turn, and when.
//!
//! Every standby place ranks ahead of every waiting place, because the line has reached it. So the
//! next place is the best standby place that can be served, or else the head of the line.

use vez_journal::{Event, ItemQuantity, LineSettings, Moment, Number, PassReason, Rank};

use super::place::{PlaceState, PlaceStatus};
use crate::Sale;
use crate::Standing;
use crate::clock::SaleTime;
use crate::limits::SLOWEST_PERCENT;

/// A failed health check halves the rate, and each good check adds this many percentage points. An
/// overloaded shop needs less traffic at once, but its recovery takes time to confirm.
const RECOVERY_PERCENT: u8 = 10;

/// One advance of the line.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Move {
    Pass(Number, PassReason),
    Turn(Number, Option<ItemQuantity>),
}

impl Move {
    pub fn event(self, now: Moment, line: &LineSettings) -> Event {
        match self {
            Self::Pass(place, reason) => Event::Passed { place, reason },
            Self::Turn(place, reserved) => {
                Event::TurnGiven { place, until: now + line.choose_time, reserved }
            }
        }
    }
}

impl Sale {
    /// The line's next move and its earliest time, or `None` if only an event can unblock it. The
    /// line reaches a place only when a turn is available, but passing a place uses no turn.
    pub(crate) fn next_move(&self) -> Option<(SaleTime, Move)> {
        let running = self.schedule.is_serving() && self.settings.line.enabled;
        if !running
            || self.active() >= self.settings.line.max_active.into()
            || !self.supply().has_room_for(1)
        {
            return None;
        }
        let rank =
            self.next_place().filter(|&rank| !self.has_entry_ahead_of(Standing::new(0, rank)))?;
        let number = self.line.at_rank(rank.0);
        let place = &self.line[number];
        let mut time =
            self.line.pace().turns.next_at(self.line.pace().rate(&self.settings.line, &self.stock));
        if let PlaceState::Waiting { ready_at, .. } = place.state {
            time = time.max(ready_at);
        }
        let next = if let Some(reason) = place.blocking_reason() {
            Move::Pass(number, reason)
        } else if place.wants().is_none() || self.stock.is_plain_room() {
            Move::Turn(number, None)
        } else if let Some(amount) = self.supply().first_free_want(place) {
            self.supply()
                .has_room_for(amount.quantity)
                .then_some(Move::Turn(number, Some(amount)))?
        } else {
            Move::Pass(number, PassReason::NoWantFree)
        };
        Some((time, next))
    }

    /// The rank of the next place that the line serves or passes.
    pub(crate) fn next_place(&self) -> Option<Rank> {
        self.best_on_standby().or_else(|| self.line.index().waiting.min()).map(Rank)
    }

    /// Choosers and open holds, except those that wait for the operator.
    pub(crate) fn active(&self) -> u64 {
        self.line.index().count(PlaceStatus::Choosing) + self.holds.index().open
            - self.holds.index().orders.in_review
    }

    pub(crate) fn throttle(&self, healthy: bool) -> Option<Event> {
        let before = self.line.pace().percent;
        let percent = if healthy { before + RECOVERY_PERCENT } else { before / 2 }
            .clamp(SLOWEST_PERCENT, 100);
        (percent != before && self.settings.line.health.is_some())
            .then_some(Event::Throttled { percent })
    }

    fn best_on_standby(&self) -> Option<u32> {
        let index = self.line.index();
        let any = index.standby_for_any.min();
        if index.standby_for.is_empty() || self.stock.is_plain_room() {
            return index.standby_for.values().filter_map(|ranks| ranks.min()).chain(any).min();
        }
        let served = |item| Some((index.first_on_standby(item, self.supply().free(item))?, ()));
        self.demand.places.least(served).map(|(rank, ())| rank).into_iter().chain(any).min()
    }
}
