//! Snapshots, which shorten start-up. They are only a cache, so a damaged one is skipped.

use std::io::{self, BufWriter, Write};

use tokio::sync::mpsc;

use crate::Store;
use crate::StoreError;
use crate::backend::Manifest;
use crate::chain::{Head, Incarnation, sha256};

/// Each chunk is a separate write, so appends can run between chunks.
const CHUNK_BYTES: usize = 256 * 1024;

/// A writer that sends chunks to the store, and blocks while the store is behind.
struct Chunks(mpsc::Sender<Vec<u8>>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.0.blocking_send(chunk.to_vec()).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Store {
    /// Saves the state at `head` as the sale's snapshot, and returns its size. The old snapshot
    /// stays valid until the new one is complete. `encode` runs on another thread at the store's
    /// pace, so the bytes are never all in memory.
    pub async fn save_snapshot(
        &self,
        sale: Incarnation,
        head: Head,
        encode: impl FnOnce(&mut BufWriter<dyn Write>) -> io::Result<()> + Send + 'static,
    ) -> Result<usize, StoreError> {
        let (sender, mut encoded) = mpsc::channel(1);
        let encoding = tokio::task::spawn_blocking(move || {
            let mut writer = BufWriter::with_capacity(CHUNK_BYTES, Chunks(sender));
            encode(&mut writer).and_then(|()| writer.flush())
        });
        let (mut checksum, mut chunks, mut size) = (head.hash, 0, 0);
        while let Some(chunk) = encoded.recv().await {
            checksum = sha256(&[&checksum, &chunk]);
            self.snapshots.put_chunk(sale, head.position, chunks, &chunk).await?;
            chunks += 1;
            size += chunk.len();
        }
        encoding.await.map_err(io::Error::other)??;
        let manifest = Manifest {
            position: head.position,
            hash: head.hash.into(),
            chunks,
            checksum: checksum.into(),
        };
        self.snapshots.put_manifest(sale, &manifest).await?;
        self.snapshots.clear_chunks(sale, head.position).await?;
        Ok(size)
    }

    /// Returns the sale's snapshot, if it is undamaged and its head is still in the journal.
    pub async fn load_snapshot(
        &self,
        sale: Incarnation,
    ) -> Result<Option<(Head, Vec<u8>)>, StoreError> {
        let mut next = self.snapshots.manifest(sale).await?;
        while let Some(manifest) = next {
            let position = manifest.position;
            if let Some(snapshot) = self.read_snapshot(sale, manifest).await? {
                return Ok(Some(snapshot));
            }
            // Another node may have replaced the snapshot during the read.
            next = self.snapshots.manifest(sale).await?.filter(|newer| newer.position > position);
            if next.is_none() {
                tracing::warn!(
                    position,
                    "passing over a damaged snapshot, or one of archived batches"
                );
            }
        }
        Ok(None)
    }

    async fn read_snapshot(
        &self,
        sale: Incarnation,
        manifest: Manifest,
    ) -> Result<Option<(Head, Vec<u8>)>, StoreError> {
        let head = Head {
            position: manifest.position,
            hash: manifest.hash.try_into().unwrap_or_default(),
        };
        let (mut bytes, mut checksum) = (Vec::new(), head.hash);
        for index in 0..manifest.chunks {
            let Some(chunk) = self.snapshots.chunk(sale, head.position, index).await? else {
                break;
            };
            checksum = sha256(&[&checksum, &chunk]);
            bytes.extend(chunk);
        }
        let is_good = manifest.checksum == checksum && self.snapshots.has_batch(sale, head).await?;
        Ok(is_good.then_some((head, bytes)))
    }
}
