//! The keys of Cloudflare Turnstile.

use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use crate::values::{Secret, WebUrl};

/// A widget of Cloudflare Turnstile.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "TurnstileSettings", expecting = "site_key and secret")]
pub struct Turnstile {
    /// The widget's site key.
    pub site_key: Secret,
    /// The widget's secret key.
    pub secret: Secret,
    /// The address of Turnstile. Default: `https://challenges.cloudflare.com`.
    base_url: Option<WebUrl>,
}

impl Turnstile {
    /// Whether the secret is one that Cloudflare publishes for tests. Its widget gives everyone the
    /// same token, and its replies name a host that is not ours.
    pub fn is_for_tests(&self) -> bool {
        let zeros = self
            .secret
            .strip_prefix(['1', '2', '3'])
            .and_then(|rest| rest.strip_prefix('x')?.strip_suffix("AA"));
        zeros.is_some_and(|zeros| zeros.bytes().all(|byte| byte == b'0'))
    }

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
