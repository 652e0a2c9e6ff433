//! The version barrier: nothing of a new format is written until every live node can read it.
//!
//! With each heartbeat, a node says which format it reads, and learns the store's format and that
//! of the oldest live node. Every node writes the store's format. The store is migrated when the
//! oldest node reads a newer one.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard};

use vez_journal::{FORMAT, Format};

use crate::StoreError;
use crate::backend::{Beat, Metadata};
use crate::migrations::require_readable;

/// A node counts as live for this long after its last heartbeat.
pub(crate) const LIVE_FOR_MS: i64 = 10_000;

/// A failed migration costs the node its connections, so it is not tried at every heartbeat.
const RETRY_AFTER_MS: i64 = 60_000;

#[derive(Debug)]
pub(crate) struct Barrier {
    format: AtomicU32,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    last_beat: Option<i64>,
    /// No migration runs before this time.
    hold_until: i64,
    /// The last logged reason why the store is not migrated.
    obstacle: String,
}

impl Barrier {
    pub fn new(format: Format) -> Self {
        Self { format: AtomicU32::new(format), state: Mutex::default() }
    }

    /// The store's format, as of the last heartbeat.
    pub fn format(&self) -> Format {
        self.format.load(Ordering::Relaxed)
    }

    /// Records the format from a heartbeat, and migrates the store if that is safe.
    pub async fn follow(&self, beat: &Beat, store: &dyn Metadata) -> Result<(), StoreError> {
        let went_back = self.format.swap(beat.format, Ordering::Relaxed) > beat.format;
        require_readable(beat.format)?;
        let (target, is_steady) =
            (beat.oldest_live.min(FORMAT), self.is_steady(beat.now, went_back));
        if beat.format < target && is_steady {
            // A failed migration changes nothing, so the node continues in the old format.
            match store.migrate(target).await {
                Ok(()) => {
                    self.format.store(target, Ordering::Relaxed);
                    tracing::info!(
                        "migrated the store from format {} to format {target}",
                        beat.format
                    );
                }
                Err(error) => {
                    self.state().hold_until = beat.now + RETRY_AFTER_MS;
                    self.report(beat.format, error.to_string());
                }
            }
        } else if target < FORMAT {
            self.report(beat.format, format!("a node that reads only format {target} is live"));
        }
        Ok(())
    }

    /// Older nodes get time to show that they are live: after this node's start, after a gap in its
    /// heartbeats, and after the store has gone back to an earlier format.
    fn is_steady(&self, now: i64, went_back: bool) -> bool {
        let mut state = self.state();
        let had_gap = state.last_beat.replace(now).is_none_or(|last| now - last > LIVE_FOR_MS / 2);
        if had_gap || went_back {
            state.hold_until = now + LIVE_FOR_MS;
        }
        state.hold_until <= now
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    fn report(&self, format: Format, obstacle: String) {
        let mut state = self.state();
        if state.obstacle != obstacle {
            tracing::warn!("the store keeps format {format} for now: {obstacle}");
            state.obstacle = obstacle;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_or_a_gap_in_the_heartbeats_holds_migrations_back() {
        let barrier = Barrier::new(vez_journal::FIRST_FORMAT);
        let mut seconds = vec![100, 105, 110, 111, 130, 134, 139, 140];
        seconds.retain(|second| barrier.is_steady(second * 1_000, false));
        assert_eq!((seconds, barrier.is_steady(141_000, true)), (vec![110, 111, 140], false));
    }
}
