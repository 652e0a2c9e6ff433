//! The routes that give a visitor a signed receipt for their number.

use axum::extract::State;
use utoipa_axum::routes;
use vez_app::App;
use vez_audit::Numbered;

use super::replies::{Reply, ok};
use super::routes::Routes;
use crate::access::{OwnEntry, Visitor};

pub(super) fn routes() -> Routes {
    Routes::default().public(routes!(get_place_receipt)).public(routes!(get_entry_receipt))
}

/// Get a receipt for a place's number
///
/// Save the reply as it is. `vez audit --receipt` checks an export against it.
#[utoipa::path(get, path = "/v1/sales/{sale}/place/receipt", tag = "visitors", security(("place_token" = [])), responses((status = 200, description = "The signed receipt", body = Object)))]
async fn get_place_receipt(State(app): State<App>, Visitor(sale, token): Visitor) -> Reply {
    ok(&app.receipt(&sale, Numbered::Place, token.holder.number.0).await?)
}

/// Get a receipt for an entry's number
///
/// As for a place.
#[utoipa::path(get, path = "/v1/sales/{sale}/entry/receipt", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The signed receipt", body = Object)))]
async fn get_entry_receipt(State(app): State<App>, OwnEntry(holder): OwnEntry) -> Reply {
    let (entry, _) = holder.read().await?;
    ok(&app.receipt(&holder.sale, Numbered::Entry, entry.number.0).await?)
}
