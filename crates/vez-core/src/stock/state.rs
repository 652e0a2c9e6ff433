//! How many units of each item there are, and how they are used.

use minicbor::{Decode, Encode};
use vez_journal::{Event, ItemIndex, ItemQuantity, ItemSettings, Items, Price, Shared};

use crate::Refusal;
use crate::RequestedItems;

#[derive(Debug, PartialEq, Eq, Encode, Decode)]
pub struct Label {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub price: Option<Price>,
}

/// One item's units. Always `stock + deficit = free + reserved + held + sold`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
#[rustfmt::skip]
pub struct Units {
    #[n(0)] pub stock: u32,
    #[n(1)] pub reserved: u32,
    #[n(2)] pub held: u32,
    #[n(3)] pub(crate) sold_here: u32,
    #[n(4)] pub(crate) sold_before: u32,
}

impl Units {
    pub fn sold(&self) -> u32 {
        self.sold_here + self.sold_before
    }

    pub fn free(&self) -> u32 {
        self.stock.saturating_sub(self.committed())
    }

    /// Units promised beyond the stock, after a forced cut. Freed units reduce this first.
    pub fn deficit(&self) -> u32 {
        self.committed().saturating_sub(self.stock)
    }

    pub(crate) fn committed(&self) -> u32 {
        self.reserved + self.held + self.sold()
    }

    /// Units that are free, or will be if their turns and checkouts end without a sale.
    pub(super) fn unsold(&self) -> u32 {
        self.stock.saturating_sub(self.sold())
    }

    fn count(&mut self, usage: Usage) -> &mut u32 {
        match usage {
            Usage::Reserved => &mut self.reserved,
            Usage::Held => &mut self.held,
            Usage::Sold => &mut self.sold_here,
        }
    }
}

