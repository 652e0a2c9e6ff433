//! Mercado Pago's Orders API: Pix, and cards on its own page.

use async_trait::async_trait;
use http::header::CONTENT_LENGTH;
use reqwest::{Method, RequestBuilder};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use vez_config::{Invalid, Secret, payments};
use vez_core::{Amount, ChargeState, Currency, Price, Way};

use crate::api::{Api, call, is_signed, page_url};
use crate::{Instructions, NewCharge, PayError, Provider, Reading, Refund, Webhook};

/// Vez cancels an order when its hold ends. This is for when Vez cannot.
const EXPIRES_AFTER: &str = "P1D";
const LOCKED: [u16; 1] = [423];

#[derive(Debug)]
pub(crate) struct MercadoPago {
    api: Api,
    webhook_secret: Secret,
}

impl MercadoPago {
    pub fn new(spec: &payments::MercadoPago) -> Result<Self, Invalid> {
        let api =
            Api::new(spec.base_url.as_ref(), "https://api.mercadopago.com", &spec.access_token)?;
        Ok(Self { api, webhook_secret: spec.webhook_secret.clone() })
    }

    /// The provider's keys must be UUIDs, so `key` is hashed into one.
    fn post(&self, path: &[&str], key: &str) -> RequestBuilder {
        let hash =
            *digest(&SHA256, key.as_bytes()).as_ref().first_chunk().expect("it has 32 bytes");
        let key = uuid::Builder::from_random_bytes(hash).into_uuid();
        self.api.request(Method::POST, path, &[]).header("X-Idempotency-Key", key.to_string())
    }

    async fn order(&self, id: &str) -> Result<Value, PayError> {
        call(self.api.request(Method::GET, &["v1", "orders", id], &[]), &LOCKED).await
    }
}

#[async_trait]
impl Provider for MercadoPago {
    async fn create(&self, charge: &NewCharge<'_>) -> Result<Reading, PayError> {
        let amount = charge.currency.decimal(charge.amount);
        let mut order = json!({
            "type": "online",
            "total_amount": amount,
            "external_reference": charge.reference,
            "description": charge.description,
            "payer": { "email": charge.payer.email },
        });
        if charge.way == Way::Card {
            let back = charge.return_url;
            order["processing_mode"] = "manual".into();
            order["expiration_time"] = EXPIRES_AFTER.into();
            order["items"] =
                json!([{ "title": charge.description, "quantity": 1, "unit_price": amount }]);
            // A boleto takes days, which no hold lasts.
            order["config"] = json!({
                "online": { "success_url": back, "failure_url": back, "pending_url": back, "auto_return": "approved" },
                "payment_method": { "not_allowed_types": ["ticket"] },
            });
        } else {
            let pix = json!({ "id": "pix", "type": "bank_transfer" });
            order["processing_mode"] = "automatic".into();
            order["transactions"] = json!({ "payments": [{ "amount": amount, "expiration_time": EXPIRES_AFTER, "payment_method": pix }] });
        }
        reading(&call(self.post(&["v1", "orders"], charge.reference).json(&order), &LOCKED).await?)
    }

    async fn test(&self) -> Result<String, PayError> {
        let methods =
            call(self.api.request(Method::GET, &["v1", "payment_methods"], &[]), &[]).await?;
        let has_pix = methods.as_array().into_iter().flatten().any(|method| method["id"] == "pix");
        let pix = if has_pix { "takes Pix" } else { "does not take Pix; register a Pix key in it" };
        Ok(format!("the access token works, and the account {pix}."))
    }

    async fn read(&self, id: &str) -> Result<Reading, PayError> {
        reading(&self.order(id).await?)
    }

    async fn cancel(&self, id: &str) -> Result<(), PayError> {
        call(
            self.post(&["v1", "orders", id, "cancel"], &format!("cancel-{id}"))
                .header(CONTENT_LENGTH, 0),
            &LOCKED,
        )
        .await
        .map(drop)
    }

    async fn refund(&self, refund: &Refund<'_>) -> Result<(), PayError> {
        let order = self.order(refund.id).await?;
        let paid = reading(&order)?.amount;
        let mut body = json!({});
        if let Some((amount, currency)) = refund.amount.filter(|&(amount, _)| amount != paid) {
            let payment = list(&order, "payments").find(|payment| payment["status"] == "processed");
            let id = &payment.ok_or_else(PayError::unreadable)?["id"];
            body = json!({ "transactions": [{ "id": id, "amount": currency.decimal(amount) }] });
        }
        call(self.post(&["v1", "orders", refund.id, "refund"], refund.key).json(&body), &LOCKED)
            .await
            .map(drop)
    }

