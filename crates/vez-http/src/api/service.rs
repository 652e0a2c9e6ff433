//! The routes about the server itself.

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::{App, Code, Jwk};

use super::replies::{Reply, ok};
use super::routes::Routes;
use crate::problem::Problem;
use crate::reply::cached;

pub(super) fn routes() -> Routes {
    Routes::default().public(routes!(is_alive)).public(routes!(is_ready)).public(routes!(get_keys))
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
}

/// Whether the process answers
#[utoipa::path(get, path = "/healthz", tag = "service", responses((status = 200, description = "It does", body = Health)))]
async fn is_alive() -> Reply {
    ok(&Health { status: "ok" })
}

/// Whether the server can serve
#[utoipa::path(get, path = "/readyz", tag = "service", responses((status = 200, description = "Its sales are loaded, and the store takes writes", body = Health)))]
async fn is_ready(State(app): State<App>) -> Reply {
    if let Some(problem) = app.engine().problem() {
        return Err(Problem::new(Code::Unavailable, problem));
    }
    ok(&Health { status: "ok" })
}

#[derive(Serialize, ToSchema)]
struct Jwks {
    keys: Vec<Jwk>,
}

/// The public keys that sign passes
///
/// A client may cache them for five minutes.
#[utoipa::path(get, path = "/.well-known/jwks.json", tag = "service", responses((status = 200, description = "A JSON Web Key Set", body = Jwks)))]
async fn get_keys(State(app): State<App>) -> Response {
    cached(
        "public, max-age=300",
        &Jwks { keys: app.published_pass_keys().into_iter().map(|shown| shown.key).collect() },
    )
}
