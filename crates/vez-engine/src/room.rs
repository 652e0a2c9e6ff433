//! Watches how full the store is, so that newcomers are refused before payments would fail.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use vez_store::{Space, Store};

/// A small store can fill in seconds, so it is read more often near its reserve.
const READ_EVERY: Duration = Duration::from_secs(1);
const READ_EVERY_WHEN_NEAR: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub(crate) struct Room {
    is_short: AtomicBool,
}

impl Room {
    pub fn is_left(&self) -> bool {
        !self.is_short.load(Ordering::Relaxed)
    }

    pub async fn keep_watching(self: Arc<Self>, store: Store) {
        loop {
            // The heartbeat reports a store that fails.
            let is_near = store.space().await.is_ok_and(|space| self.note(space));
            tokio::time::sleep(if is_near { READ_EVERY_WHEN_NEAR } else { READ_EVERY }).await;
        }
    }

    /// Returns whether the reserve is near.
    fn note(&self, space: Option<Space>) -> bool {
        let (free, reserve) = space.map_or((u64::MAX, 0), |space| (space.free, space.reserve()));
        // A little more is needed to open again, so that the alert does not come and go.
        let is_short = free < if self.is_left() { reserve } else { reserve + reserve / 8 };
        match (self.is_short.swap(is_short, Ordering::Relaxed), is_short) {
            (false, true) => {
                tracing::error!(free, "the store is nearly full, so new visitors are refused")
            }
            (true, false) => tracing::info!(free, "the store has room again"),
            _ => {}
        }
        free < 4 * reserve
    }
}
