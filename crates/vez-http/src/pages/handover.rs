//! The links that give a place to a browser: one moves it from another device, and one verifies its
//! e-mail address. Mail scanners and previews open links, so each needs a button press.

use axum::response::Response;
use vez_app::Code;
use vez_core::Holder;

use super::context::MoveLink;
use super::scene::Scene;
use super::visit::{SaleVisit, redirect_after, side_page, to_page};
use crate::extract::Parameter;
use crate::problem::Problem;
use crate::qr::Qr;

pub(super) async fn offer(visit: SaleVisit) -> Response {
    let Some(place_token) = &visit.place_token else { return to_page(&visit, None) };
    let url = match visit.app.move_link(&visit.sale, place_token).await {
        Ok((url, _)) => url,
        Err(problem) if problem.code == Code::Unavailable => {
            return redirect_after(&visit, Err(problem.into()));
        }
        Err(_) => return to_page(&visit, None),
    };
    let link = MoveLink { qr: Qr::of(&url), url };
    side_page(&visit, Scene::Move, "/move", |page| page.link = Some(link)).await
}

pub(super) async fn ask_to_take(visit: SaleVisit, Parameter(token): Parameter<1>) -> Response {
    match moving(&visit, &token) {
        Some(holder) if visit.place_token.as_ref().is_some_and(|own| own.holder == holder) => {
            to_page(&visit, None)
        }
        Some(_) => side_page(&visit, Scene::Take, &format!("/take/{token}"), |_| {}).await,
        None => to_page(&visit, Some("link-gone")),
    }
}

pub(super) async fn take(visit: SaleVisit, Parameter(token): Parameter<1>) -> Response {
    let Some(holder) = moving(&visit, &token).filter(|_| !visit.is_cross_site) else {
        return to_page(&visit, Some("link-gone"));
    };
    // Without cookies the place would be taken from one device, and given to none.
    let Some(browser) = &visit.browser else { return to_page(&visit, Some("cookies")) };
    let moved = visit.app.take_place(&visit.sale, holder, &format!("{browser} {token}")).await;
    arrive(&visit, moved.map_err(Into::into), "moved")
}

/// The page warns if this browser would lose a place that it has under another address.
pub(super) async fn ask_to_verify(visit: SaleVisit, Parameter(token): Parameter<1>) -> Response {
    let linked = visit.app.tokens().read_verify_token(visit.sale.incarnation(), &token);
    let Some((linked, _)) = linked else { return to_page(&visit, Some("link-gone")) };
    let own = visit.place_token.as_ref().map_or(linked, |own| own.holder.number);
    let read = visit.sale.read_limited(move |sale, now| {
        (sale.share_an_address(own, linked), !sale.place(now, linked).unverified)
    });
    let (is_own, is_verified) = match read.await {
        Ok(found) => found,
        Err(error) => return redirect_after(&visit, Err(error.into())),
    };
    side_page(&visit, Scene::Verify, &format!("/verify/{token}"), |page| {
        page.place.take_if(|_| is_own);
        page.is_verified = is_verified;
    })
    .await
}

/// The browser that joined usually keeps the place too, because mail programs often open links in
/// their own browser.
pub(super) async fn verify(visit: SaleVisit, Parameter(token): Parameter<1>) -> Response {
    let place = visit.app.tokens().read_verify_token(visit.sale.incarnation(), &token);
    let Some(place) = place.filter(|_| !visit.is_cross_site) else {
        return to_page(&visit, Some("link-gone"));
    };
    let own = visit.place_token.as_ref().map(|own| own.holder.number);
    arrive(
        &visit,
        visit.app.verify_place(&visit.sale, place, own).await.map_err(Into::into),
        "verified",
    )
}

fn moving(visit: &SaleVisit, token: &str) -> Option<Holder> {
    visit.app.tokens().read_move_token(visit.sale.incarnation(), token, visit.app.engine().now())
}

fn arrive(visit: &SaleVisit, holder: Result<Holder, Problem>, notice: &str) -> Response {
    match holder {
        Ok(holder) => visit.give_place(holder, Some(notice)),
        Err(problem) if matches!(problem.code, Code::Unavailable | Code::LimitReached) => {
            redirect_after(visit, Err(problem))
        }
        Err(_) => to_page(visit, Some("link-gone")),
    }
}
