//! The routes for the shop's own server.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_core::{
    Action, Command, IdempotencyKey, Order, Outcome, PaymentRef, PersonId, PlaceStatus,
};
use vez_engine::SaleHandle;

use super::buyer::BuyerDetails;
use super::hold::{ShopHold, hold_of};
use super::sale::ItemUnits;
use super::time::Time;
use super::{Nothing, Reply, SHOP, json, mirror, ok};
use crate::App;
use crate::access::Shop;
use crate::extract::{InSale, OfHold, Parameter, Payload, Repeat};
use crate::passes::Claims;
use crate::problem::Problem;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(hold_directly))
        .routes(routes!(get_hold))
        .routes(routes!(start_payment))
        .routes(routes!(confirm))
        .routes(routes!(release))
        .routes(routes!(cancel))
        .routes(routes!(restock))
        .routes(routes!(return_units))
        .routes(routes!(verify_pass))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct DirectHoldRequest {
    /// Quantities by item id.
    #[schema(value_type = std::collections::BTreeMap<String, u32>)]
    items: Order,
    /// `per_person` applies if there is one.
    buyer: Option<BuyerDetails>,
}

/// Hold items without a place
///
/// It gets only units that nobody present in the line or on the waitlist could take.
#[utoipa::path(post, path = "/v1/sales/{sale}/holds", tag = "shop", request_body = DirectHoldRequest, responses((status = 201, description = "A new hold", body = ShopHold)))]
async fn hold_directly(
    by: Shop,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(request, repeat): Payload<DirectHoldRequest>,
) -> Reply {
    change_hold(by, &app, &sale, &repeat, request.buyer, |buyer| Command::HoldDirect {
        order: request.items,
        buyer,
    })
    .await
}

/// Read a hold
#[utoipa::path(get, path = "/v1/holds/{id}", tag = "shop", responses((status = 200, description = "The hold", body = ShopHold)))]
async fn get_hold(_: Shop, State(app): State<App>, OfHold(sale, hold): OfHold) -> Reply {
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
    by: Shop,
    State(app): State<App>,
    OfHold(sale, hold): OfHold,
    Payload(request, repeat): Payload<StartPaymentRequest>,
) -> Reply {
    let expires_at = request.expires_at.map(|time| time.0);
    change_hold(by, &app, &sale, &repeat, request.buyer, |buyer| Command::StartPayment {
        hold,
        expires_at,
        buyer,
    })
    .await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ConfirmRequest {
    /// The payment's own reference. It is kept in the journal, so it must not be personal data.
    payment: String,
}

mirror!(PaymentResult from Confirmation: Sold, RefundRequired, Cancelled);

#[derive(Serialize, ToSchema)]
struct Confirmed<'a> {
    result: PaymentResult,
    hold: ShopHold<'a>,
}

/// Report a payment
///
/// The result is final whatever the hold's state, and repeating the call has no new effect.
#[utoipa::path(post, path = "/v1/holds/{id}/confirm", tag = "shop", request_body = ConfirmRequest, responses((status = 200, description = "What became of the payment", body = Confirmed)))]
async fn confirm(
    by: Shop,
    State(app): State<App>,
    OfHold(sale, hold): OfHold,
    Payload(request, repeat): Payload<ConfirmRequest>,
) -> Reply {
    let command = Command::Confirm { hold, payment: PaymentRef(request.payment) };
    let confirmed = sale.run(command, repeat.key(&app, SHOP), |sale, _, outcome| match outcome {
        Outcome::Confirmed(hold, result) => Some((result, sale.hold(hold)?)),
        _ => None,
    });
    let (result, view) = confirmed.await?.ok_or_else(|| Problem::not_found("hold"))?;
    by.sign(&sale, Action::HoldHandled, Some(hold)).await?;
    ok(&Confirmed { result: result.into(), hold: ShopHold::one(&app, &sale, &view).await? })
}

