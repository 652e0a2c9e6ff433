//! The operator's routes for tickets at the door.

use axum::extract::{RawQuery, State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_app::resources::ShopHold;
use vez_app::{Admission, App, TicketCheck};
use vez_engine::SaleHandle;

use super::replies::{Reply, SHOP, ok, only_parameter};
use crate::access::AdminSale;
use crate::extract::{Parameter, Payload};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(read_ticket))
        .routes(routes!(admit_ticket))
        .routes(routes!(undo_admission))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TicketRequest {
    /// The ticket's id, or the text of its QR code.
    ticket: String,
    /// The id of a quota, for a door that takes only its items. Default: a door for all.
    door: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct CheckedTicket<'a> {
    result: Admission,
    /// The ticket's id.
    ticket: String,
    /// The id of its item.
    item: &'a str,
    /// Its order. Unless the ticket is void, it is among the `tickets`.
    hold: ShopHold<'a>,
}

/// Read a ticket
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/tickets/{ticket}", tag = "operator", params(
    ("door" = Option<String>, Query, description = "The id of a quota, as for letting it in"),
), responses((status = 200, description = "What letting it in would give, with `valid` for `admitted`", body = CheckedTicket)))]
async fn read_ticket(
    State(app): State<App>,
    AdminSale(sale): AdminSale,
    Parameter(ticket): Parameter<1>,
    RawQuery(query): RawQuery,
) -> Reply {
    show(&app, &sale, app.read_ticket(&sale, &ticket, only_parameter("door", query)?).await?).await
}

/// Let a ticket in
///
/// Of several requests for one ticket, only one gets `admitted`. Send an `Idempotency-Key`, so that a
/// repeat after a lost answer gets it too.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/tickets/admit", tag = "operator", request_body = TicketRequest, responses((status = 200, description = "Whether its holder may come in", body = CheckedTicket)))]
async fn admit_ticket(
    State(app): State<App>,
    AdminSale(sale): AdminSale,
    payload: Payload<TicketRequest>,
) -> Reply {
    check(&app, &sale, payload, true).await
}

/// Undo a ticket's admission
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/tickets/undo", tag = "operator", request_body = TicketRequest, responses((status = 200, description = "The ticket can be used again", body = CheckedTicket)))]
async fn undo_admission(
    State(app): State<App>,
    AdminSale(sale): AdminSale,
    payload: Payload<TicketRequest>,
) -> Reply {
    check(&app, &sale, payload, false).await
}

async fn check(
    app: &App,
    sale: &SaleHandle,
    Payload(request, idempotency): Payload<TicketRequest>,
    admit: bool,
) -> Reply {
    let key = idempotency.key(app, SHOP);
    show(app, sale, app.check_ticket(sale, &request.ticket, (request.door, admit), key).await?)
        .await
}

async fn show(app: &App, sale: &SaleHandle, check: TicketCheck) -> Reply {
    let TicketCheck { result, ticket, item, hold } = &check;
    let ticket = app.tokens().ticket_id(sale.incarnation(), *ticket);
    ok(&CheckedTicket {
        result: *result,
        ticket,
        item,
        hold: ShopHold::one(app, sale, hold).await?,
    })
}
