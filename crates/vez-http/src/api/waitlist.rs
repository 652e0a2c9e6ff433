//! The routes to get on the waitlist and to answer its offers.

use axum::extract::State;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::{Entry, EntryRequest, Hold};
use vez_app::team::Permission;
use vez_app::{App, EntryChange, EntryHolder, Subscription, already_joined, fcm_token};
use vez_core::{Command, IdempotencyKey};

use super::replies::{EmptyBody, Reply, SHOP, made, ok};
use super::routes::Routes;
use crate::access::{MaybeVisitor, OwnEntry, StaffSale};
use crate::client::Client;
use crate::extract::{IdempotencyHeader, Payload};

pub(super) fn routes() -> Routes {
    Routes::default()
        .public(routes!(enter, get_entry, change_entry, leave_waitlist))
        .public(routes!(resend_own_link))
        .public(routes!(accept_offer))
        .public(routes!(decline_offer))
        .public(routes!(confirm_entry))
        .public(routes!(set_push))
        .public(routes!(start_being_late, stop_being_late))
        .with(Permission::Shop, routes!(enter_for))
}

/// Get on the waitlist
///
/// Where there is a line this takes a place that has `choices`; the entry keeps its rank, and the
/// place ends. Call it only with the person's consent to be messaged, whose time it records.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry", tag = "visitors", security((), ("place_token" = [])), request_body = EntryRequest, responses((status = 201, description = "A new entry, with its token", body = Entry)))]
async fn enter(
    State(app): State<App>,
    MaybeVisitor(sale, place_token): MaybeVisitor,
    Client(client): Client,
    Payload(mut request, idempotency): Payload<EntryRequest>,
) -> Reply {
    let (typed, place) =
        (request.take_credentials(), place_token.map(|place_token| place_token.holder.number));
    let key =
        idempotency.secret_key(&app, &format!("enter {}", place.map_or(0, |place| place.0)))?;
    match app.enter(&sale, place, request.check(&app)?, (client, &typed), key).await? {
        (view, true) => made(true, &Entry::with_token(&app, &sale, &view)),
        (_, false) => Err(already_joined().into()),
    }
}

/// Put someone on the waitlist
///
/// The entry ranks behind everyone so far, and needs no confirmation.
#[utoipa::path(post, path = "/v1/sales/{sale}/entries", tag = "shop", request_body = EntryRequest, responses((status = 201, description = "A new entry, with its token", body = Entry)))]
async fn enter_for(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(request, idempotency): Payload<EntryRequest>,
) -> Reply {
    let view = app.enter_for(&sale, request.check(&app)?, idempotency.key(&app, SHOP)).await?;
    made(true, &Entry::with_token(&app, &sale, &view))
}

/// Read an entry
///
/// This counts as being heard from, so an entry that could not be reached gets offers again.
#[utoipa::path(get, path = "/v1/sales/{sale}/entry", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The entry", body = Entry)))]
async fn get_entry(State(app): State<App>, OwnEntry(holder): OwnEntry) -> Reply {
    ok(&Entry::new(&app, &holder.sale, &holder.poll().await?))
}

/// Change an entry
///
/// It keeps its rank. After a change of `email` or `phone`, its earlier tokens are refused, and its
/// link goes to the new contacts.
#[utoipa::path(patch, path = "/v1/sales/{sale}/entry", tag = "visitors", security(("entry_token" = [])), request_body = EntryChange, responses((status = 200, description = "The entry, with its token", body = Entry)))]
async fn change_entry(
    State(app): State<App>,
    OwnEntry(holder): OwnEntry,
    Client(client): Client,
    Payload(change, _): Payload<EntryChange>,
) -> Reply {
    ok(&Entry::with_token(&app, &holder.sale, &app.change_entry(&holder, client, change).await?))
}

/// Have an entry's link sent again
///
/// Confirming or accepting with that link proves that the contact is this person's.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry/resend", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The entry", body = Entry)))]
async fn resend_own_link(
    State(app): State<App>,
    OwnEntry(holder): OwnEntry,
    Client(client): Client,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    let view = app.resend_own_link(&holder, client, key_of(&app, &holder, &idempotency)).await?;
    ok(&Entry::new(&app, &holder.sale, &view))
}

