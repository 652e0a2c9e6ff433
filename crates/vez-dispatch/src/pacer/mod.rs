//! Decides when the next request to one destination may leave.
//!
//! Inside, times are seconds since the caller's origin, and rates are requests a second.

mod auto;
mod blocked;
mod permit;
mod quota;

use std::time::Duration;

use fastrand::Rng;

use self::auto::{Learner, Reaction};
use self::blocked::BlockedPeriod;
use self::permit::MARGIN;
pub use self::permit::{Limiter, Permit};
use self::quota::Quota;
use crate::{Hints, Options, Pace, Verdict};

/// Timers wake about this late, so such a delay is made up for. A longer delay is not.
const TIMER_SLACK: f64 = 0.002;

/// At any pace, this many requests may be sent after the newest one that was answered.
const LEAST_CAP: f64 = 32.0;

/// The latency that is assumed until a reply has been timed.
const FIRST_LATENCY: f64 = 0.1;

/// Failures in a row that mean the destination is down. A failed connection counts twice.
const DOWN_AFTER: u32 = 10;

/// A pure state machine: it is given the time, as a duration since any origin, and a seed.
///
/// ```
/// use std::time::Duration;
/// use vez_dispatch::{Hints, Options, Pacer, Verdict};
///
/// let mut pacer = Pacer::new(&Options::default(), 7);
/// let permit = pacer.send(Duration::ZERO);
///
/// let mut hints = Hints::default();
/// hints.retry_after = Some(Duration::from_secs(2));
/// pacer.reply(Duration::from_millis(50), permit, Verdict::Throttled, hints);
/// assert!(pacer.next_send().unwrap() >= Duration::from_secs(2));
/// ```
#[derive(Debug)]
pub struct Pacer {
    pace: Pace,
    ceiling: f64,
    concurrency: usize,
    rng: Rng,
    learner: Option<Learner>,
    /// The learner as it was before the refusals that may still turn out to be their items' own.
    before_lessons: Option<Learner>,
    quota: Quota,
    /// Set while the destination is refusing or down.
    blocked: Option<BlockedPeriod>,
    epoch: u64,
    /// When the latest request was due. The gap to the next request counts from here.
    last_slot: f64,
    held_until: f64,
    sent: u64,
    latest_answered: u64,
    in_flight: usize,
    latency: Option<f64>,
    failures: u32,
}

impl Pacer {
    pub fn new(options: &Options, seed: u64) -> Self {
        let declared = options.rate.filter(|rate| *rate > 0.0).map(|rate| rate * MARGIN);
        let mut rng = Rng::with_seed(seed);
        Self {
            pace: options.pace,
            ceiling: declared.unwrap_or(f64::INFINITY),
            concurrency: options.concurrency.max(1),
            learner: (options.pace == Pace::Auto).then(|| {
                Learner::new(declared.or(options.first_rate.filter(|rate| *rate > 0.0)), rng.fork())
            }),
            before_lessons: None,
            rng,
            quota: Quota::default(),
            blocked: None,
            epoch: 0,
            last_slot: f64::MIN,
            held_until: 0.0,
            sent: 0,
            latest_answered: 0,
            in_flight: 0,
            latency: None,
            failures: 0,
        }
    }

    /// When the next request may leave, possibly in the past. `None` means wait for a reply first.
    pub fn next_send(&self) -> Option<Duration> {
        self.has_room().then(|| Duration::try_from_secs_f64(self.due()).unwrap_or(Duration::MAX))
    }

    /// Records that a request leaves now.
    pub fn send(&mut self, now: Duration) -> Permit {
        let (now, due) = (now.as_secs_f64(), self.due());
        let learnt_gap = self.learner.as_ref().map_or(0.0, |learner| 1.0 / learner.rate());
        let tests_pace = self.blocked.is_none()
            && now - (self.last_slot + learnt_gap) <= 2.0 * TIMER_SLACK + learnt_gap / 4.0;
        self.last_slot = due.clamp(now - TIMER_SLACK, now);
        self.sent += 1;
        let permit = Permit {
            at: now,
            serial: self.sent,
            epoch: self.epoch,
            others: self.in_flight,
            tests_pace,
            is_probe: self.blocked.is_some(),
        };
        self.in_flight += 1;
        if let Some(blocked) = &mut self.blocked {
            blocked.probe(now, &mut self.rng);
        }
        if let Some(learner) = &mut self.learner {
            learner.on_send(now);
        }
        permit
    }