/// Release a hold
#[utoipa::path(post, path = "/v1/holds/{id}/release", tag = "shop", responses((status = 200, description = "The hold, released unless it had already ended or been sold", body = ShopHold)))]
async fn release(
    by: Shop,
    State(app): State<App>,
    OfHold(sale, hold): OfHold,
    Payload(_, repeat): Payload<Nothing>,
) -> Reply {
    change_hold(by, &app, &sale, &repeat, None, |_| Command::Release { hold }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CancelRequest {
    /// Default: all that remains. Cancelling a part twice cancels twice, unless it has a key.
    #[schema(value_type = Option<std::collections::BTreeMap<String, u32>>)]
    items: Option<Order>,
    /// Counts against the buyer on every waitlist, for `no_show_memory`.
    no_show: Option<bool>,
}

/// Cancel a sold hold, whole or in part
#[utoipa::path(post, path = "/v1/holds/{id}/cancel", tag = "shop", request_body = Option<CancelRequest>, responses((status = 200, description = "The hold", body = ShopHold)))]
async fn cancel(
    by: Shop,
    State(app): State<App>,
    OfHold(sale, hold): OfHold,
    Payload(request, repeat): Payload<CancelRequest>,
) -> Reply {
    let no_show = request.no_show.unwrap_or(false);
    let (_, view) = sale
        .run(
            Command::Cancel { hold, order: request.items, no_show },
            repeat.key(&app, SHOP),
            hold_of,
        )
        .await??;
    by.sign(&sale, Action::HoldHandled, Some(hold)).await?;
    if no_show {
        app.engine().note_no_show(&sale, &view).await?;
    }
    ok(&ShopHold::one(&app, &sale, &view).await?)
}

/// A known person's details change only once the command has been accepted.
async fn change_hold(
    by: Shop,
    app: &App,
    sale: &SaleHandle,
    repeat: &Repeat,
    buyer: Option<BuyerDetails>,
    command: impl FnOnce(Vec<PersonId>) -> Command,
) -> Reply {
    let person = buyer.map(|buyer| buyer.check("buyer")).transpose()?.flatten();
    let matches = match &person {
        Some(person) => Box::pin(app.engine().identify(sale, person)).await?,
        None => Vec::new(),
    };
    let update = matches.first().copied().zip(person);
    let (status, view) = sale.run(command(matches), repeat.key(app, SHOP), hold_of).await??;
    by.sign(sale, Action::HoldHandled, Some(view.number)).await?;
    if let Some((id, person)) = update {
        Box::pin(app.engine().update_person(id, person)).await?;
    }
    Ok(json(status, &ShopHold::one(app, sale, &view).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct QuantityRequest {
    quantity: u32,
}

/// Add stock
#[utoipa::path(post, path = "/v1/sales/{sale}/items/{item}/restock", tag = "shop", request_body = QuantityRequest, responses((status = 200, description = "The item's units", body = ItemUnits)))]
async fn restock(
    _: Shop,
    State(app): State<App>,
    InSale(sale): InSale,
    Parameter(item): Parameter<1>,
    Payload(request, repeat): Payload<QuantityRequest>,
) -> Reply {
    change_item(
        &sale,
        Command::Restock { item, quantity: request.quantity },
        repeat.key(&app, SHOP),
    )
    .await
}

/// Free units that were sold before Vez
#[utoipa::path(post, path = "/v1/sales/{sale}/items/{item}/return", tag = "shop", request_body = QuantityRequest, responses((status = 200, description = "The item's units", body = ItemUnits)))]
async fn return_units(
    _: Shop,
    State(app): State<App>,
    InSale(sale): InSale,
    Parameter(item): Parameter<1>,
    Payload(request, repeat): Payload<QuantityRequest>,
) -> Reply {
    change_item(&sale, Command::Return { item, quantity: request.quantity }, repeat.key(&app, SHOP))
        .await
}

pub(super) async fn change_item(
    sale: &SaleHandle,
    command: Command,
    key: Option<IdempotencyKey>,
) -> Reply {
    let changed = sale.run(command, key, |sale, _, outcome| match outcome {
        Outcome::Item(item) => Some(sale.item(item)),
        _ => None,
    });
    let (label, units) = changed.await?.ok_or_else(|| Problem::not_found("item"))?;
    tracing::info!(
        sale = sale.id(),
        item = label.id,
        stock = units.stock,
        free = units.free(),
        "changed the stock"
    );
    ok(&ItemUnits::from(units))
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
    _: Shop,
    State(app): State<App>,
    Payload(request, _): Payload<VerifyRequest>,
) -> Reply {
    let claims = match app.signer().read(&request.pass) {
        Some(claims) if is_running(&app, &claims).await? => Some(claims),
        _ => None,
    };
    ok(&Verdict { valid: claims.is_some(), claims })
}

async fn is_running(app: &App, claims: &Claims) -> Result<bool, Problem> {
    if let Some(id) = &claims.hold {
        let Some(OfHold(sale, hold)) = OfHold::find(app, id).await? else { return Ok(false) };
        return Ok(sale
            .read(move |sale, _| sale.hold(hold).is_some_and(|hold| hold.expires_at.is_some()))
            .await?);
    }
    let Some(sale) = app.engine().find(|engine| engine.sale(&claims.aud)).await? else {
        return Ok(false);
    };
    let Some(place) = claims.place(sale.incarnation()) else { return Ok(false) };
    Ok(sale.read(move |sale, now| sale.place(now, place).status == PlaceStatus::Choosing).await?)
}
