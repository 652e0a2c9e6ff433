//! The heartbeat. It measures the downtime, and shows whether this node can serve.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use vez_core::{Moment, Span};
use vez_store::{Store, StoreError};

use crate::random_bytes;

const BEAT_EVERY: Duration = Duration::from_secs(1);

/// A longer gap between heartbeats is an outage: every node was stopped, frozen or unable to write.
pub(crate) const TOLERANCE_MS: i64 = 5_000;

/// The name of the stored secret from which all signing keys are derived.
const SECRET: &str = "secret";

#[derive(Debug)]
pub(crate) struct Heartbeat {
    store: Store,
    pub secret: Vec<u8>,
    /// The last beat that was stored, and the store's total downtime then.
    last: Mutex<(Moment, Span)>,
    is_failing: AtomicBool,
    store_was_replaced: AtomicBool,
}

impl Heartbeat {
    pub async fn new(store: Store) -> Result<Self, StoreError> {
        let secret = store.value_or(SECRET, random_bytes::<32>().to_vec()).await?;
        let last = Mutex::new((Moment(i64::MIN), Span::ZERO));
        Ok(Self {
            store,
            secret,
            last,
            is_failing: AtomicBool::default(),
            store_was_replaced: AtomicBool::default(),
        })
    }

    /// Returns the time and the total downtime. An outage that has just ended is recorded first, so
    /// every deadline check includes it.
    pub async fn read(&self) -> Result<(Moment, Span), StoreError> {
        match self.fresh() {
            Some(reading) => Ok(reading),
            None => self.check().await,
        }
    }

    /// Beats, unless the last beat failed: thousands of sales must not each try a failing store.
    pub async fn check(&self) -> Result<(Moment, Span), StoreError> {
        if self.is_failing.load(Ordering::Relaxed) {
            return Err(StoreError::failed(if self.store.is_too_new() {
                "a newer Vez has migrated it"
            } else {
                "it takes no writes"
            }));
        }
        self.beat().await
    }

    /// Why this node is not ready for requests, or `None` if it is ready.
    pub fn problem(&self) -> Option<&'static str> {
        if self.store_was_replaced.load(Ordering::Relaxed) {
            Some(STORE_REPLACED)
        } else if self.store.is_too_new() {
            Some("this Vez is too old: a newer one has migrated the store. Upgrade this node")
        } else if self.is_failing.load(Ordering::Relaxed) || self.fresh().is_none() {
            Some("the store cannot be reached, or takes no writes")
        } else {
            None
        }
    }

    fn fresh(&self) -> Option<(Moment, Span)> {
        let now = Moment(self.store.now());
        let (beat_at, downtime) = *self.last.lock().expect("no holder panics");
        let is_fresh = now.0.saturating_sub(beat_at.0) <= TOLERANCE_MS
            && !self.store.is_too_new()
            && !self.store_was_replaced.load(Ordering::Relaxed);
        is_fresh.then_some((now, downtime))
    }

    pub async fn beat(&self) -> Result<(Moment, Span), StoreError> {
        self.require_not_replaced()?;
        let beat = self.store.beat(TOLERANCE_MS).await;
        match (self.is_failing.swap(beat.is_err(), Ordering::Relaxed), &beat) {
            (false, Err(error)) => tracing::error!(%error, "cannot record the heartbeat"),
            (true, Ok(_)) => tracing::info!("the store takes writes again"),
            _ => {}
        }
        let (now, downtime) =
            beat.map(|(now, downtime)| (Moment(now), Span(downtime.unsigned_abs())))?;
        let mut last = self.last.lock().expect("no holder panics");
        if downtime > last.1 && last.0 > Moment(i64::MIN) {
            tracing::warn!(
                ms = downtime.0 - last.1.0,
                "nothing was served for a while; deadlines move by that much"
            );
        }
        if now >= last.0 || downtime > last.1 {
            *last = (now, downtime);
        }
        Ok((now, downtime))
    }

    /// Writes this node's secret back to a store that was emptied. If the store has another secret,
    /// this node stops serving, since it and the other nodes would refuse each other's tokens.
    pub async fn require_same_store(&self) -> Result<(), StoreError> {
        let differs = self.store.value_or(SECRET, self.secret.clone()).await? != self.secret;
        if differs && !self.store_was_replaced.swap(true, Ordering::Relaxed) {
            tracing::error!("{STORE_REPLACED}");
        }
        Ok(())
    }

    fn require_not_replaced(&self) -> Result<(), StoreError> {
        match self.store_was_replaced.load(Ordering::Relaxed) {
            true => Err(StoreError::Unusable(STORE_REPLACED.to_owned())),
            false => Ok(()),
        }
    }

    pub async fn keep_beating(self: Arc<Self>) {
        loop {
            tokio::time::sleep(BEAT_EVERY).await;
            self.beat().await.ok();
        }
    }
}

const STORE_REPLACED: &str =
    "the store is not the one that this node started with; restart the node";
