//! What the nodes share besides their sales: named values, the heartbeat and leases.

use std::time::{Duration, Instant};

use vez_journal::{FORMAT, Format};

use crate::Store;
use crate::StoreError;
use crate::backend::{PAGE, Risk, Space};

impl Store {
    pub async fn value(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.metadata.values(&[name.to_owned()]).await?.pop().flatten())
    }

    /// The names of the values that start with `prefix`, sorted.
    pub async fn value_names(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        let mut names = self.metadata.value_names(prefix).await?;
        names.sort_unstable();
        Ok(names)
    }

    /// Those of these values that exist, each with its name, in the same order.
    pub async fn values(&self, names: &[String]) -> Result<Vec<(String, Vec<u8>)>, StoreError> {
        let mut found = Vec::new();
        for names in names.chunks(PAGE as usize) {
            let values = names.iter().zip(self.metadata.values(names).await?);
            found.extend(values.filter_map(|(name, value)| Some((name.clone(), value?))));
        }
        Ok(found)
    }

    /// The values whose names start with `prefix`, sorted by name.
    pub async fn values_under(&self, prefix: &str) -> Result<Vec<Vec<u8>>, StoreError> {
        let values = self.values(&self.value_names(prefix).await?).await?;
        Ok(values.into_iter().map(|(_, value)| value).collect())
    }

    /// Stores `new`, unless the value is no longer `old`. Returns whether it is stored.
    pub async fn swap_value(
        &self,
        name: &str,
        old: Option<&[u8]>,
        new: &[u8],
    ) -> Result<bool, StoreError> {
        match old {
            Some(old) => self.metadata.swap_value(name, old, new).await,
            None => Ok(self.metadata.put_value(name, new, false).await? == new),
        }
    }

    pub async fn remove_values(&self, names: &[String]) -> Result<(), StoreError> {
        for names in names.chunks(PAGE as usize) {
            self.metadata.remove_values(names).await?;
        }
        Ok(())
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

    /// `None` if the database has no limit, or cannot tell.
    pub async fn space(&self) -> Result<Option<Space>, StoreError> {
        self.metadata.space().await
    }

    pub async fn risks(&self) -> Result<Vec<Risk>, StoreError> {
        self.metadata.risks().await
    }
}
