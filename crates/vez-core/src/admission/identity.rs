//! Each verified identity has one live place, on any device.

use vez_journal::{Ending, Event, Identity, InviteId, Number, Numbers, Outcome, PersonId};

use crate::Refusal;
use crate::Sale;
use crate::command::Decision;
use crate::holds::{HoldState, Owner};
use crate::limits::{MAX_MOVES, MAX_PLACE_LINKS};
use crate::line::{Holder, Place, PlaceState};

impl Sale {
    /// Returns the one place of an e-mail address. A link proves only who owns the address. Anyone
    /// can join with any address, so the `linked` place may belong to a stranger.
    pub(crate) fn verify(&self, linked: Number, version: u8, own: Option<Number>) -> Decision {
        let gone = || Refusal::NotYourTurn("the place has ended, or has another address");
        let addressed = self.line.get(linked).filter(|place| place.address_version() == version);
        let email = addressed.and_then(Place::email).ok_or_else(gone)?;
        let index = self.line.index();
        let claims = |number: &Number| {
            self.line
                .get(*number)
                .is_some_and(|place| place.is_live() && place.unverified_email() == Some(email))
        };
        let own = own.filter(claims);
        let named = own.or(Some(linked).filter(claims));
        if let Some(owner) = index.verified_as(email) {
            let ended = named.map(|number| Event::place_ended(number, Ending::Duplicate));
            return Ok((Outcome::Place(owner), Vec::from_iter(ended)));
        }
        let place = named.or_else(|| index.claiming(email).next_back()).ok_or_else(gone)?;
        if self.require_room_to_buy(Some(Owner::Person(email))).is_err() {
            return Ok((Outcome::Place(place), vec![Event::place_ended(place, Ending::AtLimit)]));
        }
        // The device that joined keeps its token, unless it may be another person's.
        let is_in_doubt = own.is_none() && index.claiming(email).any(|other| other != linked);
        let moved = is_in_doubt.then_some(Event::PlaceMoved { place });
        Ok((Outcome::Place(place), [Event::Verified { place }].into_iter().chain(moved).collect()))
    }

    pub(crate) fn send_place_link(&self, number: Number, new: Option<&Identity>) -> Decision {
        let extras = self.line.live(number)?.extras.as_ref().filter(|extras| extras.unverified);
        let extras = extras.ok_or(Refusal::NotYourTurn("the place has no address to verify"))?;
        if extras.links.0 >= MAX_PLACE_LINKS {
            return Err(Refusal::limit("the number of links for one place", MAX_PLACE_LINKS));
        }
        if new.is_some() {
            self.require_address_can_change(number)?;
        }
        let identity = new.unwrap_or(&extras.identity).clone();
        Ok((Outcome::Place(number), vec![Event::Identified { place: number, identity }]))
    }

    /// A place must not keep what it got under another address: a lot in a draw, or an invite.
    pub(crate) fn require_address_can_change(&self, number: Number) -> Result<(), Refusal> {
        let place = &self.line[number];
        let was_drawn = self.draws.latest.is_some_and(|draw| number <= draw.last);
        let was_invited =
            place.email().is_some_and(|id| place.invite_in_use() == Some(InviteId(id.0)));
        if was_drawn || was_invited {
            return Err(Refusal::NotYourTurn("the place was drawn or invited under its address"));
        }
        Ok(())
    }

    /// Unblocks the unverified places when the sale stops asking for an e-mail address.
    pub(crate) fn unblock_unverified(&self) -> Vec<Event> {
        let places: Numbers =
            self.line.index().identified_places().map(|number| number.0).collect();
        let freed = |place: Number| {
            let extras = self.line[place].extras.as_ref().filter(|extras| extras.unverified)?;
            Some(Event::Identified {
                place,
                identity: Identity { email: None, ..extras.identity.clone() },
            })
        };
        places.into_iter().map(Number).filter_map(freed).collect()
    }

    /// Whether the holder's token is current. True if the place is no longer in memory.
    pub fn is_held_by(&self, holder: Holder) -> bool {
        self.line.get(holder.number).is_none_or(|place| place.moves == holder.device)
    }

    pub fn require_holder(&self, holder: Holder) -> Result<(), Refusal> {
        self.is_held_by(holder).then_some(()).ok_or(Refusal::Moved)
    }

    pub(crate) fn move_place(&self, number: Number) -> Decision {
        if self.line.live(number)?.moves >= MAX_MOVES {
            return Err(Refusal::limit("the number of moves of one place", MAX_MOVES));
        }
        Ok((Outcome::Place(number), vec![Event::PlaceMoved { place: number }]))
    }

    /// Ends the places of these records. A place that is paying ends later, with its hold.
    /// Otherwise the payment in progress would need a refund.
    pub(crate) fn remove_places_of(&self, people: &[PersonId]) -> Vec<Event> {
        let index = self.line.index();
        let theirs = |&person: &PersonId| index.claiming(person).chain(index.verified_as(person));
        let places: Numbers = people.iter().flat_map(theirs).map(|number| number.0).collect();
        let is_paying = |number: Number| {
            let place = &self.line[number];
            place.state == PlaceState::Checkout
                && place
                    .hold()
                    .is_some_and(|hold| matches!(self.holds[hold].state, HoldState::Paying { .. }))
        };
        let places = places.into_iter().map(Number).filter(|&number| !is_paying(number));
        places.flat_map(|number| self.end_place(number, Ending::Revoked)).collect()
    }
}
