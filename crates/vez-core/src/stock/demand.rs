//! Who is first for each item that has free units.
//!
//! With this, finding the next offer or turn costs the same for a thousand items as for one. Like
//! the other indexes, it is derived from the records and never stored.

use std::collections::{BTreeMap, BTreeSet};

use vez_journal::ItemIndex;

use super::Stock;
use crate::Standing;
use crate::line::Line;
use crate::waitlist::Waitlist;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Demand {
    /// The first eligible entry.
    pub entries: Firsts<Standing>,
    /// The rank of the first present place on standby.
    pub places: Firsts<u32>,
}

impl Demand {
    /// Looks again at the items whose units or queues have changed.
    pub fn update(&mut self, stock: &mut Stock, line: &mut Line, waitlist: &mut Waitlist) {
        let changed = [stock.take_changed(), line.take_changed(), waitlist.take_changed()];
        for item in changed.into_iter().flatten() {
            let is_free = stock.free(item) > 0;
            let queue = waitlist.index().by_item.get(&item).filter(|_| is_free);
            self.entries.set(item, queue.and_then(|queue| queue.first()));
            self.places
                .set(item, line.index().first_on_standby(item, u32::MAX).filter(|_| is_free));
        }
    }
}

/// The first who wants each item. The free units may be too few for them, so this says only that
/// nobody ahead of them wants the item.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Firsts<T> {
    of_item: BTreeMap<ItemIndex, T>,
    in_order: BTreeSet<(T, ItemIndex)>,
}

impl<T> Default for Firsts<T> {
    fn default() -> Self {
        Self { of_item: BTreeMap::new(), in_order: BTreeSet::new() }
    }
}

impl<T: Copy + Ord> Firsts<T> {
    pub fn of(&self, item: ItemIndex) -> Option<T> {
        self.of_item.get(&item).copied()
    }

    /// The items that someone ahead of `other` wants. Everyone is ahead of `None`.
    pub fn ahead_of(&self, other: Option<T>) -> impl Iterator<Item = ItemIndex> {
        self.in_order
            .iter()
            .take_while(move |&&(first, _)| other.is_none_or(|other| first < other))
            .map(|&(_, item)| item)
    }

    /// The least that `find` gives for any item. It must not find someone ahead of the item's first.
    pub fn least<R: Ord>(&self, find: impl Fn(ItemIndex) -> Option<(T, R)>) -> Option<(T, R)> {
        let mut least: Option<(T, R)> = None;
        for &(first, item) in &self.in_order {
            if least.as_ref().is_some_and(|(found, _)| *found < first) {
                break;
            }
            least = least.into_iter().chain(find(item)).min();
        }
        least
    }

    fn set(&mut self, item: ItemIndex, first: Option<T>) {
        if let Some(old) = self.of_item.remove(&item) {
            self.in_order.remove(&(old, item));
        }
        if let Some(first) = first {
            self.of_item.insert(item, first);
            self.in_order.insert((first, item));
        }
    }
}
