//! A refund, as JSON.

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::RefundView;
use vez_engine::SaleHandle;

use super::time::Time;
use crate::App;

/// A payment that bought nothing, which the shop has to give back.
#[derive(Serialize, ToSchema)]
pub struct Refund {
    pub id: String,
    hold: String,
    payment: String,
    required_at: Time,
    resolved: bool,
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
        }
    }
}
