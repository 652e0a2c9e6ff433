//! Learning from the store what other nodes have done. Requests catch up by themselves; this is for
//! new sales, and for the deadlines and notices of sales that nobody is asking this node about.

use std::time::Duration;

use tokio::task::JoinSet;
use vez_store::{Cursor, SaleEntry};

use crate::engine::Engine;
use crate::error::EngineError;
use crate::load::Fault;

/// Bounds how late a notice is that another node came to owe.
const FOLLOW_EVERY: Duration = Duration::from_millis(100);

/// Sales read at once: as many as the store has connections for.
const LOADED_AT_ONCE: usize = 8;

impl Engine {
    /// What `look` finds among the sales, with any that another node has only just made.
    pub async fn find<T>(
        &self,
        look: impl Fn(&Self) -> Option<T>,
    ) -> Result<Option<T>, EngineError> {
        if let Some(found) = look(self) {
            return Ok(Some(found));
        }
        Box::pin(self.learn_of_new_sales()).await.map(|()| look(self))
    }

    /// It waits for the next round, so that asking for sales that do not exist costs the store nothing.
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
            // The sale that had this id finds that it is gone, and makes way.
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
