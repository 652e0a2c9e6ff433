//! The stock equation, and the holds that take part in it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use vez_journal::{
    Bill, HoldNumber, ItemIndex, ItemQuantity, ItemSettings, Items, LotId, PersonId, QuotaSettings,
};

use super::time::Time;
use crate::report::{Balance, Fault, Kind};
use vez_journal::Lot;

/// The `stock` of an item that only its quotas limit.
const NO_OWN_STOCK: i64 = u32::MAX as i64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Reserved,
    Held,
    Sold,
}

#[derive(Debug)]
pub struct Hold {
    /// The hold's units, minus any that were cancelled.
    pub items: Items,
    /// `None` once the hold has lapsed or been released.
    pub usage: Option<Usage>,
    pub until: Time,
    /// The person ids from the hold's place or entry.
    pub identity: Vec<PersonId>,
    /// `identity` and the latest buyer's ids. The hold counts against `per_person` for each id.
    pub people: Vec<PersonId>,
    /// The ids that its place or entry typed, and did not prove.
    pub claimed: Vec<PersonId>,
    /// The same, from the order's latest form.
    pub typed: Vec<PersonId>,
    pub bill: Option<Box<Bill>>,
}

#[derive(Debug, Default)]
pub(crate) struct Quota {
    pub settings: QuotaSettings,
    /// Empty once the quota is removed.
    pub items: Vec<ItemIndex>,
    pub lot: usize,
}

/// An item's own stock or a quota: the items that share it, and its units.
pub(crate) struct Limit {
    pub items: Vec<ItemIndex>,
    pub balance: Balance,
    pub free: u32,
}

impl Limit {
    pub fn count(&self, items: &Items) -> u32 {
        self.items
            .iter()
            .filter_map(|item| items.get(item))
            .fold(0, |sum, &units| sum.saturating_add(units))
    }
}

#[derive(Debug, Default)]
pub struct Stock {
    /// Every item that was ever listed.
    items: Vec<Balance>,
    /// Every quota that was ever listed.
    pub(crate) quotas: Vec<Quota>,
    /// The units that are held or sold in each lot.
    pub(crate) in_lots: BTreeMap<LotId, i64>,
    pub holds: HashMap<HoldNumber, Hold>,
}

impl Stock {
    /// An item without a stock of its own shows what its quotas leave for it.
    pub fn balances(&self) -> Vec<Balance> {
        let shown = |(index, item): (u16, &Balance)| match item.stock {
            NO_OWN_STOCK => Balance {
                stock: item.stock - item.free() + i64::from(self.free(ItemIndex(index))),
                ..item.clone()
            },
            _ => item.clone(),
        };
        (0..).zip(&self.items).map(shown).collect()
    }

    pub fn quota_balances(&self) -> Vec<Balance> {
        self.quotas
            .iter()
            .filter(|quota| !quota.items.is_empty())
            .map(|quota| self.balance_of(quota))
            .collect()
    }

    /// The units that the item's own stock and all of its quotas allow.
    pub fn free(&self, item: ItemIndex) -> u32 {
        let own = self
            .items
            .get(usize::from(item.0))
            .map_or(0, |item| u32::try_from(item.free()).unwrap_or(0));
        self.quotas_of(item).map(|quota| self.free_in(quota)).fold(own, u32::min)
    }

    /// Whether all of these units are free at once.
    pub fn fits(&self, items: &Items) -> bool {
        self.limits_of(items).iter().all(|limit| limit.count(items) <= limit.free)
    }

    /// The item, and those that share a quota with it.
    pub fn rivals(&self, item: ItemIndex) -> BTreeSet<ItemIndex> {
        self.quotas_of(item).flat_map(|quota| &quota.items).copied().chain([item]).collect()
    }

