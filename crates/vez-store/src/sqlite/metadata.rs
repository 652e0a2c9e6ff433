//! Named values and the heartbeat. There is only one process, so it gets every lease.

use async_trait::async_trait;
use rusqlite::params;
use vez_journal::{FORMAT, Format};

use super::Sqlite;
use crate::backend::{Beat, Metadata, Result, Risk};

#[async_trait]
impl Metadata for Sqlite {
    async fn values(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let sql = "SELECT name, value FROM named_values";
        self.writer.run(|db| db.prepare(sql)?.query_map([], |row| row.try_into())?.collect()).await
    }

    async fn put_value(&self, name: &str, value: &[u8], replace: bool) -> Result<Vec<u8>> {
        let sql = "INSERT INTO named_values (name, value) VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET value = iif(?3, ?2, value) RETURNING value";
        let values = (name.to_owned(), value.to_vec(), replace);
        self.writer.run(move |db| db.query_one(sql, values, |row| row.get(0))).await
    }

    async fn beat(&self, now: i64, tolerance: i64) -> Result<Beat> {
        let sql = "INSERT INTO heartbeat (id, at, downtime) VALUES (1, ?1, 0)
                   ON CONFLICT DO UPDATE SET at = max(at, ?1), downtime = downtime + iif(?1 - at > ?2, ?1 - at, 0)
                   RETURNING ?1, downtime";
        let beat = self.writer.run(move |db| {
            db.prepare_cached(sql)?.query_one(params![now, tolerance], |row| row.try_into())
        });
        let (now, downtime) = beat.await?;
        Ok(Beat { now, downtime, format: FORMAT, oldest_live: FORMAT })
    }

    async fn format(&self) -> Result<Format> {
        self.writer.run(|db| db.pragma_query_value(None, "user_version", |row| row.get(0))).await
    }

    /// Does nothing: with only one process, the file was migrated when it was opened.
    async fn migrate(&self, _target: Format) -> Result<()> {
        Ok(())
    }

    async fn lease(&self, _name: &str, _node: &str, _ms: i64) -> Result<bool> {
        Ok(true)
    }

    async fn risks(&self) -> Result<Vec<Risk>> {
        Ok(Vec::new())
    }
}
