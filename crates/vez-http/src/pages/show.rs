//! Showing the page, and the status that its script polls.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use vez_core::{HoldView, PlaceView};
use vez_engine::{EngineError, SaleHandle, random_bytes};

use super::actions::redirect;
use super::context::{Context, Signed};
use super::guest::{Guest, Reader};
use super::handover::MoveLink;
use super::join::{Papers, Refused, sign_in};
use super::scene::{Scene, Situation};
use crate::api::{checkout_url, json};
use crate::problem::{Code, Problem, RETRY_AFTER};
use crate::site::with_query;
use crate::tokens::Link;
use crate::{App, cookies};

/// The notices that a link may ask for. Any other text in a link is never shown.
pub(super) const NOTICES: [&str; 16] = [
    "notice-account",
    "notice-link-gone",
    "notice-moved",
    "notice-staff",
    "notice-staff-wrong",
    "notice-verified",
    "notice-confirmed",
    "notice-cookies",
    "notice-here",
    "notice-offer-gone",
    "notice-invalid-request",
    "notice-limit-reached",
    "notice-not-open",
    "notice-not-your-turn",
    "notice-out-of-stock",
    "notice-payment-started",
];

/// Opening the page changes nothing, so a link preview or a mail scanner takes no place.
pub(super) async fn page(guest: Guest) -> Response {
    match &guest.reader.account {
        Some(token) => sign_in(&guest, token),
        None => show(guest, StatusCode::OK, Refused::default()).await,
    }
}

pub(super) async fn show(guest: Guest, status: StatusCode, refused: Refused) -> Response {
    let (reader, path) = (&guest.reader, guest.path());
    let situation = match situation(&guest).await {
        Ok(situation) => situation,
        Err(problem) => return error_page(reader, Some(&path), problem.code),
    };
    let entry_url = situation.own_entry.map(|entry| {
        reader.entry_link(&guest.app.tokens().entry_token(Link::to(&guest.sale, entry)))
    });
    match (situation.scene, &entry_url) {
        (Scene::Waitlisted, _) => {}
        (_, Some(url)) => return redirect(url),
        (Scene::WaitlistForm, None) => return super::form::show(guest).await,
        _ => {}
    }
    let signed = situation
        .place
        .as_ref()
        .map(|place| sign(&guest, situation.scene, place))
        .unwrap_or_default();
    let context = Context::new(reader, &path, &situation, guest.return_to(), signed);
    let papers = Some(Papers::new(&guest, &situation.sale.settings, refused));
    respond(&guest, status, &Context { entry_url, papers, ..context })
}

/// A scene beside the line, at the page's path with `suffix` added. It stays as it is until a press.
pub(super) async fn aside(
    guest: &Guest,
    status: StatusCode,
    scene: Scene,
    suffix: &str,
    link: Option<MoveLink>,
) -> Response {
    let (reader, path) = (&guest.reader, guest.path());
    let mut situation = match situation(guest).await {
        Ok(situation) => Situation { scene, ..situation },
        Err(problem) => return error_page(reader, Some(&format!("{path}{suffix}")), problem.code),
    };
    situation.place.take_if(|place| !place.status.is_live());
    let mut context = Context::new(reader, &path, &situation, guest.return_to(), Signed::default());
    context.move_to(reader, &format!("{path}{suffix}"));
    let context =
        Context { link, poll_after_ms: None, refresh_seconds: None, countdown: None, ..context };
    // The address may be a key.
    ([(header::REFERRER_POLICY, "strict-origin")], respond(guest, status, &context)).into_response()
}

pub(super) fn respond(guest: &Guest, status: StatusCode, context: &Context<'_>) -> Response {
    let mut response = render(&guest.reader, status, context);
    if guest.browser.is_none() {
        guest.reader.site.set_cookie(
            &mut response,
            cookies::BROWSER,
            &hex::encode(random_bytes::<16>()),
        );
    }
    response
}

pub(super) async fn status(guest: Guest) -> Result<Response, Problem> {
    Ok(json(StatusCode::OK, &situation(&guest).await?.status(&guest.reader)))
}

