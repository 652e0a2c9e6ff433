//! Who is asking: the shop, the operator, or the holder of a place or an entry.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use ring::digest::{SHA256, digest};
use vez_core::{
    Action, Command, EntryView, HoldNumber, IdempotencyKey, Moment, OfferNumber, Refusal,
};
use vez_engine::SaleHandle;

use crate::App;
use crate::extract::InSale;
use crate::networks::{Client, Peer};
use crate::problem::{Code, Problem};
use crate::tokens::{Link, Ticket};

/// The SHA-256 of a key. Only this is kept, and comparing it reveals nothing of the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyDigest(pub [u8; 32]);

impl KeyDigest {
    pub fn of(key: &str) -> Self {
        Self(digest(&SHA256, key.as_bytes()).as_ref().try_into().expect("SHA-256 gives 32 bytes"))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ApiKeys {
    pub admin: KeyDigest,
    pub shop: KeyDigest,
}

/// Proof that the request has the shop's key, or the operator's.
pub(crate) enum Shop {
    Itself,
    Operator,
}

impl FromRequestParts<App> for Shop {
    type Rejection = Problem;

    /// The shop's key is never slowed: a guesser at its address must not be able to stop payments.
    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        if bearer(&parts.headers).map(KeyDigest::of) == Some(app.keys().shop) {
            Peer::of(parts).activity.vouch();
            return Ok(Self::Itself);
        }
        Admin::of(parts, app, "the shop key or the admin key").map(|_| Self::Operator)
    }
}

impl Shop {
    /// Journals that what was just done was the operator's doing, if it was.
    pub async fn sign(
        self,
        sale: &SaleHandle,
        action: Action,
        hold: Option<HoldNumber>,
    ) -> Result<(), Problem> {
        if let Self::Operator = self {
            Box::pin(sale.run(Command::Note { action, hold }, None, |_, _, _| ())).await?;
        }
        Ok(())
    }
}

/// Proof that the request has the admin key, or a session that it began.
#[derive(PartialEq)]
pub(crate) enum Admin {
    ByKey,
    BySession,
}

impl FromRequestParts<App> for Admin {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        if bearer(&parts.headers).map(KeyDigest::of) == Some(app.keys().shop) {
            return Err(Problem::new(
                Code::Forbidden,
                "this route takes the admin key, not the shop key",
            ));
        }
        Self::of(parts, app, "the admin key")
    }
}

impl Admin {
    fn of(parts: &Parts, app: &App, takes: &str) -> Result<Self, Problem> {
        Self::shown_in(parts, app, takes).inspect(|_| Peer::of(parts).activity.vouch())
    }

    fn shown_in(parts: &Parts, app: &App, takes: &str) -> Result<Self, Problem> {
        let refusal = || {
            Problem::new(
                Code::Unauthorized,
                format!("this route takes {takes}, as Authorization: Bearer KEY"),
            )
        };
        let (shown, admin, now) =
            (bearer(&parts.headers).ok_or_else(refusal)?, app.keys().admin, app.engine().now());
        if let Some(until) = app.tokens().read_session_token(admin, shown) {
            return (now < until).then_some(Self::BySession).ok_or_else(|| {
                Problem::new(Code::Unauthorized, "the session has ended; sign in again")
            });
        }
        let (client, shown) =
            (Client::of(parts, &app.site().config.trusted_proxies), KeyDigest::of(shown));
        let wait = |wait| {
            Problem::slow_down(
                wait,
                "too many wrong keys have come from this address; try again after Retry-After",
            )
        };
        app.guesses()
            .weigh(now, client, Some(shown).filter(|&shown| shown != admin))
            .map_err(wait)?;
        (shown == admin).then_some(Self::ByKey).ok_or_else(refusal)
    }
}

/// Someone at a sale, with the ticket that their token shows, if it is one of this sale's.
pub(crate) struct Arrival(pub SaleHandle, pub Option<Ticket>);

impl FromRequestParts<App> for Arrival {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let InSale(sale) = InSale::from_request_parts(parts, app).await?;
        let ticket = bearer(&parts.headers)
            .and_then(|token| app.tokens().read_place_token(sale.incarnation(), token));
        Ok(Self(sale.held_by(ticket.as_ref().map(|ticket| ticket.holder)), ticket))
    }
}

/// The holder of a place in a sale.
pub(crate) struct Visitor(pub SaleHandle, pub Ticket);

impl FromRequestParts<App> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        match Arrival::from_request_parts(parts, app).await? {
            Arrival(sale, Some(ticket)) => Ok(Self(sale, ticket)),
            Arrival(_, None) => Err(Problem::new(
                Code::Unauthorized,
                "this route takes the token of a place in this sale, as Authorization: Bearer TOKEN",
            )),
        }
    }
}

/// The holder of an entry's token.
pub(crate) struct Entrant {
    pub sale: SaleHandle,
    pub link: Link,
}

impl FromRequestParts<App> for Entrant {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let InSale(sale) = InSale::from_request_parts(parts, app).await?;
        let link = bearer(&parts.headers).and_then(|token| app.tokens().read_entry_token(token));
        link.filter(|link| link.sale == sale.incarnation()).map(|link| Self { sale, link }).ok_or_else(|| {
            Problem::new(Code::Unauthorized, "this route takes the token of an entry in this sale, as Authorization: Bearer TOKEN")
        })
    }
}

impl Entrant {
    pub async fn find(app: &App, token: &str) -> Result<Option<Self>, Problem> {
        let Some(link) = app.tokens().read_entry_token(token) else { return Ok(None) };
        let sale = app.engine().find(|engine| engine.sale_by_incarnation(link.sale)).await?;
        Ok(sale.map(|sale| Self { sale, link }))
    }

    pub async fn look(&self) -> Result<(EntryView, Moment), Problem> {
        let entry = self.link.entry;
        self.sale
            .glance(move |sale, now| Some((sale.entry(now, entry)?, now)))
            .await?
            .ok_or_else(|| Problem::not_found("entry"))
    }

    /// Gives the entry as the command left it.
    pub async fn run(
        &self,
        command: Command,
        key: Option<IdempotencyKey>,
    ) -> Result<EntryView, Problem> {
        let entry = self.link.entry;
        self.sale
            .run(command, key, move |sale, now, _| sale.entry(now, entry))
            .await?
            .ok_or_else(|| Problem::not_found("entry"))
    }

    pub fn offer(&self, app: &App, id: &str) -> Result<OfferNumber, Problem> {
        Ok(app.tokens().read_offer_id(self.link, id).ok_or(Refusal::OfferGone)?)
    }

    pub fn confirmation(&self) -> Result<Command, Problem> {
        let refusal = || {
            Problem::new(
                Code::Forbidden,
                "this takes the token from the link that was sent to the entry's contact",
            )
        };
        self.link
            .confirms
            .then_some(Command::ConfirmEntry { entry: self.link.entry })
            .ok_or_else(refusal)
    }
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, credential) =
        headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| credential.trim())
}
