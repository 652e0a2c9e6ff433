//! The routes of Vez's own checkout: for buyers, and for the providers' webhooks.

use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::HeaderMap;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::orders::{OrderDetails, Webhook};
use vez_app::resources::{Hold, Payment};
use vez_app::{App, EntryHolder, PlaceToken, run_on_hold};
use vez_core::{Command, HoldNumber, Refusal};
use vez_engine::SaleHandle;

use super::replies::{EmptyBody, Reply, made, ok};
use super::routes::Routes;
use crate::access::{OwnEntry, Visitor};
use crate::extract::{MAX_BODY_BYTES, Parameter, Payload, read_body};
use crate::problem::Problem;

const NO_HOLD: Refusal = Refusal::NotYourTurn("there is no hold to pay for yet");

pub(super) fn routes() -> Routes {
    Routes::default()
        .public(routes!(pay_for_place))
        .public(routes!(pay_for_entry))
        .public(routes!(claim_for_place))
        .public(routes!(claim_for_entry))
        .public(routes!(take_webhook))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PayRequest {
    /// A name under `payments`. It may be left out if the sale has only one.
    method: Option<String>,
    /// Asks for the page for cards, of a method that also takes Pix. Default: false.
    card: Option<bool>,
    /// It may be left out after the first time.
    buyer: Option<OrderDetails>,
}

/// Pay for a place's hold
///
/// The same request again gives the same charge. Another method or other details give a new one, and
/// the old one is cancelled. Then read the place, until its hold is `sold`.
#[utoipa::path(post, path = "/v1/sales/{sale}/place/hold/pay", tag = "visitors", security(("place_token" = [])), request_body = PayRequest, responses((status = 201, description = "How to pay", body = Payment)))]
async fn pay_for_place(
    State(app): State<App>,
    Visitor(sale, token): Visitor,
    Payload(request, _): Payload<PayRequest>,
) -> Reply {
    pay(&app, &sale, hold_of_place(&sale, &token).await?, request).await
}

/// Pay for an entry's hold
///
/// As for a place's hold, once the offer is accepted.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry/hold/pay", tag = "visitors", security(("entry_token" = [])), request_body = PayRequest, responses((status = 201, description = "How to pay", body = Payment)))]
async fn pay_for_entry(
    State(app): State<App>,
    OwnEntry(holder): OwnEntry,
    Payload(request, _): Payload<PayRequest>,
) -> Reply {
    pay(&app, &holder.sale, hold_of_entry(&holder).await?, request).await
}

/// Say that a place's hold is paid
///
/// Only for a `pix_key`. The hold then waits for the operator, for `review_time` at most.
#[utoipa::path(post, path = "/v1/sales/{sale}/place/hold/paid", tag = "visitors", security(("place_token" = [])), responses((status = 200, description = "The hold", body = Hold)))]
async fn claim_for_place(
    State(app): State<App>,
    Visitor(sale, token): Visitor,
    _: Payload<EmptyBody>,
) -> Reply {
    claim(&app, &sale, hold_of_place(&sale, &token).await?).await
}

/// Say that an entry's hold is paid
///
/// As for a place's hold.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry/hold/paid", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The hold", body = Hold)))]
async fn claim_for_entry(
    State(app): State<App>,
    OwnEntry(holder): OwnEntry,
    _: Payload<EmptyBody>,
) -> Reply {
    claim(&app, &holder.sale, hold_of_entry(&holder).await?).await
}

/// Take a provider's webhook
///
/// It must have the provider's signature. Vez then asks the provider about the charge, and believes only that.
#[utoipa::path(post, path = "/v1/payments/{name}/webhook", tag = "visitors", request_body = Object, responses((status = 200, description = "The webhook was handled, or is not about a charge of Vez's", body = Object)))]
async fn take_webhook(
    State(app): State<App>,
    Parameter(method): Parameter<0>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Body,
) -> Reply {
    let (body, query) = (read_body(body, MAX_BODY_BYTES).await?, query.unwrap_or_default());
    app.take_webhook(
        &method,
        &Webhook { headers: &headers, query: &query, body: &body, now: app.engine().now() },
    )
    .await?;
    ok(&serde_json::json!({}))
}

async fn pay(app: &App, sale: &SaleHandle, hold: HoldNumber, request: PayRequest) -> Reply {
    let method = (request.method.as_deref(), request.card == Some(true));
    made(true, &Payment::new(app, sale, &app.pay(sale, hold, method, request.buyer).await?))
}

async fn claim(app: &App, sale: &SaleHandle, hold: HoldNumber) -> Reply {
    ok(&Hold::new(app, sale, &run_on_hold(sale, Command::ClaimPayment { hold }, None).await?.0))
}

async fn hold_of_place(sale: &SaleHandle, token: &PlaceToken) -> Result<HoldNumber, Problem> {
    let holder = token.holder;
    let hold = sale.read_for_gate(move |sale, now| {
        sale.require_holder(holder)?;
        sale.place(now, holder.number).hold.map(|hold| hold.number).ok_or(NO_HOLD)
    });
    Ok(hold.await??)
}

async fn hold_of_entry(holder: &EntryHolder) -> Result<HoldNumber, Problem> {
    Ok(holder.read().await?.0.hold.ok_or(NO_HOLD)?.number)
}