pub(super) async fn situation(guest: &Guest) -> Result<Situation, Problem> {
    let polled = match &guest.ticket {
        Some(ticket) => Some(guest.sale.poll(ticket.holder).await),
        None => None,
    };
    let has_moved = matches!(polled, Some(Err(EngineError::Refused(_))));
    let (sale, place, now) = match polled.filter(|_| !has_moved).transpose()? {
        Some((place, now)) => (place.sale.clone(), Some(place), now),
        None => guest.sale.glance(|sale, now| (sale.overview(), None, now)).await?,
    };
    let is_in_line = place.as_ref().is_some_and(|place| place.status.is_live());
    let own_entry = match place
        .as_ref()
        .and_then(|place| place.entry)
        .or(guest.entry)
        .filter(|_| !is_in_line)
    {
        Some(entry) => {
            guest
                .sale
                .glance(move |sale, now| sale.entry(now, entry)?.status.is_live().then_some(entry))
                .await?
        }
        None => None,
    };
    Ok(Situation { has_moved, ..Situation::new(sale, place, own_entry, now) })
}

fn sign(guest: &Guest, scene: Scene, place: &PlaceView) -> Signed {
    let (hold_id, checkout_url) =
        place.hold.as_ref().map(|hold| way_on(guest, hold)).unwrap_or_default();
    Signed {
        hold_id,
        checkout_url,
        continue_url: (scene == Scene::Admitted).then(|| way_in(guest, place)).flatten(),
        ..Signed::default()
    }
}

/// As [`way_to_checkout`]. A shop behind the gate needs no checkout of its own for this: the visitor
/// goes back to where they came from, and the gate names their hold.
pub(super) fn way_on(guest: &Guest, hold: &HoldView) -> (String, Option<String>) {
    let (id, checkout) = way_to_checkout(&guest.app, &guest.sale, hold);
    (id, checkout.or_else(|| hold.expires_at.and(guest.return_to()).map(str::to_owned)))
}

/// The hold's id, and the shop's checkout for it while it is open.
pub(super) fn way_to_checkout(
    app: &App,
    sale: &SaleHandle,
    hold: &HoldView,
) -> (String, Option<String>) {
    let id = app.tokens().hold_id(sale.incarnation(), hold.number);
    let url = app.hold_pass(sale, &id, hold).and_then(|pass| checkout_url(hold, &id, &pass));
    (id, url)
}

/// Where a plain waiting room leads: to the shop's door with a pass, or else straight back.
fn way_in(guest: &Guest, place: &PlaceView) -> Option<String> {
    let Some(door) = &place.sale.settings.checkout_url else {
        return guest.return_to().map(str::to_owned);
    };
    let pass = guest.app.turn_pass(&guest.sale, place.number, place.expires_at?);
    with_query(
        door,
        [("vez_pass", pass.as_str())]
            .into_iter()
            .chain(guest.return_to().map(|url| ("return_to", url))),
    )
}

pub(super) fn error_page(reader: &Reader, path: Option<&str>, code: Code) -> Response {
    let mut context = Context::bare(reader, path);
    if code != Code::Unavailable {
        context.notice = Some("notice-not-found");
        return render(reader, StatusCode::NOT_FOUND, &context);
    }
    let wait = fastrand::u64(1..=4) * u64::from(RETRY_AFTER);
    (context.notice, context.refresh_seconds, context.poll_after_ms) =
        (Some("notice-unavailable"), Some(wait), Some(wait * 1_000));
    let mut response = render(reader, code.status(), &context);
    response.headers_mut().insert(header::RETRY_AFTER, RETRY_AFTER.into());
    response
}

pub(super) fn render(reader: &Reader, status: StatusCode, context: &Context<'_>) -> Response {
    let html = match reader.site.theme.render("page.html", context) {
        Ok(html) => html,
        Err(error) => {
            tracing::error!(%error, "a template failed");
            return Problem::new(
                Code::Unavailable,
                "the page cannot be shown; the server's log has the cause",
            )
            .into_response();
        }
    };
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_LANGUAGE, context.lang),
        // The rest of the policy is in the layout, where a shop that replaces it can change it.
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'self'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)));
    let mut response = (status, headers, Html(html)).into_response();
    if reader.chose_language {
        reader.site.set_cookie(&mut response, cookies::LANGUAGE, reader.language.code());
    }
    response
}
