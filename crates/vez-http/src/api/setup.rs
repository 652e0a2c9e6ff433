//! The routes for the shop's details, its pictures and the keys that sign passes.

use axum::body::Body;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::App;
use vez_app::setup::{MAX_PICTURE_BYTES, Shop, ShopSettings, ShownPassKey};
use vez_app::team::Permission;

use super::replies::{List, Reply, made, ok};
use super::routes::Routes;
use crate::extract::{Payload, read_body};

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Manage, routes!(get_shop))
        .for_own_sales()
        .with(Permission::Setup, routes!(put_shop))
        .with(Permission::Manage, routes!(add_picture))
        .for_own_sales()
        .not_in_activity()
        .with(Permission::Setup, routes!(list_pass_keys, rotate_pass_key))
}

/// Read the shop's details and defaults
#[utoipa::path(get, path = "/v1/admin/shop", tag = "operator", responses((status = 200, description = "The shop", body = Shop)))]
async fn get_shop(State(app): State<App>) -> Reply {
    ok(&app.shop().await?)
}

/// Replace the shop's details
#[utoipa::path(put, path = "/v1/admin/shop", tag = "operator", request_body = ShopSettings, responses((status = 200, description = "The shop", body = Shop)))]
async fn put_shop(State(app): State<App>, Payload(request, _): Payload<ShopSettings>) -> Reply {
    ok(&app.put_shop(request).await?)
}

#[derive(Serialize, ToSchema)]
struct Picture {
    /// Give it as a sale's `image` or `brand.logo`. One that nothing uses may be removed after a day.
    url: String,
}

/// Upload a picture
///
/// The body is a JPEG, PNG, WebP or GIF file of up to 2 MiB.
#[utoipa::path(post, path = "/v1/admin/pictures", tag = "operator", request_body(content = String, content_type = "application/octet-stream"), responses((status = 201, description = "Where it is served", body = Picture)))]
async fn add_picture(State(app): State<App>, body: Body) -> Reply {
    made(true, &Picture { url: app.add_picture(read_body(body, MAX_PICTURE_BYTES).await?).await? })
}

/// List the published keys that sign passes
#[utoipa::path(get, path = "/v1/admin/pass-keys", tag = "operator", responses((status = 200, description = "Oldest first", body = List<ShownPassKey>)))]
async fn list_pass_keys(State(app): State<App>) -> Reply {
    ok(&List { data: app.published_pass_keys() })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PassKeyRequest {
    /// For a key that has leaked: every pass so far stops being valid.
    at_once: Option<bool>,
}

/// Rotate the key that signs passes
///
/// The new key is published now, and signs from 15 minutes on. The old one stays published for 8 days.
#[utoipa::path(post, path = "/v1/admin/pass-keys", tag = "operator", request_body = Option<PassKeyRequest>, responses((status = 201, description = "Oldest first", body = List<ShownPassKey>)))]
async fn rotate_pass_key(
    State(app): State<App>,
    Payload(request, _): Payload<PassKeyRequest>,
) -> Reply {
    app.rotate_pass_key(request.at_once == Some(true)).await?;
    made(true, &List { data: app.published_pass_keys() })
}
