//! Where staff give their key once, for a cookie that the gate lets through. In a link, the key would
//! end up in logs.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use vez_core::Span;

use super::actions::{redirect, to_page};
use super::guest::Guest;
use super::scene::Scene;
use super::show::{aside, error_page};
use crate::extract::{MAX_BODY_BYTES, fields, read_body};
use crate::problem::Code;
use crate::{KeyDigest, cookies};

/// A working day.
const COOKIE_LASTS: Span = Span::hours(12);

pub(super) async fn show(guest: Guest) -> Response {
    if guest.reader.site.config.gate.staff_key.is_none() {
        return error_page(&guest.reader, None, Code::NotFound);
    }
    aside(&guest, StatusCode::OK, Scene::Staff, "/staff", None).await
}

pub(super) async fn submit(guest: Guest, body: Body) -> Response {
    let (site, form) =
        (&guest.reader.site, read_body(body, MAX_BODY_BYTES).await.unwrap_or_default());
    let is_given = |key: &&str| {
        fields(&form)
            .any(|(name, value)| name == "key" && KeyDigest::of(value.trim()) == KeyDigest::of(key))
    };
    let Some(key) =
        site.config.gate.staff_key.as_deref().filter(is_given).filter(|_| !guest.is_cross_site)
    else {
        return redirect(&guest.link("/staff", Some(("notice", "staff-wrong"))));
    };
    let mut response =
        guest.reader.return_to.as_deref().map_or_else(|| to_page(&guest, Some("staff")), redirect);
    let token = guest.app.tokens().staff_token(key, guest.app.engine().now() + COOKIE_LASTS);
    site.set_cookie(&mut response, cookies::STAFF, &token);
    response
}
