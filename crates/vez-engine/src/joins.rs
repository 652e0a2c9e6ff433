//! Joins that come with an identity. As with an entry, the records are written before the event
//! that names them, and the join's own is taken back if no place comes of it.

use vez_core::{
    Command, IdempotencyKey, Identity, InviteId, Number, Outcome, Papers, PersonId, PlaceView,
    Refusal,
};
use vez_store::NewPerson;

use crate::entries::CHUNK;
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
        let papers = self.introduce(sale, newcomer, key, command).await?;
        let record = own_record(papers.as_deref());
        let joined = sale.run(command(papers), key, |sale, now, outcome| match outcome {
            Outcome::Joined(place) => Some((sale.place(now, place), true)),
            Outcome::Place(place) => Some((sale.place(now, place), false)),
            _ => None,
        });
        let joined = joined.await.and_then(|joined| Ok(joined.ok_or(Refusal::NotFound("place"))?));
        if let Some(id) = record
            && joined
                .as_ref()
                .map_or_else(EngineError::changed_nothing, |(place, _)| place.person != record)
        {
            self.0.store.erase_people(vec![id.0]).await?;
        }
        joined
    }

    /// Writes a newcomer's records, unless the sale would refuse the `command` that their papers go
    /// in: nothing should be kept of someone who was turned away.
    pub(crate) async fn introduce(
        &self,
        sale: &SaleHandle,
        Newcomer { papers, person }: Newcomer,
        key: Option<IdempotencyKey>,
        command: impl FnOnce(Option<Box<Papers>>) -> Command,
    ) -> Result<Option<Box<Papers>>, EngineError> {
        let Some(person) = person else { return Ok(papers) };
        let mut papers = papers.unwrap_or_default();
        let [account, email, cpf] =
            person.details_apart().map(|detail| detail.map(|detail| self.anchor(&detail)));
        let mut known = [None; 3];
        for (known, anchor) in known.iter_mut().zip([&account, &email, &cpf]) {
            if let Some(anchor) = anchor {
                *known = self.0.store.people_with(anchor.keys.clone()).await?.pop().map(PersonId);
            }
        }
        papers.invites.splice(..0, known.iter().flatten().map(|id| InviteId(id.0)));
        papers.identity = Some(Identity { account: known[0], ..Identity::default() });
        let trial = command(Some(papers.clone()));
        sale.glance(
            move |sale, now| {
                if sale.remembers(key) { Ok(()) } else { sale.decide(now, &trial).map(drop) }
            },
        )
        .await??;

        let (store, record) = (&self.0.store, self.new_record(random_bytes(), &person));
        let anchored = async |anchor: Option<NewPerson>| match anchor {
            Some(anchor) => Ok(store
                .find_or_add_people(sale.incarnation(), vec![anchor])
                .await?
                .pop()
                .map(PersonId)),
            None => Ok(None),
        };
        let (mut people, account, email) = tokio::try_join!(
            store.add_people(sale.incarnation(), vec![record]),
            anchored(account),
            anchored(email)
        )?;
        let people = people.remove(0).into_iter().map(PersonId).chain(email).collect();
        papers.identity = Some(Identity { people, account, email });
        Ok(Some(papers))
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
