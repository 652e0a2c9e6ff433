//! The form fields for a visitor's credentials, at a join or an entry.

use vez_app::{TypedCredentials, with_query};
use vez_core::Settings;

use super::form_context::CredentialFields;
use super::visit::SaleVisit;
use crate::extract::fields;

/// The fields that have their own error message.
const FIELDS: [&str; 5] = ["account", "challenge", "cpf", "email", "invite"];

impl CredentialFields {
    pub fn new(visit: &SaleVisit, settings: &Settings, Refused { typed, wrong }: Refused) -> Self {
        let (app, sale, site) = (&visit.app, &visit.sale, &visit.request.site);
        let (asked, bots) = (settings.identity, &settings.bots);
        let is_signed_in = || {
            visit
                .account
                .as_ref()
                .is_some_and(|token| app.verify_account_token(token, sale.id(), settings).is_ok())
        };
        let sign_in = [("vez_sale", sale.id())].into_iter().chain(visit.request.kept_parameters());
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
            cpf: typed.cpf.unwrap_or_default(),
            email: typed.email.unwrap_or_default(),
            invite: typed.invite.or_else(|| visit.request.invite.clone()).unwrap_or_default(),
            wrong,
        }
    }
}

/// What was typed, and the field that was refused. A new form has neither.
#[derive(Default)]
pub(super) struct Refused {
    pub typed: TypedCredentials,
    pub wrong: Option<&'static str>,
}

pub(super) fn field_named(name: Option<&str>) -> Option<&'static str> {
    FIELDS.into_iter().find(|&field| Some(field) == name)
}

pub(super) fn credentials_in(visit: &SaleVisit, form: &[u8]) -> TypedCredentials {
    let locale = Some(visit.request.language.code().to_owned());
    let mut typed =
        TypedCredentials { account: visit.account.clone(), locale, ..TypedCredentials::default() };
    for (name, value) in fields(form) {
        match name.as_str() {
            "challenge" => typed.challenge = Some(value),
            "invite" => typed.invite = Some(value),
            "cpf" => typed.cpf = Some(value),
            "email" => typed.email = Some(value),
            _ => {}
        }
    }
    typed
}
