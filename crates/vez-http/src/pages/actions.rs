//! The forms of a sale's page. Each answers with a redirect, so a reload never repeats it.

use axum::body::Body;
use axum::response::Response;
use vez_core::{Command, Holder, Refusal, RequestedItems};

use super::show::next_url_for_hold;
use super::visit::{SaleVisit, redirect_after};
use crate::extract::{MAX_BODY_BYTES, fields, read_body};
use crate::problem::Problem;

pub(super) async fn wants(visit: SaleVisit, body: Body) -> Response {
    redirect_after(&visit, name_wants(&visit, body).await.map(|()| None))
}

/// The `toggle` field adds an item as the next preference, or removes it.
async fn name_wants(visit: &SaleVisit, body: Body) -> Result<(), Problem> {
    let (holder, form) = (holder_of(visit)?, read_body(body, MAX_BODY_BYTES).await?);
    let ((view, _), place) = (visit.sale.poll(holder).await?, holder.number);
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
    Ok(visit.sale.run(Command::NameWants { place, wants, quantity }, None, |_, _, _| ()).await?)
}

pub(super) async fn hold(visit: SaleVisit, body: Body) -> Response {
    redirect_after(&visit, take_hold(&visit, body).await)
}

/// Returns the shop's checkout URL, so that no hold time is spent on another Vez page.
async fn take_hold(visit: &SaleVisit, body: Body) -> Result<Option<String>, Problem> {
    let (place, form) = (holder_of(visit)?.number, read_body(body, MAX_BODY_BYTES).await?);
    let mut order = RequestedItems::new();
    for (name, value) in fields(&form) {
        if name == "item" {
            order.insert(value, 1);
        } else if let Some(id) = name.strip_prefix("quantity.").filter(|_| !value.is_empty()) {
            order.insert(id.to_owned(), amount(&value)?);
        }
    }
    order.retain(|_, quantity| *quantity > 0);
    let held =
        visit.sale.run(Command::Hold { place, requested: order }, None, move |sale, now, _| {
            sale.place(now, place).hold
        });
    Ok(held.await?.and_then(|hold| next_url_for_hold(visit, &hold).1))
}

pub(super) async fn leave(visit: SaleVisit) -> Response {
    let left = async {
        Ok(visit
            .sale
            .run(Command::Leave { place: holder_of(&visit)?.number }, None, |_, _, _| None)
            .await?)
    };
    redirect_after(&visit, left.await)
}

fn holder_of(visit: &SaleVisit) -> Result<Holder, Problem> {
    let place_token = visit.place_token.as_ref().filter(|_| !visit.is_cross_site);
    Ok(place_token.ok_or(Refusal::NotYourTurn("this browser has no place"))?.holder)
}

pub(super) fn amount(text: &str) -> Result<u32, Problem> {
    text.trim().parse().map_err(|_| Problem::invalid("quantity", "must be a whole number"))
}
