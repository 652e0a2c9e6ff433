//! The form that exchanges the staff key for a cookie that passes the gate. It is not a link,
//! because URLs end up in logs.

use axum::body::Body;
use axum::response::Response;
use vez_app::Code;

use super::render::{error_page, redirect};
use super::scene::Scene;
use super::visit::{SaleVisit, side_page, to_page};
use crate::cookies;
use crate::extract::{MAX_BODY_BYTES, fields, read_body};

pub(super) async fn show(visit: SaleVisit) -> Response {
    if visit.request.site.config.gate.staff_key.is_none() {
        return error_page(&visit.request, None, Code::NotFound);
    }
    side_page(&visit, Scene::Staff, "/staff", |_| {}).await
}

pub(super) async fn submit(visit: SaleVisit, body: Body) -> Response {
    let (site, form) =
        (&visit.request.site, read_body(body, MAX_BODY_BYTES).await.unwrap_or_default());
    let token = fields(&form)
        .find(|(name, _)| name == "key")
        .and_then(|(_, key)| visit.app.staff_token(key.trim()));
    let Some(token) = token.filter(|_| !visit.is_cross_site) else {
        return redirect(&visit.link("/staff", Some(("notice", "staff-wrong"))));
    };
    let mut response =
        visit.request.return_to.as_deref().map_or_else(|| to_page(&visit, Some("staff")), redirect);
    cookies::set(site, &mut response, cookies::STAFF, &token);
    response
}
