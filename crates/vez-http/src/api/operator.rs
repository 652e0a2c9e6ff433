//! The routes by which the operator sets up and steers a sale.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_config::{SaleId, SaleSpec};
use vez_core::{Command, Span};
use vez_engine::SaleHandle;

use super::sale::{ItemUnits, Sale};
use super::shop::change_item;
use super::time::Time;
use super::{Nothing, Reply, SHOP, json, ok};
use crate::App;
use crate::access::Admin;
use crate::extract::{InSale, Parameter, Payload, Repeat};
use crate::problem::{Code, Problem};

/// As much as the configuration file.
const MAX_SETTINGS_BYTES: usize = 2 << 20;

/// A long day's shift.
const SESSION_LASTS: Span = Span::hours(12);

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(put_settings, get_settings, patch_settings, delete_sale))
        .routes(routes!(set_stock))
        .routes(routes!(pause))
        .routes(routes!(resume))
        .routes(routes!(close))
        .routes(routes!(recover))
        .routes(routes!(post_message))
        .routes(routes!(sign_in))
}

/// Make a sale, or replace its settings
///
/// Keys that are left out take the file's `defaults`. Each item's `stock` becomes what is sent.
#[utoipa::path(put, path = "/v1/admin/sales/{sale}", tag = "operator", request_body(content = ref("#/components/schemas/SaleSettings")), responses(
    (status = 201, description = "The new sale's settings", body = ref("#/components/schemas/SaleSettings")),
    (status = 200, description = "The sale's settings", body = ref("#/components/schemas/SaleSettings")),
))]
async fn put_settings(
    _: Admin,
    State(app): State<App>,
    Parameter(id): Parameter<0>,
    Payload(body, _): Payload<Value, MAX_SETTINGS_BYTES>,
) -> Reply {
    let SaleId(id) = id.parse().map_err(|cause: String| Problem::invalid("sale", cause))?;
    let settings = app.site().config.sale_from_json(&id, body)?;
    let (sale, is_new) = app.engine().put(id, settings).await?;
    tracing::info!(sale = sale.id(), "the operator put the settings");
    Ok(json(if is_new { StatusCode::CREATED } else { StatusCode::OK }, &settings_of(&sale).await?))
}

/// Change some of a sale's settings
///
/// The body is a JSON Merge Patch: null gives a key its default, and a list is replaced whole. Unlike
/// with `PUT`, what it leaves out stays as it is, even if that has just been changed.
#[utoipa::path(patch, path = "/v1/admin/sales/{sale}", tag = "operator", request_body(content = ref("#/components/schemas/SaleSettings")), responses(
    (status = 200, description = "The sale's settings", body = ref("#/components/schemas/SaleSettings")),
))]
async fn patch_settings(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(patch, _): Payload<Value, MAX_SETTINGS_BYTES>,
) -> Reply {
    let old = Box::new(sale.read(|sale, _| sale.settings()).await?);
    let mut body = serde_json::json!(SaleSpec::from((*old).clone()));
    merge(&mut body, patch);
    let new = Box::new(app.site().config.sale_from_json(sale.id(), body)?);
    app.engine().require_free_alias(sale.id(), &new)?;
    sale.run(Command::Amend { old, new }, None, |_, _, _| ()).await?;
    tracing::info!(sale = sale.id(), "the operator changed the settings");
    ok(&settings_of(&sale).await?)
}

/// As RFC 7396 says.
fn merge(target: &mut Value, patch: Value) {
    let Value::Object(patch) = patch else { return *target = patch };
    if !target.is_object() {
        *target = Value::Object(serde_json::Map::new());
    }
    for (key, value) in patch {
        match (value, target.as_object_mut()) {
            (Value::Null, Some(target)) => drop(target.remove(&key)),
            (value, _) => merge(&mut target[&key], value),
        }
    }
}

/// Read a sale's settings
#[utoipa::path(get, path = "/v1/admin/sales/{sale}", tag = "operator", responses(
    (status = 200, description = "With every default filled in, and the live stock", body = ref("#/components/schemas/SaleSettings")),
))]
async fn get_settings(_: Admin, InSale(sale): InSale) -> Reply {
    ok(&settings_of(&sale).await?)
}

/// Delete a sale
///
/// Its journal goes with it for good, and the details of people who are in no other sale.
#[utoipa::path(delete, path = "/v1/admin/sales/{sale}", tag = "operator", responses(
    (status = 200, description = "The settings that it had", body = ref("#/components/schemas/SaleSettings")),
    (status = 204, description = "It was halted, so its settings could not be read"),
))]
async fn delete_sale(_: Admin, State(app): State<App>, InSale(sale): InSale) -> Reply {
    let settings = settings_of(&sale).await;
    app.engine().delete(sale).await?;
    settings.map_or_else(|_| Ok(StatusCode::NO_CONTENT.into_response()), |settings| ok(&settings))
}

