//! The gate's two routes, which differ only in how they say no.

use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Reply;
use crate::App;
use crate::extract::Parameter;
use crate::gate::Verdict;
use crate::problem::{Code, Problem};

const NO_STORE: [(header::HeaderName, &str); 1] = [(header::CACHE_CONTROL, "no-store")];

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(check_gate)).routes(routes!(check_gate_or_redirect))
}

/// Ask whether a request may go on to the shop
///
/// Send the visitor's `Cookie` or token, and `X-Forwarded-Proto`, `-Host`, `-Uri`, `-Method` and `-For`.
/// `sale` may be an alias. For nginx's `auth_request`, and for middleware.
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
    Ok(reply(&app, app.gate(&name, &parts).await?, || refusal().into_response()))
}

/// The same, with a redirect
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
    Ok(reply(&app, app.gate(&name, &parts).await?, || {
        (StatusCode::SEE_OTHER, NO_STORE).into_response()
    }))
}

fn reply(app: &App, verdict: Verdict, refusal: impl FnOnce() -> Response) -> Response {
    let [sale, place, hold] = match verdict {
        Verdict::Waits(page) => return ([(header::LOCATION, page)], refusal()).into_response(),
        Verdict::Unasked => Default::default(),
        Verdict::Passes { sale, place, entrance } => [
            Some(sale.id().to_owned()),
            place.map(|place| place.0.to_string()),
            entrance.hold.map(|hold| app.tokens().hold_id(sale.incarnation(), hold)),
        ],
    };
    // Always all three, so that a proxy which copies them overwrites any that the visitor sent.
    let headers = [("vez-sale", sale), ("vez-place", place), ("vez-hold", hold)];
    (
        StatusCode::NO_CONTENT,
        NO_STORE,
        AppendHeaders(headers.map(|(name, value)| (name, value.unwrap_or_default()))),
    )
        .into_response()
}
