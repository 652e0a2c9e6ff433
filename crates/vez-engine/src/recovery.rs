//! Continues a sale whose journal may lack its last events: after a halt, or from a backup.

use std::io::{Read, Seek};
use std::time::Duration;

use vez_core::{Moment, Refusal, Span};
use vez_store::{Appended, Batch, Copied, JournalProblem, Lock, Store};

use crate::Engine;
use crate::EngineError;
use crate::SaleHandle;
use crate::heartbeat::TOLERANCE_MS;
use crate::load::{Fault, Journal, Loaded};

/// How many times to check that the sale's task has loaded the recovered journal.
const TRIES: u32 = 50;
const TRY_EVERY: Duration = Duration::from_millis(100);

impl Engine {
    /// Keeps the valid part of a halted sale's journal, and drops the rest. The sale is then
    /// paused, and makes no holds until resumed. With `force`, a running sale is halted first.
    pub async fn recover(&self, sale: &SaleHandle, force: bool) -> Result<(), EngineError> {
        let journal = self.journal(sale.entry().clone());
        if force {
            journal
                .store
                .halt(sale.entry(), "the operator has begun to recover it", i64::MAX)
                .await?;
        }
        let (loaded, tail) = journal.replay().await?;
        if !matches!(tail.trouble, Some(JournalProblem::Halted(_))) {
            return Err(Refusal::NotOpen(
                "the sale is not halted; if its store was rolled back all the same, send force",
            )
            .into());
        }
        let nothing = Refusal::NotOpen(
            "nothing is left of the sale's journal; restore a backup, or delete the sale and make it again",
        );
        let batch =
            recovery(&journal.store, loaded.ok_or(nothing)?, self.0.heartbeat.beat().await?);
        if journal.store.recover(sale.incarnation(), &batch).await? == Appended::Refused {
            return Err(EngineError::Interrupted);
        }
        tracing::warn!(
            sale = sale.id(),
            batches = batch.head().position - 1,
            "the operator recovered the sale"
        );
        for _ in 0..TRIES {
            if sale.follow().await {
                break;
            }
            tokio::time::sleep(TRY_EVERY).await;
        }
        Ok(())
    }
}

/// Restores a backup into an empty store. Every sale is paused, as after [`Engine::recover`], since
/// more units may have been sold after the backup was made.
pub async fn restore(store: &Store, file: impl Read + Seek) -> Result<Copied, EngineError> {
    let mut restoring = store.restore(file).await?;
    for entry in store.sales().await? {
        let (sale, journal) = (entry.incarnation, Journal { store: store.clone(), entry });
        let loaded = match journal.load().await {
            // A sale that this binary cannot replay must not stop the other sales from running.
            Err(Fault::Halted(reason) | Fault::Unreadable(reason)) => {
                store.halt(&journal.entry, &reason, 0).await?;
                restoring.copied.troubled.push((journal.entry.id, reason));
                continue;
            }
            loaded => loaded?,
        };
        let (now, downtime) = store.beat(TOLERANCE_MS).await?;
        let batch = recovery(store, loaded, (Moment(now), Span(downtime.unsigned_abs())));
        if store.append(Lock::default(), sale, &batch, None).await? == Appended::Refused {
            return Err(EngineError::Interrupted);
        }
    }
    Ok(restoring.finish().await?)
}

fn recovery(
    store: &Store,
    Loaded { mut sale, at, .. }: Loaded,
    (now, downtime): (Moment, Span),
) -> Batch {
    // The time identifies a recovery, so it must be later than that of the last recovery.
    let now = now.max(sale.last_event_at()).max(Moment(at.recovered_at + 1));
    let mut step = sale.step_in(store.format(), now);
    step.recover(downtime);
    Batch::after(at.head, now.0, step.finish().to_bytes())
}
