//! A refund, as JSON.

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{Amount, RefundView};
use vez_engine::SaleHandle;

use super::enums::RefundCause;
use super::time::Time;
use crate::App;
use crate::orders::order_code;

/// Money that goes back to a buyer.
#[derive(Serialize, ToSchema)]
pub struct Refund {
    pub id: String,
    hold: String,
    payment: String,
    required_at: Time,
    resolved: bool,
    /// The order's short code.
    code: String,
    /// In minor units. Null if the hold has no price, or was paid in another currency.
    amount: Option<Amount>,
    reason: Option<RefundCause>,
    /// Whether Vez is asking the provider for it. Otherwise the shop has to make it.
    automatic: bool,
}

impl Refund {
    pub fn new(app: &App, sale: &SaleHandle, view: RefundView) -> Self {
        let hold = app.tokens().hold_id(sale.incarnation(), view.hold);
        Self {
            id: format!("{hold}.{}", view.index),
            hold,
            payment: view.payment.0,
            required_at: Time(view.required_at),
            resolved: view.resolved,
            code: order_code(sale.incarnation(), view.hold),
            amount: view.amount,
            reason: view.reason.map(Into::into),
            automatic: view.automatic,
        }
    }
}
