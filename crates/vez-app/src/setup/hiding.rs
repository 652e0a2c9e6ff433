//! Which of a connection's settings may be shown again.

use serde_json::Value;
use url::Url;

/// Any other key is hidden, so a new setting is secret until it is listed here.
const SHOWN: [&str; 25] = [
    "accents",
    "account_sid",
    "base_url",
    "brokers",
    "city",
    "exchange",
    "extra_origins",
    "from",
    "key",
    "languages",
    "mechanism",
    "name",
    "only",
    "phone_number_id",
    "public_key",
    "queue",
    "rate",
    "reply_to",
    "subject",
    "templates",
    "tls",
    "topic",
    "username",
    "version",
    "url",
];

pub(super) fn without_secrets(settings: Value) -> Value {
    let Value::Object(fields) = settings else { return settings };
    let shown = fields.into_iter().filter_map(|(key, value)| {
        let value = match (key.as_str(), value) {
            ("url" | "base_url", value) => without_credentials(value.as_str()?)?.into(),
            (key, value) if SHOWN.contains(&key) => value,
            (_, value @ Value::Object(_)) => without_secrets(value),
            _ => return None,
        };
        Some((key, value))
    });
    shown.collect()
}

fn without_credentials(url: &str) -> Option<String> {
    let mut url = Url::parse(url).ok()?;
    url.set_password(None).and(url.set_username("")).ok()?;
    // The path of a webhook is often its password. Of a query, only the choice of TLS is no secret.
    if url.scheme().starts_with("http") {
        return Some(url.origin().ascii_serialization());
    }
    let tls =
        url.query_pairs().find(|(name, _)| name == "tls").map(|(_, value)| format!("tls={value}"));
    url.set_query(tls.as_deref());
    url.set_fragment(None);
    Some(url.into())
}
