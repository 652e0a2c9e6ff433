//! The directory of sales, their journals and their snapshots. A sale's lock is an advisory lock,
//! which PostgreSQL grants in order and releases when the transaction ends.

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::{try_join, try_join3};

use super::session::{Server, Session};
use super::{Postgres, fixed};
use crate::backend::{
    Appended, Changes, HeldLock, Journals, Manifest, PAGE, Page, Result, SaleEntry, SaleRow,
    Snapshots,
};
use crate::pool::{InUse, Purpose};
use crate::{Batch, Head, Incarnation};

#[async_trait]
impl Journals for Postgres {
    fn is_shared(&self) -> bool {
        true
    }

    fn connection_failures(&self) -> u64 {
        self.pool.connection_failures()
    }

    async fn changes(&self, cursor: Option<&str>) -> Result<Changes> {
        let rows = self.query(Purpose::Housekeeping, "changes", &[&cursor]).await?;
        let (sales, ids): (Vec<&[u8]>, Vec<Option<String>>) = (rows[0].get(1), rows[0].get(2));
        let sales =
            sales.into_iter().zip(ids).map(|(sale, id)| Ok((Incarnation(fixed(sale)?), id)));
        Ok(Changes {
            sales: sales.collect::<Result<_>>()?,
            is_whole: cursor.is_none(),
            cursor: rows[0].get(0),
        })
    }

    async fn create(&self, sale: &SaleEntry, first: &Batch) -> Result<Appended> {
        let create = |session: Arc<Session>| async move {
            session.execute("BEGIN").await?;
            list(&session, sale, first.previous).await?;
            append_and_commit(&session, sale.incarnation, first).await
        };
        self.pool.run(Purpose::Journals, create).await
    }

    async fn append(
        &self,
        sale: Incarnation,
        batches: &[Batch],
        _expires_at: Option<i64>,
    ) -> Result<Appended> {
        let append = |session: Arc<Session>| async move {
            let is_new = append(&session, sale, batches).await?;
            Ok(Appended::when(is_new || has_batch(&session, sale, Batch::span(batches).1).await?))
        };
        self.pool.run(Purpose::Journals, append).await
    }

    async fn read(&self, sale: Incarnation, after: i64) -> Result<Page> {
        self.pool
            .run(Purpose::Journals, |session| async move { read(&session, sale, after).await })
            .await
    }

    async fn lock(
        &self,
        sale: Incarnation,
        after: i64,
    ) -> Result<(Page, Option<Box<dyn HeldLock>>)> {
        let key = &i64::from_be_bytes(sale.0);
        // The read is a separate statement, so that it sees what was committed during the wait.
        let lock = |session: Arc<Session>| async move {
            try_join3(session.prepare("lock"), session.prepare("read"), session.prepare("append"))
                .await?;
            let (begin, key) = (session.execute("BEGIN"), [key as _]);
            Ok(try_join3(begin, session.query("lock", &key), read(&session, sale, after)).await?.2)
        };
        let (page, connection) = self.pool.begin(Purpose::Journals, lock).await?;
        Ok((page, Some(Box::new(Locked { connection, sale }))))
    }

    async fn halt(&self, sale: &SaleEntry, reason: &str, recovered_at: i64) -> Result<()> {
        let halt = |session: Arc<Session>| async move {
            session.execute("BEGIN").await?;
            list(&session, sale, Head::start(&sale.id, sale.incarnation)).await?;
            session.query("halt", &[&sale.id, &reason, &recovered_at]).await?;
            session.execute("COMMIT").await
        };
        self.pool.run(Purpose::Journals, halt).await
    }

    async fn recover(&self, sale: Incarnation, batch: &Batch) -> Result<Appended> {
        let recover = |session: Arc<Session>| async move {
            let Head { position, hash } = batch.previous;
            session.execute("BEGIN").await?;
            if session.query("cut_back", &[&sale.0, &position, &hash, &batch.at]).await?.is_empty()
            {
                session.execute("COMMIT").await?;
                return has_batch(&session, sale, batch.head).await.map(Appended::when);
            }
            append_and_commit(&session, sale, batch).await
        };
        self.pool.run(Purpose::Journals, recover).await
    }

    async fn drop_batches(&self, sale: Incarnation, through: i64) -> Result<bool> {
        let dropped =
            self.query(Purpose::Journals, "drop_batches", &[&sale.0, &through, &PAGE]).await?;
        Ok(!dropped.is_empty())
    }

    async fn delete(&self, sale: Incarnation) -> Result<()> {
        self.query(Purpose::Journals, "delete", &[&sale.0]).await.map(drop)
    }

    async fn uncleared(&self) -> Result<Vec<Incarnation>> {
        let rows = self.query(Purpose::Journals, "uncleared", &[]).await?;
        rows.iter().map(|row| fixed(row.get(0)).map(Incarnation)).collect()
    }

