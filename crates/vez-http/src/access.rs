//! Who is asking: the shop, the operator, or the holder of a place or an entry.
//!
//! A handler gets its sale from one of these extractors. So it cannot forget to check the key, and
//! the journal records who acted.

use std::net::IpAddr;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use vez_app::{App, Code, EntryHolder, OperatorProof, PlaceToken};
use vez_core::{Actor, HoldNumber};
use vez_engine::SaleHandle;

use crate::client::{Client, Peer};
use crate::extract::{Parameter, VisitorSale};
use crate::problem::Problem;

/// Proof that the request has the shop's key, or the operator's.
pub(crate) struct Shop(pub Actor);

impl FromRequestParts<App> for Shop {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let actor = app.require_shop(bearer(&parts.headers), || client_of(parts, app))?;
        Peer::of(parts).activity.mark_trusted();
        Ok(Self(actor))
    }
}

/// The sale that the path names, for the shop or the operator.
pub(crate) struct ShopSale(pub SaleHandle);

impl FromRequestParts<App> for ShopSale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Shop(actor) = Shop::from_request_parts(parts, app).await?;
        Ok(Self(VisitorSale::from_request_parts(parts, app).await?.0.acting_as(actor)))
    }
}

/// The hold that the path names, for the shop or the operator.
pub(crate) struct ShopsHold(pub SaleHandle, pub HoldNumber);

impl FromRequestParts<App> for ShopsHold {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Shop(actor) = Shop::from_request_parts(parts, app).await?;
        let Parameter(id) = Parameter::<0>::from_request_parts(parts, app).await?;
        let (sale, hold) = app.find_hold(&id).await?.ok_or_else(|| Problem::not_found("hold"))?;
        Ok(Self(sale.acting_as(actor), hold))
    }
}

/// Proof that the request has the admin key, or a session token created with it.
pub(crate) struct Admin(pub OperatorProof);

impl FromRequestParts<App> for Admin {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let proof = app.require_operator(bearer(&parts.headers), || client_of(parts, app))?;
        Peer::of(parts).activity.mark_trusted();
        Ok(Self(proof))
    }
}

/// The sale that the path names, for the operator.
pub(crate) struct AdminSale(pub SaleHandle);

impl FromRequestParts<App> for AdminSale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        Admin::from_request_parts(parts, app).await?;
        Ok(Self(VisitorSale::from_request_parts(parts, app).await?.0.acting_as(Actor::Operator)))
    }
}

fn client_of(parts: &Parts, app: &App) -> IpAddr {
    Client::of(parts, &app.site().config.trusted_proxies).0
}

/// The sale that the path names, and the request's place token if it is valid for this sale.
pub(crate) struct MaybeVisitor(pub SaleHandle, pub Option<PlaceToken>);

impl FromRequestParts<App> for MaybeVisitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let VisitorSale(sale) = VisitorSale::from_request_parts(parts, app).await?;
        let place_token = bearer(&parts.headers)
            .and_then(|token| app.tokens().read_place_token(sale.incarnation(), token));
        Ok(Self(
            sale.held_by(place_token.as_ref().map(|place_token| place_token.holder)),
            place_token,
        ))
    }
}

/// The holder of a place in a sale.
pub(crate) struct Visitor(pub SaleHandle, pub PlaceToken);

impl FromRequestParts<App> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        match MaybeVisitor::from_request_parts(parts, app).await? {
            MaybeVisitor(sale, Some(place_token)) => Ok(Self(sale, place_token)),
            MaybeVisitor(_, None) => Err(Problem::new(
                Code::Unauthorized,
                "this route takes the token of a place in this sale, as Authorization: Bearer TOKEN",
            )),
        }
    }
}

/// The holder of an entry's token.
pub(crate) struct OwnEntry(pub EntryHolder);

impl FromRequestParts<App> for OwnEntry {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let VisitorSale(sale) = VisitorSale::from_request_parts(parts, app).await?;
        let link = bearer(&parts.headers)
            .and_then(|token| app.tokens().read_entry_token_in(sale.incarnation(), token));
        link.map(|link| Self(EntryHolder::new(sale, link))).ok_or_else(|| {
            Problem::new(Code::Unauthorized, "this route takes the token of an entry in this sale, as Authorization: Bearer TOKEN")
        })
    }
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, credential) =
        headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| credential.trim())
}
