//! Buyers' details. The journal knows a person only by a random id.

use std::fmt;

use minicbor::{Decode, Encode};
use ring::hmac;
use vez_core::PersonId;

use crate::{Engine, EngineError, random_bytes};

/// What a shop has said about a buyer.
///
/// Buyers who share an account, a CPF, an e-mail address or a phone number share one `per_person`.
/// They share a record too, unless their accounts or CPFs differ, as in a family with one phone.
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

    fn could_be(&self, other: &Self) -> bool {
        let agree = |ours: &Option<String>, theirs: &Option<String>| {
            ours.is_none() || theirs.is_none() || ours == theirs
        };
        agree(&self.account, &other.account) && agree(&self.cpf, &other.cpf)
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        minicbor::decode(bytes).unwrap_or_default()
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
    /// The person with these details, who is new if need be, and then all others who share one of
    /// them. A known person is left as they are, since the request may yet be refused.
    pub async fn identify(&self, person: &Person) -> Result<Vec<PersonId>, EngineError> {
        let (keys, record, person) = (self.keys_of(person), person.to_bytes(), person.clone());
        let is_same = move |known: &[u8]| person.could_be(&Person::from_bytes(known));
        let people = self.0.store.find_or_add_person(keys, is_same, random_bytes(), record).await?;
        Ok(people.into_iter().map(PersonId).collect())
    }

    /// Replaces the details that `newer` gives, and keeps the rest.
    pub async fn update_person(&self, id: PersonId, newer: Person) -> Result<(), EngineError> {
        let keys = self.keys_of(&newer);
        Ok(self
            .0
            .store
            .update_person(id.0, keys, |old| newer.or(Person::from_bytes(old)).to_bytes())
            .await?)
    }

    /// Each person's details, in the same order; empty where there is no record.
    pub async fn people(&self, ids: &[PersonId]) -> Result<Vec<Person>, EngineError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let records = self.0.store.people(ids.iter().map(|id| id.0).collect()).await?;
        Ok(records
            .iter()
            .map(|record| Person::from_bytes(record.as_deref().unwrap_or_default()))
            .collect())
    }

    /// Hashed with a secret, since there are few enough CPFs and phone numbers to try them all.
    fn keys_of(&self, person: &Person) -> Vec<[u8; 32]> {
        let secret = hmac::Key::new(hmac::HMAC_SHA256, &self.secret("people"));
        let hash = |identifier: String| {
            hmac::sign(&secret, identifier.as_bytes())
                .as_ref()
                .try_into()
                .expect("HMAC-SHA256 gives 32 bytes")
        };
        person.identifiers().map(hash).collect()
    }
}
