//! Simulated visitors. They use the API as a shop's own app would.

use std::time::Duration;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::client::{Client, Error};
use crate::products::LIVE;

/// At the demo's two turns a second, this gives a wait of about twenty seconds.
const LINE_LENGTH: u64 = 40;

/// Bounds the crowd if the line stops, such as when the sale is paused.
const MAX_VISITORS: usize = 200;

const ARRIVALS_EVERY: Duration = Duration::from_millis(500);

/// The fields of Vez's Place that these visitors use.
#[derive(Deserialize)]
struct Place {
    token: Option<String>,
    state: String,
    poll_after_ms: Option<u64>,
    choices: Option<Vec<Choice>>,
    wants: Vec<String>,
}

#[derive(Deserialize)]
struct Choice {
    id: String,
    available: bool,
}

impl Place {
    fn any_available(&self) -> Option<&str> {
        let available: Vec<&Choice> =
            self.choices.iter().flatten().filter(|choice| choice.available).collect();
        fastrand::choice(available).map(|choice| choice.id.as_str())
    }
}

pub(crate) async fn run(vez: &Client, shop: &Client) {
    let mut visitors = JoinSet::new();
    loop {
        let sale: Value = vez.get(&format!("/v1/sales/{LIVE}")).await.unwrap_or_default();
        for _ in sale["waiting"].as_u64().unwrap_or(LINE_LENGTH)..LINE_LENGTH {
            if visitors.len() < MAX_VISITORS {
                visitors.spawn(visit(vez.clone(), shop.clone()));
            }
        }
        sleep(ARRIVALS_EVERY).await;
        while let Some(visit) = visitors.try_join_next() {
            if let Ok(Err(error)) = visit {
                tracing::warn!(%error, "a simulated visitor gave up");
            }
        }
    }
}

async fn visit(vez: Client, shop: Client) -> Result<(), Error> {
    let path = format!("/v1/sales/{LIVE}/place");
    let mut place: Place = vez.post(&path, json!({})).await?;
    let me = vez.with_key(place.token.as_deref().unwrap_or_default());
    while place.state != "choosing" {
        let Some(wait) = place.poll_after_ms else { return Ok(()) };
        if let Some(size) = place.any_available().filter(|_| place.wants.is_empty()) {
            me.call::<Value>(
                Method::PUT,
                &format!("{path}/wants"),
                Some(json!({ "wants": [size] })),
            )
            .await?;
        }
        sleep(Duration::from_millis(wait)).await;
        place = me.get(&path).await?;
    }

    sleep(Duration::from_millis(fastrand::u64(1_000..4_000))).await;
    let size = place.wants.first().map(String::as_str).or_else(|| place.any_available());
    let Some(size) = size.filter(|_| fastrand::bool()) else {
        return me.call::<Value>(Method::DELETE, &path, None).await.map(drop);
    };
    let hold: Value = me.post(&format!("{path}/hold"), json!({ "items": { size: 1 } })).await?;

    // One in ten walks away from the checkout, and their hold lapses.
    if fastrand::u8(..10) > 0 {
        let hold = format!("/v1/holds/{}", hold["id"].as_str().unwrap_or_default());
        shop.post::<Value>(&format!("{hold}/start-payment"), json!({})).await?;
        sleep(Duration::from_millis(fastrand::u64(2_000..8_000))).await;
        shop.post::<Value>(
            &format!("{hold}/confirm"),
            json!({ "payment": format!("pix-{}", fastrand::u64(..)) }),
        )
        .await?;
    }
    Ok(())
}
