//! How many units of an item can be taken, and by whom.
//!
//! All rules use this module, and none counts free units by itself. An item is available only as
//! far as each of its limits allows. Under a quota, a claim on one item is a claim on the others.

use vez_journal::{ItemIndex, ItemQuantity, Items, Phase};

use super::index::Figure;
use super::{Limit, less, unit_count};
use crate::line::{Place, PlaceState};
use crate::waitlist::Queue;
use crate::{Sale, Standing};

/// A sale's free units, and the claims that places and entries have on them.
#[derive(Clone, Copy)]
pub(crate) struct Supply<'a>(&'a Sale);

/// Who wants units. That decides whose claims come first.
#[derive(Clone, Copy)]
pub(crate) enum Taker<'a> {
    /// No claim counts.
    First,
    /// It has its own units, and the free ones. It leaves those that a better-ranked place named in
    /// its wants, if only the rate, `max_active` or a pause delays that place's turn. So a fast
    /// click cannot take them.
    Place(&'a Place),
    /// Unless it `goes_first`, it leaves the units that places want.
    Entry { goes_first: bool },
    /// It gets only what no place or entry could take.
    Unranked,
    /// No claim counts, and these reserved units count as free, because taking ends their turn or offer.
    WithReserved(&'a Items),
}

impl Sale {
    pub(crate) fn supply(&self) -> Supply<'_> {
        Supply(self)
    }
}

impl<'a> Supply<'a> {
    /// The units that are not reserved, held or sold. Someone may still have a claim on them.
    pub fn free(self, item: ItemIndex) -> u32 {
        self.0.stock.free(item)
    }

    /// The units that are free, or that will be if their turns and checkouts end without a sale.
    pub fn unsold(self, item: ItemIndex) -> u32 {
        self.0.stock.least(item, |limit| self.0.stock.under(limit).unsold())
    }

    pub fn total_unsold(self) -> u64 {
        self.0.stock.takeable(Figure::Unsold)
    }

    pub fn availability(self) -> Availability {
        if self.0.stock.is_plain_room() || self.0.stock.has_free_units() {
            Availability::Available
        } else if self.total_unsold() > 0 {
            Availability::AllHeld
        } else {
            Availability::SoldOut
        }
    }

    /// How many units of the item `taker` could have now.
    pub fn available(self, taker: Taker<'_>, item: ItemIndex) -> u32 {
        self.available_after(taker, item, [].into_iter())
    }

    /// Like [`Self::available`], for a taker who looks at every item. It counts each quota once.
    pub fn available_of_each(self, taker: Taker<'a>) -> impl Fn(ItemIndex) -> u32 {
        let stock = &self.0.stock;
        let quotas = stock.ever_listed_quotas().map(|(quota, _)| Limit::Quota(quota));
        let in_quotas = Vec::from_iter(quotas.map(|limit| self.left_under(limit, taker)));
        move |item| {
            stock.least(item, |limit| match limit {
                Limit::Stock(_) => self.left_under(limit, taker),
                Limit::Quota(quota) => in_quotas[usize::from(quota.0)],
            })
        }
    }

    /// The first of these items that `taker` cannot have together with the ones before it, and how
    /// many of it there are.
    pub fn shortage(self, taker: Taker<'_>, items: &Items) -> Option<ItemQuantity> {
        items.iter().find_map(|(&item, &wanted)| {
            let quantity = self.available_after(taker, item, items.range(..item));
            (quantity < wanted).then_some(ItemQuantity { item, quantity })
        })
    }

    /// As many of the `wanted` units as `taker` could have now.
    pub fn share(self, taker: Taker<'_>, wanted: &Items) -> Items {
        let mut share = Items::new();
        for (&item, &quantity) in wanted {
            let quantity = quantity.min(self.available_after(taker, item, share.iter()));
            share.extend((quantity > 0).then_some((item, quantity)));
        }
        share
    }

