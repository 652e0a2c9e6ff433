//! Prices, and the lots that change them.
//!
//! A lot ends when its size is held or sold, or at its time, and comes back only if the operator
//! extends it. A lot limits only the price. The quota limits the units.

use vez_journal::{
    Amount, Bill, BillLine, Event, ItemIndex, Items, Lot, LotId, Moment, Price, QuotaIndex,
    QuotaSettings, Shared,
};

use super::quota::Quota;
use crate::holds::Hold;
use crate::{Refusal, Sale};

/// The lot that a quota is in.
#[derive(Clone, Debug)]
pub struct LotView {
    pub quota: Shared<QuotaSettings>,
    index: usize,
    /// The time of the sale's last event.
    as_of: Moment,
}

impl LotView {
    /// `None` once the last lot has ended.
    pub fn current(&self) -> Option<&Lot> {
        self.quota.lots.get(self.index)
    }

    pub fn next(&self) -> Option<&Lot> {
        self.quota.lots.iter().skip(self.index + 1).find(|lot| !has_expired(lot, self.as_of))
    }
}

impl Sale {
    pub(crate) fn lots(&self) -> Vec<LotView> {
        let view = |(_, quota): (_, &Quota)| LotView {
            quota: quota.settings.clone(),
            index: quota.lot.into(),
            as_of: self.schedule.last_event_at,
        };
        self.quotas_with_lots().map(view).collect()
    }

    /// The lots that are to begin by `now`.
    pub(crate) fn lot_changes(&self, now: Moment) -> Vec<Event> {
        let change = |(index, quota): (QuotaIndex, &Quota)| {
            let lot = self.lot_due(now, index);
            (lot.index != quota.lot).then_some(Event::LotChanged { lot })
        };
        self.quotas_with_lots().filter_map(change).collect()
    }

    pub(crate) fn next_lot_change(&self) -> Option<Moment> {
        let last = self.schedule.last_event_at;
        let change_at = |(index, quota): (QuotaIndex, &Quota)| match self.lot_due(last, index) {
            lot if lot.index != quota.lot => Some(last),
            lot => quota.settings.lots.get(usize::from(lot.index))?.until,
        };
        self.quotas_with_lots().filter_map(change_at).min()
    }

    /// The last lot does not end at its size, because units can come back. It can be reopened with
    /// a later time.
    fn lot_due(&self, now: Moment, quota: QuotaIndex) -> LotId {
        let mut lot = self.current_lot(quota);
        while !self.is_last(lot) && self.left_in_lot(now, lot, None) == 0 {
            lot.index += 1;
        }
        lot.index += u8::from(has_expired(self.lot(lot), now));
        lot
    }

    /// The prices of these items now, if the sale has prices. Units that do not fit in a lot go
    /// into the next one. `given_up` is a hold whose units come back at the same time.
    pub(crate) fn bill_for(
        &self,
        now: Moment,
        items: &Items,
        given_up: Option<&Hold>,
    ) -> Option<Box<Bill>> {
        let currency = self.settings.currency?;
        let mut lines: Vec<BillLine> = Vec::with_capacity(items.len());
        for (&item, &wanted) in items {
            let (mut lot, mut wanted) = (self.lot_of(item), wanted);
            while wanted > 0 {
                let in_this_bill =
                    lines.iter().filter(|line| line.lot == lot).map(|line| line.quantity);
                let quantity = match lot.filter(|&lot| !self.is_last(lot)) {
                    Some(lot) => wanted.min(
                        in_this_bill
                            .fold(self.left_in_lot(now, lot, given_up), u32::saturating_sub),
                    ),
                    None => wanted,
                };
                let price = currency.amount(self.price_in(lot, item)?);
                lines.extend((quantity > 0).then_some(BillLine { item, quantity, price, lot }));
                (wanted, lot) =
                    (wanted - quantity, lot.map(|lot| LotId { index: lot.index + 1, ..lot }));
            }
        }
        let [fee, shipping] = [self.settings.fee, self.settings.shipping]
            .map(|price| price.map_or(0, |price| currency.amount(price)));
        Some(Box::new(Bill { currency, lines, fee, shipping }))
    }

    /// Like [`Self::bill_for`], for a buyer who has agreed to pay `max_amount` at most.
    pub(crate) fn agreed_bill(
        &self,
        now: Moment,
        items: &Items,
        given_up: Option<&Hold>,
        max_amount: Option<Amount>,
    ) -> Result<Option<Box<Bill>>, Refusal> {
        let bill = self.bill_for(now, items, given_up);
        match bill.as_ref().zip(max_amount).map(|(bill, most)| (bill.total(items), most)) {
            Some((amount, most)) if amount > most => Err(Refusal::PriceChanged { amount }),
            _ => Ok(bill),
        }
    }

    /// The price of the next unit.
    pub(crate) fn price_of(&self, item: ItemIndex) -> Option<Amount> {
        Some(self.settings.currency?.amount(self.price_in(self.lot_of(item), item)?))
    }

    /// `None` if the lot has been removed from the settings.
    pub(crate) fn lot_name(&self, lot: LotId) -> Option<String> {
        Some(self.stock.quota(lot.quota).settings.lots.get(usize::from(lot.index))?.name.clone())
    }

    /// The units that are held or sold at the lot's prices.
    pub(super) fn taken_in_lot(&self, lot: LotId) -> u64 {
        self.holds.index().orders.in_lots.get(&lot).copied().unwrap_or(0)
    }

    fn left_in_lot(&self, now: Moment, id: LotId, given_up: Option<&Hold>) -> u32 {
        let lines = given_up
            .and_then(|hold| hold.order.as_ref())
            .into_iter()
            .flat_map(|order| &order.bill.lines);
        let own: u64 =
            lines.filter(|line| line.lot == Some(id)).map(|line| u64::from(line.quantity)).sum();
        match self.lot(id) {
            lot if has_expired(lot, now) => 0,
            lot => lot.size.map_or(u32::MAX, |size| super::less(size, self.taken_in_lot(id) - own)),
        }
    }

    fn price_in(&self, lot: Option<LotId>, item: ItemIndex) -> Option<Price> {
        let label = self.stock.label(item);
        lot.and_then(|lot| self.lot(lot).prices.get(&label.id).copied()).or(label.price)
    }

    fn lot_of(&self, item: ItemIndex) -> Option<LotId> {
        self.stock.priced_by(item).map(|quota| self.current_lot(quota))
    }

    /// After the end, turns and offers that are still running have the last lot's prices.
    fn current_lot(&self, index: QuotaIndex) -> LotId {
        let quota = self.stock.quota(index);
        let last = u8::try_from(quota.settings.lots.len() - 1).expect("lots are limited");
        LotId { quota: index, index: quota.lot.min(last) }
    }

    fn is_last(&self, lot: LotId) -> bool {
        usize::from(lot.index) + 1 == self.stock.quota(lot.quota).settings.lots.len()
    }

    fn lot(&self, lot: LotId) -> &Lot {
        &self.stock.quota(lot.quota).settings.lots[usize::from(lot.index)]
    }

    fn quotas_with_lots(&self) -> impl Iterator<Item = (QuotaIndex, &Quota)> {
        self.stock.quotas().filter(|(_, quota)| !quota.settings.lots.is_empty())
    }
}

fn has_expired(lot: &Lot, now: Moment) -> bool {
    lot.until.is_some_and(|until| until <= now)
}