    /// The signature covers the order's id, and not the body. Its time is not checked: the docs
    /// disagree on its unit, and a repeated webhook only makes Vez read the order again.
    async fn charge_in(&self, webhook: &Webhook<'_>) -> Result<Option<String>, PayError> {
        let body: Value = serde_json::from_slice(webhook.body).unwrap_or_default();
        let in_query = |name: &str| {
            url::form_urlencoded::parse(webhook.query.as_bytes())
                .find(|(key, _)| key == name)
                .map(|(_, value)| value)
        };
        let id = in_query("data.id")
            .or_else(|| body["data"]["id"].as_str().map(Into::into))
            .unwrap_or_default();
        let time = webhook.parts("x-signature", "ts").next().unwrap_or_default();
        let signs = |id: &str| {
            let parts = [("id", id), ("request-id", webhook.header("x-request-id")), ("ts", time)];
            let message: String = parts
                .iter()
                .filter(|(_, value)| !value.is_empty())
                .map(|(name, value)| format!("{name}:{value};"))
                .collect();
            webhook
                .parts("x-signature", "v1")
                .any(|signature| is_signed(&self.webhook_secret, message.as_bytes(), signature))
        };
        // The docs also disagree on whether the id is signed in lower case.
        if !signs(&id) && !signs(&id.to_lowercase()) {
            return Err(PayError::bad_signature());
        }
        let kind = in_query("type").or_else(|| body["type"].as_str().map(Into::into));
        Ok((!id.is_empty() && kind.is_none_or(|kind| kind == "order")).then(|| id.into_owned()))
    }
}

fn reading(order: &Value) -> Result<Reading, PayError> {
    let text = |name: &str| order[name].as_str().unwrap_or_default();
    let currency = currency_of(order);
    let amount = |value: &Value| {
        Some(currency.unwrap_or(Currency::BRL).amount(Price::from_decimal(value.as_str()?)?))
    };
    let says = |word: &str| text("status") == word || text("status_detail") == word;
    // A refunded order can stay `processed`, so the detail decides.
    let is_accredited = text("status") == "processed" && text("status_detail") == "accredited";
    let was_paid =
        is_accredited || ["refunded", "partially_refunded", "charged_back"].into_iter().any(says);
    let state = match text("status") {
        _ if was_paid => ChargeState::Paid,
        "canceled" | "cancelled" | "expired" | "failed" => ChargeState::Closed,
        _ => ChargeState::Open,
    };
    let paid = amount(&order["total_paid_amount"]).filter(|&paid| paid > 0);
    let total = amount(&order["total_amount"]).ok_or_else(PayError::unreadable)?;
    // A buyer who pays in instalments also pays interest, which is not the shop's.
    let paid = paid.map_or(total, |paid| paid.min(total));
    let refunds = list(order, "refunds").filter(|refund| refund["status"] != "failed");
    let refunded: Amount = refunds.filter_map(|refund| amount(&refund["amount"])).sum();
    let pix_code =
        list(order, "payments").find_map(|payment| payment["payment_method"]["qr_code"].as_str());
    let url = page_url(&order["checkout_url"]).map(Instructions::Url);
    Ok(Reading {
        id: order["id"].as_str().ok_or_else(PayError::unreadable)?.to_owned(),
        reference: text("external_reference").to_owned(),
        state,
        amount: paid,
        currency,
        refunded: if says("refunded") || says("charged_back") { paid } else { refunded },
        charged_back: says("charged_back"),
        has_failed_refund: list(order, "refunds").any(|refund| refund["status"] == "failed"),
        instructions: url.or(pix_code
            .filter(|code| !code.is_empty())
            .map(|code| Instructions::PixCode(code.to_owned()))),
    })
}

/// An account has the one currency of its country. An order that names neither is from Brazil's API.
fn currency_of(order: &Value) -> Option<Currency> {
    let of_country = match order["country_code"].as_str().unwrap_or("BR") {
        "BR" | "BRA" | "MLB" => "BRL",
        "AR" | "ARG" | "MLA" => "ARS",
        "CL" | "CHL" | "MLC" => "CLP",
        "CO" | "COL" | "MCO" => "COP",
        "MX" | "MEX" | "MLM" => "MXN",
        "PE" | "PER" | "MPE" => "PEN",
        "UY" | "URY" | "MLU" => "UYU",
        _ => "",
    };
    Currency::from_code(order["currency"].as_str().unwrap_or(of_country))
}

fn list<'a>(order: &'a Value, kind: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    order["transactions"][kind].as_array().into_iter().flatten()
}
