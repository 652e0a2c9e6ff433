//! Limits a rate, and measures how fast a queue moves.

use std::collections::VecDeque;

use minicbor::{Decode, Encode};
use vez_journal::{Rate, Span};

use crate::clock::SaleTime;

/// One turn, offer or accept, in billionths, so that slow rates are whole numbers.
const ONE: u64 = 1_000_000_000;

/// An estimate uses at most this many samples, one for each second in which the queue moved.
const MAX_SAMPLES: usize = 120;

/// A rate, in billionths per millisecond.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RefillRate(u64);

impl RefillRate {
    pub fn new(count: u64, per: Span) -> Self {
        Self((count.saturating_mul(ONE) / per.0.max(1)).max(1))
    }

    pub fn scaled(self, percent: u8) -> Self {
        Self((self.0.saturating_mul(percent.into()) / 100).max(1))
    }

    pub fn per_minute(self) -> f64 {
        self.0 as f64 * 60_000.0 / ONE as f64
    }

    fn over(self, span: Span) -> u64 {
        self.0.saturating_mul(span.0)
    }

    /// The size of the bucket: the tokens for one second, and at least one token.
    fn capacity(self) -> u64 {
        self.over(Span::seconds(1)).max(ONE)
    }
}

impl From<Rate> for RefillRate {
    fn from(rate: Rate) -> Self {
        Self::new(rate.count.into(), rate.per)
    }
}

/// Stores a debt: the tokens that were spent and are not yet refilled. With a debt instead of a
/// next time, a changed rate takes effect at once.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct TokenBucket {
    #[n(0)]
    debt: u64,
    #[n(1)]
    as_of: SaleTime,
}

impl TokenBucket {
    /// The earliest time at which one more token can be spent.
    pub fn next_at(&self, rate: RefillRate) -> SaleTime {
        self.as_of + Span((self.debt + ONE).saturating_sub(rate.capacity()).div_ceil(rate.0))
    }

    /// Spending before [`Self::next_at`] is allowed, and reserves that time.
    pub fn spend(&mut self, time: SaleTime, rate: RefillRate) {
        (self.debt, self.as_of) = (self.debt_at(time, rate) + ONE, time);
    }

    /// Refills at the `old` rate up to `time`. Then limits the debt to one second at the `new`
    /// rate, so that a change from a fast rate to a slow one does not cause a long stop.
    pub fn change_rate(&mut self, time: SaleTime, old: RefillRate, new: RefillRate) {
        (self.debt, self.as_of) = (self.debt_at(time, old).min(new.capacity()), time);
    }

    fn debt_at(&self, time: SaleTime, rate: RefillRate) -> u64 {
        self.debt.saturating_sub(rate.over(time.since(self.as_of)))
    }
}

/// How far a queue has moved: in total, and at recent times.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct QueueProgress {
    #[n(0)]
    moved: u64,
    #[n(1)]
    samples: VecDeque<(SaleTime, u64)>,
}

impl QueueProgress {
    pub fn after(moved: u64) -> Self {
        Self { moved, samples: VecDeque::new() }
    }

    pub fn advance(&mut self, time: SaleTime) {
        self.moved += 1;
        match self.samples.back_mut() {
            Some((at, moved)) if *at == time => *moved = self.moved,
            Some((at, _)) if time.since(*at) < Span::seconds(1) => {}
            _ => self.samples.push_back((time, self.moved)),
        }
        if self.samples.len() > MAX_SAMPLES {
            self.samples.pop_front();
        }
    }

    pub fn moved(&self) -> u64 {
        self.moved
    }

    /// Drops the samples. Call this when they no longer predict the speed, as after a pause.
    pub fn restart(&mut self) {
        self.samples.clear();
    }

    /// How long the queue will take to reach `position`. `None` until there are two samples.
    pub fn estimate(&self, time: SaleTime, position: u32) -> Option<Span> {
        let &(since, moved_then) = self.samples.front()?;
        let (elapsed, moved) = (time.since(since), self.moved - moved_then);
        (self.samples.len() >= 2).then(|| Span(elapsed.0.saturating_mul(position.into()) / moved))
    }
}
