//! Named values, the heartbeat, leases, and the server's own settings.

use async_trait::async_trait;
use vez_journal::{FORMAT, Format};

use super::Postgres;
use super::migrate::{migrate, stored_format};
use crate::backend::{Beat, Metadata, Result, Risk, Space};
use crate::barrier::LIVE_FOR_MS;
use crate::pool::Purpose::{Housekeeping, People};

#[async_trait]
impl Metadata for Postgres {
    async fn value_names(&self, prefix: &str) -> Result<Vec<String>> {
        Ok(self
            .query(People, "value_names", &[&prefix])
            .await?
            .iter()
            .map(|row| row.get(0))
            .collect())
    }

    async fn values(&self, names: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        Ok(self.query(People, "values", &[&names]).await?.iter().map(|row| row.get(0)).collect())
    }

    async fn swap_value(&self, name: &str, old: &[u8], new: &[u8]) -> Result<bool> {
        Ok(!self.query(People, "swap_value", &[&name, &old, &new]).await?.is_empty())
    }

    async fn remove_values(&self, names: &[String]) -> Result<()> {
        self.query(People, "remove_values", &[&names]).await.map(drop)
    }

    async fn put_value(&self, name: &str, value: &[u8], replace: bool) -> Result<Vec<u8>> {
        Ok(self.query(Housekeeping, "put_value", &[&name, &value, &replace]).await?[0].get(0))
    }

    async fn beat(&self, _now: i64, tolerance: i64) -> Result<Beat> {
        let rows = self
            .query(Housekeeping, "beat", &[&tolerance, &FORMAT.cast_signed(), &LIVE_FOR_MS])
            .await?;
        let [format, oldest_live] =
            [2, 3].map(|column| rows[0].get::<_, i32>(column).cast_unsigned());
        Ok(Beat { now: rows[0].get(0), downtime: rows[0].get(1), format, oldest_live })
    }

    async fn format(&self) -> Result<Format> {
        self.pool
            .run(Housekeeping, |session| async move { stored_format(&session.client).await })
            .await
    }

    async fn migrate(&self, target: Format) -> Result<()> {
        self.pool.run(Housekeeping, |session| migrate(session, &self.schema, target)).await
    }

    async fn lease(&self, name: &str, node: &str, ms: i64) -> Result<bool> {
        Ok(!self.query(Housekeeping, "lease", &[&name, &node, &ms]).await?.is_empty())
    }

    async fn space(&self) -> Result<Option<Space>> {
        let Some(total) = self.max_size else { return Ok(None) };
        let used: i64 = self.query(People, "size", &[]).await?[0].get(0);
        Ok(Some(Space { free: total.saturating_sub(used.unsigned_abs()), total }))
    }

    async fn risks(&self) -> Result<Vec<Risk>> {
        let rows = self.query(Housekeeping, "durability", &[]).await?;
        let [fsync, full_pages, has_standby, waits] =
            [0, 1, 2, 3].map(|column| rows[0].get::<_, bool>(column));
        let found = [
            (
                !fsync,
                "PostgreSQL has fsync off: a power cut can lose or corrupt any sale, and sold units can be sold again. Set fsync = on",
            ),
            (
                !full_pages,
                "PostgreSQL has full_page_writes off: unless its storage never tears a page, a power cut can corrupt any sale. Set full_page_writes = on",
            ),
            (
                has_standby && !waits,
                "PostgreSQL replicates without waiting: a failover loses the last joins and sales, and those units can be sold again. Set synchronous_standby_names",
            ),
        ];
        Ok(found
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, text)| Risk { text, needs_consent: false })
            .collect())
    }
}
