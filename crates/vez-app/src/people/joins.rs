//! Joins that include an identity. As for an entry, the records are written before the event that
//! refers to them. The join's own record is erased if no place is created.

use std::collections::BTreeSet;

use vez_contact::Person;
use vez_core::{
    Command, IdempotencyKey, Identity, InviteId, JoinCredentials, Number, Outcome, PersonId,
    PlaceView, Refusal,
};
use vez_engine::{EngineError, RequestKind, SaleHandle};
use vez_store::NewPerson;

use super::records::{CHUNK, People};

/// What a visitor gives at a join. [`People`] stores `person`, and adds its ids to `credentials`.
#[derive(Clone, Debug, Default)]
pub struct JoinDetails {
    pub credentials: Option<Box<JoinCredentials>>,
    /// The details that the sale asks for, if it asks for any.
    pub person: Option<Person>,
}

impl People<'_> {
    /// Returns the place, and whether this join created it.
    pub async fn join(
        &self,
        sale: &SaleHandle,
        current: Option<Number>,
        join_details: JoinDetails,
        key: Option<IdempotencyKey>,
    ) -> Result<(PlaceView, bool), EngineError> {
        let command = move |credentials| Command::Join { current, credentials };
        let _writing = join_details.person.as_ref().map(|_| self.app.writers().begin());
        // Boxed, like the erasing below, to keep the future of a plain join small.
        let credentials = match join_details.person {
            Some(_) => Box::pin(self.store_identity(sale, join_details, key, command)).await?,
            None => join_details.credentials,
        };
        let record = own_record(credentials.as_deref());
        let joined = sale.run(command(credentials), key, |sale, now, outcome| match outcome {
            Outcome::Joined(place) => Some((sale.place(now, place), true)),
            Outcome::Place(place) => Some((sale.place(now, place), false)),
            _ => None,
        });
        let joined = joined.await.and_then(|joined| Ok(joined.ok_or(Refusal::NotFound("place"))?));
        let is_unused = match &joined {
            Ok((place, _)) => place.person != record,
            Err(error) => error.changed_nothing(),
        };
        if let Some(id) = record.filter(|_| is_unused) {
            Box::pin(self.store.erase_people(vec![id.0])).await?;
        }
        let (mut place, is_new) = joined?;
        sale.slow_polls(&mut place);
        Ok((place, is_new))
    }

    /// Stores the visitor's records, unless `command` would create nothing. Vez should keep no data
    /// about someone who was refused, and a repeated request should use no more storage.
    pub(crate) async fn store_identity(
        &self,
        sale: &SaleHandle,
        JoinDetails { credentials, person }: JoinDetails,
        key: Option<IdempotencyKey>,
        command: impl FnOnce(Option<Box<JoinCredentials>>) -> Command,
    ) -> Result<Option<Box<JoinCredentials>>, EngineError> {
        let Some(person) = person else { return Ok(credentials) };
        let identity_records =
            person.split_details().map(|detail| detail.map(|detail| self.identity_record(&detail)));
        let known = self.known_as(&identity_records).await?;
        let mut credentials = credentials.unwrap_or_default();
        credentials.invites.splice(..0, known.iter().flatten().map(|id| InviteId(id.0)));
        let with = |identity| {
            Some(Box::new(JoinCredentials { identity: Some(identity), ..(*credentials).clone() }))
        };

        let (account, email) =
            (known[0], known[1].or(person.email.as_ref().map(|_| PersonId([0; 16]))));
        let trial =
            command(with(Identity { people: vec![PersonId([0; 16])], account, email, cpf: None }));
        let makes_nothing = sale.read_limited_as(RequestKind::Write, move |sale, now| {
            if sale.remembers(key) {
                return Ok(true);
            }
            sale.decide(now, &trial).map(|(outcome, _)| matches!(outcome, Outcome::Place(_)))
        });
        if makes_nothing.await?? {
            return Ok(with(Identity { account, ..Identity::default() }));
        }

        Ok(with(self.write_identity(sale, &person).await?))
    }

    /// Stores a join's own record, and the identity records of its account and its address.
    pub(crate) async fn write_identity(
        &self,
        sale: &SaleHandle,
        person: &Person,
    ) -> Result<Identity, EngineError> {
        let (store, incarnation, id) = (self.store, sale.incarnation(), self.new_id());
        let mut record = self.new_record(id, person);
        record.keys.extend(self.mailbox_key(person));
        // Identity records are blank here, so erasing the join's record removes all the details.
        let find_or_add = async |detail: Option<Person>| {
            let Some(detail) = detail else { return Ok(None) };
            let blank =
                NewPerson { record: Person::default().to_bytes(), ..self.identity_record(&detail) };
            Ok(store.find_or_add_people(incarnation, vec![blank]).await?.pop().map(PersonId))
        };
        let [account, email, _] = person.split_details();
        let (mut groups, account, email) = tokio::try_join!(
            store.add_person(incarnation, record),
            find_or_add(account),
            find_or_add(email)
        )?;
        // The keys are in the order of `Person::identifiers`.
        let cpf =
            person.cpf.as_ref().map(|_| PersonId(groups.remove(person.account.is_some().into())));
        let people =
            distinct([id].into_iter().chain(groups).map(PersonId).chain(account).chain(email));
        Ok(Identity { cpf: cpf.filter(|cpf| !people.contains(cpf)), people, account, email })
    }

    /// The id of each of these identity records that is already in the store.
    async fn known_as(
        &self,
        identity_records: &[Option<NewPerson>; 3],
    ) -> Result<[Option<PersonId>; 3], EngineError> {
        let mut known = [None; 3];
        for (known, identity_record) in known.iter_mut().zip(identity_records) {
            if let Some(identity_record) = identity_record {
                *known =
                    self.store.people_with(identity_record.keys.clone()).await?.pop().map(PersonId);
            }
        }
        Ok(known)
    }

    /// Finds or adds an identity record for each detail, and returns their ids as invites.
    pub async fn register(
        &self,
        sale: &SaleHandle,
        people: &[Person],
    ) -> Result<Vec<InviteId>, EngineError> {
        let mut invites = Vec::new();
        for people in people.chunks(CHUNK) {
            let details = people.iter().flat_map(Person::split_details).flatten();
            let identity_records = details.map(|detail| self.identity_record(&detail)).collect();
            invites.extend(
                self.store
                    .find_or_add_people(sale.incarnation(), identity_records)
                    .await?
                    .into_iter()
                    .map(InviteId),
            );
        }
        Ok(invites)
    }
}

pub(crate) fn own_record(credentials: Option<&JoinCredentials>) -> Option<PersonId> {
    credentials?.identity.as_ref()?.people.first().copied()
}

pub(super) fn distinct(ids: impl IntoIterator<Item = PersonId>) -> Vec<PersonId> {
    let mut seen = BTreeSet::new();
    ids.into_iter().filter(|&id| seen.insert(id)).collect()
}
