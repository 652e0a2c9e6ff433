//! Who gets the next turn, and when.
//!
//! Every place on standby ranks ahead of every waiting one, since the line has reached it. So the
//! next to be served is the best standby place that can be, or else the head of the line.

use crate::limits::SLOWEST_PERCENT;
use crate::line::{Place, PlaceState, Turn, satisfiable};
use crate::pacing::Flow;
use crate::stock::{Usage, items_of};
use crate::time::SaleTime;
use crate::{
    AdmitRate, Event, LineSettings, Lot, Moment, Number, PassReason, Phase, PlaceStatus, Rank,
    Sale, Standing, Units,
};

/// A failed probe halves the pace, and each good one gives back this many points of it: a shop
/// needs relief at once, and proves only slowly that it has recovered.
const RECOVERY_PERCENT: u8 = 10;

/// One advance of the line.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Move {
    Pass(Number, PassReason),
    Turn(Number, Option<Lot>),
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
    /// The line's next move and its earliest time, or `None` while only an event can unblock it.
    /// The line reaches a place only when it has a turn to give, but passing one costs no turn.
    pub(crate) fn next_move(&self) -> Option<(SaleTime, Move)> {
        let running =
            self.status.phase == Phase::Open && !self.status.paused && self.settings.line.enabled;
        if !running
            || self.active() >= self.settings.line.max_active.into()
            || !self.has_room_for(1)
        {
            return None;
        }
        let rank =
            self.next_place().filter(|&rank| !self.has_entry_ahead_of(Standing::new(0, rank)))?;
        let number = self.line.at_rank(rank.0);
        let place = &self.line[number];
        let mut time = self.pace.turns.next_at(self.flow());
        if let PlaceState::Waiting { ready_at, .. } = place.state {
            time = time.max(ready_at);
        }
        let next = if let Some(reason) = place.hindrance() {
            Move::Pass(number, reason)
        } else if place.wants().is_none() || self.stock.is_plain_room() {
            Move::Turn(number, None)
        } else if let Some(lot) = self.first_free_want(place) {
            self.has_room_for(lot.quantity).then_some(Move::Turn(number, Some(lot)))?
        } else {
            Move::Pass(number, PassReason::NoWantFree)
        };
        Some((time, next))
    }

    /// The rank of the place that the line deals with next.
    pub(crate) fn next_place(&self) -> Option<Rank> {
        self.best_on_standby().or_else(|| self.line.index().waiting.min()).map(Rank)
    }

    /// Choosers and open holds.
    pub(crate) fn active(&self) -> u64 {
        self.line.index().count(PlaceStatus::Choosing) + self.holds.index().open
    }

    /// Whether a turn that takes `quantity` units leaves enough for the choosers without wants,
    /// who were let in against the free units.
    pub(crate) fn has_room_for(&self, quantity: u32) -> bool {
        self.stock.is_plain_room() || quantity <= self.left_by_choosers()
    }

    /// How many of the free units, of all items, the choosers without wants can do without.
    pub(super) fn left_by_choosers(&self) -> u32 {
        let needed = self.line.index().choosers_without_wants
            / u64::from(self.settings.line.choosers_per_unit.max(1));
        u32::try_from(self.stock.total(Units::free).saturating_sub(needed)).unwrap_or(u32::MAX)
    }

    pub(crate) fn flow(&self) -> Flow {
        self.full_flow().scaled(self.pace.percent)
    }

    pub(crate) fn throttle(&self, healthy: bool) -> Option<Event> {
        let before = self.pace.percent;
        let percent = if healthy { before + RECOVERY_PERCENT } else { before / 2 }
            .clamp(SLOWEST_PERCENT, 100);
        (percent != before && self.settings.line.health.is_some())
            .then_some(Event::Throttled { percent })
    }

    pub(crate) fn on_throttled(&mut self, time: SaleTime, percent: u8) {
        let old = self.flow();
        self.pace.percent = percent;
        self.pace.turns.change_flow(time, old, self.flow());
    }

    fn full_flow(&self) -> Flow {
        let line = &self.settings.line;
        match line.admit_rate {
            AdmitRate::Fixed(rate) => rate.into(),
            AdmitRate::Auto => {
                let stock = if self.stock.is_plain_room() {
                    u64::MAX
                } else {
                    self.stock.total(|units| units.stock)
                };
                Flow::new(stock.clamp(1, line.max_active.max(1).into()), self.pace.mean_checkout())
            }
        }
    }

    pub(crate) fn first_free_want(&self, place: &Place) -> Option<Lot> {
        let wants = place.wants()?;
        let item = wants.items.iter().find(|&&item| self.stock.free(item) >= wants.quantity)?;
        Some(Lot { item: *item, quantity: wants.quantity })
    }

    fn best_on_standby(&self) -> Option<u32> {
        let index = self.line.index();
        let any = index.standby_for_any.min();
        if index.standby_for.is_empty() || self.stock.is_plain_room() {
            return index.standby_for.values().filter_map(|ranks| ranks.min()).chain(any).min();
        }
        let served =
            self.stock.listed().iter().flat_map(|&item| {
                index.standby_for.range(satisfiable(item, self.stock.free(item)))
            });
        served.filter_map(|(_, ranks)| ranks.min()).chain(any).min()
    }

    pub(crate) fn on_passed(&mut self, time: SaleTime, number: Number) {
        self.pace.reached.advance(time);
        self.line.update(number, |place| place.state = PlaceState::Standby);
    }

    pub(crate) fn on_turn_given(
        &mut self,
        time: SaleTime,
        number: Number,
        until: Moment,
        reserved: Option<Lot>,
    ) {
        if self.line[number].status() == PlaceStatus::Waiting {
            self.pace.reached.advance(time);
        }
        self.pace.turns.spend(time, self.flow());
        self.owed.settle(reserved);
        self.stock.take(Usage::Reserved, &items_of(reserved));
        let turn = Turn { since: time, until: self.time(until), reserved };
        self.line.update(number, |place| place.state = PlaceState::Choosing(Box::new(turn)));
    }
}
