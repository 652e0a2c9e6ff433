//! What the nodes keep in common besides their sales: named values, the heartbeat and leases.

use std::time::{Duration, Instant};

use vez_journal::{FORMAT, Format};

use crate::error::StoreError;
use crate::store::Store;

impl Store {
    pub async fn value(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let mut values = self.metadata.values().await?.into_iter();
        Ok(values.find_map(|(known, value)| (known == name).then_some(value)))
    }

    pub async fn set_value(&self, name: &str, value: Vec<u8>) -> Result<(), StoreError> {
        self.metadata.put_value(name, &value, true).await.map(drop)
    }

    /// The stored value, which is `first` if there was none.
    pub async fn value_or(&self, name: &str, first: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        self.metadata.put_value(name, &first, false).await
    }

    /// Records that a node is serving. A silence longer than `tolerance` before it is added to the
    /// downtime. Gives the time, and the downtime of the store's whole life; all in milliseconds.
    pub async fn beat(&self, tolerance: i64) -> Result<(i64, i64), StoreError> {
        let asked = Instant::now();
        let beat = self.metadata.beat(self.now(), tolerance).await?;
        if self.is_shared() {
            self.clock.follow(beat.now, asked);
        }
        self.barrier.follow(&beat, &*self.metadata).await?;
        Ok((beat.now, beat.downtime))
    }

    /// The format to write, as of the last heartbeat. While an older node is live, it is that node's.
    pub fn format(&self) -> Format {
        self.barrier.format().min(FORMAT)
    }

    /// Whether a newer Vez has migrated the store since it was opened.
    pub fn is_too_new(&self) -> bool {
        self.barrier.format() > FORMAT
    }

    /// Whether this node now has the lease, for `length`. A length of zero gives it up.
    pub async fn lease(&self, name: &str, length: Duration) -> Result<bool, StoreError> {
        let ms = i64::try_from(length.as_millis()).unwrap_or(i64::MAX);
        self.metadata.lease(name, &self.node, ms).await
    }

    /// Each setting of the database that can lose what was acknowledged, in a sentence.
    pub async fn weaknesses(&self) -> Result<Vec<String>, StoreError> {
        self.metadata.weaknesses().await
    }
}
