//! How many units of each item there are, and how they are used.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use minicbor::{Decode, Encode};
use vez_journal::{
    Event, ItemIndex, ItemQuantity, ItemSettings, Items, Price, QuotaIndex, QuotaSettings,
    Settings, Shared,
};

use super::index::{Figure, StockIndex};
use super::quota::{Limit, Quota, capacity};
use super::units::{Units, Usage, less};
use crate::Refusal;
use crate::RequestedItems;
use crate::limits::{MAX_QUOTAS_EVER, MAX_STOCK};

#[derive(Debug, PartialEq, Eq, Encode, Decode)]
pub struct Label {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub price: Option<Price>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
struct Item {
    #[n(0)] label: Shared<Label>,
    /// Without a stock of its own, `stock` is `MAX_STOCK`, which no quota exceeds.
    #[n(1)] units: Units,
    #[n(2)] has_own_stock: bool,
    #[n(3)] quotas: Vec<QuotaIndex>,
    /// The quota whose lots set its price.
    #[n(4)] priced_by: Option<QuotaIndex>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Stock {
    /// Every item ever listed. An item that was removed has no units.
    #[n(0)] items: Vec<Item>,
    /// The items on sale, in the order in which they are shown.
    #[n(1)] listed: Vec<ItemIndex>,
    #[n(2)] one_has_run_out: bool,
    /// Every quota ever listed.
    #[n(3)] quotas: Vec<Quota>,
    #[cbor(skip)] index: StockIndex,
}

impl Stock {
    pub fn new(settings: &Settings) -> Self {
        let mut stock = Self::default();
        stock.configure(settings);
        stock
    }

    /// Completes a stock that was decoded.
    pub fn restore(mut self) -> Self {
        self.build_index();
        self
    }

    pub fn listed(&self) -> &[ItemIndex] {
        &self.listed
    }

    pub fn order(&self) -> u64 {
        self.index.order
    }

    pub fn is_plain_room(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn ever_listed(&self) -> impl Iterator<Item = (&Label, &Units)> {
        self.items.iter().map(|item| (&*item.label, &item.units))
    }

    pub fn find(&self, id: &str) -> Option<ItemIndex> {
        self.index.by_id.get(id).copied().filter(|item| self.index.listed.contains(item))
    }

    pub fn label(&self, item: ItemIndex) -> &Shared<Label> {
        &self.items[usize::from(item.0)].label
    }

    pub fn units(&self, item: ItemIndex) -> &Units {
        &self.items[usize::from(item.0)].units
    }

    /// Rules must use `Supply` instead.
    pub(super) fn free(&self, item: ItemIndex) -> u32 {
        self.least(item, |limit| self.under(limit).free())
    }

    pub fn has_own_stock(&self, item: ItemIndex) -> bool {
        self.item(item).has_own_stock
    }

    pub fn priced_by(&self, item: ItemIndex) -> Option<QuotaIndex> {
        self.item(item).priced_by
    }

    pub fn quota(&self, quota: QuotaIndex) -> &Quota {
        &self.quotas[usize::from(quota.0)]
    }

    /// The quotas that are listed now.
    pub fn quotas(&self) -> impl Iterator<Item = (QuotaIndex, &Quota)> {
        self.ever_listed_quotas().filter(|(_, quota)| !quota.items.is_empty())
    }

    pub fn ever_listed_quotas(&self) -> impl Iterator<Item = (QuotaIndex, &Quota)> {
        (0..).map(QuotaIndex).zip(&self.quotas)
    }

    pub fn limits_of(&self, item: ItemIndex) -> impl Iterator<Item = Limit> {
        let quotas = self.item(item).quotas.iter().copied().map(Limit::Quota);
        [Limit::Stock(item)].into_iter().chain(quotas)
    }

    /// The lowest figure among the item's limits.
    pub fn least(&self, item: ItemIndex, figure: impl FnMut(Limit) -> u32) -> u32 {
        self.limits_of(item).map(figure).fold(u32::MAX, u32::min)
    }

    pub fn under(&self, limit: Limit) -> Units {
        match limit {
            Limit::Stock(item) => *self.units(item),
            Limit::Quota(quota) => self.quota(quota).on_sale(),
        }
    }

    pub fn items_under(&self, limit: Limit) -> impl Iterator<Item = ItemIndex> {
        let (own, shared): (_, &[ItemIndex]) = match limit {
            Limit::Stock(item) => (Some(item), &[]),
            Limit::Quota(quota) => (None, &self.quota(quota).items),
        };
        own.into_iter().chain(shared.iter().copied())
    }

    /// The item, and those that share a quota with it. An item may come more than once.
    pub fn rivals(&self, item: ItemIndex) -> impl Iterator<Item = ItemIndex> {
        self.limits_of(item).flat_map(|limit| self.items_under(limit))
    }

    pub fn is_in_a_quota(&self, item: ItemIndex) -> bool {
        !self.item(item).quotas.is_empty()
    }

    pub fn share_a_quota(&self, one: ItemIndex, other: ItemIndex) -> bool {
        self.item(one).quotas.iter().any(|quota| self.item(other).quotas.contains(quota))
    }

    /// How many of these units count against the limit.
    pub fn count<'a>(
        &self,
        limit: Limit,
        items: impl IntoIterator<Item = (&'a ItemIndex, &'a u32)>,
    ) -> u32 {
        let is_under = |item: ItemIndex| match limit {
            Limit::Stock(own) => own == item,
            Limit::Quota(quota) => self.item(item).quotas.contains(&quota),
        };
        let under = items.into_iter().filter(|&(&item, _)| is_under(item));
        under.fold(0, |sum, (_, &quantity)| sum.saturating_add(quantity))
    }

