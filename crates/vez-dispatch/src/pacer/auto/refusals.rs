//! Estimates the limit from a refusal and from the opening after it.
//!
//! When the evidence is unclear, the higher estimate is used. One that is too high costs a refusal
//! or two and is corrected at once. One that is too low wastes time while the rate slowly rises.

use super::learner::{Kind, Learner, MAX_RATE, MIN_RATE, Phase, Run};
use super::naming::Name;
use crate::pacer::blocked::BlockedPeriod;
use crate::pacer::permit::{MARGIN, Permit};

/// A blocked period that misses this many slots means a window, not a token bucket.
const SLOTS_TOGETHER: f64 = 1.5;

/// So many are needed to doubt a bucket that was already found.
const SURELY_TOGETHER: f64 = 6.0;

/// A cycle shorter than this is not a window, but a token bucket that refilled during a rest.
const SHORTEST_WINDOW: f64 = 0.55;

/// The longest rest after the first refusal. It is short because a small bucket needs no rest.
const FIRST_REST: f64 = 0.8;

/// `Retry-After` is rounded up to a second, which hides the opening of a window shorter than this.
const HIDDEN_BY_ROUNDING: f64 = 5.0;

/// Slots go unused during a `Retry-After`, so the count is too low. Keep at least this share of the
/// rate.
const AFTER_NAMED_WAIT: f64 = 0.85;

/// A rate that was accepted for this many seconds was not just a burst.
const KEPT_UP: f64 = 3.0;

/// Caps the rest after a climb, because the climb itself may have lasted for hours.
const LONGEST_REST: f64 = 10.0;

/// This many requests are too few to estimate a rate from.
const FEW: f64 = 3.0;

/// Caps remeasuring, because a bucket shared with other senders can keep looking like a window.
const MAX_REMEASURES: u32 = 3;

pub(in crate::pacer) enum Reaction {
    /// Continue at the new rate after this many seconds.
    Pause(f64),
    Probe(BlockedPeriod),
}

/// The time from one opening to the next, and the requests accepted in it.
struct Cycle {
    opened: f64,
    got: f64,
    span: f64,
    came_together: bool,
}

impl Learner {
    /// Handles the first refusal of a run that was sending at `rate`.
    pub fn on_blocked(&mut self, now: f64, permit: &Permit, rate: f64, has_wait: bool) -> Reaction {
        let began = self.run.began.unwrap_or(permit.at);
        let got = self.history.accepted(began, permit.at);
        (self.run.final_rate, self.run.had_wait, self.run.onset) = (rate, has_wait, permit.at);
        self.before_delay = None;
        let sustained = if self.is_cruising() { rate * self.latency() } else { 0.0 };
        let was_capped = self.crowding.cap().is_some();
        if self.crowding.explains(permit.others, sustained) {
            self.end_run();
            self.naming.vote(Name::Concurrency);
            if was_capped {
                return Reaction::Pause(0.0);
            }
            self.found = self.found.map(|(kind, limit)| (kind, limit.min(rate)));
            // Test with a higher rate: once empty, a real cap accepts its full number at once.
            self.rate = (4.0 * rate).min(MAX_RATE);
            return Reaction::Pause(self.latency());
        }
        if let Some((kind, limit)) = self.found.filter(|_| was_capped) {
            self.end_run();
            self.cruise(kind, limit, 0.0);
            return Reaction::Pause(2.0 / limit);
        }
        // Probe less often when the quota is small, so that probes stay a small share of requests.
        let precision = (30.0 / got.max(1.0)).clamp(0.1, 0.65);
        let probe = |gap: f64, began: f64| {
            BlockedPeriod::limit(permit, now, gap.max(2.2 / rate).max(0.02), precision)
                .after_run_from(began)
        };
        Reaction::Probe(match (self.phase, self.found) {
            (Phase::Climb, _) => {
                probe(0.12, began).not_before(permit.at + (permit.at - began).min(FIRST_REST))
            }
            (_, Some((Kind::Window { length, .. }, _))) => {
                probe(0.02 * length, began.max(permit.at - length))
            }
            (Phase::Measure { .. }, _) => probe(0.05 * (permit.at - began).min(2.0), began),
            // A token bucket refills soon, so a short pause is enough and no probe is needed.
            _ if got >= FEW && !has_wait => {
                let limit = self.bucket_rate();
                self.end_run();
                self.cruise(Kind::Bucket, limit, 0.0);
                return Reaction::Pause(1.0 / limit);
            }
            _ => probe(0.0, began),
        })
    }

