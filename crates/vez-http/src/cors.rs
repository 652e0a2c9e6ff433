//! Which other sites' pages may call the visitors' routes, or send their forms.

use axum::http::header::{self, HeaderValue};
use axum::http::{HeaderMap, Method, Request, StatusCode};
use axum::response::{IntoResponse, Response};

use crate::Site;

/// What a reply to a visitor's route says to browsers. It never allows cookies: scripts use tokens.
pub(crate) struct Cors {
    origin: Option<HeaderValue>,
    is_preflight: bool,
}

impl Cors {
    /// `None` for the shop's and the operator's routes, whose keys have no place in a browser.
    pub fn of<B>(request: &Request<B>, site: &Site) -> Option<Self> {
        let route = request.uri().path().strip_prefix("/v1/sales/")?.split('/').nth(1);
        let is_for_visitors =
            matches!(route, None | Some("challenge" | "draw" | "place" | "entry"));
        (is_for_visitors && !site.config.allowed_origins.is_empty()).then(|| Self {
            origin: request
                .headers()
                .get(header::ORIGIN)
                .filter(|origin| site.allows(origin.as_bytes()))
                .cloned(),
            is_preflight: request.method() == Method::OPTIONS,
        })
    }

    pub fn add_to(self, mut response: Response) -> Response {
        if self.is_preflight && self.origin.is_some() {
            let allowed = [
                (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE"),
                (
                    header::ACCESS_CONTROL_ALLOW_HEADERS,
                    "Authorization, Content-Type, Idempotency-Key",
                ),
                (header::ACCESS_CONTROL_MAX_AGE, "7200"),
            ];
            response = (StatusCode::NO_CONTENT, allowed).into_response();
        }
        let headers = response.headers_mut();
        headers.append(header::VARY, HeaderValue::from_static("Origin"));
        if let Some(origin) = self.origin {
            headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            headers.insert(
                header::ACCESS_CONTROL_EXPOSE_HEADERS,
                HeaderValue::from_static("Retry-After"),
            );
        }
        response
    }
}

/// Whether a page that is not ours made the browser send a form. `SameSite` is not enough, since
/// it trusts every subdomain, and older browsers say only the `Origin`.
pub(crate) fn is_foreign(headers: &HeaderMap, site: &Site) -> bool {
    let header = |name| headers.get(name).map(HeaderValue::as_bytes);
    match (header("sec-fetch-site"), header("origin")) {
        (Some(b"same-origin" | b"none"), _) | (None, None) => false,
        (Some(b"cross-site"), _) | (Some(_), None) => true,
        (_, Some(origin)) => {
            let host = origin.splitn(3, |&byte| byte == b'/').nth(2);
            !site.allows(origin) && (host.is_none() || host != header("host"))
        }
    }
}