    /// Records the result of a request.
    pub fn reply(&mut self, now: Duration, permit: Permit, verdict: Verdict, hints: Hints) {
        let now = now.as_secs_f64();
        self.land(&permit);
        self.quota.note(now, &permit, &hints);
        match verdict {
            Verdict::Accepted | Verdict::Rejected | Verdict::Postponed | Verdict::Unauthorized => {
                self.on_answer(now, &permit)
            }
            Verdict::Throttled => self.on_refusal(now, &permit, hints.retry_after.is_some()),
            Verdict::Failed => self.on_failure(now, &permit, 1),
            Verdict::Unreachable | Verdict::Unknown => self.on_failure(now, &permit, 2),
        }
        if matches!(verdict, Verdict::Throttled | Verdict::Failed) {
            self.obey(now, &permit, &hints);
        }
    }

    /// Records a refusal that says nothing about the limit.
    pub(crate) fn overlook(&mut self, permit: Permit) {
        self.land(&permit);
        self.blocked.iter_mut().for_each(|blocked| blocked.refused(&permit));
        self.learner.iter_mut().for_each(|learner| learner.on_overlooked(&permit));
    }

    /// A refused item has passed, so the refusals so far came from a limit.
    pub(crate) fn keep_lessons(&mut self) {
        self.before_lessons = None;
    }

    /// Undoes what was learnt since [`Self::keep_lessons`], because an item was at fault.
    pub(crate) fn forget_lessons(&mut self) {
        if let Some((learner, before)) = self.learner.as_mut().zip(self.before_lessons.take()) {
            learner.restore(before);
        }
    }

    fn land(&mut self, permit: &Permit) {
        self.in_flight = self.in_flight.saturating_sub(1);
        self.latest_answered = self.latest_answered.max(permit.serial);
    }

    fn obey(&mut self, now: f64, permit: &Permit, hints: &Hints) {
        if let Some(wait) = hints.retry_after {
            if let Some(blocked) = &mut self.blocked {
                // `Retry-After` is rounded up, so the block surely lasts until one second before.
                blocked.last_refused =
                    blocked.last_refused.max(permit.at + wait.as_secs_f64() - 1.0);
            }
            // Add jitter, so that senders who were told the same time do not all return at once.
            let jitter = self.rng.f64() * (wait.as_secs_f64() * 0.02).min(0.5);
            self.held_until = self.held_until.max(now + wait.as_secs_f64() + jitter);
        }
    }

    pub fn limiter(&self) -> Option<Limiter> {
        self.quota.limiter().or_else(|| self.learner.as_ref()?.limiter())
    }

    /// Since when the destination has accepted nothing, if it is refusing or down.
    pub fn blocked_since(&self) -> Option<Duration> {
        self.blocked.as_ref().map(|blocked| Duration::from_secs_f64(blocked.onset))
    }

    /// Records a failure without counting it against the destination: the item has failed before.
    pub(crate) fn discount(&mut self, now: Duration, permit: Permit, hints: Hints) {
        let failures = std::mem::take(&mut self.failures);
        self.reply(now, permit, Verdict::Failed, hints);
        self.failures = failures;
    }

    fn due(&self) -> f64 {
        let paced = self.last_slot + self.gap();
        let open = self
            .blocked
            .as_ref()
            .and_then(|blocked| blocked.next_probe(self.usual_latency()))
            .map_or(paced, |probe| probe.max(paced));
        open.max(self.held_until).max(self.quota.spent_until(self.sent))
    }