    /// Handles an accepted probe that left at `probed_at`. Returns the seconds to rest.
    pub fn on_reopening(&mut self, now: f64, probed_at: f64, blocked: &BlockedPeriod) -> f64 {
        let is_brief =
            self.history.accepted(self.run.began.unwrap_or(blocked.onset), blocked.onset) <= FEW;
        // Only the last probe's slot came back early, so this is still the same blocked period.
        if is_brief && self.previous.0.had_rest {
            (self.run, self.phase) = (Run { had_rest: false, ..self.previous.0 }, self.previous.1);
        }
        let opened = (blocked.last_refused + probed_at) / 2.0;
        let (cycle, (before, phase_before)) = (self.cycle(blocked, opened), self.previous);
        match self.phase {
            Phase::Climb => self.start_measuring(blocked, opened),
            // Rest again: only the climb's slow start has left the window, or the bucket is large.
            Phase::Measure { quota, .. }
                if phase_before == Phase::Climb
                    && !self.run.had_rest
                    && cycle.got < quota / 4.0 =>
            {
                self.end_run();
                self.run.had_rest = true;
                (before.onset - before.began.unwrap_or(before.onset)).min(LONGEST_REST)
            }
            // A bucket never blocks for several slots just after a long run, so measure again.
            Phase::Cruise { .. }
                if is_brief
                    && self.remeasures < MAX_REMEASURES
                    && self.is_unlike_a_bucket(blocked) =>
            {
                let (rate, span) = (before.final_rate, opened - before.onset);
                self.end_run();
                self.remeasures += 1;
                (self.phase, self.rate, self.run.began) =
                    (Phase::Measure { quota: rate * span, span }, rate, Some(opened));
                0.0
            }
            _ => {
                let ((kind, limit), run) = (self.judge(&cycle, blocked, is_brief), self.run);
                self.end_run();
                self.run.began = Some(opened);
                self.cruise(
                    kind,
                    limit.min(run.final_rate),
                    if run.had_wait { now - blocked.onset } else { 0.0 },
                );
                0.0
            }
        }
    }

    /// Estimates the kind of limit and its rate from the cycle that has just ended.
    fn judge(&self, cycle: &Cycle, blocked: &BlockedPeriod, is_brief: bool) -> (Kind, f64) {
        let Run { final_rate, had_wait, .. } = self.run;
        let is_one_cycle = !matches!(self.phase, Phase::Cruise { steps, .. } if steps >= 1.0);
        let whole_window =
            (Kind::Window { length: cycle.span, quota: cycle.got }, cycle.got / cycle.span);
        let Some((window @ Kind::Window { length, quota }, _)) =
            self.found.filter(|_| self.is_cruising())
        else {
            return match self.phase {
                Phase::Cruise { .. } if cycle.came_together && is_one_cycle && !is_brief => {
                    whole_window
                }
                Phase::Cruise { .. } => (Kind::Bucket, self.bucket_rate()),
                _ if cycle.came_together => whole_window,
                _ if had_wait => (Kind::Bucket, whole_window.1.max(0.75 * final_rate)),
                _ => (Kind::Bucket, whole_window.1.max(0.3 * final_rate)),
            };
        };
        let end = if had_wait { blocked.last_refused } else { cycle.opened };
        let recent = self.history.accepted(end - length, blocked.last_refused) / length;
        let is_same_quota = (0.7..1.3).contains(&(cycle.got / quota));
        // The earlier measurement may have begun in the middle of a window, and counted too few.
        let is_fuller = cycle.got > quota && is_one_cycle && self.confirmations == 0;
        if had_wait && length < HIDDEN_BY_ROUNDING {
            (window, recent.max(AFTER_NAMED_WAIT * final_rate))
        } else if cycle.came_together && (is_same_quota || is_fuller) {
            whole_window
        } else if recent < 0.05 * final_rate {
            // Almost nothing accepted in a whole window means an outage, not a lower limit.
            (window, 0.85 * final_rate)
        } else {
            (window, recent.max(0.35 * final_rate))
        }
    }

