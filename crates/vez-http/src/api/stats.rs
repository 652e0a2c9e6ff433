//! The operator's routes for a sale's figures.

use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::{Stats, Time};
use vez_app::team::Permission;

use super::replies::{Reply, ok};
use super::routes::Routes;
use crate::access::StaffSale;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::View, routes!(get_stats))
        .with(Permission::View, routes!(get_history))
}

/// Read a sale's figures
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/stats", tag = "operator", responses((status = 200, description = "The figures", body = Stats)))]
async fn get_stats(StaffSale(sale): StaffSale) -> Reply {
    ok(&Stats::of(&sale).await?)
}

/// How the sale stood from `at` on.
#[derive(Serialize, ToSchema)]
struct Sample {
    at: Time,
    /// Places in the lobby, waiting or on standby.
    in_line: u64,
    choosing: u64,
    /// Open holds.
    checkout: u64,
    /// Units.
    sold: u64,
    /// Entries that are waiting or have an offer.
    waitlist: u64,
    /// So far.
    joins: u64,
    /// So far.
    turns: u64,
}

#[derive(Serialize, ToSchema)]
struct History {
    data: Vec<Sample>,
}

/// Read a sale's figures over time
///
/// A sample for each two seconds in which something happened, thinned out towards the past.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/history", tag = "operator", responses((status = 200, description = "Oldest first, up to now", body = History)))]
async fn get_history(StaffSale(sale): StaffSale) -> Reply {
    let sample =
        |vez_core::Sample { at, in_line, choosing, checkout, sold, waitlist, joins, turns }| {
            Sample { at: Time(at), in_line, choosing, checkout, sold, waitlist, joins, turns }
        };
    ok(&History {
        data: sale.read(|sale, now| sale.history(now)).await?.into_iter().map(sample).collect(),
    })
}
