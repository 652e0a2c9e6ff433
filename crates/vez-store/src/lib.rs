//! Keeps each sale's journal and snapshots, people's records, and a few named values.
//!
//! The store orders and keeps bytes; it does not know what an event means. Its contract:
//!
//! - A call that returns `Ok` has reached the disk.
//! - A call that returns an error may or may not have taken effect. Every write can be repeated.
//! - An append succeeds only if the journal still ends where the writer thinks it does.
//! - A journal that was altered or shortened is reported as [`StoreError::Damaged`], never read
//!   as if it were whole.

mod chain;
mod crowds;
mod database;
mod error;
mod heartbeat;
mod journal;
mod no_shows;
mod people;
mod records;
mod snapshots;
mod values;
mod writer;

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{SystemTime, UNIX_EPOCH};

pub use chain::{Batch, Head, Incarnation};
pub use error::StoreError;
pub use journal::{Appended, SaleEntry};
pub use people::NewPerson;

/// Gives milliseconds since the Unix epoch.
type Clock = Arc<dyn Fn() -> i64 + Send + Sync>;

/// A handle on one database. It is closed when the last clone is dropped.
#[derive(Clone)]
pub struct Store {
    writer: Arc<writer::Writer>,
    clock: Clock,
    owes_scrub: Arc<AtomicBool>,
}

impl Store {
    /// Opens `sqlite:PATH`, creating it and its folder if need be.
    pub fn open(url: &str) -> Result<Self, StoreError> {
        let path = url
            .strip_prefix("sqlite:")
            .filter(|path| !path.is_empty())
            .ok_or(StoreError::BadUrl)?;
        let database = database::open(Path::new(path))?;
        Ok(Self {
            writer: Arc::new(writer::Writer::start(database)?),
            clock: Arc::new(system_time),
            owes_scrub: Arc::default(),
        })
    }

    /// Replaces the system clock, so that tests can jump in time.
    pub fn with_clock(self, clock: impl Fn() -> i64 + Send + Sync + 'static) -> Self {
        Self { clock: Arc::new(clock), ..self }
    }

    /// The time by which deadlines are judged, in milliseconds since the Unix epoch.
    pub fn now(&self) -> i64 {
        (self.clock)()
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Store").finish_non_exhaustive()
    }
}

fn system_time() -> i64 {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    i64::try_from(since_epoch.as_millis()).unwrap_or(i64::MAX)
}
