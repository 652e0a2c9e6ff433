//! The page's forms. Each answers with a redirect, so reloading never repeats one.

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use vez_core::{Command, Holder, Order, Refusal};

use super::guest::{Guest, Reader};
use super::show::{error_page, way_on};
use crate::extract::{MAX_BODY_BYTES, fields, read_body};
use crate::problem::{Code, Problem};

pub(super) async fn back_to_page(guest: Guest) -> Response {
    to_page(&guest, None)
}

pub(super) async fn wants(guest: Guest, body: Body) -> Response {
    conclude(&guest, name_wants(&guest, body).await.map(|()| None))
}

/// `toggle` adds an item as the next preference, or takes it out.
async fn name_wants(guest: &Guest, body: Body) -> Result<(), Problem> {
    let (holder, form) = (holder_of(guest)?, read_body(body, MAX_BODY_BYTES).await?);
    let ((view, _), place) = (guest.sale.poll(holder).await?, holder.number);
    let listed = |id: &String| view.choices.iter().flatten().any(|choice| choice.label.id == *id);
    let mut wants: Vec<String> =
        view.wants.iter().map(|label| label.id.clone()).filter(listed).collect();
    let mut quantity = view.quantity.min(view.sale.settings.per_person);
    for (name, value) in fields(&form) {
        match name.as_str() {
            "toggle" if wants.contains(&value) => wants.retain(|want| *want != value),
            "toggle" => wants.push(value),
            "quantity" => quantity = amount(&value)?,
            _ => {}
        }
    }
    Ok(guest.sale.run(Command::NameWants { place, wants, quantity }, None, |_, _, _| ()).await?)
}

pub(super) async fn hold(guest: Guest, body: Body) -> Response {
    conclude(&guest, take_hold(&guest, body).await)
}

/// Gives the shop's checkout, so that none of the hold's time is spent on another page of ours.
async fn take_hold(guest: &Guest, body: Body) -> Result<Option<String>, Problem> {
    let (place, form) = (holder_of(guest)?.number, read_body(body, MAX_BODY_BYTES).await?);
    let mut order = Order::new();
    for (name, value) in fields(&form) {
        if name == "item" {
            order.insert(value, 1);
        } else if let Some(id) = name.strip_prefix("quantity.").filter(|_| !value.is_empty()) {
            order.insert(id.to_owned(), amount(&value)?);
        }
    }
    order.retain(|_, quantity| *quantity > 0);
    let held = guest
        .sale
        .run(Command::Hold { place, order }, None, move |sale, now, _| sale.place(now, place).hold);
    Ok(held.await?.and_then(|hold| way_on(guest, &hold).1))
}

pub(super) async fn leave(guest: Guest) -> Response {
    let left = async {
        Ok(guest
            .sale
            .run(Command::Leave { place: holder_of(&guest)?.number }, None, |_, _, _| None)
            .await?)
    };
    conclude(&guest, left.await)
}

fn holder_of(guest: &Guest) -> Result<Holder, Problem> {
    let ticket = guest.ticket.as_ref().filter(|_| !guest.is_cross_site);
    Ok(ticket.ok_or(Refusal::NotYourTurn("this browser has no place"))?.holder)
}

pub(super) fn amount(text: &str) -> Result<u32, Problem> {
    text.trim().parse().map_err(|_| Problem::invalid("quantity", "must be a whole number"))
}

pub(super) fn conclude(guest: &Guest, result: Result<Option<String>, Problem>) -> Response {
    finish(&guest.reader, &guest.path(), result, None)
}

/// Goes on to the URL in `result`, or else back to the page at `path`: with the notice `done`, or
/// with the reason if it was refused.
pub(super) fn finish(
    reader: &Reader,
    path: &str,
    result: Result<Option<String>, Problem>,
    done: Option<&str>,
) -> Response {
    let notice = match result.map_err(|problem| problem.code) {
        Ok(Some(url)) => return redirect(&url),
        Ok(None) => done,
        Err(Code::Unavailable) => return error_page(reader, Some(path), Code::Unavailable),
        Err(Code::NotOpen) => Some("not-open"),
        Err(Code::NotYourTurn | Code::Unauthorized) => Some("not-your-turn"),
        Err(Code::OutOfStock) => Some("out-of-stock"),
        Err(Code::LimitReached) => Some("limit-reached"),
        Err(Code::PaymentStarted) => Some("payment-started"),
        Err(Code::OfferGone) => Some("offer-gone"),
        Err(_) => Some("invalid-request"),
    };
    redirect(&reader.link(path, notice.map(|notice| ("notice", notice))))
}

pub(super) fn to_page(guest: &Guest, notice: Option<&str>) -> Response {
    redirect(&guest.link("", notice.map(|notice| ("notice", notice))))
}

pub(super) fn redirect(url: &str) -> Response {
    ([(header::CACHE_CONTROL, "no-store")], Redirect::to(url)).into_response()
}
