//! Showing the page, and the status that its script polls.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use vez_core::{HoldView, PlaceView};
use vez_engine::random_bytes;

use super::context::{Context, Signed};
use super::guest::{BROWSER_COOKIE, Guest, LANGUAGE_COOKIE, Reader};
use super::scene::{Scene, Situation};
use crate::api::{checkout_url, json};
use crate::problem::{Code, Problem, RETRY_AFTER};
use crate::site::with_query;

/// The notices that a link may ask for. Any other text in a link is never shown.
pub(super) const NOTICES: [&str; 7] = [
    "notice-cookies",
    "notice-invalid-request",
    "notice-limit-reached",
    "notice-not-open",
    "notice-not-your-turn",
    "notice-out-of-stock",
    "notice-payment-started",
];

/// Opening the page changes nothing, so a link preview or a mail scanner takes no place.
pub(super) async fn page(guest: Guest) -> Response {
    let (reader, id) = (&guest.reader, guest.sale.id());
    let situation = match situation(&guest).await {
        Ok(situation) => situation,
        Err(problem) => return error_page(reader, Some(id), problem.code),
    };
    let signed = situation
        .place
        .as_ref()
        .map(|place| sign(&guest, situation.scene, place))
        .unwrap_or_default();
    let mut context = Context::new(reader, id, &situation, guest.return_to(), signed);
    context.notice = NOTICES
        .into_iter()
        .find(|notice| notice.strip_prefix("notice-") == reader.notice.as_deref());
    let mut response = render(reader, StatusCode::OK, &context);
    if guest.browser.is_none() {
        reader.set_cookie(&mut response, BROWSER_COOKIE, &hex::encode(random_bytes::<16>()));
    }
    if reader.chose_language {
        reader.set_cookie(&mut response, LANGUAGE_COOKIE, reader.language.code());
    }
    response
}

pub(super) async fn status(guest: Guest) -> Result<Response, Problem> {
    Ok(json(StatusCode::OK, &situation(&guest).await?.status(&guest.reader)))
}

async fn situation(guest: &Guest) -> Result<Situation, Problem> {
    Ok(match &guest.ticket {
        Some(ticket) => {
            let (place, now) = guest.sale.poll(ticket.number).await?;
            Situation::new(place.sale.clone(), Some(place), now)
        }
        None => guest.sale.glance(|sale, now| Situation::new(sale.overview(), None, now)).await?,
    })
}

fn sign(guest: &Guest, scene: Scene, place: &PlaceView) -> Signed {
    let (hold_id, checkout_url) =
        place.hold.as_ref().map(|hold| way_to_checkout(guest, hold)).unwrap_or_default();
    Signed {
        hold_id,
        checkout_url,
        continue_url: (scene == Scene::Admitted).then(|| way_in(guest, place)).flatten(),
    }
}

/// The hold's id, and the shop's checkout for it while it is open.
pub(super) fn way_to_checkout(guest: &Guest, hold: &HoldView) -> (String, Option<String>) {
    let id = guest.app.tokens().hold_id(guest.sale.incarnation(), hold.number);
    let url =
        guest.app.hold_pass(&guest.sale, &id, hold).and_then(|pass| checkout_url(hold, &id, &pass));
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

pub(super) fn error_page(reader: &Reader, sale: Option<&str>, code: Code) -> Response {
    let mut context = Context::bare(reader, sale);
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

fn render(reader: &Reader, status: StatusCode, context: &Context<'_>) -> Response {
    let html = match reader.site.theme.render(context) {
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
    (status, headers.map(|(name, value)| (name, HeaderValue::from_static(value))), Html(html))
        .into_response()
}
