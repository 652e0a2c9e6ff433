//! The operator's routes for tickets at the door.

use axum::extract::{RawQuery, State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::DoorOrder;
use vez_app::team::Permission;
use vez_app::{Admission, App, TicketCheck};
use vez_engine::SaleHandle;

use super::replies::{List, Reply, SHOP, ok, only_parameter, search_text};
use super::routes::Routes;
use crate::access::StaffSale;
use crate::extract::{Parameter, Payload};
use std::collections::BTreeMap;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Door, routes!(read_ticket))
        .with(Permission::Door, routes!(admit_ticket))
        .not_in_activity()
        .with(Permission::Door, routes!(undo_admission))
        .not_in_activity()
        .with(Permission::Door, routes!(get_door))
        .with(Permission::Door, routes!(find_tickets))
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
    order: DoorOrder<'a>,
}

/// Read a ticket
///
/// It changes nothing.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/tickets/{ticket}", tag = "operator", params(
    ("door" = Option<String>, Query, description = "The id of a quota, as for letting it in"),
), responses((status = 200, description = "What letting it in would give, with `valid` for `admitted`", body = CheckedTicket)))]
async fn read_ticket(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Parameter(ticket): Parameter<1>,
    RawQuery(query): RawQuery,
) -> Reply {
    show(&app, &sale, app.read_ticket(&sale, &ticket, only_parameter("door", query)?).await?)
}

/// Let a ticket in
///
/// Of several requests for one ticket, only one gets `admitted`. Send an `Idempotency-Key`, so that
/// a repeat after a lost answer gets it too. The status is 200 even if the ticket is not admitted.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/tickets/admit", tag = "operator", request_body = TicketRequest, responses((status = 200, description = "Whether its holder may come in", body = CheckedTicket)))]
async fn admit_ticket(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    payload: Payload<TicketRequest>,
) -> Reply {
    check(&app, &sale, payload, true).await
}

/// Undo a ticket's admission
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/tickets/undo", tag = "operator", request_body = TicketRequest, responses((status = 200, description = "The ticket can be used again", body = CheckedTicket)))]
async fn undo_admission(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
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
}

fn show(app: &App, sale: &SaleHandle, check: TicketCheck) -> Reply {
    let TicketCheck { result, ticket, item, hold, buyer } = &check;
    let ticket = app.tokens().ticket_id(sale.incarnation(), *ticket);
    ok(&CheckedTicket {
        result: *result,
        ticket,
        item,
        order: DoorOrder::new(app, sale, hold, buyer),
    })
}

#[derive(Serialize, ToSchema)]
struct Door<'a> {
    title: &'a str,
    time_zone: &'a str,
    /// The quotas, each of which can have a door.
    doors: Vec<QuotaDoor<'a>>,
    /// The items' names by id.
    items: BTreeMap<&'a str, &'a str>,
    /// The units that are sold.
    sold: u64,
    /// Null in a sale without tickets.
    admissions: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct QuotaDoor<'a> {
    id: &'a str,
    #[schema(value_type = Vec<String>)]
    items: &'a [String],
}

/// Read what the door needs to know of a sale
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/door", tag = "operator", responses((status = 200, description = "Its names and its counts", body = Door)))]
async fn get_door(StaffSale(sale): StaffSale) -> Reply {
    let read = sale.read(|sale, now| {
        (sale.overview().settings, sale.sample(now).sold, sale.stats().admissions)
    });
    let (settings, sold, admissions) = read.await?;
    ok(&Door {
        title: &settings.title,
        time_zone: &settings.time_zone,
        doors: settings
            .quotas
            .iter()
            .map(|quota| QuotaDoor { id: &quota.id, items: &quota.items })
            .collect(),
        items: settings.items.iter().map(|item| (item.id.as_str(), item.name.as_str())).collect(),
        sold,
        admissions: settings.has_tickets().then_some(admissions),
    })
}

/// Find tickets by their buyer or their order's code
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/tickets", tag = "operator", params(
    ("q" = Option<String>, Query, description = "A part of a name, an order's code, or a whole e-mail address, phone or CPF"),
), responses((status = 200, description = "The first 20 paid orders, or if there is none, the others", body = List<DoorOrder>)))]
async fn find_tickets(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let orders = app
        .find_tickets(&sale, search_text(only_parameter("q", query)?.unwrap_or_default())?)
        .await?;
    ok(&List {
        data: orders.iter().map(|(hold, buyer)| DoorOrder::new(&app, &sale, hold, buyer)).collect(),
    })
}
