//! Sums and sets derived from the items, so that no rule has to visit every item.

use std::collections::{BTreeMap, BTreeSet};

use vez_journal::{ItemIndex, QuotaIndex};

use super::Units;

/// A way to count units.
#[derive(Clone, Copy, Debug)]
pub(super) enum Figure {
    Stock,
    Unsold,
    Free,
}

impl Figure {
    const ALL: [Self; 3] = [Self::Stock, Self::Unsold, Self::Free];

    pub fn of(self, units: &Units) -> u32 {
        match self {
            Self::Stock => units.stock,
            Self::Unsold => units.unsold(),
            Self::Free => units.free(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct StockIndex {
    /// Every item ever listed.
    pub by_id: BTreeMap<String, ItemIndex>,
    pub listed: BTreeSet<ItemIndex>,
    /// See [`SaleView::item_order`](crate::SaleView::item_order).
    pub order: u64,
    /// Each [`Figure`], summed over the items that have only this quota, or none.
    sums: BTreeMap<Option<QuotaIndex>, [u64; 3]>,
    pub in_several_quotas: Vec<ItemIndex>,
    pub with_free_units: BTreeSet<ItemIndex>,
    /// The items that have entered or left `with_free_units` since this was last emptied.
    pub changed: BTreeSet<ItemIndex>,
}

impl StockIndex {
    pub fn sum(&self, quota: Option<QuotaIndex>, figure: Figure) -> u64 {
        self.sums.get(&quota).map_or(0, |sums| sums[figure as usize])
    }

    /// Adds the units of an item with these `quotas` to the sums, or subtracts them.
    pub fn count(&mut self, quotas: &[QuotaIndex], units: &Units, member: bool) {
        if quotas.len() <= 1 {
            let sums = self.sums.entry(quotas.first().copied()).or_default();
            for (sum, figure) in sums.iter_mut().zip(Figure::ALL) {
                let units = u64::from(figure.of(units));
                *sum = if member { *sum + units } else { *sum - units };
            }
        }
    }

    pub fn set_free(&mut self, item: ItemIndex, has_free_units: bool) {
        let set = &mut self.with_free_units;
        if if has_free_units { set.insert(item) } else { set.remove(&item) } {
            self.changed.insert(item);
        }
    }
}
