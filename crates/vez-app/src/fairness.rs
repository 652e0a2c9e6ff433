//! What a visitor can check: a receipt for their number, and a public audit of the sale.

use std::sync::Arc;
use std::time::{Duration, Instant};

use vez_audit::{Language, Numbered, Receipt};
use vez_engine::{EngineError, SaleHandle};

use crate::{App, Error, PublicAudit};

/// A sale is audited again at most this often, and for at most a tenth of the time.
const REST: Duration = Duration::from_secs(5);
const REST_FACTOR: u32 = 9;
/// How long a visitor waits for the audit. After that it goes on, and the page asks again.
const PATIENCE: Duration = Duration::from_secs(5);
impl App {
    /// The caller has checked that the number is this visitor's.
    pub async fn receipt(
        &self,
        sale: &SaleHandle,
        of: Numbered,
        number: u32,
    ) -> Result<Receipt, EngineError> {
        let head = sale.head().await?;
        let id = (sale.id(), sale.incarnation().0);
        Ok(self.receipt_key().sign(id, (of, number), (head.position.unsigned_abs(), head.hash)))
    }

    /// The latest audit, which may be a little behind the journal. `None` while the first one runs.
    /// Anyone can ask, so many requests share one audit.
    pub async fn public_audit(&self, sale: &SaleHandle) -> Result<Option<Arc<PublicAudit>>, Error> {
        let (batches, audits) = (sale.head().await?.position.unsigned_abs(), self.public_audits());
        if audits.begin(sale.incarnation(), batches) {
            let (app, sale) = (self.clone(), sale.clone());
            let running = tokio::spawn(async move {
                let began = Instant::now();
                let report = app.audit(&sale, None, Language::default()).await;
                let rest = REST.max(began.elapsed() * REST_FACTOR);
                app.public_audits().end(
                    sale.incarnation(),
                    report.ok().map(PublicAudit::new),
                    rest,
                );
            });
            tokio::time::timeout(PATIENCE, running).await.ok();
        }
        Ok(audits.latest(sale.incarnation()))
    }
}
