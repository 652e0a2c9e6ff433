//! When the next request to one destination may leave.
//!
//! Inside, times are seconds since the caller's origin, and rates are requests a second.

mod auto;
mod quota;
mod wall;

use std::time::Duration;

use fastrand::Rng;

use self::auto::{Learner, Reaction};
use self::quota::Quota;
use self::wall::Wall;
use crate::{Hints, Options, Pace, Verdict};

/// The share of a declared or learnt limit that is used. The rest absorbs uneven arrival.
const MARGIN: f64 = 0.98;

/// A request this late is still on schedule, as timers wake about this late. Any later, and the
/// lost time is not made up.
const TIMER_SLACK: f64 = 0.002;

/// Requests that may await a first answer, whatever the pace.
const LEAST_CAP: f64 = 32.0;

/// Assumed until a reply has been timed.
const FIRST_LATENCY: f64 = 0.1;

/// Failures in a row that mean the destination is down. A failed connection counts twice.
const DOWN_AFTER: u32 = 10;

/// What kind of limit the destination seems to have.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Limiter {
    /// Slots return one at a time.
    Bucket { rate: f64 },
    /// Slots return together.
    Window { rate: f64, length: Duration },
    /// It makes requests wait instead of refusing them.
    Delay { rate: f64 },
    /// It takes so many requests at once.
    Concurrency { requests: usize },
    /// Its headers state the limit. The rate is absent until its window is known.
    Advertised { rate: Option<f64> },
}

/// A request in flight. Give it back to [`Pacer::reply`].
#[derive(Debug)]
#[must_use]
pub struct Ticket {
    at: f64,
    serial: u64,
    /// Replies to requests from before the latest change of course say nothing new about it.
    epoch: u64,
    /// How many others were in flight when it left.
    beside: usize,
    /// Whether the learnt pace was what held it back, and so is shown to be safe if it is accepted.
    tests_pace: bool,
    is_probe: bool,
}

impl Ticket {
    /// Whether it was sent to see if a destination that had stopped accepting has started again.
    pub fn is_probe(&self) -> bool {
        self.is_probe
    }
}

/// A pure state machine: it is given the time, as a duration since any origin, and a seed.
///
/// ```
/// use std::time::Duration;
/// use vez_dispatch::{Hints, Options, Pacer, Verdict};
///
/// let mut pacer = Pacer::new(&Options::default(), 7);
/// let ticket = pacer.send(Duration::ZERO);
///
/// let mut hints = Hints::default();
/// hints.retry_after = Some(Duration::from_secs(2));
/// pacer.reply(Duration::from_millis(50), ticket, Verdict::Throttled, hints);
/// assert!(pacer.next_send().unwrap() >= Duration::from_secs(2));
/// ```
#[derive(Debug)]
pub struct Pacer {
    pace: Pace,
    ceiling: f64,
    concurrency: usize,
    rng: Rng,
    learner: Option<Learner>,
    quota: Quota,
    /// Set while the destination is refusing or down.
    wall: Option<Wall>,
    epoch: u64,
    /// When the latest request was due, from which the next is spaced.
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
            rng,
            quota: Quota::default(),
            wall: None,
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

    /// When the next request may leave, which may be in the past; `None` until a reply has come.
    pub fn next_send(&self) -> Option<Duration> {
        self.has_room().then(|| Duration::try_from_secs_f64(self.due()).unwrap_or(Duration::MAX))
    }

    /// Records that a request leaves now.
    pub fn send(&mut self, now: Duration) -> Ticket {
        let (now, due) = (now.as_secs_f64(), self.due());
        let learnt_gap = self.learner.as_ref().map_or(0.0, |learner| 1.0 / learner.rate());
        let tests_pace = self.wall.is_none()
            && now - (self.last_slot + learnt_gap) <= 2.0 * TIMER_SLACK + learnt_gap / 4.0;
        self.last_slot = due.clamp(now - TIMER_SLACK, now);
        self.sent += 1;
        let ticket = Ticket {
            at: now,
            serial: self.sent,
            epoch: self.epoch,
            beside: self.in_flight,
            tests_pace,
            is_probe: self.wall.is_some(),
        };
        self.in_flight += 1;
        if let Some(wall) = &mut self.wall {
            wall.probe(now, &mut self.rng);
        }
        if let Some(learner) = &mut self.learner {
            learner.on_send(now);
        }
        ticket
    }

    /// Records what came of a request.
    pub fn reply(&mut self, now: Duration, ticket: Ticket, verdict: Verdict, hints: Hints) {
        let now = now.as_secs_f64();
        self.in_flight = self.in_flight.saturating_sub(1);
        self.latest_answered = self.latest_answered.max(ticket.serial);
        self.quota.note(now, &ticket, &hints);
        match verdict {
            Verdict::Accepted | Verdict::Rejected | Verdict::Postponed | Verdict::Unauthorized => {
                self.on_answer(now, &ticket)
            }
            Verdict::Throttled => self.on_refusal(now, &ticket, hints.retry_after.is_some()),
            Verdict::Failed => self.on_failure(now, &ticket, 1),
            Verdict::Unreachable | Verdict::Unknown => self.on_failure(now, &ticket, 2),
        }
        if let Some(wait) = hints.retry_after {
            if let Some(wall) = &mut self.wall {
                // The wait was rounded up to a second, and the wall stands for the rest of it.
                wall.last_refused = wall.last_refused.max(ticket.at + wait.as_secs_f64() - 1.0);
            }
            // A little more, so that senders who were told the same time do not return as one.
            let jitter = self.rng.f64() * (wait.as_secs_f64() * 0.02).min(0.5);
            self.held_until = self.held_until.max(now + wait.as_secs_f64() + jitter);
        }
    }

