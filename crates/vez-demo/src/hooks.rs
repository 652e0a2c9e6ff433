//! The shop's side of webhooks: checking who sent one, and acting on it once.
//!
//! A real shop would ship, refund, or pass a message on. This one shows them in an inbox.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::{get, post};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD as BASE64;
use jiff::Timestamp;
use ring::hmac;
use serde_json::{Value, json};

use crate::customers::Customers;
use crate::pages::Pages;

/// An older webhook could be a replay.
const TOLERANCE_SECONDS: u64 = 5 * 60;

const MAX_NOTES: usize = 50;

#[derive(Debug)]
struct Inbox {
    key: hmac::Key,
    customers: Customers,
    /// Newest first.
    notes: Mutex<VecDeque<Value>>,
}

pub(crate) fn router(secret: &str, customers: Customers) -> Router {
    let secret = BASE64.decode(secret.trim_start_matches("whsec_")).expect("the secret is base64");
    let inbox = Inbox {
        key: hmac::Key::new(hmac::HMAC_SHA256, &secret),
        customers,
        notes: Mutex::default(),
    };
    Router::new()
        .route("/shop/hooks", post(receive))
        .route("/shop/inbox", get(show))
        .with_state(Arc::new(inbox))
}

async fn receive(State(inbox): State<Arc<Inbox>>, headers: HeaderMap, body: String) -> StatusCode {
    let Some(id) = inbox.verified_id(&headers, &body) else { return StatusCode::UNAUTHORIZED };
    let (event, mut notes) =
        (serde_json::from_str::<Value>(&body).unwrap_or_default(), inbox.notes());
    // A webhook may come twice, under one id.
    if notes.iter().all(|note| note["id"] != id) {
        if event["type"] == "entry.joined" {
            inbox.customers.cancel_soon(&event["data"]["entry"]);
        }
        notes.truncate(MAX_NOTES - 1);
        notes.push_front(note(id, &event));
    }
    StatusCode::NO_CONTENT
}

async fn show(State(inbox): State<Arc<Inbox>>, pages: Pages) -> Response {
    pages.render("inbox.html", json!({ "notes": *inbox.notes() }))
}

impl Inbox {
    /// Verifies the signature as in <https://www.standardwebhooks.com>. Its libraries can do this.
    fn verified_id<'a>(&self, headers: &'a HeaderMap, body: &str) -> Option<&'a str> {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let (id, timestamp) = (header("webhook-id")?, header("webhook-timestamp")?);
        let is_recent =
            Timestamp::now().as_second().abs_diff(timestamp.parse().ok()?) <= TOLERANCE_SECONDS;
        let signed = format!("{id}.{timestamp}.{body}");
        let mut signatures = header("webhook-signature")?
            .split(' ')
            .filter_map(|text| BASE64.decode(text.strip_prefix("v1,")?).ok());
        (is_recent
            && signatures
                .any(|signature| hmac::verify(&self.key, signed.as_bytes(), &signature).is_ok()))
        .then_some(id)
    }

    fn notes(&self) -> MutexGuard<'_, VecDeque<Value>> {
        self.notes.lock().expect("no holder panics")
    }
}

fn note(id: &str, event: &Value) -> Value {
    let (data, entry) = (&event["data"], &event["data"]["entry"]);
    let time = Timestamp::now()
        .in_tz("America/Sao_Paulo")
        .map(|now| now.strftime("%H:%M:%S").to_string())
        .ok();
    let Some(text) = data["message"]["text"].as_str() else {
        let item = data["items"].as_object().and_then(|items| items.keys().next());
        return json!({ "id": id, "kind": "event", "type": event["type"], "time": time, "item": item });
    };
    let url = data["url"].as_str().unwrap_or_default();
    json!({
        "id": id,
        "kind": "message",
        "type": event["type"],
        "time": time,
        "to": entry["email"].as_str().or(entry["phone"].as_str()).or(data["hold"]["buyer"]["email"].as_str()),
        "subject": data["message"]["subject"],
        "paragraphs": Vec::from_iter(text.split("\n\n").take_while(|paragraph| !paragraph.contains(url))),
        "url": url,
    })
}
