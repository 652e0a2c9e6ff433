//! The host's routes, in a sale with reusable items. Each change answers with the whole list.

use axum::extract::{RawQuery, State};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::{HostList, Summary};
use vez_app::team::Permission;
use vez_app::{App, NewParty, PartyChange};
use vez_core::{Command, HostStep};

use super::entries::OfEntry;
use super::replies::{Reply, SHOP, made, ok, only_parameter};
use super::routes::Routes;
use crate::access::StaffSale;
use crate::extract::Payload;
use crate::problem::Problem;

/// The journal says which host took each step, so the activity does not repeat them.
pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Door, routes!(list_parties, add_party))
        .not_in_activity()
        .with(Permission::Door, routes!(change_party))
        .not_in_activity()
        .with(Permission::Door, routes!(step_party))
        .not_in_activity()
        .with(Permission::Door, routes!(undo_step))
        .not_in_activity()
        .with(Permission::Door, routes!(get_summary))
}

/// Read the host's list
///
/// The host's routes need a sale with reusable items. Each change answers with this whole list.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/parties", tag = "operator", responses((status = 200, description = "The parties and the units", body = HostList)))]
async fn list_parties(State(app): State<App>, StaffSale(sale): StaffSale) -> Reply {
    ok(&app.host_list(&sale, None).await?)
}

/// Add a party
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/parties", tag = "operator", request_body = NewParty, responses((status = 201, description = "The list, with the new party's id in `changed`", body = HostList)))]
async fn add_party(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(party, idempotency): Payload<NewParty>,
) -> Reply {
    made(true, &app.add_party(&sale, party, idempotency.key(&app, SHOP)).await?)
}

/// Change a party
///
/// It keeps its rank.
#[utoipa::path(patch, path = "/v1/admin/sales/{sale}/parties/{party}", tag = "operator", request_body = PartyChange, responses((status = 200, description = "The list", body = HostList)))]
async fn change_party(
    State(app): State<App>,
    OfEntry(sale, entry): OfEntry,
    Payload(change, _): Payload<PartyChange>,
) -> Reply {
    ok(&app.change_party(&sale, entry, change).await?)
}

/// `add` can only be undone.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum PartyStep {
    Add,
    Call,
    Seat,
    Free,
    NoShow,
    Leave,
}

impl From<PartyStep> for HostStep {
    fn from(step: PartyStep) -> Self {
        match step {
            PartyStep::Add => Self::Add,
            PartyStep::Call => Self::Call,
            PartyStep::Seat => Self::Seat,
            PartyStep::Free => Self::Free,
            PartyStep::NoShow => Self::NoShow,
            PartyStep::Leave => Self::Leave,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StepRequest {
    step: PartyStep,
    /// For `call` and `seat`, the id of an item. Default: the party's own, or the smallest that fits.
    item: Option<String>,
}

/// Call, seat or end a party
///
/// A party that has no units gets free ones, or else those reserved for another party, which then
/// waits again with its rank. The audit lists each party that is served out of turn. The answer is
/// `not_your_turn` if the party is past that step, and `out_of_stock` if every fitting unit is in
/// use.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/parties/{party}/step", tag = "operator", request_body = StepRequest, responses((status = 200, description = "The list", body = HostList)))]
async fn step_party(
    State(app): State<App>,
    OfEntry(sale, entry): OfEntry,
    Payload(request, idempotency): Payload<StepRequest>,
) -> Reply {
    let command = Command::Host { entry, step: request.step.into(), item: request.item };
    sale.run(command, idempotency.key(&app, SHOP), |_, _, _| ()).await?;
    ok(&app.host_list(&sale, Some(entry)).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct UndoRequest {
    step: PartyStep,
}

/// Undo a party's last step
///
/// The answer is `not_your_turn` if that was not its last step.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/parties/{party}/undo", tag = "operator", request_body = UndoRequest, responses((status = 200, description = "The list", body = HostList)))]
async fn undo_step(
    State(app): State<App>,
    OfEntry(sale, entry): OfEntry,
    Payload(request, idempotency): Payload<UndoRequest>,
) -> Reply {
    sale.run(
        Command::Undo { entry, step: request.step.into() },
        idempotency.key(&app, SHOP),
        |_, _, _| (),
    )
    .await?;
    ok(&app.host_list(&sale, Some(entry)).await?)
}

/// Read a day's summary of parties
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/summary", tag = "operator", params(
    ("date" = Option<String>, Query, format = Date, description = "In the sale's time zone. Default: the latest day that has parties"),
), responses((status = 200, description = "The day's figures", body = Summary)))]
async fn get_summary(StaffSale(sale): StaffSale, RawQuery(query): RawQuery) -> Reply {
    let date = only_parameter("date", query)?.map(|date| date.parse()).transpose();
    let date = date.map_err(|_| Problem::invalid("date", "must be a date such as 2027-03-01"))?;
    ok(&Summary::from(sale.read(move |sale, now| sale.day_summary(now, date)).await??))
}
