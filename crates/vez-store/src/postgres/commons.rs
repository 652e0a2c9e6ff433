//! Named values, the heartbeat, leases, and the server's own settings.

use async_trait::async_trait;

use super::Postgres;
use crate::backend::{Commons, Result};
use crate::pool::Use::Upkeep;

#[async_trait]
impl Commons for Postgres {
    async fn values(&self) -> Result<Vec<(String, Vec<u8>)>> {
        Ok(self
            .query(Upkeep, "values", &[])
            .await?
            .iter()
            .map(|row| (row.get(0), row.get(1)))
            .collect())
    }

    async fn put_value(&self, name: &str, value: &[u8], replace: bool) -> Result<Vec<u8>> {
        Ok(self.query(Upkeep, "put_value", &[&name, &value, &replace]).await?[0].get(0))
    }

    async fn beat(&self, _now: i64, tolerance: i64) -> Result<(i64, i64)> {
        let rows = self.query(Upkeep, "beat", &[&tolerance]).await?;
        Ok((rows[0].get(0), rows[0].get(1)))
    }

    async fn lease(&self, name: &str, node: &str, ms: i64) -> Result<bool> {
        Ok(!self.query(Upkeep, "lease", &[&name, &node, &ms]).await?.is_empty())
    }

    async fn weaknesses(&self) -> Result<Vec<String>> {
        let rows = self.query(Upkeep, "durability", &[]).await?;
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
            .map(|(_, text)| text.to_owned())
            .collect())
    }
}
