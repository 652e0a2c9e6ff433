//! Checks a visitor's credentials at a join, from the API or a page.

use std::net::IpAddr;

use vez_config::Invalid;
use vez_contact::Person;
use vez_core::{Holder, IdempotencyKey, JoinCredentials, PlaceView};
use vez_engine::{RequestKind, SaleHandle};

use crate::App;
use crate::Error;
use crate::key_throttle::Source;
use crate::lists::is_generated;
use crate::theme::known_locale;
use crate::{JoinDetails, KeyDigest};

/// Credentials as typed. Blank fields, and fields that the sale does not ask for, are ignored.
#[derive(Clone, Default)]
pub struct TypedCredentials {
    pub challenge: Option<String>,
    pub invite: Option<String>,
    pub cpf: Option<String>,
    pub email: Option<String>,
    pub account: Option<String>,
    pub locale: Option<String>,
}

impl App {
    /// Returns the place, the holder to put in its token, and whether this join created the place.
    pub async fn join(
        &self,
        sale: &SaleHandle,
        current: Option<Holder>,
        client: IpAddr,
        typed: &TypedCredentials,
        key: Option<IdempotencyKey>,
    ) -> Result<(PlaceView, Holder, bool), Error> {
        let (now, budget) = (self.engine().now(), self.join_budget());
        let checked = self.join_details(sale, client, typed).await;
        let checked =
            checked.and_then(|details| budget.require_left(now, client).map(|()| details));
        let join_details = match (checked, current) {
            // A visitor who already has a live place needs no credentials, and no budget.
            (Err(_), Some(holder)) if Box::pin(sale.poll(holder)).await?.0.status.is_live() => {
                JoinDetails::default()
            }
            (join_details, _) => join_details?,
        };
        let (view, is_new) = self
            .people()
            .join(sale, current.map(|holder| holder.number), join_details, key)
            .await?;
        if is_new {
            budget.spend(now, client, 1);
        }
        // Repeating an old join must not take a place back from the device that it has moved to.
        let holder = match current.filter(|current| current.number == view.number) {
            _ if is_new => Holder { number: view.number, device: 0 },
            Some(current) => current,
            None => view.holder(),
        };
        Ok((view, holder, is_new))
    }

    /// Checks an entry's credentials. In a sale with a line, the join has already checked them.
    pub async fn entry_details(
        &self,
        sale: &SaleHandle,
        client: IpAddr,
        typed: &TypedCredentials,
    ) -> Result<JoinDetails, Error> {
        if self.engine().settings_of(sale)?.line.enabled {
            return Ok(JoinDetails::default());
        }
        self.join_details(sale, client, typed).await
    }

    async fn join_details(
        &self,
        sale: &SaleHandle,
        client: IpAddr,
        typed: &TypedCredentials,
    ) -> Result<JoinDetails, Error> {
        let settings = self.engine().settings_of(sale)?;
        let asked = settings.identity;
        if !(asked.is_asked() || settings.bots.enabled || settings.invite_only) {
            return Ok(JoinDetails::default());
        }
        let account = required("account", asked.account, &typed.account)?;
        let person = Person {
            account: account
                .map(|token| self.verify_account_token(token, sale.id(), &settings))
                .transpose()?,
            cpf: read_required("cpf", asked.cpf, &typed.cpf, vez_contact::cpf)?,
            email: read_required("email", asked.email, &typed.email, vez_contact::email)?,
            locale: typed.locale.as_deref().and_then(known_locale),
            ..Person::default()
        };
        // Boxed, so that every join's future does not grow by the size of a Turnstile call.
        let credentials = Box::pin(self.check_answer(
            sale.incarnation(),
            &settings.bots,
            client,
            given(&typed.challenge),
        ))
        .await?;
        if let Some(code) = given(&typed.invite).filter(|_| settings.invite_only) {
            Box::pin(self.slow_guesses(sale, client, code)).await?;
        }
        let invites =
            Vec::from_iter(given(&typed.invite).map(|code| self.tokens().invite_id(code)));
        Ok(JoinDetails {
            credentials: Some(Box::new(JoinCredentials { invites, ..credentials })),
            person: asked.is_asked().then_some(person),
        })
    }

    /// Makes a network wait after many wrong codes. A right code must wait too, or the reply would
    /// reveal it. One that Vez made need not, since no number of guesses would find it.
    async fn slow_guesses(
        &self,
        sale: &SaleHandle,
        client: IpAddr,
        code: &str,
    ) -> Result<(), Error> {
        let id = self.tokens().invite_id(code);
        let is_known =
            sale.read_limited_as(RequestKind::Write, move |sale, _| sale.has_invite(id)).await?;
        if is_known && is_generated(code) {
            return Ok(());
        }
        let wrong = (!is_known).then(|| KeyDigest::of(code));
        self.invite_throttle().check(self.engine().now(), Source::network(client), wrong).map_err(|wait| {
            Error::slow_down(wait, "too many wrong invite codes have come from this address; try again after Retry-After")
        })
    }
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn required<'a>(
    field: &str,
    is_asked: bool,
    text: &'a Option<String>,
) -> Result<Option<&'a str>, Invalid> {
    is_asked
        .then(|| given(text).ok_or_else(|| Invalid::new(field, "is required in this sale")))
        .transpose()
}

fn read_required(
    field: &str,
    is_asked: bool,
    text: &Option<String>,
    read: fn(&str) -> Result<String, vez_contact::Malformed>,
) -> Result<Option<String>, Invalid> {
    required(field, is_asked, text)?
        .map(read)
        .transpose()
        .map_err(|cause| Invalid::new(field, cause.0))
}
