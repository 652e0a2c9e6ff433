//! Drives a pacer on tokio: takes items, sends them, and retries those that can be retried.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::backlog::{AFTER_FAILURE, AFTER_THROTTLE, Backlog, Job};
use crate::blame::{Blame, Cause, Refusals};
use crate::{Attempt, Finished, Hints, Limiter, Options, Outcome, Pacer, Permit, Verdict};

/// This many refusals of the credentials in a row mean that the credentials are wrong.
const UNAUTHORIZED_RUN: usize = 5;

/// Sleeps are cut to this, since a wait of years would overflow the clock.
const LONGEST_SLEEP: Duration = Duration::from_secs(60 * 60);

/// Why a dispatcher stopped before the end of its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Halt {
    /// [`Dispatcher::stop`] was called.
    Asked,
    /// The destination accepted nothing for [`Options::give_up_after`].
    Down,
    Unauthorized,
}

/// Counts of tries, and what is known of the destination.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The tries that have finished.
    pub tries: u64,
    pub throttled: u64,
    /// The tries that were neither accepted nor throttled.
    pub errors: u64,
    pub in_flight: usize,
    pub limiter: Option<Limiter>,
    /// Whether the destination is refusing or down, and being probed.
    pub is_blocked: bool,
}

/// Sends a channel's items to one destination. Tries start only while [`Self::next`] is awaited.
pub struct Dispatcher<T, R, F> {
    options: Options,
    send: F,
    pacer: Pacer,
    blame: Blame,
    origin: Instant,
    input: mpsc::Receiver<T>,
    has_input: bool,
    /// The next new item. It is taken early, so that the timer runs only when there is work.
    upcoming: Option<Job<T>>,
    taken: u64,
    backlog: Backlog<T>,
    in_flight: JoinSet<Flight<T, R>>,
    /// Items whose credentials were refused, with when each left and its reply. They fail only if
    /// a later request shows that the credentials were not the cause.
    unauthorized: Vec<(Duration, Job<T>, R)>,
    finished: VecDeque<Finished<T, R>>,
    progress: Progress,
    halt: Option<Halt>,
}

struct Flight<T, R> {
    job: Job<T>,
    permit: Permit,
    left_at: Duration,
    attempt: Attempt<R>,
}

