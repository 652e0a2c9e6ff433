//! Buyers' details. The journal knows a person only by a random id.

use std::fmt;

use minicbor::{Decode, Encode};
use ring::hmac;
use vez_core::PersonId;

use crate::{Engine, EngineError, random_bytes};

/// What a shop has said about a buyer. Two buyers are one person if they share an account, a CPF,
/// an e-mail address or a phone number.
#[derive(Clone, Default, PartialEq, Eq, Encode, Decode)]
pub struct Person {
    #[n(0)]
    pub account: Option<String>,
    #[n(1)]
    pub name: Option<String>,
    #[n(2)]
    pub email: Option<String>,
    #[n(3)]
    pub phone: Option<String>,
    /// Eleven digits.
    #[n(4)]
    pub cpf: Option<String>,
}

/// Shows nothing, so that a stray `{:?}` cannot put personal data in a log.
impl fmt::Debug for Person {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Person").finish_non_exhaustive()
    }
}

impl Person {
    /// What the person can be recognised by, most trustworthy first.
    fn identifiers(&self) -> impl Iterator<Item = String> {
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        [
            self.account.as_ref().map(|account| format!("account:{account}")),
            self.cpf.as_ref().map(|cpf| format!("cpf:{cpf}")),
            self.email.as_ref().map(|email| format!("email:{}", email.to_lowercase())),
            self.phone.as_ref().map(|phone| format!("phone:{}", digits(phone))),
        ]
        .into_iter()
        .flatten()
    }

    fn or(self, older: Self) -> Self {
        Self {
            account: self.account.or(older.account),
            name: self.name.or(older.name),
            email: self.email.or(older.email),
            phone: self.phone.or(older.phone),
            cpf: self.cpf.or(older.cpf),
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        minicbor::to_vec(self).expect("writing to a vector cannot fail")
    }
}

impl Engine {
    /// The known people whom these details match, best match first; a new one if there is none.
    /// The record is stored before any event can name it.
    pub async fn identify(&self, person: &Person) -> Result<Vec<PersonId>, EngineError> {
        // Keyed, since there are few enough CPFs and phone numbers to try them all.
        let secret = hmac::Key::new(hmac::HMAC_SHA256, &self.secret("people"));
        let hash = |identifier: String| {
            hmac::sign(&secret, identifier.as_bytes())
                .as_ref()
                .try_into()
                .expect("HMAC-SHA256 gives 32 bytes")
        };
        let people = self
            .0
            .store
            .find_or_add_person(
                person.identifiers().map(hash).collect(),
                random_bytes(),
                person.to_bytes(),
            )
            .await?;
        Ok(people.into_iter().map(PersonId).collect())
    }

    /// Replaces the details that `newer` gives, and keeps the rest.
    pub async fn update_person(&self, id: PersonId, newer: Person) -> Result<(), EngineError> {
        Ok(self
            .0
            .store
            .update_person(id.0, |old| {
                newer.or(minicbor::decode(old).unwrap_or_default()).to_bytes()
            })
            .await?)
    }

    /// Each person's details, in the same order; empty where there is no record.
    pub async fn people(&self, ids: &[PersonId]) -> Result<Vec<Person>, EngineError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let records = self.0.store.people(ids.iter().map(|id| id.0).collect()).await?;
        Ok(records
            .into_iter()
            .map(|record| {
                record.and_then(|bytes| minicbor::decode(&bytes).ok()).unwrap_or_default()
            })
            .collect())
    }
}
