//! Decides when to take a snapshot, and writes it without delaying the sale.

use std::time::Duration;

use tokio::task::JoinHandle;

use crate::load::{Backlog, Journal, Loaded};

/// Replaying this many records takes a few hundredths of a second, so fewer need no snapshot.
const LEAST_WORK: usize = 100_000;

/// A snapshot waits until replay would cost about as much as loading the last one. That keeps the
/// cost of snapshots in proportion to the traffic, however long the line is.
const SNAPSHOT_BYTES_PER_WORK: usize = 32;

/// A snapshot is due on every node at about the same time. This lease lets only one write it.
const ONE_WRITER_FOR: Duration = Duration::from_secs(30);

/// Writes one snapshot at a time.
#[derive(Debug, Default)]
pub(crate) struct Snapshots {
    /// The task returns the snapshot's size.
    writing: Option<JoinHandle<usize>>,
}

impl Snapshots {
    /// `loaded` must be exactly what is stored.
    pub async fn take_if_due(&mut self, journal: &Journal, loaded: &mut Loaded) {
        if let Some(written) = self.writing.take_if(|writing| writing.is_finished()) {
            loaded.backlog.snapshot_bytes = written.await.unwrap_or(0);
        }
        let Backlog { work, snapshot_bytes } = loaded.backlog;
        if self.writing.is_some() || work < LEAST_WORK.max(snapshot_bytes / SNAPSHOT_BYTES_PER_WORK)
        {
            return;
        }
        loaded.backlog.work = 0;
        let (Journal { store, entry }, head, snapshot) =
            (journal.clone(), loaded.at.head, loaded.sale.snapshot());
        self.writing = Some(tokio::spawn(async move {
            if !store
                .lease(&format!("snapshot {}", entry.id), ONE_WRITER_FOR)
                .await
                .unwrap_or(false)
            {
                return snapshot_bytes;
            }
            store
                .save_snapshot(entry.incarnation, head, move |writer| snapshot.write_to(writer))
                .await
                .inspect(|bytes| tracing::info!(sale = entry.id, bytes, "wrote a snapshot"))
                .inspect_err(
                    |error| tracing::warn!(sale = entry.id, %error, "cannot write a snapshot"),
                )
                .unwrap_or(snapshot_bytes)
        }));
    }

    pub async fn finish(&mut self) {
        if let Some(writing) = self.writing.take() {
            writing.await.ok();
        }
    }
}
