//! Checks that each hold had the prices in force, and that no lot ended early or sold too much.

use vez_journal::{Bill, BillLine, HoldNumber, Items, Lot, LotId, Moment, Price};

use super::Books;
use crate::report::{Fault, Kind};

impl Books {
    pub(super) fn check_bill(
        &self,
        at: Moment,
        hold: HoldNumber,
        items: &Items,
        bill: Option<&Bill>,
        replaces: Option<HoldNumber>,
    ) -> Result<(), Fault> {
        let (settings, Some(bill)) = (&self.settings, bill) else {
            return Kind::Money.unless(self.settings.currency.is_none(), || {
                format!("hold {hold} was made without its prices")
            });
        };
        let old = replaces.and_then(|old| self.stock.holds.get(&old)?.bill.as_deref());
        let taken = |lot: LotId| {
            self.taken_in(lot) - old.map_or(0, |old| units_in(old, lot)) + units_in(bill, lot)
        };
        let amount = |price: Option<Price>| price.map_or(0, |price| bill.currency.amount(price));
        let is_right = |line: &BillLine| {
            self.price_for(at, line, taken).is_some_and(|price| line.price == amount(Some(price)))
        };
        let mut billed = Items::new();
        for line in &bill.lines {
            let quantity = billed.entry(line.item).or_default();
            *quantity = quantity.saturating_add(line.quantity);
        }
        let extras = (Some(bill.currency), bill.fee, bill.shipping)
            == (settings.currency, amount(settings.fee), amount(settings.shipping));
        Kind::Money.unless(extras && billed == *items && bill.lines.iter().all(is_right), || {
            format!("hold {hold} was not made at the sale's prices")
        })
    }

    pub(super) fn check_lot_change(&self, at: Moment, lot: LotId) -> Result<(), Fault> {
        Kind::Money.unless(self.is_next_lot(at, lot, |lot| self.taken_in(lot)), || {
            format!("lot {} began out of its turn", u32::from(lot.index) + 1)
        })
    }

    /// `None` if the line has no price, or names a lot that it should not be in.
    fn price_for(
        &self,
        at: Moment,
        line: &BillLine,
        taken: impl Fn(LotId) -> i64,
    ) -> Option<Price> {
        let id = self.stock.id(line.item);
        let own = self.settings.item(id)?.price;
        let Some(named) = line.lot else {
            return own.filter(|_| self.settings.quotas.iter().all(|quota| !quota.prices(id)));
        };
        let quota = &self.stock.quotas.get(usize::from(named.quota.0))?.settings;
        let lot = quota.lots.get(usize::from(named.index)).filter(|_| quota.prices(id))?;
        let is_last = usize::from(named.index) + 1 == quota.lots.len();
        let has_room = is_last
            || (!has_expired(lot, at) && lot.size.is_none_or(|size| taken(named) <= size.into()));
        lot.prices
            .get(id)
            .copied()
            .or(own)
            .filter(|_| has_room && self.is_next_lot(at, named, taken))
    }

    /// Whether every lot from the current one up to this one has ended. The last ends only by time.
    fn is_next_lot(&self, at: Moment, lot: LotId, taken: impl Fn(LotId) -> i64) -> bool {
        let Some(quota) = self.stock.quotas.get(usize::from(lot.quota.0)) else { return false };
        let (lots, next) = (&quota.settings.lots, usize::from(lot.index));
        let current = quota.lot.min(lots.len().saturating_sub(1));
        let has_ended = |(index, earlier): (u8, &Lot)| {
            let is_full =
                earlier.size.is_some_and(|size| taken(LotId { index, ..lot }) >= size.into());
            has_expired(earlier, at) || (is_full && usize::from(index) + 1 < lots.len())
        };
        (current..=lots.len()).contains(&next)
            && (0..=u8::MAX).zip(lots).take(next).skip(current).all(has_ended)
    }

    fn taken_in(&self, lot: LotId) -> i64 {
        self.stock.in_lots.get(&lot).copied().unwrap_or(0)
    }
}

fn units_in(bill: &Bill, lot: LotId) -> i64 {
    bill.lines
        .iter()
        .filter(|line| line.lot == Some(lot))
        .map(|line| i64::from(line.quantity))
        .sum()
}

fn has_expired(lot: &Lot, at: Moment) -> bool {
    lot.until.is_some_and(|until| until <= at)
}
