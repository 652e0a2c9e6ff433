//! Making, swapping and releasing holds.

use super::Decision;
use crate::holds::{Hold, HoldState, Owner};
use crate::limits::MAX_SWAPS;
use crate::line::{Place, PlaceState};
use crate::stock::{Usage, items_of, unit_count};
use crate::time::SaleTime;
use crate::{
    Ending, EntryEnding, Event, HoldNumber, ItemIndex, Items, Leftovers, Lot, Moment, Number,
    Order, Outcome, PersonId, Phase, Refusal, Sale, Source, Standing,
};

impl Sale {
    pub(crate) fn hold_for_place(&self, now: Moment, number: Number, order: &Order) -> Decision {
        let place = self.live_place(number)?;
        let replaces = match place.state {
            PlaceState::Choosing(_) if !self.line_has_ended() => None,
            PlaceState::Checkout => place.hold(),
            _ => return Err(Refusal::NotYourTurn("it is not this place's turn")),
        };
        let items = self.items_in(order)?;
        let mut until = now + self.settings.checkout.hold_time;
        let mut given_up = None;
        if let Some(current) = replaces {
            let hold = &self.holds[current];
            if hold.items == items {
                return Ok((Outcome::Hold(current), Vec::new()));
            }
            until = self.swap_deadline(hold)?;
            given_up = Some(hold);
        }
        for owner in place.people().iter().copied().map(Owner::Person).chain([Owner::Place(number)])
        {
            let given_up = given_up.filter(|hold| hold.owners().any(|other| other == owner));
            let kept = self.owned_by(owner) - given_up.map_or(0, |hold| unit_count(&hold.items));
            self.require_within_per_person(kept + unit_count(&items))?;
        }
        self.require_available(&items, |item| self.available_to(place, item))?;
        let hold = self.next_hold_number()?;
        Ok((
            Outcome::Held(hold),
            vec![Event::HoldMade { hold, source: Source::Line(number), items, until, replaces }],
        ))
    }

    fn swap_deadline(&self, hold: &Hold) -> Result<Moment, Refusal> {
        let HoldState::Held { until } = hold.state else { return Err(Refusal::PaymentStarted) };
        self.require_open()?;
        if hold.swaps >= MAX_SWAPS {
            return Err(Refusal::limit("the number of swaps", MAX_SWAPS));
        }
        Ok(self.moment(until))
    }

    /// How many units of `item` a place could hold now: its own, and the free ones.
    ///
    /// Units that a better rank asked for beforehand are left out while only the rate, `max_active`
    /// or a pause keeps that place from its turn, so a fast click cannot take them.
    pub(crate) fn available_to(&self, place: &Place, item: ItemIndex) -> u32 {
        let own = match &place.state {
            PlaceState::Choosing(turn) => {
                turn.reserved.filter(|lot| lot.item == item).map(|lot| lot.quantity)
            }
            PlaceState::Checkout => {
                place.hold().and_then(|hold| self.holds[hold].items.get(&item).copied())
            }
            _ => return self.stock.free(item),
        };
        let free = self.stock.free(item);
        let ahead = self.line.index().standby_ahead(item, free, place.rank);
        let claimed = ahead
            .filter(|&(quantity, _)| self.has_room_for(quantity))
            .map(|(quantity, places)| u64::from(quantity) * places);
        let waited_for = self.wanted_on_waitlist(item, Some(Standing::new(0, place.rank)));
        own.unwrap_or(0) + less(free, claimed.sum::<u64>() + waited_for)
    }

    pub(crate) fn hold_direct(&self, now: Moment, order: &Order, buyer: &[PersonId]) -> Decision {
        let items = self.items_in(order)?;
        if self.status.phase != Phase::Closed || self.settings.waitlist.leftovers != Leftovers::Door
        {
            self.require_open()?;
        }
        self.require_owners_within_limit(buyer.iter().copied().map(Owner::Person), &items)?;
        self.require_available(&items, |item| self.spare(item))?;
        let (hold, until) = (self.next_hold_number()?, now + self.settings.checkout.hold_time);
        let made = Event::HoldMade { hold, source: Source::Direct, items, until, replaces: None };
        let named = (!buyer.is_empty()).then(|| Event::BuyerNamed { hold, buyer: buyer.to_vec() });
        Ok((Outcome::Held(hold), [made].into_iter().chain(named).collect()))
    }

    /// The free units of `item` that nobody present in the line or on the waitlist could take.
    pub(crate) fn spare(&self, item: ItemIndex) -> u32 {
        less(self.stock.free(item), self.wanted_in_line(item) + self.wanted_on_waitlist(item, None))
    }

    /// The units of `item` that those present in the line could take. A place without wants could
    /// take any item, up to `per_person`.
    pub(super) fn wanted_in_line(&self, item: ItemIndex) -> u64 {
        let index = self.line.index();
        let undecided = index.present_without_wants() + index.choosers_without_wants;
        index.units_wanted(item, self.stock.free(item))
            + undecided * u64::from(self.settings.per_person)
    }

    pub(crate) fn release_own(&self, place: Number) -> Decision {
        self.release(
            self.line.get(place).and_then(|place| place.hold()).ok_or(Refusal::NotFound("hold"))?,
        )
    }

    /// Releasing a hold that is not open changes nothing, and the reply shows what it is.
    pub(crate) fn release(&self, number: HoldNumber) -> Decision {
        let hold = self.known_hold(number)?;
        let left = match hold.source {
            Source::Line(place) => Some(Event::place_ended(place, Ending::Left)),
            Source::Waitlist(_) => self
                .entry_in_checkout(number)
                .map(|entry| Event::entry_ended(entry, EntryEnding::Left)),
            Source::Direct => None,
        };
        let events = [Event::HoldReleased { hold: number }].into_iter().chain(left);
        let events = events.filter(|_| hold.deadline().is_some()).collect();
        Ok((Outcome::Hold(number), events))
    }