    fn cycle(&self, blocked: &BlockedPeriod, opened: f64) -> Cycle {
        let (began, onset) = (self.run.began.unwrap_or(blocked.onset), self.run.onset);
        let (got, span) =
            (self.history.accepted(began, blocked.last_refused), (opened - began).max(1e-3));
        let missed = self.slots_missed(onset, blocked, got / span);
        // A window accepts at most twice its quota within its length. More means it was an outage.
        let is_outage =
            self.is_cruising() && self.history.accepted(onset - span, onset) > 2.2 * got;
        let came_together = missed >= SLOTS_TOGETHER && span >= SHORTEST_WINDOW && !is_outage;
        Cycle { opened, got, span, came_together }
    }

    /// The slots that a bucket with this `rate` would have refilled between `onset` and the last
    /// refusal, minus a few for each request that was accepted in that time.
    fn slots_missed(&self, onset: f64, blocked: &BlockedPeriod, rate: f64) -> f64 {
        (blocked.last_refused - onset) * rate
            - 2.5 * self.history.accepted(onset, blocked.last_refused)
    }

    fn is_unlike_a_bucket(&self, blocked: &BlockedPeriod) -> bool {
        let Run { began, onset, final_rate, .. } = self.previous.0;
        let missed = self.slots_missed(onset, blocked, final_rate);
        self.history.accepted(began.unwrap_or(onset), onset) > 3.0 * FEW
            && missed >= SURELY_TOGETHER
            && !matches!(self.found, Some((Kind::Window { .. }, _)))
    }

    /// Returns the seconds to rest. If the blocked period outlasted the first rest, the climb's
    /// requests must leave a sliding window first, or their uneven pace would distort the result.
    fn start_measuring(&mut self, blocked: &BlockedPeriod, opened: f64) -> f64 {
        let began = self.run.began.unwrap_or(blocked.onset);
        let climbed = blocked.onset - began;
        let was_blocked = blocked.probes > 1
            || self.run.had_wait && blocked.last_refused - blocked.onset > FIRST_REST / 2.0;
        let end = if was_blocked { opened } else { blocked.last_refused };
        let span =
            (end - blocked.onset + 1.8 * self.climb_time(climbed)).min(end - began).max(1e-3);
        let (quota, final_rate) =
            (self.history.accepted(end - span, blocked.last_refused), self.run.final_rate);
        self.end_run();
        if quota < 1.0 {
            return 0.0;
        }
        (self.phase, self.rate) =
            (Phase::Measure { quota, span }, (1.05 * quota / span).min(final_rate).max(MIN_RATE));
        self.run.had_rest = was_blocked;
        if was_blocked { climbed.min(opened - blocked.onset).min(LONGEST_REST) } else { 0.0 }
    }

    /// A bucket is empty at each refusal, so the requests accepted between two refusals equal its
    /// refill. The count is too low if the bucket overflowed, as in a long run or a `Retry-After`.
    fn bucket_rate(&self) -> f64 {
        let (previous, run) = (self.previous.0, self.run);
        let refilled = (self.history.accepted(previous.onset, run.onset) + 0.5)
            / (run.onset - previous.onset).max(1e-3);
        let floor = match self.phase {
            Phase::Cruise { steps, .. } if steps >= 1.0 => 0.85,
            _ if previous.had_wait => AFTER_NAMED_WAIT,
            _ => 0.5,
        };
        // When a refusal costs a wait, do not drop below a rate that was recently sustained.
        let kept_up = if run.had_wait {
            self.history.accepted(run.onset - KEPT_UP, run.onset) / KEPT_UP
        } else {
            0.0
        };
        refilled.max(floor * run.final_rate).max(kept_up * MARGIN).min(run.final_rate)
    }
}
