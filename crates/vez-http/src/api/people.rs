//! The operator's routes for a person's data. Details go in a body, since URLs end up in logs.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::team::Permission;
use vez_app::{App, Found, PersonRequest, PersonalData, Story, StoryRequest};

use super::replies::{Reply, ok};
use super::routes::Routes;
use crate::access::Staff;
use crate::extract::Payload;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Export, routes!(export_person))
        .with(Permission::Delete, routes!(erase_person))
        .with(Permission::Support, routes!(search))
        .for_own_sales()
        .not_in_activity()
        .with(Permission::Support, routes!(get_story))
        .for_own_sales()
        .not_in_activity()
}

/// Find a person, and export all that is kept about them
#[utoipa::path(post, path = "/v1/admin/people/export", tag = "operator", request_body = PersonRequest, responses((status = 200, description = "Empty lists if there is no such person", body = PersonalData)))]
async fn export_person(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<PersonRequest>,
) -> Reply {
    ok(&app.export_person(&caller, request).await?)
}

#[derive(Serialize, ToSchema)]
struct Erased {
    /// How many records there were.
    erased: usize,
}

/// Erase a person
///
/// Their live entries end, and their details and no-shows leave the store's files. Their holds stay,
/// with no buyer's details. After an error, repeat the call.
#[utoipa::path(post, path = "/v1/admin/people/erase", tag = "operator", request_body = PersonRequest, responses((status = 200, description = "Nothing of them is left", body = Erased)))]
async fn erase_person(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<PersonRequest>,
) -> Reply {
    ok(&Erased { erased: app.erase_person(&caller, request).await? })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SearchRequest {
    /// A part of a name, an e-mail address, a phone, a CPF, an order's code or a payment's reference.
    q: String,
}

/// Search every sale for people and orders
#[utoipa::path(post, path = "/v1/admin/people/search", tag = "operator", request_body = SearchRequest, responses((status = 200, description = "What matches", body = Found)))]
async fn search(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<SearchRequest>,
) -> Reply {
    ok(&app.search(&caller, &request.q).await?)
}

/// Read one person's places, entries and orders in every sale
#[utoipa::path(post, path = "/v1/admin/people/story", tag = "operator", request_body = StoryRequest, responses((status = 200, description = "Empty lists if there is no such person", body = Story)))]
async fn get_story(
    Staff(caller): Staff,
    State(app): State<App>,
    Payload(request, _): Payload<StoryRequest>,
) -> Reply {
    ok(&app.story(&caller, request).await?)
}