    pub(crate) fn limits_of(&self, items: &Items) -> Vec<Limit> {
        let own = items.keys().map(|&item| {
            let balance = self.items.get(usize::from(item.0)).cloned().unwrap_or_default();
            Limit { items: vec![item], free: u32::try_from(balance.free()).unwrap_or(0), balance }
        });
        let quotas = self
            .quotas
            .iter()
            .filter(|quota| quota.items.iter().any(|item| items.contains_key(item)));
        own.chain(quotas.map(|quota| Limit {
            items: quota.items.clone(),
            balance: self.balance_of(quota),
            free: self.free_in(quota),
        }))
        .collect()
    }

    fn quotas_of(&self, item: ItemIndex) -> impl Iterator<Item = &Quota> {
        self.quotas.iter().filter(move |quota| quota.items.contains(&item))
    }

    /// Nothing is free after the last lot.
    fn free_in(&self, quota: &Quota) -> u32 {
        let has_ended =
            quota.lot >= quota.settings.lots.len().max(1) && !quota.settings.lots.is_empty();
        if has_ended { 0 } else { u32::try_from(self.balance_of(quota).free()).unwrap_or(0) }
    }

    /// If every lot has a size, the quota sells no more than their sum.
    fn balance_of(&self, quota: &Quota) -> Balance {
        let QuotaSettings { id, size, lots, .. } = &quota.settings;
        let in_lots: Option<i64> = lots.iter().map(|lot| lot.size.map(i64::from)).sum();
        let stock = in_lots
            .filter(|_| !lots.is_empty())
            .map_or(i64::from(*size), |sum| sum.min((*size).into()));
        let sum = |figure: fn(&Balance) -> i64| {
            quota.items.iter().map(|item| figure(&self.items[usize::from(item.0)])).sum()
        };
        let [reserved, held, sold] =
            [sum(|item| item.reserved), sum(|item| item.held), sum(|item| item.sold)];
        Balance { id: id.clone(), stock, reserved, held, sold, ..Balance::default() }
    }

    pub(crate) fn configure_quotas(&mut self, listed: &[QuotaSettings]) -> Result<(), Fault> {
        self.quotas.iter_mut().for_each(|quota| quota.items.clear());
        for settings in listed {
            let items = (0..)
                .map(ItemIndex)
                .zip(&self.items)
                .filter(|(_, item)| settings.items.contains(&item.id));
            let mut new = Quota {
                settings: settings.clone(),
                items: items.map(|(index, _)| index).collect(),
                lot: 0,
            };
            match self.quotas.iter_mut().find(|quota| quota.settings.id == settings.id) {
                Some(known) => {
                    // A lot that has ended comes back if it gets more units or more time.
                    let limits = |lot: &Lot| {
                        (lot.size.unwrap_or(u32::MAX), lot.until.map_or(i64::MAX, |at| at.0))
                    };
                    let mut lots = known
                        .settings
                        .lots
                        .iter()
                        .map(limits)
                        .zip(settings.lots.iter().map(limits));
                    let extended = lots.position(|(old, new)| new.0 > old.0 || new.1 > old.1);
                    new.lot = known.lot.min(extended.unwrap_or(usize::MAX));
                    *known = new;
                }
                None => self.quotas.push(new),
            }
        }
        self.quota_balances().into_iter().try_for_each(|quota| {
            Kind::Oversell.unless(quota.free() >= 0, || {
                format!("new settings leave quota {:?} short of what is committed", quota.id)
            })
        })
    }

    pub fn id(&self, item: ItemIndex) -> &str {
        self.items.get(usize::from(item.0)).map_or("?", |item| &item.id)
    }

    pub fn name(&self, item: ItemIndex) -> &str {
        self.items.get(usize::from(item.0)).map_or("?", |item| &item.name)
    }

    pub(crate) fn item(&mut self, item: ItemIndex) -> Result<&mut Balance, Fault> {
        self.items
            .get_mut(usize::from(item.0))
            .ok_or_else(|| Kind::Contradiction.because(format!("there is no item {item}")))
    }

    pub(crate) fn hold(&mut self, hold: HoldNumber) -> Result<&mut Hold, Fault> {
        self.holds
            .get_mut(&hold)
            .ok_or_else(|| Kind::Contradiction.because(format!("there is no hold {hold}")))
    }

