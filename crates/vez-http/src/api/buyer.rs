//! A buyer's details, on the wire.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_core::PersonId;
use vez_engine::Person;

use crate::problem::Problem;

/// The longest e-mail address, and more than enough for the rest.
const MAX_DETAIL_BYTES: usize = 254;

/// Buyers who share an account, a CPF, an e-mail address or a phone number share one `per_person`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BuyerDetails {
    /// The shop's own id for its customer.
    account: Option<String>,
    name: Option<String>,
    email: Option<String>,
    /// Compared by its digits, so always send it in one form, such as E.164.
    phone: Option<String>,
    /// With or without punctuation.
    cpf: Option<String>,
}

impl BuyerDetails {
    /// `None` if every detail is absent or blank. A refusal never repeats a detail.
    pub fn check(self) -> Result<Option<Person>, Problem> {
        let is_address = |email: &str| {
            email.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty())
        };
        let is_phone =
            |phone: &str| (8..=17).contains(&phone.bytes().filter(u8::is_ascii_digit).count());
        let person = Person {
            account: detail("account", self.account, |_| true, "")?,
            name: detail("name", self.name, |_| true, "")?,
            email: detail(
                "email",
                self.email,
                is_address,
                "must be an address such as ana@loja.example",
            )?,
            phone: detail("phone", self.phone, is_phone, "must have 8 to 17 digits")?,
            cpf: detail(
                "cpf",
                self.cpf,
                |cpf| cpf_digits(cpf).is_some(),
                "must have 11 digits, with the right check digits",
            )?
            .as_deref()
            .and_then(cpf_digits),
        };
        Ok((person != Person::default()).then_some(person))
    }
}

fn detail(
    name: &str,
    given: Option<String>,
    is_valid: impl Fn(&str) -> bool,
    rule: &str,
) -> Result<Option<String>, Problem> {
    let Some(text) = given.as_deref().map(str::trim).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    let field = format!("buyer.{name}");
    if text.len() > MAX_DETAIL_BYTES || text.contains(char::is_control) {
        return Err(Problem::invalid(
            &field,
            format!("must be at most {MAX_DETAIL_BYTES} bytes long, with no control characters"),
        ));
    }
    if is_valid(text) { Ok(Some(text.to_owned())) } else { Err(Problem::invalid(&field, rule)) }
}

/// The eleven digits of a valid CPF. One digit repeated passes the checksum, but is never issued.
fn cpf_digits(text: &str) -> Option<String> {
    let cpf = text.replace(['.', '-', ' '], "");
    let digits: Vec<u32> = cpf.chars().map(|digit| digit.to_digit(10)).collect::<Option<_>>()?;
    let checks = |at: usize| {
        digits[..at].iter().rev().zip(2..).map(|(digit, weight)| digit * weight).sum::<u32>() * 10
            % 11
            % 10
            == digits[at]
    };
    (digits.len() == 11
        && checks(9)
        && checks(10)
        && digits.iter().any(|&digit| digit != digits[0]))
    .then_some(cpf)
}

#[derive(Serialize, ToSchema)]
pub(super) struct Buyer {
    /// Vez's random id for this person, the same in every sale.
    id: String,
    account: Option<String>,
    name: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    /// Eleven digits.
    cpf: Option<String>,
}

impl Buyer {
    pub fn new(id: PersonId, Person { account, name, email, phone, cpf }: Person) -> Self {
        Self { id: hex::encode(id.0), account, name, email, phone, cpf }
    }
}

#[cfg(test)]
mod tests {
    use super::cpf_digits;

    #[test]
    fn a_cpf_needs_its_check_digits() {
        assert_eq!(cpf_digits("123.456.789-09").as_deref(), Some("12345678909"));
        assert_eq!(cpf_digits("52998224725").as_deref(), Some("52998224725"));
        for wrong in [
            "123.456.789-08",
            "123.456.789-19",
            "111.111.111-11",
            "1234567890",
            "1,23457E+10",
            "",
            "123456789090",
        ] {
            assert_eq!(cpf_digits(wrong), None, "{wrong}");
        }
    }
}
