//! Counts the requests that were accepted in any recent period.

/// Above this many points, every second point of the older half is dropped, to bound memory.
const MAX_POINTS: usize = 4_096;

/// Events closer together than this share a point.
const RESOLUTION: f64 = 0.002;

/// Requests by the time that they left. A request counts as accepted until it is refused.
#[derive(Debug, Default)]
pub(super) struct History {
    pub sent: Counts,
    pub refused: Counts,
}

impl History {
    pub fn accepted(&self, from: f64, to: f64) -> f64 {
        (self.sent.between(from, to) - self.refused.between(from, to)).max(0.0)
    }
}

/// Each point is a time, and the running total of events before the next point.
#[derive(Debug, Default)]
pub(super) struct Counts(Vec<(f64, f64)>);

impl Counts {
    pub fn add(&mut self, at: f64) {
        match self.0.last_mut() {
            Some((last, count)) if at < *last + RESOLUTION => *count += 1.0,
            _ => self.0.push((at, self.total() + 1.0)),
        }
        if self.0.len() > MAX_POINTS {
            let mut index = 0;
            self.0.retain(|_| {
                index += 1;
                index > MAX_POINTS / 2 || index % 2 == 0
            });
        }
    }

    pub fn total(&self) -> f64 {
        self.0.last().map_or(0.0, |point| point.1)
    }

    /// The number of events from `from` to `to`, both included.
    pub fn between(&self, from: f64, to: f64) -> f64 {
        let before = |points: usize| points.checked_sub(1).map_or(0.0, |last| self.0[last].1);
        before(self.0.partition_point(|point| point.0 <= to))
            - before(self.0.partition_point(|point| point.0 < from))
    }
}
