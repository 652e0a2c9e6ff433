//! The routes by which people get on the waitlist, and answer its offers.

use crate::networks::Client;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_core::{Action, Application, Command, IdempotencyKey, Obstacle, Outcome};
use vez_engine::{Applicant, SaleHandle};

use super::entry::{Entry, EntryRequest};
use super::hold::{Hold, hold_of};
use super::{Nothing, Reply, SHOP, json, ok};
use crate::App;
use crate::access::{Arrival, Entrant, Shop};
use crate::contacts::{Subscription, fcm_token};
use crate::extract::{InSale, Payload, Repeat};
use crate::problem::{Code, Problem};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(enter, get_entry, leave_waitlist))
        .routes(routes!(accept_offer))
        .routes(routes!(decline_offer))
        .routes(routes!(confirm_entry))
        .routes(routes!(set_push))
        .routes(routes!(enter_for))
}

/// Get on the waitlist
///
/// Where there is a line this takes a place that has `choices`; the entry keeps its rank, and the
/// place ends. Call it only with the person's consent to be messaged, whose time it records.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry", tag = "visitors", security((), ("place_token" = [])), request_body = EntryRequest, responses((status = 201, description = "A new entry, with its token", body = Entry)))]
async fn enter(
    State(app): State<App>,
    Arrival(sale, ticket): Arrival,
    client: Client,
    Payload(mut request, repeat): Payload<EntryRequest>,
) -> Reply {
    let (shown, place) = (request.take_shown(), ticket.map(|ticket| ticket.holder.number));
    let key = repeat.secret_key(&app, &format!("enter {}", place.map_or(0, |place| place.0)))?;
    let applicant = request.check(&app)?;
    let applicant = Applicant { newcomer: app.entrant(&sale, client, &shown).await?, ..applicant };
    make_entry(&app, &sale, applicant, key, |application| Command::Enter { place, application })
        .await
}

/// Put someone on the waitlist
///
/// The entry ranks behind everyone so far, and needs no confirmation.
#[utoipa::path(post, path = "/v1/sales/{sale}/entries", tag = "shop", request_body = EntryRequest, responses((status = 201, description = "A new entry, with its token", body = Entry)))]
async fn enter_for(
    by: Shop,
    State(app): State<App>,
    InSale(sale): InSale,
    Payload(request, repeat): Payload<EntryRequest>,
) -> Reply {
    let command = |application| Command::EnterFor { application };
    let reply =
        make_entry(&app, &sale, request.check(&app)?, repeat.key(&app, SHOP), command).await?;
    by.sign(&sale, Action::EntryAdded, None).await?;
    Ok(reply)
}

async fn make_entry(
    app: &App,
    sale: &SaleHandle,
    applicant: Applicant,
    key: Option<IdempotencyKey>,
    command: impl Fn(Application) -> Command,
) -> Reply {
    match app.engine().enter(sale, applicant, key, command).await? {
        (Outcome::Entered(_), view) => {
            Ok(json(StatusCode::CREATED, &Entry::with_token(app, sale, &view)))
        }
        _ => Err(Problem::new(
            Code::AlreadyJoined,
            "this contact or place has a live entry; its link is sent to its contact again, a few times a day at most",
        )),
    }
}

/// Read an entry
///
/// This counts as being heard from, so an entry that could not be reached gets offers again.
#[utoipa::path(get, path = "/v1/sales/{sale}/entry", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The entry", body = Entry)))]
async fn get_entry(State(app): State<App>, entrant: Entrant) -> Reply {
    let (mut view, _) = entrant.look().await?;
    if view.obstacle == Some(Obstacle::Unreachable) {
        view = entrant.run(Command::RetryEntry { entry: view.number }, None).await?;
    }
    ok(&Entry::new(&app, &entrant.sale, &view))
}

