//! How many requests got through in any recent stretch of time.

/// Beyond this many points, the older half is thinned, so memory is constant.
const MAX_POINTS: usize = 4_096;

/// Events closer together than this share a point.
const GRAIN: f64 = 0.002;

/// By the time that they left. A request that has not been refused counts as accepted.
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

/// Points of a time, and the count of events up to the next point.
#[derive(Debug, Default)]
pub(super) struct Counts(Vec<(f64, f64)>);

impl Counts {
    pub fn add(&mut self, at: f64) {
        match self.0.last_mut() {
            Some((last, count)) if at < *last + GRAIN => *count += 1.0,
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

    /// Both ends included.
    pub fn between(&self, from: f64, to: f64) -> f64 {
        let before = |points: usize| points.checked_sub(1).map_or(0.0, |last| self.0[last].1);
        before(self.0.partition_point(|point| point.0 <= to))
            - before(self.0.partition_point(|point| point.0 < from))
    }
}
