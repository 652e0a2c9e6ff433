//! The links that give a place to a browser: one moves it from another device, and one verifies its
//! e-mail address. Mail scanners and previews open links, so each takes a press of a button.

use std::fmt::Write;

use axum::http::StatusCode;
use axum::response::Response;
use qrcodegen::{QrCode, QrCodeEcc};
use serde::Serialize;
use vez_core::{Command, Holder, Moment, Outcome, PlaceView, Refusal, Span};
use vez_engine::SaleHandle;

use super::actions::{conclude, to_page};
use super::guest::Guest;
use super::scene::Scene;
use super::show::aside;
use crate::App;
use crate::extract::Parameter;
use crate::problem::{Code, Problem};
use crate::site::with_query;
use crate::tokens::Ticket;

/// A link that was photographed or left in a chat should soon be worth nothing.
const LINK_LASTS: Span = Span::minutes(10);

/// With a longer address, the QR code would be too dense for a cheap camera.
const MAX_RETURN_TO_BYTES: usize = 200;

/// What the templates get as `link`.
#[derive(Default, Serialize)]
pub(super) struct MoveLink {
    url: String,
    /// The QR code's dark modules as an SVG path, and how many make its side.
    qr_path: String,
    qr_size: i32,
}

impl App {
    /// A link that moves this place, and when it ends.
    pub(crate) async fn move_link(
        &self,
        sale: &SaleHandle,
        ticket: &Ticket,
    ) -> Result<(String, Moment), Problem> {
        let (view, now) = sale.poll(ticket.holder).await?;
        if !view.status.is_live() {
            return Err(Refusal::NotYourTurn("the place has ended").into());
        }
        let token = self.tokens().move_token(sale.incarnation(), ticket.holder, now + LINK_LASTS);
        let url = format!("{}/s/{}/take/{token}", self.site().url(), sale.id());
        let back = ticket.return_to.as_deref().filter(|back| back.len() <= MAX_RETURN_TO_BYTES);
        Ok((
            back.and_then(|back| with_query(&url, [("return_to", back)])).unwrap_or(url),
            now + LINK_LASTS,
        ))
    }
}

pub(super) async fn offer(guest: Guest) -> Response {
    let Some(ticket) = &guest.ticket else { return to_page(&guest, None) };
    let url = match guest.app.move_link(&guest.sale, ticket).await {
        Ok((url, _)) => url,
        Err(problem) if problem.code == Code::Unavailable => return conclude(&guest, Err(problem)),
        Err(_) => return to_page(&guest, None),
    };
    let mut link = MoveLink::default();
    if let Ok(code) = QrCode::encode_text(&url, QrCodeEcc::Medium) {
        link.qr_size = code.size();
        for (x, y) in (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y))) {
            if code.get_module(x, y) {
                write!(link.qr_path, "M{x} {y}h1v1h-1z").expect("writing to a string cannot fail");
            }
        }
    }
    aside(&guest, StatusCode::OK, Scene::Move, "/move", Some(MoveLink { url, ..link })).await
}

pub(super) async fn ask_to_take(guest: Guest, Parameter(token): Parameter<1>) -> Response {
    match moving(&guest, &token) {
        Some(holder)
            if guest.ticket.as_ref().is_some_and(|own| own.holder.number == holder.number) =>
        {
            to_page(&guest, None)
        }
        Some(_) => {
            aside(&guest, StatusCode::OK, Scene::Take, &format!("/take/{token}"), None).await
        }
        None => to_page(&guest, Some("link-gone")),
    }
}

pub(super) async fn take(guest: Guest, Parameter(token): Parameter<1>) -> Response {
    let Some(holder) = moving(&guest, &token).filter(|_| !guest.is_cross_site) else {
        return to_page(&guest, Some("link-gone"));
    };
    // Without cookies the place would be taken from one device, and given to none.
    let Some(browser) = &guest.browser else { return to_page(&guest, Some("cookies")) };
    let key = guest.app.tokens().form_key("move", &format!("{browser} {token}"));
    let sale = guest.sale.clone().held_by(Some(holder));
    let moved = sale.run(Command::Move { place: holder.number }, Some(key), |_, _, _| ()).await;
    arrive(
        &guest,
        moved.map(|()| Holder { device: holder.device + 1, ..holder }).map_err(Into::into),
        "moved",
    )
}

pub(super) async fn ask_to_verify(guest: Guest, Parameter(token): Parameter<1>) -> Response {
    match guest.app.tokens().read_verify_token(guest.sale.incarnation(), &token) {
        Some(_) => {
            aside(&guest, StatusCode::OK, Scene::Verify, &format!("/verify/{token}"), None).await
        }
        None => to_page(&guest, Some("link-gone")),
    }
}

/// As a rule the browser that joined keeps the place too, since mail programs open links in one of
/// their own.
pub(super) async fn verify(guest: Guest, Parameter(token): Parameter<1>) -> Response {
    let place = guest.app.tokens().read_verify_token(guest.sale.incarnation(), &token);
    let Some(place) = place.filter(|_| !guest.is_cross_site) else {
        return to_page(&guest, Some("link-gone"));
    };
    let (sale, own) =
        (guest.sale.clone().held_by(None), guest.ticket.as_ref().map(|own| own.holder.number));
    let verified =
        sale.run(Command::Verify { place, own }, None, |sale, now, outcome| match outcome {
            Outcome::Place(place) => {
                Some(sale.place(now, place)).filter(|view| view.status.is_live())
            }
            _ => None,
        });
    let holder =
        |view: Option<PlaceView>| Ok(view.ok_or_else(|| Problem::not_found("place"))?.holder());
    arrive(&guest, verified.await.map_err(Into::into).and_then(holder), "verified")
}

fn moving(guest: &Guest, token: &str) -> Option<Holder> {
    guest.app.tokens().read_move_token(guest.sale.incarnation(), token, guest.app.engine().now())
}

fn arrive(guest: &Guest, holder: Result<Holder, Problem>, notice: &str) -> Response {
    match holder {
        Ok(holder) => guest.hand(holder, Some(notice)),
        Err(problem) if matches!(problem.code, Code::Unavailable | Code::LimitReached) => {
            conclude(guest, Err(problem))
        }
        Err(_) => to_page(guest, Some("link-gone")),
    }
}
