//! The record of when the store was last being served, from which outages are measured.

use rusqlite::params;

use crate::{Store, StoreError};

impl Store {
    /// Records that a node is serving at `now`. A silence longer than `tolerance` before it is
    /// added to the downtime. Gives the downtime of the store's whole life; all in milliseconds.
    pub async fn beat(&self, now: i64, tolerance: i64) -> Result<i64, StoreError> {
        self.writer.run(move |db| {
            db.prepare_cached(
                "INSERT INTO heartbeat (id, at, downtime) VALUES (1, ?1, 0)
                 ON CONFLICT DO UPDATE SET at = max(at, ?1), downtime = downtime + iif(?1 - at > ?2, ?1 - at, 0)
                 RETURNING downtime",
            )?
            .query_one(params![now, tolerance], |row| row.get(0))
        }).await
    }
}
