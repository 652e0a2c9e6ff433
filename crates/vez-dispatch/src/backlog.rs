//! Items that await another try.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;

use crate::blame::Refusals;

/// While this many wait, no new item is taken, so memory does not grow with the batch.
const MAX_WAITING: usize = 4_096;

/// The first and the longest backoff after a failure.
pub(crate) const AFTER_FAILURE: (Duration, Duration) =
    (Duration::from_millis(500), Duration::from_secs(30));

/// The backoff after a throttle. It is short because the pacer already slows the requests.
pub(crate) const AFTER_THROTTLE: (Duration, Duration) =
    (Duration::from_millis(50), Duration::from_secs(2));

/// An item and its tries so far.
#[derive(Debug)]
pub(crate) struct Job<T> {
    pub item: T,
    /// The item's position in the input.
    pub order: u64,
    pub first_try: Duration,
    pub tries: u32,
    /// The tries that count against `max_attempts`.
    pub failures: u32,
    pub may_have_arrived: bool,
    pub refusals: Refusals,
}

#[derive(Debug)]
pub(crate) struct Backlog<T> {
    by_due: BTreeMap<(Duration, u64), Job<T>>,
    rng: Rng,
}

impl<T> Backlog<T> {
    pub fn new() -> Self {
        Self { by_due: BTreeMap::new(), rng: Rng::new() }
    }

    /// Schedules a retry. The backoff doubles with each `step`, and jitter takes off up to half.
    pub fn add(
        &mut self,
        now: Duration,
        job: Job<T>,
        (first, longest): (Duration, Duration),
        step: u32,
    ) {
        let full = first.saturating_mul(2u32.saturating_pow(step.saturating_sub(1))).min(longest);
        self.by_due.insert((now + full.mul_f64(0.5 + self.rng.f64() / 2.0), job.order), job);
    }

    pub fn next_due(&self) -> Option<Duration> {
        self.by_due.first_key_value().map(|(key, _)| key.0)
    }

    pub fn first(&self) -> Option<&Job<T>> {
        self.by_due.values().next()
    }

    pub fn take_due(&mut self, now: Duration) -> Option<Job<T>> {
        self.by_due.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }

    pub fn is_full(&self) -> bool {
        self.by_due.len() >= MAX_WAITING
    }

    pub fn into_jobs(self) -> impl Iterator<Item = Job<T>> {
        self.by_due.into_values()
    }
}
