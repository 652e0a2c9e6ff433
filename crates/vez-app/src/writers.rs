//! Knows when the requests that write people's records have finished.
//!
//! A record is written before the event that names it. In between, it looks like one that nothing
//! needs, and must not be erased.

use std::sync::{Arc, Mutex};

use tokio::sync::{OwnedRwLockReadGuard, RwLock};

/// Each request holds the current lock for reading.
#[derive(Debug, Default)]
pub(crate) struct Writers(Mutex<Arc<RwLock<()>>>);

/// Keep this from before a record is written until its command has been answered.
pub(crate) type Writing = OwnedRwLockReadGuard<()>;

impl Writers {
    pub fn begin(&self) -> Writing {
        let current = self.0.lock().expect("no holder panics");
        current.clone().try_read_owned().expect("only a replaced lock is taken for writing")
    }

    /// Waits for the requests that have begun, without delaying new ones.
    pub async fn wait(&self) {
        let earlier = std::mem::take(&mut *self.0.lock().expect("no holder panics"));
        drop(earlier.write().await);
    }
}
