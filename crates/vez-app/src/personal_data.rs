//! Showing, exporting and erasing all that is kept about a person.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{EntryView, HoldView, PersonId, PlaceView};
use vez_engine::SaleHandle;

use crate::people::group;
use crate::resources::{Buyer, BuyerDetails, Order, PlaceState, ShopEntry, ShopHold, Time};
use crate::team::Caller;
use crate::{App, Code, Error};

const MAX_IDS: usize = 3_000;

/// A person is every record with any of these, except those that show somebody else, as with another
/// CPF. Give all that you know to be theirs.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PersonRequest {
    /// One record's id: a hold's `buyer.id`, or an entry's `person`.
    id: Option<String>,
    /// Several records' ids.
    ids: Option<Vec<String>>,
    account: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    cpf: Option<String>,
}

/// Give one of the two.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StoryRequest {
    /// The id of any of the person's records.
    record: Option<String>,
    /// A hold's id.
    hold: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct PersonalData<'a> {
    records: Vec<Record>,
    /// Those that are live.
    places: Vec<LivePlace<'a>>,
    entries: Vec<ShopEntry<'a>>,
    holds: Vec<ShopHold<'a>>,
}

/// One person in every sale.
#[derive(Serialize, ToSchema)]
pub struct Story<'a> {
    records: Vec<Record>,
    /// By id.
    sales: BTreeMap<&'a str, StorySale>,
    /// Those that are live.
    places: Vec<LivePlace<'a>>,
    entries: Vec<ShopEntry<'a>>,
    /// Every hold, paid for or not.
    orders: Vec<Order<'a>>,
}

#[derive(Serialize, ToSchema)]
struct StorySale {
    title: String,
    time_zone: String,
    /// The items' names by id.
    items: BTreeMap<String, String>,
}

#[derive(Serialize, ToSchema)]
struct LivePlace<'a> {
    sale: &'a str,
    number: u32,
    state: PlaceState,
}

#[derive(Serialize, ToSchema)]
struct Record {
    #[serde(flatten)]
    details: Buyer,
    /// The ids of the sales that keep it.
    sales: BTreeSet<String>,
    locale: Option<String>,
    /// When they asked to be on a waitlist.
    consent_at: Option<Time>,
    push_endpoint: Option<String>,
    fcm_token: Option<String>,
    /// What a host noted about their party.
    note: Option<String>,
    /// Those that count against these details.
    no_shows: Vec<Time>,
}

/// What one sale has of a person.
struct InSale {
    sale: SaleHandle,
    places: Vec<PlaceView>,
    entries: Vec<EntryView>,
    holds: Vec<HoldView>,
}

impl InSale {
    fn places(&self) -> impl Iterator<Item = LivePlace<'_>> {
        let sale = self.sale.id();
        self.places.iter().map(move |it| LivePlace {
            sale,
            number: it.number.0,
            state: it.status.into(),
        })
    }
}

impl App {
    /// Returns [`PersonalData`] as JSON.
    pub async fn export_person(
        &self,
        caller: &Caller,
        request: PersonRequest,
    ) -> Result<Value, Error> {
        let people =
            Vec::from_iter(self.find_person(request).await?.into_iter().filter(has_details));
        let ids = Vec::from_iter(people.iter().map(|&(id, _)| id));
        self.people().note_export(&ids, caller.actor).await?;
        let (found, records) =
            (self.in_sales(caller, &ids).await?, self.records(caller, people).await?);
        let mut data =
            PersonalData { records, places: Vec::new(), entries: Vec::new(), holds: Vec::new() };
        for part in &found {
            data.places.extend(part.places());
            data.entries.extend(ShopEntry::all(self, &part.sale, &part.entries).await?);
            // A place may have bought under somebody else's details.
            let buyers = part.holds.iter().zip(self.people().buyers(&part.holds).await?);
            data.holds.extend(buyers.map(|(hold, buyer)| {
                let is_own = hold.buyer.is_some_and(|buyer| ids.contains(&buyer));
                ShopHold::new(self, &part.sale, hold, is_own.then_some(buyer))
            }));
        }
        Ok(json!(data))
    }

