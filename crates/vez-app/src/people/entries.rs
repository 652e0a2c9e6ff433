//! Creates entries, each with a record of its person. The record is written before the event that
//! refers to it, and erased if no entry is created.

use vez_contact::Person;
use vez_core::{
    Application, Claims, Command, EntryView, IdempotencyKey, Outcome, PersonId, Refusal,
};
use vez_engine::{EngineError, SaleHandle};

use super::joins::{JoinDetails, distinct, own_record};
use super::records::People;

/// Someone who wants an entry. [`People`] fills in the person ids of `application`.
#[derive(Clone, Debug)]
pub struct Applicant {
    pub person: Person,
    pub application: Application,
    /// The visitor's credentials, if the sale has no line.
    pub join_details: JoinDetails,
}

impl People<'_> {
    /// Stores the person, and runs `command` (`Enter` or `EnterFor`). Returns the outcome's entry.
    pub async fn enter(
        &self,
        sale: &SaleHandle,
        Applicant { person, application, join_details }: Applicant,
        key: Option<IdempotencyKey>,
        command: impl Fn(Application) -> Command,
    ) -> Result<(Outcome, EntryView), EngineError> {
        let _writing = self.app.writers().begin();
        let application = Application { reach: person.reach(), ..application };
        let with = |credentials| command(Application { credentials, ..application.clone() });
        let credentials = self.store_identity(sale, join_details, key, with).await?;
        let identity = own_record(credentials.as_deref());
        let no_shows = self.no_shows(&person).await?;
        let application = self
            .write_entrant(sale, &person, Application { no_shows, credentials, ..application })
            .await?;
        let id = application.people[0].0;
        let entered = sale.run(command(application), key, |sale, now, outcome| match outcome {
            Outcome::Entered(entry) | Outcome::AlreadyEntered(entry) => {
                Some((outcome, sale.entry(now, entry)?))
            }
            _ => None,
        });
        let entered =
            entered.await.and_then(|entered| Ok(entered.ok_or(Refusal::NotFound("entry"))?));
        if entered.as_ref().map_or_else(EngineError::changed_nothing, |(_, entry)| {
            entry.person != Some(PersonId(id))
        }) {
            self.store
                .erase_people([id].into_iter().chain(identity.map(|id| id.0)).collect())
                .await?;
        }
        entered
    }

    /// Stores an entry's record, and puts its ids and its reach in `application`.
    pub async fn write_entrant(
        &self,
        sale: &SaleHandle,
        person: &Person,
        application: Application,
    ) -> Result<Application, EngineError> {
        let id = self.new_id();
        let is_raffle = self.app.engine().settings_of(sale)?.waitlist.draw_at.is_some();
        let (mut record, mailbox) =
            (self.new_record(id, person), self.mailbox_key(person).filter(|_| is_raffle));
        record.keys.extend(mailbox);
        let mut groups = ids(self.store.add_person(sale.incarnation(), record).await?);
        let mailbox = mailbox.and_then(|_| groups.pop());
        // The keys are in the order of `Person::identifiers`, which ends with the contacts.
        let phone = person.phone.as_ref().and_then(|_| groups.pop());
        let email = person.email.as_ref().and_then(|_| groups.pop());
        Ok(Application {
            people: distinct([PersonId(id)].into_iter().chain(groups)),
            contacts: Claims { email, phone, mailbox, ..Claims::default() },
            reach: person.reach(),
            ..application
        })
    }

    /// Changes the addresses in an entry's record, and tells the sale how it can now be reached.
    pub async fn update_addresses(
        &self,
        sale: &SaleHandle,
        entry: &EntryView,
        change: impl Fn(&mut Person),
    ) -> Result<(), EngineError> {
        let (entry, person) = (entry.number, entry.person.ok_or(Refusal::NotFound("person"))?);
        self.update(person, change).await?;
        let reach = self.person(person).await?.unwrap_or_default().reach();
        sale.run(Command::SetReach { entry, reach }, None, |_, _, _| ()).await
    }

    /// Changes an entry's record. It must not change a detail that the record is found by.
    pub async fn update(
        &self,
        record: PersonId,
        change: impl Fn(&mut Person),
    ) -> Result<(), EngineError> {
        let update = |old: &[u8]| {
            let mut person = Person::from_bytes(old);
            change(&mut person);
            person.to_bytes()
        };
        self.store.update_person(record.0, Vec::new(), update).await?;
        Ok(())
    }

    /// Each entry's details, in the same order; empty where they have been erased. The account and
    /// the CPF of a visitor's entry are in the record of its join.
    pub async fn people_of(&self, entries: &[EntryView]) -> Result<Vec<Person>, EngineError> {
        let ids = entries.iter().flat_map(|entry| entry.person.into_iter().chain(entry.identity));
        let mut people = self.people(&Vec::from_iter(ids)).await?.into_iter();
        let mut next = |id: Option<PersonId>| id.and_then(|_| people.next()).unwrap_or_default();
        let merged = |entry: &EntryView| match (next(entry.person), next(entry.identity)) {
            (own, _) if own == Person::default() => own,
            (own, join) => {
                Person { account: own.account.or(join.account), cpf: own.cpf.or(join.cpf), ..own }
            }
        };
        Ok(entries.iter().map(merged).collect())
    }
}

pub(super) fn ids(people: Vec<[u8; 16]>) -> Vec<PersonId> {
    people.into_iter().map(PersonId).collect()
}
