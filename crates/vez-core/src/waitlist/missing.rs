//! Misses: a declined offer, an offer that runs out, and a hold that lapses.

use vez_journal::{EntryEnding, EntryNumber, Event, ItemIndex, ItemSettings};

use crate::Sale;

impl Sale {
    /// Sends an entry to the back, or ends it.
    pub(crate) fn miss(&self, entry: EntryNumber, item: ItemIndex) -> Event {
        if self.waitlist[entry].history.misses + 1 >= self.settings.waitlist.max_misses {
            Event::entry_ended(entry, EntryEnding::Misses)
        } else {
            Event::EntrySentBack { entry, rank: self.line.next_rank(), missed: Some(item) }
        }
    }

    /// An entry is not offered the units that it missed, or one unit would use up all its misses.
    /// It can have the item again when the stock changes, or when a sale leaves none of it free.
    pub(crate) fn items_renewed_by(&self, event: &Event) -> Vec<Event> {
        let mut items = match event {
            _ if self.waitlist.index().missed.is_empty() => Vec::new(),
            Event::Restocked { amount } | Event::Returned { amount } => vec![amount.item],
            Event::StockSet { item, .. } => vec![*item],
            Event::HoldCancelled { items, .. } => items.keys().copied().collect(),
            Event::HoldSold { hold, late, .. } => {
                let takes_last = |(&item, &quantity): (&ItemIndex, &u32)| {
                    (self.supply().free(item) <= if *late { quantity } else { 0 }).then_some(item)
                };
                self.holds[*hold].items.iter().filter_map(takes_last).collect()
            }
            Event::Configured { settings } => {
                let changes = |new: &ItemSettings| {
                    let item = self.stock.find(&new.id)?;
                    let old = self.stock.units(item);
                    ((new.stock, new.sold) != (old.stock, old.sold_before)).then_some(item)
                };
                settings.items.iter().filter_map(changes).collect()
            }
            _ => Vec::new(),
        };
        items.retain(|item| self.waitlist.index().missed.contains_key(item));
        items.into_iter().map(|item| Event::ItemRenewed { item }).collect()
    }
}
