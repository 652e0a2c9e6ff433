//! Which other sites' pages may call the visitors' routes, or send their forms.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, Method, Request};
use tower_http::cors::{AllowOrigin, CorsLayer};
use vez_app::Site;

/// The CORS policy, if the request is to a visitor's route. Other routes get none, because keys
/// must not be used in a browser. The policy never allows cookies: scripts use tokens.
pub(crate) fn policy_for<B>(request: &Request<B>, site: &Arc<Site>) -> Option<CorsLayer> {
    let route = request.uri().path().strip_prefix("/v1/sales/")?.split('/').nth(1);
    let is_for_visitors = matches!(route, None | Some("challenge" | "draw" | "place" | "entry"));
    (is_for_visitors && !site.config.allowed_origins.is_empty()).then(|| {
        let site = site.clone();
        POLICY
            .clone()
            .allow_origin(AllowOrigin::predicate(move |origin, _| site.allows(origin.as_bytes())))
    })
}

static POLICY: LazyLock<CorsLayer> = LazyLock::new(|| {
    CorsLayer::new()
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([
            header::AUTHORIZATION,
            header::CONTENT_TYPE,
            HeaderName::from_static("idempotency-key"),
        ])
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_secs(7_200))
        .vary([header::ORIGIN])
});

/// Whether another site's page made the browser send a form. `SameSite` is not enough, because it
/// trusts every subdomain. Older browsers send `Origin` but not `Sec-Fetch-Site`.
pub(crate) fn is_cross_site(headers: &HeaderMap, site: &Site) -> bool {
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
