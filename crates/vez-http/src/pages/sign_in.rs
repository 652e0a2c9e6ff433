//! Arriving from the shop with a signed account.

use axum::response::Response;

use super::visit::{SaleVisit, redirect_after, to_page};
use crate::cookies;
use crate::problem::Problem;

/// Moves the signed account from the URL to a cookie. If the browser has another account's place
/// or entry, it forgets that. The other account gets its place back when it signs in again.
pub(super) async fn sign_in(visit: &SaleVisit, token: &str) -> Response {
    let (app, sale, site) = (&visit.app, &visit.sale, &visit.request.site);
    let checked = app
        .engine()
        .settings_of(sale)
        .and_then(|settings| Ok(app.verify_account_token(token, sale.id(), &settings)?));
    let account = match checked {
        Ok(account) => account,
        Err(error) => {
            tracing::debug!(sale = sale.id(), %error, "a signed account was refused");
            return to_page(visit, Some("account"));
        }
    };
    let has_changed = match has_another_account(visit, &account).await {
        Ok(has_changed) => has_changed,
        Err(problem) => return redirect_after(visit, Err(problem)),
    };
    let mut response = to_page(visit, has_changed.then_some("other-account"));
    cookies::set(site, &mut response, &cookies::account(sale), token);
    if has_changed {
        // With the same browser id, the next join would repeat the other account's join.
        for name in [&cookies::place(sale), &cookies::entry(sale), cookies::BROWSER] {
            cookies::clear(site, &mut response, name);
        }
    }
    response
}

async fn has_another_account(visit: &SaleVisit, account: &str) -> Result<bool, Problem> {
    let place = visit.place_token.as_ref().map(|own| own.holder.number);
    let entry = visit.entry.map(|link| link.entry);
    let records = visit.sale.read_limited(move |sale, now| {
        let of_place = place.and_then(|place| sale.place(now, place).person);
        [of_place, entry.and_then(|entry| sale.entry(now, entry)?.identity)]
    });
    for record in records.await? {
        if visit.app.own_details(record).await?.account.is_some_and(|known| known != account) {
            return Ok(true);
        }
    }
    Ok(false)
}
