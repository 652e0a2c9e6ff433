//! The learner's state, and how its rate climbs while requests get through.

use std::time::Duration;

use fastrand::Rng;

use super::crowding::Crowding;
use super::delay::DelayWatch;
use super::history::History;
use crate::pacer::permit::{Limiter, MARGIN, Permit};
use crate::pacer::quota::Quota;

const FIRST_RATE: f64 = 20.0;

/// Beyond what one process can send.
pub(super) const MAX_RATE: f64 = 1e6;

/// Up to this rate, a tenth of a second has too few requests to judge the pace by.
const ALWAYS_IN_REACH: f64 = 5_000.0;

/// One request in ten minutes.
pub(super) const MIN_RATE: f64 = 1.0 / 600.0;

/// The creep at which the rate is 7% above a limit that has not answered, and so has moved.
const PAST_THE_LIMIT: f64 = 1.45;

/// It takes this many requests to tell one rate from another.
const TELLING: f64 = 10.0;

/// What is left of the best rate after each wall.
const BEST_FADES: f64 = 0.97;

/// The longest pause to let a receiver's queue empty.
const LONGEST_DRAIN: f64 = 60.0;

/// Estimates this close count as the same limit, found again.
const SAME_LIMIT: f64 = 0.06;

/// However dear a check is, room that has come free is looked for within this, or a few windows.
const LONGEST_PATIENCE: f64 = 40.0;

/// Once the limit is known, one refusal is spent on checking it for so many requests.
const REQUESTS_PER_CHECK: f64 = 250.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    Climb,
    /// `quota` got through in the `span` up to the first opening.
    Measure {
        quota: f64,
        span: f64,
    },
    /// The rate creeps up from `base`: by 4% once `crept` is 1, and ever faster. That takes
    /// `patience` seconds of traffic, and each further unit only `haste` once the limit is passed.
    Cruise {
        base: f64,
        crept: f64,
        patience: f64,
        haste: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Bucket,
    Window { length: f64, quota: f64 },
    Delay,
}

/// The kind of limit and its rate, once they have been measured.
type Found = Option<(Kind, f64)>;

/// The requests since the latest opening.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    pub(super) began: Option<f64>,
    pub(super) accepted: f64,
    /// Whether it began with a rest after its probe.
    pub(super) had_rest: bool,
    /// When it met its wall, at what rate, and whether that wall named a wait.
    pub(super) onset: f64,
    pub(super) final_rate: f64,
    pub(super) was_held: bool,
}

#[derive(Debug)]
pub(in crate::pacer) struct Learner {
    pub(super) phase: Phase,
    pub(super) rate: f64,
    pub(super) found: Found,
    /// How many times in a row it has been found again.
    pub(super) confirmations: i32,
    /// The highest rate that has been kept up lately.
    pub(super) best: f64,
    pub(super) run: Run,
    /// How many times a bucket has been measured again.
    pub(super) doubts: u32,
    /// The run before this one, and the phase that it was in.
    pub(super) previous: (Run, Phase),
    pub(super) refused_before_block: f64,
    /// What to go back to if the delay that was just found turns out to be no queue.
    pub(super) before_delay: Option<(Phase, f64, Found)>,
    pub(super) history: History,
    pub(super) delay: DelayWatch,
    pub(super) crowding: Crowding,
    pub(super) rng: Rng,
}

impl Learner {
    pub fn new(declared: Option<f64>, rng: Rng) -> Self {
        Self {
            phase: Phase::Climb,
            rate: declared.unwrap_or(FIRST_RATE).min(MAX_RATE),
            found: None,
            confirmations: 0,
            best: FIRST_RATE / 2.0,
            run: Run::default(),
            doubts: 0,
            previous: (Run::default(), Phase::Climb),
            refused_before_block: 0.0,
            before_delay: None,
            history: History::default(),
            delay: DelayWatch::default(),
            crowding: Crowding::default(),
            rng,
        }
    }

    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// Until a refusal says otherwise, an advertised rate is believed and need not be climbed to.
    pub fn rate_beside(&self, quota: &Quota) -> f64 {
        quota
            .steady_rate()
            .filter(|_| self.phase == Phase::Climb)
            .map_or(self.rate, |advertised| advertised.max(self.rate))
    }

