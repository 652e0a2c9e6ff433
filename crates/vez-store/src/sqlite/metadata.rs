//! Named values and the heartbeat. There is only one process, so it gets every lease.

use async_trait::async_trait;
use rusqlite::{OptionalExtension, params};
use vez_journal::{FORMAT, Format};

use super::Sqlite;
use crate::backend::{Beat, Metadata, Result, Risk, Space};

#[async_trait]
impl Metadata for Sqlite {
    async fn value_names(&self, prefix: &str) -> Result<Vec<String>> {
        let sql = "SELECT name FROM named_values WHERE substr(name, 1, length(?1)) = ?1";
        let prefix = prefix.to_owned();
        self.writer
            .run(move |db| db.prepare(sql)?.query_map([prefix], |row| row.get(0))?.collect())
            .await
    }

    async fn values(&self, names: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let names = names.to_vec();
        let values = self.writer.run(move |db| {
            let mut select = db.prepare_cached("SELECT value FROM named_values WHERE name = ?1")?;
            names.iter().map(|name| select.query_one([name], |row| row.get(0)).optional()).collect()
        });
        values.await
    }

    async fn swap_value(&self, name: &str, old: &[u8], new: &[u8]) -> Result<bool> {
        let sql = "UPDATE named_values SET value = ?3 WHERE name = ?1 AND value IN (?2, ?3)";
        let values = (name.to_owned(), old.to_vec(), new.to_vec());
        Ok(self.writer.run(move |db| db.execute(sql, values)).await? == 1)
    }

    async fn remove_values(&self, names: &[String]) -> Result<()> {
        let names = names.to_vec();
        let removed = self.writer.run(move |db| {
            let mut delete = db.prepare_cached("DELETE FROM named_values WHERE name = ?1")?;
            names.iter().try_for_each(|name| delete.execute([name]).map(drop))
        });
        removed.await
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

    /// The disk, or the limit on a file's size if that is reached first.
    async fn space(&self) -> Result<Option<Space>> {
        let sql = "SELECT file, page_count * page_size, freelist_count * page_size
                   FROM pragma_database_list, pragma_page_count, pragma_freelist_count, pragma_page_size
                   WHERE name = 'main'";
        let sizes =
            self.writer.run(move |db| db.prepare_cached(sql)?.query_one([], |row| row.try_into()));
        let (path, size, reusable): (String, i64, i64) = sizes.await?;
        let disk = Space::of_disk(path.as_ref());
        let limit =
            rlimit::Resource::FSIZE.get_soft().ok().filter(|&bytes| bytes != rlimit::INFINITY);
        let file =
            limit.map(|total| Space { free: total.saturating_sub(size.unsigned_abs()), total });
        let tightest = disk.into_iter().chain(file).min_by_key(|space| space.free);
        Ok(tightest.map(|space| Space { free: space.free + reusable.unsigned_abs(), ..space }))
    }
}
