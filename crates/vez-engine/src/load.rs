//! Rebuilding a sale from its snapshot and journal, and keeping up with what other nodes add.

use std::panic::{AssertUnwindSafe, catch_unwind};

use vez_core::{Event, EventBatch, Moment, Refusal, Sale};
use vez_store::{Batch, Head, JournalProblem, Lock, SaleEntry, Store, StoreError, Tail};

use crate::EngineError;
use crate::aside::aside_if;

/// A sale in memory, and the point in the journal that it has reached.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub sale: Sale,
    pub at: Reached,
    pub backlog: Backlog,
}

/// Reading a batch's row costs about as much as applying this many events.
const WORK_PER_BATCH: usize = 20;

/// How much a restart would have to replay.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Backlog {
    pub work: usize,
    pub snapshot_bytes: usize,
}

impl Backlog {
    pub fn after_snapshot(bytes: usize) -> Self {
        Self { work: 0, snapshot_bytes: bytes }
    }

    pub fn add(&mut self, batch: &[Event]) {
        self.work += WORK_PER_BATCH + batch.iter().map(Event::weight).sum::<usize>();
    }
}

/// A point of a journal that is known to have been stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reached {
    pub head: Head,
    pub recovered_at: i64,
}

/// Why a sale cannot continue to be served.
#[derive(Clone, Debug)]
pub(crate) enum Fault {
    /// The store did not answer. The sale in memory still has only stored events.
    Unreachable(StoreError),
    /// The sale in memory may differ from the store, so it must be loaded again.
    MustReload(EngineError),
    /// Another writer changed the journal, so the sale must be loaded again. The store is healthy.
    JournalChanged,
    Halted(String),
    /// A batch has the right hash, but this version cannot read it.
    Unreadable(String),
    Deleted,
}

impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        Self::Unreachable(error)
    }
}

impl From<Fault> for EngineError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Unreachable(error) => error.into(),
            Fault::MustReload(error) => error,
            Fault::JournalChanged => Self::Interrupted,
            Fault::Halted(reason) | Fault::Unreadable(reason) => Self::Halted(reason.into()),
            Fault::Deleted => Refusal::NotFound("sale").into(),
        }
    }
}

/// One sale's journal in a store.
#[derive(Clone, Debug)]
pub(crate) struct Journal {
    pub store: Store,
    pub entry: SaleEntry,
}

impl Journal {
    pub async fn load(&self) -> Result<Loaded, Fault> {
        let (loaded, tail) = self.replay().await?;
        self.require_sound(tail.trouble, tail.recovered_at).await?;
        loaded.ok_or_else(|| Fault::Halted("its journal has no beginning".to_owned()))
    }

    /// Replays the journal as far as it is valid. Returns the sale and the last tail that was read.
    pub async fn replay(&self) -> Result<(Option<Loaded>, Tail), Fault> {
        let SaleEntry { id, incarnation } = &self.entry;
        let (mut sale, mut head, mut backlog) =
            (None, Head::start(id, *incarnation), Backlog::default());
        if let Some((at, bytes)) = self.store.load_snapshot(*incarnation).await? {
            let size = bytes.len();
            match tokio::task::spawn_blocking(move || Sale::restore(&bytes)).await {
                Ok(Ok(restored)) => {
                    (sale, head, backlog) = (Some(restored), at, Backlog::after_snapshot(size))
                }
                _ => tracing::warn!(sale = id, "passing over a snapshot that cannot be read"),
            }
        }
        loop {
            let mut tail = self.store.read_after(*incarnation, head).await?;
            if let Some(JournalProblem::Archived(start)) = tail.trouble {
                (sale, head, backlog) = (None, start, Backlog::default());
                continue;
            }
            let batches = std::mem::take(&mut tail.batches);
            let last = batches.last().map(Batch::head);
            let replayed = tokio::task::spawn_blocking(move || {
                for batch in &batches {
                    let events = events_in(batch)?;
                    backlog.add(&events);
                    let mut rest = events.iter();
                    let begin = |first| Sale::begin(Moment(batch.at()), first);
                    sale = sale.or_else(|| rest.find_map(begin));
                    apply(sale.as_mut().ok_or_else(|| broken(batch))?, batch, rest.as_slice())?;
                }
                Ok::<_, Fault>((sale, backlog))
            });
            (sale, backlog) =
                match replayed.await.map_err(|_| Fault::MustReload(EngineError::Interrupted))? {
                    // Every node refuses a halted sale, so this must not mark this node as too old.
                    Err(Fault::Unreadable(reason)) if tail.trouble.is_some() => {
                        Err(Fault::Halted(reason))
                    }
                    replayed => replayed,
                }?;
            head = last.unwrap_or(head);
            if tail.is_end || last.is_none() {
                let at = Reached { head, recovered_at: tail.recovered_at };
                return Ok((sale.map(|sale| Loaded { sale, at, backlog }), tail));
            }
        }
    }

