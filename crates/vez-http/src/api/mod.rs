//! The JSON API. Each route is declared together with its entry in `/openapi.json`.

mod admission;
mod buyer;
mod entrants;
mod entries;
mod entry;
mod event;
mod export;
mod gate;
mod hold;
mod import;
mod invites;
mod journal;
mod lists;
mod metrics;
mod notices;
mod openapi;
mod operator;
mod paging;
mod people;
mod place;
mod sale;
mod service;
mod shop;
mod stats;
mod time;
mod visitors;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use serde::{Deserialize, Serialize};
use utoipa_axum::router::OpenApiRouter;

pub(crate) use event::WebhookEvent;
pub(crate) use hold::checkout_url;
pub(crate) use import::Report;
pub(crate) use place::jittered;
pub(crate) use sale::Availability;

use crate::App;
use crate::problem::Problem;

type Reply = Result<Response, Problem>;

/// The shop and the operator share their idempotency keys, since either key may call the shop's routes.
const SHOP: &str = "shop";

/// The body of a request that takes no fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

pub(crate) fn router() -> Router<App> {
    let routes = [
        visitors::routes(),
        admission::routes(),
        gate::routes(),
        invites::routes(),
        entrants::routes(),
        shop::routes(),
        operator::routes(),
        stats::routes(),
        metrics::routes(),
        journal::routes(),
        lists::routes(),
        entries::routes(),
        import::routes(),
        export::routes(),
        notices::routes(),
        people::routes(),
        service::routes(),
    ];
    let (router, paths) =
        routes.into_iter().fold(OpenApiRouter::new(), OpenApiRouter::merge).split_for_parts();
    let document = std::sync::Arc::new(openapi::complete(paths));
    router.route("/openapi.json", get(move |app| openapi::serve(app, document.clone())))
}

/// A reply that nothing may cache, which is nearly all of them.
pub(crate) fn json(status: StatusCode, body: &impl Serialize) -> Response {
    let mut bytes = Vec::with_capacity(1024);
    serde_json::to_writer(&mut bytes, body).expect("replies are JSON");
    let mut response = Response::new(Body::from(bytes));
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn ok(body: &impl Serialize) -> Reply {
    Ok(json(StatusCode::OK, body))
}

/// A query parameter that is on or off.
fn flag(name: &str, value: &str) -> Result<bool, Problem> {
    value.parse().map_err(|_| Problem::invalid(name, "must be true or false"))
}

fn cached(policy: &'static str, body: &impl Serialize) -> Response {
    let mut response = json(StatusCode::OK, body);
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static(policy));
    response
}

/// Declares an enum of the API that mirrors one of the core, so the wire names stay in this crate.
macro_rules! mirror {
    ($(#[$meta:meta])* $name:ident from $core:ident: $($variant:ident),*) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, utoipa::ToSchema)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum $name { $($variant),* }

        impl From<vez_core::$core> for $name {
            fn from(value: vez_core::$core) -> Self {
                match value { $(vez_core::$core::$variant => Self::$variant),* }
            }
        }
    };
}

pub(crate) use hold::HoldState;
pub(crate) use mirror;
