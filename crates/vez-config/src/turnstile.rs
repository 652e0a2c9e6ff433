//! The keys of Cloudflare Turnstile.

use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use crate::values::{Secret, WebUrl};

/// A widget of Cloudflare Turnstile.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "TurnstileSettings", expecting = "site_key and secret")]
pub struct Turnstile {
    pub site_key: Secret,
    pub secret: Secret,
    /// Default: https://challenges.cloudflare.com.
    base_url: Option<WebUrl>,
}

impl Turnstile {
    /// The URL of one of Turnstile's files or routes.
    pub fn url(&self, name: &str) -> Url {
        let base = self
            .base_url
            .as_ref()
            .map_or("https://challenges.cloudflare.com", |url| url.0.as_str());
        let url = format!("{}/turnstile/v0/{name}", base.trim_end_matches('/'));
        Url::parse(&url).expect("a URL with more path is a URL")
    }
}
