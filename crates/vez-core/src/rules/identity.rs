//! One live place for each verified identity, on whichever device.

use super::Decision;
use crate::holds::HoldState;
use crate::limits::MAX_MOVES;
use crate::line::PlaceState;
use crate::time::SaleTime;
use crate::{Ending, Event, Holder, Identity, Number, Numbers, Outcome, PersonId, Refusal, Sale};

impl Sale {
    /// Gives the address's place: this one, or the one that it had already.
    pub(crate) fn verify(&self, number: Number) -> Decision {
        let place = self.line.get(number).ok_or(Refusal::NotYourTurn("the place has ended"))?;
        let email = place.vetting.as_ref().and_then(|vetting| vetting.identity.email);
        let owner = email.and_then(|email| self.line.index().verified_as(email));
        let event = match owner {
            Some(_) => Event::place_ended(number, Ending::Duplicate),
            None => Event::Verified { place: number },
        };
        let awaits_this = place.is_live() && place.claim().is_some();
        Ok((Outcome::Place(owner.unwrap_or(number)), Vec::from_iter(awaits_this.then_some(event))))
    }

    /// A place that has left memory has nothing to keep from anyone.
    pub fn is_held_by(&self, holder: Holder) -> bool {
        self.line.get(holder.number).is_none_or(|place| place.moves == holder.device)
    }

    pub(crate) fn move_place(&self, number: Number) -> Decision {
        if self.live_place(number)?.moves >= MAX_MOVES {
            return Err(Refusal::limit("the number of moves of one place", MAX_MOVES));
        }
        Ok((Outcome::Place(number), vec![Event::PlaceMoved { place: number }]))
    }

    /// Ends the places that these records belong to. One that is paying ends with its hold, or the
    /// money on its way would have to be refunded.
    pub(super) fn remove_places_of(&self, people: &[PersonId]) -> Vec<Event> {
        let index = self.line.index();
        let theirs = |&person: &PersonId| index.claiming(person).chain(index.verified_as(person));
        let places: Numbers = people.iter().flat_map(theirs).map(|number| number.0).collect();
        let is_paying = |number: Number| {
            let place = &self.line[number];
            place.state == PlaceState::Checkout
                && place
                    .hold
                    .is_some_and(|hold| matches!(self.holds[hold].state, HoldState::Paying { .. }))
        };
        let places = places.into_iter().map(Number).filter(|&number| !is_paying(number));
        places.flat_map(|number| self.end_place(number, Ending::Revoked)).collect()
    }

    pub(crate) fn on_identified(&mut self, number: Number, identity: &Identity) {
        self.line.update(number, |place| {
            let vetting = place.vetting_mut();
            (vetting.identity, vetting.unverified) = (identity.clone(), identity.email.is_some());
        });
    }

    pub(crate) fn on_verified(&mut self, time: SaleTime, number: Number) {
        self.line.update(number, |place| {
            place.vetting_mut().unverified = false;
            place.hear(time);
        });
    }
}
