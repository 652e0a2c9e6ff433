//! The directory of sales, and each one's journal.

use rusqlite::{Connection, OptionalExtension, params};

use crate::{Batch, Head, Incarnation, Store, StoreError};

/// Batches read or cleared away in one go. Bounds how long other sales wait for the database.
const PAGE: i64 = 256;

/// A sale as the directory lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaleEntry {
    pub id: String,
    pub incarnation: Incarnation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Appended {
    /// Now, or by an earlier try of the same batch.
    Stored,
    /// The journal has moved on, or is gone. Nothing was written.
    Refused,
}

impl Store {
    pub async fn sales(&self) -> Result<Vec<SaleEntry>, StoreError> {
        self.writer
            .run(|db| {
                db.prepare("SELECT id, incarnation FROM sales WHERE id IS NOT NULL ORDER BY id")?
                    .query_map([], |row| {
                        Ok(SaleEntry { id: row.get(0)?, incarnation: Incarnation(row.get(1)?) })
                    })?
                    .collect()
            })
            .await
    }

    /// Starts a journal with its `first` batch. Refused if another sale has the id.
    pub async fn create_sale(&self, sale: SaleEntry, first: Batch) -> Result<Appended, StoreError> {
        self.writer
            .run(move |db| {
                db.execute(
                "INSERT OR IGNORE INTO sales (incarnation, id, position, hash) VALUES (?, ?, 0, ?)",
                params![sale.incarnation.0, sale.id, first.previous.hash],
            )?;
                append(db, sale.incarnation, &first)
            })
            .await
    }

    pub async fn append(
        &self,
        incarnation: Incarnation,
        batch: Batch,
    ) -> Result<Appended, StoreError> {
        self.writer.run(move |db| append(db, incarnation, &batch)).await
    }

    /// The next batches after `head`, each checked against the chain. None means the true end.
    pub async fn read_after(
        &self,
        incarnation: Incarnation,
        mut head: Head,
    ) -> Result<Vec<Batch>, StoreError> {
        let (rows, end) = self.writer.run(move |db| {
            let rows = db
                .prepare_cached("SELECT at, hash, events FROM journal WHERE incarnation = ? AND position > ? ORDER BY position LIMIT ?")?
                .query_map(params![incarnation.0, head.position, PAGE], |row| row.try_into())?
                .collect::<rusqlite::Result<Vec<(i64, Vec<u8>, Vec<u8>)>>>()?;
            let end: Option<(i64, Vec<u8>)> = db
                .prepare_cached("SELECT position, hash FROM sales WHERE incarnation = ?")?
                .query_row([incarnation.0], |row| row.try_into())
                .optional()?;
            Ok((rows, end))
        }).await?;

        if rows.is_empty() && end != Some((head.position, head.hash.to_vec())) {
            let expected = end.map_or(0, |(position, _)| position);
            return Err(StoreError::Damaged(format!(
                "it ends at batch {}, which is not the recorded end, batch {expected}",
                head.position
            )));
        }
        let check = |(at, hash, events): (i64, Vec<u8>, Vec<u8>)| {
            let batch = Batch::after(head, at, events);
            head = batch.head;
            if hash != head.hash {
                return Err(StoreError::Damaged(format!(
                    "batch {} is missing or altered",
                    head.position
                )));
            }
            Ok(batch)
        };
        rows.into_iter().map(check).collect()
    }

    /// Frees the sale's id and refuses further appends. [`Self::clear_deleted`] frees the space.
    pub async fn delete_sale(&self, incarnation: Incarnation) -> Result<(), StoreError> {
        self.writer
            .run(move |db| {
                db.execute("UPDATE sales SET id = NULL WHERE incarnation = ?", [incarnation.0])
                    .map(drop)
            })
            .await
    }

    /// Removes the rows of deleted sales, a page at a time, and erases the people who were known
    /// only through them.
    pub async fn clear_deleted(&self) -> Result<(), StoreError> {
        while self.writer.run(clear_page).await? {}
        self.scrub().await
    }
}

fn append(db: &Connection, incarnation: Incarnation, batch: &Batch) -> rusqlite::Result<Appended> {
    let Batch { previous, head, at, events } = batch;
    let moved = db
        .prepare_cached("UPDATE sales SET position = ?, hash = ? WHERE incarnation = ? AND position = ? AND hash = ? AND id IS NOT NULL")?
        .execute(params![head.position, head.hash, incarnation.0, previous.position, previous.hash])?;
    if moved == 0 {
        return Ok(if contains(db, incarnation, *head)? {
            Appended::Stored
        } else {
            Appended::Refused
        });
    }
    db.prepare_cached(
        "INSERT INTO journal (incarnation, position, at, hash, events) VALUES (?, ?, ?, ?, ?)",
    )?
    .execute(params![incarnation.0, head.position, at, head.hash, events])?;
    Ok(Appended::Stored)
}

/// Whether the journal once ended at `head`.
pub(crate) fn contains(
    db: &Connection,
    incarnation: Incarnation,
    head: Head,
) -> rusqlite::Result<bool> {
    db.prepare_cached("SELECT 1 FROM journal WHERE incarnation = ? AND position = ? AND hash = ?")?
        .exists(params![incarnation.0, head.position, head.hash])
}

/// Whether there may be more to clear.
fn clear_page(db: &Connection) -> rusqlite::Result<bool> {
    let deleted = db
        .query_row("SELECT incarnation FROM sales WHERE id IS NULL", [], |row| row.get(0))
        .optional()?;
    let Some(incarnation): Option<[u8; 8]> = deleted else { return Ok(false) };
    if crate::people::untie(db, Incarnation(incarnation), PAGE)? {
        return Ok(true);
    }
    let batches = db.execute(
        "DELETE FROM journal WHERE rowid IN (SELECT rowid FROM journal WHERE incarnation = ? LIMIT ?)",
        params![incarnation, PAGE],
    )?;
    if batches == 0 && !crate::snapshots::clear_chunk(db, Incarnation(incarnation), None)? {
        db.execute("DELETE FROM snapshots WHERE incarnation = ?", [incarnation])?;
        db.execute("DELETE FROM sales WHERE incarnation = ?", [incarnation])?;
    }
    Ok(true)
}
