//! The operator's routes for a person's data. Details go in a body, since URLs end up in logs.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_app::{App, PersonRequest, PersonalData};

use super::replies::{Reply, ok};
use crate::access::Admin;
use crate::extract::Payload;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(export_person)).routes(routes!(erase_person))
}

/// Find a person, and export all that is kept about them
#[utoipa::path(post, path = "/v1/admin/people/export", tag = "operator", request_body = PersonRequest, responses((status = 200, description = "Empty lists if there is no such person", body = PersonalData)))]
async fn export_person(
    _: Admin,
    State(app): State<App>,
    Payload(request, _): Payload<PersonRequest>,
) -> Reply {
    ok(&app.export_person(request).await?)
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
    _: Admin,
    State(app): State<App>,
    Payload(request, _): Payload<PersonRequest>,
) -> Reply {
    ok(&Erased { erased: app.erase_person(request).await? })
}