    pub fn concurrency(&self) -> Option<usize> {
        self.crowding.cap()
    }

    pub fn unloaded_latency(&self) -> Option<f64> {
        self.delay.usual
    }

    pub fn limiter(&self) -> Option<Limiter> {
        let by_rate = self.found.map(|(kind, rate)| match kind {
            Kind::Bucket => Limiter::Bucket { rate },
            Kind::Window { length, .. } => {
                Limiter::Window { rate, length: Duration::from_secs_f64(length) }
            }
            Kind::Delay => Limiter::Delay { rate },
        });
        self.crowding.cap().map(|requests| Limiter::Concurrency { requests }).or(by_rate)
    }

    pub fn on_send(&mut self, now: f64) {
        self.history.sent.add(now);
        self.run.began.get_or_insert(now);
    }

    /// Gives a pause if the course has to change.
    pub fn on_accepted(&mut self, now: f64, permit: &Permit, is_current: bool) -> Option<f64> {
        let took = now - permit.at;
        self.crowding.on_accepted(permit.beside);
        if !is_current {
            self.delay.note(now, took);
            self.delay.forget_streak();
            return None;
        }
        // Still slow with the queue drained: the receiver has simply become slower.
        if let Some(before) = self.before_delay.take().filter(|_| self.delay.is_delayed(took)) {
            (self.phase, self.rate, self.found) = before;
            self.delay.rebase(took);
        }
        self.run.accepted += 1.0;
        if let Some((kind, limit)) =
            self.found.filter(|&(_, limit)| self.cap_holds_back(now, limit))
        {
            self.crowding.rule_out();
            self.end_run();
            self.previous.0.onset = now;
            self.cruise(kind, limit, 0.0);
            return Some(0.0);
        }
        if let Some(queue) = self
            .delay
            .note(now, took)
            .filter(|queue| queue.rate < self.rate * MARGIN || self.is_cruising())
        {
            let waiting = self.history.accepted(permit.at, now);
            self.before_delay = Some((self.phase, self.rate, self.found));
            self.cruise(Kind::Delay, queue.rate, 0.0);
            return Some((waiting / queue.rate - (took - queue.wait)).clamp(0.0, LONGEST_DRAIN));
        }
        if permit.tests_pace && !self.delay.is_delayed(took) {
            self.speed_up(now);
        }
        None
    }

    /// A true cap lets through at least the rate that was kept up before it was noticed. Slow
    /// requests that pile up under a limit on the rate only look like one.
    fn cap_holds_back(&self, now: f64, limit: f64) -> bool {
        let usual = self.latency();
        let span = (4.0 * usual).max(2.0 * TELLING / limit).max(1.0);
        let Some(cap) =
            self.crowding.cap().filter(|_| self.run.began.is_some_and(|began| now - began > span))
        else {
            return false;
        };
        let rate = self.history.accepted(now - span, now) / span;
        // At this rate, most of the cap must be taken up by requests that are far slower than usual.
        rate < 0.85 * limit && rate * usual < 0.5 * cap as f64
    }

    /// The usual latency, or zero before the first reply.
    pub(super) fn latency(&self) -> f64 {
        self.delay.usual.unwrap_or(0.0)
    }

    pub(super) fn is_cruising(&self) -> bool {
        matches!(self.phase, Phase::Cruise { .. })
    }

