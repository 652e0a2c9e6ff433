//! Removing what has been kept long enough.

use std::time::Duration;

use crate::{Engine, EngineError};

const SWEEP_EVERY: Duration = Duration::from_secs(1);

impl Engine {
    pub(crate) async fn keep_sweeping(self) {
        loop {
            tokio::time::sleep(SWEEP_EVERY).await;
            if let Err(error) = self.sweep().await {
                tracing::warn!(%error, "cannot remove what is past its retention");
            }
        }
    }

    async fn sweep(&self) -> Result<(), EngineError> {
        for sale in self
            .board()
            .expired(self.now())
            .into_iter()
            .filter_map(|sale| self.sale_by_incarnation(sale))
        {
            tracing::info!(sale = sale.id(), "the sale's retention has ended");
            self.delete(sale).await?;
        }
        if self.0.store.forget_no_shows().await? || self.0.store.owes_scrub() {
            self.0.store.scrub().await?;
        }
        Ok(())
    }
}
