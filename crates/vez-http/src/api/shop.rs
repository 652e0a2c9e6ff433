//! The routes for the shop's own server.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::{BuyerDetails, ItemUnits, PaymentResult, ShopHold, Time};
use vez_app::team::Permission;
use vez_app::{App, ChangedHold, Claims, run_on_item};
use vez_core::{Command, RequestedItems};
use vez_engine::SaleHandle;

use super::replies::{EmptyBody, Reply, SHOP, made, ok};
use super::routes::Routes;
use crate::access::{Staff, StaffHold, StaffSale};
use crate::extract::{Parameter, Payload};
use crate::problem::Problem;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Shop, routes!(hold_directly))
        .not_in_activity()
        .with(Permission::Shop, routes!(get_hold))
        .not_in_activity()
        .for_own_sales()
        .with(Permission::Shop, routes!(start_payment))
        .not_in_activity()
        .for_own_sales()
        .with(Permission::Shop, routes!(confirm))
        .not_in_activity()
        .for_own_sales()
        .with(Permission::Shop, routes!(release))
        .for_own_sales()
        .with(Permission::Shop, routes!(cancel))
        .for_own_sales()
        .with(Permission::Shop, routes!(restock))
        .with(Permission::Shop, routes!(return_units))
        .with(Permission::Shop, routes!(verify_pass))
        .for_own_sales()
        .not_in_activity()
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct DirectHoldRequest {
    /// Quantities by item id.
    #[schema(value_type = std::collections::BTreeMap<String, u32>)]
    items: RequestedItems,
    /// `per_person` applies if there is one.
    buyer: Option<BuyerDetails>,
    /// With `false`, the reply has no `pass` and no `checkout_url`, and comes sooner. Default: true.
    pass: Option<bool>,
}

/// Hold items without a place
///
/// It gets only units that nobody present in the line or on the waitlist could take.
#[utoipa::path(post, path = "/v1/sales/{sale}/holds", tag = "shop", request_body = DirectHoldRequest, responses((status = 201, description = "A new hold", body = ShopHold)))]
async fn hold_directly(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(request, idempotency): Payload<DirectHoldRequest>,
) -> Reply {
    let command = |buyer| Command::HoldDirect { requested: request.items, buyer };
    let key = idempotency.key(&app, SHOP);
    let (view, is_new) = app.change_hold(&sale, None, key, request.buyer, command).await?;
    match request.pass {
        Some(false) => made(is_new, &ShopHold::without_pass(&app, &sale, &view).await?),
        _ => show(&app, &sale, (view, is_new)).await,
    }
}

