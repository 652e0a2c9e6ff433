//! What the channels that call a provider have in common.

use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64_URL;
use reqwest::Client;
use serde_json::Value;
use url::Url;
use vez_config::{Invalid, Secret};

/// For one attempt, from connecting to the reply.
pub(super) const TIMEOUT: Duration = Duration::from_secs(20);

pub(super) fn client(url: Option<&Url>) -> Result<Client, Invalid> {
    url.map_or_else(|| crate::http::client(TIMEOUT), |url| crate::http::client_for(url, TIMEOUT))
        .map_err(|error| Invalid::new("", format!("cannot set up HTTP: {error}")))
}

pub(super) fn web_url(field: &str, text: &str) -> Result<Url, Invalid> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        Invalid::new(field, "must be a whole URL that starts with https:// or http://")
    })
}

/// A provider's route, under the configured `base_url` or its own. Each segment is escaped.
pub(super) fn api_url(
    base_url: Option<&Secret>,
    default: &str,
    segments: &[&str],
) -> Result<Url, Invalid> {
    let mut url = web_url("base_url", base_url.map_or(default, |url| url))?;
    url.path_segments_mut().expect("a web URL has a path").pop_if_empty().extend(segments);
    Ok(url)
}

pub(super) fn form(fields: &[(&str, &str)]) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

pub(super) const FORM: &str = "application/x-www-form-urlencoded";

/// A JSON Web Token, signed by `sign` under `algorithm`.
pub(super) fn jwt(algorithm: &str, claims: &Value, sign: impl FnOnce(&[u8]) -> Vec<u8>) -> String {
    let header = serde_json::json!({ "typ": "JWT", "alg": algorithm });
    let signed = format!(
        "{}.{}",
        BASE64_URL.encode(header.to_string()),
        BASE64_URL.encode(claims.to_string())
    );
    format!("{signed}.{}", BASE64_URL.encode(sign(signed.as_bytes())))
}

pub(super) fn first_chars(text: &str, most: usize) -> String {
    text.chars().take(most).collect()
}
