//! Stripe Checkout: cards on its own page. A charge is a Checkout Session.

use async_trait::async_trait;
use http::header::CONTENT_LENGTH;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use vez_config::{Invalid, Secret, payments};
use vez_core::{ChargeState, Currency};

use crate::api::{Api, call, is_signed, page_url};
use crate::{Instructions, NewCharge, PayError, Provider, Reading, Refund, Webhook};

/// Without this, the shape of Stripe's answers would depend on the account's age.
const API_VERSION: &str = "2024-06-20";
/// How old a webhook's signature may be.
const TOLERANCE_SECONDS: u64 = 300;
const IN_USE: [u16; 1] = [409];
const SESSIONS: [&str; 3] = ["v1", "checkout", "sessions"];
/// Far above any real charge. It keeps sums from overflowing.
const MAX_AMOUNT: u64 = 1 << 48;

#[derive(Debug)]
pub(crate) struct Stripe {
    api: Api,
    webhook_secret: Secret,
}

impl Stripe {
    pub fn new(spec: &payments::Stripe) -> Result<Self, Invalid> {
        if spec.secret_key.starts_with("pk_") {
            return Err(Invalid::new(
                "secret_key",
                "is a publishable key; the secret one starts with sk_ or rk_",
            ));
        }
        let api = Api::new(spec.base_url.as_ref(), "https://api.stripe.com", &spec.secret_key)?;
        Ok(Self { api, webhook_secret: spec.webhook_secret.clone() })
    }

    async fn get(&self, path: &[&str], query: &[(&str, &str)]) -> Result<Value, PayError> {
        call(
            self.api.request(Method::GET, path, query).header("Stripe-Version", API_VERSION),
            &IN_USE,
        )
        .await
    }

    fn post(&self, path: &[&str], fields: &[(&str, &str)]) -> RequestBuilder {
        let body =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let request =
            self.api.request(Method::POST, path, &[]).header("Stripe-Version", API_VERSION);
        request
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header(CONTENT_LENGTH, body.len())
            .body(body)
    }

    async fn session(&self, id: &str) -> Result<Value, PayError> {
        self.get(
            &[&SESSIONS[..], &[id]].concat(),
            &[("expand[]", "payment_intent.latest_charge.refunds")],
        )
        .await
    }
}

#[async_trait]
impl Provider for Stripe {
    /// The session gets Stripe's default life of a day, because a repeat must send the same fields.
    /// Vez expires it when its hold ends.
    async fn create(&self, charge: &NewCharge<'_>) -> Result<Reading, PayError> {
        let (currency, amount) = (charge.currency.code().to_lowercase(), charge.amount.to_string());
        let mut fields = vec![
            ("mode", "payment"),
            // Other methods, such as a boleto, can take days.
            ("payment_method_types[0]", "card"),
            ("client_reference_id", charge.reference),
            ("line_items[0][quantity]", "1"),
            ("line_items[0][price_data][currency]", &currency),
            ("line_items[0][price_data][unit_amount]", &amount),
            ("line_items[0][price_data][product_data][name]", charge.description),
            ("payment_intent_data[description]", charge.description),
            ("success_url", charge.return_url),
            ("cancel_url", charge.return_url),
        ];
        fields.extend(charge.payer.email.as_deref().map(|email| ("customer_email", email)));
        reading(
            &call(
                self.post(&SESSIONS, &fields).header("Idempotency-Key", charge.reference),
                &IN_USE,
            )
            .await?,
        )
    }

    async fn test(&self) -> Result<String, PayError> {
        self.get(&SESSIONS, &[("limit", "1")]).await?;
        Ok("the secret key works, and may read Checkout Sessions.".to_owned())
    }

