//! An order, and the way to pay for it, as JSON.

use serde::Serialize;
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{Amount, HoldView, OrderView};
use vez_engine::SaleHandle;

use super::hold::{Hold, ShopHold};
use super::refund::Refund;
use super::time::Time;
use crate::App;
use crate::orders::{Instructions, OrderState};

/// A hold that someone has started to pay for.
#[derive(Serialize, ToSchema)]
#[schema(as = ShopOrder)]
pub struct Order<'a> {
    state: Option<OrderState>,
    made_at: Time,
    paid_at: Option<Time>,
    /// The method under `payments` that was used last. Null for the shop's own checkout.
    method: Option<&'a str>,
    /// The units as first ordered. Empty in a sale without prices.
    lines: Vec<OrderLine<'a>>,
    refunds: Vec<Refund>,
    hold: ShopHold<'a>,
}

#[derive(Serialize, ToSchema)]
struct OrderLine<'a> {
    item: &'a str,
    quantity: u32,
    /// Of one unit, in minor units.
    price: Amount,
    /// The name of its lot.
    lot: Option<&'a str>,
}

impl<'a> Order<'a> {
    pub fn new(app: &App, sale: &'a SaleHandle, view: &'a HoldView, buyer: Person) -> Self {
        let refunds = view.refunds.iter();
        Self {
            state: OrderState::of(view),
            made_at: Time(view.made_at),
            paid_at: view.sold_at.map(Time),
            method: view.order.as_deref().and_then(method_of),
            lines: view
                .order
                .iter()
                .flat_map(|order| &order.lines)
                .map(|line| OrderLine {
                    item: &line.label.id,
                    quantity: line.quantity,
                    price: line.price,
                    lot: line.lot.as_deref(),
                })
                .collect(),
            refunds: refunds.map(|refund| Refund::new(app, sale, refund.clone())).collect(),
            hold: ShopHold::new(app, sale, view, Some(buyer)),
        }
    }
}

/// The method that paid for the order, or else the last one that was tried.
pub(crate) fn method_of(order: &OrderView) -> Option<&str> {
    let paid = order.paid_by.map(|index| &order.charges[usize::from(index)]);
    Some(&paid.or(order.charges.last())?.method)
}

/// How to pay. An order that costs nothing is sold at once, and has neither `pix_code` nor `url`.
#[derive(Serialize, ToSchema)]
pub struct Payment<'a> {
    /// In minor units, such as centavos.
    amount: Option<Amount>,
    currency: Option<&'static str>,
    /// When the hold ends, and its charge is cancelled.
    expires_at: Option<Time>,
    /// "Pix copia e cola". Its QR code has the same text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pix_code: Option<String>,
    /// The provider's page.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    hold: Hold<'a>,
}

impl<'a> Payment<'a> {
    pub fn new(app: &App, sale: &'a SaleHandle, view: &'a HoldView) -> Self {
        let order = view.order.as_deref();
        let (pix_code, url) =
            match order.and_then(|order| app.instructions_of(order.charges.last()?)) {
                Some(Instructions::PixCode(code)) => (Some(code), None),
                Some(Instructions::Url(url)) => (None, Some(url)),
                None => (None, None),
            };
        Self {
            amount: order.map(|order| order.total),
            currency: order.map(|order| order.currency.code()),
            expires_at: view.expires_at.map(Time),
            pix_code,
            url,
            hold: Hold::new(app, sale, view),
        }
    }
}
