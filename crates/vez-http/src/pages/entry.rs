//! An entry's page, at `/w/{token}`, and its forms.
//!
//! Mail scanners open every link, so opening this one changes nothing, and its script posts no form
//! that was not pressed.

use crate::tokens::Link;
use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use vez_core::{Command, EntryView, Medium, Reach};

use super::actions::{amount, finish};
use super::context::{Context, Signed};
use super::guest::Reader;
use super::scene::Situation;
use super::show::{error_page, render, way_to_checkout};
use crate::access::Entrant;
use crate::api::json;
use crate::contacts::Subscription;
use crate::extract::{MAX_BODY_BYTES, Parameter, Payload, fields, read_body};
use crate::problem::{Code, Problem};
use crate::{App, cookies};

/// Someone who has followed an entry's link.
pub(super) struct Follower {
    app: App,
    entrant: Entrant,
    reader: Reader,
    path: String,
}

impl FromRequestParts<App> for Follower {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let (reader, token) =
            (Reader::new(app.site(), parts), Parameter::<0>::from_request_parts(parts, app).await);
        let token = token.map(|Parameter(token)| token).unwrap_or_default();
        match Entrant::find(app, &token).await {
            Ok(Some(entrant)) => {
                Ok(Self { app: app.clone(), entrant, reader, path: format!("/w/{token}") })
            }
            Ok(None) => Err(error_page(&reader, None, Code::NotFound)),
            Err(_) => Err(error_page(&reader, None, Code::Unavailable)),
        }
    }
}

impl Follower {
    async fn situation(&self) -> Result<Situation, Problem> {
        let (entry, now) = self.entrant.look().await?;
        Ok(Situation::of_entry(entry, self.entrant.link.confirms, now))
    }

    async fn sign(&self, entry: &EntryView) -> Result<Signed, Problem> {
        let (app, sale) = (&self.app, &self.entrant.sale);
        let (hold_id, checkout_url) =
            entry.hold.as_ref().map(|hold| way_to_checkout(app, sale, hold)).unwrap_or_default();
        let offer_id = entry
            .offer
            .as_ref()
            .map(|offer| app.tokens().offer_id(sale.incarnation(), entry.number, offer.number));
        let used =
            sale.glance(|sale, _| sale.offer_channels(Reach::from_iter([Medium::WebPush]))).await?;
        let channels = self
            .reader
            .site
            .channels()
            .iter()
            .filter(|channel| used.iter().any(|(name, _)| name == channel.name()));
        let push_key = channels.filter_map(|channel| channel.push_key()).next().map(str::to_owned);
        Ok(Signed { hold_id, checkout_url, offer_id, push_key, ..Signed::default() })
    }

    /// Does what the button says, and goes back to the page with `notice`.
    async fn press(
        &self,
        command: Result<Command, Problem>,
        notice: Option<&'static str>,
    ) -> Response {
        let result = async { self.entrant.run(command?, None).await };
        finish(&self.reader, &self.path, result.await.map(|_| None), notice)
    }

    async fn answer(
        &self,
        body: Body,
    ) -> Result<(vez_core::OfferNumber, Option<u32>, bool), Problem> {
        let (mut offer, mut quantity, mut stay) = (String::new(), None, true);
        for (name, value) in fields(&read_body(body, MAX_BODY_BYTES).await?) {
            match name.as_str() {
                "offer" => offer = value,
                "quantity" => quantity = Some(amount(&value)?),
                "stay" => stay = value != "no",
                _ => {}
            }
        }
        Ok((self.entrant.offer(&self.app, &offer)?, quantity, stay))
    }
}

pub(super) async fn page(follower: Follower) -> Response {
    let Follower { reader, path, .. } = &follower;
    let prepared = async {
        let situation = follower.situation().await?;
        let signed =
            follower.sign(situation.entry.as_ref().expect("it is an entry's situation")).await?;
        Ok::<_, Problem>((situation, signed))
    };
    let (situation, signed) = match prepared.await {
        Ok(prepared) => prepared,
        Err(problem) => return error_page(reader, Some(path), problem.code),
    };
    let mut context = Context::new(reader, path, &situation, None, signed);
    context.urls.insert("line", reader.link(&format!("/s/{}", follower.entrant.sale.id()), None));
    render(reader, StatusCode::OK, &context)
}

pub(super) async fn status(follower: Follower) -> Result<Response, Problem> {
    Ok(json(StatusCode::OK, &follower.situation().await?.status(&follower.reader)))
}

pub(super) async fn back_to_page(follower: Follower) -> Response {
    finish(&follower.reader, &follower.path, Ok(None), None)
}

/// Goes straight to the shop's checkout. An accept that has to wait goes back to the page, which says so.
pub(super) async fn accept(follower: Follower, body: Body) -> Response {
    let (app, entrant) = (&follower.app, &follower.entrant);
    let accepted = async {
        let (offer, quantity, _) = follower.answer(body).await?;
        let entry = entrant
            .run(Command::Accept { entry: entrant.link.entry, offer, quantity }, None)
            .await?;
        Ok(entry.hold.and_then(|hold| way_to_checkout(app, &entrant.sale, &hold).1))
    };
    let mut response = finish(&follower.reader, &follower.path, accepted.await, None);
    // The gate knows the buyer by this, on whichever device the offer was opened.
    let token = app.tokens().entry_token(Link::to(&entrant.sale, entrant.link.entry));
    follower.reader.site.set_cookie(&mut response, &cookies::entry(&entrant.sale), &token);
    response
}

pub(super) async fn decline(follower: Follower, body: Body) -> Response {
    let (entry, answer) = (follower.entrant.link.entry, follower.answer(body).await);
    follower
        .press(answer.map(|(offer, _, stay)| Command::Decline { entry, offer, stay }), None)
        .await
}

pub(super) async fn leave(follower: Follower) -> Response {
    follower.press(Ok(Command::LeaveWaitlist { entry: follower.entrant.link.entry }), None).await
}

pub(super) async fn confirm(follower: Follower) -> Response {
    follower.press(follower.entrant.confirmation(), Some("confirmed")).await
}

pub(super) async fn here(follower: Follower) -> Response {
    follower
        .press(Ok(Command::RetryEntry { entry: follower.entrant.link.entry }), Some("here"))
        .await
}

/// A mail program's one-click unsubscribe (RFC 8058), in either form encoding. It must not redirect.
pub(super) async fn unsubscribe(follower: Follower, body: Body) -> Result<Response, Problem> {
    if !String::from_utf8_lossy(&read_body(body, MAX_BODY_BYTES).await?).contains("One-Click") {
        return Err(Problem::invalid("List-Unsubscribe", "must be One-Click"));
    }
    follower.entrant.run(Command::Unsubscribe { entry: follower.entrant.link.entry }, None).await?;
    Ok(StatusCode::OK.into_response())
}

pub(super) async fn push(
    follower: Follower,
    Payload(subscription, _): Payload<Subscription>,
) -> Result<StatusCode, Problem> {
    let (subscription, (entry, _)) =
        (subscription.check(&follower.reader.site)?, follower.entrant.look().await?);
    follower
        .app
        .engine()
        .readdress(&follower.entrant.sale, &entry, |person| {
            person.web_push = Some(subscription.clone())
        })
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
