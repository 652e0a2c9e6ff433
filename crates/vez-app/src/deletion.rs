//! Deleting a sale, without losing track of its money.

use vez_core::Unfinished;
use vez_engine::{EngineError, SaleHandle};

use crate::{App, Code, Error, UnmatchedPayment};

impl App {
    /// With `force`, the refunds that are owed move to the list of unmatched payments. A halted
    /// sale cannot say what is open, so it always needs `force`.
    pub async fn delete_sale(&self, sale: SaleHandle, force: bool) -> Result<(), Error> {
        let Unfinished { payments, refunds } = match sale.read(|sale, _| sale.unfinished()).await {
            Err(EngineError::Halted(_)) if force => Unfinished::default(),
            Err(EngineError::Halted(_)) => {
                return Err(Error::new(
                    Code::SaleInUse,
                    "the sale is halted, so it cannot say whether payments are running or refunds are owed. Recover it first, or add ?force=true",
                ));
            }
            result => result?,
        };
        if !force && (payments > 0 || !refunds.is_empty()) {
            return Err(Error::new(
                Code::SaleInUse,
                format!(
                    "the sale has open money: payments running: {payments}; refunds owed: {}. Close the sale, wait for the payments and resolve the refunds, or add ?force=true",
                    refunds.len()
                ),
            ));
        }
        for refund in refunds {
            let hold = self.tokens().hold_id(sale.incarnation(), refund.hold);
            let payment =
                UnmatchedPayment::new(Some(sale.id()), &hold, refund.payment, refund.required_at);
            self.list_unmatched(&UnmatchedPayment { needs_refund: true, ..payment }).await?;
        }
        Ok(self.engine().delete(sale).await?)
    }
}
