//! Which entry gets a free unit.
//!
//! A free unit goes to the place or entry with the best standing that can take it, whichever item
//! of a quota it wants. An entry is served at once, and the line waits for that. Places are served
//! at the line's rate, so an entry behind them gets only the units that they could not take.

use std::collections::BTreeSet;

use vez_journal::{EntryNumber, Event, ItemIndex, ItemQuantity, Items, Moment};

use super::{EntryState, Standing};
use crate::Sale;
use crate::stock::{Taker, unit_count};

/// Units for an entry. They are offered if they are enough, and otherwise saved for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Allocation {
    pub entry: EntryNumber,
    /// With those that were saved before.
    pub items: Items,
}

impl Sale {
    pub(crate) fn next_allocation(&self) -> Option<Allocation> {
        if !self.schedule.is_serving() {
            return None;
        }
        if self.settings.has_seats() {
            return self.next_table();
        }
        if !self.supply().entries_have_a_claim() {
            return None;
        }
        let best = self.demand.entries.least(|item| {
            let allocation = self.allocation_of(item)?;
            let (entry, items) = (&self.waitlist[allocation.entry], &allocation.items);
            let choice = entry.party.wants.items.iter().position(|item| items.contains_key(item));
            let is_short = unit_count(items) < entry.party.min_quantity.into();
            Some((entry.standing(), (is_short, choice, item, allocation)))
        });
        best.map(|(_, (.., allocation))| allocation)
    }

    fn allocation_of(&self, item: ItemIndex) -> Option<Allocation> {
        let fitting = self.supply().best_fitting(item);
        let saver = self.waitlist.party_to_save_for(item, self.settings.waitlist.max_skips);
        let standing = fitting.into_iter().chain(saver).min()?;
        let number = self.waitlist.at(standing);
        let entry = &self.waitlist[number];
        let goes_first = self.next_place().is_none_or(|rank| standing < Standing::new(0, rank));
        let share = self.supply().share(Taker::Entry { goes_first }, &entry.lacking(item));
        let rivals = share.keys().flat_map(|&item| self.wanted_rivals(item, Some(standing)));
        let rivals = rivals.filter(|&rival| rival != item);
        if share.is_empty()
            || rivals
                .filter_map(|rival| self.supply().best_fitting(rival))
                .any(|best| best < standing)
        {
            return None;
        }
        let mut items = entry.reserved();
        items.retain(|&saved, _| saved == item || entry.party.wants.mix.is_some());
        share.into_iter().for_each(|(item, quantity)| *items.entry(item).or_default() += quantity);
        let is_enough = unit_count(&items) >= entry.party.min_quantity.into();
        (is_enough || fitting != Some(standing)).then_some(Allocation { entry: number, items })
    }

    /// Of the item and those that share a quota with it, the ones that have free units and that an
    /// entry ahead of `standing` may want.
    fn wanted_rivals(
        &self,
        item: ItemIndex,
        standing: Option<Standing>,
    ) -> impl Iterator<Item = ItemIndex> {
        let wanted = self.stock.is_in_a_quota(item).then(|| self.demand.entries.ahead_of(standing));
        let others = wanted.into_iter().flatten();
        others.filter(move |&other| self.stock.share_a_quota(item, other)).chain([item])
    }

    pub(crate) fn allocate(
        &self,
        now: Moment,
        Allocation { entry: number, items }: Allocation,
    ) -> Event {
        let entry = &self.waitlist[number];
        let room = self.room_under_limit(&entry.party);
        if room < entry.party.min_quantity {
            return Event::EntryPassedOver { entry: number };
        }
        let is_enough = unit_count(&items) >= entry.party.min_quantity.into();
        let (mut amount, more) = ItemQuantity::split(items);
        if is_enough {
            amount.quantity = amount.quantity.min(room);
            return Event::OfferMade {
                entry: number,
                amount,
                quiet_until: self.quiet_until(now),
                more,
            };
        }
        let until = entry.deadline().map_or(now + self.patience(), |until| self.moment(until));
        Event::UnitsSaved { entry: number, amount, until, more }
    }

    /// Whether the line must wait for an entry that is ahead of `standing` and could be served.
    pub(crate) fn has_entry_ahead_of(&self, standing: Standing) -> bool {
        let fits_ahead =
            |item| self.supply().best_fitting(item).is_some_and(|best| best < standing);
        self.supply().entries_have_a_claim()
            && self.demand.entries.ahead_of(Some(standing)).any(fits_ahead)
    }

    /// Counts a skip for the first entry in each queue that these units were too few for. Their
    /// `taker` is `None` for a direct hold, and had `reserved` some of them before.
    pub(crate) fn skips(
        &self,
        taken: &Items,
        reserved: &Items,
        taker: Option<Standing>,
    ) -> Vec<Event> {
        let queues = &self.waitlist.index().by_item;
        if queues.is_empty() || !self.supply().entries_have_a_claim() {
            return Vec::new();
        }
        let skipped = |item: ItemIndex| {
            let first = queues
                .get(&item)?
                .first()
                .filter(|&first| taker.is_none_or(|taker| first < taker))?;
            let (number, before) = (self.waitlist.at(first), Taker::WithReserved(reserved));
            let (entry, available) =
                (&self.waitlist[number], self.supply().available(before, item));
            let were_too_few = match &entry.party.wants.mix {
                Some(mix) => self.supply().shortage(before, mix).is_some(),
                None => entry.party.min_quantity > available,
            };
            (available > 0 && were_too_few && entry.state == EntryState::Waiting).then_some(number)
        };
        let mut entries = BTreeSet::new();
        for &item in taken.keys() {
            match reserved.is_empty() {
                true => entries.extend(self.wanted_rivals(item, taker).filter_map(skipped)),
                false => entries.extend(self.stock.rivals(item).filter_map(skipped)),
            }
        }
        entries.into_iter().map(|entry| Event::EntrySkipped { entry }).collect()
    }
}
