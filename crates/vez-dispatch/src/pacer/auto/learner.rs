//! The learner's state, and how it raises the rate while requests are accepted.

use std::time::Duration;

use fastrand::Rng;

use super::crowding::Crowding;
use super::delay::DelayWatch;
use super::history::History;
use super::naming::{Name, Naming};
use crate::pacer::permit::{Limiter, MARGIN, Permit};
use crate::pacer::quota::Quota;

const FIRST_RATE: f64 = 20.0;

/// More than one process can send.
pub(super) const MAX_RATE: f64 = 1e6;

/// Below this, the rate is not capped by what was really sent: 0.1 s has too few requests to judge.
const ALWAYS_IN_REACH: f64 = 5_000.0;

/// One request in ten minutes.
pub(super) const MIN_RATE: f64 = 1.0 / 600.0;

/// After this many steps the rate is 7% above the known limit. If accepted, the limit has risen.
const PAST_THE_LIMIT: f64 = 1.45;

/// The fewest requests that are needed to tell two rates apart.
const MIN_SAMPLE: f64 = 10.0;

/// `best` is multiplied by this at each new estimate of the limit.
const BEST_DECAY: f64 = 0.97;

/// The longest pause to let a receiver's queue empty.
const LONGEST_DRAIN: f64 = 60.0;

/// Two estimates that differ by less than this share count as the same limit.
const SAME_LIMIT: f64 = 0.08;

/// Caps `step_time`, so a higher limit is found soon. Long windows and long waits can exceed it.
const MAX_STEP_TIME: f64 = 40.0;

/// From this rate up, even a window of one second refuses several requests together.
const SHOWS_A_WINDOW: f64 = 15.0;

/// Once the limit is known, checking it may cost one refusal in this many requests.
const REQUESTS_PER_CHECK: f64 = 250.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    Climb,
    /// `quota` requests were accepted in the `span` seconds before the first opening.
    Measure {
        quota: f64,
        span: f64,
    },
    /// The rate rises from `base`: by 4% when `steps` is 1, and then ever faster. One step takes
    /// `step_time` seconds of traffic, or `fast_step` seconds after [`PAST_THE_LIMIT`].
    Cruise {
        base: f64,
        steps: f64,
        step_time: f64,
        fast_step: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Bucket,
    Window { length: f64, quota: f64 },
    Delay,
}

impl Kind {
    fn name(self) -> Name {
        match self {
            Self::Bucket => Name::Bucket,
            Self::Window { .. } => Name::Window,
            Self::Delay => Name::Delay,
        }
    }
}

/// The kind of limit and its rate, once they have been measured.
type Found = Option<(Kind, f64)>;

/// The requests since the latest opening.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    pub(super) began: Option<f64>,
    pub(super) accepted: f64,
    /// Whether the run began with a rest after its probe.
    pub(super) had_rest: bool,
    /// When its first refused request left, the rate then, and whether the reply had `Retry-After`.
    pub(super) onset: f64,
    pub(super) final_rate: f64,
    pub(super) had_wait: bool,
}

