//! The lines of an export, a page at a time.

use std::collections::VecDeque;

use tokio::task::spawn_blocking;
use vez_audit::Exporter;
use vez_core::{Event, EventBatch};
use vez_engine::{EngineError, JournalReader, SaleHandle};
use vez_store::{Batch, Head};

use crate::App;

/// A page ends with the first line that takes it past this size.
const PAGE_BYTES: usize = 1 << 20;

pub(super) struct Pages {
    /// The head before the first batch.
    pub start: Head,
    /// If set, the export ends with the first checkpoint after this position.
    pub until_checkpoint_after: Option<i64>,
    /// The head before the batch of that checkpoint, once it is found.
    pub before_checkpoint: Option<Head>,
    reader: JournalReader,
    unwritten: VecDeque<Batch>,
    header: Vec<u8>,
    /// `None` after the last page.
    exporter: Option<Exporter>,
}

impl Pages {
    pub async fn open(app: &App, sale: &SaleHandle) -> Result<Self, EngineError> {
        let (reader, start) = app.engine().read_journal(sale).await?;
        let (key, after) =
            (app.receipt_key().public(), (start.position.unsigned_abs(), start.hash));
        let (exporter, header) =
            Exporter::begin_after(sale.id(), sale.incarnation().0, Some(key), after);
        Ok(Self {
            start,
            until_checkpoint_after: None,
            before_checkpoint: None,
            reader,
            unwritten: VecDeque::new(),
            header,
            exporter: Some(exporter),
        })
    }

    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, EngineError> {
        let Some(mut exporter) = self.exporter.take() else { return Ok(None) };
        if self.unwritten.is_empty() {
            let Some(batches) = self.read().await? else { return Ok(Some(exporter.end())) };
            self.unwritten = batches.into();
        }
        let (mut page, mut batches) =
            (std::mem::take(&mut self.header), std::mem::take(&mut self.unwritten));
        let written = spawn_blocking(move || {
            while page.len() < PAGE_BYTES
                && let Some(batch) = batches.pop_front()
            {
                let line = exporter.batch(batch.at(), batch.events());
                page.extend(line.map_err(|cause| EngineError::Halted(cause.0.into()))?);
            }
            Ok::<_, EngineError>((exporter, batches, page))
        });
        let (exporter, unwritten, page) = written.await.map_err(|_| EngineError::Interrupted)??;
        (self.exporter, self.unwritten) = (Some(exporter), unwritten);
        Ok(Some(page))
    }

    async fn read(&mut self) -> Result<Option<Vec<Batch>>, EngineError> {
        if self.before_checkpoint.is_some() {
            return Ok(None);
        }
        let Some(mut batches) = self.reader.next().await? else { return Ok(None) };
        let Some(after) = self.until_checkpoint_after else { return Ok(Some(batches)) };
        let is_last = |batch: &Batch| batch.head().position > after && has_checkpoint(batch);
        if let Some(last) = batches.iter().position(is_last) {
            self.before_checkpoint = Some(batches[last].previous());
            batches.truncate(last + 1);
        }
        Ok(Some(batches))
    }
}

fn has_checkpoint(batch: &Batch) -> bool {
    let is_checkpoint = |event: &Event| matches!(event, Event::Checkpoint { .. });
    EventBatch::from_bytes(batch.events()).is_ok_and(|events| events.iter().any(is_checkpoint))
}
