//! What the operator says about orders: paid, not paid, delivered, or cancelled.

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_core::{Amount, Command, HoldNumber, HoldView, PaymentRef, limits::MAX_PRICE};
use vez_engine::SaleHandle;

use super::OrderState;
use crate::{App, Code, Error, run_on_hold};

/// Orders in one request.
const MAX_MARKED: usize = 1_000;

/// `unpaid` also ends an open hold. `cancelled` also refunds what was paid through Vez.
#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Paid,
    Unpaid,
    Delivered,
    Undelivered,
    Cancelled,
}

#[derive(Serialize, ToSchema)]
pub struct MarkResult {
    id: String,
    /// As it is afterwards. A late payment whose units are gone leaves its order `expired`.
    state: Option<OrderState>,
    /// Whether the order has money to give back.
    refund_due: bool,
    /// Why the order was left as it was.
    error: Option<String>,
}

impl App {
    /// Marks each order by itself, so one that is refused does not stop the others.
    pub async fn mark_orders(
        &self,
        sale: &SaleHandle,
        ids: Vec<String>,
        mark: Mark,
    ) -> Result<Vec<MarkResult>, Error> {
        if !(1..=MAX_MARKED).contains(&ids.len()) {
            return Err(Error::invalid("orders", format!("must list 1 to {MAX_MARKED} orders")));
        }
        let mark_one = async |id: &String| {
            let hold = self
                .tokens()
                .read_hold_id_in(sale.incarnation(), id)
                .ok_or_else(|| Error::not_found("order"))?;
            let command = command_for(mark, hold);
            match mark {
                Mark::Delivered | Mark::Undelivered => {
                    Ok(run_on_hold(sale, command, None).await?.0)
                }
                _ => self.decide_by_hand(sale, command).await,
            }
        };
        let results = join_all(ids.iter().map(mark_one)).await;
        let result = |(id, marked): (String, Result<HoldView, Error>)| match marked {
            Ok(view) => {
                let refund_due = view.refunds.iter().any(|refund| !refund.resolved);
                Ok(MarkResult { id, state: OrderState::of(&view), refund_due, error: None })
            }
            Err(error) if error.code == Code::Unavailable => Err(error),
            Err(error) => {
                Ok(MarkResult { id, state: None, refund_due: false, error: Some(error.detail) })
            }
        };
        ids.into_iter().zip(results).map(result).collect()
    }

    /// Records one line of a bank statement as a payment for this order. Repeating it does nothing.
    pub async fn record_transfer(
        &self,
        sale: &SaleHandle,
        hold: HoldNumber,
        line: String,
        amount: Amount,
    ) -> Result<HoldView, Error> {
        if !(1..=MAX_PRICE * 1_000).contains(&amount) {
            return Err(Error::invalid(
                "amount",
                format!("must be from 1 to {}", MAX_PRICE * 1_000),
            ));
        }
        self.decide_by_hand(
            sale,
            Command::ReportTransfer { hold, line: Some((PaymentRef(line), amount)) },
        )
        .await
    }

    /// An audit lists these among the operator's interventions.
    async fn decide_by_hand(&self, sale: &SaleHandle, command: Command) -> Result<HoldView, Error> {
        Ok(self.change_hold(sale, None, None, None, |_| command).await?.0)
    }
}

fn command_for(mark: Mark, hold: HoldNumber) -> Command {
    match mark {
        Mark::Paid => Command::ReportTransfer { hold, line: None },
        Mark::Unpaid => Command::RejectClaim { hold },
        Mark::Delivered => Command::MarkDelivery { hold, delivered: true },
        Mark::Undelivered => Command::MarkDelivery { hold, delivered: false },
        Mark::Cancelled => Command::Cancel { hold, requested: None, no_show: false },
    }
}
