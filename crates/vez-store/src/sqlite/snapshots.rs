//! Snapshots, as rows of chunks.

use async_trait::async_trait;
use rusqlite::{Connection, OptionalExtension, params};

use super::Sqlite;
use crate::backend::{Manifest, Result, Snapshots};
use crate::{Head, Incarnation};

#[async_trait]
impl Snapshots for Sqlite {
    async fn put_chunk(
        &self,
        sale: Incarnation,
        position: i64,
        index: i64,
        bytes: &[u8],
    ) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO snapshot_chunks (incarnation, position, chunk, bytes)
                   SELECT incarnation, ?, ?, ? FROM sales WHERE incarnation = ? AND id IS NOT NULL";
        let values = (position, index, bytes.to_vec(), sale.0);
        self.writer.run(move |db| db.execute(sql, values).map(drop)).await
    }

    async fn chunk(&self, sale: Incarnation, position: i64, index: i64) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM snapshot_chunks WHERE incarnation = ? AND position = ? AND chunk = ?";
        self.writer
            .run(move |db| {
                db.query_row(sql, (sale.0, position, index), |row| row.get(0)).optional()
            })
            .await
    }

    async fn put_manifest(&self, sale: Incarnation, manifest: &Manifest) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO snapshots (incarnation, position, hash, chunks, checksum)
                   SELECT incarnation, ?, ?, ?, ? FROM sales WHERE incarnation = ? AND id IS NOT NULL";
        let Manifest { position, hash, chunks, checksum } = manifest.clone();
        self.writer
            .run(move |db| db.execute(sql, (position, hash, chunks, checksum, sale.0)).map(drop))
            .await
    }

    async fn manifest(&self, sale: Incarnation) -> Result<Option<Manifest>> {
        let sql = "SELECT position, hash, chunks, checksum FROM snapshots WHERE incarnation = ?";
        let row =
            self.writer.run(move |db| db.query_row(sql, [sale.0], |row| row.try_into()).optional());
        Ok(row.await?.map(|(position, hash, chunks, checksum)| Manifest {
            position,
            hash,
            chunks,
            checksum,
        }))
    }

    async fn clear_chunks(&self, sale: Incarnation, before: i64) -> Result<()> {
        while self.writer.run(move |db| clear_chunk(db, sale, before)).await? {}
        Ok(())
    }

    async fn has_batch(&self, sale: Incarnation, head: Head) -> Result<bool> {
        self.writer.run(move |db| contains(db, sale, head)).await
    }
}

/// Removes one snapshot chunk whose position is less than `before`. Returns whether there was one.
pub(super) fn clear_chunk(
    db: &Connection,
    sale: Incarnation,
    before: i64,
) -> rusqlite::Result<bool> {
    let sql = "DELETE FROM snapshot_chunks WHERE rowid =
               (SELECT rowid FROM snapshot_chunks WHERE incarnation = ? AND position < ? LIMIT 1)";
    Ok(db.execute(sql, params![sale.0, before])? > 0)
}

/// Whether the journal once ended at `head`.
pub(super) fn contains(db: &Connection, sale: Incarnation, head: Head) -> rusqlite::Result<bool> {
    db.prepare_cached("SELECT 1 FROM journal WHERE incarnation = ? AND position = ? AND hash = ?")?
        .exists(params![sale.0, head.position, head.hash])
}
