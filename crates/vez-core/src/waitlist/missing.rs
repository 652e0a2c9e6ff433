//! Misses: a declined offer, an offer that runs out, and a hold that lapses.

use std::collections::BTreeSet;

use vez_journal::{EntryEnding, EntryNumber, Event, ItemIndex, ItemSettings};

use crate::Sale;

impl Sale {
    /// Sends an entry to the back, or ends it.
    pub(crate) fn miss(&self, entry: EntryNumber, item: ItemIndex) -> Event {
        if self.settings.is_hosted() {
            Event::entry_ended(entry, EntryEnding::NoShow)
        } else if self.waitlist[entry].history.misses + 1 >= self.settings.waitlist.max_misses {
            Event::entry_ended(entry, EntryEnding::Misses)
        } else {
            Event::EntrySentBack { entry, rank: self.line.next_rank(), missed: Some(item) }
        }
    }

    /// An entry is not offered the units that it missed, or one unit would use up all its misses.
    /// It can have the item again when the stock changes, or when a sale leaves none of it free.
    pub(crate) fn items_renewed_by(&self, event: &Event) -> Vec<Event> {
        let missed = &self.waitlist.index().missed;
        let changed = match event {
            _ if missed.is_empty() => return Vec::new(),
            Event::Restocked { amount } => vec![amount.item],
            Event::StockSet { item, .. } => vec![*item],
            Event::Returned { amount } => self.stock.rivals(amount.item).collect(),
            Event::HoldCancelled { items, .. } => {
                items.keys().flat_map(|&item| self.stock.rivals(item)).collect()
            }
            Event::HoldSold { hold, late, .. } => {
                let sold = &self.holds[*hold].items;
                let left = |limit| {
                    self.stock.under(limit).free().saturating_sub(if *late {
                        self.stock.count(limit, sold)
                    } else {
                        0
                    })
                };
                let rivals = sold.keys().flat_map(|&item| self.stock.rivals(item));
                rivals.filter(|&item| self.stock.least(item, left) == 0).collect()
            }
            Event::Configured { settings } => {
                let old = self.settings();
                let old_items = old.items_by_id();
                let counts = |item: &ItemSettings| (item.stock, item.sold);
                let items = settings.items.iter().filter(|new| {
                    old_items.get(new.id.as_str()).copied().map(counts) != Some(counts(new))
                });
                let quotas = settings.quotas.iter().filter(|new| !old.quotas.contains(new));
                let ids = items.map(|item| &item.id).chain(quotas.flat_map(|quota| &quota.items));
                ids.filter_map(|id| self.stock.find(id)).collect()
            }
            _ => return Vec::new(),
        };
        let items =
            BTreeSet::from_iter(changed.into_iter().filter(|item| missed.contains_key(item)));
        items.into_iter().map(|item| Event::ItemRenewed { item }).collect()
    }
}
