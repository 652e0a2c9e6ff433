//! The routes for sales that are not published yet.

use axum::extract::{RawQuery, State};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::drafts::{Checklist, Draft, DraftRequest, Rehearsal, ShownDraft};
use vez_app::team::Permission;
use vez_app::{App, settings_of};

use super::replies::{EmptyBody, List, Reply, about, made, ok, only_parameter};
use super::routes::Routes;
use crate::access::{Staff, StaffSale};
use crate::extract::{Parameter, Payload};
use crate::problem::Problem;

const MAX_BODY_BYTES: usize = 512 << 10;
const DEFAULT_CROWD: u32 = 1_000;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Manage, routes!(list_drafts))
        .for_own_sales()
        .with(Permission::Manage, routes!(get_draft, put_draft))
        .not_in_activity()
        .with(Permission::Manage, routes!(remove_draft))
        .with(Permission::Manage, routes!(rehearse_draft))
        .with(Permission::Manage, routes!(publish_draft))
        .with(Permission::Manage, routes!(copy_sale))
        .with(Permission::View, routes!(get_checklist))
}

/// List the drafts
#[utoipa::path(get, path = "/v1/admin/drafts", tag = "operator", responses((status = 200, description = "In order of id", body = List<Draft>)))]
async fn list_drafts(Staff(caller): Staff, State(app): State<App>) -> Reply {
    let mut data = app.stored_drafts().await?;
    data.retain(|draft| caller.has_sale(&draft.id));
    ok(&List { data })
}

/// Read a draft, with what it lacks
#[utoipa::path(get, path = "/v1/admin/drafts/{sale}", tag = "operator", responses((status = 200, description = "The draft", body = ShownDraft)))]
async fn get_draft(State(app): State<App>, Parameter(id): Parameter<0>) -> Reply {
    ok(&app.show_draft(app.stored_draft(&id).await?).await?)
}

/// Start a draft, or replace its settings
///
/// The settings need not be complete or valid.
#[utoipa::path(put, path = "/v1/admin/drafts/{sale}", tag = "operator", request_body = DraftRequest, responses((status = 200, description = "The draft", body = ShownDraft)))]
async fn put_draft(
    State(app): State<App>,
    Parameter(id): Parameter<0>,
    Payload(request, _): Payload<DraftRequest, MAX_BODY_BYTES>,
) -> Reply {
    ok(&app.show_draft(app.put_draft(&id, request).await?).await?)
}

/// Delete a draft
#[utoipa::path(delete, path = "/v1/admin/drafts/{sale}", tag = "operator", responses((status = 200, description = "What it had", body = Draft)))]
async fn remove_draft(State(app): State<App>, Parameter(id): Parameter<0>) -> Reply {
    ok(&app.remove_draft(&id).await?)
}

/// Rehearse a draft with a typical crowd
#[utoipa::path(get, path = "/v1/admin/drafts/{sale}/rehearsal", tag = "operator", params(("crowd" = Option<u32>, Query, description = "How many people come, up to 100,000. Default: 1,000")), responses((status = 200, description = "The rules are real, and the crowd's behaviour is assumed", body = Rehearsal)))]
async fn rehearse_draft(
    State(app): State<App>,
    Parameter(id): Parameter<0>,
    RawQuery(query): RawQuery,
) -> Reply {
    let crowd = only_parameter("crowd", query)?.map_or(Ok(DEFAULT_CROWD), |crowd| crowd.parse());
    ok(&app
        .rehearse_draft(
            &id,
            crowd.map_err(|_| Problem::invalid("crowd", "must be a whole number"))?,
        )
        .await?)
}

/// Make a draft a sale
///
/// It is refused while anything is `missing`. It never replaces a sale.
#[utoipa::path(post, path = "/v1/admin/drafts/{sale}/publish", tag = "operator", responses((status = 201, description = "The sale's settings", body = ref("#/components/schemas/SaleSettings"))))]
async fn publish_draft(
    Staff(caller): Staff,
    State(app): State<App>,
    Parameter(id): Parameter<0>,
    _: Payload<EmptyBody>,
) -> Reply {
    made(true, &settings_of(&app.publish_draft(&id, caller.actor).await?).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CopyRequest {
    /// The copy's id.
    id: String,
}

/// Copy a sale into a draft
///
/// The copy has the settings and the stock, and no dates, alias, sold units or people.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/copy", tag = "operator", request_body = CopyRequest, responses((status = 201, description = "The draft", body = ShownDraft)))]
async fn copy_sale(
    Staff(caller): Staff,
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(request, _): Payload<CopyRequest>,
) -> Reply {
    caller.require_sale(Some(&request.id))?;
    let draft = app.show_draft(app.copy_sale(&sale, &request.id).await?).await?;
    about(request.id, made(true, &draft))
}

/// Read a sale's warnings, and what the file says of it
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/checklist", tag = "operator", responses((status = 200, description = "The list", body = Checklist)))]
async fn get_checklist(State(app): State<App>, StaffSale(sale): StaffSale) -> Reply {
    ok(&app.checklist(&sale).await?)
}