impl<T, R, F, A> Dispatcher<T, R, F>
where
    T: Send + 'static,
    R: Send + 'static,
    F: FnMut(&T) -> A,
    A: Future<Output = Attempt<R>> + Send + 'static,
{
    /// `send` is called at the moment of each try, and its future runs as a task. It should have a
    /// timeout of its own, and give [`Verdict::Unknown`] when that passes.
    pub fn new(options: Options, items: mpsc::Receiver<T>, send: F) -> Self {
        Self {
            pacer: Pacer::new(&options, fastrand::u64(..)),
            blame: Blame::default(),
            options,
            send,
            origin: Instant::now(),
            input: items,
            has_input: true,
            upcoming: None,
            taken: 0,
            backlog: Backlog::new(),
            in_flight: JoinSet::new(),
            unauthorized: Vec::new(),
            finished: VecDeque::new(),
            progress: Progress::default(),
            halt: None,
        }
    }

    /// Returns the next item to finish, in any order. `None` once the channel has closed and all
    /// items have finished, or after a halt once nothing is in flight. It is safe to cancel.
    pub async fn next(&mut self) -> Option<Finished<T, R>> {
        loop {
            if let Some(finished) = self.finished.pop_front() {
                return Some(finished);
            }
            let wake_at = self.start_due();
            let wants_item = self.halt.is_none()
                && self.has_input
                && self.upcoming.is_none()
                && !self.backlog.is_full();
            let wake = self.origin
                + wake_at.unwrap_or_default().min(self.origin.elapsed() + LONGEST_SLEEP);
            tokio::select! {
                biased;
                Some(landed) = self.in_flight.join_next() => match landed {
                    Ok(flight) => self.land(flight),
                    Err(error) => std::panic::resume_unwind(error.try_into_panic().ok()?),
                },
                item = self.input.recv(), if wants_item => self.take(item),
                () = sleep_until(wake), if wake_at.is_some() => {}
                else => return self.last_unauthorized(),
            }
        }
    }

    /// Starts no more tries. Those in flight still finish through [`Self::next`].
    pub fn stop(&mut self) {
        self.halt.get_or_insert(Halt::Asked);
    }

    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    pub fn progress(&self) -> Progress {
        Progress {
            in_flight: self.in_flight.len(),
            limiter: self.pacer.limiter(),
            is_blocked: self.pacer.blocked_since().is_some(),
            ..self.progress
        }
    }

    /// The items that were taken and did not finish, in their order, and the channel with the rest.
    /// Tries that are still in flight are abandoned with their items.
    pub fn into_unsent(self) -> (Vec<T>, mpsc::Receiver<T>) {
        let parked = self.unauthorized.into_iter().map(|(_, job, _)| job);
        let mut jobs: Vec<Job<T>> =
            self.backlog.into_jobs().chain(parked).chain(self.upcoming).collect();
        jobs.sort_by_key(|job| job.order);
        (jobs.into_iter().map(|job| job.item).collect(), self.input)
    }

    fn take(&mut self, item: Option<T>) {
        self.has_input = item.is_some();
        self.taken += 1;
        self.upcoming = item.map(|item| Job {
            item,
            order: self.taken,
            first_try: Duration::ZERO,
            tries: 0,
            failures: 0,
            may_have_arrived: false,
            refusals: Refusals::default(),
        });
    }

    /// Starts the tries that the pacer allows, retries first. Returns when the next one can start.
    fn start_due(&mut self) -> Option<Duration> {
        loop {
            let (now, allowed_at) =
                (self.origin.elapsed(), self.pacer.next_send().filter(|_| self.halt.is_none())?);
            let ready_at = if self.upcoming.is_some() {
                allowed_at
            } else {
                self.backlog.next_due()?.max(allowed_at)
            };
            if ready_at > now {
                return Some(ready_at);
            }
            let prefers_new = self.prefers_new();
            let mut job = self
                .upcoming
                .take_if(|_| prefers_new)
                .or_else(|| self.backlog.take_due(now))
                .or_else(|| self.upcoming.take())?;
            job.first_try = if job.tries == 0 { now } else { job.first_try };
            job.tries += 1;
            self.blame.sent(job.refusals);
            let (permit, attempt) = (self.pacer.send(now), (self.send)(&job.item));
            self.in_flight
                .spawn(async move { Flight { attempt: attempt.await, job, permit, left_at: now } });
        }
    }

    /// An item that failed before may itself be the problem. A new one shows whether it is.
    fn prefers_new(&self) -> bool {
        self.backlog.first().is_some_and(|job| {
            let has_failed = job.failures > 0 || job.tries > 1 && !job.refusals.any();
            self.blame.needs_others_before(job.refusals)
                || has_failed && self.pacer.blocked_since().is_some()
        })
    }

    fn land(&mut self, Flight { mut job, permit, left_at, attempt }: Flight<T, R>) {
        let (now, verdict, was_probe) = (self.origin.elapsed(), attempt.verdict, permit.is_probe());
        self.progress.tries += 1;
        self.progress.throttled += u64::from(verdict == Verdict::Throttled);
        self.progress.errors +=
            u64::from(!matches!(verdict, Verdict::Accepted | Verdict::Throttled));
        let cause = self.tell_pacer(now, &mut job, permit, (verdict, attempt.hints));
        if self
            .pacer
            .blocked_since()
            .is_some_and(|since| now.saturating_sub(since) >= self.options.give_up_after)
        {
            self.halt.get_or_insert(Halt::Down);
        }

        job.refusals.had_wait = attempt.hints.retry_after.is_some();
        job.may_have_arrived |= verdict == Verdict::Unknown;
        match verdict {
            Verdict::Accepted | Verdict::Rejected => {
                let earlier =
                    self.unauthorized.extract_if(.., |(refused_at, ..)| *refused_at <= left_at);
                self.finished.extend(earlier.map(|(_, job, reply)| job.finish(false, reply)));
                self.finished.push_back(job.finish(verdict == Verdict::Accepted, attempt.reply));
            }
            Verdict::Unauthorized => {
                self.unauthorized.push((left_at, job, attempt.reply));
                if self.unauthorized.len() >= UNAUTHORIZED_RUN {
                    self.halt.get_or_insert(Halt::Unauthorized);
                }
            }
            Verdict::Unknown if !self.options.idempotent => {
                self.finished.push_back(job.finish(false, attempt.reply))
            }
            // The pacer did not take this wait, so the item does.
            Verdict::Throttled if cause != Some(Cause::Limit) => {
                let after = now + attempt.hints.retry_after.unwrap_or_default();
                self.retry(after, job, attempt.reply, cause != Some(Cause::Unclear))
            }
            // Neither a throttle nor an outage is the item's fault.
            Verdict::Throttled => self.retry(now, job, attempt.reply, false),
            Verdict::Unreachable => self.retry(now, job, attempt.reply, !was_probe),
            Verdict::Failed | Verdict::Postponed | Verdict::Unknown => {
                self.retry(now, job, attempt.reply, true)
            }
        }
    }

    /// Returns the cause of a throttle.
    fn tell_pacer(
        &mut self,
        now: Duration,
        job: &mut Job<T>,
        permit: Permit,
        (verdict, hints): (Verdict, Hints),
    ) -> Option<Cause> {
        if matches!(verdict, Verdict::Accepted | Verdict::Rejected) {
            self.blame.answered(job.refusals);
            if job.refusals.any() {
                self.pacer.keep_lessons();
            }
        }
        let is_blocked = self.pacer.blocked_since().is_some() || permit.is_probe();
        let cause = (verdict == Verdict::Throttled)
            .then(|| self.blame.refused(&mut job.refusals, is_blocked));
        match cause {
            None if verdict == Verdict::Failed && job.failures > 0 => {
                self.pacer.discount(now, permit, hints)
            }
            None | Some(Cause::Limit) => self.pacer.reply(now, permit, verdict, hints),
            Some(Cause::Unclear | Cause::Item) => self.pacer.overlook(permit),
        }
        if cause == Some(Cause::Item) {
            self.pacer.forget_lessons();
        }
        cause
    }

    fn retry(&mut self, now: Duration, mut job: Job<T>, reply: R, counts: bool) {
        job.failures += u32::from(counts);
        if job.failures >= self.options.max_attempts.max(1)
            || now.saturating_sub(job.first_try) >= self.options.deadline
        {
            return self.finished.push_back(job.finish(false, reply));
        }
        let (backoff, step) = if counts {
            (AFTER_FAILURE, job.failures)
        } else {
            (AFTER_THROTTLE, job.tries - job.failures)
        };
        self.backlog.add(now, job, backoff, step);
    }

    /// At the input's end, one refusal of the credentials fails its item. Several cause a halt.
    fn last_unauthorized(&mut self) -> Option<Finished<T, R>> {
        if self.unauthorized.len() > 1 {
            self.halt.get_or_insert(Halt::Unauthorized);
        }
        let (_, job, reply) = self.unauthorized.pop_if(|_| self.halt.is_none())?;
        Some(job.finish(false, reply))
    }
}

impl<T> Job<T> {
    fn finish<R>(self, was_accepted: bool, reply: R) -> Finished<T, R> {
        let outcome = match (was_accepted, self.may_have_arrived) {
            (true, _) => Outcome::Sent,
            (false, true) => Outcome::Unknown,
            (false, false) => Outcome::Failed,
        };
        Finished { item: self.item, outcome, attempts: self.tries, reply }
    }
}

impl<T, R, F> fmt::Debug for Dispatcher<T, R, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Dispatcher")
            .field("progress", &self.progress)
            .field("halt", &self.halt)
            .finish_non_exhaustive()
    }
}