    /// How many units could be taken in all, if each limit leaves `figure`. A unit that several
    /// items could be is counted once.
    pub(super) fn takeable(&self, figure: Figure) -> u64 {
        let mut total = self.index.sum(None, figure);
        if self.quotas.is_empty() {
            return total;
        }
        let mut left = [0; MAX_QUOTAS_EVER];
        for (left, (index, quota)) in left.iter_mut().zip(self.ever_listed_quotas()) {
            let room = figure.of(&quota.on_sale());
            *left = less(room, self.index.sum(Some(index), figure));
            total += u64::from(room - *left);
        }
        // An item in several quotas uses up more, so it goes last.
        for item in self.index.in_several_quotas.iter().map(|&item| self.item(item)) {
            let quotas = || item.quotas.iter().map(|quota| usize::from(quota.0));
            let units = quotas().map(|quota| left[quota]).fold(figure.of(&item.units), u32::min);
            quotas().for_each(|quota| left[quota] -= units);
            total += u64::from(units);
        }
        total
    }

    pub(super) fn has_free_units(&self) -> bool {
        !self.index.with_free_units.is_empty()
    }

    /// The items that have run out, or got free units again, since the last call.
    pub(super) fn take_changed(&mut self) -> BTreeSet<ItemIndex> {
        std::mem::take(&mut self.index.changed)
    }

    fn item(&self, item: ItemIndex) -> &Item {
        &self.items[usize::from(item.0)]
    }

    /// All the units that can be sold. `None` for a plain waiting room.
    pub fn size(&self) -> Option<u64> {
        (!self.is_plain_room()).then(|| self.takeable(Figure::Stock))
    }

    /// One figure, summed over all items.
    pub fn total(&self, figure: impl Fn(&Units) -> u32) -> u64 {
        self.items.iter().map(|item| u64::from(figure(&item.units))).sum()
    }

    /// Whether an item has ever had no free unit since the items were last configured.
    pub fn one_has_run_out(&self) -> bool {
        self.one_has_run_out
    }

    fn configure(&mut self, settings: &Settings) {
        for item in &mut self.items {
            (item.units.stock, item.units.sold_before) = (0, 0);
            (item.quotas, item.priced_by) = (Vec::new(), None);
        }
        self.quotas.iter_mut().for_each(|quota| quota.items.clear());
        self.listed = settings.items.iter().map(|settings| self.list(settings)).collect();
        self.index.listed = self.listed.iter().copied().collect();
        settings.quotas.iter().for_each(|settings| self.list_quota(settings));
        self.build_index();
        self.one_has_run_out = self.listed.iter().any(|&item| self.free(item) == 0);
    }

