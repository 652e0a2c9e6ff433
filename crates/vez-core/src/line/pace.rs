//! How fast the line may move, and how fast it does.

use std::collections::VecDeque;

use minicbor::{Decode, Encode};

use crate::Span;
use crate::time::SaleTime;

/// One turn, in the unit that makes slow rates whole numbers.
const TURN: u64 = 1_000_000_000;

/// What `admit_rate: auto` assumes until it has measured.
const FIRST_MEAN_CHECKOUT: Span = Span::seconds(45);

/// Each checkout moves the mean by this fraction of its difference from it.
const MEAN_WEIGHT: u64 = 16;

/// The estimate looks back over this many seconds in which the line moved.
const MAX_SAMPLES: usize = 120;

/// A rate, in billionths of a turn per millisecond.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flow(u64);

impl Flow {
    pub fn new(turns: u64, per: Span) -> Self {
        Self((turns.saturating_mul(TURN) / per.0.max(1)).max(1))
    }

    pub fn per_minute(self) -> f64 {
        self.0 as f64 * 60_000.0 / TURN as f64
    }

    fn over(self, span: Span) -> u64 {
        self.0.saturating_mul(span.0)
    }
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Pace {
    /// Turns given and not yet paid off by the passing of time, as of `debt_at`. Keeping a debt
    /// rather than a next time lets a changed rate take effect at once.
    #[n(0)]
    debt: u64,
    #[n(1)]
    debt_at: SaleTime,
    #[n(2)]
    mean_checkout: Span,
    /// Places that the line has reached, in all and at recent times.
    #[n(3)]
    reached: u64,
    #[n(4)]
    samples: VecDeque<(SaleTime, u64)>,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            debt: 0,
            debt_at: SaleTime::default(),
            mean_checkout: FIRST_MEAN_CHECKOUT,
            reached: 0,
            samples: VecDeque::new(),
        }
    }
}

impl Pace {
    /// The earliest time for a turn. One second's worth can be saved up, and at least one.
    pub fn next_turn_at(&self, flow: Flow) -> SaleTime {
        let savings = flow.over(Span::seconds(1)).max(TURN);
        self.debt_at + Span((self.debt + TURN).saturating_sub(savings).div_ceil(flow.0))
    }

    pub fn spend_turn(&mut self, time: SaleTime, flow: Flow) {
        self.debt = self.debt.saturating_sub(flow.over(time.since(self.debt_at))) + TURN;
        self.debt_at = time;
    }

    /// Pays off the debt at the rate that is about to change, and keeps at most one second's worth
    /// of the new one, so that a cut from a fast rate does not stop the line.
    pub fn change_flow(&mut self, time: SaleTime, old: Flow, new: Flow) {
        let debt = self.debt.saturating_sub(old.over(time.since(self.debt_at)));
        (self.debt, self.debt_at) = (debt.min(new.over(Span::seconds(1)).max(TURN)), time);
    }

    pub fn mean_checkout(&self) -> Span {
        self.mean_checkout
    }

    pub fn measure_checkout(&mut self, took: Span) {
        self.mean_checkout =
            Span((self.mean_checkout.0 * (MEAN_WEIGHT - 1) + took.0) / MEAN_WEIGHT);
    }

    pub fn reach_place(&mut self, time: SaleTime) {
        self.reached += 1;
        match self.samples.back_mut() {
            Some((at, reached)) if *at == time => *reached = self.reached,
            Some((at, _)) if time.since(*at) < Span::seconds(1) => {}
            _ => self.samples.push_back((time, self.reached)),
        }
        if self.samples.len() > MAX_SAMPLES {
            self.samples.pop_front();
        }
    }

    /// Drops the evidence, when the line has stood still for a reason that no longer holds.
    pub fn restart_estimate(&mut self) {
        self.samples.clear();
    }

    /// How long the line will take to reach `position`, once it has been seen to move.
    pub fn estimate(&self, time: SaleTime, position: u32) -> Option<Span> {
        let &(since, reached_then) = self.samples.front()?;
        let (elapsed, moved) = (time.since(since), self.reached - reached_then);
        (self.samples.len() >= 2).then(|| Span(elapsed.0.saturating_mul(position.into()) / moved))
    }
}
