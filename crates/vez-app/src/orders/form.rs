//! What a buyer gives with an order, from the API or the page.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_config::Invalid;
use vez_contact::{Address, Country, Malformed, Person};
use vez_core::{CheckoutSettings, Question};

use crate::Site;
use crate::theme::known_locale;

const MAX_ANSWER_CHARS: usize = 500;

/// The name and the e-mail address are required, and so is what the sale's `checkout` asks for.
#[derive(Clone, Default, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OrderDetails {
    pub name: Option<String>,
    pub email: Option<String>,
    pub phone: Option<String>,
    pub cpf: Option<String>,
    pub address: Option<AddressDetails>,
    /// By the label of each of the sale's questions.
    pub answers: Option<BTreeMap<String, String>>,
    /// The language of the order's messages, such as `pt-BR`. Default: the server's.
    pub locale: Option<String>,
}

/// Every field is needed, except `complement` and `district`.
#[derive(Clone, Default, Deserialize, Serialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AddressDetails {
    pub postal_code: String,
    pub street: String,
    pub number: String,
    pub complement: String,
    pub district: String,
    pub city: String,
    pub state: String,
}

impl OrderDetails {
    /// The error names its field, and never includes a personal detail.
    pub(super) fn check(self, site: &Site, checkout: &CheckoutSettings) -> Result<Person, Invalid> {
        let (country, asked) = (site.config.country, checkout.ask);
        let address = self.address.or_else(|| asked.address.then(AddressDetails::default));
        let (mut given, mut answers) = (self.answers.unwrap_or_default(), Vec::new());
        let person = Person {
            name: detail("name", self.name.as_deref(), true, vez_contact::name)?,
            email: detail("email", self.email.as_deref(), true, vez_contact::email)?,
            cpf: detail("cpf", self.cpf.as_deref(), asked.cpf, vez_contact::cpf)?,
            phone: detail("phone", self.phone.as_deref(), asked.phone, |phone| {
                vez_contact::phone(phone, country)
            })?,
            address: address
                .map(|address| address.check(country))
                .transpose()
                .map_err(|invalid| invalid.within("address"))?,
            locale: self.locale.as_deref().and_then(known_locale),
            ..Person::default()
        };
        for question in &checkout.questions {
            let (field, answer) =
                (format!("answers.{}", question.label), given.remove(&question.label));
            let answer = detail(&field, answer.as_deref(), !question.optional, |text| {
                answer_to(question, text)
            })?;
            answers.extend(answer.map(|answer| (question.label.clone(), answer)));
        }
        if !given.is_empty() {
            return Err(Invalid::new(
                "answers",
                "has a key that is not the label of one of the sale's questions",
            ));
        }
        Ok(Person { answers: Some(answers).filter(|answers| !answers.is_empty()), ..person })
    }
}

impl From<Person> for OrderDetails {
    fn from(Person { name, email, phone, cpf, address, answers, locale, .. }: Person) -> Self {
        let (address, answers) =
            (address.map(|address| (*address).into()), answers.map(BTreeMap::from_iter));
        Self { name, email, phone, cpf, address, answers, locale }
    }
}

impl AddressDetails {
    fn check(self, country: Option<Country>) -> Result<Box<Address>, Invalid> {
        let part = |field, text: &str, is_required| {
            detail(field, Some(text), is_required, vez_contact::name).map(Option::unwrap_or_default)
        };
        let read_code = if country == Some(Country::BRAZIL) { cep } else { vez_contact::name };
        Ok(Box::new(Address {
            postal_code: detail("postal_code", Some(&self.postal_code), true, read_code)?
                .unwrap_or_default(),
            street: part("street", &self.street, true)?,
            number: part("number", &self.number, true)?,
            complement: part("complement", &self.complement, false)?,
            district: part("district", &self.district, false)?,
            city: part("city", &self.city, true)?,
            state: part("state", &self.state, true)?,
        }))
    }
}

impl From<Address> for AddressDetails {
    fn from(
        Address { postal_code, street, number, complement, district, city, state }: Address,
    ) -> Self {
        Self { postal_code, street, number, complement, district, city, state }
    }
}

fn detail(
    field: &str,
    text: Option<&str>,
    is_required: bool,
    read: impl FnOnce(&str) -> Result<String, Malformed>,
) -> Result<Option<String>, Invalid> {
    match text.filter(|text| !text.trim().is_empty()) {
        None if is_required => Err(Invalid::new(field, "is required")),
        text => text.map(read).transpose().map_err(|cause| Invalid::new(field, cause.0)),
    }
}

pub(super) fn cep(text: &str) -> Result<String, Malformed> {
    let digits = text.replace(
        |c: char| c.is_whitespace() || vez_contact::is_invisible(c) || c == '-' || c == '.',
        "",
    );
    if digits.len() != 8 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Malformed("must be a CEP, which has 8 digits"));
    }
    Ok(format!("{}-{}", &digits[..5], &digits[5..]))
}

fn answer_to(question: &Question, text: &str) -> Result<String, Malformed> {
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let answer = words(text);
    if !question.options.is_empty() {
        let chosen = question.options.iter().find(|option| words(option) == answer);
        return chosen.cloned().ok_or(Malformed("must be one of the question's options"));
    }
    if answer.chars().count() > MAX_ANSWER_CHARS || answer.contains(char::is_control) {
        return Err(Malformed("must be at most 500 characters long, with no control characters"));
    }
    Ok(answer)
}
