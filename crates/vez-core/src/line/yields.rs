//! Who must wait after letting a hold lapse.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use vez_journal::ItemIndex;

use crate::stock::Stock;

/// For each item, how many turns must go to others before the places whose hold lapsed are served
/// again. Otherwise their better rank would give them the same units again at once.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct Yields(BTreeMap<ItemIndex, u32>);

impl Yields {
    /// Each item that some place is yielding, and how many turns must still go to others.
    pub fn iter(&self) -> impl Iterator<Item = (ItemIndex, u32)> {
        self.0.iter().map(|(&item, &turns)| (item, turns))
    }

    pub(super) fn add(&mut self, item: ItemIndex) {
        *self.0.entry(item).or_default() += 1;
    }

    pub(super) fn end(&mut self, item: ItemIndex) {
        self.0.remove(&item);
    }

    /// Counts a turn or an offer for the item that it reserved, or else for one that shares a quota
    /// with it. A turn with no reservation counts for the first item that still needs turns.
    pub(super) fn count_turn(&mut self, reserved: Option<ItemIndex>, stock: &Stock) {
        let needs_turns = |item: &ItemIndex| self.0.get(item).is_some_and(|&turns| turns > 0);
        let item = match reserved {
            _ if self.0.is_empty() => None,
            Some(item) => stock.rivals(item).find(needs_turns),
            None => self.0.keys().copied().find(needs_turns),
        };
        if let Some(turns) = item.and_then(|item| self.0.get_mut(&item)) {
            *turns -= 1;
        }
    }
}
