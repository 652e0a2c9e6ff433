//! The limit on how many units one person may have.

use vez_journal::{Items, Party, PersonId};

use super::hold::Owner;
use crate::Refusal;
use crate::Sale;
use crate::stock::{less, unit_count};

impl Sale {
    pub(crate) fn require_within_per_person(&self, units: u64) -> Result<(), Refusal> {
        if units > self.settings.per_person.into() {
            return Err(self.per_person_reached());
        }
        Ok(())
    }

    pub(crate) fn per_person_reached(&self) -> Refusal {
        Refusal::limit("the number of units per person", self.settings.per_person)
    }

    /// The units that the owner holds, has bought or is offered. Offers count, so that accepting
    /// one cannot exceed `per_person`.
    pub(crate) fn owned_by(&self, owner: Owner) -> u64 {
        let offered = match owner {
            Owner::Person(person) => self.waitlist.index().offered_to(person),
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

    /// How many more units `per_person` allows these people.
    pub(crate) fn room_under_limit(&self, party: &Party) -> u32 {
        let owned = party.everyone().map(|person| self.owned_by(Owner::Person(person))).max();
        less(self.settings.per_person, owned.unwrap_or(0))
    }

    /// Refuses a verified person who is at `per_person`. Their turn would only block units.
    pub(crate) fn require_room_to_buy(&self, identity: Option<PersonId>) -> Result<(), Refusal> {
        identity.map_or(Ok(()), |person| {
            self.require_within_per_person(self.owned_by(Owner::Person(person)) + 1)
        })
    }
}
