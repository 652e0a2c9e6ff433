//! The names of an order and of its charges.

use vez_core::{ChargeIndex, HoldNumber, HoldView};
use vez_engine::Incarnation;

use crate::App;

/// No two of these look alike, as 0 and O do.
const ALPHABET: &[u8; 30] = b"23456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LENGTH: u32 = 6;
const CODES: u64 = 30_u64.pow(CODE_LENGTH);
/// It shares no factor with `CODES`, so each hold of a sale gets a code of its own.
const STRIDE: u64 = 450_546_001;

pub(super) const TXID_PREFIX: &str = "VEZ";
pub(super) const TXID_LENGTH: usize = 15;

/// A short code that a person can read aloud. It is not a secret.
pub fn order_code(sale: Incarnation, hold: HoldNumber) -> String {
    let number = (u64::from(hold.0) * STRIDE + u64::from_be_bytes(sale.0) % CODES) % CODES;
    let letter = |place| char::from(ALPHABET[(number / 30_u64.pow(place) % 30) as usize]);
    (0..CODE_LENGTH).map(letter).collect()
}

/// The order's name in a Pix payment: its code, and then a part that tells sales apart.
pub(super) fn txid(sale: Incarnation, hold: HoldNumber) -> String {
    format!("{TXID_PREFIX}{}{}", order_code(sale, hold), hex::encode_upper(&sale.0[..3]))
}

impl App {
    /// Whether this hold is paid for in Vez's own checkout.
    pub fn has_order_page(&self, hold: &HoldView) -> bool {
        let can_pay = || !self.site().config.ways_to_pay(&hold.settings).is_empty();
        let is_free = |total| total == 0 && hold.settings.takes_payments();
        hold.order
            .as_ref()
            .is_some_and(|order| order.record.is_some() || is_free(order.total) || can_pay())
    }

    /// The address of the order's page.
    pub fn order_url(&self, sale: Incarnation, hold: HoldNumber) -> String {
        format!("{}/o/{}", self.site().url(), self.tokens().order_token(sale, hold))
    }

    /// Vez's name for a charge at its provider. It has the hold's id, so nobody else can make one.
    pub(super) fn charge_reference(
        &self,
        sale: Incarnation,
        hold: HoldNumber,
        charge: ChargeIndex,
    ) -> String {
        format!("{}-{charge}", self.tokens().hold_id(sale, hold))
    }

    pub(super) fn read_charge_reference(
        &self,
        reference: &str,
    ) -> Option<(Incarnation, HoldNumber, ChargeIndex)> {
        let (hold, charge) = reference.rsplit_once('-')?;
        let (sale, hold) = self.tokens().read_hold_id(hold)?;
        Some((sale, hold, charge.parse().ok()?))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Buyers and banks keep these across upgrades.
    #[test]
    fn codes_are_distinct_and_do_not_change() {
        let sale = Incarnation([1; 8]);
        assert_eq!(txid(sale, HoldNumber(7)), "VEZ2WQ9ZT010101");
        assert_eq!(txid(sale, HoldNumber(u32::MAX)).len(), TXID_LENGTH);
        let codes =
            BTreeSet::from_iter((1..=50_000).map(|hold| order_code(sale, HoldNumber(hold))));
        assert_eq!(codes.len(), 50_000);
    }
}
