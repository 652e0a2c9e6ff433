//! A hold, as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{Amount, HoldView, Label, Shared, TicketView};
use vez_engine::SaleHandle;

use super::buyer::Buyer;
use super::enums::HoldState;
use super::refund::Refund;
use super::time::Time;
use crate::App;
use crate::Error;
use crate::orders::{OrderState, order_code};
use crate::with_query;

/// Units that are set aside for one buyer, for a time.
#[derive(Serialize, ToSchema)]
pub struct Hold<'a> {
    id: String,
    sale: &'a str,
    state: HoldState,
    /// Quantities by item id, as first held.
    #[schema(value_type = BTreeMap<String, u32>)]
    items: BTreeMap<&'a str, u32>,
    /// The quantities that have been cancelled, by item id.
    #[schema(value_type = BTreeMap<String, u32>)]
    cancelled_items: BTreeMap<&'a str, u32>,
    /// When it lapses. Only while it is open.
    expires_at: Option<Time>,
    /// Whether it was sold after it had lapsed or been released.
    late: bool,
    /// A signed token that proves the hold. Only while it is open.
    pub pass: Option<String>,
    /// The sale's `checkout_url`, with this hold and its pass. Only while the hold is open.
    checkout_url: Option<String>,
    /// The total with fees and shipping, in minor units. Null in a sale without prices.
    amount: Option<Amount>,
    /// Null in a sale without prices.
    currency: Option<&'static str>,
    /// The order's short code, to read aloud.
    code: String,
    /// The order's page, if it is paid for in Vez's own checkout. Whoever has it can see the order.
    order_url: Option<String>,
    /// Only once it is sold, in a sale with tickets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    tickets: Vec<Ticket<'a>>,
}

#[derive(Serialize, ToSchema)]
pub struct Ticket<'a> {
    id: String,
    /// The text of its QR code. Whoever has it can come in.
    url: String,
    item: &'a str,
    admissions: Vec<TicketAdmission<'a>>,
}

#[derive(Serialize, ToSchema)]
struct TicketAdmission<'a> {
    at: Time,
    /// The id of the door's quota. Null for a door that stands for all.
    door: Option<&'a str>,
}

impl<'a> Ticket<'a> {
    fn new(app: &App, sale: &SaleHandle, view: &'a TicketView) -> Self {
        let admissions = view
            .admissions
            .iter()
            .map(|(at, door)| TicketAdmission { at: Time(*at), door: door.as_deref() });
        Self {
            id: app.tokens().ticket_id(sale.incarnation(), view.ticket),
            url: app.ticket_url(sale.incarnation(), view.ticket),
            item: &view.label.id,
            admissions: admissions.collect(),
        }
    }
}

impl<'a> Hold<'a> {
    pub fn new(app: &App, sale: &'a SaleHandle, view: &'a HoldView) -> Self {
        let hold = Self::without_pass(app, sale, view);
        let pass = app.hold_pass(sale, &hold.id, view);
        let checkout_url = pass.as_deref().and_then(|pass| checkout_url(view, &hold.id, pass));
        Self { pass, checkout_url, ..hold }
    }

    /// Signing a pass is a large part of what a hold costs.
    pub fn without_pass(app: &App, sale: &'a SaleHandle, view: &'a HoldView) -> Self {
        Self {
            id: app.tokens().hold_id(sale.incarnation(), view.number),
            pass: None,
            checkout_url: None,
            sale: sale.id(),
            state: view.status.into(),
            items: by_id(&view.items),
            cancelled_items: by_id(&view.cancelled),
            expires_at: view.expires_at.map(Time),
            late: view.late,
            tickets: view.tickets.iter().map(|ticket| Ticket::new(app, sale, ticket)).collect(),
            amount: view.order.as_ref().map(|order| order.total),
            currency: view.order.as_ref().map(|order| order.currency.code()),
            code: order_code(sale.incarnation(), view.number),
            order_url: app
                .has_order_page(view)
                .then(|| app.order_url(sale.incarnation(), view.number)),
        }
    }
}

pub fn by_id(items: &[(Shared<Label>, u32)]) -> BTreeMap<&str, u32> {
    items.iter().map(|(label, quantity)| (label.id.as_str(), *quantity)).collect()
}

pub fn checkout_url(hold: &HoldView, id: &str, pass: &str) -> Option<String> {
    with_query(hold.settings.checkout_url.as_ref()?, [("vez_hold", id), ("vez_pass", pass)])
}

/// A hold, with what only the shop may see.
#[derive(Serialize, ToSchema)]
pub struct ShopHold<'a> {
    #[serde(flatten)]
    hold: Hold<'a>,
    source: Source,
    /// The reference of the payment that bought it.
    payment: Option<&'a str>,
    buyer: Option<Buyer>,
    /// Payments that go back, such as one that came too late. Absent if there is none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    refunds: Vec<Refund>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Source {
    Line,
    Waitlist,
    Direct,
}

impl<'a> ShopHold<'a> {
    pub async fn one(app: &App, sale: &'a SaleHandle, view: &'a HoldView) -> Result<Self, Error> {
        Ok(Self::all(app, sale, std::slice::from_ref(view)).await?.remove(0))
    }

    pub async fn all(
        app: &App,
        sale: &'a SaleHandle,
        views: &'a [HoldView],
    ) -> Result<Vec<Self>, Error> {
        let buyers = views.iter().zip(app.people().buyers(views).await?);
        Ok(buyers.map(|(view, buyer)| Self::new(app, sale, view, Some(buyer))).collect())
    }

    pub fn new(app: &App, sale: &'a SaleHandle, view: &'a HoldView, buyer: Option<Person>) -> Self {
        Self::around(Hold::new(app, sale, view), app, sale, view, buyer)
    }

    pub async fn without_pass(
        app: &App,
        sale: &'a SaleHandle,
        view: &'a HoldView,
    ) -> Result<Self, Error> {
        let buyer = app.people().buyers(std::slice::from_ref(view)).await?.pop();
        Ok(Self::around(Hold::without_pass(app, sale, view), app, sale, view, buyer))
    }

    fn around(
        hold: Hold<'a>,
        app: &App,
        sale: &SaleHandle,
        view: &'a HoldView,
        buyer: Option<Person>,
    ) -> Self {
        Self {
            hold,
            source: match view.source {
                vez_core::Source::Line(_) => Source::Line,
                vez_core::Source::Waitlist(_) => Source::Waitlist,
                vez_core::Source::Direct => Source::Direct,
            },
            payment: view.payment.as_ref().map(|payment| payment.0.as_str()),
            refunds: view
                .refunds
                .iter()
                .map(|refund| Refund::new(app, sale, refund.clone()))
                .collect(),
            buyer: view.buyer.map(|id| Buyer::new(id, buyer.unwrap_or_default())),
        }
    }
}

/// An order as the door sees it. Of the buyer, it has only the name.
#[derive(Serialize, ToSchema)]
pub struct DoorOrder<'a> {
    code: String,
    state: Option<OrderState>,
    name: Option<String>,
    tickets: Vec<Ticket<'a>>,
}

impl<'a> DoorOrder<'a> {
    pub fn new(app: &App, sale: &SaleHandle, view: &'a HoldView, buyer: &Person) -> Self {
        Self {
            code: order_code(sale.incarnation(), view.number),
            state: OrderState::of(view),
            name: buyer.name.clone(),
            tickets: view.tickets.iter().map(|ticket| Ticket::new(app, sale, ticket)).collect(),
        }
    }
}
