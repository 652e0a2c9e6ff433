//! The routes for channels and payment methods.

use axum::extract::{RawQuery, State};
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::App;
use vez_app::setup::{Connection, Kind, SavedConnection, Trial};
use vez_app::team::Permission;

use super::replies::{EmptyBody, List, Reply, no_content, ok, only_flag};
use super::routes::Routes;
use crate::extract::{Parameter, Payload};

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Setup, routes!(list_channels))
        .with(Permission::Setup, routes!(put_channel, remove_channel))
        .with(Permission::Setup, routes!(test_channel))
        .with(Permission::Setup, routes!(rotate_webhook_secret, finish_webhook_rotation))
        .with(Permission::Setup, routes!(list_payment_methods))
        .with(Permission::Setup, routes!(put_payment_method, remove_payment_method))
        .with(Permission::Setup, routes!(test_payment_method))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TrialRequest {
    /// An e-mail address, a phone or a device's token. Default for e-mail: its `from` address.
    to: Option<String>,
}

/// List the channels
#[utoipa::path(get, path = "/v1/admin/channels", tag = "operator", responses((status = 200, description = "By name, without secrets", body = List<Connection>)))]
async fn list_channels(State(app): State<App>) -> Reply {
    ok(&List { data: app.connections(Kind::Channels).await? })
}

/// Add or replace a channel
///
/// The body is what the file has under `channels.NAME`, secrets included. A webhook's secret and the keys for
/// Web Push may be left out: Vez then keeps or makes them.
#[utoipa::path(put, path = "/v1/admin/channels/{name}", tag = "operator", request_body = Object, responses((status = 200, description = "It is in use", body = SavedConnection)))]
async fn put_channel(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    Payload(request, _): Payload<Value>,
) -> Reply {
    ok(&app.put_connection(Kind::Channels, &name, request).await?)
}

/// Remove a channel
///
/// The answer is `sale_in_use` while a sale uses it. Only the file can remove a channel that it
/// gives.
#[utoipa::path(delete, path = "/v1/admin/channels/{name}", tag = "operator", params(("force" = Option<bool>, Query, description = "Remove it even if sales use it")), responses((status = 204, description = "It is gone")))]
async fn remove_channel(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    RawQuery(query): RawQuery,
) -> Reply {
    app.remove_connection(Kind::Channels, &name, only_flag("force", query)?).await?;
    no_content()
}

/// Send a trial message
#[utoipa::path(post, path = "/v1/admin/channels/{name}/test", tag = "operator", request_body = Option<TrialRequest>, responses((status = 200, description = "How it went", body = Trial)))]
async fn test_channel(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    Payload(request, _): Payload<TrialRequest>,
) -> Reply {
    ok(&app.try_connection(Kind::Channels, &name, request.to).await?)
}

/// Give a webhook a new secret
///
/// Messages are signed with both secrets until the rotation is finished.
#[utoipa::path(post, path = "/v1/admin/channels/{name}/rotation", tag = "operator", responses((status = 200, description = "The new secret", body = SavedConnection)))]
async fn rotate_webhook_secret(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    _: Payload<EmptyBody>,
) -> Reply {
    ok(&app.rotate_webhook_secret(&name, true).await?)
}

/// Finish the rotation of a webhook's secret
#[utoipa::path(delete, path = "/v1/admin/channels/{name}/rotation", tag = "operator", responses((status = 204, description = "Only the new secret signs")))]
async fn finish_webhook_rotation(State(app): State<App>, Parameter(name): Parameter<0>) -> Reply {
    app.rotate_webhook_secret(&name, false).await?;
    no_content()
}

/// List the payment methods
#[utoipa::path(get, path = "/v1/admin/payment-methods", tag = "operator", responses((status = 200, description = "By name, without secrets", body = List<Connection>)))]
async fn list_payment_methods(State(app): State<App>) -> Reply {
    ok(&List { data: app.connections(Kind::Payments).await? })
}

/// Add or replace a payment method
///
/// The body is what the file has under `payments.NAME`, secrets included.
#[utoipa::path(put, path = "/v1/admin/payment-methods/{name}", tag = "operator", request_body = Object, responses((status = 200, description = "It is in use", body = SavedConnection)))]
async fn put_payment_method(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    Payload(request, _): Payload<Value>,
) -> Reply {
    ok(&app.put_connection(Kind::Payments, &name, request).await?)
}

/// Remove a payment method
///
/// The answer is `sale_in_use` while a sale uses it. Only the file can remove a method that it
/// gives.
#[utoipa::path(delete, path = "/v1/admin/payment-methods/{name}", tag = "operator", params(("force" = Option<bool>, Query, description = "Remove it even if sales use it")), responses((status = 204, description = "It is gone")))]
async fn remove_payment_method(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    RawQuery(query): RawQuery,
) -> Reply {
    app.remove_connection(Kind::Payments, &name, only_flag("force", query)?).await?;
    no_content()
}

/// Check a payment method's credentials
///
/// No money moves.
#[utoipa::path(post, path = "/v1/admin/payment-methods/{name}/test", tag = "operator", responses((status = 200, description = "How it went", body = Trial)))]
async fn test_payment_method(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    _: Payload<EmptyBody>,
) -> Reply {
    ok(&app.try_connection(Kind::Payments, &name, None).await?)
}
