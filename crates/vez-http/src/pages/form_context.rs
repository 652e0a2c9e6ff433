//! The templates' variables for forms. `docs/develop/pages.md` lists the names.

use std::collections::BTreeMap;

use serde::Serialize;
use vez_app::ChallengeKind;

/// The templates' `papers` variable: the credentials that a join or an entry needs in this sale.
#[derive(Default, Serialize)]
pub(super) struct CredentialFields {
    /// Absent where `bots` is off.
    pub challenge: Option<ChallengeKind>,
    pub challenge_url: String,
    /// The form token. It is the only answer that a browser without scripts can give.
    pub token: String,
    pub turnstile_script: Option<String>,
    pub turnstile_origin: Option<String>,
    pub asks_cpf: bool,
    pub asks_email: bool,
    pub asks_invite: bool,
    /// Whether a person who is registered for the presale can join without a code.
    pub may_be_listed: bool,
    pub needs_sign_in: bool,
    pub sign_in_url: Option<String>,
    pub cpf: String,
    pub email: String,
    pub invite: String,
    /// The field that was refused.
    pub wrong: Option<&'static str>,
}

/// What the templates get as `form`.
#[derive(Default, Serialize)]
pub(super) struct Form {
    pub choices: Vec<FormChoice>,
    #[serde(skip)]
    pub first: Option<String>,
    #[serde(skip)]
    pub also: Vec<String>,
    /// The quantities as typed, by item id.
    #[serde(skip)]
    pub mix: BTreeMap<String, String>,
    /// Whether the form asks how many of each item, and not for a first choice.
    pub asks_mix: bool,
    pub quantity: String,
    pub min_quantity: String,
    /// A party's size and item, as typed. The templates get them in `party`.
    #[serde(skip)]
    pub size: String,
    #[serde(skip)]
    pub item: Option<String>,
    pub name: String,
    pub email: String,
    pub phone: String,
    pub consent: bool,
    pub asks_email: bool,
    pub asks_phone: bool,
    pub confirms: bool,
    pub buy_now: bool,
    /// The most units that can be bought now, if one person may have more.
    pub only: Option<u32>,
    /// Whether there is anything that someone might have to wait for.
    pub can_wait: bool,
    pub buy_url: Option<String>,
    pub error: Option<FormError>,
}

#[derive(Serialize)]
pub(super) struct FormChoice {
    pub id: String,
    pub name: String,
    pub available: bool,
    /// Only if the items have different prices.
    pub price: Option<String>,
    pub first: bool,
    pub quantity: String,
    pub also: bool,
}

#[derive(Serialize)]
pub(super) struct FormError {
    pub field: Option<&'static str>,
    /// The translation id of the error message.
    pub id: String,
}

impl FormError {
    pub fn new(field: Option<&'static str>, what: &str) -> Self {
        Self { field, id: format!("form-error-{what}") }
    }

    pub fn of(field: &'static str) -> Self {
        Self::new(Some(field), field)
    }
}
