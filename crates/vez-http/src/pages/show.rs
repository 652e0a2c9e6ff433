//! Showing the page, and the status that its script polls.
use axum::http::StatusCode;
use axum::response::Response;
use vez_app::orders::order_code;
use vez_app::resources::checkout_url;
use vez_app::{App, with_query};
use vez_core::{HoldView, PlaceView, TicketView};
use vez_engine::SaleHandle;

use super::context::{Context, Signed};
use super::credentials::Refused;
use super::form;
use super::form_context::CredentialFields;
use super::place_context::{HoldLinks, Ticket};
use super::render::{error_page, redirect};
use super::scene::Scene;
use super::sign_in::sign_in;
use super::visit::{SaleVisit, page_state, respond};
use crate::problem::Problem;
use crate::qr::Qr;
use crate::reply::json;

/// Opening the page changes nothing, so a link preview or a mail scanner takes no place.
pub(super) async fn page(visit: SaleVisit) -> Response {
    match &visit.request.account {
        Some(token) => sign_in(&visit, token).await,
        None => show(visit, StatusCode::OK, Refused::default()).await,
    }
}

pub(super) async fn show(visit: SaleVisit, status: StatusCode, refused: Refused) -> Response {
    let (request, path) = (&visit.request, visit.path());
    let state = match page_state(&visit).await {
        Ok(state) => state,
        Err(problem) => return error_page(request, Some(&path), problem.code),
    };
    let entry_url =
        state.own_entry.map(|own| request.entry_link(&visit.app.tokens().entry_token(own.link)));
    match (state.scene, &entry_url) {
        (Scene::Waitlisted, _) => {}
        (_, Some(url)) => return redirect(url),
        (Scene::WaitlistForm | Scene::PartyForm, None) => return form::show(visit).await,
        _ => {}
    }
    let signed =
        state.place.as_ref().map(|place| sign(&visit, state.scene, place)).unwrap_or_default();
    let unverified = state.place.as_ref().filter(|place| place.unverified);
    let contact = match visit.app.own_details(unverified.and_then(|place| place.person)).await {
        Ok(person) => person.into(),
        Err(error) => return error_page(request, Some(&path), Problem::from(error).code),
    };
    let context = Context::new(request, &path, &state, visit.return_to(), signed);
    let credentials = Some(CredentialFields::new(&visit, &state.sale.settings, refused));
    respond(&visit, status, &Context { entry_url, credentials, contact, ..context })
}

pub(super) async fn status(visit: SaleVisit) -> Result<Response, Problem> {
    Ok(json(StatusCode::OK, &page_state(&visit).await?.status(&visit.request)))
}

fn sign(visit: &SaleVisit, scene: Scene, place: &PlaceView) -> Signed {
    Signed {
        hold: place.hold.as_ref().map(|hold| links_in_line(visit, hold)).unwrap_or_default(),
        continue_url: (scene == Scene::Admitted).then(|| entrance_url(visit, place)).flatten(),
        ..Signed::default()
    }
}

/// Like [`links_of`]. A shop behind the gate needs no `checkout_url`: the visitor goes back to
/// `return_to`, and the gate tells the shop their hold.
pub(super) fn links_in_line(visit: &SaleVisit, hold: &HoldView) -> HoldLinks {
    let links = links_of(&visit.app, &visit.sale, hold);
    let back = || hold.expires_at.and(visit.return_to()).map(str::to_owned);
    HoldLinks { checkout_url: links.checkout_url.or_else(back), ..links }
}

/// An open hold is paid for on its order's page, or else at the shop's checkout.
pub(super) fn links_of(app: &App, sale: &SaleHandle, hold: &HoldView) -> HoldLinks {
    let id = app.tokens().hold_id(sale.incarnation(), hold.number);
    let token =
        app.has_order_page(hold).then(|| app.tokens().order_token(sale.incarnation(), hold.number));
    let order_url = token.map(|token| format!("{}/o/{token}", app.site().prefix()));
    let at_shop = || app.hold_pass(sale, &id, hold).and_then(|pass| checkout_url(hold, &id, &pass));
    let checkout_url = hold.expires_at.and_then(|_| order_url.clone().or_else(at_shop));
    let ticket = |view: &TicketView| Ticket {
        name: view.label.name.clone(),
        was_used: !view.admissions.is_empty(),
        qr: Qr::of(&app.ticket_url(sale.incarnation(), view.ticket)),
    };
    let tickets = hold.tickets.iter().map(ticket).collect();
    HoldLinks {
        code: order_code(sale.incarnation(), hold.number),
        id,
        checkout_url,
        order_url,
        tickets,
    }
}

/// Where a plain waiting room leads: to `checkout_url` with a pass, or else to `return_to`.
fn entrance_url(visit: &SaleVisit, place: &PlaceView) -> Option<String> {
    let Some(shop_url) = &place.sale.settings.checkout_url else {
        return visit.return_to().map(str::to_owned);
    };
    let pass = visit.app.turn_pass(&visit.sale, place.number, place.expires_at?);
    with_query(
        shop_url,
        [("vez_pass", pass.as_str())]
            .into_iter()
            .chain(visit.return_to().map(|url| ("return_to", url))),
    )
}
