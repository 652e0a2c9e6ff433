//! Calls to a provider's HTTP API.

use std::time::Duration;

use reqwest::{Client, Method, RequestBuilder};
use ring::hmac;
use serde_json::Value;
use url::Url;
use vez_config::{Invalid, Secret};
use vez_dispatch::Verdict;
use vez_notify::http::{client_for, exchange};

use crate::PayError;

/// For one call, from connecting to the reply.
const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug)]
pub(crate) struct Api {
    client: Client,
    base: Url,
    token: Secret,
}

impl Api {
    pub fn new(base_url: Option<&Secret>, default: &str, token: &Secret) -> Result<Self, Invalid> {
        let base = Url::parse(base_url.map_or(default, |url| url)).ok().filter(is_web_url);
        let base = base.ok_or_else(|| {
            Invalid::new("base_url", "must be a whole URL that starts with https:// or http://")
        })?;
        let client = client_for(&base, TIMEOUT)
            .map_err(|error| Invalid::new("", format!("cannot set up HTTP: {error}")))?;
        Ok(Self { client, base, token: token.clone() })
    }

    /// Each segment of the path is escaped.
    pub fn request(&self, method: Method, path: &[&str], query: &[(&str, &str)]) -> RequestBuilder {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("a web URL has a path").pop_if_empty().extend(path);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        self.client.request(method, url).bearer_auth(&*self.token)
    }
}

/// Sends the request, and returns its JSON. `busy` are the statuses with which this provider says
/// that the same call is still running.
pub(crate) async fn call(request: RequestBuilder, busy: &[u16]) -> Result<Value, PayError> {
    let answer =
        exchange(request).await.map_err(|failed| PayError::new(failed.verdict, failed.cause))?;
    let status = answer.status.as_u16();
    let (verdict, what) = match (status, Verdict::of_status(status, &answer.hints)) {
        (200..300, _) => {
            return serde_json::from_str(&answer.body).map_err(|_| PayError::unreadable());
        }
        (401 | 403, _) if !answer.is_throttle() => {
            (Verdict::Unreachable, "refused the credentials")
        }
        (300..=399, _) => (Verdict::Unreachable, "redirects; check base_url"),
        // Stripe stores a failure under its idempotency key, so a repeat cannot succeed.
        (500.., _) if answer.headers.contains_key("idempotent-replayed") => {
            (Verdict::Rejected, "has failed for good")
        }
        _ if busy.contains(&status) => (Verdict::Postponed, "is still working on this"),
        (_, Verdict::Rejected) => (Verdict::Rejected, "refused the request"),
        (_, verdict) => (verdict, "is busy or failing"),
    };
    let cause = format!("the provider {what} ({status})");
    Err(PayError { verdict, hints: Box::new(answer.hints), cause, detail: answer.body })
}

/// Whether the hexadecimal `signature` is the HMAC-SHA256 of `message`.
pub(crate) fn is_signed(secret: &Secret, message: &[u8], signature: &str) -> bool {
    let key = hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes());
    hex::decode(signature).is_ok_and(|tag| hmac::verify(&key, message, &tag).is_ok())
}

/// An address that is safe to put in a link.
pub(crate) fn page_url(value: &Value) -> Option<String> {
    Url::parse(value.as_str()?).ok().filter(is_web_url).map(Into::into)
}

fn is_web_url(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}