    /// Returns the number of records erased.
    pub async fn erase_person(
        &self,
        caller: &Caller,
        request: PersonRequest,
    ) -> Result<usize, Error> {
        let people = self.find_person(request).await?;
        self.people()
            .erase(&Vec::from_iter(people.iter().map(|&(id, _)| id)), caller.actor)
            .await?;
        let erased = people.into_iter().filter(has_details).count();
        tracing::info!(records = erased, "the operator erased a person");
        Ok(erased)
    }

    /// Returns a [`Story`] as JSON, with only the caller's sales.
    pub async fn story(&self, caller: &Caller, request: StoryRequest) -> Result<Value, Error> {
        let (mut record, mut lone) =
            (request.record.map(|id| record_id("record", &id)).transpose()?, None);
        if let Some(id) = request.hold {
            let found = self.find_hold(&id).await?.filter(|(sale, _)| caller.has_sale(sale.id()));
            let (sale, hold) = found.ok_or_else(|| Error::not_found("hold"))?;
            let holds = Vec::from_iter(sale.read(move |sale, _| sale.hold(hold)).await?);
            record = holds.first().and_then(|hold| hold.buyer.or(hold.identity));
            lone = Some(InSale { sale, places: Vec::new(), entries: Vec::new(), holds });
        }
        let people = self.same_person(caller, record).await?;
        let mut found =
            self.in_sales(caller, &Vec::from_iter(people.iter().map(|&(id, _)| id))).await?;
        found.extend(lone.filter(|_| people.is_empty()));

        let (sales, places, entries, orders) = Default::default();
        let mut story =
            Story { records: self.records(caller, people).await?, sales, places, entries, orders };
        for part @ InSale { sale, entries, holds, .. } in &found {
            let settings = self.engine().settings_of(sale)?;
            let items =
                settings.items.iter().map(|item| (item.id.clone(), item.name.clone())).collect();
            let (title, time_zone) = (settings.title.clone(), settings.time_zone.clone());
            story.sales.insert(sale.id(), StorySale { title, time_zone, items });
            story.places.extend(part.places());
            story.entries.extend(ShopEntry::all(self, sale, entries).await?);
            let buyers = holds.iter().zip(self.people().buyers(holds).await?);
            story.orders.extend(buyers.map(|(hold, buyer)| Order::new(self, sale, hold, buyer)));
        }
        Ok(json!(story))
    }

    /// Those of the records that one of the caller's sales keeps.
    pub(crate) async fn visible_records(
        &self,
        caller: &Caller,
        ids: Vec<PersonId>,
    ) -> Result<Vec<PersonId>, Error> {
        let mut visible = Vec::new();
        for id in ids {
            if caller.sales().is_none() || !self.sales_keeping(caller, id).await?.is_empty() {
                visible.push(id);
            }
        }
        Ok(visible)
    }

    /// The result may include records that are blank or erased.
    async fn find_person(&self, request: PersonRequest) -> Result<Vec<(PersonId, Person)>, Error> {
        let PersonRequest { id, ids, account, email, phone, cpf } = request;
        let given = id
            .iter()
            .map(|id| record_id("id", id))
            .chain(ids.iter().flatten().map(|id| record_id("ids", id)));
        let mut given: BTreeSet<PersonId> = given.collect::<Result<_, _>>()?;
        let details =
            BuyerDetails { email, phone, ..BuyerDetails::identity(account, cpf) }.check("")?;
        if given.len() > MAX_IDS {
            return Err(Error::invalid("ids", format!("there can be at most {MAX_IDS}")));
        }
        if given.is_empty() && details.is_none() {
            return Err(Error::invalid(
                "",
                "give at least one of id, account, email, phone and cpf",
            ));
        }
        let (details, country) = (details.unwrap_or_default(), self.people().country());
        let mut found = self.with_details(self.people().find_people(&details).await?).await?;
        found.retain(|(_, person)| !person.is_other_than(&details, country));
        let people = Vec::from_iter(group(found.clone(), country).iter().map(|it| it.details()));
        if people.iter().any(|one| people.iter().any(|other| one.is_other_than(other, country))) {
            return Err(Error::new(
                Code::SeveralPeople,
                "these details belong to several people; add a CPF or an e-mail address, or give the records' ids",
            ));
        }
        found.iter().for_each(|(id, _)| _ = given.remove(id));
        found.extend(self.with_details(Vec::from_iter(given)).await?);
        Ok(found)
    }