    pub(super) fn known_hold(&self, number: HoldNumber) -> Result<&Hold, Refusal> {
        self.holds.get(number).ok_or(Refusal::NotFound("hold"))
    }

    pub(super) fn next_hold_number(&self) -> Result<HoldNumber, Refusal> {
        self.require_reconciled()?;
        self.holds.next_number().ok_or(Refusal::limit("the number of holds in a sale", u32::MAX))
    }

    pub(super) fn items_in(&self, order: &Order) -> Result<Items, Refusal> {
        if order.is_empty() {
            return Err(Refusal::invalid("items", "must name at least one item"));
        }
        let resolve = |(id, &quantity): (&String, &u32)| match self.item_named("items", id)? {
            _ if quantity == 0 => {
                Err(Refusal::invalid(format!("items.{id}"), "must be at least 1"))
            }
            item => Ok((item, quantity)),
        };
        order.iter().map(resolve).collect()
    }

    pub(super) fn require_available(
        &self,
        items: &Items,
        available: impl Fn(ItemIndex) -> u32,
    ) -> Result<(), Refusal> {
        match items.iter().find(|&(&item, &quantity)| quantity > available(item)) {
            Some((&item, _)) => Err(Refusal::OutOfStock {
                item: self.stock.label(item).id.clone(),
                available: available(item),
            }),
            None => Ok(()),
        }
    }

    pub(super) fn require_within_per_person(&self, units: u64) -> Result<(), Refusal> {
        if units > self.settings.per_person.into() {
            return Err(self.per_person_reached());
        }
        Ok(())
    }

    pub(super) fn per_person_reached(&self) -> Refusal {
        Refusal::limit("the number of units per person", self.settings.per_person)
    }

    /// The units that someone holds, has bought or is offered. Counting offers is what makes
    /// accepting one safe.
    pub(super) fn owned_by(&self, owner: Owner) -> u64 {
        let offered = match owner {
            Owner::Person(person) => self.waitlist.index().offered_to(person),
            Owner::Place(_) => 0,
        };
        self.holds.index().owned_by(owner) + offered
    }

    /// Whether each of `owners` may have `items` on top of what they own.
    pub(super) fn require_owners_within_limit(
        &self,
        mut owners: impl Iterator<Item = Owner>,
        items: &Items,
    ) -> Result<(), Refusal> {
        owners.try_for_each(|owner| {
            self.require_within_per_person(self.owned_by(owner) + unit_count(items))
        })
    }

    /// The units that a hold's place or entry has reserved now.
    pub(super) fn reserved_for(&self, source: Source) -> Option<Lot> {
        match source {
            Source::Line(place) => self.line.get(place)?.reserved(),
            Source::Waitlist(entry) => self.waitlist.get(entry)?.reserved(),
            Source::Direct => None,
        }
    }

    pub(crate) fn on_hold_made(
        &mut self,
        time: SaleTime,
        number: HoldNumber,
        source: Source,
        items: &Items,
        until: Moment,
        replaces: Option<HoldNumber>,
    ) {
        let mut hold = Hold {
            source,
            buyer: Vec::new(),
            items: items.clone(),
            cancelled: Items::new(),
            since: time,
            swaps: 0,
            late: false,
            refunds: Vec::new(),
            state: HoldState::Held { until: self.time(until) },
            identity: match source {
                Source::Line(place) => self.line[place].people().to_vec(),
                Source::Waitlist(entry) => self.waitlist[entry].party.identity.clone(),
                Source::Direct => Vec::new(),
            },
        };
        if let Some(old) = replaces {
            let old = self.holds.update(old, |old| old.state = HoldState::Released { at: time });
            (hold.since, hold.swaps) = (old.since, old.swaps + 1);
            self.stock.exchange((Usage::Held, &old.items), (Usage::Held, items));
        } else {
            let reserved = items_of(self.reserved_for(source));
            self.stock.exchange((Usage::Reserved, &reserved), (Usage::Held, items));
        }
        if let Some(place) = hold.place() {
            self.line.update(place, |place| {
                (place.state, place.extras_mut().hold) = (PlaceState::Checkout, Some(number));
                place.hear(time);
            });
        }
        if let Some(entry) = hold.entry() {
            self.on_accepted(time, entry, number);
        }
        self.holds.add(number, hold);
    }

    pub(crate) fn on_buyer_named(&mut self, number: HoldNumber, buyer: &[PersonId]) {
        self.holds.update(number, |hold| hold.buyer = buyer.to_vec());
    }

    pub(crate) fn on_hold_released(&mut self, time: SaleTime, number: HoldNumber) {
        self.end_open_hold(time, number, HoldState::Released { at: time });
    }

    /// Sells an open hold's units, or frees them if the hold ends any other way.
    pub(super) fn end_open_hold(&mut self, time: SaleTime, number: HoldNumber, state: HoldState) {
        assert!(self.holds[number].deadline().is_some(), "a hold ends once");
        let hold = self.holds.update(number, |hold| hold.state = state);
        match hold.state {
            HoldState::Sold { .. } => {
                self.stock.exchange((Usage::Held, &hold.items), (Usage::Sold, &hold.items))
            }
            _ => self.stock.give_back(Usage::Held, &hold.items),
        }
        if hold.place().is_some() {
            self.pace.measure_checkout(time.since(hold.since));
        }
    }
}

/// `units` less `taken`, or zero.
pub(super) fn less(units: u32, taken: u64) -> u32 {
    units.saturating_sub(u32::try_from(taken).unwrap_or(u32::MAX))
}
