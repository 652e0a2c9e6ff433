//! Which entry gets a free unit.
//!
//! A free unit goes to the best standing that can take it, place or entry. Entries are served the
//! moment that a unit is theirs, and the line waits for that; places are served at the line's pace,
//! so an entry behind them gets only what they could not take.

use crate::holds::Owner;
use crate::rules::holding::less;
use crate::stock::{Usage, items_of};
use crate::time::SaleTime;
use crate::waitlist::{Entry, EntryState, Offer, Stage};
use crate::{EntryNumber, Event, ItemIndex, Lot, Moment, Obstacle, Party, Phase, Sale, Standing};

/// Units for an entry: an offer if they are enough, or else what has been saved up so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allotment {
    entry: EntryNumber,
    lot: Lot,
}

impl Sale {
    /// Whether entries have a claim on free units. A pause keeps the claim and delays the offer.
    fn entries_have_a_claim(&self) -> bool {
        self.status.phase != Phase::Closed && self.settings.waitlist.enabled
    }

    /// The items that are free and that some entry is in the running for.
    fn items_in_demand(&self) -> impl Iterator<Item = ItemIndex> {
        let items = self.waitlist.index().by_item.keys().copied();
        items.filter(|&item| self.entries_have_a_claim() && self.stock.free(item) > 0)
    }

    pub(crate) fn next_allotment(&self) -> Option<Allotment> {
        if self.status.phase != Phase::Open || self.status.paused {
            return None;
        }
        self.items_in_demand().filter_map(|item| self.allotment_of(item)).min_by_key(|allotment| {
            let (entry, lot) = (&self.waitlist[allotment.entry], allotment.lot);
            let choice = entry.party.wants.items.iter().position(|&item| item == lot.item);
            (entry.standing(), lot.quantity < entry.party.min_quantity, choice)
        })
    }

    fn allotment_of(&self, item: ItemIndex) -> Option<Allotment> {
        let free = self.stock.free(item);
        let fitting = self.waitlist.index().best_fitting(item, free);
        let standing = fitting.into_iter().chain(self.party_to_save_for(item)).min()?;
        let number = self.waitlist.at(standing);
        let entry = &self.waitlist[number];
        let goes_first = self.next_place().is_none_or(|rank| standing < Standing::new(0, rank));
        let share = if goes_first { free } else { less(free, self.wanted_in_line(item)) };
        let share = share.min(self.left_by_choosers());
        let saved = entry.reserved().filter(|lot| lot.item == item).map_or(0, |lot| lot.quantity);
        let least = if fitting == Some(standing) {
            entry.party.min_quantity.saturating_sub(saved)
        } else {
            1
        };
        let lot = Lot { item, quantity: (saved + share).min(entry.party.wants.quantity) };
        (share >= least).then_some(Allotment { entry: number, lot })
    }

    /// The entry for which units of `item` are being saved, or the first in its queue if that has
    /// been passed over enough. After a saving in vain that is once at least, even with
    /// `max_skips: 0`, or the units would be saved for ever.
    fn party_to_save_for(&self, item: ItemIndex) -> Option<Standing> {
        let index = self.waitlist.index();
        if let Some(&saver) = index.savers.get(&item) {
            return Some(self.waitlist[saver].standing());
        }
        let first = index.by_item.get(&item)?.first()?;
        let entry = &self.waitlist[self.waitlist.at(first)];
        let enough = self.settings.waitlist.max_skips.max(entry.history.saved_in_vain.into());
        (entry.state == EntryState::Waiting && entry.history.skips >= enough).then_some(first)
    }

    pub(crate) fn allot(
        &self,
        now: Moment,
        Allotment { entry: number, mut lot }: Allotment,
    ) -> Event {
        let entry = &self.waitlist[number];
        let room = self.room_under_limit(&entry.party);
        if room < entry.party.min_quantity {
            return Event::EntryPassedOver { entry: number };
        }
        if lot.quantity >= entry.party.min_quantity {
            lot.quantity = lot.quantity.min(room);
            return Event::OfferMade { entry: number, lot, quiet_until: self.quiet_until(now) };
        }
        let until = entry
            .deadline()
            .map_or(now + self.settings.waitlist.offer_time, |until| self.moment(until));
        Event::UnitsSaved { entry: number, lot, until }
    }

