//! Reads a sale's whole journal from the store, without delaying the sale's task.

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
    pub fn read_journal(&self, sale: &SaleHandle) -> JournalReader {
        JournalReader {
            journal: self.journal(sale.entry().clone()),
            head: Some(Head::start(sale.id(), sale.incarnation())),
        }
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
            (None, None) => return Err(EngineError::Interrupted),
        };
        Ok(Some(tail.batches))
    }
}
