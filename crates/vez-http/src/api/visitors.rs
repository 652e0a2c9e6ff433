//! The routes for visitors' own apps and pages.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde::de::IgnoredAny;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_core::{Command, Order, Outcome};

use super::hold::{Hold, hold_of};
use super::place::Place;
use super::sale::Sale;
use super::{Reply, cached, json, ok};
use crate::App;
use crate::access::{Arrival, Visitor};
use crate::extract::{InSale, Payload};
use crate::problem::Problem;
use crate::tokens::Ticket;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_sale))
        .routes(routes!(join, get_place, leave))
        .routes(routes!(name_wants))
        .routes(routes!(take_hold, release_own_hold))
}

/// Read a sale
#[utoipa::path(get, path = "/v1/sales/{sale}", tag = "visitors", responses((status = 200, description = "Cacheable for a second", body = Sale)))]
async fn get_sale(InSale(sale): InSale) -> Reply {
    let view = sale.glance(|sale, _| sale.overview()).await?;
    Ok(cached("public, max-age=1", &Sale::new(sale.id(), &view)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct JoinRequest {
    /// Where the visitor came from: a path, or a URL within `allowed_origins`.
    return_to: Option<String>,
    /// What a visitor offers as proof is ignored by a sale that asks for none.
    #[serde(rename = "challenge")]
    #[schema(value_type = Option<Value>)]
    _challenge: Option<IgnoredAny>,
    #[serde(rename = "invite")]
    #[schema(value_type = Option<String>)]
    _invite: Option<IgnoredAny>,
    #[serde(rename = "cpf")]
    #[schema(value_type = Option<String>)]
    _cpf: Option<IgnoredAny>,
    #[serde(rename = "email")]
    #[schema(value_type = Option<String>)]
    _email: Option<IgnoredAny>,
    #[serde(rename = "account")]
    #[schema(value_type = Option<String>)]
    _account: Option<IgnoredAny>,
}

/// Join the line
#[utoipa::path(post, path = "/v1/sales/{sale}/place", tag = "visitors", security((), ("place_token" = [])), request_body = Option<JoinRequest>, responses(
    (status = 201, description = "A new place, with its token", body = Place),
    (status = 200, description = "The live place whose token was sent", body = Place),
))]
async fn join(
    State(app): State<App>,
    Arrival(sale, current): Arrival,
    Payload(request, repeat): Payload<JoinRequest>,
) -> Reply {
    let key = repeat.secret_key(&app, "join")?;
    let return_to = request.return_to.map(|url| app.site().return_to(&url)).transpose()?;
    let command = Command::Join { current: current.as_ref().map(|ticket| ticket.number) };
    let joined = sale.run(command, key, |sale, now, outcome| match outcome {
        Outcome::Joined(place) => Some((StatusCode::CREATED, sale.place(now, place))),
        Outcome::Place(place) => Some((StatusCode::OK, sale.place(now, place))),
        _ => None,
    });
    let (status, view) = joined.await?.ok_or_else(|| Problem::not_found("place"))?;
    let ticket =
        Ticket { number: view.number, return_to: return_to.or_else(|| current?.return_to) };
    let mut place = Place::new(&app, &sale, &ticket, &view);
    place.token = Some(app.tokens().place_token(sale.incarnation(), &ticket));
    Ok(json(status, &place))
}

/// Read a place
///
/// This counts as being heard from. Ask again after `poll_after_ms`; asking sooner gains nothing.
#[utoipa::path(get, path = "/v1/sales/{sale}/place", tag = "visitors", security(("place_token" = [])), responses((status = 200, description = "The place", body = Place)))]
async fn get_place(State(app): State<App>, Visitor(sale, ticket): Visitor) -> Reply {
    let (view, _) = sale.poll(ticket.number).await?;
    ok(&Place::new(&app, &sale, &ticket, &view))
}

/// Leave the line
///
/// An open hold is released.
#[utoipa::path(delete, path = "/v1/sales/{sale}/place", tag = "visitors", security(("place_token" = [])), responses((status = 200, description = "The ended place", body = Place)))]
async fn leave(State(app): State<App>, Visitor(sale, ticket): Visitor) -> Reply {
    let place = ticket.number;
    let view = sale
        .run(Command::Leave { place }, None, move |sale, now, _| sale.place(now, place))
        .await?;
    ok(&Place::new(&app, &sale, &ticket, &view))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WantsRequest {
    /// Item ids, best first. An empty list clears the wants.
    wants: Vec<String>,
    /// Default: 1.
    quantity: Option<u32>,
}

/// Name a place's wants
///
/// Possible once the place has `choices`. Its turn then reserves the best want that is free.
#[utoipa::path(put, path = "/v1/sales/{sale}/place/wants", tag = "visitors", security(("place_token" = [])), request_body = WantsRequest, responses((status = 200, description = "The place", body = Place)))]
async fn name_wants(
    State(app): State<App>,
    Visitor(sale, ticket): Visitor,
    Payload(request, _): Payload<WantsRequest>,
) -> Reply {
    let place = ticket.number;
    let command =
        Command::NameWants { place, wants: request.wants, quantity: request.quantity.unwrap_or(1) };
    let view = sale.run(command, None, move |sale, now, _| sale.place(now, place)).await?;
    ok(&Place::new(&app, &sale, &ticket, &view))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct HoldRequest {
    /// Quantities by item id.
    #[schema(value_type = std::collections::BTreeMap<String, u32>)]
    items: Order,
}

/// Hold items during a turn
///
/// Before payment starts, asking for other items swaps them under a new id and the same deadline.
#[utoipa::path(post, path = "/v1/sales/{sale}/place/hold", tag = "visitors", security(("place_token" = [])), request_body = HoldRequest, responses(
    (status = 201, description = "A new hold", body = Hold),
    (status = 200, description = "The place's hold of these same items", body = Hold),
))]
async fn take_hold(
    State(app): State<App>,
    Visitor(sale, ticket): Visitor,
    Payload(request, repeat): Payload<HoldRequest>,
) -> Reply {
    let key = repeat.key(&app, &format!("place {}", ticket.number.0));
    let (status, view) = sale
        .run(Command::Hold { place: ticket.number, order: request.items }, key, hold_of)
        .await??;
    Ok(json(status, &Hold::new(&app, &sale, &view)))
}

/// Release a place's hold
///
/// The place ends with it.
#[utoipa::path(delete, path = "/v1/sales/{sale}/place/hold", tag = "visitors", security(("place_token" = [])), responses((status = 200, description = "The hold, released unless it had already ended", body = Hold)))]
async fn release_own_hold(State(app): State<App>, Visitor(sale, ticket): Visitor) -> Reply {
    let (_, view) = sale.run(Command::ReleaseOwn { place: ticket.number }, None, hold_of).await??;
    ok(&Hold::new(&app, &sale, &view))
}
