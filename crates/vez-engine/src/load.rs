//! Rebuilding a sale from its snapshot and journal.

use vez_core::{Event, Moment, Sale};
use vez_store::{Batch, Head, SaleEntry, Store, StoreError};

use crate::EngineError;
use crate::snapshots::Backlog;

/// A sale in memory, and the point of the journal that it stands at.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub sale: Sale,
    pub head: Head,
    pub backlog: Backlog,
}

pub(crate) async fn load(store: &Store, entry: &SaleEntry) -> Result<Loaded, EngineError> {
    let (mut sale, mut head, mut backlog) =
        (None, Head::start(&entry.id, entry.incarnation), Backlog::default());
    if let Some((at, bytes)) = store.load_snapshot(entry.incarnation).await? {
        let size = bytes.len();
        match tokio::task::spawn_blocking(move || Sale::restore(&bytes)).await {
            Ok(Ok(restored)) => {
                (sale, head, backlog) = (Some(restored), at, Backlog::after_snapshot(size))
            }
            _ => tracing::warn!(sale = entry.id, "passing over a snapshot that cannot be read"),
        }
    }
    loop {
        let batches =
            store.read_after(entry.incarnation, head).await.map_err(|error| match error {
                StoreError::Damaged(_) => halted(error),
                other => other.into(),
            })?;
        let Some(last) = batches.last() else { break };
        head = last.head();
        let replayed = tokio::task::spawn_blocking(move || replay(sale, backlog, &batches)).await;
        (sale, backlog) = replayed.map_err(|_| {
            halted(format!("its journal breaks the rules by batch {}", head.position))
        })??;
    }
    Ok(Loaded { sale: sale.ok_or_else(|| halted("its journal has no beginning"))?, head, backlog })
}

fn replay(
    mut sale: Option<Sale>,
    mut backlog: Backlog,
    batches: &[Batch],
) -> Result<(Option<Sale>, Backlog), EngineError> {
    for batch in batches {
        let unreadable =
            |error| halted(format!("batch {} cannot be read: {error}", batch.head().position));
        let events = Event::decode_all(batch.events()).map_err(unreadable)?;
        backlog.add(&events);
        for event in &events {
            match &mut sale {
                Some(sale) => sale.apply(Moment(batch.at()), event),
                None => {
                    sale = Some(
                        Sale::begin(Moment(batch.at()), event)
                            .ok_or_else(|| halted("its journal has no beginning"))?,
                    )
                }
            }
        }
    }
    Ok((sale, backlog))
}

fn halted(reason: impl ToString) -> EngineError {
    EngineError::Halted(reason.to_string().into())
}
