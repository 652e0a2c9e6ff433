//! Snapshots, which shorten start-up. They are a cache: a damaged one is passed over.

use rusqlite::{Connection, OptionalExtension, params};

use crate::chain::sha256;
use crate::{Head, Incarnation, Store, StoreError, journal};

/// Each chunk is its own write, so appends go on between them.
const CHUNK_BYTES: usize = 512 * 1024;

impl Store {
    /// Replaces the sale's snapshot with the state at `head`. The old one stands until then.
    pub async fn save_snapshot(
        &self,
        incarnation: Incarnation,
        head: Head,
        bytes: &[u8],
    ) -> Result<(), StoreError> {
        let (mut checksum, mut chunks) = (head.hash, 0_i64);
        for chunk in bytes.chunks(CHUNK_BYTES).map(<[u8]>::to_vec) {
            checksum = sha256(&[&checksum, &chunk]);
            self.writer
                .run(move |db| {
                    db.execute(
                    "INSERT OR REPLACE INTO snapshot_chunks (incarnation, position, chunk, bytes)
                     SELECT incarnation, ?, ?, ? FROM sales WHERE incarnation = ?",
                    params![head.position, chunks, chunk, incarnation.0],
                )
                })
                .await?;
            chunks += 1;
        }
        self.writer
            .run(move |db| {
                db.execute(
                "INSERT OR REPLACE INTO snapshots (incarnation, position, hash, chunks, checksum)
                 SELECT incarnation, ?, ?, ?, ? FROM sales WHERE incarnation = ?",
                params![head.position, head.hash, chunks, checksum, incarnation.0],
            )
            })
            .await?;
        while self.writer.run(move |db| clear_chunk(db, incarnation, Some(head.position))).await? {}
        Ok(())
    }

    /// The sale's snapshot, if it is whole and belongs to the journal as that now stands.
    pub async fn load_snapshot(
        &self,
        incarnation: Incarnation,
    ) -> Result<Option<(Head, Vec<u8>)>, StoreError> {
        let header: Option<(i64, Vec<u8>, i64, Vec<u8>)> = self
            .writer
            .run(move |db| {
                let sql =
                    "SELECT position, hash, chunks, checksum FROM snapshots WHERE incarnation = ?";
                db.query_row(sql, [incarnation.0], |row| row.try_into()).optional()
            })
            .await?;
        let Some((position, hash, chunks, expected)) = header else { return Ok(None) };
        let head = Head { position, hash: hash.try_into().unwrap_or_default() };

        let (mut bytes, mut checksum) = (Vec::new(), head.hash);
        for index in 0..chunks {
            let chunk: Option<Vec<u8>> = self.writer.run(move |db| {
                let sql = "SELECT bytes FROM snapshot_chunks WHERE incarnation = ? AND position = ? AND chunk = ?";
                db.query_row(sql, params![incarnation.0, position, index], |row| row.get(0)).optional()
            }).await?;
            let Some(chunk) = chunk else { break };
            checksum = sha256(&[&checksum, &chunk]);
            bytes.extend(chunk);
        }
        if expected != checksum
            || !self.writer.run(move |db| journal::contains(db, incarnation, head)).await?
        {
            tracing::warn!(position, "passing over a damaged snapshot");
            return Ok(None);
        }
        Ok(Some((head, bytes)))
    }
}

/// Removes one chunk that is not of the snapshot at position `keep`, if there is one.
pub(crate) fn clear_chunk(
    db: &Connection,
    incarnation: Incarnation,
    keep: Option<i64>,
) -> rusqlite::Result<bool> {
    let sql = "DELETE FROM snapshot_chunks WHERE rowid =
               (SELECT rowid FROM snapshot_chunks WHERE incarnation = ? AND position IS NOT ? LIMIT 1)";
    Ok(db.execute(sql, params![incarnation.0, keep])? > 0)
}
