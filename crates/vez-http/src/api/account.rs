//! The routes for signing in, and for one's own account.

use std::collections::BTreeSet;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::App;
use vez_app::team::{
    LinkDetails, LinkUse, NewSecondFactor, PasswordChange, Permission, Session, ShownUser, SignIn,
};

use super::replies::{EmptyBody, Reply, made, no_content, ok};
use super::routes::Routes;
use crate::access::Staff;
use crate::client::Client;
use crate::extract::Payload;
use crate::qr::Qr;

pub(super) fn routes() -> Routes {
    let account = [
        routes!(change_password),
        routes!(begin_second_factor),
        routes!(confirm_second_factor),
        routes!(remove_second_factor),
    ];
    let routes = Routes::default()
        .public(routes!(sign_in_with_password))
        .public(routes!(read_link))
        .public(routes!(use_link))
        .with(Permission::Basic, routes!(sign_in, get_session, sign_out))
        .for_own_sales()
        .not_in_activity();
    account
        .into_iter()
        .fold(routes, |routes, route| routes.with(Permission::Basic, route).for_own_sales())
}

/// Sign in with a password
///
/// An account with a second factor answers `code_required` until `code` is sent too.
#[utoipa::path(post, path = "/v1/admin/sign-in", tag = "operator", request_body = SignIn, responses((status = 201, description = "A token for twelve hours", body = Session)))]
async fn sign_in_with_password(
    State(app): State<App>,
    Client(client): Client,
    Payload(request, _): Payload<SignIn>,
) -> Reply {
    made(true, &app.sign_in(request, client).await?)
}

/// Sign in with the admin key
///
/// It takes only the admin key itself, so that a browser need not keep that key. The token can do
/// all that the key can, except make another token. A change of the key ends every such session.
#[utoipa::path(post, path = "/v1/admin/session", tag = "operator", responses((status = 201, description = "A token for twelve hours", body = Session)))]
async fn sign_in(Staff(caller): Staff, State(app): State<App>, _: Payload<EmptyBody>) -> Reply {
    made(true, &app.sign_in_with_key(&caller).await?)
}

#[derive(Serialize, ToSchema)]
struct OwnAccess<'a> {
    /// Null for a key.
    user: Option<ShownUser>,
    #[schema(value_type = Vec<Permission>)]
    permissions: &'a [Permission],
    /// Null for every sale.
    #[schema(value_type = Option<Vec<String>>)]
    sales: Option<&'a BTreeSet<String>>,
}

/// Read who you are, and what you may do
#[utoipa::path(get, path = "/v1/admin/session", tag = "operator", responses((status = 200, description = "The caller's access", body = OwnAccess)))]
async fn get_session(Staff(caller): Staff, State(app): State<App>) -> Reply {
    ok(&OwnAccess {
        user: app.own_account(&caller),
        permissions: caller.permissions(),
        sales: caller.sales(),
    })
}

/// Sign out
#[utoipa::path(delete, path = "/v1/admin/session", tag = "operator", responses((status = 204, description = "The token works no more")))]
async fn sign_out(Staff(caller): Staff, State(app): State<App>) -> Reply {
    app.sign_out(&caller).await?;
    no_content()
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LinkRequest {
    /// What follows `#link=` in the link.
    token: String,
}

/// Read whom a one-time link is for
#[utoipa::path(post, path = "/v1/admin/links/read", tag = "operator", request_body = LinkRequest, responses((status = 200, description = "The link is good", body = LinkDetails)))]
async fn read_link(State(app): State<App>, Payload(request, _): Payload<LinkRequest>) -> Reply {
    ok(&app.read_link(&request.token).await?)
}

/// Set a password with a one-time link
///
/// It turns off the second factor, ends the person's other sessions, and signs in.
#[utoipa::path(post, path = "/v1/admin/links/use", tag = "operator", request_body = LinkUse, responses((status = 201, description = "A token for twelve hours", body = Session)))]
async fn use_link(State(app): State<App>, Payload(request, _): Payload<LinkUse>) -> Reply {
    made(true, &app.use_link(request).await?)
}

/// Change your password
#[utoipa::path(put, path = "/v1/admin/account/password", tag = "operator", request_body = PasswordChange, responses((status = 200, description = "A new session. All earlier ones have ended", body = Session)))]
async fn change_password(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<PasswordChange>,
) -> Reply {
    ok(&app.change_password(&caller, request).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PasswordRequest {
    current_password: String,
}

#[derive(Serialize, ToSchema)]
struct SecondFactor {
    /// In base 32, for typing into an authenticator app.
    secret: String,
    /// The same as a QR code: an SVG path, in a square of `qr_size`.
    qr_path: String,
    qr_size: i32,
}

/// Begin to add a second factor
#[utoipa::path(post, path = "/v1/admin/account/second-factor", tag = "operator", request_body = PasswordRequest, responses((status = 200, description = "It is off until it is confirmed", body = SecondFactor)))]
async fn begin_second_factor(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<PasswordRequest>,
) -> Reply {
    let NewSecondFactor { secret, url } =
        app.begin_second_factor(&caller, request.current_password).await?;
    let Qr { qr_path, qr_size } = Qr::of(&url);
    ok(&SecondFactor { secret, qr_path, qr_size })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CodeRequest {
    code: String,
}

/// Turn the second factor on, with a first code
#[utoipa::path(post, path = "/v1/admin/account/second-factor/confirm", tag = "operator", request_body = CodeRequest, responses((status = 204, description = "It is on")))]
async fn confirm_second_factor(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<CodeRequest>,
) -> Reply {
    app.confirm_second_factor(&caller, &request.code).await?;
    no_content()
}

/// Turn the second factor off
#[utoipa::path(post, path = "/v1/admin/account/second-factor/remove", tag = "operator", request_body = PasswordRequest, responses((status = 204, description = "It is off")))]
async fn remove_second_factor(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<PasswordRequest>,
) -> Reply {
    app.remove_second_factor(&caller, request.current_password).await?;
    no_content()
}
