//! How many units of an item can be taken, and by whom.
//!
//! All rules use this module, and none counts free units by itself. So a new kind of limit, such as
//! stock that several items share, changes only this file.

use vez_journal::{ItemIndex, ItemQuantity, Phase};

use super::state::{Units, quantity_of};
use crate::Sale;
use crate::Standing;
use crate::line::{Place, PlaceState};

/// A sale's free units, and the claims that places and entries have on them.
#[derive(Clone, Copy)]
pub(crate) struct Supply<'a>(&'a Sale);

impl Sale {
    pub(crate) fn supply(&self) -> Supply<'_> {
        Supply(self)
    }
}

impl Supply<'_> {
    /// The units that are not reserved, held or sold. Someone may still have a claim on them.
    pub fn free(self, item: ItemIndex) -> u32 {
        self.0.stock.free(item)
    }

    /// The units that are free, or that will be if their turns and checkouts end without a sale.
    pub fn unsold(self, item: ItemIndex) -> u32 {
        self.0.stock.units(item).unsold()
    }

    pub fn total_unsold(self) -> u64 {
        self.0.stock.total(Units::unsold)
    }

    pub fn availability(self) -> Availability {
        if self.0.stock.is_plain_room() || self.0.stock.total(Units::free) > 0 {
            Availability::Available
        } else if self.total_unsold() > 0 {
            Availability::AllHeld
        } else {
            Availability::SoldOut
        }
    }

    /// What a place could hold now: the units that it already has, and the free ones.
    ///
    /// Excludes units that a better-ranked place named in its wants, if only the rate, `max_active`
    /// or a pause delays that place's turn. So a fast click cannot take them.
    pub fn for_place(self, place: &Place, item: ItemIndex) -> u32 {
        let free = self.free(item);
        let own = match &place.state {
            PlaceState::Choosing(turn) => quantity_of(turn.reserved, item),
            PlaceState::Checkout => {
                let held = place.hold().and_then(|hold| self.0.holds[hold].items.get(&item));
                held.copied().unwrap_or(0)
            }
            _ => return free,
        };
        let ahead = self.0.line.index().standby_ahead(item, free, place.rank);
        let claimed = ahead
            .filter(|&(quantity, _)| self.has_room_for(quantity))
            .map(|(quantity, places)| u64::from(quantity) * places);
        let waited_for = self.wanted_on_waitlist(item, Some(Standing::new(0, place.rank)));
        own + less(free, claimed.sum::<u64>() + waited_for)
    }

    /// What an entry could get now. Unless it `goes_first`, units that places want are excluded.
    pub fn for_entry(self, item: ItemIndex, goes_first: bool) -> u32 {
        let claimed = if goes_first { 0 } else { self.wanted_in_line(item) };
        less(self.free(item), claimed).min(self.left_by_choosers())
    }

    /// What someone with no rank could take: the free units that no place or entry could take.
    pub fn unclaimed(self, item: ItemIndex) -> u32 {
        less(self.free(item), self.wanted_in_line(item) + self.wanted_on_waitlist(item, None))
    }

    /// What a late payment could buy. Units `reserved` for the buyer's own second turn or offer
    /// count as free, because the purchase ends that turn or offer.
    pub fn for_late_payment(self, item: ItemIndex, reserved: Option<ItemQuantity>) -> u32 {
        let deficit = self.0.stock.units(item).deficit();
        (self.free(item) + quantity_of(reserved, item)).saturating_sub(deficit)
    }

    /// The best of a place's wants that has enough free units.
    pub fn first_free_want(self, place: &Place) -> Option<ItemQuantity> {
        let wants = place.wants()?;
        let item = wants.items.iter().find(|&&item| self.free(item) >= wants.quantity)?;
        Some(ItemQuantity { item: *item, quantity: wants.quantity })
    }

    /// Whether a turn that takes `quantity` units leaves enough for the choosers without wants.
    /// Those choosers got their turns because units were free.
    pub fn has_room_for(self, quantity: u32) -> bool {
        self.0.stock.is_plain_room() || quantity <= self.left_by_choosers()
    }

    /// The free units of `item` that entries could take: the entries ahead of a `chooser`, or all.
    pub fn wanted_on_waitlist(self, item: ItemIndex, chooser: Option<Standing>) -> u64 {
        if !self.entries_have_a_claim() {
            return 0;
        }
        let (waitlist, free) = (&self.0.waitlist, self.free(item));
        // Choosers without wants keep the units that justified their turns, at any rank.
        let within_reach = if chooser.is_some() { free.min(self.left_by_choosers()) } else { free };
        let queues = waitlist.index().fitting(item, within_reach);
        let fitting: u64 =
            queues.map(|(_, most, queue)| u64::from(most) * queue.count_ahead(chooser)).sum();
        let saver = waitlist
            .party_to_save_for(item, self.0.settings.waitlist.max_skips)
            .filter(|&saver| chooser.is_none_or(|chooser| saver < chooser));
        let saved_for = saver.map(|saver| &waitlist[waitlist.at(saver)].party);
        let saving =
            saved_for.filter(|party| party.min_quantity > within_reach).map_or(0, |_| within_reach);
        (fitting + u64::from(saving)).min(within_reach.into())
    }

    /// Whether entries have a claim on free units. A pause keeps the claim and delays the offer.
    pub fn entries_have_a_claim(self) -> bool {
        self.0.schedule.phase != Phase::Closed && self.0.settings.waitlist.enabled
    }

    /// The units of `item` that the places present could take. A place without wants could take any
    /// item, up to `per_person`.
    fn wanted_in_line(self, item: ItemIndex) -> u64 {
        let index = self.0.line.index();
        let undecided = index.present_without_wants() + index.choosers_without_wants;
        index.units_wanted(item, self.free(item))
            + undecided * u64::from(self.0.settings.per_person)
    }

    /// How many free units, of all items together, the choosers without wants do not need.
    fn left_by_choosers(self) -> u32 {
        let needed = self.0.line.index().choosers_without_wants
            / u64::from(self.0.settings.line.choosers_per_unit.max(1));
        u32::try_from(self.0.stock.total(Units::free).saturating_sub(needed)).unwrap_or(u32::MAX)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Availability {
    Available,
    /// No unit is free, but a turn or a checkout that ends without a sale would free one.
    AllHeld,
    SoldOut,
}

/// `units` minus `taken`, or zero.
pub(crate) fn less(units: u32, taken: u64) -> u32 {
    units.saturating_sub(u32::try_from(taken).unwrap_or(u32::MAX))
}
