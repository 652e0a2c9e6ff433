//! The route that exports a waitlist.

use axum::extract::{RawQuery, State};
use utoipa_axum::routes;
use vez_app::App;
use vez_app::team::Permission;

use super::replies::{Reply, download, only_flag};
use super::routes::Routes;
use crate::access::StaffSale;

pub(super) fn routes() -> Routes {
    Routes::default().with(Permission::Export, routes!(export_entries))
}

/// Export a waitlist
///
/// The sale goes on meanwhile, so pause it first for an exact picture. If the export fails midway, the
/// connection is cut.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/entries/export", tag = "operator", params(("all" = Option<bool>, Query, description = "Include ended entries")), responses((status = 200, description = "In the order of service", body = String, content_type = "text/csv")))]
async fn export_entries(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let all = only_flag("all", query)?;
    let name = format!("{}-waitlist.csv", sale.id());
    download(name, "text/csv; charset=utf-8", app.export_waitlist(sale, all).await?).await
}
