//! What the nodes share besides their sales: named values, the heartbeat and leases.

use std::time::{Duration, Instant};

use vez_journal::{FORMAT, Format};

use crate::Store;
use crate::StoreError;
use crate::backend::Risk;

impl Store {
    pub async fn value(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let mut values = self.metadata.values().await?.into_iter();
        Ok(values.find_map(|(known, value)| (known == name).then_some(value)))
    }

    /// The values whose names start with `prefix`.
    pub async fn values_under(&self, prefix: &str) -> Result<Vec<Vec<u8>>, StoreError> {
        let values = self.metadata.values().await?.into_iter();
        Ok(values.filter_map(|(name, value)| name.starts_with(prefix).then_some(value)).collect())
    }

    pub async fn set_value(&self, name: &str, value: Vec<u8>) -> Result<(), StoreError> {
        self.metadata.put_value(name, &value, true).await.map(drop)
    }

    /// Returns the stored value. If there is none, stores `first` and returns that.
    pub async fn value_or(&self, name: &str, first: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        self.metadata.put_value(name, &first, false).await
    }

    /// Records that a node is serving. A gap longer than `tolerance` since the last heartbeat
    /// counts as downtime. Returns the time and the store's total downtime, both in milliseconds.
    pub async fn beat(&self, tolerance: i64) -> Result<(i64, i64), StoreError> {
        let asked = Instant::now();
        let beat = self.metadata.beat(self.now(), tolerance).await?;
        if self.is_shared() {
            self.clock.follow(beat.now, asked);
        }
        self.barrier.follow(&beat, &*self.metadata).await?;
        Ok((beat.now, beat.downtime))
    }

    /// The format to write, as of the last heartbeat. It stays old while an older node is live.
    pub fn format(&self) -> Format {
        self.barrier.format().min(FORMAT)
    }

    /// Whether a newer Vez has migrated the store since it was opened.
    pub fn is_too_new(&self) -> bool {
        self.barrier.format() > FORMAT
    }

    /// Takes the lease for `length`, and returns whether that succeeded. A zero length releases it.
    pub async fn lease(&self, name: &str, length: Duration) -> Result<bool, StoreError> {
        let ms = i64::try_from(length.as_millis()).unwrap_or(i64::MAX);
        self.metadata.lease(name, &self.node, ms).await
    }

    pub async fn risks(&self) -> Result<Vec<Risk>, StoreError> {
        self.metadata.risks().await
    }
}
