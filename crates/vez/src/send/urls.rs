//! The URLs that requests may go to.

use reqwest::Url;

pub fn parse_url(base: Option<&Url>, text: &str) -> Result<Url, String> {
    let url = Url::options()
        .base_url(base)
        .parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "it must start with https:// or http://".to_owned())
}
