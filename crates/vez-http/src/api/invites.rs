//! The operator's routes for a presale's invites.

use axum::body::Body;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_app::{App, Report, import_permit};

use super::replies::{Reply, made, ok};
use crate::access::AdminSale;
use crate::api::replies::SHOP;
use crate::extract::{Payload, read_body};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(make_invites)).routes(routes!(import_invites))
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
}

/// Make invite codes
///
/// Vez keeps only their hashes, so it cannot show them again but to a repeat with the same key.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/invites", tag = "operator", request_body = Option<CodesRequest>, responses((status = 201, description = "The new codes", body = Codes)))]
async fn make_invites(
    State(app): State<App>,
    AdminSale(sale): AdminSale,
    Payload(request, idempotency): Payload<CodesRequest>,
) -> Reply {
    let (count, uses) = (request.count.unwrap_or(1), request.uses.unwrap_or(1));
    let key = idempotency.key(&app, &format!("{SHOP} invites"));
    made(true, &Codes { codes: app.make_invites(&sale, count, uses, key).await? })
}

/// Import invite codes, or people
///
/// The body is a CSV, TSV or `.xlsx` file with the column `code` and optionally `uses`, or with any of
/// `cpf`, `email` and `account`. All its rows are taken or none. A known code gets its new `uses`, so 0
/// withdraws it. In the report, `added` counts what is new or changed, and `skipped` the rest.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/invites/import", tag = "operator", request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, description = "What was done", body = Report)))]
async fn import_invites(State(app): State<App>, AdminSale(sale): AdminSale, body: Body) -> Reply {
    let _permit = import_permit().await;
    ok(&app.import_invites(&sale, read_body(body, vez_app::sheets::MAX_BYTES).await?).await?)
}
