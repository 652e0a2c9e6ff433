//! The line at the top of a page that answers the visitor's last action.
//!
//! The action only names a notice in the page's address. The page shows it if it is still true.

use vez_app::Code;
use vez_core::{EntryStatus, LinkStatus, PlaceStatus, SaleState};

use super::request::PageRequest;
use super::scene::{PageState, Scene};
use crate::problem::Problem;

/// The notices that a link may ask for. Any other text in a link is never shown.
pub(super) const NOTICES: [&str; 28] = [
    "notice-account",
    "notice-already-bought",
    "notice-changed",
    "notice-confirmed",
    "notice-cookies",
    "notice-here",
    "notice-invalid-request",
    "notice-limit-reached",
    "notice-link-gone",
    "notice-moved",
    "notice-no-room",
    "notice-not-open",
    "notice-not-your-turn",
    "notice-offer-gone",
    "notice-other-account",
    "notice-out-of-stock",
    "notice-party-size",
    "notice-payment-started",
    "notice-price-changed",
    "notice-resent",
    "notice-staff",
    "notice-staff-wrong",
    "notice-too-few",
    "notice-too-many-changes",
    "notice-too-many-links",
    "notice-verified",
    "notice-wait",
    "notice-wants-none",
];

/// The notice that explains a refusal.
pub(super) fn notice_for(problem: &Problem) -> &'static str {
    match problem.code {
        Code::NotOpen => "not-open",
        Code::NotYourTurn | Code::Unauthorized => "not-your-turn",
        Code::OutOfStock => "out-of-stock",
        Code::LimitReached if problem.field.as_deref() == Some("per_person") => "already-bought",
        Code::LimitReached if problem.field.as_deref() == Some("changes") => "too-many-changes",
        Code::Unavailable if problem.field.as_deref() == Some("store") => "no-room",
        Code::LimitReached => "limit-reached",
        Code::PaymentStarted => "payment-started",
        Code::PriceChanged => "price-changed",
        Code::OfferGone => "offer-gone",
        Code::SlowDown if problem.field.as_deref() == Some("network") => "no-room",
        Code::SlowDown => "wait",
        _ => "invalid-request",
    }
}

/// The translation id of the notice to show, if there is one.
pub(super) fn true_notice(request: &PageRequest, state: &PageState) -> Option<&'static str> {
    let place = state.place.as_ref().filter(|place| place.status.is_live());
    let entry = state.entry.as_ref().filter(|entry| entry.status.is_live());
    let choices = place.and_then(|place| place.choices.as_deref()).unwrap_or_default();
    let some_are_left = choices.iter().any(|choice| {
        let asked = request.quantities.get(&choice.label.id);
        asked.is_some_and(|&asked| (1..asked).contains(&choice.units))
    });
    let name = match request.notice.as_deref()? {
        "out-of-stock" if some_are_left => "too-few",
        name => name,
    };
    let is_true = match name {
        "changed" => entry.is_some(),
        "confirmed" => entry.is_some_and(|entry| !entry.unconfirmed),
        "here" => {
            entry.is_some_and(|entry| entry.status == EntryStatus::Waiting && entry.gets_offers())
        }
        "no-room" => place.is_none(),
        "moved" => place.is_some(),
        "price-changed" => state.has_turn() || state.scene == Scene::Checkout,
        "not-open" => state.sale.state != SaleState::Open || !state.sale.settings.line.enabled,
        "not-your-turn" => place.is_none_or(|place| {
            !matches!(place.status, PlaceStatus::Choosing | PlaceStatus::Checkout)
        }),
        "out-of-stock" | "too-few" => !choices.is_empty(),
        "resent" => {
            let link = place.map(|place| place.link).or_else(|| Some(entry?.link));
            matches!(link, Some(LinkStatus::Sending | LinkStatus::Sent))
        }
        "verified" => place.is_some_and(|place| !place.unverified),
        "wants-none" => place.is_some_and(|place| place.wants.is_empty()),
        _ => true,
    };
    NOTICES.into_iter().find(|id| is_true && id.strip_prefix("notice-") == Some(name))
}
