//! The version barrier: nothing of a new format is written until every live node can read it.
//!
//! With each heartbeat, a node says which format it reads, and learns the store's format and that
//! of the oldest live node. Every node writes the store's format. The store is migrated when the
//! oldest node reads a newer one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use vez_journal::{FORMAT, Format};

use crate::backend::{Beat, Metadata};
use crate::error::StoreError;
use crate::migrations::require_readable;

/// A node counts as live for this long after its last heartbeat.
pub(crate) const LIVE_FOR_MS: i64 = 10_000;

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
        self.format.store(beat.format, Ordering::Relaxed);
        require_readable(beat.format)?;
        let (target, is_steady) = (beat.oldest_live.min(FORMAT), self.is_steady(beat.now));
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
                Err(error) => self.report(beat.format, error.to_string()),
            }
        } else if target < FORMAT {
            self.report(beat.format, format!("a node that reads only format {target} is live"));
        }
        Ok(())
    }

    /// False for a while after a gap in heartbeats, so that older nodes can show they are live.
    fn is_steady(&self, now: i64) -> bool {
        let mut state = self.state.lock().expect("no holder panics");
        if state.last_beat.replace(now).is_some_and(|last| now - last > LIVE_FOR_MS / 2) {
            state.hold_until = now + LIVE_FOR_MS;
        }
        state.hold_until <= now
    }

    fn report(&self, format: Format, obstacle: String) {
        let mut state = self.state.lock().expect("no holder panics");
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
    fn a_gap_in_the_heartbeats_holds_migrations_back() {
        let barrier = Barrier::new(vez_journal::FIRST_FORMAT);
        let seconds = [100, 101, 130, 134, 139, 140];
        assert_eq!(
            seconds.map(|at| barrier.is_steady(at * 1_000)),
            [true, true, false, false, false, true]
        );
    }
}
