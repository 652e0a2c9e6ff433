//! The owner's routes for people, named keys and the activity.

use axum::extract::{FromRequestParts, RawQuery, State};
use axum::http::request::Parts;
use utoipa_axum::routes;
use vez_app::App;
use vez_app::team::{Activity, KeyRequest, Permission, ShownKey, ShownUser, UserRequest};

use super::paging::{Page, Paging};
use super::replies::{EmptyBody, List, Reply, about, made, ok, parameters, take};
use super::routes::Routes;
use crate::extract::{Parameter, Payload};
use crate::problem::Problem;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Team, routes!(list_users, invite_user))
        .with(Permission::Team, routes!(update_user, remove_user))
        .with(Permission::Team, routes!(reset_user))
        .with(Permission::Team, routes!(list_api_keys, make_api_key))
        .with(Permission::Team, routes!(remove_api_key))
        .with(Permission::Team, routes!(rotate_api_key, finish_key_rotation))
        .with(Permission::Team, routes!(list_activity))
}

/// The id of the person or the key that the path names.
struct Id(u32);

impl FromRequestParts<App> for Id {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Parameter(id) = Parameter::<0>::from_request_parts(parts, app).await?;
        id.parse().map(Self).map_err(|_| Problem::not_found("person or key"))
    }
}

/// List the team
#[utoipa::path(get, path = "/v1/admin/users", tag = "operator", responses((status = 200, description = "Oldest first", body = List<ShownUser>)))]
async fn list_users(State(app): State<App>) -> Reply {
    ok(&List { data: app.users().await? })
}

/// Invite a person
#[utoipa::path(post, path = "/v1/admin/users", tag = "operator", request_body = UserRequest, responses((status = 201, description = "With the `link` to give them", body = ShownUser)))]
async fn invite_user(State(app): State<App>, Payload(request, _): Payload<UserRequest>) -> Reply {
    let shown = app.invite_user(request).await?;
    about(&shown.name, made(true, &shown))
}

/// Change a person's name, address, role or sales
#[utoipa::path(put, path = "/v1/admin/users/{id}", tag = "operator", request_body = UserRequest, responses((status = 200, description = "It applies at once", body = ShownUser)))]
async fn update_user(
    State(app): State<App>,
    Id(id): Id,
    Payload(request, _): Payload<UserRequest>,
) -> Reply {
    let shown = app.update_user(id, request).await?;
    about(&shown.name, ok(&shown))
}

/// Remove a person
#[utoipa::path(delete, path = "/v1/admin/users/{id}", tag = "operator", responses((status = 200, description = "Their sessions have ended", body = ShownUser)))]
async fn remove_user(State(app): State<App>, Id(id): Id) -> Reply {
    let shown = app.remove_user(id).await?;
    about(&shown.name, ok(&shown))
}

/// Reset a person's access
///
/// Their password, second factor, sessions and earlier links stop working.
#[utoipa::path(post, path = "/v1/admin/users/{id}/reset", tag = "operator", responses((status = 200, description = "With a new `link`", body = ShownUser)))]
async fn reset_user(State(app): State<App>, Id(id): Id, _: Payload<EmptyBody>) -> Reply {
    let shown = app.reset_user(id).await?;
    about(&shown.name, ok(&shown))
}

/// List the named API keys
#[utoipa::path(get, path = "/v1/admin/keys", tag = "operator", responses((status = 200, description = "Oldest first", body = List<ShownKey>)))]
async fn list_api_keys(State(app): State<App>) -> Reply {
    ok(&List { data: app.api_keys().await? })
}

/// Make a named API key
#[utoipa::path(post, path = "/v1/admin/keys", tag = "operator", request_body = KeyRequest, responses((status = 201, description = "With its `secret`", body = ShownKey)))]
async fn make_api_key(State(app): State<App>, Payload(request, _): Payload<KeyRequest>) -> Reply {
    let shown = app.make_api_key(request).await?;
    about(&shown.name, made(true, &shown))
}

/// Remove a named API key
#[utoipa::path(delete, path = "/v1/admin/keys/{id}", tag = "operator", responses((status = 200, description = "It works no more", body = ShownKey)))]
async fn remove_api_key(State(app): State<App>, Id(id): Id) -> Reply {
    let shown = app.remove_api_key(id).await?;
    about(&shown.name, ok(&shown))
}

/// Give a key a new secret
///
/// The old one works for seven more days, or until the rotation is finished.
#[utoipa::path(post, path = "/v1/admin/keys/{id}/rotation", tag = "operator", responses((status = 200, description = "With its new `secret`", body = ShownKey)))]
async fn rotate_api_key(State(app): State<App>, Id(id): Id, _: Payload<EmptyBody>) -> Reply {
    let shown = app.rotate_api_key(id).await?;
    about(&shown.name, ok(&shown))
}

/// Finish a key's rotation
#[utoipa::path(delete, path = "/v1/admin/keys/{id}/rotation", tag = "operator", responses((status = 200, description = "The old secret works no more", body = ShownKey)))]
async fn finish_key_rotation(State(app): State<App>, Id(id): Id) -> Reply {
    let shown = app.finish_key_rotation(id).await?;
    about(&shown.name, ok(&shown))
}

/// List who did what
///
/// It has the last 10,000 actions.
#[utoipa::path(get, path = "/v1/admin/activity", tag = "operator", params(Paging, ("sale" = Option<String>, Query, description = "Only in this sale"), ("by" = Option<u32>, Query, description = "Only by the person or key with this id. 0 is the admin key")), responses((status = 200, description = "Newest first", body = Page<Activity>)))]
async fn list_activity(State(app): State<App>, RawQuery(query): RawQuery) -> Reply {
    let mut query = parameters(query);
    let (sale, by) = (take(&mut query, "sale"), take(&mut query, "by"));
    let by = by
        .map(|id| id.parse())
        .transpose()
        .map_err(|_| Problem::invalid("by", "must be the id of a person or a key"))?;
    let paging = Paging::read(query)?;
    let mut data =
        app.activity((sale.as_deref(), by), paging.after.as_deref(), paging.limit + 1).await?;
    let next = paging.cut(&mut data).map(|activity| activity.id.clone());
    ok(&Page { data, next })
}
