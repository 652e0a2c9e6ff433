//! The page on which a visitor corrects their e-mail address, or has its link sent again.

use axum::body::Body;
use axum::response::Response;
use vez_app::Code;

use super::context::Contact;
use super::form_context::{Form, FormError};
use super::scene::Scene;
use super::visit::{SaleVisit, page_state, redirect_after, side_page, to_page};
use crate::extract::{MAX_BODY_BYTES, fields, read_body};
use crate::problem::Problem;

pub(super) async fn show(visit: SaleVisit) -> Response {
    render(&visit, None).await
}

pub(super) async fn submit(visit: SaleVisit, body: Body) -> Response {
    let (Some(own), Ok(form), false) =
        (&visit.place_token, read_body(body, MAX_BODY_BYTES).await, visit.is_cross_site)
    else {
        return to_page(&visit, None);
    };
    let email = fields(&form).find(|(name, _)| name == "email").map(|(_, value)| value);
    match visit.app.send_place_link(&visit.sale, own.holder, email.as_deref(), None).await {
        Ok(_) => to_page(&visit, Some("resent")),
        Err(error) if error.field.as_deref() == Some("email") => render(&visit, email).await,
        Err(error) if error.code == Code::LimitReached => to_page(&visit, Some("too-many-links")),
        Err(error) if error.code == Code::Unavailable => redirect_after(&visit, Err(error.into())),
        // The place has ended or is verified, and its page says so.
        Err(_) => to_page(&visit, None),
    }
}

/// `refused` is an address that was typed and is not valid.
async fn render(visit: &SaleVisit, refused: Option<String>) -> Response {
    let stored = async {
        let place = page_state(visit).await?.place.filter(|place| place.unverified);
        Ok::<_, Problem>(visit.app.own_details(place.and_then(|place| place.person)).await?.email)
    };
    let stored = match stored.await {
        Ok(Some(stored)) => stored,
        other => return redirect_after(visit, other.map(|_| None)),
    };
    let error = refused.is_some().then(|| FormError::of("email"));
    let form = Form { email: refused.unwrap_or_else(|| stored.clone()), error, ..Form::default() };
    side_page(visit, Scene::Address, "/address", |page| {
        (page.form, page.contact) = (Some(form), Contact { email: Some(stored), phone: None });
    })
    .await
}
