//! A buyer's details, as JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_config::Invalid;
use vez_contact::Person;
use vez_core::PersonId;

use crate::Error;
use crate::orders::{AddressDetails, OrderDetails};

/// The longest valid e-mail address. This is also enough for the other details.
const MAX_DETAIL_BYTES: usize = 254;

/// Buyers who share an account, a CPF, an e-mail address or a phone number share one `per_person`,
/// unless their accounts or CPFs differ.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BuyerDetails {
    /// The shop's own id for its customer. It is compared exactly.
    pub account: Option<String>,
    /// It is never compared.
    pub name: Option<String>,
    /// It is compared in any letter case.
    pub email: Option<String>,
    /// Best in E.164. A number of the shop's `country` is recognised in its other forms too.
    pub phone: Option<String>,
    /// With or without punctuation.
    pub cpf: Option<String>,
}

impl BuyerDetails {
    pub fn identity(account: Option<String>, cpf: Option<String>) -> Self {
        Self { account, cpf, name: None, email: None, phone: None }
    }

    /// `None` if every detail is absent or blank. An error names its field under `parent`, and
    /// never includes a personal detail.
    pub fn check(self, parent: &str) -> Result<Option<Person>, Error> {
        let person = self.person().map_err(|invalid| invalid.within(parent))?;
        Ok((person != Person::default()).then_some(person))
    }

    fn person(self) -> Result<Person, Invalid> {
        let is_address = |email: &str| {
            email.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty())
        };
        let is_phone =
            |phone: &str| (8..=17).contains(&phone.bytes().filter(u8::is_ascii_digit).count());
        Ok(Person {
            account: detail("account", self.account, |_| true, "")?,
            name: detail("name", self.name, |_| true, "")?,
            email: detail(
                "email",
                self.email,
                is_address,
                "must be an address such as ana@loja.example",
            )?,
            phone: detail("phone", self.phone, is_phone, "must have 8 to 17 digits")?,
            cpf: detail("cpf", self.cpf, |_| true, "")?
                .map(|cpf| vez_contact::cpf(&cpf))
                .transpose()
                .map_err(|cause| Invalid::new("cpf", cause.0))?,
            ..Person::default()
        })
    }
}

fn detail(
    name: &str,
    given: Option<String>,
    is_valid: impl Fn(&str) -> bool,
    rule: &str,
) -> Result<Option<String>, Invalid> {
    let Some(text) = given.as_deref().map(str::trim).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };

    if text.len() > MAX_DETAIL_BYTES || text.contains(char::is_control) {
        return Err(Invalid::new(
            name,
            format!("must be at most {MAX_DETAIL_BYTES} bytes long, with no control characters"),
        ));
    }
    if is_valid(text) { Ok(Some(text.to_owned())) } else { Err(Invalid::new(name, rule)) }
}

#[derive(Serialize, ToSchema)]
pub struct Buyer {
    /// Vez's random id for this person, the same in every sale.
    id: String,
    account: Option<String>,
    name: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    /// Eleven digits.
    cpf: Option<String>,
    /// Only from Vez's own checkout, as is `answers`.
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<AddressDetails>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answers: Option<BTreeMap<String, String>>,
}

impl Buyer {
    pub fn new(id: PersonId, mut person: Person) -> Self {
        let account = person.account.take();
        let OrderDetails { name, email, phone, cpf, address, answers, .. } = person.into();
        Self { id: hex::encode(id.0), account, name, email, phone, cpf, address, answers }
    }
}
