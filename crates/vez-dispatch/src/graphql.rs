//! GraphQL answers 200 even if it did nothing, and lists the errors in the body.

use serde_json::{Map, Value};

/// The codes with which Shopify, GitHub and others ask for a slower pace.
const THROTTLES: [&str; 4] = ["THROTTLED", "RATE_LIMITED", "RATELIMITED", "TOO_MANY_REQUESTS"];

pub(crate) enum Errors {
    Throttled,
    Other,
}

/// `None` unless the body is a GraphQL response that has errors and no data. With any data, a part
/// of the request was carried out, so it must not be sent again.
pub(crate) fn errors(body: &str) -> Option<Errors> {
    let response: Map<String, Value> =
        serde_json::from_str(body.contains("\"errors\"").then_some(body)?).ok()?;
    let errors = response.get("errors")?.as_array().filter(|errors| !errors.is_empty())?;
    let is_graphql =
        response.keys().all(|key| matches!(key.as_str(), "data" | "errors" | "extensions"));
    let has_data = match response.get("data") {
        None | Some(Value::Null) => false,
        Some(Value::Object(fields)) => !fields.values().all(Value::is_null),
        Some(_) => true,
    };
    let is_throttle = |error: &Value| {
        let mut codes =
            [&error["extensions"]["code"], &error["type"]].into_iter().filter_map(Value::as_str);
        codes.any(|code| THROTTLES.iter().any(|known| known.eq_ignore_ascii_case(code)))
    };
    (is_graphql && !has_data)
        .then(|| if errors.iter().any(is_throttle) { Errors::Throttled } else { Errors::Other })
}