    fn available_after<'b>(
        self,
        taker: Taker<'_>,
        item: ItemIndex,
        taken: impl Iterator<Item = (&'b ItemIndex, &'b u32)> + Clone,
    ) -> u32 {
        let stock = &self.0.stock;
        let left = stock.least(item, |limit| {
            self.left_under(limit, taker).saturating_sub(stock.count(limit, taken.clone()))
        });
        match taker {
            Taker::Entry { .. } if self.0.line.index().choosers_without_wants > 0 => left.min(
                taken.fold(self.left_by_choosers(), |left, (_, &units)| left.saturating_sub(units)),
            ),
            _ => left,
        }
    }

    fn left_under(self, limit: Limit, taker: Taker<'_>) -> u32 {
        let (stock, units) = (&self.0.stock, self.0.stock.under(limit));
        let free = units.free();
        match taker {
            Taker::First | Taker::Entry { goes_first: true } => free,
            Taker::WithReserved(own) => {
                (free + stock.count(limit, own)).saturating_sub(units.deficit())
            }
            Taker::Entry { goes_first: false } => less(
                free,
                self.undecided()
                    + self.claims(limit, |item, free| self.0.line.index().units_wanted(item, free)),
            ),
            Taker::Unranked if self.0.awaits_raffle() => 0,
            Taker::Unranked => less(
                free,
                self.undecided()
                    + self.claims(limit, |item, free| {
                        self.0.line.index().units_wanted(item, free)
                            + self.wanted_on_waitlist(item, None)
                    }),
            ),
            Taker::Place(place) => {
                let own = match &place.state {
                    PlaceState::Choosing(turn) => stock
                        .count(limit, turn.reserved.iter().map(|own| (&own.item, &own.quantity))),
                    PlaceState::Checkout => {
                        place.hold().map_or(0, |hold| stock.count(limit, &self.0.holds[hold].items))
                    }
                    _ => return free,
                };
                own + less(
                    free,
                    self.claims(limit, |item, free| self.wanted_ahead_of(place, item, free)),
                )
            }
        }
    }

    /// The claims on the items under a limit. `claim` gets an item and its free units.
    fn claims(self, limit: Limit, claim: impl Fn(ItemIndex, u32) -> u64) -> u64 {
        if self.0.line.index().has_no_wants() && self.0.waitlist.index().by_item.is_empty() {
            return 0;
        }
        let items = self.0.stock.items_under(limit).map(|item| (item, self.free(item)));
        items
            .filter(|&(_, free)| free > 0)
            .map(|(item, free)| claim(item, free).min(free.into()))
            .sum()
    }

    fn wanted_ahead_of(self, place: &Place, item: ItemIndex, free: u32) -> u64 {
        let ahead = self.0.line.index().standby_ahead(item, free, place.rank);
        let in_line = ahead
            .filter(|&(quantity, _)| self.has_room_for(quantity))
            .map(|(quantity, places)| u64::from(quantity) * places);
        in_line.sum::<u64>() + self.wanted_on_waitlist(item, Some(Standing::new(0, place.rank)))
    }

    /// The best of a place's wants that has enough free units.
    pub fn first_free_want(self, place: &Place) -> Option<ItemQuantity> {
        let wants = place.wants()?;
        let item = wants.items.iter().find(|&&item| self.free(item) >= wants.quantity)?;
        Some(ItemQuantity { item: *item, quantity: wants.quantity })
    }

    /// The first eligible entry that wants the item, and for which the free units are enough.
    pub fn best_fitting(self, item: ItemIndex) -> Option<Standing> {
        let free = Some(self.free(item)).filter(|&free| free > 0)?;
        let plain = self.0.waitlist.index().fitting(item, free).map(|(_, queue)| queue);
        plain.chain(self.fitting_mixes(item).map(|(_, queue)| queue)).filter_map(Queue::first).min()
    }

    fn fitting_mixes(self, item: ItemIndex) -> impl Iterator<Item = (&'a Items, &'a Queue)> {
        let mixes = self.0.waitlist.index().mixes_with(item);
        mixes.filter(move |(mix, _)| self.shortage(Taker::First, mix).is_none())
    }

    /// Whether a turn that takes `quantity` units leaves enough for the choosers without wants.
    /// Those choosers got their turns because units were free.
    pub fn has_room_for(self, quantity: u32) -> bool {
        self.0.stock.is_plain_room() || quantity <= self.left_by_choosers()
    }

    /// The free units of `item` that entries could take: the entries ahead of a `chooser`, or all.
    pub fn wanted_on_waitlist(self, item: ItemIndex, chooser: Option<Standing>) -> u64 {
        let waitlist = &self.0.waitlist;
        let is_ahead = |first: Standing| chooser.is_none_or(|chooser| first < chooser);
        if !self.entries_have_a_claim() || !self.0.demand.entries.of(item).is_some_and(is_ahead) {
            return 0;
        }
        // Choosers without wants keep the units that justified their turns, at any rank.
        let in_all = if chooser.is_some() { self.left_by_choosers() } else { u32::MAX };
        let within_reach = self.free(item).min(in_all);
        let mixes = self.fitting_mixes(item).filter(|(mix, _)| unit_count(mix) <= in_all.into());
        let queues = waitlist
            .index()
            .fitting(item, within_reach)
            .chain(mixes.map(|(mix, queue)| (mix[&item], queue)));
        let fitting: u64 =
            queues.map(|(most, queue)| u64::from(most) * queue.count_ahead(chooser)).sum();
        let saver = waitlist
            .party_to_save_for(item, self.0.settings.waitlist.max_skips)
            .filter(|&saver| is_ahead(saver));
        let saving = match saver.map(|saver| &waitlist[waitlist.at(saver)].party) {
            Some(party) if let Some(mix) = &party.wants.mix => mix[&item],
            Some(party) if party.min_quantity > within_reach => within_reach,
            _ => 0,
        };
        (fitting + u64::from(saving)).min(within_reach.into())
    }

    /// Whether entries have a claim on free units. A pause keeps the claim and delays the offer.
    pub fn entries_have_a_claim(self) -> bool {
        self.0.schedule.phase != Phase::Closed
            && self.0.settings.waitlist.enabled
            && !self.0.awaits_raffle()
    }

    /// The units that the present places without wants could take: any item, up to `per_person`.
    fn undecided(self) -> u64 {
        let index = self.0.line.index();
        (index.present_without_wants() + index.choosers_without_wants)
            * u64::from(self.0.settings.per_person)
    }

    /// How many free units, of all items together, the choosers without wants do not need.
    fn left_by_choosers(self) -> u32 {
        let needed = self.0.line.index().choosers_without_wants
            / u64::from(self.0.settings.line.choosers_per_unit.max(1));
        u32::try_from(self.0.stock.takeable(Figure::Free).saturating_sub(needed))
            .unwrap_or(u32::MAX)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Availability {
    Available,
    /// No unit is free, but a turn or a checkout that ends without a sale would free one.
    AllHeld,
    SoldOut,
}