    /// A dispute may be only an inquiry, which takes no money.
    async fn read(&self, id: &str) -> Result<Reading, PayError> {
        let session = self.session(id).await?;
        let (mut reading, intent) = (reading(&session)?, &session["payment_intent"]);
        if let Some(id) =
            intent["id"].as_str().filter(|_| intent["latest_charge"]["disputed"] == true)
        {
            let disputes = self.get(&["v1", "disputes"], &[("payment_intent", id)]).await?;
            let takes_money = |dispute: &&Value| {
                matches!(
                    dispute["status"].as_str(),
                    Some("needs_response" | "under_review" | "lost")
                )
            };
            let disputes = disputes["data"].as_array().into_iter().flatten().filter(takes_money);
            let taken = disputes
                .filter_map(|dispute| dispute["amount"].as_u64())
                .fold(0, u64::saturating_add);
            reading.charged_back = taken > 0;
            reading.refunded = reading.refunded.saturating_add(taken).min(reading.amount);
        }
        Ok(reading)
    }

    async fn cancel(&self, id: &str) -> Result<(), PayError> {
        call(self.post(&[&SESSIONS[..], &[id, "expire"]].concat(), &[]), &IN_USE).await.map(drop)
    }

    async fn refund(&self, refund: &Refund<'_>) -> Result<(), PayError> {
        let session = self.session(refund.id).await?;
        let intent = &session["payment_intent"];
        let intent = intent["id"].as_str().or(intent.as_str()).ok_or_else(PayError::unreadable)?;
        let amount = refund.amount.map(|(amount, _)| amount.to_string());
        let mut fields = vec![("payment_intent", intent)];
        fields.extend(amount.as_deref().map(|amount| ("amount", amount)));
        let made = call(
            self.post(&["v1", "refunds"], &fields).header("Idempotency-Key", refund.key),
            &IN_USE,
        )
        .await?;
        match made["status"].as_str() {
            Some("failed" | "canceled") => {
                Err(PayError::refused("the refund failed at the provider"))
            }
            _ => Ok(()),
        }
    }

    async fn charge_in(&self, webhook: &Webhook<'_>) -> Result<Option<String>, PayError> {
        let time = webhook.parts("stripe-signature", "t").next().unwrap_or_default();
        let message = [time.as_bytes(), b".", webhook.body].concat();
        let is_fresh = time
            .parse::<i64>()
            .is_ok_and(|time| time.abs_diff(webhook.now.0 / 1_000) <= TOLERANCE_SECONDS);
        let mut signatures = webhook.parts("stripe-signature", "v1");
        if !is_fresh
            || !signatures.any(|signature| is_signed(&self.webhook_secret, &message, signature))
        {
            return Err(PayError::bad_signature());
        }
        let event: Value = serde_json::from_slice(webhook.body).unwrap_or_default();
        let object = &event["data"]["object"];
        if event["type"].as_str().is_some_and(|kind| kind.starts_with("checkout.session.")) {
            return Ok(object["id"].as_str().map(str::to_owned));
        }
        // A refund or a dispute names the payment, and not its session.
        let Some(intent) = object["payment_intent"].as_str() else { return Ok(None) };
        let sessions = self.get(&SESSIONS, &[("payment_intent", intent)]).await?;
        Ok(sessions["data"][0]["id"].as_str().map(str::to_owned))
    }
}

fn reading(session: &Value) -> Result<Reading, PayError> {
    let amount = session["amount_total"]
        .as_u64()
        .filter(|&amount| amount <= MAX_AMOUNT)
        .ok_or_else(PayError::unreadable)?;
    let payment = &session["payment_intent"]["latest_charge"];
    let mut refunds = payment["refunds"]["data"].as_array().into_iter().flatten();
    Ok(Reading {
        id: session["id"].as_str().ok_or_else(PayError::unreadable)?.to_owned(),
        reference: session["client_reference_id"].as_str().unwrap_or_default().to_owned(),
        // A session can be `complete` and not yet paid.
        state: match (session["payment_status"].as_str(), session["status"].as_str()) {
            (Some("paid"), _) => ChargeState::Paid,
            (_, Some("expired")) => ChargeState::Closed,
            _ => ChargeState::Open,
        },
        amount,
        currency: session["currency"].as_str().and_then(Currency::from_code),
        refunded: payment["amount_refunded"].as_u64().unwrap_or(0),
        charged_back: false,
        has_failed_refund: refunds
            .any(|refund| matches!(refund["status"].as_str(), Some("failed" | "canceled"))),
        instructions: page_url(&session["url"]).map(Instructions::Url),
    })
}
