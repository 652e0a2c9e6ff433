//! The demo's sales: one in Vez's own checkout, one that never runs out, and one that has.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use crate::client::{Client, Error};
use crate::customers::Customers;
use crate::products::SOLD_OUT;
use crate::products::{BY_PIX_KEY, LIVE, PRODUCTS, SIZES};

const PAIRS_PER_SIZE: u64 = 30;

/// In the sold-out sale, this many pairs of each size are sold through Vez and can be cancelled.
const CANCELLABLE: u64 = 3;

const RESTOCK_EVERY: Duration = Duration::from_secs(5);

/// What the shop's catalogue knows of a sale.
pub(crate) fn product(id: &str) -> Value {
    let title = match id {
        LIVE => "Aurora One",
        SOLD_OUT => "Eclipse",
        _ => "Brisa",
    };
    json!({ "id": id, "title": title, "image": format!("/shop/{id}.svg"), "url": format!("/s/{id}") })
}

pub(crate) async fn open(operator: &Client, url: &str) -> Result<(), Error> {
    for id in PRODUCTS {
        let sold = |size: &str| match id {
            SOLD_OUT => PAIRS_PER_SIZE - CANCELLABLE,
            _ if size == SIZES[0] => PAIRS_PER_SIZE,
            _ => 0,
        };
        let item = |size: &str| json!({ "id": size, "stock": PAIRS_PER_SIZE, "sold": sold(size), "price": "899.90" });
        let product = product(id);
        let mut settings = json!({
            "currency": "BRL",
            "title": product["title"],
            "image": product["image"],
            "brand": { "name": "Aurora", "url": url, "logo": "/shop/logo.svg", "color": "#cc420c" },
            "checkout_url": format!("{url}/shop/checkout"),
            "items": SIZES.map(item),
            "line": { "admit_rate": "2/s", "reveal_delay": "3s" },
        });
        if id == BY_PIX_KEY {
            (settings["checkout_url"], settings["shipping"]) = (Value::Null, "25.00".into());
            settings["checkout"] = json!({ "ask": ["address"] });
        }
        operator
            .call::<Value>(Method::PUT, &format!("/v1/admin/sales/{id}"), Some(settings))
            .await?;
    }
    Ok(())
}

/// Keeps something to buy and something to wait for, however long the demo runs.
pub(crate) async fn keep_stocked(operator: &Client, customers: &Customers) {
    loop {
        tokio::time::sleep(RESTOCK_EVERY).await;
        if let Err(error) = restock(operator).await.and(customers.buy_out().await) {
            tracing::warn!(%error, "the demo cannot restock");
        }
    }
}

async fn restock(operator: &Client) -> Result<(), Error> {
    let stats: Value = operator.get(&format!("/v1/admin/sales/{LIVE}/stats")).await?;
    for size in SIZES[1..]
        .iter()
        .filter(|&&size| stats["items"][size]["free"].as_u64() < Some(PAIRS_PER_SIZE / 2))
    {
        operator
            .post::<Value>(
                &format!("/v1/sales/{LIVE}/items/{size}/restock"),
                json!({ "quantity": PAIRS_PER_SIZE }),
            )
            .await?;
    }
    Ok(())
}
