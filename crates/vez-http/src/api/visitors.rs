//! The routes for visitors' own apps and pages.

use axum::extract::State;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::{Hold, Place, Sale};
use vez_app::{App, PlaceToken, TypedCredentials, run_on_hold};
use vez_core::{Command, RequestedItems};

use super::replies::{Reply, made, ok};
use super::routes::Routes;
use crate::access::{MaybeVisitor, Visitor};
use crate::client::Client;
use crate::extract::{Payload, VisitorSale};
use crate::reply::cached;

pub(super) fn routes() -> Routes {
    Routes::default()
        .public(routes!(get_sale))
        .public(routes!(join, get_place, leave))
        .public(routes!(name_wants))
        .public(routes!(resend_place_link))
        .public(routes!(take_hold, release_own_hold))
}

/// Read a sale
#[utoipa::path(get, path = "/v1/sales/{sale}", tag = "visitors", responses((status = 200, description = "Cacheable for a second", body = Sale)))]
async fn get_sale(VisitorSale(sale): VisitorSale) -> Reply {
    let view = sale.read_limited(|sale, _| sale.overview()).await?;
    Ok(cached("public, max-age=1", &Sale::new(sale.id(), &view)))
}

/// What the sale does not ask for is ignored.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct JoinRequest {
    /// Where the visitor came from: a path, or a URL within `allowed_origins`.
    return_to: Option<String>,
    /// The answer to the sale's challenge, where it has `bots`.
    challenge: Option<String>,
    /// A code, where the sale is `invite_only`. A person who is on the sale's list needs none.
    invite: Option<String>,
    /// The visitor's CPF, with or without punctuation.
    cpf: Option<String>,
    /// The address to verify. Vez sends it a link, and the place gets no turn until that is used.
    email: Option<String>,
    /// A JWT that the shop has signed. An account that has a live place gets that one.
    account: Option<String>,
    /// The language of the link's message, such as `pt-BR`. Default: the server's.
    locale: Option<String>,
}

/// Join the line
///
/// Send what the sale asks for: the answer to its challenge, the details in its `identity`, or an
/// invite. With the token of a place that has ended, the new place shares that one's `per_person`.
#[utoipa::path(post, path = "/v1/sales/{sale}/place", tag = "visitors", security((), ("place_token" = [])), request_body = Option<JoinRequest>, responses(
    (status = 201, description = "A new place, with its token", body = Place),
    (status = 200, description = "The live place whose token or account was sent", body = Place),
))]
async fn join(
    State(app): State<App>,
    MaybeVisitor(sale, current): MaybeVisitor,
    Client(client): Client,
    Payload(request, idempotency): Payload<JoinRequest>,
) -> Reply {
    // The key includes the holder, so a repeat without the same token does not match.
    let holder = current
        .as_ref()
        .map(|place_token| (place_token.holder.number.0, place_token.holder.device));
    let key = idempotency.secret_key(&app, &format!("join {holder:?}"))?;
    let JoinRequest { return_to, challenge, invite, cpf, email, account, locale } = request;
    let return_to = return_to.map(|url| app.site().return_to(&url)).transpose()?;
    let typed = TypedCredentials { challenge, invite, cpf, email, account, locale };
    let (view, holder, is_new) = app
        .join(&sale, current.as_ref().map(|place_token| place_token.holder), client, &typed, key)
        .await?;
    let place_token = PlaceToken { holder, return_to: return_to.or_else(|| current?.return_to) };
    let mut place = Place::new(&app, &sale, &place_token, &view);
    place.token = Some(app.tokens().place_token(sale.incarnation(), &place_token));
    made(is_new, &place)
}

/// Read a place
///
/// This counts as being heard from. Ask again after `poll_after_ms`; asking sooner gains nothing.
#[utoipa::path(get, path = "/v1/sales/{sale}/place", tag = "visitors", security(("place_token" = [])), responses((status = 200, description = "The place", body = Place)))]
async fn get_place(State(app): State<App>, Visitor(sale, place_token): Visitor) -> Reply {
    let (view, _) = sale.poll(place_token.holder).await?;
    ok(&Place::new(&app, &sale, &place_token, &view))
}

/// Leave the line
///
/// An open hold is released.
#[utoipa::path(delete, path = "/v1/sales/{sale}/place", tag = "visitors", security(("place_token" = [])), responses((status = 200, description = "The ended place", body = Place)))]
async fn leave(State(app): State<App>, Visitor(sale, place_token): Visitor) -> Reply {
    let place = place_token.holder.number;
    let view = sale
        .run(Command::Leave { place }, None, move |sale, now, _| sale.place(now, place))
        .await?;
    ok(&Place::new(&app, &sale, &place_token, &view))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ResendRequest {
    /// A corrected address. The links that went to the earlier one stop working.
    email: Option<String>,
}

/// Have an unverified place's link sent again
#[utoipa::path(post, path = "/v1/sales/{sale}/place/resend", tag = "visitors", security(("place_token" = [])), request_body = Option<ResendRequest>, responses((status = 200, description = "The place", body = Place)))]
async fn resend_place_link(
    State(app): State<App>,
    Visitor(sale, place_token): Visitor,
    Payload(request, idempotency): Payload<ResendRequest>,
) -> Reply {
    let key = idempotency.key(&app, &format!("place {}", place_token.holder.number.0));
    let view =
        app.send_place_link(&sale, place_token.holder, request.email.as_deref(), key).await?;
    ok(&Place::new(&app, &sale, &place_token, &view))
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
    Visitor(sale, place_token): Visitor,
    Payload(request, _): Payload<WantsRequest>,
) -> Reply {
    let place = place_token.holder.number;
    let command =
        Command::NameWants { place, wants: request.wants, quantity: request.quantity.unwrap_or(1) };
    let view = sale.run(command, None, move |sale, now, _| sale.place(now, place)).await?;
    ok(&Place::new(&app, &sale, &place_token, &view))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct HoldRequest {
    /// Quantities by item id, such as `{"42": 1}`.
    #[schema(value_type = std::collections::BTreeMap<String, u32>)]
    items: RequestedItems,
    /// The total that the buyer saw, in minor units. If it is now higher, the answer is
    /// `price_changed`. Without it, the hold takes the current prices.
    max_amount: Option<u64>,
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
    Visitor(sale, place_token): Visitor,
    Payload(request, idempotency): Payload<HoldRequest>,
) -> Reply {
    let key = idempotency.key(&app, &format!("place {}", place_token.holder.number.0));
    let command = Command::Hold {
        place: place_token.holder.number,
        requested: request.items,
        max_amount: request.max_amount,
    };
    let (view, is_new) = run_on_hold(&sale, command, key).await?;
    made(is_new, &Hold::new(&app, &sale, &view))
}

/// Release a place's hold
///
/// The place ends with it.
#[utoipa::path(delete, path = "/v1/sales/{sale}/place/hold", tag = "visitors", security(("place_token" = [])), responses((status = 200, description = "The hold, released unless it had already ended", body = Hold)))]
async fn release_own_hold(State(app): State<App>, Visitor(sale, place_token): Visitor) -> Reply {
    let (view, _) =
        run_on_hold(&sale, Command::ReleaseOwn { place: place_token.holder.number }, None).await?;
    ok(&Hold::new(&app, &sale, &view))
}