/// Leave the waitlist
///
/// An offer is given up, and an open hold released.
#[utoipa::path(delete, path = "/v1/sales/{sale}/entry", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The ended entry", body = Entry)))]
async fn leave_waitlist(State(app): State<App>, entrant: Entrant) -> Reply {
    let view = entrant.run(Command::LeaveWaitlist { entry: entrant.link.entry }, None).await?;
    ok(&Entry::new(&app, &entrant.sale, &view))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AcceptRequest {
    /// The offer's id.
    offer: String,
    /// No fewer than the entry's `min_quantity`. Default: all that is offered.
    quantity: Option<u32>,
}

/// Accept an offer
///
/// After `slow_down` the offer is kept; ask again when `Retry-After` says.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry/accept", tag = "visitors", security(("entry_token" = [])), request_body = AcceptRequest, responses(
    (status = 201, description = "A new hold", body = Hold),
    (status = 200, description = "The hold that this offer became", body = Hold),
))]
async fn accept_offer(
    State(app): State<App>,
    entrant: Entrant,
    Payload(request, repeat): Payload<AcceptRequest>,
) -> Reply {
    let command = Command::Accept {
        entry: entrant.link.entry,
        offer: entrant.offer(&app, &request.offer)?,
        quantity: request.quantity,
    };
    let (status, view) =
        entrant.sale.run(command, key_of(&app, &entrant, &repeat), hold_of).await??;
    Ok(json(status, &Hold::new(&app, &entrant.sale, &view)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct DeclineRequest {
    /// The offer's id.
    offer: String,
    /// Whether to go to the back rather than leave. Default: true.
    stay: Option<bool>,
}

/// Decline an offer
#[utoipa::path(post, path = "/v1/sales/{sale}/entry/decline", tag = "visitors", security(("entry_token" = [])), request_body = DeclineRequest, responses((status = 200, description = "The entry", body = Entry)))]
async fn decline_offer(
    State(app): State<App>,
    entrant: Entrant,
    Payload(request, repeat): Payload<DeclineRequest>,
) -> Reply {
    let command = Command::Decline {
        entry: entrant.link.entry,
        offer: entrant.offer(&app, &request.offer)?,
        stay: request.stay.unwrap_or(true),
    };
    let view = entrant.run(command, key_of(&app, &entrant, &repeat)).await?;
    ok(&Entry::new(&app, &entrant.sale, &view))
}

/// Confirm an entry
///
/// It takes the token from the confirmation link, not the one that came with the entry.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry/confirm", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The entry", body = Entry)))]
async fn confirm_entry(
    State(app): State<App>,
    entrant: Entrant,
    Payload(_, repeat): Payload<Nothing>,
) -> Reply {
    let view = entrant.run(entrant.confirmation()?, key_of(&app, &entrant, &repeat)).await?;
    ok(&Entry::new(&app, &entrant.sale, &view))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PushRequest {
    web_push: Option<Subscription>,
    fcm_token: Option<String>,
}

/// Set where an entry takes push messages
///
/// What is left out is removed.
#[utoipa::path(put, path = "/v1/sales/{sale}/entry/push", tag = "visitors", security(("entry_token" = [])), request_body = PushRequest, responses((status = 200, description = "The entry", body = Entry)))]
async fn set_push(
    State(app): State<App>,
    entrant: Entrant,
    Payload(request, _): Payload<PushRequest>,
) -> Reply {
    let web_push = request
        .web_push
        .map(|subscription| subscription.check(&app.site()))
        .transpose()
        .map_err(|invalid| invalid.within("web_push"))?;
    let fcm_token = request.fcm_token.as_deref().map(fcm_token).transpose()?;
    let (view, _) = entrant.look().await?;
    app.engine()
        .readdress(&entrant.sale, &view, |person| {
            (person.web_push, person.fcm_token) = (web_push.clone(), fcm_token.clone())
        })
        .await?;
    ok(&Entry::new(&app, &entrant.sale, &view))
}

fn key_of(app: &App, entrant: &Entrant, repeat: &Repeat) -> Option<IdempotencyKey> {
    repeat.key(app, &format!("entry {}", entrant.link.entry.0))
}
