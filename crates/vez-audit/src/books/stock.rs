//! The stock equation, and the holds that take part in it.

use std::collections::HashMap;

use vez_journal::{HoldNumber, ItemIndex, ItemQuantity, ItemSettings, Items, PersonId};

use super::time::Time;
use crate::report::{Balance, Fault, Kind};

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
}

#[derive(Debug, Default)]
pub struct Stock {
    /// Every item that was ever listed.
    items: Vec<Balance>,
    pub holds: HashMap<HoldNumber, Hold>,
}

impl Stock {
    pub fn balances(&self) -> Vec<Balance> {
        self.items.clone()
    }

    pub fn free(&self, item: ItemIndex) -> u32 {
        self.items
            .get(usize::from(item.0))
            .map_or(0, |item| u32::try_from(item.free()).unwrap_or(0))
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
            let (stock, sold) = item.map_or((0, 0), |item| (item.stock.into(), item.sold.into()));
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
            [item.stock, item.sold] =
                [known.stock, known.sold_before].map(|units| u32::try_from(units).unwrap_or(0));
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
        for (&item, &quantity) in taken.1 {
            let (free, own) = (self.free(item), given.1.get(&item).copied().unwrap_or(0));
            let balance = self.item(item)?;
            result = result.and(Kind::Oversell.unless(quantity <= free.saturating_add(own), || {
                let Balance { id, stock, reserved, held, sold, .. } = &*balance;
                format!("{} took {quantity} of item {id:?}, of which {free} were free: stock {stock}, reserved {reserved}, held {held}, sold {sold}", whom())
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
        before: Option<&ItemQuantity>,
        after: Option<&ItemQuantity>,
        whom: impl Fn() -> String,
    ) -> Result<(), Fault> {
        self.exchange(
            (Usage::Reserved, &items_in(before)),
            (Usage::Reserved, &items_in(after)),
            whom,
        )
    }
}

pub(crate) fn items_in(amount: Option<&ItemQuantity>) -> Items {
    amount.map(|amount| (amount.item, amount.quantity)).into_iter().collect()
}