    /// Applies other nodes' batches. With `locking`, also takes the lock, so no more can follow.
    pub async fn catch_up(&self, loaded: &mut Loaded, locking: bool) -> Result<Lock, Fault> {
        let (sale, mut is_near) = (self.entry.incarnation, true);
        loop {
            // A node that is far behind reads without the lock, so that other nodes need not wait.
            let locks = locking && is_near;
            let (tail, lock) = match locks {
                true => self.store.lock(sale, loaded.at.head).await?,
                false => (self.store.read_after(sale, loaded.at.head).await?, Lock::default()),
            };
            is_near = tail.is_end;
            let is_last = is_near && locks == locking && tail.trouble.is_none();
            if is_last {
                return self.follow(loaded, tail).await.map(|()| lock);
            }
            lock.release().await.ok();
            self.follow(loaded, tail).await?;
        }
    }

    async fn follow(&self, loaded: &mut Loaded, tail: Tail) -> Result<(), Fault> {
        let is_left_behind = matches!(tail.trouble, Some(JournalProblem::Archived(_)));
        if is_left_behind || tail.recovered_at > loaded.at.recovered_at {
            return Err(Fault::JournalChanged);
        }
        self.require_sound(tail.trouble, loaded.at.recovered_at).await?;
        for batch in &tail.batches {
            let events = events_in(batch)?;
            let has_draw = events.iter().any(|event| {
                matches!(event, Event::LobbyEnded { .. } | Event::EntriesDrawn { .. })
            });
            aside_if(has_draw, || apply(&mut loaded.sale, batch, &events))?;
            loaded.backlog.add(&events);
            loaded.at.head = batch.head();
        }
        Ok(())
    }

    /// Halts the sale if the store has lost the head `seen`. Reloading discards the sale in memory,
    /// which may be the only evidence of the loss.
    pub async fn require_head_exists(&self, seen: Reached) -> Result<(), Fault> {
        let tail = self.store.read_after(self.entry.incarnation, seen.head).await?;
        let trouble = tail.trouble.filter(|_| tail.recovered_at <= seen.recovered_at);
        self.require_sound(trouble, seen.recovered_at).await
    }

    /// Records damage as a halt in the store, so that nodes which did not see it also halt.
    async fn require_sound(
        &self,
        trouble: Option<JournalProblem>,
        recovered_at: i64,
    ) -> Result<(), Fault> {
        let is_missing = trouble == Some(JournalProblem::Missing);
        let reason = match trouble {
            None | Some(JournalProblem::Archived(_)) => return Ok(()),
            Some(JournalProblem::Deleted) => return Err(Fault::Deleted),
            Some(JournalProblem::Halted(reason)) => return Err(Fault::Halted(reason)),
            Some(JournalProblem::Damaged(reason)) => reason,
            Some(JournalProblem::Missing) => "the store has lost its whole journal".to_owned(),
        };
        self.store.halt(&self.entry, &reason, recovered_at).await?;
        // Another node may have created a new sale with this id. That sale is halted instead.
        let start = Head::start(&self.entry.id, self.entry.incarnation);
        if is_missing
            && self.store.read_after(self.entry.incarnation, start).await?.trouble
                == Some(JournalProblem::Missing)
        {
            return Err(Fault::Deleted);
        }
        Err(Fault::Halted(reason))
    }
}

fn events_in(batch: &Batch) -> Result<EventBatch, Fault> {
    EventBatch::from_bytes(batch.events()).map_err(|error| {
        Fault::Unreadable(format!(
            "batch {} cannot be read, and may be from a newer Vez: {error}",
            batch.head().position
        ))
    })
}

fn apply(sale: &mut Sale, batch: &Batch, events: &[Event]) -> Result<(), Fault> {
    let all = || events.iter().for_each(|event| sale.apply(Moment(batch.at()), event));
    catch_unwind(AssertUnwindSafe(all)).map_err(|_| broken(batch))
}

fn broken(batch: &Batch) -> Fault {
    Fault::Halted(format!("its journal breaks the rules at batch {}", batch.head().position))
}
