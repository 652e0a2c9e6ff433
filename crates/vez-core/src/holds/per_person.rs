//! The limit on how many units one person may have.

use vez_journal::{Items, Number, Party};

use super::hold::Owner;
use crate::Refusal;
use crate::Sale;
use crate::line::PlaceState;
use crate::stock::{less, unit_count};

impl Sale {
    pub(crate) fn require_within_per_person(&self, units: u64) -> Result<(), Refusal> {
        if units > self.settings.per_person.into() {
            return Err(Refusal::limit("the number of units per person", self.settings.per_person));
        }
        Ok(())
    }

    pub(crate) fn already_bought(&self) -> Refusal {
        Refusal::AlreadyBought { per_person: self.settings.per_person }
    }

    /// The units that the owner holds, has bought or is offered. An offer counts only under the ids
    /// that its person has proved, because a stranger could cause one at no cost.
    pub(crate) fn owned_by(&self, owner: Owner) -> u64 {
        let offered = match owner {
            Owner::Person(person) | Owner::Claim(person) => {
                self.waitlist.index().offered_to(person)
            }
            Owner::Place(_) => 0,
        };
        self.holds.index().owned_by(owner) + offered
    }

    /// Refuses if `items` would put any of the `owners` over `per_person`.
    pub(crate) fn require_owners_within_limit(
        &self,
        mut owners: impl Iterator<Item = Owner>,
        items: &Items,
    ) -> Result<(), Refusal> {
        owners.try_for_each(|owner| {
            self.require_within_per_person(self.owned_by(owner) + unit_count(items))
        })
    }

    /// How many more units `per_person` allows all of these owners.
    pub(crate) fn room_of(&self, owners: impl IntoIterator<Item = Owner>) -> u32 {
        let owned = owners.into_iter().map(|owner| self.owned_by(owner)).max();
        less(self.settings.per_person, owned.unwrap_or(0))
    }

    /// How many units an entry may be offered. What others bought under an unproved contact does
    /// not count yet, because this person can still prove it.
    pub(crate) fn room_under_limit(&self, party: &Party) -> u32 {
        let cpf = party.claims.as_ref().and_then(|claims| claims.cpf);
        let claimed = party.claimed().into_iter();
        let claimed =
            claimed.map(|id| if Some(id) == cpf { Owner::Claim(id) } else { Owner::Person(id) });
        self.room_of(party.proved().into_iter().map(Owner::Person).chain(claimed))
    }

    /// An offer was not counted under its entry's claims or its visitor's first place, so they are
    /// checked now. A `per_person` that was lowered since the offer does not apply.
    pub(crate) fn require_room_to_accept(
        &self,
        party: &Party,
        quantity: u32,
        offered: u32,
    ) -> Result<(), Refusal> {
        let limit = u64::from(self.settings.per_person.max(offered));
        let is_over = |owner| self.holds.index().owned_by(owner) + u64::from(quantity) > limit;
        let claims = party.claims.as_deref().copied().unwrap_or_default();
        let claimed = party.claimed();
        let mut certain = (claims.all().map(Owner::Person))
            .filter(|_| claims.proved.is_none())
            .chain(claims.proved_contact().map(Owner::Person))
            .chain(claims.cpf.filter(|cpf| claimed.contains(cpf)).map(Owner::Claim))
            .chain(self.visitor_of(party));
        if certain.any(is_over) {
            Err(self.already_bought())
        } else if claimed.into_iter().map(Owner::Claim).any(is_over) {
            Err(Refusal::ContactUsed)
        } else {
            Ok(())
        }
    }

    /// The visitor whose place became this entry.
    pub(crate) fn visitor_of(&self, party: &Party) -> Option<Owner> {
        party.origin.place().map(|place| Owner::Place(self.line.first_place(place)))
    }

    /// The owners that a place's hold counts against. An unverified address is nobody's yet.
    pub(crate) fn owners_of_place(&self, number: Number) -> impl Iterator<Item = Owner> {
        let place = self.line.get(number);
        let verified = place.filter(|place| place.unverified_email().is_none());
        let people =
            verified.into_iter().flat_map(|place| place.people()).copied().map(Owner::Person);
        let claimed = place.and_then(|place| place.claimed()).map(Owner::Claim);
        people.chain(claimed).chain([Owner::Place(self.line.first_place(number))])
    }

    /// See [`PlaceView::room`](crate::PlaceView::room).
    pub(crate) fn room_of_place(&self, number: Number) -> u32 {
        let in_checkout = self.line.get(number).filter(|place| place.state == PlaceState::Checkout);
        let own = in_checkout.and_then(|place| self.holds.get(place.hold()?));
        let owned = self
            .owners_of_place(number)
            .map(|owner| self.owned_by(owner) - own.map_or(0, |hold| hold.units_against(owner)));
        less(self.settings.per_person, owned.max().unwrap_or(0))
    }

    /// Refuses someone who is known to be at `per_person`. Their turn would only block units.
    pub(crate) fn require_room_to_buy(&self, owner: Option<Owner>) -> Result<(), Refusal> {
        if self.room_of(owner) == 0 { Err(self.already_bought()) } else { Ok(()) }
    }
}
