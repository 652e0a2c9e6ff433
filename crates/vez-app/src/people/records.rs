//! Finding, changing and erasing people's records.

use std::collections::BTreeSet;

use ring::hmac;
use vez_contact::{Country, Person};
use vez_core::{Action, Actor, Command, HoldView, Moment, PersonId};
use vez_engine::{EngineError, SaleHandle, random_bytes};
use vez_store::{Likeness, NewPerson, Store};

use crate::App;

/// People's records, which are kept beside the journals so that they can be erased.
pub(crate) struct People<'a> {
    pub(super) app: &'a App,
    pub(super) store: &'a Store,
}

impl App {
    pub(crate) fn people(&self) -> People<'_> {
        People { app: self, store: self.engine().store() }
    }
}

impl People<'_> {
    /// Returns the buyer's id, and then the group id of each detail. A record is never changed, so
    /// other details make another record.
    pub async fn identify(
        &self,
        sale: &SaleHandle,
        person: &Person,
    ) -> Result<Vec<PersonId>, EngineError> {
        let likeness = |known: &[u8]| match Person::from_bytes(known) {
            known if known == *person => Likeness::SameRecord,
            known if known.has_no_conflict_with(person) => Likeness::SamePerson,
            _ => Likeness::OtherPerson,
        };
        let new = self.new_record(self.new_id(), person);
        let people = self.store.find_or_add_buyer(sale.incarnation(), new, likeness).await?;
        Ok(people.into_iter().map(PersonId).collect())
    }

    /// Each person's details, in the same order; empty where there is no record.
    pub async fn people(&self, ids: &[PersonId]) -> Result<Vec<Person>, EngineError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let records = self.store.people(ids.iter().map(|id| id.0).collect()).await?;
        Ok(records
            .iter()
            .map(|record| Person::from_bytes(record.as_deref().unwrap_or_default()))
            .collect())
    }

    /// Each hold's buyer, in order. Details from the shop take priority over those from the join.
    pub async fn buyers(&self, holds: &[HoldView]) -> Result<Vec<Person>, EngineError> {
        let ids = holds.iter().flat_map(|hold| hold.buyer.into_iter().chain(hold.identity));
        let mut people = self.people(&Vec::from_iter(ids)).await?.into_iter();
        let mut next = |id: Option<PersonId>| id.and_then(|_| people.next()).unwrap_or_default();
        Ok(holds.iter().map(|hold| next(hold.buyer).or(next(hold.identity))).collect())
    }

    /// `None` if the record has been erased.
    pub async fn person(&self, id: PersonId) -> Result<Option<Person>, EngineError> {
        Ok(self.store.people(vec![id.0]).await?.remove(0).as_deref().map(Person::from_bytes))
    }

    /// The records that have, or once had, one of these details. The search does not follow their
    /// other details, because a record that shares one of those may be somebody else's.
    pub async fn find_people(&self, details: &Person) -> Result<Vec<PersonId>, EngineError> {
        let identity_records = details
            .split_details()
            .into_iter()
            .flatten()
            .flat_map(|detail| self.identity_record(&detail).keys);
        // A record may have been stored under a different `country` setting.
        let other_readings = [None, Some(Country::BRAZIL)]
            .into_iter()
            .flat_map(|country| details.identifiers(country));
        let as_typed = details
            .phone
            .iter()
            .map(|phone| format!("phone:{}", phone.replace(|c: char| !c.is_ascii_digit(), "")));
        let keys = self
            .keys_of(details)
            .into_iter()
            .chain(other_readings.chain(as_typed).map(|identifier| self.hash(&identifier)))
            .chain(self.mailbox_key(details))
            .chain(identity_records)
            .collect();
        Ok(self.store.people_with(keys).await?.into_iter().map(PersonId).collect())
    }

    /// The sales in which any of these records has appeared.
    pub async fn sales_of(&self, people: &[PersonId]) -> Result<Vec<SaleHandle>, EngineError> {
        let sales = self.store.sales_of(people.iter().map(|id| id.0).collect()).await?;
        self.app.engine().learn_of_new_sales().await?;
        Ok(self.app.engine().handles(sales))
    }

    /// Ends these people's places and entries, and removes their records from the store's files.
    pub async fn erase(&self, people: &[PersonId], actor: Actor) -> Result<(), EngineError> {
        self.tell_sales_of(people, actor, Command::RemovePeople { people: people.to_vec() })
            .await?;
        let identity_records = self.identity_records_only_of(people).await?;
        self.store
            .erase_people(people.iter().chain(&identity_records).map(|id| id.0).collect())
            .await?;
        Ok(self.store.scrub().await?)
    }

    /// The identity records of details that these records have and no other record has.
    async fn identity_records_only_of(
        &self,
        people: &[PersonId],
    ) -> Result<Vec<PersonId>, EngineError> {
        let mut identity_records = Vec::new();
        let (going, mut seen) = (BTreeSet::from_iter(people), BTreeSet::new());
        for detail in self.people(people).await?.iter().flat_map(Person::split_details).flatten() {
            // Thousands of records can have the same address, and it is looked up once.
            let keys = self.identity_record(&detail).keys;
            if !seen.insert(keys.clone()) {
                continue;
            }
            let identity_record = self.store.people_with(keys).await?;
            let is_going = |id: &PersonId| going.contains(id) || identity_record.contains(&id.0);
            if self.find_people(&detail).await?.iter().all(is_going) {
                identity_records.extend(identity_record.into_iter().map(PersonId));
            }
        }
        Ok(identity_records)
    }

    /// The times of no-shows by anyone who shares a detail with `person`.
    pub async fn no_shows(&self, person: &Person) -> Result<Vec<Moment>, EngineError> {
        Ok(self
            .store
            .no_shows(vec![self.keys_of(person)])
            .await?
            .remove(0)
            .into_iter()
            .map(Moment)
            .collect())
    }

    /// Counts a no-show against a hold's buyer, in every sale where they wait.
    pub async fn note_no_show(
        &self,
        sale: &SaleHandle,
        hold: &HoldView,
    ) -> Result<(), EngineError> {
        let Some(id) = hold.buyer else { return Ok(()) };
        let Some(person) = self.person(id).await? else { return Ok(()) };
        let until = self.app.engine().now() + hold.settings.waitlist.no_show_memory;
        self.store.add_no_show(id.0, (sale.incarnation(), hold.number.0), until.0).await?;
        let (people, no_shows) = (self.find_people(&person).await?, self.no_shows(&person).await?);
        self.tell_sales_of(
            &people,
            sale.actor(),
            Command::CountNoShows { people: people.clone(), no_shows },
        )
        .await
    }

    /// Notes in each of these people's sales that their details were exported.
    pub async fn note_export(&self, people: &[PersonId], actor: Actor) -> Result<(), EngineError> {
        self.tell_sales_of(
            people,
            actor,
            Command::Note { action: Action::PersonExported, hold: None },
        )
        .await
    }

    /// Runs `command` in these people's sales. Skips halted sales, which must not block an erasure.
    async fn tell_sales_of(
        &self,
        people: &[PersonId],
        actor: Actor,
        command: Command,
    ) -> Result<(), EngineError> {
        for sale in self.sales_of(people).await? {
            match sale.acting_as(actor).run(command.clone(), None, |_, _, _| ()).await {
                Ok(()) | Err(EngineError::Halted(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub(crate) fn new_id(&self) -> [u8; 16] {
        id_at(self.store.now())
    }

    pub(crate) fn new_record(&self, id: [u8; 16], person: &Person) -> NewPerson {
        NewPerson { id, keys: self.keys_of(person), record: person.to_bytes() }
    }

    fn keys_of(&self, person: &Person) -> Vec<[u8; 32]> {
        person.identifiers(self.country()).map(|identifier| self.hash(&identifier)).collect()
    }

    /// Uses a secret, because an attacker could hash every possible CPF and phone number.
    pub(crate) fn hash(&self, identifier: &str) -> [u8; 32] {
        let hash = hmac::sign(self.app.people_secret(), identifier.as_bytes());
        hash.as_ref().try_into().expect("HMAC-SHA256 gives 32 bytes")
    }

    /// The key that finds a join's record by any spelling of its e-mail address.
    pub(crate) fn mailbox_key(&self, person: &Person) -> Option<[u8; 32]> {
        let mailbox = vez_contact::mailbox(&person.email.as_ref()?.to_lowercase());
        Some(self.hash(&format!("mailbox:{mailbox}")))
    }

    /// A record of a single detail, under a key that no other kind of record has. A group id can
    /// cover several details, and a stranger may have typed some of them. So only an identity
    /// record may decide who owns a place.
    pub(crate) fn identity_record(&self, detail: &Person) -> NewPerson {
        let email = detail.email.as_ref().map(|email| vez_contact::mailbox(&email.to_lowercase()));
        let mailbox = Person { email, ..detail.clone() };
        let keys = mailbox
            .identifiers(self.country())
            .map(|identifier| self.hash(&format!("anchor:{identifier}")))
            .collect();
        NewPerson { id: self.new_id(), keys, record: detail.to_bytes() }
    }

    /// The country used to parse a buyer's phone. The default is Brazil, to match stored keys.
    pub(crate) fn country(&self) -> Option<Country> {
        self.app.site().config.country.or(Some(Country::BRAZIL))
    }
}

/// Records per transaction. Limits how long an import blocks the appends of all sales.
pub(crate) const CHUNK: usize = 2_000;

/// An id begins with its second and millisecond. So the store adds new records at the end of its
/// indexes, and writes fewer pages.
fn id_at(unix_ms: i64) -> [u8; 16] {
    let mut id: [u8; 16] = random_bytes();
    id[..4].copy_from_slice(&((unix_ms / 1_000) as u32).to_be_bytes());
    id[4..6].copy_from_slice(&((unix_ms % 1_000) as u16).to_be_bytes());
    id
}

#[cfg(test)]
mod tests {
    use super::id_at;

    #[test]
    fn ids_differ_and_sort_by_the_millisecond() {
        let now = 1_800_000_000_000;
        assert!((now..now + 2_000).map(id_at).is_sorted());
        assert_ne!(id_at(now), id_at(now));
    }
}