async fn settings_of(sale: &SaleHandle) -> Result<SaleSpec, Problem> {
    Ok(sale.read(|sale, _| sale.settings()).await?.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StockRequest {
    /// The new total, sold units included.
    stock: u32,
    /// Allows a cut below what is reserved, held or sold, which leaves a `deficit`.
    force: Option<bool>,
}

/// Set an item's stock
#[utoipa::path(patch, path = "/v1/admin/sales/{sale}/items/{item}", tag = "operator", request_body = StockRequest, responses((status = 200, description = "The item's units", body = ItemUnits)))]
async fn set_stock(
    _: Admin,
    InSale(sale): InSale,
    Parameter(item): Parameter<1>,
    Payload(request, _): Payload<StockRequest>,
) -> Reply {
    change_item(
        &sale,
        Command::SetStock { item, stock: request.stock, force: request.force.unwrap_or(false) },
        None,
    )
    .await
}

/// Stop giving turns and offers
///
/// Joins and running checkouts go on.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/pause", tag = "operator", responses((status = 200, description = "The sale", body = Sale)))]
async fn pause(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(_, repeat): Payload<Nothing>,
) -> Reply {
    steer(&app, &sale, &repeat, Command::Pause).await
}

/// Give turns and offers again
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/resume", tag = "operator", responses((status = 200, description = "The sale", body = Sale)))]
async fn resume(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(_, repeat): Payload<Nothing>,
) -> Reply {
    steer(&app, &sale, &repeat, Command::Resume).await
}

/// End the line and the waitlist, for good
///
/// Running checkouts may finish.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/close", tag = "operator", responses((status = 200, description = "The sale", body = Sale)))]
async fn close(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(_, repeat): Payload<Nothing>,
) -> Reply {
    steer(&app, &sale, &repeat, Command::Close).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RecoverRequest {
    /// Does it to a sale that is not halted, whose store lost writes while no node was running.
    force: Option<bool>,
}

/// Go on from a halt
///
/// The journal is accepted as far as it is whole, and the rest is dropped for good. The sale is then
/// paused, and makes no holds until it is resumed: first check its stock against the shop's orders.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/recover", tag = "operator", request_body = Option<RecoverRequest>, responses((status = 200, description = "The sale", body = Sale)))]
async fn recover(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(request, _): Payload<RecoverRequest>,
) -> Reply {
    app.engine().recover(&sale, request.force == Some(true)).await?;
    ok(&Sale::new(sale.id(), &sale.read(|sale, _| sale.overview()).await?))
}

async fn steer(app: &App, sale: &SaleHandle, repeat: &Repeat, command: Command) -> Reply {
    let view = sale.run(command, repeat.key(app, SHOP), |sale, _, _| sale.overview()).await?;
    tracing::info!(sale = sale.id(), state = ?view.state, "the operator steered the sale");
    ok(&Sale::new(sale.id(), &view))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MessageRequest {
    /// Plain text of up to 280 characters. A blank one takes the message down.
    text: String,
}

/// Post a message to the line
///
/// It shows on every page of the sale, and in each place's and the sale's `message`, within one poll.
#[utoipa::path(put, path = "/v1/admin/sales/{sale}/message", tag = "operator", request_body = MessageRequest, responses((status = 200, description = "The sale", body = Sale)))]
async fn post_message(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(request, repeat): Payload<MessageRequest>,
) -> Reply {
    steer(&app, &sale, &repeat, Command::PostMessage { text: request.text }).await
}

#[derive(Serialize, ToSchema)]
struct Session {
    /// It does all that the admin key does, but for making another.
    token: String,
    expires_at: Time,
}

/// Sign in
///
/// So that a browser need not keep the admin key. A change of the key ends every session.
#[utoipa::path(post, path = "/v1/admin/session", tag = "operator", responses((status = 201, description = "A token for twelve hours", body = Session)))]
async fn sign_in(admin: Admin, State(app): State<App>, _: Payload<Nothing>) -> Reply {
    if admin == Admin::BySession {
        return Err(Problem::new(Code::Forbidden, "this route takes the admin key itself"));
    }
    let until = app.engine().now() + SESSION_LASTS;
    Ok(json(
        StatusCode::CREATED,
        &Session {
            token: app.tokens().session_token(app.keys().admin, until),
            expires_at: Time(until),
        },
    ))
}
