//! The directory of sales, their journals and their snapshots. A sale's lock is a key with a TTL.
//! Its holder passes it to the first node in a queue.

use async_trait::async_trait;
use redis::ToRedisArgs;
use redis::aio::MultiplexedConnection;

use super::{Redis, Server, fixed};
use crate::backend::{
    Appended, Changes, HeldLock, Journals, Manifest, PAGE, Page, Result, SaleEntry, SaleRow,
    Snapshots,
};
use crate::pool::{InUse, LOCK_LASTS, Purpose};
use crate::{Batch, Head, Incarnation};

/// A running node removes an expired sale itself, together with its people. The TTL is this much
/// later, as a fallback for when no node is running.
const TTL_GRACE_MS: i64 = 60_000;

const LOCK_MS: u64 = LOCK_LASTS.as_millis() as u64;

/// The fields of a [`SaleRow`], and the batches.
type Read = Option<(bool, i64, Vec<u8>, Option<String>, i64, Vec<Vec<u8>>)>;

#[async_trait]
impl Journals for Redis {
    fn is_shared(&self) -> bool {
        true
    }

    fn connection_failures(&self) -> u64 {
        self.pool.connection_failures()
    }

    async fn changes(&self, cursor: Option<&str>) -> Result<Changes> {
        let (cursor, is_whole, sales): (_, _, Vec<(String, Option<String>)>) =
            self.read(Purpose::Housekeeping, "changes", cursor.unwrap_or_default()).await?;
        let sales = sales.into_iter().map(|(sale, id)| Ok((Incarnation(fixed(sale)?), id)));
        Ok(Changes { sales: sales.collect::<Result<_>>()?, is_whole, cursor })
    }

    async fn create(&self, sale: &SaleEntry, first: &Batch) -> Result<Appended> {
        let arguments =
            (listing(sale, first.previous), appending(std::slice::from_ref(first), None));
        self.write(Purpose::Journals, "create", arguments).await.map(Appended::when)
    }

    async fn append(
        &self,
        sale: Incarnation,
        batches: &[Batch],
        expires_at: Option<i64>,
    ) -> Result<Appended> {
        self.write(Purpose::Journals, "append", (name(sale), appending(batches, expires_at)))
            .await
            .map(Appended::when)
    }

    async fn read(&self, sale: Incarnation, after: i64) -> Result<Page> {
        self.read(Purpose::Journals, "read", (name(sale), after, PAGE)).await.map(page)
    }

    async fn lock(
        &self,
        sale: Incarnation,
        after: i64,
    ) -> Result<(Page, Option<Box<dyn HeldLock>>)> {
        let server = &self.pool.source;
        let call = &server.call("lock", (name(sale), &server.node, LOCK_MS, after, PAGE));
        let wake = &format!("{}:wake:{}:{}", server.namespace, name(sale), server.node);
        let lock = |mut connection: MultiplexedConnection| async move {
            let (mut wait_ms, mut read): (u32, Read) = call.query_async(&mut connection).await?;
            // Redis runs the call as soon as the wait ends, so a handover costs no round trip.
            while wait_ms > 0 {
                let mut both = redis::pipe();
                both.cmd("BLPOP").arg(wake).arg(f64::from(wait_ms.max(10)) / 1_000.0).ignore();
                ((wait_ms, read),) =
                    both.add_command(call.clone()).query_async(&mut connection).await?;
            }
            Ok(page(read))
        };
        let (page, connection) = self.pool.begin(Purpose::Journals, lock).await?;
        Ok((page, Some(Box::new(Locked { connection, sale }))))
    }

    async fn halt(&self, sale: &SaleEntry, reason: &str, recovered_at: i64) -> Result<()> {
        let start = Head::start(&sale.id, sale.incarnation);
        self.write(Purpose::Journals, "halt", (listing(sale, start), reason, recovered_at)).await
    }

    async fn recover(&self, sale: Incarnation, batch: &Batch) -> Result<Appended> {
        let arguments = (name(sale), batch.at, appending(std::slice::from_ref(batch), None));
        self.write(Purpose::Journals, "recover", arguments).await.map(Appended::when)
    }

    async fn drop_batches(&self, sale: Incarnation, through: i64) -> Result<bool> {
        self.write(Purpose::Journals, "drop_batches", (name(sale), through, PAGE)).await
    }

    async fn delete(&self, sale: Incarnation) -> Result<()> {
        self.write(Purpose::Journals, "delete", name(sale)).await
    }

    async fn uncleared(&self) -> Result<Vec<Incarnation>> {
        let sales: Vec<String> = self.read(Purpose::Journals, "uncleared", None::<u8>).await?;
        sales.into_iter().map(|sale| fixed(sale).map(Incarnation)).collect()
    }

