//! Removes sales and no-shows whose retention has ended.

use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::Engine;
use crate::EngineError;

const SWEEP_EVERY: Duration = Duration::from_secs(1);

impl Engine {
    pub(crate) async fn keep_sweeping(self) {
        loop {
            if let Err(error) = self.sweep().await
                && self.problem().is_none()
            {
                tracing::warn!(%error, "cannot remove what is past its retention");
            }
            tokio::time::sleep(SWEEP_EVERY).await;
        }
    }

    async fn sweep(&self) -> Result<(), EngineError> {
        if self.0.store.is_too_new() {
            return Ok(());
        }
        for sale in self.handles(self.pending_work().expired(self.now())) {
            // Check again, since another node may have just reopened the sale.
            if sale
                .read(|sale, now| sale.expires_at().is_some_and(|at| at <= now))
                .await
                .unwrap_or(false)
            {
                tracing::info!(sale = sale.id(), "the sale's retention has ended");
                self.delete(sale).await?;
            }
        }
        let (store, needs_clearing) = (&self.0.store, &self.0.registry.needs_clearing);
        if needs_clearing.swap(false, Ordering::Relaxed) {
            store
                .clear_deleted()
                .await
                .inspect_err(|_| needs_clearing.store(true, Ordering::Relaxed))?;
        }
        if store.forget_no_shows().await? || store.needs_scrub() {
            store.scrub().await?;
        }
        Ok(())
    }
}
