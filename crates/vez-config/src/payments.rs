//! The ways in which buyers can pay. The comments here become the JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;
use vez_core::{Currency, Way};

use crate::values::Secret;

/// Each one is a button on the buyer's page.
pub(crate) const MAX_METHODS: usize = 8;

/// A payment method has exactly one key, which names its kind.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    rename_all = "snake_case",
    rename = "PaymentMethod",
    expecting = "a payment method, such as { pix_key: … }"
)]
pub enum PaymentMethod {
    PixKey(PixKey),
    MercadoPago(MercadoPago),
    Stripe(Stripe),
}

/// Pix to your own key, in BRL. You confirm each payment, and make each refund.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "PaymentPixKey", expecting = "key, name and city")]
pub struct PixKey {
    /// Your Pix key: an e-mail address, a phone with +55, a CPF, a CNPJ or a random key.
    pub key: Secret,
    /// The name of the account's holder. Banks show at most 25 characters.
    pub name: Secret,
    /// The holder's city.
    pub city: Secret,
}

/// Pix in BRL, and cards on Mercado Pago's page, in the currency of your account.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    rename = "PaymentMercadoPago",
    expecting = "access_token and webhook_secret"
)]
pub struct MercadoPago {
    /// Your application's access token.
    pub access_token: Secret,
    /// The secret with which Mercado Pago signs its webhooks. There, set up a webhook to
    /// `public_url` plus `/v1/payments/NAME/webhook`, for the event "Order (Mercado Pago)".
    pub webhook_secret: Secret,
    /// The address of the API. Default: `https://api.mercadopago.com`.
    pub base_url: Option<Secret>,
}

/// Cards on Stripe's page.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "PaymentStripe", expecting = "secret_key and webhook_secret")]
pub struct Stripe {
    /// Your secret API key.
    pub secret_key: Secret,
    /// The secret with which Stripe signs its webhooks. There, set up a webhook to `public_url`
    /// plus `/v1/payments/NAME/webhook`, for the events `checkout.session.completed`,
    /// `checkout.session.expired`, `charge.refunded`, `charge.refund.updated`,
    /// `charge.dispute.created` and `charge.dispute.updated`.
    pub webhook_secret: Secret,
    /// The address of the API. Default: `https://api.stripe.com`.
    pub base_url: Option<Secret>,
}

impl PaymentMethod {
    /// The key for this kind of method in the configuration file.
    pub fn key(&self) -> &'static str {
        match self {
            Self::PixKey(_) => "pix_key",
            Self::MercadoPago(_) => "mercado_pago",
            Self::Stripe(_) => "stripe",
        }
    }

    /// The ways in which it takes this currency, the usual one first.
    pub fn ways(&self, currency: Currency) -> &'static [Way] {
        match (self, currency.code()) {
            (Self::PixKey(_), "BRL") => &[Way::PixKey],
            (Self::MercadoPago(_), "BRL") => &[Way::Pix, Way::Card],
            (Self::MercadoPago(_), "ARS" | "CLP" | "COP" | "MXN" | "PEN" | "UYU")
            | (Self::Stripe(_), _) => &[Way::Card],
            _ => &[],
        }
    }
}
