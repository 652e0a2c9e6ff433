//! What differs between two versions of a sale's settings.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::Value;
use vez_journal::Settings;

use crate::books::Books;

/// Lists changes such as `line.max_active: 200 → 50`. Stock is compared with its current value.
pub(crate) fn changes(books: &Books, new: &Settings) -> Vec<String> {
    let (mut old, mut found) = (books.settings.clone(), Vec::new());
    books.stock.bring_up_to_date(&mut old.items);
    let tree = |settings: &Settings| {
        let mut tree = serde_json::to_value(settings).unwrap_or_default();
        tree["items"] = settings
            .items
            .iter()
            .map(|item| {
                (item.id.clone(), serde_json::json!({ "stock": item.stock, "sold": item.sold, "price": item.price.map(|price| price.to_string()) }))
            })
            .collect();
        tree["quotas"] = settings
            .quotas
            .iter()
            .map(|quota| (quota.id.clone(), serde_json::json!(quota)))
            .collect();
        tree
    };
    compare("", &tree(&old), &tree(new), &mut found);
    found
}

fn compare(path: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(before), Value::Object(after))
            if !path.ends_with("_rate") && !path.ends_with("_hours") =>
        {
            for key in BTreeSet::from_iter(before.keys().chain(after.keys())) {
                compare(
                    format!("{path}.{key}").trim_start_matches('.'),
                    &old[key],
                    &new[key],
                    found,
                );
            }
        }
        _ => found.push(format!("{path}: {} → {}", display(path, old), display(path, new))),
    }
}

/// Formats a value roughly as it would be written in the configuration file.
fn display(path: &str, value: &Value) -> String {
    let span = |ms: u64| {
        if ms.is_multiple_of(1_000) { format!("{}s", ms / 1_000) } else { format!("{ms}ms") }
    };
    let rate = value.get("rate").unwrap_or(value);
    if let Some((from, to)) = value["from"].as_u64().zip(value["to"].as_u64()) {
        return format!("{:02}:{:02}-{:02}:{:02}", from / 60, from % 60, to / 60, to % 60);
    }
    let is_span = ["_time", "_delay", "_after", "_ttl", "_grace", "_memory", "retention"]
        .iter()
        .any(|end| path.ends_with(end));
    match (value.as_u64(), rate["per"].as_u64()) {
        (_, Some(per)) => format!("{}/{}", rate["count"], span(per)),
        (Some(ms), _) if is_span => span(ms),
        (Some(ms), _) if path.ends_with("_at") => {
            Timestamp::from_millisecond(ms.cast_signed()).unwrap_or_default().to_string()
        }
        _ => value.get("type").unwrap_or(value).to_string(),
    }
}
