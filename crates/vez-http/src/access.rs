//! Who is asking: someone with a permission, or the holder of a place or an entry.
//!
//! A handler gets its sale from one of these extractors, so that the journal records who acted.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use vez_app::team::Caller;
use vez_app::{App, Code, EntryHolder, PlaceToken};
use vez_core::HoldNumber;
use vez_engine::SaleHandle;

use crate::extract::{Parameter, VisitorSale};
use crate::problem::Problem;

/// The caller of a route that has a permission. `api/routes.rs` has checked it.
pub(crate) struct Staff(pub Caller);

impl FromRequestParts<App> for Staff {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Problem> {
        let caller = parts.extensions.get().cloned().map(Self);
        caller.ok_or_else(|| Problem::new(Code::Forbidden, "this route lacks its permission"))
    }
}

/// The sale that the path names, for the caller of a route that has a permission.
pub(crate) struct StaffSale(pub SaleHandle);

impl FromRequestParts<App> for StaffSale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Staff(caller) = Staff::from_request_parts(parts, app).await?;
        Ok(Self(VisitorSale::from_request_parts(parts, app).await?.0.acting_as(caller.actor)))
    }
}

/// The hold that the path names, if the caller has its sale.
pub(crate) struct StaffHold(pub SaleHandle, pub HoldNumber);

impl FromRequestParts<App> for StaffHold {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Staff(caller) = Staff::from_request_parts(parts, app).await?;
        let Parameter(id) = Parameter::<0>::from_request_parts(parts, app).await?;
        let (sale, hold) = app.find_hold(&id).await?.ok_or_else(|| Problem::not_found("hold"))?;
        caller.require_sale(Some(sale.id()))?;
        Ok(Self(sale.acting_as(caller.actor), hold))
    }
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
