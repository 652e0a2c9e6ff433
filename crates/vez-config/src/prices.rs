//! A sale's prices, and the payment methods that can take them.

use crate::error::unknown;
use crate::{Config, Invalid};
use vez_core::{Settings, Way};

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
