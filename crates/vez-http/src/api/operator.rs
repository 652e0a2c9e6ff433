//! The operator's routes to set up and control a sale.

use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::{ItemUnits, Sale};
use vez_app::team::Permission;
use vez_app::{App, Consequences, run_on_item, settings_of};
use vez_core::Command;
use vez_engine::SaleHandle;

use super::replies::{EmptyBody, Reply, SHOP, about, made, ok, only_flag};
use super::routes::Routes;
use crate::access::{Staff, StaffSale};
use crate::extract::{IdempotencyHeader, Parameter, Payload};

/// The same limit as for the configuration file.
const MAX_SETTINGS_BYTES: usize = 2 << 20;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Manage, routes!(put_settings))
        .with(Permission::View, routes!(get_settings))
        .with(Permission::Manage, routes!(patch_settings))
        .with(Permission::Delete, routes!(delete_sale))
        .with(Permission::Manage, routes!(set_stock))
        .with(Permission::Manage, routes!(pause))
        .with(Permission::Manage, routes!(resume))
        .with(Permission::Manage, routes!(close))
        .with(Permission::Manage, routes!(recover))
        .with(Permission::Manage, routes!(post_message))
        .with(Permission::Manage, routes!(get_consequences))
        .not_in_activity()
}

/// Make a sale, or replace its settings
///
/// It replaces all the settings, stock included. A key that is left out takes its default, from the
/// file's `defaults` as they are now.
#[utoipa::path(put, path = "/v1/admin/sales/{sale}", tag = "operator", request_body(content = ref("#/components/schemas/SaleSettings")), responses(
    (status = 201, description = "The new sale's settings", body = ref("#/components/schemas/SaleSettings")),
    (status = 200, description = "The sale's settings", body = ref("#/components/schemas/SaleSettings")),
))]
async fn put_settings(
    Staff(caller): Staff,
    State(app): State<App>,
    Parameter(id): Parameter<0>,
    Payload(body, _): Payload<Value, MAX_SETTINGS_BYTES>,
) -> Reply {
    let (sale, is_new) = app.put_sale(&id, body, caller.actor).await?;
    made(is_new, &settings_of(&sale).await?)
}

/// Change some of a sale's settings
///
/// The body is a JSON Merge Patch. What it leaves out stays as it is, and null gives a key its
/// default. A list is replaced whole, so `items` and `quotas` also replace the stock.
#[utoipa::path(patch, path = "/v1/admin/sales/{sale}", tag = "operator", request_body(content = ref("#/components/schemas/SaleSettings")), responses(
    (status = 200, description = "The sale's settings", body = ref("#/components/schemas/SaleSettings")),
))]
async fn patch_settings(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(patch, _): Payload<Value, MAX_SETTINGS_BYTES>,
) -> Reply {
    let keys = Vec::from_iter(patch.as_object().into_iter().flatten().map(|(key, _)| key.as_str()))
        .join(", ");
    app.patch_sale(&sale, patch).await?;
    about(keys, ok(&settings_of(&sale).await?))
}

/// Read a sale's settings
#[utoipa::path(get, path = "/v1/admin/sales/{sale}", tag = "operator", responses(
    (status = 200, description = "With every default filled in, and the live stock", body = ref("#/components/schemas/SaleSettings")),
))]
async fn get_settings(StaffSale(sale): StaffSale) -> Reply {
    ok(&settings_of(&sale).await?)
}

/// Delete a sale
///
/// It destroys the sale's journal, places, entries, holds and unsent notices at once, and the
/// details of people who are in no other sale. It is refused while a payment is running or a refund
/// is owed.
#[utoipa::path(delete, path = "/v1/admin/sales/{sale}", tag = "operator", params(
    ("force" = Option<bool>, Query, description = "Delete it anyway. Its refunds and later payments go on the list of unmatched payments"),
), responses(
    (status = 200, description = "The settings that it had", body = ref("#/components/schemas/SaleSettings")),
    (status = 204, description = "It was halted, so its settings could not be read"),
))]
async fn delete_sale(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let (force, settings) = (only_flag("force", query)?, settings_of(&sale).await);
    app.delete_sale(sale, force).await?;
    settings.map_or_else(|_| Ok(StatusCode::NO_CONTENT.into_response()), |settings| ok(&settings))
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
    StaffSale(sale): StaffSale,
    Parameter(item): Parameter<1>,
    Payload(request, _): Payload<StockRequest>,
) -> Reply {
    let command =
        Command::SetStock { item, stock: request.stock, force: request.force.unwrap_or(false) };
    ok(&run_on_item(&sale, command, None).await?)
}

/// Stop giving turns and offers
///
/// Joins and running checkouts go on.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/pause", tag = "operator", responses((status = 200, description = "The sale", body = Sale)))]
async fn pause(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    run_and_show(&app, &sale, &idempotency, Command::Pause).await
}

/// Give turns and offers again
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/resume", tag = "operator", responses((status = 200, description = "The sale", body = Sale)))]
async fn resume(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    run_and_show(&app, &sale, &idempotency, Command::Resume).await
}

/// End the line and the waitlist, for good
///
/// Running checkouts may finish.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/close", tag = "operator", responses((status = 200, description = "The sale", body = Sale)))]
async fn close(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    run_and_show(&app, &sale, &idempotency, Command::Close).await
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
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(request, _): Payload<RecoverRequest>,
) -> Reply {
    app.engine().recover(&sale, request.force == Some(true)).await?;
    ok(&Sale::new(sale.id(), &sale.read(|sale, _| sale.overview()).await?))
}

async fn run_and_show(
    app: &App,
    sale: &SaleHandle,
    idempotency: &IdempotencyHeader,
    command: Command,
) -> Reply {
    let view = sale.run(command, idempotency.key(app, SHOP), |sale, _, _| sale.overview()).await?;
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
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(request, idempotency): Payload<MessageRequest>,
) -> Reply {
    run_and_show(&app, &sale, &idempotency, Command::PostMessage { text: request.text }).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ConsequencesRequest {
    /// As for `PATCH`. Without it, the question is about closing the sale.
    #[schema(value_type = Option<Object>)]
    settings: Option<serde_json::Map<String, Value>>,
}

/// Ask whose places a change would end
///
/// It changes nothing.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/consequences", tag = "operator", request_body = Option<ConsequencesRequest>, responses((status = 200, description = "What would happen at once", body = Consequences)))]
async fn get_consequences(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(request, _): Payload<ConsequencesRequest, MAX_SETTINGS_BYTES>,
) -> Reply {
    ok(&app.consequences(&sale, request.settings.map(Value::from)).await?)
}
