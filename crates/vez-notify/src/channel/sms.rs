//! SMS through Twilio's Messages API.

use reqwest::Client;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use url::Url;
use vez_config::{Invalid, channels};
use vez_core::FailureKind;
use vez_dispatch::Verdict;

use super::provider::{FORM, api_url, client, first_chars, form};
use super::tried::{AttemptResult, SendResult};
use crate::Letter;
use crate::http::exchange;

/// Twilio's limits.
const MAX_BODY_CHARS: usize = 1_600;
const MAX_VALIDITY_SECONDS: u64 = 36_000;

pub(super) struct Sms {
    client: Client,
    url: Url,
    spec: channels::Sms,
}

impl Sms {
    pub fn new(spec: &channels::Sms) -> Result<Self, Invalid> {
        let path = ["2010-04-01", "Accounts", &spec.account_sid, "Messages.json"];
        let url = api_url(spec.base_url.as_ref(), "https://api.twilio.com", &path)?;
        Ok(Self { client: client(Some(&url))?, url, spec: spec.clone() })
    }

    pub async fn send(&self, letter: &Letter) -> SendResult {
        let to = letter.to.phone.as_deref().ok_or_else(AttemptResult::no_address)?;
        let text = if self.spec.accents == Some(true) {
            letter.short.clone()
        } else {
            plain(&letter.short)
        };
        let body = format!(
            "{} {}",
            first_chars(&text, MAX_BODY_CHARS.saturating_sub(letter.url.len() + 1)),
            letter.url
        );
        let is_service = self.spec.from.starts_with("MG") && self.spec.from.len() == 34;
        let validity = letter.time_left.as_secs().clamp(1, MAX_VALIDITY_SECONDS).to_string();
        let fields = [
            ("To", to),
            (if is_service { "MessagingServiceSid" } else { "From" }, &self.spec.from),
            ("Body", &body),
            ("ValidityPeriod", &validity),
        ];
        let request = self
            .client
            .post(self.url.clone())
            .basic_auth(&*self.spec.account_sid, Some(&*self.spec.auth_token));
        let answer = exchange(request.header(CONTENT_TYPE, FORM).body(form(&fields))).await?;
        let reply: Value = serde_json::from_str(&answer.body).unwrap_or_default();
        let code = reply["code"].as_u64().and_then(|code| code.try_into().ok());
        let tried = match (answer.status.as_u16(), code) {
            (200..300, _) => AttemptResult::accepted(),
            (_, Some(20429 | 21611)) => {
                AttemptResult::new(Verdict::Throttled, "Twilio asks for a slower pace")
            }
            (_, Some(21211 | 21614)) => {
                AttemptResult::rejected(FailureKind::BadAddress, "the number cannot take an SMS")
            }
            (_, Some(21610)) => {
                AttemptResult::rejected(FailureKind::BadAddress, "the person has opted out")
            }
            (_, Some(21408)) => AttemptResult::refused(
                "the account may not send to that country; see Twilio's geographic permissions",
            ),
            (_, Some(21608)) => {
                AttemptResult::refused("a trial account sends only to verified numbers")
            }
            (_, Some(21612)) => {
                AttemptResult::refused("`from` cannot send to that number's country or carrier")
            }
            (_, Some(20005)) => AttemptResult::misconfigured("the Twilio account is not active"),
            (_, Some(20003 | 20404)) => {
                AttemptResult::misconfigured("Twilio refused account_sid and auth_token")
            }
            (_, Some(21212 | 21603 | 21606 | 21659 | 21660 | 21701)) => {
                AttemptResult::misconfigured("`from` is not a sender of this account")
            }
            (500..=502 | 504.., _) => AttemptResult::new(
                Verdict::Unknown,
                "Twilio failed, and may or may not have taken the message",
            ),
            _ => AttemptResult::by_status(&answer),
        };
        Ok(tried.with_answer(answer, code))
    }
}

/// Removes accents and curly quotes: one non-GSM character cuts segments from 160 characters to 70.
fn plain(text: &str) -> String {
    vez_contact::without_accents(text)
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"")
        .replace(['–', '—'], "-")
}
