//! Makes visitors' requests wait outside a sale, so that checkouts do not wait behind them.
//!
//! Only a few hundred requests are admitted at a time. The rest wait here, and not in the runtime's
//! queue or the sale's inbox, which payments also use.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep};

use crate::EngineError;

/// Enough requests to share one flush well, and few enough to serve in about 10 ms.
const PERMITS: usize = 512;

/// A refusal costs almost as much as an answer. Delaying it limits the load from a client that
/// retries at once.
const HOLD_REFUSAL: Duration = Duration::from_secs(2);

/// With this many requests waiting, the sale is overloaded, and tells visitors to poll less often.
const STRAIN: usize = 2_048;

/// The poll interval during overload, in percent of the usual interval.
const FULL_STRETCH: u64 = 300;

/// The poll interval returns to normal over this time. A change takes a whole interval to reach
/// every visitor, so a faster return would oscillate.
const RELAX_MS: u64 = 180_000;

/// Reads are refused first: a refused poll loses only seconds, but a refused join loses its rank.
#[derive(Clone, Copy, Debug)]
pub enum RequestKind {
    Read,
    Write,
}

impl RequestKind {
    fn most_waiting(self) -> usize {
        match self {
            Self::Read => 8_192,
            Self::Write => 12_288,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Limiter {
    permits: Arc<Semaphore>,
    waiting: AtomicUsize,
    began: Instant,
    /// When polls return to normal, in milliseconds since `began`; 0 if polls were never slowed.
    normal_at: AtomicU64,
}

impl Limiter {
    pub fn new() -> Self {
        let permits = Arc::new(Semaphore::new(PERMITS));
        Self {
            permits,
            waiting: AtomicUsize::new(0),
            began: Instant::now(),
            normal_at: AtomicU64::new(0),
        }
    }

    /// Waits for a permit, in order of arrival.
    pub async fn enter(&self, kind: RequestKind) -> Result<OwnedSemaphorePermit, EngineError> {
        match self.permits.clone().try_acquire_owned() {
            Ok(permit) => Ok(permit),
            Err(_) => Box::pin(self.wait(kind)).await,
        }
    }

    pub fn has_queue(&self) -> bool {
        self.waiting.load(Relaxed) > 0
    }

    /// The current poll interval, in percent of the usual interval.
    pub fn stretch(&self) -> u64 {
        let left = match self.normal_at.load(Relaxed) {
            0 => 0,
            normal_at => normal_at.saturating_sub(self.age()),
        };
        100 + (FULL_STRETCH - 100) * left / RELAX_MS
    }

    async fn wait(&self, kind: RequestKind) -> Result<OwnedSemaphorePermit, EngineError> {
        let ahead = self.waiting.load(Relaxed);
        if ahead >= STRAIN {
            self.normal_at.store(self.age() + RELAX_MS, Relaxed);
        }
        if ahead >= kind.most_waiting() {
            sleep(HOLD_REFUSAL).await;
            return Err(EngineError::Busy);
        }
        let _counted = Waiter::among(&self.waiting);
        Ok(self.permits.clone().acquire_owned().await.expect("it is never closed"))
    }

    fn age(&self) -> u64 {
        u64::try_from(self.began.elapsed().as_millis()).expect("no server runs that long")
    }
}

/// Counts one waiting request. The count drops again even if the visitor disconnects.
struct Waiter<'a>(&'a AtomicUsize);

impl<'a> Waiter<'a> {
    fn among(waiting: &'a AtomicUsize) -> Self {
        waiting.fetch_add(1, Relaxed);
        Self(waiting)
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use tokio::task::JoinSet;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn looks_are_refused_before_changes_and_polls_stretch_and_relax() {
        let (limiter, mut crowd) = (Arc::new(Limiter::new()), JoinSet::new());
        let mut arrive = async |count: usize| {
            for limiter in std::iter::repeat_n(limiter.clone(), count) {
                crowd.spawn(async move { limiter.enter(RequestKind::Write).await });
            }
            sleep(Duration::from_millis(1)).await;
        };
        arrive(PERMITS + STRAIN).await;
        assert_eq!(limiter.stretch(), 100);

        arrive(8_192 - STRAIN).await;
        let asked = Instant::now();
        assert!(matches!(limiter.enter(RequestKind::Read).await, Err(EngineError::Busy)));
        assert_eq!((asked.elapsed(), limiter.stretch()), (HOLD_REFUSAL, 297));

        arrive(12_288 - 8_192).await;
        assert!(matches!(limiter.enter(RequestKind::Write).await, Err(EngineError::Busy)));

        crowd.shutdown().await;
        assert_eq!(
            (limiter.waiting.load(Relaxed), limiter.permits.available_permits()),
            (0, PERMITS)
        );
        for percent in [197, 100] {
            sleep(Duration::from_secs(90)).await;
            assert_eq!(limiter.stretch(), percent);
        }
    }
}