#[derive(Debug)]
pub(in crate::pacer) struct Learner {
    pub(super) phase: Phase,
    pub(super) rate: f64,
    pub(super) found: Found,
    /// How many estimates in a row have found the same limit.
    pub(super) confirmations: i32,
    /// The highest rate that was sustained recently.
    pub(super) best: f64,
    pub(super) run: Run,
    /// How many times a supposed token bucket was measured again, because it acted like a window.
    pub(super) remeasures: u32,
    /// The run before this one, and the phase that it was in.
    pub(super) previous: (Run, Phase),
    pub(super) refused_before_block: f64,
    /// The state to restore if the delay that was just found is not caused by a queue.
    pub(super) before_delay: Option<(Phase, f64, Found, Naming)>,
    pub(super) naming: Naming,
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
            remeasures: 0,
            previous: (Run::default(), Phase::Climb),
            refused_before_block: 0.0,
            before_delay: None,
            naming: Naming::default(),
            history: History::default(),
            delay: DelayWatch::default(),
            crowding: Crowding::default(),
            rng,
        }
    }

    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The rate to send at. While climbing, a higher advertised rate is trusted and used at once.
    pub fn rate_given(&self, quota: &Quota) -> f64 {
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
            _ if !self.naming.is_sure(kind.name()) => Limiter::Unnamed { rate },
            Kind::Bucket => Limiter::Bucket { rate },
            Kind::Window { length, .. } => {
                Limiter::Window { rate, length: Duration::from_secs_f64(length) }
            }
            Kind::Delay => Limiter::Delay { rate },
        });
        let cap = self.crowding.cap().filter(|_| self.naming.is_sure(Name::Concurrency));
        cap.map(|requests| Limiter::Concurrency { requests }).or(by_rate)
    }

    /// A copy without the measurements, for [`Self::restore`].
    pub fn beliefs(&self) -> Self {
        let (history, delay) = Default::default();
        Self { history, delay, crowding: self.crowding.clone(), rng: self.rng.clone(), ..*self }
    }

    pub fn restore(&mut self, beliefs: Self) {
        let (history, delay) = (std::mem::take(&mut self.history), std::mem::take(&mut self.delay));
        *self = Self { history, delay, ..beliefs };
    }

    pub fn on_send(&mut self, now: f64) {
        self.history.sent.add(now);
        self.run.began.get_or_insert(now);
    }

    /// Returns the seconds to pause if the reply leads to a new estimate of the limit.
    pub fn on_accepted(&mut self, now: f64, permit: &Permit, is_current: bool) -> Option<f64> {
        let took = now - permit.at;
        self.crowding.on_accepted(permit.others);
        if !is_current {
            self.delay.note(now, took);
            self.delay.forget_streak();
            return None;
        }
        // Replies are still slow after the queue had time to empty, so the receiver is just slower.
        if let Some(before) = self.before_delay.take().filter(|_| self.delay.is_delayed(took)) {
            (self.phase, self.rate, self.found, self.naming) = before;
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
            self.before_delay = Some((self.phase, self.rate, self.found, self.naming));
            self.cruise(Kind::Delay, queue.rate, 0.0);
            return Some((waiting / queue.rate - (took - queue.wait)).clamp(0.0, LONGEST_DRAIN));
        }
        if permit.tests_pace && !self.delay.is_delayed(took) {
            self.speed_up(now);
        }
        None
    }

    /// Whether the concurrency cap is false. A real cap still allows the rate from before it was
    /// found. Slow requests that pile up under a rate limit only look like a cap.
    fn cap_holds_back(&self, now: f64, limit: f64) -> bool {
        let usual = self.latency();
        let span = (4.0 * usual).max(2.0 * MIN_SAMPLE / limit).max(1.0);
        let Some(cap) =
            self.crowding.cap().filter(|_| self.run.began.is_some_and(|began| now - began > span))
        else {
            return false;
        };
        let rate = self.history.accepted(now - span, now) / span;
        // If both are true, most of the cap is used by requests that are far slower than usual.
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
        // Far more is accepted now than before the first refusal, so that refusal was an outage.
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
            // Rise slowly while a refusal is expected, until the run is clearly past the quota.
            Phase::Measure { quota, span } if self.run.accepted < 1.5 * *quota => {
                let caution = (*span / 2.0).min(35.0 * latency);
                self.rate + 1.0 / (5.5 * climb + caution)
            }
            Phase::Climb | Phase::Measure { .. } => self.rate + 1.0 / climb,
            Phase::Cruise { base, steps, step_time, fast_step } => {
                let fast = fast_step.max(2.0 * MIN_SAMPLE / self.rate.max(self.best / 2.0));
                let unit = if *steps < PAST_THE_LIMIT { *step_time } else { fast };
                *steps += 1.0 / (self.rate * unit);
                *base * (1.0 + 0.03 * *steps + 0.01 * steps.powi(4))
            }
        };
        // A rate far above what can really be sent would only open more connections.
        let within_reach = (self.history.sent.between(now - 0.1, now) * 20.0).max(ALWAYS_IN_REACH);
        self.rate = rate.min(within_reach.max(self.rate)).min(MAX_RATE);
    }

    /// The time in which a climbing rate grows by a factor of e. Requests in flight at the limit
    /// are all refused, so the time is longer when replies are slow, and later in the climb.
    pub(super) fn climb_time(&self, elapsed: f64) -> f64 {
        (0.33 + 0.9 * self.latency()).max(elapsed / 6.0)
    }

    pub fn on_overlooked(&mut self, permit: &Permit) {
        self.history.refused.add(permit.at);
    }

    pub fn on_refused(&mut self, permit: &Permit) {
        self.history.refused.add(permit.at);
        if permit.others == 0 {
            self.crowding.on_refused_alone();
        }
    }

    pub(super) fn end_run(&mut self) {
        self.previous = (std::mem::take(&mut self.run), self.phase);
    }

    /// Starts to cruise just under `limit`. `lost` is the seconds spent waiting after the refusal.
    pub(super) fn cruise(&mut self, kind: Kind, limit: f64, lost: f64) {
        let limit = limit.clamp(MIN_RATE, MAX_RATE);
        let is_same = self.found.is_some_and(|(_, known)| (limit / known - 1.0).abs() < SAME_LIMIT);
        // A refusal that comes before our rate has risen was caused by another sender.
        let was_expected = !matches!(self.phase, Phase::Cruise { steps, .. } if steps < 0.15);
        self.confirmations =
            if is_same && was_expected { (self.confirmations + 1).min(16) } else { 0 };
        let total = self.history.refused.total();
        let refusals = total - std::mem::replace(&mut self.refused_before_block, total);
        let window = if let Kind::Window { length, .. } = kind { length } else { 0.0 };
        // A step must be long enough to judge a rate, and longer if a refusal costs waiting time.
        let caution = lost.max(3.0 * lost.min(1.0));
        let fast_step = (1.2 * window).max(3.0 * self.latency()).max(0.5).max(caution);
        // Use the best recent rate, so a sender that others pushed down probes as often as they do.
        let sustained = if self.previous.0.accepted >= 2.0 * MIN_SAMPLE && self.is_cruising() {
            limit
        } else {
            0.0
        };
        self.best = (self.best * BEST_DECAY).max(sustained);
        let usual = limit.max(self.best / 2.0);
        let least = fast_step.max(MIN_SAMPLE / usual);
        let most = (REQUESTS_PER_CHECK * refusals / usual)
            .clamp(4.0, MAX_STEP_TIME)
            .max(25.0 * lost)
            .max(2.5 * least);
        // Jittered, so that senders who share a limit do not test it together.
        let step_time =
            (least * 4f64.powi(self.confirmations)).min(most) * (0.8 + 0.4 * self.rng.f64());
        self.found = Some((kind, limit));
        // A bucket is assumed when no window shows. A slow pace or a `Retry-After` could hide one.
        if kind != Kind::Bucket || (limit >= SHOWS_A_WINDOW && lost == 0.0) {
            self.naming.vote(kind.name());
        }
        self.rate = limit * MARGIN;
        self.phase = Phase::Cruise { base: self.rate, steps: 0.0, step_time, fast_step };
    }
}
