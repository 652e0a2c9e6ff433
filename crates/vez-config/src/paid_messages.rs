//! The limits on SMS and WhatsApp messages, for which the shop pays.

use schemars::JsonSchema;
use serde::Deserialize;
use vez_contact::Country;

use crate::Invalid;

/// Limits on SMS and WhatsApp messages.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "PaidMessages", expecting = "keys such as countries")]
pub(crate) struct PaidMessagesSpec {
    /// The countries that paid messages may go to, such as `[BR, PT]`, or `[any]`. Default: the
    /// shop's `country`, or every country if it has none.
    countries: Option<Vec<String>>,
    /// The most that one channel sends in a day to phones that nobody has proved. Offers are not
    /// counted, except calls to parties. Default: `1000`.
    per_day: Option<u32>,
    /// The most that visitors from one network can cause in a day. Default: `20`.
    per_client: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PaidMessages {
    /// `None` allows every country.
    pub countries: Option<Vec<Country>>,
    pub per_day: u32,
    pub per_client: u32,
}

impl PaidMessages {
    pub fn may_go_to(&self, phone: &str) -> bool {
        self.countries.as_ref().is_none_or(|all| all.iter().any(|country| country.has(phone)))
    }
}

impl PaidMessagesSpec {
    pub fn resolve(self, own: Option<Country>) -> Result<PaidMessages, Invalid> {
        let countries = match self.countries {
            Some(codes) if codes == ["any"] => None,
            Some(codes) => {
                let countries: Result<_, _> =
                    codes.iter().map(|code| code.parse::<Country>()).collect();
                Some(countries.map_err(|cause| Invalid::new("countries", cause.0))?)
            }
            None => own.map(|country| vec![country]),
        };
        Ok(PaidMessages {
            countries,
            per_day: self.per_day.unwrap_or(1_000),
            per_client: self.per_client.unwrap_or(20),
        })
    }
}
