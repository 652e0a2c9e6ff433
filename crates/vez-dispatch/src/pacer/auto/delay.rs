//! Detects a receiver that queues requests instead of refusing them.

/// A reply is delayed if it takes longer than `usual * TIMES_USUAL + MORE_THAN_USUAL` seconds.
const TIMES_USUAL: f64 = 1.5;
const MORE_THAN_USUAL: f64 = 0.03;

/// To count as a queue, the delay must last for this many seconds and this many replies in a row.
const MIN_TIME: f64 = 0.5;
const MIN_REPLIES: f64 = 6.0;

#[derive(Debug, Default)]
pub(super) struct DelayWatch {
    mean: Option<f64>,
    /// The lowest that the mean has been.
    pub usual: Option<f64>,
    /// Since when every reply has been delayed, and how many have come after the first.
    streak: Option<(f64, f64)>,
    /// When the latest request that was not delayed left.
    quick_at: f64,
}

pub(super) struct Queue {
    /// Replies a second that leave the queue.
    pub rate: f64,
    pub wait: f64,
}

impl DelayWatch {
    pub fn is_delayed(&self, took: f64) -> bool {
        self.usual.is_some_and(|usual| took > usual * TIMES_USUAL + MORE_THAN_USUAL)
    }

    pub fn note(&mut self, now: f64, took: f64) -> Option<Queue> {
        if !self.is_delayed(took) {
            self.quick_at = self.quick_at.max(now - took);
        } else if now - took + self.usual.unwrap_or(0.0) < self.quick_at {
            // A much later request was answered first. That cannot happen in a queue.
            return None;
        }
        let mean = self.mean.map_or(took, |mean| mean + (took - mean) / 8.0);
        let usual = self.usual.map_or(mean, |usual| usual.min(mean));
        (self.mean, self.usual) = (Some(mean), Some(usual));
        self.streak = self
            .is_delayed(took)
            .then(|| self.streak.map_or((now, 0.0), |(since, replies)| (since, replies + 1.0)));
        let (since, replies) = self
            .streak
            .take_if(|(since, replies)| now - *since >= MIN_TIME && *replies >= MIN_REPLIES)?;
        Some(Queue { rate: replies / (now - since), wait: took - usual })
    }

    pub fn forget_streak(&mut self) {
        self.streak = None;
    }

    /// Takes this latency as the usual one from now on.
    pub fn rebase(&mut self, took: f64) {
        (self.mean, self.usual, self.streak) = (Some(took), Some(took), None);
    }
}