    pub fn limiter(&self) -> Option<Limiter> {
        self.quota.limiter().or_else(|| self.learner.as_ref()?.limiter())
    }

    /// Since when the destination has accepted nothing, if it is refusing or down.
    pub fn blocked_since(&self) -> Option<Duration> {
        self.wall.as_ref().map(|wall| Duration::from_secs_f64(wall.onset))
    }

    /// Takes back a request whose failure says nothing of the destination, since that same item
    /// has failed before.
    pub(crate) fn discount(&mut self, now: Duration, ticket: Ticket, hints: Hints) {
        let failures = std::mem::take(&mut self.failures);
        self.reply(now, ticket, Verdict::Failed, hints);
        self.failures = failures;
    }

    fn due(&self) -> f64 {
        let paced = self.last_slot + self.gap();
        let open = self
            .wall
            .as_ref()
            .and_then(|wall| wall.next_probe(self.usual_latency()))
            .map_or(paced, |probe| probe.max(paced));
        open.max(self.held_until).max(self.quota.spent_until(self.sent))
    }

    /// The time between the latest request and the next.
    fn gap(&self) -> f64 {
        let own = match self.pace {
            Pace::Auto => {
                self.learner.as_ref().map_or(0.0, |learner| 1.0 / learner.rate_beside(&self.quota))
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

    /// Requests that a later one has overtaken do not count against what the pace needs, so slow
    /// ones never hold up the rest.
    fn has_room(&self) -> bool {
        let learnt = self.learner.as_ref();
        if self.in_flight
            >= self.concurrency.min(learnt.and_then(Learner::concurrency).unwrap_or(usize::MAX))
        {
            return false;
        }
        let needed = LEAST_CAP + 2.0 * self.usual_latency() / self.gap().max(f64::EPSILON);
        let may_probe = self.wall.as_ref().is_none_or(|wall| wall.next_probe(0.0).is_some());
        may_probe && ((self.sent - self.latest_answered) as f64) < needed
    }

    fn usual_latency(&self) -> f64 {
        self.learner
            .as_ref()
            .map_or(self.latency, Learner::unloaded_latency)
            .unwrap_or(FIRST_LATENCY)
    }

    fn on_answer(&mut self, now: f64, ticket: &Ticket) {
        let took = now - ticket.at;
        self.latency = Some(self.latency.map_or(took, |mean| mean + (took - mean) / 8.0));
        self.failures = 0;
        let opened = self.wall.take_if(|_| ticket.is_probe && ticket.epoch == self.epoch);
        let is_current = ticket.epoch == self.epoch && self.wall.is_none();
        self.epoch += u64::from(opened.is_some());
        let Some(learner) = &mut self.learner else { return };
        let pause = match opened {
            Some(wall) if wall.is_limit => Some(learner.on_reopening(now, ticket.at, &wall)),
            Some(_) => None,
            None => learner.on_accepted(now, ticket, is_current),
        };
        if let Some(pause) = pause {
            self.change_course(now + pause);
        }
    }

    fn on_refusal(&mut self, now: f64, ticket: &Ticket, has_wait: bool) {
        self.failures = 0;
        if let Some(learner) = &mut self.learner {
            learner.on_refused(ticket);
        }
        if let Some(wall) = &mut self.wall {
            return wall.refused(ticket);
        }
        if ticket.epoch != self.epoch {
            return;
        }
        let gap = self.gap();
        let reaction = match &mut self.learner {
            Some(learner) => learner.on_wall(now, ticket, (1.0 / gap).min(f64::MAX), has_wait),
            None => Reaction::Probe(Wall::limit(ticket, now, (2.0 * gap).clamp(0.05, 1.0), 1.0)),
        };
        match reaction {
            Reaction::Pause(pause) => self.change_course(now + pause),
            Reaction::Probe(wall) => self.wall = Some(wall),
        }
    }

    fn on_failure(&mut self, now: f64, ticket: &Ticket, weight: u32) {
        self.failures = self.failures.saturating_add(weight);
        match &mut self.wall {
            Some(wall) => wall.refused(ticket),
            None if self.failures >= DOWN_AFTER && ticket.epoch == self.epoch => {
                self.wall = Some(Wall::outage(ticket, now))
            }
            None => {}
        }
    }

    fn change_course(&mut self, resume_at: f64) {
        self.epoch += 1;
        self.held_until = self.held_until.max(resume_at);
    }
}
