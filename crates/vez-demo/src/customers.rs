//! The buyers of the sold-out sale. One of them cancels whenever someone joins the waitlist.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::{Client, Error};
use crate::products::{SIZES, SOLD_OUT};

/// Gives the visitor time to see their position on the waitlist first.
const CANCEL_AFTER: Duration = Duration::from_secs(8);

#[derive(Clone, Debug)]
pub(crate) struct Customers {
    shop: Client,
    /// The size and the hold of each purchase.
    purchases: Arc<Mutex<Vec<(&'static str, String)>>>,
}

impl Customers {
    pub fn new(shop: Client) -> Self {
        Self { shop, purchases: Arc::default() }
    }

    /// Buys what is free. Vez refuses whatever someone in line or on the waitlist could take.
    pub async fn buy_out(&self) -> Result<(), Error> {
        for size in SIZES {
            let (path, order) =
                (format!("/v1/sales/{SOLD_OUT}/holds"), json!({ "items": { size: 1 } }));
            loop {
                let hold: Value = match self.shop.post(&path, order.clone()).await {
                    Err(error) if error.code() == "out_of_stock" => break,
                    hold => hold?,
                };
                let id = hold["id"].as_str().unwrap_or_default();
                self.shop
                    .post::<Value>(&format!("/v1/holds/{id}/confirm"), json!({ "payment": "pix" }))
                    .await?;
                self.purchases().push((size, id.to_owned()));
            }
        }
        Ok(())
    }

    pub fn cancel_soon(&self, entry: &Value) {
        let (customers, entry) = (self.clone(), entry.clone());
        tokio::spawn(async move {
            tokio::time::sleep(CANCEL_AFTER).await;
            if let Err(error) = customers.cancel(&entry).await {
                tracing::warn!(%error, "the demo cannot free a pair");
            }
        });
    }

    /// Cancels a purchase of the wanted size. If there is none, restocks one pair instead.
    async fn cancel(&self, entry: &Value) -> Result<Value, Error> {
        let (sale, size) = (
            entry["sale"].as_str().unwrap_or_default(),
            entry["wants"][0].as_str().unwrap_or_default(),
        );
        let purchase = self
            .purchases()
            .extract_if(.., |(bought, _)| sale == SOLD_OUT && *bought == size)
            .next();
        match purchase {
            Some((_, hold)) => self.shop.post(&format!("/v1/holds/{hold}/cancel"), json!({})).await,
            None => {
                self.shop
                    .post(
                        &format!("/v1/sales/{sale}/items/{size}/restock"),
                        json!({ "quantity": 1 }),
                    )
                    .await
            }
        }
    }

    fn purchases(&self) -> MutexGuard<'_, Vec<(&'static str, String)>> {
        self.purchases.lock().expect("no holder panics")
    }
}