    async fn clear(&self, sale: Incarnation) -> Result<bool> {
        let any = self.drop_batches(sale, i64::MAX).await?;
        if !any {
            self.clear_chunks(sale, i64::MAX).await?;
            self.query(Purpose::Journals, "mark_cleared", &[&sale.0]).await?;
        }
        Ok(any)
    }
}

struct Locked {
    connection: InUse<Server>,
    sale: Incarnation,
}

#[async_trait]
impl HeldLock for Locked {
    async fn append(self: Box<Self>, batch: &Batch, _expires_at: Option<i64>) -> Result<Appended> {
        let sale = self.sale;
        self.connection
            .finish(|session| async move { append_and_commit(&session, sale, batch).await })
            .await
    }

    async fn release(self: Box<Self>) -> Result<()> {
        self.connection.finish(|session| async move { session.execute("COMMIT").await }).await
    }
}

#[async_trait]
impl Snapshots for Postgres {
    async fn put_chunk(
        &self,
        sale: Incarnation,
        position: i64,
        index: i64,
        bytes: &[u8],
    ) -> Result<()> {
        self.query(Purpose::Journals, "put_chunk", &[&sale.0, &position, &index, &bytes])
            .await
            .map(drop)
    }

    async fn chunk(&self, sale: Incarnation, position: i64, index: i64) -> Result<Option<Vec<u8>>> {
        let rows = self.query(Purpose::Journals, "chunk", &[&sale.0, &position, &index]).await?;
        Ok(rows.first().map(|row| row.get(0)))
    }

    async fn put_manifest(&self, sale: Incarnation, manifest: &Manifest) -> Result<()> {
        let Manifest { position, hash, chunks, checksum } = manifest;
        self.query(Purpose::Journals, "put_manifest", &[&sale.0, position, hash, chunks, checksum])
            .await
            .map(drop)
    }

    async fn manifest(&self, sale: Incarnation) -> Result<Option<Manifest>> {
        let rows = self.query(Purpose::Journals, "manifest", &[&sale.0]).await?;
        Ok(rows.first().map(|row| Manifest {
            position: row.get(0),
            hash: row.get(1),
            chunks: row.get(2),
            checksum: row.get(3),
        }))
    }

    async fn clear_chunks(&self, sale: Incarnation, before: i64) -> Result<()> {
        while !self.query(Purpose::Journals, "clear_chunks", &[&sale.0, &before]).await?.is_empty()
        {
        }
        Ok(())
    }

    async fn has_batch(&self, sale: Incarnation, head: Head) -> Result<bool> {
        self.pool
            .run(Purpose::Journals, |session| async move { has_batch(&session, sale, head).await })
            .await
    }
}

/// Adds a sale with an empty journal, unless its id or its incarnation already exists.
async fn list(session: &Session, sale: &SaleEntry, start: Head) -> Result<()> {
    session
        .query("list", &[&sale.incarnation.0, &sale.id, &start.position, &start.hash])
        .await
        .map(drop)
}

async fn read(session: &Session, sale: Incarnation, after: i64) -> Result<Page> {
    let found = session.query("read", &[&sale.0, &after, &PAGE]).await?;
    let Some(row) = found.first() else { return Ok(Page::default()) };
    let times = row.get::<_, Option<Vec<i64>>>(5).unwrap_or_default();
    let [hashes, events] =
        [6, 7].map(|column| row.get::<_, Option<Vec<Vec<u8>>>>(column).unwrap_or_default());
    Ok(Page {
        rows: times
            .into_iter()
            .zip(hashes)
            .zip(events)
            .map(|((at, hash), events)| (at, hash, events))
            .collect(),
        sale: Some(SaleRow {
            is_deleted: row.get(0),
            position: row.get(1),
            hash: row.get(2),
            halted: row.get(3),
            recovered_at: row.get(4),
        }),
    })
}

/// Returns true only if this call, and not an earlier try, added the batches.
async fn append(session: &Session, sale: Incarnation, batches: &[Batch]) -> Result<bool> {
    let Head { position, hash } = batches[0].previous;
    let (times, hashes, events): (Vec<i64>, Vec<&[u8]>, Vec<&[u8]>) =
        batches.iter().map(|batch| (batch.at, &batch.head.hash[..], batch.events())).collect();
    Ok(!session
        .query("append", &[&sale.0, &position, &hash, &times, &hashes, &events])
        .await?
        .is_empty())
}

async fn append_and_commit(
    session: &Session,
    sale: Incarnation,
    batch: &Batch,
) -> Result<Appended> {
    session.prepare("append").await?;
    let (is_new, ()) =
        try_join(append(session, sale, std::slice::from_ref(batch)), session.execute("COMMIT"))
            .await?;
    Ok(Appended::when(is_new || has_batch(session, sale, batch.head).await?))
}

async fn has_batch(session: &Session, sale: Incarnation, head: Head) -> Result<bool> {
    Ok(!session.query("has_batch", &[&sale.0, &head.position, &head.hash]).await?.is_empty())
}