    /// New settings must not cut stock below the committed units. Only a forced cut may do that.
    pub(crate) fn configure(&mut self, listed: &[ItemSettings]) -> Result<(), Fault> {
        let mut new: HashMap<&str, &ItemSettings> =
            listed.iter().map(|item| (&*item.id, item)).collect();
        self.items.iter().for_each(|known| _ = new.remove(&*known.id));
        let added = listed.iter().filter(|item| new.contains_key(&*item.id));
        self.items.extend(added.map(|item| Balance { id: item.id.clone(), ..Balance::default() }));
        let (listed, mut result): (HashMap<&str, &ItemSettings>, _) =
            (listed.iter().map(|item| (&*item.id, item)).collect(), Ok(()));
        for balance in &mut self.items {
            let (item, before) = (listed.get(&*balance.id), balance.free().min(0));
            let (stock, sold) = item.map_or((0, 0), |item| {
                (item.stock.map_or(NO_OWN_STOCK, i64::from), item.sold.into())
            });
            (balance.stock, balance.sold, balance.sold_before) =
                (stock, balance.sold - balance.sold_before + sold, sold);
            item.inspect(|item| balance.name.clone_from(&item.name));
            result = result.and(Kind::Oversell.unless(balance.free() >= before, || {
                format!("new settings leave item {:?} short of what is committed", balance.id)
            }));
        }
        result
    }

    /// Sets each item's `stock` and `sold` to their current values.
    pub fn bring_up_to_date(&self, items: &mut [ItemSettings]) {
        let known: HashMap<&str, &Balance> =
            self.items.iter().map(|item| (&*item.id, item)).collect();
        for item in items {
            let Some(known) = known.get(&*item.id) else { continue };
            let [stock, sold] =
                [known.stock, known.sold_before].map(|units| u32::try_from(units).unwrap_or(0));
            (item.stock, item.sold) = (item.stock.and(Some(stock)), sold);
        }
    }

    pub(crate) fn take_back(&mut self, amount: &ItemQuantity) -> Result<(), Fault> {
        let (item, quantity) = (self.item(amount.item)?, i64::from(amount.quantity));
        (item.sold, item.sold_before) = (item.sold - quantity, item.sold_before - quantity);
        Kind::Oversell.unless(item.sold_before >= 0, || {
            format!("more of item {:?} came back than was sold before Vez", item.id)
        })
    }

    /// Frees the `given` units and takes the `taken` units for `whom`. All units move through here.
    pub(crate) fn exchange(
        &mut self,
        given: (Usage, &Items),
        taken: (Usage, &Items),
        whom: impl Fn() -> String,
    ) -> Result<(), Fault> {
        let mut result = Ok(());
        for limit in self.limits_of(taken.1) {
            let (quantity, free) = (limit.count(taken.1), limit.free);
            result = result.and(Kind::Oversell.unless(quantity <= free.saturating_add(limit.count(given.1)), || {
let Balance { id, stock, reserved, held, sold, .. } = &limit.balance;
let kind = if limit.balance.name.is_empty() { "quota" } else { "item" };
format!("{} took {quantity} of {kind} {id:?}, of which {free} were free: stock {stock}, reserved {reserved}, held {held}, sold {sold}", whom())
}));
        }
        for ((usage, items), sign) in [(given, -1), (taken, 1)] {
            for (&item, &quantity) in items {
                let item = self.item(item)?;
                *match usage {
                    Usage::Reserved => &mut item.reserved,
                    Usage::Held => &mut item.held,
                    Usage::Sold => &mut item.sold,
                } += sign * i64::from(quantity);
            }
        }
        result
    }

    pub(crate) fn reserve(
        &mut self,
        before: &Items,
        after: &Items,
        whom: impl Fn() -> String,
    ) -> Result<(), Fault> {
        self.exchange((Usage::Reserved, before), (Usage::Reserved, after), whom)
    }
}

pub(crate) fn items_in(amount: Option<&ItemQuantity>) -> Items {
    amount.map(|amount| (amount.item, amount.quantity)).into_iter().collect()
}