    fn build_index(&mut self) {
        let mut index = StockIndex::default();
        index.listed.extend(&self.listed);
        index.order = BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.listed);
        for (number, item) in (0..).map(ItemIndex).zip(&self.items) {
            index.by_id.insert(item.label.id.clone(), number);
            index.count(&item.quotas, &item.units, true);
            index.in_several_quotas.extend((item.quotas.len() > 1).then_some(number));
            index.set_free(number, self.free(number) > 0);
            index.changed.insert(number);
        }
        self.index = index;
    }

    fn list_quota(&mut self, settings: &QuotaSettings) {
        let items = Vec::from_iter(settings.items.iter().filter_map(|id| self.find(id)));
        let units = Units::sum(capacity(settings), items.iter().map(|&item| *self.units(item)));
        let position = self.quotas.iter().position(|quota| quota.settings.id == settings.id);
        let index = position.unwrap_or(self.quotas.len());
        for item in &items {
            let (item, quota) = (
                &mut self.items[usize::from(item.0)],
                QuotaIndex(u16::try_from(index).expect("MAX_QUOTAS_EVER fits an index")),
            );
            item.quotas.push(quota);
            item.priced_by = settings.prices(&item.label.id).then_some(quota).or(item.priced_by);
        }
        let mut quota = Quota { settings: Shared::new(settings.clone()), items, units, lot: 0 };
        match self.quotas.get_mut(index) {
            Some(known) => {
                quota.lot = known.lot_under(settings);
                *known = quota;
            }
            None => self.quotas.push(quota),
        }
    }

    fn list(&mut self, settings: &ItemSettings) -> ItemIndex {
        let label = Shared::new(Label {
            id: settings.id.clone(),
            name: settings.name.clone(),
            price: settings.price,
        });
        let index = *self.index.by_id.entry(settings.id.clone()).or_insert_with(|| {
            let (units, has_own_stock, quotas, priced_by) = Default::default();
            self.items.push(Item { label: label.clone(), units, has_own_stock, quotas, priced_by });
            ItemIndex(u16::try_from(self.items.len() - 1).expect("MAX_ITEMS_EVER fits an index"))
        });
        let item = &mut self.items[usize::from(index.0)];
        (item.label, item.has_own_stock) = (label, settings.stock.is_some());
        (item.units.stock, item.units.sold_before) =
            (settings.stock.unwrap_or(MAX_STOCK), settings.sold);
        index
    }

    /// Frees the `given` units and takes the `taken` units in one operation. So a buyer keeps their
    /// own units even when there is a deficit.
    ///
    /// This is the only way to take a unit. It panics rather than oversell.
    pub fn exchange(&mut self, given: (Usage, &Items), taken: (Usage, &Items)) {
        for limit in taken.1.keys().flat_map(|&item| self.limits_of(item)) {
            let room = self.under(limit).free() + self.count(limit, given.1);
            assert!(self.count(limit, taken.1) <= room, "{limit:?} would be oversold");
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

    /// Changes the item's units, and those of its quotas in the same way.
    fn change(&mut self, index: ItemIndex, change: impl Fn(&mut Units)) {
        let item = &mut self.items[usize::from(index.0)];
        self.index.count(&item.quotas, &item.units, false);
        change(&mut item.units);
        self.index.count(&item.quotas, &item.units, true);
        for quota in item.quotas.clone() {
            self.change_quota(quota, |Quota { units, .. }| {
                let capacity = units.stock;
                change(units);
                units.stock = capacity;
            });
        }
        self.index.set_free(index, self.free(index) > 0);
        self.one_has_run_out = self.one_has_run_out || self.free(index) == 0;
    }

    fn change_quota(&mut self, index: QuotaIndex, change: impl FnOnce(&mut Quota)) {
        let quota = &mut self.quotas[usize::from(index.0)];
        let was_full = quota.on_sale().free() == 0;
        change(quota);
        if was_full != (quota.on_sale().free() == 0) {
            for item in quota.items.clone() {
                self.index.set_free(item, self.free(item) > 0);
            }
        }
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
            Event::Configured { ref settings } => self.configure(settings),
            Event::LotChanged { lot } => {
                self.change_quota(lot.quota, |quota| quota.lot = lot.index)
            }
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
