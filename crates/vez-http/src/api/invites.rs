//! The operator's routes for a presale's invites.

use axum::body::Body;
use axum::extract::{RawQuery, State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::team::Permission;
use vez_app::{App, InviteRow, Report, import_permit};
use vez_engine::aside;

use super::paging::{Page, Paging};
use super::replies::{Reply, about, made, ok, parameters, take};
use super::routes::Routes;
use crate::access::StaffSale;
use crate::api::replies::SHOP;
use crate::extract::{Parameter, Payload, read_body};
use crate::problem::Problem;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Manage, routes!(make_invites))
        .with(Permission::Manage, routes!(import_invites))
        .with(Permission::Manage, routes!(list_invites))
        .with(Permission::Manage, routes!(withdraw_invite))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CodesRequest {
    /// Default: 1.
    count: Option<u32>,
    /// How many places each code can have at once, purchases included. Default: 1.
    uses: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct Codes {
    codes: Vec<String>,
    /// The `number` of the first. The others follow it.
    first: Option<u32>,
}

/// Make invite codes
///
/// Vez keeps only their hashes, so it cannot show them again. Only a repeat with the same
/// `Idempotency-Key` gives the same codes.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/invites", tag = "operator", request_body = Option<CodesRequest>, responses((status = 201, description = "The new codes", body = Codes)))]
async fn make_invites(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(request, idempotency): Payload<CodesRequest>,
) -> Reply {
    let (count, uses) = (request.count.unwrap_or(1), request.uses.unwrap_or(1));
    let key = idempotency.key(&app, &format!("{SHOP} invites"));
    let (codes, first) = aside(app.make_invites(&sale, count, uses, key)).await?;
    made(true, &Codes { codes, first })
}

/// Import invite codes, or people
///
/// The body is a CSV, TSV or `.xlsx` file with the column `code` and optionally `uses`, or with any of
/// `cpf`, `email` and `account`. One bad row refuses the file. A known code gets its new `uses`, so 0
/// withdraws it. In the report, `added` counts what is new or changed, and `skipped` the rest.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/invites/import", tag = "operator", request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, description = "What was done", body = Report)))]
async fn import_invites(State(app): State<App>, StaffSale(sale): StaffSale, body: Body) -> Reply {
    let _permit = import_permit().await;
    let file = read_body(body, vez_app::sheets::MAX_BYTES).await?;
    ok(&aside(app.import_invites(&sale, file)).await?)
}

/// List a sale's invites
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/invites", tag = "operator", params(
    Paging,
    ("code" = Option<String>, Query, description = "Only the invite with this code"),
), responses((status = 200, description = "Oldest first", body = Page<InviteRow>)))]
async fn list_invites(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let mut query = parameters(query);
    let (code, paging) = (take(&mut query, "code"), Paging::read(query)?);
    let after = paging.after(|number| number.parse().ok())?.unwrap_or(0);
    let mut data = app.invites(&sale, code.as_deref(), (after, paging.limit + 1)).await?;
    let next = paging.cut(&mut data).map(|invite| invite.number.to_string());
    ok(&Page { data, next })
}

/// Withdraw an invite
///
/// Nobody more can join with it. Places that were taken with it stay.
#[utoipa::path(delete, path = "/v1/admin/sales/{sale}/invites/{number}", tag = "operator", responses((status = 200, description = "The invite", body = InviteRow)))]
async fn withdraw_invite(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Parameter(number): Parameter<1>,
) -> Reply {
    let withdrawn = app
        .withdraw_invite(&sale, number.parse().map_err(|_| Problem::not_found("invite"))?)
        .await?;
    about(number, ok(&withdrawn))
}
