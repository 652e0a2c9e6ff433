//! Webhooks, as <https://www.standardwebhooks.com> describes them.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD as BASE64;
use reqwest::Client;
use reqwest::header::CONTENT_TYPE;
use ring::hmac;
use url::Url;
use vez_config::{Invalid, channels};
use vez_dispatch::Verdict;

use super::provider::{client, web_url};
use super::tried::{AttemptResult, SendResult};
use crate::http::exchange;

const PREFIX: &str = "whsec_";

/// A shorter secret could be guessed from a signed message.
const MIN_SECRET_BYTES: usize = 16;

pub fn new_webhook_secret() -> String {
    format!("{PREFIX}{}", BASE64.encode(vez_engine::random_bytes::<32>()))
}

pub(super) struct Webhook {
    client: Client,
    url: Url,
    /// The receiver accepts a message if it knows any of them.
    keys: Vec<hmac::Key>,
}

impl Webhook {
    pub fn new(spec: &channels::Webhook) -> Result<Self, Invalid> {
        let secrets =
            [("secret", Some(&spec.secret)), ("previous_secret", spec.previous_secret.as_ref())];
        let keys = secrets.into_iter().filter_map(|(field, secret)| Some(key_from(field, secret?)));
        let (keys, url) = (keys.collect::<Result<_, _>>()?, web_url("url", &spec.url)?);
        Ok(Self { client: client(Some(&url))?, url, keys })
    }

    pub async fn send(&self, id: &str, json: &str) -> SendResult {
        let timestamp = jiff::Timestamp::now().as_second();
        let signed = format!("{id}.{timestamp}.{json}");
        let sign = |key| format!("v1,{}", BASE64.encode(hmac::sign(key, signed.as_bytes())));
        let request = self
            .client
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", Vec::from_iter(self.keys.iter().map(sign)).join(" "));
        let answer = exchange(request.body(json.to_owned())).await?;
        let tried = match answer.status.as_u16() {
            410 => AttemptResult {
                disables: true,
                ..AttemptResult::misconfigured(
                    "the endpoint answered 410, so nothing more goes to it until a reload or restart",
                )
            },
            _ if answer.is_throttle() => AttemptResult::by_status(&answer),
            // A bad deployment can cause any status for a while, so every one is retried.
            401 | 403 => AttemptResult::new(
                Verdict::Failed,
                "the endpoint refused the request; check that both sides have the same secret",
            ),
            404 | 405 => AttemptResult::new(Verdict::Failed, "nothing takes a POST at that URL"),
            _ => AttemptResult::by_status(&answer),
        };
        Ok(tried.with_answer(answer, None))
    }
}

fn key_from(field: &str, secret: &str) -> Result<hmac::Key, Invalid> {
    let secret = BASE64.decode(secret.strip_prefix(PREFIX).unwrap_or(secret)).ok();
    let secret = secret.filter(|secret| secret.len() >= MIN_SECRET_BYTES).ok_or_else(|| {
        Invalid::new(field, format!("must be {PREFIX} and at least {MIN_SECRET_BYTES} bytes in base64; `vez channel keys` makes one"))
    })?;
    Ok(hmac::Key::new(hmac::HMAC_SHA256, &secret))
}
