//! The ways in which buyers can pay. The comments here become the JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;
use vez_core::{Currency, Settings, Way};

use crate::error::unknown;
use crate::values::Secret;
use crate::{Config, Invalid};

/// Each one is a button on the buyer's page.
pub(crate) const MAX_METHODS: usize = 8;

/// One key names the kind. In its values, `${NAME}` is read from the environment.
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

/// Pix to the shop's own key. The operator confirms each payment.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "PaymentPixKey", expecting = "key, name and city")]
pub struct PixKey {
    /// An e-mail address, a phone with +55, a CPF, a CNPJ or a random key.
    pub key: Secret,
    /// The account's holder. Banks show at most 25 characters.
    pub name: Secret,
    pub city: Secret,
}

/// Pix, and cards on Mercado Pago's page.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    rename = "PaymentMercadoPago",
    expecting = "access_token and webhook_secret"
)]
pub struct MercadoPago {
    pub access_token: Secret,
    pub webhook_secret: Secret,
    /// Default: https://api.mercadopago.com
    pub base_url: Option<Secret>,
}

/// Cards on Stripe's page.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "PaymentStripe", expecting = "secret_key and webhook_secret")]
pub struct Stripe {
    pub secret_key: Secret,
    pub webhook_secret: Secret,
    /// Default: https://api.stripe.com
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
    fn ways(&self, currency: Currency) -> &'static [Way] {
        match (self, currency.code()) {
            (Self::PixKey(_), "BRL") => &[Way::PixKey],
            (Self::MercadoPago(_), "BRL") => &[Way::Pix, Way::Card],
            (Self::MercadoPago(_), "ARS" | "CLP" | "COP" | "MXN" | "PEN" | "UYU")
            | (Self::Stripe(_), _) => &[Way::Card],
            _ => &[],
        }
    }
}

impl Config {
    /// Each method that this sale takes, with each of its ways. Empty if the shop has the checkout.
    pub fn ways_to_pay(&self, sale: &Settings) -> Vec<(&str, Way)> {
        let Some(currency) = sale.currency.filter(|_| sale.takes_payments()) else {
            return Vec::new();
        };
        let taken = self
            .payments
            .iter()
            .filter(|(name, _)| sale.payments.as_ref().is_none_or(|names| names.contains(name)));
        let ways = taken.flat_map(|(name, method)| {
            method.ways(currency).iter().map(move |&way| (name.as_str(), way))
        });
        let mut ways = Vec::from_iter(ways);
        ways.sort_by_key(|&(_, way)| way == Way::Card);
        ways
    }

    /// Checks a sale's prices and methods.
    pub(crate) fn check_money(&self, sale: &Settings) -> Result<(), Invalid> {
        let items = sale.items.iter().enumerate().map(|(index, item)| {
            (
                format!("items[{index}].price"),
                item.price,
                !sale.quotas.iter().any(|quota| quota.prices(&item.id)),
            )
        });
        let lots = sale.quotas.iter().enumerate().flat_map(|(index, quota)| {
            quota.lots.iter().enumerate().flat_map(move |(position, lot)| {
                lot.prices.iter().map(move |(id, &price)| {
                    (format!("quotas[{index}].lots[{position}].prices.{id}"), Some(price), true)
                })
            })
        });
        let extras =
            [("fee".to_owned(), sale.fee, false), ("shipping".to_owned(), sale.shipping, false)];
        for (field, price, is_required) in items.chain(lots).chain(extras) {
            let cause = match (sale.currency, price) {
                (None, Some(_)) => "needs the sale's `currency`, such as BRL",
                (Some(_), None) if is_required => {
                    "is required, since the sale has a `currency`. A free item has 0"
                }
                (Some(currency), Some(price)) if !currency.has_cents() && price.0 % 100 > 0 => {
                    "must be a whole number in this currency"
                }
                _ => continue,
            };
            return Err(Invalid::new(field, cause));
        }
        for (index, name) in sale.payments.iter().flatten().enumerate() {
            let cause = match (self.payments.get(name), sale.currency) {
                (None, _) => unknown(
                    "payment method",
                    name,
                    &Vec::from_iter(self.payments.keys().map(String::as_str)),
                ),
                (Some(method), Some(currency)) if method.ways(currency).is_empty() => {
                    format!("does not take {}", currency.code())
                }
                _ => continue,
            };
            return Err(Invalid::new(format!("payments[{index}]"), cause));
        }
        Ok(())
    }
}
