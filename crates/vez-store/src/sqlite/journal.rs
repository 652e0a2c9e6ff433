//! The directory of sales, and each one's journal.

use async_trait::async_trait;
use rusqlite::{Connection, OptionalExtension, params};

use super::snapshots::contains;
use super::{Sqlite, snapshots};
use crate::backend::{Appended, Changes, Journals, PAGE, Page, Result, SaleEntry, SaleRow};
use crate::{Batch, Head, Incarnation};

#[async_trait]
impl Journals for Sqlite {
    fn is_shared(&self) -> bool {
        false
    }

    async fn changes(&self, _cursor: Option<&str>) -> Result<Changes> {
        let sales = self.writer.run(|db| {
            db.prepare_cached("SELECT incarnation, id FROM sales WHERE id IS NOT NULL")?
                .query_map([], |row| Ok((Incarnation(row.get(0)?), row.get(1)?)))?
                .collect()
        });
        Ok(Changes { sales: sales.await?, is_whole: true, cursor: String::new() })
    }

    async fn create(&self, sale: &SaleEntry, first: &Batch) -> Result<Appended> {
        let (sale, first) = (sale.clone(), first.clone());
        self.writer
            .run(move |db| {
                list(db, &sale, first.previous)
                    .and_then(|()| append(db, sale.incarnation, &[first]))
            })
            .await
    }

    async fn append(
        &self,
        sale: Incarnation,
        batches: &[Batch],
        _expires_at: Option<i64>,
    ) -> Result<Appended> {
        let batches = batches.to_vec();
        self.writer.run(move |db| append(db, sale, &batches)).await
    }

    async fn read(&self, sale: Incarnation, after: i64) -> Result<Page> {
        self.writer.run(move |db| read(db, sale, after)).await
    }

    async fn halt(&self, sale: &SaleEntry, reason: &str, recovered_at: i64) -> Result<()> {
        let sql =
            "UPDATE sales SET halted = ? WHERE id = ? AND halted IS NULL AND recovered_at <= ?";
        let (sale, reason) = (sale.clone(), reason.to_owned());
        self.writer
            .run(move |db| {
                list(db, &sale, Head::start(&sale.id, sale.incarnation))?;
                db.execute(sql, params![reason, sale.id, recovered_at]).map(drop)
            })
            .await
    }

    async fn recover(&self, sale: Incarnation, batch: &Batch) -> Result<Appended> {
        let sql = "UPDATE sales SET position = ?, hash = ?, halted = NULL, recovered_at = ?
                   WHERE incarnation = ? AND halted IS NOT NULL AND id IS NOT NULL";
        let (batch, Head { position, hash }) = (batch.clone(), batch.previous);
        self.writer
            .run(move |db| {
                if db.execute(sql, params![position, hash, batch.at, sale.0])? == 0 {
                    return contains(db, sale, batch.head).map(Appended::when);
                }
                db.execute(
                    "DELETE FROM journal WHERE incarnation = ? AND position > ?",
                    params![sale.0, position],
                )?;
                append(db, sale, &[batch])
            })
            .await
    }

    async fn drop_batches(&self, sale: Incarnation, through: i64) -> Result<bool> {
        let sql = "DELETE FROM journal WHERE rowid IN
                   (SELECT rowid FROM journal WHERE incarnation = ? AND position <= ? LIMIT ?)";
        self.writer.run(move |db| Ok(db.execute(sql, params![sale.0, through, PAGE])? > 0)).await
    }

    async fn delete(&self, sale: Incarnation) -> Result<()> {
        let sql = "UPDATE sales SET id = NULL WHERE incarnation = ?";
        self.writer.run(move |db| db.execute(sql, [sale.0]).map(drop)).await
    }

    async fn uncleared(&self) -> Result<Vec<Incarnation>> {
        let sql = "SELECT incarnation FROM sales WHERE id IS NULL AND NOT is_cleared";
        self.writer
            .run(|db| db.prepare(sql)?.query_map([], |row| row.get(0).map(Incarnation))?.collect())
            .await
    }

    async fn clear(&self, sale: Incarnation) -> Result<bool> {
        if self.drop_batches(sale, i64::MAX).await? {
            return Ok(true);
        }
        self.writer
            .run(move |db| {
                let any = snapshots::clear_chunk(db, sale, i64::MAX)?;
                if !any {
                    db.execute("DELETE FROM snapshots WHERE incarnation = ?", [sale.0])?;
                    db.execute(
                        "UPDATE sales SET is_cleared = TRUE WHERE incarnation = ?",
                        [sale.0],
                    )?;
                }
                Ok(any)
            })
            .await
    }
}

/// Adds a sale with an empty journal, unless its id or its incarnation already exists.
fn list(db: &Connection, sale: &SaleEntry, start: Head) -> rusqlite::Result<()> {
    let sql = "INSERT OR IGNORE INTO sales (incarnation, id, position, hash) VALUES (?, ?, ?, ?)";
    db.execute(sql, params![sale.incarnation.0, sale.id, start.position, start.hash]).map(drop)
}

fn append(db: &Connection, sale: Incarnation, batches: &[Batch]) -> rusqlite::Result<Appended> {
    let (previous, head) = Batch::span(batches);
    let sql = "UPDATE sales SET position = ?, hash = ?
               WHERE incarnation = ? AND position = ? AND hash = ? AND id IS NOT NULL AND halted IS NULL";
    let moved = db.prepare_cached(sql)?.execute(params![
        head.position,
        head.hash,
        sale.0,
        previous.position,
        previous.hash
    ])?;
    if moved == 0 {
        return contains(db, sale, head).map(Appended::when);
    }
    let mut insert = db.prepare_cached(
        "INSERT INTO journal (incarnation, position, at, hash, events) VALUES (?, ?, ?, ?, ?)",
    )?;
    for Batch { head, at, events, .. } in batches {
        insert.execute(params![sale.0, head.position, at, head.hash, events])?;
    }
    Ok(Appended::Stored)
}

fn read(db: &Connection, sale: Incarnation, after: i64) -> rusqlite::Result<Page> {
    let sql = "SELECT at, hash, events FROM journal WHERE incarnation = ? AND position > ? ORDER BY position LIMIT ?";
    let rows = db
        .prepare_cached(sql)?
        .query_map(params![sale.0, after, PAGE], |row| row.try_into())?
        .collect::<rusqlite::Result<_>>()?;
    let sql =
        "SELECT id IS NULL, position, hash, halted, recovered_at FROM sales WHERE incarnation = ?";
    let sale = db.prepare_cached(sql)?.query_row([sale.0], |row| {
        let (is_deleted, position, hash, halted, recovered_at) = row.try_into()?;
        Ok(SaleRow { is_deleted, position, hash, halted, recovered_at })
    });
    Ok(Page { rows, sale: sale.optional()? })
}
