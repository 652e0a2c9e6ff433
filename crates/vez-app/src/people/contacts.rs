//! Validates a person's contact details, from the API or a page.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde::Deserialize;
use utoipa::ToSchema;
use vez_config::Invalid;
use vez_contact::{Malformed, Person, PushSubscription};
use vez_core::Moment;

use crate::Site;
use crate::theme::known_locale;

/// Several times longer than the addresses that push services use.
const MAX_PUSH_ADDRESS_BYTES: usize = 2_048;

/// Contact details as typed. A blank field counts as absent.
pub struct Contacts<'a> {
    pub name: Option<&'a str>,
    pub email: Option<&'a str>,
    pub phone: Option<&'a str>,
    pub locale: Option<&'a str>,
}

impl Contacts<'_> {
    /// The error never includes a personal detail.
    pub fn check(&self, site: &Site, now: Moment) -> Result<Person, Invalid> {
        let person = self.check_each(site, now)?;
        if person.email.is_none() && person.phone.is_none() {
            return Err(Invalid::new("", "an entry needs an email or a phone"));
        }
        Ok(person)
    }

    /// Like [`Self::check`], but every detail may be absent.
    pub(crate) fn check_each(&self, site: &Site, now: Moment) -> Result<Person, Invalid> {
        Ok(Person {
            name: detail("name", self.name, vez_contact::name)?,
            email: detail("email", self.email, vez_contact::email)?,
            phone: detail("phone", self.phone, |phone| {
                vez_contact::phone(phone, site.config.country)
            })?,
            locale: self.locale.and_then(known_locale),
            consent_at: Some(now),
            ..Person::default()
        })
    }
}

pub(crate) fn detail(
    field: &str,
    text: Option<&str>,
    read: impl FnOnce(&str) -> Result<String, Malformed>,
) -> Result<Option<String>, Invalid> {
    text.filter(|text| !text.trim().is_empty())
        .map(read)
        .transpose()
        .map_err(|cause| Invalid::new(field, cause.0))
}

pub fn fcm_token(token: &str) -> Result<String, Invalid> {
    if !(1..=MAX_PUSH_ADDRESS_BYTES).contains(&token.len())
        || !token.bytes().all(|byte| byte.is_ascii_graphic())
    {
        return Err(Invalid::new(
            "fcm_token",
            format!("must be 1 to {MAX_PUSH_ADDRESS_BYTES} ASCII characters, with no spaces"),
        ));
    }
    Ok(token.to_owned())
}

/// A browser's `PushSubscription`, as JSON.
#[derive(Deserialize, ToSchema)]
pub struct Subscription {
    endpoint: String,
    keys: SubscriptionKeys,
}

#[derive(Deserialize, ToSchema)]
struct SubscriptionKeys {
    p256dh: String,
    auth: String,
}

impl Subscription {
    pub fn check(self, site: &Site) -> Result<PushSubscription, Invalid> {
        let is_taken = site.channels().iter().any(|channel| channel.takes_endpoint(&self.endpoint));
        if !is_taken || self.endpoint.len() > MAX_PUSH_ADDRESS_BYTES {
            return Err(Invalid::new(
                "endpoint",
                "must be at a push service that a web_push channel allows",
            ));
        }
        let decode = |text: &str| BASE64.decode(text.trim_end_matches('=')).unwrap_or_default();
        match (decode(&self.keys.p256dh).try_into(), decode(&self.keys.auth).try_into()) {
            (Ok(public_key), Ok(auth)) => {
                Ok(PushSubscription { endpoint: self.endpoint, public_key, auth })
            }
            _ => Err(Invalid::new("keys", "p256dh must be 65 bytes and auth 16, in base64url")),
        }
    }
}
