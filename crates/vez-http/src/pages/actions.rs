//! The forms of a sale's page. Each answers with a redirect, so a reload never repeats it.

use std::collections::BTreeMap;

use axum::body::Body;
use axum::response::Response;
use vez_app::Code;
use vez_core::{Amount, Command, Holder, Refusal, RequestedItems};

use super::notices::notice_for;
use super::render::redirect;
use super::show::links_in_line;
use super::visit::{SaleVisit, redirect_after, to_page};
use crate::extract::{MAX_BODY_BYTES, fields, read_body};
use crate::problem::Problem;

/// So that the address of the page stays short.
const MAX_KEPT_QUANTITIES: usize = 20;

pub(super) async fn wants(visit: SaleVisit, body: Body) -> Response {
    match name_wants(&visit, body).await {
        Ok(notice) => to_page(&visit, notice),
        Err(problem) => redirect_after(&visit, Err(problem)),
    }
}

/// `mark` adds an item as the next preference, and `unmark` removes it. Both are safe to repeat.
/// `toggle` does whichever changes the list. Returns a notice if a quantity could not be saved.
async fn name_wants(visit: &SaleVisit, body: Body) -> Result<Option<&'static str>, Problem> {
    let (holder, form) = (holder_of(visit)?, read_body(body, MAX_BODY_BYTES).await?);
    let ((view, _), place) = (visit.sale.poll(holder).await?, holder.number);
    let listed = Vec::from_iter(view.choices.iter().flatten().map(|choice| &choice.label.id));
    let mut wants: Vec<String> =
        view.wants.iter().map(|label| label.id.clone()).filter(|id| listed.contains(&id)).collect();
    let mut quantity = view.quantity.min(view.sale.settings.per_person);
    let mut has_unmarked = false;
    for (name, value) in fields(&form) {
        match (name.as_str(), wants.contains(&value)) {
            ("mark" | "toggle", false) => wants.push(value),
            ("unmark", _) | ("toggle", true) => {
                wants.retain(|want| *want != value);
                has_unmarked = true;
            }
            ("quantity", _) => quantity = amount(&value)?,
            _ => {}
        }
    }
    // A quantity belongs to the marked items. With only one item, it is clear which is meant.
    if wants.is_empty() && !has_unmarked && listed.len() == 1 {
        wants.push(listed[0].clone());
    }
    let notice = (wants.is_empty() && !has_unmarked).then_some("wants-none");
    visit.sale.run(Command::NameWants { place, wants, quantity }, None, |_, _, _| ()).await?;
    Ok(notice)
}

/// What the form for choosing items sends.
struct Chosen {
    items: RequestedItems,
    /// The total that its page showed. A shop's own template may not send it.
    max_amount: Option<Amount>,
}

/// A refused choice goes back to the page with its quantities, so that they need not be retyped.
pub(super) async fn hold(visit: SaleVisit, body: Body) -> Response {
    let chosen = match chosen_in(body).await {
        Ok(chosen) => chosen,
        Err(problem) => return redirect_after(&visit, Err(problem)),
    };
    match take_hold(&visit, &chosen).await {
        Err(problem)
            if matches!(
                problem.code,
                Code::OutOfStock | Code::LimitReached | Code::PriceChanged
            ) =>
        {
            let quantities = chosen
                .items
                .iter()
                .take(MAX_KEPT_QUANTITIES)
                .map(|(id, quantity)| (format!("quantity.{id}"), quantity.to_string()));
            let kept = Vec::from_iter(
                quantities
                    .chain(problem.amount.map(|amount| ("total".to_owned(), amount.to_string()))),
            );
            let mut parameters = vec![("notice", notice_for(&problem))];
            parameters.extend(kept.iter().map(|(name, value)| (name.as_str(), value.as_str())));
            redirect(&visit.request.link_with(&visit.path(), &parameters))
        }
        result => redirect_after(&visit, result),
    }
}

/// The form has either the `total` that the buyer agreed to, or each `price` and the `shipping`.
async fn chosen_in(body: Body) -> Result<Chosen, Problem> {
    let (mut items, mut shown) = (RequestedItems::new(), BTreeMap::<String, Amount>::new());
    for (name, value) in fields(&read_body(body, MAX_BODY_BYTES).await?) {
        if name == "item" {
            items.insert(value, 1);
        } else if let Some(id) = name.strip_prefix("quantity.").filter(|_| !value.is_empty()) {
            items.insert(id.to_owned(), amount(&value)?);
        } else {
            shown.extend(value.parse().ok().map(|amount| (name, amount)));
        }
    }
    items.retain(|_, quantity| *quantity > 0);
    let add = |sum: Amount, (id, &quantity): (&String, &u32)| {
        Some(sum.saturating_add(shown.get(&format!("price.{id}"))?.saturating_mul(quantity.into())))
    };
    let from_prices =
        shown.get("shipping").and_then(|&shipping| items.iter().try_fold(shipping, add));
    Ok(Chosen { max_amount: shown.get("total").copied().or(from_prices), items })
}

/// Returns the shop's checkout URL, so that no hold time is spent on another Vez page.
async fn take_hold(visit: &SaleVisit, chosen: &Chosen) -> Result<Option<String>, Problem> {
    let place = holder_of(visit)?.number;
    let held = visit.sale.run(
        Command::Hold { place, requested: chosen.items.clone(), max_amount: chosen.max_amount },
        None,
        move |sale, now, _| sale.place(now, place).hold,
    );
    Ok(held.await?.and_then(|hold| links_in_line(visit, &hold).checkout_url))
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
