//! The join's form. A refused one comes back as it was filled in, with the cause beside its field.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use vez_core::Settings;
use vez_engine::EngineError;

use super::actions::{conclude, to_page};
use super::guest::Guest;
use super::show::show;
use crate::challenges::ChallengeKind;
use crate::cookies;
use crate::extract::{MAX_BODY_BYTES, fields, read_body};
use crate::papers::Shown;
use crate::site::with_query;

/// The fields whose refusals have a text of their own.
const FIELDS: [&str; 5] = ["account", "challenge", "cpf", "email", "invite"];

/// What the templates get as `papers`: what a join or an entry has to show in this sale.
#[derive(Default, Serialize)]
pub(super) struct Papers {
    /// Absent where `bots` is off.
    challenge: Option<ChallengeKind>,
    challenge_url: String,
    /// All that a browser without scripts can answer with.
    token: String,
    turnstile_script: Option<String>,
    turnstile_origin: Option<String>,
    asks_cpf: bool,
    asks_email: bool,
    asks_invite: bool,
    /// Whether being on the list would do instead of a code.
    may_be_listed: bool,
    needs_sign_in: bool,
    sign_in_url: Option<String>,
    cpf: String,
    email: String,
    invite: String,
    /// The field that was refused.
    wrong: Option<&'static str>,
}

impl Papers {
    pub fn new(guest: &Guest, settings: &Settings, Refused { shown, wrong }: Refused) -> Self {
        let (app, sale, site) = (&guest.app, &guest.sale, &guest.reader.site);
        let (asked, bots) = (settings.identity, &settings.bots);
        let is_signed_in = || {
            guest
                .account
                .as_ref()
                .is_some_and(|token| app.account_in(token, sale.id(), settings).is_ok())
        };
        let sign_in = [("vez_sale", sale.id())].into_iter().chain(guest.reader.carried());
        let turnstile =
            site.turnstile().ok().filter(|_| bots.asks() == Some(vez_core::Challenge::Turnstile));
        let script = turnstile.map(|turnstile| turnstile.script());
        Self {
            challenge: bots.enabled.then(|| bots.into()),
            challenge_url: format!("{}/v1/sales/{}/challenge", site.prefix(), sale.id()),
            token: app.tokens().form_token(sale.incarnation(), app.engine().now()),
            turnstile_origin: script.as_ref().map(|url| url.origin().ascii_serialization()),
            turnstile_script: script.map(Into::into),
            asks_cpf: asked.cpf,
            asks_email: asked.email,
            asks_invite: settings.invite_only,
            may_be_listed: asked.is_asked(),
            needs_sign_in: asked.account && !is_signed_in(),
            sign_in_url: settings.account_url.as_ref().and_then(|url| with_query(url, sign_in)),
            cpf: shown.cpf.unwrap_or_default(),
            email: shown.email.unwrap_or_default(),
            invite: shown.invite.or_else(|| guest.reader.invite.clone()).unwrap_or_default(),
            wrong,
        }
    }
}

/// What was typed, and the field that was refused. A new form has neither.
#[derive(Default)]
pub(super) struct Refused {
    pub shown: Shown,
    pub wrong: Option<&'static str>,
}

pub(super) fn field_named(name: Option<&str>) -> Option<&'static str> {
    FIELDS.into_iter().find(|&field| Some(field) == name)
}

pub(super) fn shown_in(guest: &Guest, form: &[u8]) -> Shown {
    let locale = Some(guest.reader.language.code().to_owned());
    let mut shown = Shown { account: guest.account.clone(), locale, ..Shown::default() };
    for (name, value) in fields(form) {
        match name.as_str() {
            "challenge" => shown.challenge = Some(value),
            "invite" => shown.invite = Some(value),
            "cpf" => shown.cpf = Some(value),
            "email" => shown.email = Some(value),
            _ => {}
        }
    }
    shown
}

pub(super) async fn submit(guest: Guest, body: Body) -> Response {
    let form = match read_body(body, MAX_BODY_BYTES).await {
        Ok(form) if !guest.is_cross_site => form,
        _ => return to_page(&guest, None),
    };
    let Some(browser) = &guest.browser else { return to_page(&guest, Some("cookies")) };
    let last = guest.ticket.as_ref().map(|ticket| ticket.holder);
    // A join from a second tab must not use up the key that joining again later will need.
    if let Some(holder) = last {
        match guest.sale.poll(holder).await {
            Ok((view, _)) if !view.status.is_live() => {}
            Err(EngineError::Refused(_)) => {}
            result => return conclude(&guest, result.map(|_| None).map_err(Into::into)),
        }
    }
    // The same for a double tap, tabs that race or a lost reply, and new after each place.
    let attempt = format!("{browser} {:?}", last.map(|holder| (holder.number.0, holder.device)));
    let key = guest.app.tokens().form_key("page", &attempt);
    let (sale, shown) = (guest.sale.clone().held_by(None), shown_in(&guest, &form));
    match guest.app.join(&sale, None, guest.client, &shown, Some(key)).await {
        Ok((_, holder, _)) => guest.hand(holder, None),
        Err(problem) => match field_named(problem.field.as_deref()) {
            None => conclude(&guest, Err(problem)),
            wrong => show(guest, StatusCode::BAD_REQUEST, Refused { shown, wrong }).await,
        },
    }
}

/// Keeps the account that the shop's link brought, and takes it out of the address.
pub(super) fn sign_in(guest: &Guest, token: &str) -> Response {
    let (app, sale) = (&guest.app, &guest.sale);
    let checked = app
        .engine()
        .settings_of(sale)
        .and_then(|settings| Ok(app.account_in(token, sale.id(), &settings)?));
    if let Err(error) = checked {
        tracing::debug!(sale = sale.id(), %error, "a signed account was refused");
        return to_page(guest, Some("account"));
    }
    let mut response = to_page(guest, None);
    guest.reader.site.set_cookie(&mut response, &cookies::account(sale), token);
    response
}
