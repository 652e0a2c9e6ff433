//! The routes around a join: its challenge, the lobby's draw, and moving or revoking a place.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::{PlaceState, Time};
use vez_app::team::Permission;
use vez_app::{App, Challenge};
use vez_core::{Command, Number};

use super::replies::{EmptyBody, Reply, ok};
use super::routes::Routes;
use crate::access::{StaffSale, Visitor};
use crate::client::Client;
use crate::extract::{Parameter, Payload, VisitorSale};
use crate::problem::Problem;
use crate::reply::{cached, json};

pub(super) fn routes() -> Routes {
    Routes::default()
        .public(routes!(get_challenge))
        .public(routes!(get_draw))
        .public(routes!(make_move_link))
        .with(Permission::Shop, routes!(revoke_place))
}

/// Get a challenge
///
/// Its answer goes in the join, or in the entry where the sale has no line.
#[utoipa::path(get, path = "/v1/sales/{sale}/challenge", tag = "visitors", responses((status = 200, description = "A new challenge", body = Challenge)))]
async fn get_challenge(
    State(app): State<App>,
    VisitorSale(sale): VisitorSale,
    Client(client): Client,
) -> Reply {
    ok(&app.challenge(&sale, client)?)
}

/// All but `hash` are null until the draw has been made.
#[derive(Serialize, ToSchema)]
struct Draw {
    /// The SHA-256 of the text of `seed`, in hexadecimal.
    hash: String,
    seed: Option<String>,
    /// The numbers from `first` to `last` are served in the order of the SHA-256 of `seed:last:number`.
    first: Option<u32>,
    last: Option<u32>,
}

/// Read the draw of a lobby or a raffle
#[utoipa::path(get, path = "/v1/sales/{sale}/draw", tag = "visitors", responses((status = 200, description = "The draw that is to come, or else the last one. Cacheable for a second", body = Draw)))]
async fn get_draw(VisitorSale(sale): VisitorSale) -> Reply {
    let draw = sale
        .read_limited(|sale, _| sale.draw())
        .await?
        .ok_or_else(|| Problem::not_found("draw"))?;
    let (seed, first, last) = (
        draw.made.map(|made| made.seed.text()),
        draw.made.map(|made| made.first.0),
        draw.made.map(|made| made.last.0),
    );
    Ok(cached("public, max-age=1", &Draw { hash: draw.hash, seed, first, last }))
}

#[derive(Serialize, ToSchema)]
struct MoveLink {
    url: String,
    expires_at: Time,
}

/// Make a link that moves a place to a browser
///
/// Once the link has been used, the place's earlier tokens are refused.
#[utoipa::path(post, path = "/v1/sales/{sale}/place/link", tag = "visitors", security(("place_token" = [])), responses((status = 201, description = "A link that works once", body = MoveLink)))]
async fn make_move_link(
    State(app): State<App>,
    Visitor(sale, place_token): Visitor,
    _: Payload<EmptyBody>,
) -> Reply {
    let (url, until) = app.move_link(&sale, &place_token).await?;
    Ok(json(StatusCode::CREATED, &MoveLink { url, expires_at: Time(until) }))
}

#[derive(Serialize, ToSchema)]
struct Revoked {
    number: u32,
    state: PlaceState,
}

/// End a place
///
/// Its turn ends and its open hold is released, so the gate refuses it from now on.
#[utoipa::path(delete, path = "/v1/sales/{sale}/places/{number}", tag = "shop", responses((status = 200, description = "The place, which has ended", body = Revoked)))]
async fn revoke_place(StaffSale(sale): StaffSale, Parameter(number): Parameter<1>) -> Reply {
    let place = Number(number.parse().map_err(|_| Problem::not_found("place"))?);
    let status = sale
        .run(Command::Revoke { place }, None, move |sale, now, _| sale.place(now, place).status);
    ok(&Revoked { number: place.0, state: status.await?.into() })
}
