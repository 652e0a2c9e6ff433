//! Making, swapping and releasing holds.

use vez_journal::{
    Amount, Ending, EntryEnding, Event, HoldNumber, Items, Leftovers, Moment, Number, Outcome,
    PersonId, Phase, Source,
};

use super::hold::{Hold, HoldState, Owner};
use crate::Refusal;
use crate::Sale;
use crate::command::{Decision, RequestedItems};
use crate::limits::MAX_SWAPS;
use crate::line::PlaceState;
use crate::stock::{Taker, items_of, unit_count};

impl Sale {
    pub(crate) fn hold_for_place(
        &self,
        now: Moment,
        number: Number,
        requested: &RequestedItems,
        max_amount: Option<Amount>,
    ) -> Decision {
        let place = self.line.live(number)?;
        let replaces = match place.state {
            PlaceState::Choosing(_) if !self.line_has_ended() => None,
            PlaceState::Checkout => place.hold(),
            _ => return Err(Refusal::NotYourTurn("it is not this place's turn")),
        };
        let items = self.stock.items_in(requested)?;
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
        for owner in self.owners_of_place(number) {
            let given_up = given_up.map_or(0, |hold| hold.units_against(owner));
            self.require_within_per_person(self.owned_by(owner) - given_up + unit_count(&items))?;
        }
        self.require_available(&items, Taker::Place(place))?;
        let (hold, bill) =
            (self.next_hold_number()?, self.agreed_bill(now, &items, given_up, max_amount)?);
        Ok((
            Outcome::Held(hold),
            vec![Event::HoldMade {
                hold,
                source: Source::Line(number),
                items,
                until,
                replaces,
                bill,
            }],
        ))
    }

    fn swap_deadline(&self, hold: &Hold) -> Result<Moment, Refusal> {
        let HoldState::Held { until } = hold.state else { return Err(Refusal::PaymentStarted) };
        self.schedule.require_open()?;
        if hold.swaps >= MAX_SWAPS {
            return Err(Refusal::limit("the number of swaps", MAX_SWAPS));
        }
        Ok(self.moment(until))
    }

    pub(crate) fn hold_direct(
        &self,
        now: Moment,
        requested: &RequestedItems,
        buyer: &[PersonId],
    ) -> Decision {
        self.require_not_hosted()?;
        let items = self.stock.items_in(requested)?;
        if self.schedule.phase != Phase::Closed
            || self.settings.waitlist.leftovers != Leftovers::Door
        {
            self.schedule.require_open()?;
        }
        self.require_owners_within_limit(buyer.iter().copied().map(Owner::Person), &items)?;
        if self.awaits_raffle() {
            return Err(Refusal::NotOpen("the units are kept for the draw"));
        }
        self.require_available(&items, Taker::Unranked)?;
        let (hold, until) = (self.next_hold_number()?, now + self.settings.checkout.hold_time);
        let bill = self.bill_for(now, &items, None);
        let made =
            Event::HoldMade { hold, source: Source::Direct, items, until, replaces: None, bill };
        let named = (!buyer.is_empty()).then(|| Event::BuyerNamed { hold, buyer: buyer.to_vec() });
        Ok((Outcome::Held(hold), [made].into_iter().chain(named).collect()))
    }

    pub(crate) fn release_own(&self, place: Number) -> Decision {
        self.release(
            self.line.get(place).and_then(|place| place.hold()).ok_or(Refusal::NotFound("hold"))?,
        )
    }

    /// Releasing a hold that is not open changes nothing. The reply shows the hold's state.
    pub(crate) fn release(&self, number: HoldNumber) -> Decision {
        let hold = self.holds.known(number)?;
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

    pub(crate) fn next_hold_number(&self) -> Result<HoldNumber, Refusal> {
        self.schedule.require_reconciled()?;
        self.holds.next_number().ok_or(Refusal::limit("the number of holds in a sale", u32::MAX))
    }

    pub(crate) fn require_available(&self, items: &Items, taker: Taker<'_>) -> Result<(), Refusal> {
        self.supply().shortage(taker, items).map_or(Ok(()), |left| {
            Err(Refusal::OutOfStock {
                item: self.stock.label(left.item).id.clone(),
                available: left.quantity,
            })
        })
    }

    /// The units that a hold's place or entry has reserved now.
    pub(crate) fn reserved_for(&self, source: Source) -> Items {
        match source {
            Source::Line(place) => {
                items_of(self.line.get(place).and_then(|place| place.reserved()))
            }
            Source::Waitlist(entry) => {
                self.waitlist.get(entry).map(|entry| entry.reserved()).unwrap_or_default()
            }
            Source::Direct => Items::new(),
        }
    }
}
