//! Joins that come with an identity. As with an entry, the records are written before the event
//! that names them, and the join's own is taken back if no place comes of it.

use vez_core::{
    Command, IdempotencyKey, Identity, InviteId, Number, Outcome, Papers, PersonId, PlaceView,
    Refusal,
};
use vez_store::NewPerson;

use crate::entries::CHUNK;
use crate::foyer::Errand;
use crate::{Engine, EngineError, Person, SaleHandle, random_bytes};

/// Someone who wants in. The engine fills in the identity on their papers.
#[derive(Clone, Debug, Default)]
pub struct Newcomer {
    pub papers: Option<Box<Papers>>,
    /// The details that the sale asks for, if it asks for any.
    pub person: Option<Person>,
}

impl Engine {
    /// Gives the place, and whether this join made it.
    pub async fn join(
        &self,
        sale: &SaleHandle,
        current: Option<Number>,
        newcomer: Newcomer,
        key: Option<IdempotencyKey>,
    ) -> Result<(PlaceView, bool), EngineError> {
        let command = move |papers| Command::Join { current, papers };
        // Boxed, like the erasing below, or every plain join would move their room about.
        let papers = match newcomer.person {
            Some(_) => Box::pin(self.introduce(sale, newcomer, key, command)).await?,
            None => newcomer.papers,
        };
        let record = own_record(papers.as_deref());
        let joined = sale.run(command(papers), key, |sale, now, outcome| match outcome {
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
            Box::pin(self.0.store.erase_people(vec![id.0])).await?;
        }
        let (mut place, is_new) = joined?;
        sale.stretch_poll(&mut place);
        Ok((place, is_new))
    }

    /// Writes a newcomer's records, unless the `command` that their papers go in would make nothing:
    /// nothing should be kept of someone who was turned away, and a repeat should cost no room.
    pub(crate) async fn introduce(
        &self,
        sale: &SaleHandle,
        Newcomer { papers, person }: Newcomer,
        key: Option<IdempotencyKey>,
        command: impl FnOnce(Option<Box<Papers>>) -> Command,
    ) -> Result<Option<Box<Papers>>, EngineError> {
        let Some(person) = person else { return Ok(papers) };
        let anchors =
            person.details_apart().map(|detail| detail.map(|detail| self.anchor(&detail)));
        let known = self.known_as(&anchors).await?;
        let mut papers = papers.unwrap_or_default();
        papers.invites.splice(..0, known.iter().flatten().map(|id| InviteId(id.0)));
        let with =
            |identity| Some(Box::new(Papers { identity: Some(identity), ..(*papers).clone() }));

        let (id, account) = (random_bytes(), known[0]);
        let trial = command(with(Identity { people: vec![PersonId(id)], account, email: None }));
        let makes_nothing = sale.glance_for(Errand::Change, move |sale, now| {
            if sale.remembers(key) {
                return Ok(true);
            }
            sale.decide(now, &trial).map(|(outcome, _)| matches!(outcome, Outcome::Place(_)))
        });
        if makes_nothing.await?? {
            return Ok(with(Identity { account, ..Identity::default() }));
        }

        let (store, incarnation) = (&self.0.store, sale.incarnation());
        let mut record = self.new_record(id, &person);
        record.keys.extend(self.mailbox_key(&person));
        // The details are in the join's own record, so that erasing that leaves no text behind.
        let anchored = async |anchor: Option<NewPerson>| {
            let Some(anchor) = anchor else { return Ok(None) };
            let blank = NewPerson { record: Person::default().to_bytes(), ..anchor };
            Ok(store.find_or_add_people(incarnation, vec![blank]).await?.pop().map(PersonId))
        };
        let [account, email, _] = anchors;
        let (mut people, account, email) = tokio::try_join!(
            store.add_people(incarnation, vec![record]),
            anchored(account),
            anchored(email)
        )?;
        let people =
            people.remove(0).into_iter().map(PersonId).chain(account).chain(email).collect();
        Ok(with(Identity { people, account, email }))
    }

    /// The id of each of these anchors that is in the store.
    async fn known_as(
        &self,
        anchors: &[Option<NewPerson>; 3],
    ) -> Result<[Option<PersonId>; 3], EngineError> {
        let mut known = [None; 3];
        for (known, anchor) in known.iter_mut().zip(anchors) {
            if let Some(anchor) = anchor {
                *known = self.0.store.people_with(anchor.keys.clone()).await?.pop().map(PersonId);
            }
        }
        Ok(known)
    }

    /// What a join's record is found by, under any spelling of its address.
    pub(crate) fn mailbox_key(&self, person: &Person) -> Option<[u8; 32]> {
        let mailbox = vez_contact::mailbox(&person.email.as_ref()?.to_lowercase());
        Some(self.hash(&format!("mailbox:{mailbox}")))
    }

    /// The invite that each of these people's details would come in by.
    pub async fn register(
        &self,
        sale: &SaleHandle,
        people: &[Person],
    ) -> Result<Vec<InviteId>, EngineError> {
        let mut invites = Vec::new();
        for people in people.chunks(CHUNK) {
            let details = people.iter().flat_map(Person::details_apart).flatten();
            let anchors = details.map(|detail| self.anchor(&detail)).collect();
            invites.extend(
                self.0
                    .store
                    .find_or_add_people(sale.incarnation(), anchors)
                    .await?
                    .into_iter()
                    .map(InviteId),
            );
        }
        Ok(invites)
    }

    /// A record of one detail alone, under a key that no other kind of record has. The id of an
    /// ordinary record may stand for several details at once, some of them typed by a stranger, so
    /// it must never say whose place is whose.
    pub(crate) fn anchor(&self, detail: &Person) -> NewPerson {
        let email = detail.email.as_ref().map(|email| vez_contact::mailbox(&email.to_lowercase()));
        let mailbox = Person { email, ..detail.clone() };
        let keys = mailbox
            .identifiers()
            .map(|identifier| self.hash(&format!("anchor:{identifier}")))
            .collect();
        NewPerson { id: random_bytes(), keys, record: detail.to_bytes() }
    }
}

pub(crate) fn own_record(papers: Option<&Papers>) -> Option<PersonId> {
    papers?.identity.as_ref()?.people.first().copied()
}
