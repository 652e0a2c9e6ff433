//! Template messages through the WhatsApp Cloud API.

use reqwest::Client;
use serde_json::{Value, json};
use url::Url;
use vez_config::channels::{self, Parameter, Template};
use vez_config::{Invalid, TopicName};
use vez_core::{FailureKind, Topic};
use vez_dispatch::Verdict;

use super::provider::{api_url, client, first_chars};
use super::tried::{AttemptResult, SendResult};
use crate::Letter;
use crate::http::exchange;

/// A template's whole body is limited to 1,024 characters, so each parameter must be short.
const MAX_PARAMETER_CHARS: usize = 200;

pub(super) struct WhatsApp {
    client: Client,
    url: Url,
    spec: channels::WhatsApp,
}

impl WhatsApp {
    pub fn new(spec: &channels::WhatsApp) -> Result<Self, Invalid> {
        let path = [spec.version.as_deref().unwrap_or("v25.0"), &spec.phone_number_id, "messages"];
        let url = api_url(spec.base_url.as_ref(), "https://graph.facebook.com", &path)?;
        Ok(Self { client: client(Some(&url))?, url, spec: spec.clone() })
    }

    pub async fn send(&self, letter: &Letter) -> SendResult {
        let to = letter.to.phone.as_deref().ok_or_else(AttemptResult::no_address)?;
        // Only approved templates can be sent, so a test message uses one of them.
        let templates = &self.spec.templates;
        let template = templates.get(&TopicName(letter.topic.unwrap_or(Topic::OfferMade)));
        let template = template.or(templates.values().next().filter(|_| letter.topic.is_none()));
        let template = template.ok_or_else(|| {
            AttemptResult::rejected(FailureKind::Rejected, "this type of notice has no template")
        })?;
        let body = json!({
            "messaging_product": "whatsapp",
            "to": to,
            "type": "template",
            "template": { "name": template.name, "language": { "code": self.language(letter) }, "components": components(template, letter) },
        });
        let answer = exchange(
            self.client.post(self.url.clone()).bearer_auth(&*self.spec.access_token).json(&body),
        )
        .await?;
        let reply: Value = serde_json::from_str(&answer.body).unwrap_or_default();
        let code = reply["error"]["code"].as_u64().and_then(|code| code.try_into().ok());
        let tried = match (answer.status.as_u16(), code) {
            (200..300, _) => AttemptResult::accepted(),
            (_, Some(4 | 80007 | 130429)) => {
                AttemptResult::new(Verdict::Throttled, "WhatsApp asks for a slower pace")
            }
            (_, Some(131056)) => AttemptResult::new(
                Verdict::Postponed,
                "too many messages have gone to this one person just now",
            ),
            (_, Some(2 | 131016 | 131057)) => {
                AttemptResult::new(Verdict::Failed, "WhatsApp is unavailable for now")
            }
            (_, Some(131021 | 131026 | 131050)) => AttemptResult::rejected(
                FailureKind::BadAddress,
                "WhatsApp will not deliver to this number",
            ),
            (_, Some(131049)) => AttemptResult::refused(
                "Meta held back a marketing template; use a utility template",
            ),
            (_, Some(131030)) => {
                AttemptResult::refused("a test number sends only to the recipients on its list")
            }
            // The other templates may be correct, so this error does not block the channel.
            (_, Some(132000..133000)) => AttemptResult::refused(
                "the template's name, language or parameters are not as approved",
            ),
            (_, Some(0 | 3 | 10 | 190 | 200..300)) => AttemptResult::misconfigured(
                "access_token was refused, has expired or lacks a permission",
            ),
            (_, Some(100)) if reply["error"]["error_subcode"] == 33 => {
                AttemptResult::misconfigured(
                    "phone_number_id does not exist, or access_token may not use it",
                )
            }
            (_, Some(33 | 133010)) => {
                AttemptResult::misconfigured("phone_number_id is not a registered number")
            }
            (_, Some(100)) => AttemptResult::refused("a parameter was refused; check the template"),
            (_, Some(368 | 131031 | 131042 | 131048)) => {
                AttemptResult::misconfigured("the account is restricted; see WhatsApp Manager")
            }
            (_, Some(1 | 131000)) | (500..=502 | 504.., _) => AttemptResult::new(
                Verdict::Unknown,
                "WhatsApp failed, and may or may not have taken the message",
            ),
            _ => AttemptResult::by_status(&answer),
        };
        Ok(tried.with_answer(answer, code))
    }

    fn language(&self, letter: &Letter) -> &str {
        let codes = self.spec.languages.as_deref().unwrap_or_default();
        let own = codes.iter().find(|code| code.starts_with(&letter.language.code()[..2]));
        own.or(codes.first()).map_or("pt_BR", String::as_str)
    }
}

fn components(template: &Template, letter: &Letter) -> Vec<Value> {
    let text = |text: &str| json!({ "type": "text", "text": text });
    let parameters: Vec<Value> = template
        .parameters
        .iter()
        .flatten()
        .map(|&parameter| text(&value(parameter, letter)))
        .collect();
    let body =
        (!parameters.is_empty()).then(|| json!({ "type": "body", "parameters": parameters }));
    let suffix = letter.url.rsplit('/').next().unwrap_or_default();
    let button =
        json!({ "type": "button", "sub_type": "url", "index": "0", "parameters": [text(suffix)] });
    body.into_iter().chain((template.button == Some(true)).then_some(button)).collect()
}

/// WhatsApp refuses a parameter that is empty or has line breaks or runs of spaces.
fn value(parameter: Parameter, letter: &Letter) -> String {
    let text = match parameter {
        Parameter::Url => return letter.url.clone(),
        Parameter::Shop => Some(letter.shop.clone()),
        Parameter::Sale => Some(letter.sale.clone()),
        Parameter::Item => Some(letter.item.clone()),
        Parameter::Quantity => Some(letter.quantity.to_string()),
        Parameter::Position => letter.position.map(|position| position.to_string()),
        Parameter::Minutes => Some(letter.minutes.to_string()),
        Parameter::Deadline => letter.deadline.clone(),
    };
    text.map_or_else(
        || "-".to_owned(),
        |text| {
            first_chars(&text.split_whitespace().collect::<Vec<_>>().join(" "), MAX_PARAMETER_CHARS)
        },
    )
}
