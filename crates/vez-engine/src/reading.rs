//! Reads all that the store has of a sale's journal, without delaying the sale's task.

use vez_store::{Batch, Head, JournalProblem};

use crate::Engine;
use crate::EngineError;
use crate::SaleHandle;
use crate::load::Journal;

#[derive(Debug)]
pub struct JournalReader {
    journal: Journal,
    /// `None` once the end has been read.
    head: Option<Head>,
}

impl Engine {
    /// Also returns the head before the first batch.
    pub async fn read_journal(
        &self,
        sale: &SaleHandle,
    ) -> Result<(JournalReader, Head), EngineError> {
        let start = self.0.store.journal_start(sale.entry()).await?;
        Ok((
            JournalReader { journal: self.journal(sale.entry().clone()), head: Some(start) },
            start,
        ))
    }
}

impl JournalReader {
    /// Returns the next batches, or `None` at the end. An undamaged journal is read even if halted.
    pub async fn next(&mut self) -> Result<Option<Vec<Batch>>, EngineError> {
        let Some(head) = self.head else { return Ok(None) };
        let tail = self.journal.store.read_after(self.journal.entry.incarnation, head).await?;
        self.head = match (tail.batches.last(), tail.trouble) {
            (_, Some(JournalProblem::Deleted | JournalProblem::Missing)) => {
                return Err(EngineError::Stopped);
            }
            _ if tail.is_end => None,
            (Some(last), _) => Some(last.head()),
            (None, Some(JournalProblem::Halted(reason) | JournalProblem::Damaged(reason))) => {
                return Err(EngineError::Halted(reason.into()));
            }
            (None, None | Some(JournalProblem::Archived(_))) => {
                return Err(EngineError::Interrupted);
            }
        };
        Ok(Some(tail.batches))
    }
}
