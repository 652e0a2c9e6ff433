//! The store's time, as this node estimates it between two readings.

use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// A slower reading may be out of date, so it is used only if it moves the clock forward.
const PROMPT: Duration = Duration::from_millis(250);

#[derive(Clone, Default)]
pub(crate) struct Clock {
    given: Option<Arc<dyn Fn() -> i64 + Send + Sync>>,
    /// The database's time, and when this node received it. The monotonic clock advances it, so it
    /// is never ahead of the database, even if this machine's clock is wrong.
    reading: Arc<RwLock<Option<(i64, Instant)>>>,
}

impl Clock {
    pub fn given(clock: impl Fn() -> i64 + Send + Sync + 'static) -> Self {
        Self { given: Some(Arc::new(clock)), ..Self::default() }
    }

    pub fn now(&self) -> i64 {
        let ms = |span: Duration| i64::try_from(span.as_millis()).unwrap_or(i64::MAX);
        match (&self.given, *self.reading.read().expect("no holder panics")) {
            (Some(clock), _) => clock(),
            (None, Some((time, at))) => time + ms(at.elapsed()),
            (None, None) => ms(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()),
        }
    }

    /// Adopts the database's `time`. `asked` is when the request for it was sent.
    pub fn follow(&self, time: i64, asked: Instant) {
        let is_better = asked.elapsed() < PROMPT || time > self.now();
        let mut reading = self.reading.write().expect("no holder panics");
        if is_better || reading.is_none() {
            *reading = Some((time, Instant::now()));
        }
    }
}