/// How a unit that is not free is used.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Usage {
    Reserved,
    Held,
    Sold,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct Item {
    #[n(0)]
    label: Shared<Label>,
    #[n(1)]
    units: Units,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Stock {
    /// Every item ever listed. An item that was removed has no units.
    #[n(0)] items: Vec<Item>,
    /// The items on sale, in the order in which they are shown.
    #[n(1)] listed: Vec<ItemIndex>,
    #[n(2)] one_has_run_out: bool,
}

impl Stock {
    pub fn new(items: &[ItemSettings]) -> Self {
        let mut stock = Self::default();
        stock.configure(items);
        stock
    }

    pub fn listed(&self) -> &[ItemIndex] {
        &self.listed
    }

    pub fn is_plain_room(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn ever_listed(&self) -> impl Iterator<Item = (&Label, &Units)> {
        self.items.iter().map(|item| (&*item.label, &item.units))
    }

    pub fn find(&self, id: &str) -> Option<ItemIndex> {
        self.listed.iter().copied().find(|&item| self.label(item).id == id)
    }

    pub fn label(&self, item: ItemIndex) -> &Shared<Label> {
        &self.items[usize::from(item.0)].label
    }

    pub fn units(&self, item: ItemIndex) -> &Units {
        &self.items[usize::from(item.0)].units
    }

    /// Rules must use `Supply` instead.
    pub(super) fn free(&self, item: ItemIndex) -> u32 {
        self.units(item).free()
    }

    /// One figure, summed over all items.
    pub fn total(&self, figure: impl Fn(&Units) -> u32) -> u64 {
        self.items.iter().map(|item| u64::from(figure(&item.units))).sum()
    }

    /// Whether an item has ever had no free unit since the items were last configured.
    pub fn one_has_run_out(&self) -> bool {
        self.one_has_run_out
    }

    fn configure(&mut self, settings: &[ItemSettings]) {
        for item in &mut self.items {
            (item.units.stock, item.units.sold_before) = (0, 0);
        }
        self.listed = settings.iter().map(|settings| self.list(settings)).collect();
        self.one_has_run_out = self.listed.iter().any(|&item| self.free(item) == 0);
    }

    fn list(&mut self, settings: &ItemSettings) -> ItemIndex {
        let label = Shared::new(Label {
            id: settings.id.clone(),
            name: settings.name.clone(),
            price: settings.price,
        });
        let known = self.items.iter().position(|item| item.label.id == settings.id);
        let index = known.unwrap_or_else(|| {
            self.items.push(Item { label: label.clone(), units: Units::default() });
            self.items.len() - 1
        });
        let item = &mut self.items[index];
        item.label = label;
        (item.units.stock, item.units.sold_before) = (settings.stock, settings.sold);
        ItemIndex(u16::try_from(index).expect("MAX_ITEMS_EVER fits an index"))
    }

    /// Frees the `given` units and takes the `taken` units in one operation. So a buyer keeps their
    /// own units even when there is a deficit.
    ///
    /// This is the only way to take a unit. It panics rather than oversell.
    pub fn exchange(&mut self, given: (Usage, &Items), taken: (Usage, &Items)) {
        for (&item, &quantity) in taken.1 {
            let own = given.1.get(&item).copied().unwrap_or(0);
            assert!(quantity <= self.free(item) + own, "item {} would be oversold", item.0);
        }
        self.give_back(given.0, given.1);
        for (&item, &quantity) in taken.1 {
            self.change(item, |units| *units.count(taken.0) += quantity);
        }
    }

    pub fn take(&mut self, usage: Usage, items: &Items) {
        self.exchange((usage, &Items::new()), (usage, items));
    }

    pub fn give_back(&mut self, usage: Usage, items: &Items) {
        for (&item, &quantity) in items {
            self.change(item, |units| *units.count(usage) -= quantity);
        }
    }

    fn change(&mut self, item: ItemIndex, change: impl FnOnce(&mut Units)) {
        let units = &mut self.items[usize::from(item.0)].units;
        change(units);
        self.one_has_run_out |= units.free() == 0;
    }

    /// The item with this id, which the caller gave in `field`.
    pub fn item_named(&self, field: &str, id: &str) -> Result<ItemIndex, Refusal> {
        self.find(id).ok_or_else(|| Refusal::invalid(field, format!("the sale has no item {id:?}")))
    }

    pub fn items_in(&self, requested: &RequestedItems) -> Result<Items, Refusal> {
        if requested.is_empty() {
            return Err(Refusal::invalid("items", "must name at least one item"));
        }
        let resolve = |(id, &quantity): (&String, &u32)| match self.item_named("items", id)? {
            _ if quantity == 0 => {
                Err(Refusal::invalid(format!("items.{id}"), "must be at least 1"))
            }
            item => Ok((item, quantity)),
        };
        requested.iter().map(resolve).collect()
    }

    pub fn labelled(&self, items: &Items) -> Vec<(Shared<Label>, u32)> {
        items.iter().map(|(&item, &quantity)| (self.label(item).clone(), quantity)).collect()
    }

    /// The events that change how many units there are. Places, holds and entries move their own
    /// units, through [`Self::exchange`].
    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Configured { ref settings } => self.configure(&settings.items),
            Event::Restocked { amount } => {
                self.change(amount.item, |units| units.stock += amount.quantity)
            }
            Event::Returned { amount } => {
                self.change(amount.item, |units| units.sold_before -= amount.quantity)
            }
            Event::StockSet { item, stock } => self.change(item, |units| units.stock = stock),
            _ => {}
        }
    }
}

/// Converts an optional reservation to a set of items.
pub(crate) fn items_of(amount: Option<ItemQuantity>) -> Items {
    amount.map(|amount| (amount.item, amount.quantity)).into_iter().collect()
}

pub(crate) fn unit_count(items: &Items) -> u64 {
    items.values().copied().map(u64::from).sum()
}

/// How many units of `item` a reservation has.
pub(crate) fn quantity_of(reserved: Option<ItemQuantity>, item: ItemIndex) -> u32 {
    reserved.filter(|reserved| reserved.item == item).map_or(0, |reserved| reserved.quantity)
}