    async fn clear(&self, sale: Incarnation) -> Result<bool> {
        self.read(Purpose::Journals, "clear", name(sale)).await.map(|()| false)
    }
}

struct Locked {
    connection: InUse<Server>,
    sale: Incarnation,
}

#[async_trait]
impl HeldLock for Locked {
    async fn append(self: Box<Self>, batch: &Batch, expires_at: Option<i64>) -> Result<Appended> {
        let pool = self.connection.pool.clone();
        let batch = appending(std::slice::from_ref(batch), expires_at);
        let call = pool
            .source
            .call("append_and_unlock", (name(self.sale), &pool.source.node, LOCK_MS, batch));
        self.connection
            .finish(|connection| pool.source.replicated(connection, &call))
            .await
            .map(Appended::when)
    }

    /// Waits for replicas: a retry may be answered from another node's unreplicated batch.
    async fn release(self: Box<Self>) -> Result<()> {
        let pool = self.connection.pool.clone();
        let call = pool.source.call("unlock", (name(self.sale), &pool.source.node, LOCK_MS));
        self.connection.finish(|connection| pool.source.replicated(connection, &call)).await
    }
}

#[async_trait]
impl Snapshots for Redis {
    async fn put_chunk(
        &self,
        sale: Incarnation,
        position: i64,
        index: i64,
        bytes: &[u8],
    ) -> Result<()> {
        self.read(
            Purpose::Journals,
            "put_snapshot",
            (name(sale), format!("{position}:{index}"), bytes),
        )
        .await
    }

    async fn chunk(&self, sale: Incarnation, position: i64, index: i64) -> Result<Option<Vec<u8>>> {
        let (chunk,) = self
            .read(Purpose::Journals, "snapshot", (name(sale), format!("{position}:{index}")))
            .await?;
        Ok(chunk)
    }

    async fn put_manifest(&self, sale: Incarnation, manifest: &Manifest) -> Result<()> {
        let Manifest { position, hash, chunks, checksum } = manifest;
        let fields = ("position", position, "hash", hash, "chunks", chunks, "checksum", checksum);
        self.read(Purpose::Journals, "put_snapshot", (name(sale), fields)).await
    }

    async fn manifest(&self, sale: Incarnation) -> Result<Option<Manifest>> {
        let fields = (name(sale), "position", "hash", "chunks", "checksum");
        Ok(match self.read(Purpose::Journals, "snapshot", fields).await? {
            (Some(position), Some(hash), Some(chunks), Some(checksum)) => {
                Some(Manifest { position, hash, chunks, checksum })
            }
            _ => None,
        })
    }

    async fn clear_chunks(&self, sale: Incarnation, before: i64) -> Result<()> {
        self.read(Purpose::Journals, "clear_chunks", (name(sale), before)).await
    }

    async fn has_batch(&self, sale: Incarnation, head: Head) -> Result<bool> {
        self.read(Purpose::Journals, "has_batch", (name(sale), head.position, &head.hash)).await
    }
}

pub(super) fn name(sale: Incarnation) -> String {
    hex::encode(sale.0)
}

fn listing(sale: &SaleEntry, start: Head) -> impl ToRedisArgs {
    (name(sale.incarnation), &sale.id, start.position, start.hash.to_vec())
}

fn appending(batches: &[Batch], expires_at: Option<i64>) -> impl ToRedisArgs {
    let Head { position, hash } = batches[0].previous;
    let row =
        |batch: &Batch| [&batch.head.hash[..], &batch.at.to_be_bytes(), batch.events()].concat();
    // The TTL is never before the batch's time, so an append cannot expire its own journal.
    let ttl = |at: i64| at.max(batches[0].at).saturating_add(TTL_GRACE_MS).to_string();
    (
        position,
        hash.to_vec(),
        expires_at.map(ttl).unwrap_or_default(),
        Vec::from_iter(batches.iter().map(row)),
    )
}

/// A row that is too short gets an empty hash, so the chain check reports it as damaged.
fn page(read: Read) -> Page {
    let Some((is_deleted, position, hash, halted, recovered_at, rows)) = read else {
        return Page::default();
    };
    let row = |row: &Vec<u8>| {
        let (hash, rest) = row.split_first_chunk::<32>()?;
        let (at, events) = rest.split_first_chunk()?;
        Some((i64::from_be_bytes(*at), hash.to_vec(), events.to_vec()))
    };
    Page {
        rows: rows.iter().map(|bytes| row(bytes).unwrap_or_default()).collect(),
        sale: Some(SaleRow { is_deleted, position, hash, halted, recovered_at }),
    }
}