/// Read a hold
#[utoipa::path(get, path = "/v1/holds/{id}", tag = "shop", responses((status = 200, description = "The hold", body = ShopHold)))]
async fn get_hold(State(app): State<App>, StaffHold(sale, hold): StaffHold) -> Reply {
    let view = sale
        .read(move |sale, _| sale.hold(hold))
        .await?
        .ok_or_else(|| Problem::not_found("hold"))?;
    ok(&ShopHold::one(&app, &sale, &view).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StartPaymentRequest {
    /// When the charge expires. Without it, the hold is extended by `payment_time`.
    expires_at: Option<Time>,
    buyer: Option<BuyerDetails>,
}

/// Start paying for a hold
///
/// Extends it once, within `max_payment_time`. Call it before making the charge.
#[utoipa::path(post, path = "/v1/holds/{id}/start-payment", tag = "shop", request_body = Option<StartPaymentRequest>, responses((status = 200, description = "The hold, with a fresh pass", body = ShopHold)))]
async fn start_payment(
    State(app): State<App>,
    StaffHold(sale, hold): StaffHold,
    Payload(request, idempotency): Payload<StartPaymentRequest>,
) -> Reply {
    let expires_at = request.expires_at.map(|time| time.0);
    let command = |buyer| Command::StartPayment { hold, expires_at, buyer };
    show(
        &app,
        &sale,
        app.change_hold(&sale, Some(hold), idempotency.key(&app, SHOP), request.buyer, command)
            .await?,
    )
    .await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ConfirmRequest {
    /// The payment's own reference. It is kept in the journal, so it must not be personal data.
    payment: String,
}

#[derive(Serialize, ToSchema)]
struct Confirmed<'a> {
    result: PaymentResult,
    hold: ShopHold<'a>,
}

/// Report a payment
///
/// The result is final whatever the hold's state, and repeating the call has no new effect. If the
/// hold is gone, the answer is 404, and the payment goes on the operator's list of unmatched ones.
#[utoipa::path(post, path = "/v1/holds/{id}/confirm", tag = "shop", request_body = ConfirmRequest, responses((status = 200, description = "What became of the payment", body = Confirmed)))]
async fn confirm(
    State(app): State<App>,
    Staff(caller): Staff,
    Parameter(hold): Parameter<0>,
    Payload(request, idempotency): Payload<ConfirmRequest>,
) -> Reply {
    if caller.sales().is_some() {
        let found = app.find_hold(&hold).await?;
        caller.require_sale(found.as_ref().map(|(sale, _)| sale.id()))?;
    }
    let (sale, result, view) = app
        .confirm_payment(caller.actor, &hold, request.payment, idempotency.key(&app, SHOP))
        .await?;
    ok(&Confirmed { result: result.into(), hold: ShopHold::one(&app, &sale, &view).await? })
}

/// Release a hold
#[utoipa::path(post, path = "/v1/holds/{id}/release", tag = "shop", responses((status = 200, description = "The hold, released unless it had already ended or been sold", body = ShopHold)))]
async fn release(
    State(app): State<App>,
    StaffHold(sale, hold): StaffHold,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    let command = |_| Command::Release { hold };
    show(
        &app,
        &sale,
        app.change_hold(&sale, None, idempotency.key(&app, SHOP), None, command).await?,
    )
    .await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CancelRequest {
    /// Default: all that remains. Cancelling a part twice cancels twice, unless it has a key.
    #[schema(value_type = Option<std::collections::BTreeMap<String, u32>>)]
    items: Option<RequestedItems>,
    /// Counts against the buyer on every waitlist, for `no_show_memory`.
    no_show: Option<bool>,
}

/// Cancel a sold hold, whole or in part
///
/// An order that was paid in Vez is refunded, unless `no_show` is set. Money that your own checkout took is yours to return.
#[utoipa::path(post, path = "/v1/holds/{id}/cancel", tag = "shop", request_body = Option<CancelRequest>, responses((status = 200, description = "The hold", body = ShopHold)))]
async fn cancel(
    State(app): State<App>,
    StaffHold(sale, hold): StaffHold,
    Payload(request, idempotency): Payload<CancelRequest>,
) -> Reply {
    let no_show = request.no_show.unwrap_or(false);
    let view = app.cancel(&sale, hold, request.items, no_show, idempotency.key(&app, SHOP)).await?;
    ok(&ShopHold::one(&app, &sale, &view).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct QuantityRequest {
    quantity: u32,
}

/// Add stock
#[utoipa::path(post, path = "/v1/sales/{sale}/items/{item}/restock", tag = "shop", request_body = QuantityRequest, responses((status = 200, description = "The item's units", body = ItemUnits)))]
async fn restock(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Parameter(item): Parameter<1>,
    Payload(request, idempotency): Payload<QuantityRequest>,
) -> Reply {
    let command = Command::Restock { item, quantity: request.quantity };
    ok(&run_on_item(&sale, command, idempotency.key(&app, SHOP)).await?)
}

/// Free units that were sold before Vez
#[utoipa::path(post, path = "/v1/sales/{sale}/items/{item}/return", tag = "shop", request_body = QuantityRequest, responses((status = 200, description = "The item's units", body = ItemUnits)))]
async fn return_units(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Parameter(item): Parameter<1>,
    Payload(request, idempotency): Payload<QuantityRequest>,
) -> Reply {
    let command = Command::Return { item, quantity: request.quantity };
    ok(&run_on_item(&sale, command, idempotency.key(&app, SHOP)).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct VerifyRequest {
    pass: String,
}

#[derive(Serialize, ToSchema)]
struct Verdict {
    valid: bool,
    /// Only of a valid pass. Check that `aud` is the sale that you expect.
    claims: Option<Claims>,
}

/// Check a pass online
///
/// Unlike a check against the public key, this also knows when the turn or hold has ended early,
/// when an outage has extended it, and when its sale has been deleted.
#[utoipa::path(post, path = "/v1/passes/verify", tag = "shop", request_body = VerifyRequest, responses((status = 200, description = "Whether the pass's turn or hold is running", body = Verdict)))]
async fn verify_pass(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<VerifyRequest>,
) -> Reply {
    let claims =
        app.verify_pass(&request.pass).await?.filter(|claims| caller.has_sale(&claims.aud));
    ok(&Verdict { valid: claims.is_some(), claims })
}

async fn show(app: &App, sale: &SaleHandle, (view, is_new): ChangedHold) -> Reply {
    made(is_new, &ShopHold::one(app, sale, &view).await?)
}
