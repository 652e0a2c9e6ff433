//! The operator's routes for a sale's orders.

use axum::body::Body;
use axum::extract::{RawQuery, State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::orders::{Mark, MarkResult, OrderFilter, OrderState, StatementReport, order_code};
use vez_app::resources::{Order, ShopHold};
use vez_app::team::Permission;
use vez_app::{App, import_permit};
use vez_core::HoldNumber;

use super::paging::{Page, Paging};
use super::replies::{Reply, about, download, flag, ok, search_text};
use super::routes::Routes;
use crate::access::StaffSale;
use crate::extract::{Parameter, Payload, fields, read_body};
use crate::problem::Problem;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Support, routes!(list_orders))
        .with(Permission::Export, routes!(export_orders))
        .with(Permission::Support, routes!(mark_orders))
        .with(Permission::Support, routes!(import_statement))
        .with(Permission::Support, routes!(record_payment))
}

/// List a sale's orders
///
/// An order's id is that of its `hold`.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/orders", tag = "operator", params(
    Paging,
    ("state" = Option<OrderState>, Query, description = "It may be repeated. Default: every state"),
    ("q" = Option<String>, Query, description = "A part of a name, an e-mail address, a CPF, a phone, a code or a payment's reference"),
), responses((status = 200, description = "Oldest first", body = Page<Order>)))]
async fn list_orders(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let (filter, others) = filter_in(query)?;
    let paging = Paging::read(others)?;
    let after = paging.after(|id| app.tokens().read_hold_id_in(sale.incarnation(), id))?;
    let first = HoldNumber(after.map_or(0, |hold| hold.0.saturating_add(1)));
    let (mut orders, _) = app.find_orders(&sale, &filter, first, paging.limit + 1).await?;
    let next = paging
        .cut(&mut orders)
        .map(|(hold, _)| app.tokens().hold_id(sale.incarnation(), hold.number));
    let data =
        orders.iter().map(|(hold, buyer)| Order::new(&app, &sale, hold, buyer.clone())).collect();
    ok(&Page { data, next })
}

/// Export a sale's orders
///
/// A spreadsheet to ship from. If the export fails midway, the connection is cut.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/orders/export", tag = "operator", params(
    ("state" = Option<OrderState>, Query, description = "It may be repeated. Default: paid and delivered"),
    ("all" = Option<bool>, Query, description = "Every state"),
    ("q" = Option<String>, Query, description = "As for the list"),
), responses((status = 200, description = "Oldest first", body = String, content_type = "text/csv")))]
async fn export_orders(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let (mut filter, others) = filter_in(query)?;
    let all = others.into_iter().try_fold(false, |_, (name, value)| match name.as_str() {
        "all" => flag(&name, &value),
        _ => Err(Problem::invalid(&name, "unknown parameter; the choices are state, all, q")),
    })?;
    if filter.states.is_empty() && !all {
        filter.states = vec![OrderState::Paid, OrderState::Delivered];
    }
    download(
        format!("{}-orders.csv", sale.id()),
        "text/csv; charset=utf-8",
        app.export_orders(sale, filter).await?,
    )
    .await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MarkRequest {
    /// The ids of 1 to 1,000 holds.
    orders: Vec<String>,
    r#as: Mark,
}

#[derive(Serialize, ToSchema)]
struct Marked {
    data: Vec<MarkResult>,
}

/// Mark orders
///
/// Repeating it has no new effect. The status is 200 even if some orders were refused: each of
/// those has an `error`.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/orders/mark", tag = "operator", request_body = MarkRequest, responses((status = 200, description = "What became of each", body = Marked)))]
async fn mark_orders(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(request, _): Payload<MarkRequest>,
) -> Reply {
    let holds =
        request.orders.iter().filter_map(|id| app.tokens().read_hold_id_in(sale.incarnation(), id));
    let codes = Vec::from_iter(holds.map(|hold| order_code(sale.incarnation(), hold)));
    let subject = format!("{:?}", request.r#as).to_lowercase() + ": " + &codes.join(", ");
    about(
        subject,
        ok(&Marked { data: app.mark_orders(&sale, request.orders, request.r#as).await? }),
    )
}

/// Import a bank statement
///
/// The body is an OFX, CSV or `.xlsx` file. Each line with an order's txid is recorded as its payment, once.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/orders/statement", tag = "operator", request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, description = "What was done, and what is in doubt", body = StatementReport)))]
async fn import_statement(State(app): State<App>, StaffSale(sale): StaffSale, body: Body) -> Reply {
    let _turn = import_permit().await;
    let file = read_body(body, vez_app::sheets::MAX_BYTES).await?;
    ok(&vez_engine::aside(app.import_statement(&sale, file)).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TransferRequest {
    /// Tells this payment from others. It is kept in the journal, so it must not be personal data.
    reference: String,
    /// In minor units.
    amount: u64,
}

/// Record a payment that came to the shop's account
///
/// It buys the hold if it can. If it is late, doubled or of a wrong amount, it goes on the list of refunds.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/orders/{id}/payments", tag = "operator", request_body = TransferRequest, responses((status = 200, description = "The hold", body = ShopHold)))]
async fn record_payment(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Parameter(id): Parameter<1>,
    Payload(request, _): Payload<TransferRequest>,
) -> Reply {
    let hold = app
        .tokens()
        .read_hold_id_in(sale.incarnation(), &id)
        .ok_or_else(|| Problem::not_found("order"))?;
    let view = app.record_transfer(&sale, hold, request.reference, request.amount).await?;
    about(order_code(sale.incarnation(), hold), ok(&ShopHold::one(&app, &sale, &view).await?))
}

/// Also returns the parameters that are not the filter's.
fn filter_in(query: Option<String>) -> Result<(OrderFilter, Vec<(String, String)>), Problem> {
    let (mut filter, mut others) = (OrderFilter::default(), Vec::new());
    for (name, value) in
        fields(query.unwrap_or_default().as_bytes()).filter(|(_, value)| !value.is_empty())
    {
        match name.as_str() {
            "q" => filter.text = search_text(value)?,
            "state" => filter.states.push(
                serde_json::from_value(value.into())
                    .map_err(|cause| Problem::invalid("state", cause.to_string()))?,
            ),
            _ => others.push((name, value)),
        }
    }
    Ok((filter, others))
}