    /// The time between the latest request and the next.
    fn gap(&self) -> f64 {
        let own = match self.pace {
            Pace::Auto => {
                self.learner.as_ref().map_or(0.0, |learner| 1.0 / learner.rate_given(&self.quota))
            }
            Pace::Batch { size, pause } if self.sent.is_multiple_of(size.max(1).into()) => {
                pause.as_secs_f64()
            }
            Pace::Ramp { start, step, cap } => (start.as_secs_f64()
                + step.as_secs_f64() * self.sent.saturating_sub(1) as f64)
                .min(cap.as_secs_f64()),
            Pace::Even | Pace::Batch { .. } => 0.0,
        };
        own.max(1.0 / self.ceiling).max(self.quota.gap())
    }

    /// Whether another request may be in flight. A request that a later one has overtaken counts
    /// only against the concurrency cap, so slow requests do not delay the others.
    fn has_room(&self) -> bool {
        let learnt = self.learner.as_ref();
        if self.in_flight
            >= self.concurrency.min(learnt.and_then(Learner::concurrency).unwrap_or(usize::MAX))
        {
            return false;
        }
        let needed = LEAST_CAP + 2.0 * self.usual_latency() / self.gap().max(f64::EPSILON);
        let may_probe =
            self.blocked.as_ref().is_none_or(|blocked| blocked.next_probe(0.0).is_some());
        may_probe && ((self.sent - self.latest_answered) as f64) < needed
    }

    fn usual_latency(&self) -> f64 {
        self.learner
            .as_ref()
            .map_or(self.latency, Learner::unloaded_latency)
            .unwrap_or(FIRST_LATENCY)
    }

    fn on_answer(&mut self, now: f64, permit: &Permit) {
        let took = now - permit.at;
        self.latency = Some(self.latency.map_or(took, |mean| mean + (took - mean) / 8.0));
        self.failures = 0;
        let opened = self.blocked.take_if(|_| permit.is_probe && permit.epoch == self.epoch);
        let is_current = permit.epoch == self.epoch && self.blocked.is_none();
        self.epoch += u64::from(opened.is_some());
        let Some(learner) = &mut self.learner else { return };
        let pause = match opened {
            Some(blocked) if blocked.is_limit => {
                Some(learner.on_reopening(now, permit.at, &blocked))
            }
            Some(_) => None,
            None => learner.on_accepted(now, permit, is_current),
        };
        if let Some(pause) = pause {
            self.start_epoch(now + pause);
        }
    }

    fn on_refusal(&mut self, now: f64, permit: &Permit, has_wait: bool) {
        self.failures = 0;
        if let Some(learner) = &mut self.learner {
            self.before_lessons.get_or_insert_with(|| learner.beliefs());
            learner.on_refused(permit);
        }
        if let Some(blocked) = &mut self.blocked {
            return blocked.refused(permit);
        }
        if permit.epoch != self.epoch {
            return;
        }
        let gap = self.gap();
        let reaction = match &mut self.learner {
            Some(learner) => learner.on_blocked(now, permit, (1.0 / gap).min(f64::MAX), has_wait),
            None => Reaction::Probe(BlockedPeriod::limit(
                permit,
                now,
                (2.0 * gap).clamp(0.05, 1.0),
                1.0,
            )),
        };
        match reaction {
            Reaction::Pause(pause) => self.start_epoch(now + pause),
            Reaction::Probe(blocked) => self.blocked = Some(blocked),
        }
    }

    fn on_failure(&mut self, now: f64, permit: &Permit, weight: u32) {
        self.failures = self.failures.saturating_add(weight);
        match &mut self.blocked {
            Some(blocked) => blocked.refused(permit),
            None if self.failures >= DOWN_AFTER && permit.epoch == self.epoch => {
                self.blocked = Some(BlockedPeriod::outage(permit, now))
            }
            None => {}
        }
    }

    fn start_epoch(&mut self, resume_at: f64) {
        self.epoch += 1;
        self.held_until = self.held_until.max(resume_at);
    }
}
