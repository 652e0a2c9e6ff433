//! The gate's two routes, which differ only in how they refuse.

use std::net::IpAddr;

use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use utoipa_axum::routes;
use vez_app::{App, Code, GateRequest, GateVerdict, Site};
use vez_engine::SaleHandle;

use super::replies::Reply;
use super::routes::Routes;
use crate::access::bearer;
use crate::client::Client;
use crate::cookies;
use crate::extract::Parameter;
use crate::problem::Problem;

const NO_STORE: [(header::HeaderName, &str); 1] = [(header::CACHE_CONTROL, "no-store")];

pub(super) fn routes() -> Routes {
    Routes::default().public(routes!(check_gate)).public(routes!(check_gate_or_redirect))
}

/// Ask whether a request may go on to the shop
///
/// Send the visitor's `Cookie` or token, and `X-Forwarded-Proto`, `-Host`, `-Uri`, `-Method` and
/// `-For`. `sale` may be an alias. For nginx's `auth_request`, and for middleware. `HEAD` works
/// too. A buyer from the waitlist has no `Vez-Place`.
#[utoipa::path(get, path = "/v1/gate/{sale}", tag = "gate", security((), ("place_token" = []), ("entry_token" = [])), responses(
    (status = 204, description = "It may. `Vez-Sale`, `Vez-Place` and `Vez-Hold` say as whom, where they apply"),
    (status = 401, description = "It may not. Send the visitor to `Location`", body = Problem, content_type = "application/problem+json"),
))]
async fn check_gate(State(app): State<App>, Parameter(name): Parameter<0>, parts: Parts) -> Reply {
    let refusal = || {
        Problem::new(
            Code::Unauthorized,
            "it is not this visitor's turn; Location has the page to wait on",
        )
    };
    Ok(reply(&app, app.gate(&name, &Forwarded(&parts)).await?, || refusal().into_response()))
}

/// Ask the gate, and get a redirect as its refusal
///
/// For Traefik and Caddy, which hand a refusal to the visitor as it is.
#[utoipa::path(get, path = "/v1/gate/{sale}/redirect", tag = "gate", security((), ("place_token" = []), ("entry_token" = [])), responses(
    (status = 204, description = "It may. `Vez-Sale`, `Vez-Place` and `Vez-Hold` say as whom, where they apply"),
    (status = 303, description = "It may not, and this leads to the page to wait on"),
))]
async fn check_gate_or_redirect(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    parts: Parts,
) -> Reply {
    Ok(reply(&app, app.gate(&name, &Forwarded(&parts)).await?, || {
        (StatusCode::SEE_OTHER, NO_STORE).into_response()
    }))
}

fn reply(app: &App, verdict: GateVerdict, refusal: impl FnOnce() -> Response) -> Response {
    let [sale, place, hold] = match verdict {
        GateVerdict::Waits(page) => return ([(header::LOCATION, page)], refusal()).into_response(),
        GateVerdict::Bypassed => Default::default(),
        GateVerdict::Passes { sale, place, entrance } => [
            Some(sale.id().to_owned()),
            place.map(|place| place.0.to_string()),
            entrance.hold.map(|hold| app.tokens().hold_id(sale.incarnation(), hold)),
        ],
    };
    // Always send all three headers, so that a proxy overwrites any that the visitor sent.
    let headers = [("vez-sale", sale), ("vez-place", place), ("vez-hold", hold)];
    (
        StatusCode::NO_CONTENT,
        NO_STORE,
        AppendHeaders(headers.map(|(name, value)| (name, value.unwrap_or_default()))),
    )
        .into_response()
}

/// A request as a proxy describes it in its headers.
struct Forwarded<'a>(&'a Parts);

impl GateRequest for Forwarded<'_> {
    fn uri(&self) -> Option<&str> {
        text(&self.0.headers, "x-forwarded-uri")
    }

    fn return_to(&self) -> Option<String> {
        asked_for(&self.0.headers)
    }

    fn address(&self, site: &Site) -> Option<IpAddr> {
        Client::from_trusted_proxy(self.0, &site.config.trusted_proxies).map(|client| client.0)
    }

    fn staff_key(&self) -> Option<&str> {
        text(&self.0.headers, "vez-staff-key")
    }

    fn staff_tokens(&self) -> impl Iterator<Item = &str> {
        cookies::named(&self.0.headers, cookies::STAFF)
    }

    fn place_tokens(&self, sale: &SaleHandle) -> Vec<&str> {
        self.tokens(&cookies::place(sale))
    }

    fn entry_tokens(&self, sale: &SaleHandle) -> Vec<&str> {
        self.tokens(&cookies::entry(sale))
    }
}

impl Forwarded<'_> {
    fn tokens(&self, cookie: &str) -> Vec<&str> {
        bearer(&self.0.headers).into_iter().chain(cookies::named(&self.0.headers, cookie)).collect()
    }
}

/// The URL that the visitor asked the proxy for, if they can be sent back to it.
fn asked_for(headers: &HeaderMap) -> Option<String> {
    let first = |name| Some(text(headers, name)?.split(',').next()?.trim());
    let is_a_read = first("x-forwarded-method")
        .is_none_or(|method| method == Method::GET || method == Method::HEAD);
    let uri = text(headers, "x-forwarded-uri").filter(|uri| is_a_read && uri.starts_with('/'))?;
    Some(match first("x-forwarded-host") {
        Some(host) => format!("{}://{host}{uri}", first("x-forwarded-proto").unwrap_or("http")),
        None => uri.to_owned(),
    })
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    str::from_utf8(headers.get(name)?.as_bytes()).ok()
}
