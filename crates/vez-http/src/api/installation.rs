//! The routes that `vez doctor` uses.

use std::net::IpAddr;

use axum::extract::{Request, State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::team::Permission;
use vez_app::{App, Installation};

use super::replies::{Reply, ok};
use super::routes::Routes;
use crate::client::Client;
use crate::extract::Parameter;
use crate::problem::Problem;

pub(super) fn routes() -> Routes {
    Routes::default().with(Permission::Setup, routes!(get_installation)).public(routes!(probe))
}

/// Read the state of this node and its store
#[utoipa::path(get, path = "/v1/admin/installation", tag = "operator", responses((status = 200, description = "What `vez doctor` checks", body = Installation)))]
async fn get_installation(State(app): State<App>) -> Reply {
    ok(&app.installation().await)
}

/// How a request reached Vez.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Probe {
    /// The other end of the connection, which is the last proxy if there is one.
    #[schema(value_type = String)]
    pub peer: IpAddr,
    /// Whether the request has `X-Forwarded-For`.
    pub is_forwarded: bool,
    /// Whether the peer is in `trusted_proxies`, so that Vez believes that header.
    pub is_peer_trusted: bool,
    /// The address that Vez takes for the visitor's.
    #[schema(value_type = String)]
    pub client: IpAddr,
    /// New in every reply, so that a reply from a cache can be told.
    pub nonce: String,
}

/// See how a request reaches Vez
///
/// The key is the installation's `probe_key`.
#[utoipa::path(get, path = "/v1/probe/{key}", tag = "service", responses((status = 200, description = "The key is this installation's", body = Probe)))]
async fn probe(State(app): State<App>, Parameter(key): Parameter<0>, request: Request) -> Reply {
    if !app.is_probe_key(&key) {
        return Err(Problem::not_found("key"));
    }
    let (parts, site) = (request.into_parts().0, app.site());
    let (peer, trusted) = (Client::of(&parts, &[]).0, &site.config.trusted_proxies);
    ok(&Probe {
        peer,
        is_forwarded: parts.headers.contains_key("x-forwarded-for"),
        is_peer_trusted: trusted.iter().any(|proxy| proxy.contains(&peer)),
        client: Client::of(&parts, trusted).0,
        nonce: uuid::Uuid::new_v4().to_string(),
    })
}
