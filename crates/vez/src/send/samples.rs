//! A run's counts at one instant.

use std::time::Instant;

use super::run::RunState;

#[derive(Clone, Copy)]
pub struct Sample {
    pub at: Instant,
    pub ended: u64,
    pub tries: u64,
    pub throttled: u64,
    pub errors: u64,
}

impl Sample {
    pub fn of(state: &RunState) -> Self {
        let sum =
            |count: fn(&vez_dispatch::Progress) -> u64| state.progress.values().map(count).sum();
        Self {
            at: Instant::now(),
            ended: state.state_file.totals().ended(),
            tries: sum(|progress| progress.tries),
            throttled: sum(|progress| progress.throttled),
            errors: sum(|progress| progress.errors),
        }
    }

    /// Lines a second, and the percentages of tries that were throttled and that failed.
    pub fn since(self, earlier: Self) -> (f64, f64, f64) {
        let share = |count: u64| 100.0 * count as f64 / (self.tries - earlier.tries).max(1) as f64;
        let pace =
            (self.ended - earlier.ended) as f64 / (self.at - earlier.at).as_secs_f64().max(0.001);
        (pace, share(self.throttled - earlier.throttled), share(self.errors - earlier.errors))
    }
}