    /// The record, and the other records of its person.
    async fn same_person(
        &self,
        caller: &Caller,
        record: Option<PersonId>,
    ) -> Result<Vec<(PersonId, Person)>, Error> {
        let own =
            self.with_details(self.visible_records(caller, Vec::from_iter(record)).await?).await?;
        let Some((id, details)) = own.into_iter().find(has_details) else { return Ok(Vec::new()) };
        let ids =
            BTreeSet::from_iter(self.people().find_people(&details).await?.into_iter().chain([id]));
        let mut found =
            self.with_details(self.visible_records(caller, Vec::from_iter(ids)).await?).await?;
        let own = group(found.clone(), self.people().country())
            .into_iter()
            .find(|it| it.records.contains(&id));
        let own = BTreeSet::from_iter(own.into_iter().flat_map(|it| it.records));
        found.retain(|(id, _)| own.contains(id));
        Ok(found)
    }

    async fn with_details(&self, ids: Vec<PersonId>) -> Result<Vec<(PersonId, Person)>, Error> {
        let people = self.people().people(&ids).await?;
        Ok(ids.into_iter().zip(people).collect())
    }

    async fn sales_keeping(
        &self,
        caller: &Caller,
        id: PersonId,
    ) -> Result<BTreeSet<String>, Error> {
        let sales = self.engine().handles(self.engine().store().sales_of(vec![id.0]).await?);
        Ok(sales
            .iter()
            .map(SaleHandle::id)
            .filter(|id| caller.has_sale(id))
            .map(str::to_owned)
            .collect())
    }

    async fn in_sales(&self, caller: &Caller, ids: &[PersonId]) -> Result<Vec<InSale>, Error> {
        let mut found = Vec::new();
        for sale in
            self.people().sales_of(ids).await?.into_iter().filter(|sale| caller.has_sale(sale.id()))
        {
            let ids = ids.to_vec();
            let read = sale.read(move |sale, now| {
                let entries = ids.iter().flat_map(|&id| sale.entries_of(now, id)).collect();
                (sale.places_of(now, &ids), entries, sale.holds_of(&ids).collect())
            });
            let (places, entries, holds) = read.await?;
            found.push(InSale { sale, places, entries, holds });
        }
        Ok(found)
    }

    async fn records(
        &self,
        caller: &Caller,
        people: Vec<(PersonId, Person)>,
    ) -> Result<Vec<Record>, Error> {
        let mut records = Vec::new();
        for (id, person) in people {
            records.push(Record {
                sales: self.sales_keeping(caller, id).await?,
                no_shows: self.people().no_shows(&person).await?.into_iter().map(Time).collect(),
                locale: person.locale.clone(),
                consent_at: person.consent_at.map(Time),
                push_endpoint: person.web_push.as_ref().map(|push| push.endpoint.clone()),
                fcm_token: person.fcm_token.clone(),
                note: person.note.clone(),
                details: Buyer::new(id, person),
            });
        }
        Ok(records)
    }
}

fn record_id(field: &str, id: &str) -> Result<PersonId, Error> {
    let bytes = hex::decode(id).ok().and_then(|id| id.try_into().ok());
    bytes.map(PersonId).ok_or_else(|| Error::invalid(field, "must be 32 hexadecimal digits"))
}

fn has_details((_, person): &(PersonId, Person)) -> bool {
    *person != Person::default()
}
