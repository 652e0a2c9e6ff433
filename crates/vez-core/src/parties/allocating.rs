//! Which party gets a free table. Reusable items without seats follow the waitlist's own rule.
//!
//! A party's **class** is the seats of the smallest table that fits it. A table goes to the largest
//! class that fits it, and within the class by standing. So a small party gets a larger table only
//! if no party that needs that table is waiting.

use std::cmp::Reverse;

use vez_journal::{ItemIndex, Items};

use crate::Sale;
use crate::waitlist::Allocation;

impl Sale {
    /// The kinds of table that have units, each with its seats, smallest first.
    pub(super) fn tables(&self) -> Vec<(u32, ItemIndex)> {
        let listed = self.settings.items.iter().zip(self.stock.listed());
        let mut tables =
            Vec::from_iter(listed.filter_map(|(settings, &item)| Some((settings.seats?, item))));
        tables.retain(|&(_, item)| self.stock.units(item).stock > 0);
        tables.sort_unstable();
        tables
    }

    /// The smallest free table that someone waits for, and its party.
    pub(crate) fn next_table(&self) -> Option<Allocation> {
        let by_size = &self.waitlist.index().by_size;
        by_size.first_key_value()?;
        let tables = self.tables();
        tables.iter().filter(|&&(_, item)| self.supply().free(item) > 0).find_map(
            |&(seats, item)| {
                let firsts = by_size.range(..=seats).filter_map(|(&size, queue)| {
                    Some((Reverse(class_of(&tables, size)?), queue.first()?))
                });
                Some(Allocation {
                    entry: self.waitlist.at(firsts.min()?.1),
                    items: Items::from([(item, 1)]),
                })
            },
        )
    }
}

/// The first of [`Sale::tables`] that fits. It stands for the class.
pub(super) fn class_of(tables: &[(u32, ItemIndex)], size: u32) -> Option<(u32, ItemIndex)> {
    tables.iter().copied().find(|&(seats, _)| size <= seats)
}
