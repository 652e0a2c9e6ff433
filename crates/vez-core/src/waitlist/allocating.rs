//! Which entry gets a free unit.
//!
//! A free unit goes to the place or entry with the best standing that can take it. An entry is
//! served at once, and the line waits for that. Places are served at the line's rate, so an entry
//! behind them gets only the units that they could not take.

use vez_journal::{EntryNumber, Event, ItemIndex, ItemQuantity, Moment};

use super::entry::{EntryState, Standing};
use crate::Sale;
use crate::stock::quantity_of;

/// Units for an entry. They are offered if they are enough, and otherwise saved for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allocation {
    entry: EntryNumber,
    amount: ItemQuantity,
}

impl Sale {
    /// The items that have free units and an eligible entry.
    fn items_in_demand(&self) -> impl Iterator<Item = ItemIndex> {
        let items = self.waitlist.index().by_item.keys().copied();
        items.filter(|&item| self.supply().entries_have_a_claim() && self.supply().free(item) > 0)
    }

    pub(crate) fn next_allocation(&self) -> Option<Allocation> {
        if !self.schedule.is_serving() {
            return None;
        }
        self.items_in_demand().filter_map(|item| self.allocation_of(item)).min_by_key(
            |allocation| {
                let (entry, amount) = (&self.waitlist[allocation.entry], allocation.amount);
                let choice = entry.party.wants.items.iter().position(|&item| item == amount.item);
                (entry.standing(), amount.quantity < entry.party.min_quantity, choice)
            },
        )
    }

    fn allocation_of(&self, item: ItemIndex) -> Option<Allocation> {
        let free = self.supply().free(item);
        let fitting = self.waitlist.index().best_fitting(item, free);
        let standing = fitting
            .into_iter()
            .chain(self.waitlist.party_to_save_for(item, self.settings.waitlist.max_skips))
            .min()?;
        let number = self.waitlist.at(standing);
        let entry = &self.waitlist[number];
        let goes_first = self.next_place().is_none_or(|rank| standing < Standing::new(0, rank));
        let share = self.supply().for_entry(item, goes_first);
        let saved = quantity_of(entry.reserved(), item);
        let least = if fitting == Some(standing) {
            entry.party.min_quantity.saturating_sub(saved)
        } else {
            1
        };
        let amount =
            ItemQuantity { item, quantity: (saved + share).min(entry.party.wants.quantity) };
        (share >= least).then_some(Allocation { entry: number, amount })
    }

    pub(crate) fn allocate(
        &self,
        now: Moment,
        Allocation { entry: number, mut amount }: Allocation,
    ) -> Event {
        let entry = &self.waitlist[number];
        let room = self.room_under_limit(&entry.party);
        if room < entry.party.min_quantity {
            return Event::EntryPassedOver { entry: number };
        }
        if amount.quantity >= entry.party.min_quantity {
            amount.quantity = amount.quantity.min(room);
            return Event::OfferMade { entry: number, amount, quiet_until: self.quiet_until(now) };
        }
        let until = entry
            .deadline()
            .map_or(now + self.settings.waitlist.offer_time, |until| self.moment(until));
        Event::UnitsSaved { entry: number, amount, until }
    }

    /// Whether the line must wait for an entry that is ahead of `standing` and could be served.
    pub(crate) fn has_entry_ahead_of(&self, standing: Standing) -> bool {
        let best = |item| self.waitlist.index().best_fitting(item, self.supply().free(item));
        self.items_in_demand().filter_map(best).any(|best| best < standing)
    }

    /// Counts a skip for the first entry in the item's queue, if `taker` gets units that were too
    /// few for that entry. `taker` is `None` for a direct hold.
    pub(crate) fn skip(
        &self,
        item: ItemIndex,
        available: u32,
        taker: Option<Standing>,
    ) -> Option<Event> {
        let first = self.waitlist.index().by_item.get(&item)?.first()?;
        let number = self.waitlist.at(first);
        let entry = &self.waitlist[number];
        let passed =
            taker.is_none_or(|taker| first < taker) && entry.party.min_quantity > available;
        (passed && entry.state == EntryState::Waiting && self.supply().entries_have_a_claim())
            .then_some(Event::EntrySkipped { entry: number })
    }
}
