//! Exporting and erasing all that is kept about a person.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{EntryView, HoldView, PersonId, PlaceView};

use crate::App;
use crate::Error;
use crate::resources::{Buyer, BuyerDetails, PlaceState, ShopEntry, ShopHold, Time};

/// A person is every record with any of these. Give all that you know to be theirs.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PersonRequest {
    /// One record's id: a hold's `buyer.id`, or an entry's `person`.
    id: Option<String>,
    account: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    cpf: Option<String>,
}

impl PersonRequest {
    /// The result may include records that are blank or erased.
    async fn find(self, app: &App) -> Result<Vec<(PersonId, Person)>, Error> {
        let read_id =
            |id: String| hex::decode(id).ok().and_then(|id| id.try_into().ok()).map(PersonId);
        let id = self
            .id
            .map(|id| {
                read_id(id).ok_or_else(|| Error::invalid("id", "must be 32 hexadecimal digits"))
            })
            .transpose()?;
        let details = BuyerDetails {
            email: self.email,
            phone: self.phone,
            ..BuyerDetails::identity(self.account, self.cpf)
        }
        .check("")?;
        if id.is_none() && details.is_none() {
            return Err(Error::invalid(
                "",
                "give at least one of id, account, email, phone and cpf",
            ));
        }
        let mut ids = app.people().find_people(&details.unwrap_or_default()).await?;
        ids.extend(id.filter(|id| !ids.contains(id)));
        let people = app.people().people(&ids).await?;
        Ok(ids.into_iter().zip(people).collect())
    }
}

#[derive(Serialize, ToSchema)]
pub struct PersonalData<'a> {
    records: Vec<Record>,
    /// Those that are live.
    places: Vec<LivePlace<'a>>,
    entries: Vec<ShopEntry<'a>>,
    holds: Vec<ShopHold<'a>>,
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
    locale: Option<String>,
    /// When they asked to be on a waitlist.
    consent_at: Option<Time>,
    push_endpoint: Option<String>,
    fcm_token: Option<String>,
    /// Those that count against these details.
    no_shows: Vec<Time>,
}

impl App {
    /// Returns [`PersonalData`] as JSON.
    pub async fn export_person(&self, request: PersonRequest) -> Result<serde_json::Value, Error> {
        let people = Vec::from_iter(request.find(self).await?.into_iter().filter(has_details));
        let ids: Vec<PersonId> = people.iter().map(|&(id, _)| id).collect();
        self.people().note_export(&ids).await?;
        let mut found = Vec::new();
        for sale in self.people().sales_of(&ids).await? {
            let ids = ids.clone();
            let views: (Vec<PlaceView>, Vec<EntryView>, Vec<HoldView>) = sale
                .read(move |sale, now| {
                    (
                        sale.places_of(now, &ids),
                        ids.iter().flat_map(|&id| sale.entries_of(now, id)).collect(),
                        sale.holds_of(&ids).collect(),
                    )
                })
                .await?;
            found.push((sale, views));
        }
        let mut data = PersonalData {
            records: Vec::new(),
            places: Vec::new(),
            entries: Vec::new(),
            holds: Vec::new(),
        };
        for (sale, (places, entries, holds)) in &found {
            data.places.extend(places.iter().map(|place| LivePlace {
                sale: sale.id(),
                number: place.number.0,
                state: place.status.into(),
            }));
            data.entries.extend(ShopEntry::all(self, sale, entries).await?);
            data.holds.extend(ShopHold::all(self, sale, holds).await?);
        }
        for (id, person) in people {
            data.records.push(Record {
                no_shows: self.people().no_shows(&person).await?.into_iter().map(Time).collect(),
                locale: person.locale.clone(),
                consent_at: person.consent_at.map(Time),
                push_endpoint: person.web_push.as_ref().map(|push| push.endpoint.clone()),
                fcm_token: person.fcm_token.clone(),
                details: Buyer::new(id, person),
            });
        }
        Ok(serde_json::json!(data))
    }

    /// Returns the number of records erased.
    pub async fn erase_person(&self, request: PersonRequest) -> Result<usize, Error> {
        let people = request.find(self).await?;
        self.people().erase(&Vec::from_iter(people.iter().map(|&(id, _)| id))).await?;
        let erased = people.into_iter().filter(has_details).count();
        tracing::info!(records = erased, "the operator erased a person");
        Ok(erased)
    }
}

fn has_details((_, person): &(PersonId, Person)) -> bool {
    *person != Person::default()
}
