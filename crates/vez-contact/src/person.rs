//! A person's details. The journal knows a person only by a random id.

use std::fmt;

use minicbor::{Decode, Encode};
use vez_journal::{Medium, Moment, Reach};

use crate::Country;
use crate::phone::compared_digits;
use crate::without_accents;

/// The details that a shop gave for a buyer, or that came with one entry.
///
/// Records that share an account, a CPF, an e-mail address or a phone number share one `per_person`
/// limit. Buyers share a record only if all their details are the same, so a hold keeps the details
/// with which it was made. An entry always has its own record, since anyone can type any address.
#[derive(Clone, Default, PartialEq, Eq, Encode, Decode)]
#[rustfmt::skip]
pub struct Person {
    #[n(0)] pub account: Option<String>,
    #[n(1)] pub name: Option<String>,
    #[n(2)] pub email: Option<String>,
    #[n(3)] pub phone: Option<String>,
    /// Eleven digits.
    #[n(4)] pub cpf: Option<String>,
    #[n(5)] pub locale: Option<String>,
    /// When they asked to be on the waitlist.
    #[n(6)] pub consent_at: Option<Moment>,
    #[n(7)] pub web_push: Option<PushSubscription>,
    #[n(8)] pub fcm_token: Option<String>,
    #[n(9)] pub address: Option<Box<Address>>,
    /// The shop's questions at the checkout, each with its answer.
    #[n(10)] pub answers: Option<Vec<(String, String)>>,
    /// What the host noted about their party.
    #[n(11)] pub note: Option<String>,
}

/// Where an order is sent. A part that was left out is empty.
#[derive(Clone, Default, PartialEq, Eq, Encode, Decode)]
#[rustfmt::skip]
#[expect(missing_debug_implementations, reason = "personal data must not reach a log")]
pub struct Address {
    #[n(0)] pub postal_code: String,
    #[n(1)] pub street: String,
    #[n(2)] pub number: String,
    #[n(3)] pub complement: String,
    #[n(4)] pub district: String,
    #[n(5)] pub city: String,
    #[n(6)] pub state: String,
}

/// A browser's address for push messages, and the keys to encrypt them with.
#[derive(Clone, PartialEq, Eq, Encode, Decode)]
pub struct PushSubscription {
    #[n(0)]
    pub endpoint: String,
    #[cbor(n(1), with = "minicbor::bytes")]
    pub public_key: [u8; 65],
    #[cbor(n(2), with = "minicbor::bytes")]
    pub auth: [u8; 16],
}

/// Shows nothing, so that a stray `{:?}` cannot put personal data in a log.
impl fmt::Debug for Person {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Person").finish_non_exhaustive()
    }
}

impl fmt::Debug for PushSubscription {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("PushSubscription").finish_non_exhaustive()
    }
}

impl Person {
    pub fn reach(&self) -> Reach {
        let addresses = [
            (Medium::Email, self.email.is_some()),
            (Medium::Sms, self.phone.is_some()),
            (Medium::WhatsApp, self.phone.is_some()),
            (Medium::WebPush, self.web_push.is_some()),
            (Medium::Fcm, self.fcm_token.is_some()),
        ];
        addresses.into_iter().filter_map(|(medium, has)| has.then_some(medium)).collect()
    }

    /// The texts that identify the person, most trustworthy first. Stores keep their hashes, so
    /// their form must never change. A shop may give a buyer's phone in any form, so a number
    /// without a country code is read as a number in `country`.
    pub fn identifiers(&self, country: Option<Country>) -> impl Iterator<Item = String> {
        [
            self.account.as_ref().map(|account| format!("account:{account}")),
            self.cpf.as_ref().map(|cpf| format!("cpf:{cpf}")),
            self.email.as_ref().map(|email| format!("email:{}", email.to_lowercase())),
            self.phone.as_ref().map(|phone| format!("phone:{}", compared_digits(phone, country))),
        ]
        .into_iter()
        .flatten()
    }

    /// The account, the e-mail address and the CPF, each as a person of its own.
    pub fn split_details(&self) -> [Option<Self>; 3] {
        let Self { account, email, cpf, .. } = self.clone();
        let details = [
            Self { account, ..Self::default() },
            Self { email, ..Self::default() },
            Self { cpf, ..Self::default() },
        ];
        details.map(|detail| (detail != Self::default()).then_some(detail))
    }

    /// False if the accounts or the CPFs differ, as in a family with one phone.
    pub fn has_no_conflict_with(&self, other: &Self) -> bool {
        let agree = |ours: &Option<String>, theirs: &Option<String>| {
            ours.is_none() || theirs.is_none() || ours == theirs
        };
        agree(&self.account, &other.account) && agree(&self.cpf, &other.cpf)
    }

    /// Whether the details show two different people. A family may share a phone, so a shared phone
    /// with another name or another e-mail address counts as that.
    pub fn is_other_than(&self, other: &Self, country: Option<Country>) -> bool {
        let matches = |detail: fn(&Self) -> &Option<String>| {
            let (ours, theirs) = detail(self).as_ref().zip(detail(other).as_ref())?;
            let [ours, theirs] = [ours, theirs].map(|text| without_accents(text).to_lowercase());
            Some(ours == theirs)
        };
        if let Some(is_same) = matches(|it| &it.cpf).or_else(|| matches(|it| &it.account)) {
            return !is_same;
        }
        let is_same = matches(|it| &it.email).or_else(|| matches(|it| &it.name));
        is_same == Some(false) && self.shares_a_detail_with(other, country)
    }

    pub fn shares_a_detail_with(&self, other: &Self, country: Option<Country>) -> bool {
        let ours = Vec::from_iter(self.identifiers(country));
        other.identifiers(country).any(|theirs| ours.contains(&theirs))
    }

    pub fn or(self, older: Self) -> Self {
        Self {
            account: self.account.or(older.account),
            name: self.name.or(older.name),
            email: self.email.or(older.email),
            phone: self.phone.or(older.phone),
            cpf: self.cpf.or(older.cpf),
            locale: self.locale.or(older.locale),
            address: self.address.or(older.address),
            answers: self.answers.or(older.answers),
            ..older
        }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        minicbor::decode(bytes).unwrap_or_default()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        minicbor::to_vec(self).expect("writing to a vector cannot fail")
    }
}