/// Leave the waitlist
///
/// An offer is given up, and an open hold released.
#[utoipa::path(delete, path = "/v1/sales/{sale}/entry", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The ended entry", body = Entry)))]
async fn leave_waitlist(State(app): State<App>, OwnEntry(holder): OwnEntry) -> Reply {
    let view = holder.run(Command::LeaveWaitlist { entry: holder.link.entry }, None).await?;
    ok(&Entry::new(&app, &holder.sale, &view))
}

/// Say that a party is running late
///
/// It keeps its rank, and is passed over for `late_time`. Only in a sale with reusable items.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry/late", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The entry", body = Entry)))]
async fn start_being_late(
    State(app): State<App>,
    OwnEntry(holder): OwnEntry,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    let command = Command::SetLate { entry: holder.link.entry, late: true };
    ok(&Entry::new(
        &app,
        &holder.sale,
        &holder.run(command, key_of(&app, &holder, &idempotency)).await?,
    ))
}

/// Say that a late party has come
#[utoipa::path(delete, path = "/v1/sales/{sale}/entry/late", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The entry", body = Entry)))]
async fn stop_being_late(State(app): State<App>, OwnEntry(holder): OwnEntry) -> Reply {
    let view = holder.run(Command::SetLate { entry: holder.link.entry, late: false }, None).await?;
    ok(&Entry::new(&app, &holder.sale, &view))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AcceptRequest {
    /// The offer's id.
    offer: String,
    /// No fewer than the entry's `min_quantity`. Default: all that is offered.
    quantity: Option<u32>,
    /// The offer's `amount` as the buyer saw it. If it is now higher, the answer is `price_changed`.
    max_amount: Option<u64>,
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
    OwnEntry(holder): OwnEntry,
    Payload(request, idempotency): Payload<AcceptRequest>,
) -> Reply {
    let (offer, key) = (holder.offer(&app, &request.offer)?, key_of(&app, &holder, &idempotency));
    let (view, is_new) = holder.accept(offer, (request.quantity, request.max_amount), key).await?;
    made(is_new, &Hold::new(&app, &holder.sale, &view))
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
    OwnEntry(holder): OwnEntry,
    Payload(request, idempotency): Payload<DeclineRequest>,
) -> Reply {
    let command = Command::Decline {
        entry: holder.link.entry,
        offer: holder.offer(&app, &request.offer)?,
        stay: request.stay.unwrap_or(true),
    };
    let view = holder.run(command, key_of(&app, &holder, &idempotency)).await?;
    ok(&Entry::new(&app, &holder.sale, &view))
}

/// Confirm an entry
///
/// It takes the token from the confirmation link, not the one that came with the entry.
#[utoipa::path(post, path = "/v1/sales/{sale}/entry/confirm", tag = "visitors", security(("entry_token" = [])), responses((status = 200, description = "The entry", body = Entry)))]
async fn confirm_entry(
    State(app): State<App>,
    OwnEntry(holder): OwnEntry,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    let view = holder.confirm(key_of(&app, &holder, &idempotency)).await?;
    ok(&Entry::new(&app, &holder.sale, &view))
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
    OwnEntry(holder): OwnEntry,
    Payload(request, _): Payload<PushRequest>,
) -> Reply {
    let web_push = request
        .web_push
        .map(|subscription| subscription.check(&app.site()))
        .transpose()
        .map_err(|invalid| invalid.within("web_push"))?;
    let fcm_token = request.fcm_token.as_deref().map(fcm_token).transpose()?;
    let view = holder
        .update_addresses(&app, |person| {
            (person.web_push, person.fcm_token) = (web_push.clone(), fcm_token.clone())
        })
        .await?;
    ok(&Entry::new(&app, &holder.sale, &view))
}

fn key_of(
    app: &App,
    holder: &EntryHolder,
    idempotency: &IdempotencyHeader,
) -> Option<IdempotencyKey> {
    idempotency.key(app, &format!("entry {}", holder.link.entry.0))
}
