//! Polls the store for other nodes' changes. A sale catches up by itself on each request, so this
//! is only for new sales, and for the deadlines and notices of sales that get no requests here.

use std::time::Duration;

use tokio::task::JoinSet;
use vez_store::{Cursor, SaleEntry};

use crate::Engine;
use crate::EngineError;
use crate::load::Fault;

/// Limits how late this node learns of a notice that another node recorded.
const FOLLOW_EVERY: Duration = Duration::from_millis(100);

/// Matches the number of connections that the store has for journals.
const LOADED_AT_ONCE: usize = 8;

impl Engine {
    /// Runs `look`. If it finds nothing, learns of other nodes' new sales and runs it again.
    pub async fn find<T>(
        &self,
        look: impl Fn(&Self) -> Option<T>,
    ) -> Result<Option<T>, EngineError> {
        if let Some(found) = look(self) {
            return Ok(Some(found));
        }
        Box::pin(self.learn_of_new_sales()).await.map(|()| look(self))
    }

    /// Waits for the next polling round, so that requests for unknown sales add no store queries.
    pub async fn learn_of_new_sales(&self) -> Result<(), EngineError> {
        if !self.0.store.is_shared() {
            return Ok(());
        }
        let mut rounds = self.0.rounds.subscribe();
        let before = rounds.borrow().begun;
        let ended = rounds.wait_for(|rounds| rounds.ended > before).await;
        ended.map_err(|_| EngineError::Interrupted)?.failure.clone().map_or(Ok(()), Err)
    }

    pub(crate) async fn keep_following(self, mut cursor: Cursor) {
        loop {
            tokio::time::sleep(FOLLOW_EVERY).await;
            self.0.rounds.send_modify(|rounds| rounds.begun += 1);
            let failure = self.follow(&mut cursor).await.err();
            if failure.is_some() {
                cursor = Cursor::default();
            }
            self.0
                .rounds
                .send_modify(|rounds| (rounds.ended, rounds.failure) = (rounds.begun, failure));
        }
    }

    async fn follow(&self, cursor: &mut Cursor) -> Result<(), EngineError> {
        let changes = self.0.store.changes(cursor).await?;
        if changes.is_whole {
            self.0.heartbeat.require_same_store().await?;
            self.sales().iter().for_each(|sale| sale.wake());
            self.restore_applied_config().await?;
        }
        let mut new = Vec::new();
        for (incarnation, id) in changes.sales {
            match (self.sale_by_incarnation(incarnation), id) {
                (Some(sale), _) if !changes.is_whole => sale.wake(),
                (None, Some(id)) => new.push(SaleEntry { id, incarnation }),
                _ => {}
            }
        }
        self.adopt(new).await
    }

    /// Starts to run sales that are in the store.
    pub(crate) async fn adopt(&self, sales: Vec<SaleEntry>) -> Result<(), EngineError> {
        for (entry, state) in self.load_all(sales).await {
            // Let the old sale with this id find out that it is deleted, which frees the id.
            if let Some(old) =
                self.sale(&entry.id).filter(|old| old.incarnation() != entry.incarnation)
            {
                old.follow().await;
            }
            let incarnation = entry.incarnation;
            if !matches!(state, Err(Fault::Deleted))
                && self.spawn(entry, state).incarnation() != incarnation
            {
                return Err(EngineError::Interrupted);
            }
        }
        Ok(())
    }

    pub(crate) async fn load_all(
        &self,
        sales: Vec<SaleEntry>,
    ) -> Vec<(SaleEntry, crate::engine::State)> {
        let mut loaded = Vec::new();
        for sales in sales.chunks(LOADED_AT_ONCE) {
            let load = |entry: &SaleEntry| {
                let journal = self.journal(entry.clone());
                async move {
                    let state = journal.load().await.map(Box::new);
                    (journal.entry, state)
                }
            };
            loaded.extend(JoinSet::from_iter(sales.iter().map(load)).join_all().await);
        }
        loaded
    }
}
