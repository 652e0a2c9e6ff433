//! The heartbeat, which tells sales how long nobody was serving them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use vez_core::{Moment, Span};
use vez_store::{Store, StoreError};

const BEAT_EVERY: Duration = Duration::from_secs(1);

/// A longer silence is an outage: whether the process was stopped, frozen or unable to write.
const TOLERANCE_MS: i64 = 5_000;

#[derive(Debug)]
pub(crate) struct Pulse {
    store: Store,
    /// The last beat that was stored, and the store's total downtime then.
    last: Mutex<(Moment, Span)>,
}

impl Pulse {
    pub fn new(store: Store) -> Self {
        Self { store, last: Mutex::new((Moment(i64::MIN), Span::ZERO)) }
    }

    /// The time, and the downtime up to it. An outage that has just ended is recorded first, so no
    /// deadline is ever judged without it.
    pub async fn read(&self) -> Result<(Moment, Span), StoreError> {
        match self.fresh() {
            Some(reading) => Ok(reading),
            None => self.beat().await,
        }
    }

    pub fn fresh(&self) -> Option<(Moment, Span)> {
        let now = Moment(self.store.now());
        let (beat_at, downtime) = *self.last.lock().expect("no holder panics");
        (now.0.saturating_sub(beat_at.0) <= TOLERANCE_MS).then_some((now, downtime))
    }

    pub async fn beat(&self) -> Result<(Moment, Span), StoreError> {
        let now = Moment(self.store.now());
        let downtime = Span(self.store.beat(now.0, TOLERANCE_MS).await?.unsigned_abs());
        let mut last = self.last.lock().expect("no holder panics");
        if downtime > last.1 && last.0 > Moment(i64::MIN) {
            tracing::warn!(
                ms = downtime.0 - last.1.0,
                "nothing was served for a while; deadlines move by that much"
            );
        }
        *last = (last.0.max(now), last.1.max(downtime));
        Ok((now, downtime))
    }

    pub async fn keep_beating(self: Arc<Self>) {
        loop {
            tokio::time::sleep(BEAT_EVERY).await;
            if let Err(error) = self.beat().await {
                tracing::error!(%error, "cannot record the heartbeat");
            }
        }
    }
}