    /// How many more units `per_person` allows these people.
    pub(super) fn room_under_limit(&self, party: &Party) -> u32 {
        let owned = party.everyone().map(|person| self.owned_by(Owner::Person(person))).max();
        less(self.settings.per_person, owned.unwrap_or(0))
    }

    /// Whether the line must wait for an entry that is ahead of `standing` and could be served.
    pub(crate) fn has_entry_ahead_of(&self, standing: Standing) -> bool {
        let best = |item| self.waitlist.index().best_fitting(item, self.stock.free(item));
        self.items_in_demand().filter_map(best).any(|best| best < standing)
    }

    /// The free units of `item` that entries could take: those ahead of a chooser, or all.
    pub(crate) fn wanted_on_waitlist(&self, item: ItemIndex, chooser: Option<Standing>) -> u64 {
        if !self.entries_have_a_claim() {
            return 0;
        }
        let (index, free) = (self.waitlist.index(), self.stock.free(item));
        // Choosers were let in against the free units, and keep those even from a better rank.
        let within_reach = if chooser.is_some() { free.min(self.left_by_choosers()) } else { free };
        let queues = index.fitting(item, within_reach);
        let fitting: u64 =
            queues.map(|(_, most, queue)| u64::from(most) * queue.count_ahead(chooser)).sum();
        let saver = self
            .party_to_save_for(item)
            .filter(|&saver| chooser.is_none_or(|chooser| saver < chooser));
        let saved_for = saver.map(|saver| &self.waitlist[self.waitlist.at(saver)].party);
        let saving =
            saved_for.filter(|party| party.min_quantity > within_reach).map_or(0, |_| within_reach);
        (fitting + u64::from(saving)).min(within_reach.into())
    }

    /// The first party in an item's queue is skipped when `taker` gets units that were too few for
    /// it. A direct hold has no standing.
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
        (passed && entry.state == EntryState::Waiting && self.entries_have_a_claim())
            .then_some(Event::EntrySkipped { entry: number })
    }

    pub(crate) fn on_entry_skipped(&mut self, number: EntryNumber) {
        self.waitlist.update(number, |entry| entry.history.skips += 1);
    }

    pub(crate) fn on_entry_passed_over(&mut self, number: EntryNumber) {
        self.move_entry(number, EntryState::PassedOver(Obstacle::AtLimit));
    }

    pub(crate) fn on_units_saved(&mut self, number: EntryNumber, lot: Lot, until: Moment) {
        self.move_entry(number, EntryState::Saving { lot, until: self.time(until) });
    }

    pub(crate) fn on_saving_ended(&mut self, number: EntryNumber) {
        self.move_entry(number, EntryState::Waiting);
        self.waitlist
            .update(number, |entry| (entry.history.skips, entry.history.saved_in_vain) = (0, true));
    }

    pub(crate) fn on_offer_made(
        &mut self,
        time: SaleTime,
        number: EntryNumber,
        lot: Lot,
        shown: bool,
    ) {
        self.owed.settle(Some(lot));
        self.offer_pace.offered.entry(lot.item).or_default().advance(time);
        let offer = Offer { lot, stage: Stage::Queued { shown }, slot: None, since: time };
        self.move_entry(number, EntryState::Offered(Box::new(offer)));
        self.waitlist.update(number, |entry| {
            entry.history.offers += 1;
            entry.history.skips = 0;
        });
    }

    /// Puts an entry in another state, with the units that it reserves and without the notices of
    /// an offer that it leaves behind.
    pub(crate) fn move_entry(&mut self, number: EntryNumber, state: EntryState) {
        let reserved = |entry: &Entry| items_of(entry.reserved());
        let before = reserved(&self.waitlist[number]);
        self.waitlist.update(number, |entry| entry.state = state);
        self.stock.exchange(
            (Usage::Reserved, &before),
            (Usage::Reserved, &reserved(&self.waitlist[number])),
        );
        self.outbox.drop_urgent(number);
    }
}