    fn speed_up(&mut self, now: f64) {
        // Far more has got through than the first wall allowed, so that was an outage.
        if let Phase::Measure { quota, span } = self.phase
            && self.run.accepted > 1.5 * quota
            && self.rate > 10.0 * quota / span
        {
            (self.phase, self.run) = (Phase::Climb, Run { began: Some(now), ..Run::default() });
        }
        let climb = self.climb_time(now - self.run.began.unwrap_or(now));
        let latency = self.latency();
        let rate = match &mut self.phase {
            _ if self.crowding.cap().is_some() => self.rate + 1.0 / climb,
            // Gently, since this run is expected to meet a wall, until it has clearly passed it.
            Phase::Measure { quota, span } if self.run.accepted < 1.5 * *quota => {
                let caution = (*span / 1.5).min(25.0 * latency);
                self.rate + 1.0 / (4.0 * climb + caution)
            }
            Phase::Climb | Phase::Measure { .. } => self.rate + 1.0 / climb,
            Phase::Cruise { base, crept, patience, haste } => {
                let hasty = haste.max(TELLING / self.rate.max(self.best / 2.0));
                let unit = if *crept < PAST_THE_LIMIT { *patience } else { hasty };
                *crept += 1.0 / (self.rate * unit);
                *base * (1.0 + 0.03 * *crept + 0.01 * crept.powi(4))
            }
        };
        // A rate far above what can really be sent would only open more connections.
        let within_reach = (self.history.sent.between(now - 0.1, now) * 20.0).max(ALWAYS_IN_REACH);
        self.rate = rate.min(within_reach.max(self.rate)).min(MAX_RATE);
    }

    /// The time in which a climbing rate grows by a factor of e. What is in flight when the wall
    /// comes is refused, so it is longer where replies are slow, and as the climb goes on.
    pub(super) fn climb_time(&self, elapsed: f64) -> f64 {
        (0.2 + 0.4 * self.latency()).max(elapsed / 8.0)
    }

    pub fn on_refused(&mut self, permit: &Permit) {
        self.history.refused.add(permit.at);
        if permit.beside == 0 {
            self.crowding.on_refused_alone();
        }
    }

    pub(super) fn end_run(&mut self) {
        self.previous = (std::mem::take(&mut self.run), self.phase);
    }

    /// `lost` is the time that this check of the limit cost, beside its refusals.
    pub(super) fn cruise(&mut self, kind: Kind, limit: f64, lost: f64) {
        let limit = limit.clamp(MIN_RATE, MAX_RATE);
        let is_same = self.found.is_some_and(|(_, known)| (limit / known - 1.0).abs() < SAME_LIMIT);
        // A wall that comes before the pace has crept up was another sender's doing.
        let was_sought = !matches!(self.phase, Phase::Cruise { crept, .. } if crept < 0.15);
        self.confirmations =
            if is_same && was_sought { (self.confirmations + 1).min(16) } else { 0 };
        let total = self.history.refused.total();
        let refusals = total - std::mem::replace(&mut self.refused_before_block, total);
        let window = if let Kind::Window { length, .. } = kind { length } else { 0.0 };
        // No rate can be judged in less than this, and a wall that costs time is not run into.
        let caution = lost.max(3.0 * lost.min(1.0));
        let haste = window.max(2.0 * self.latency()).max(0.5).max(caution);
        // One who was crowded out by other senders looks for room as often as they do.
        let sustained = if self.previous.0.accepted >= 2.0 * TELLING && self.is_cruising() {
            limit
        } else {
            0.0
        };
        self.best = (self.best * BEST_FADES).max(sustained);
        let usual = limit.max(self.best / 2.0);
        let least = haste.max(TELLING / usual);
        let most = (REQUESTS_PER_CHECK * refusals / usual)
            .clamp(4.0, LONGEST_PATIENCE)
            .max(25.0 * lost)
            .max(2.5 * least);
        // Jittered, so that senders who share a limit do not test it together.
        let patience =
            (least * 4f64.powi(self.confirmations)).min(most) * (0.8 + 0.4 * self.rng.f64());
        self.found = Some((kind, limit));
        self.rate = limit * MARGIN;
        self.phase = Phase::Cruise { base: self.rate, crept: 0.0, patience, haste };
    }
}
