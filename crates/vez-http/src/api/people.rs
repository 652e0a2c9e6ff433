//! The operator's routes for a person's data. Details go in a body, since URLs end up in logs.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_core::{EntryView, HoldView, PersonId, PlaceView};
use vez_engine::Person;

use super::buyer::{Buyer, BuyerDetails};
use super::entry::ShopEntry;
use super::hold::ShopHold;
use super::place::PlaceState;
use super::time::Time;
use super::{Reply, ok};
use crate::App;
use crate::access::Admin;
use crate::extract::Payload;
use crate::problem::Problem;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(export_person)).routes(routes!(erase_person))
}

/// A person is every record with any of these. Give all that you know to be theirs.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PersonRequest {
    /// One record's id: a hold's `buyer.id`, or an entry's `person`.
    id: Option<String>,
    account: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    cpf: Option<String>,
}

impl PersonRequest {
    /// Some of these may have no details, or be gone.
    async fn find(self, app: &App) -> Result<Vec<(PersonId, Person)>, Problem> {
        let read_id =
            |id: String| hex::decode(id).ok().and_then(|id| id.try_into().ok()).map(PersonId);
        let id = self
            .id
            .map(|id| {
                read_id(id).ok_or_else(|| Problem::invalid("id", "must be 32 hexadecimal digits"))
            })
            .transpose()?;
        let details = BuyerDetails {
            email: self.email,
            phone: self.phone,
            ..BuyerDetails::identity(self.account, self.cpf)
        }
        .check("")?;
        if id.is_none() && details.is_none() {
            return Err(Problem::invalid(
                "",
                "give at least one of id, account, email, phone and cpf",
            ));
        }
        let mut ids = app.engine().find_people(&details.unwrap_or_default()).await?;
        ids.extend(id.filter(|id| !ids.contains(id)));
        let people = app.engine().people(&ids).await?;
        Ok(ids.into_iter().zip(people).collect())
    }
}

#[derive(Serialize, ToSchema)]
struct PersonalData<'a> {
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

/// Find a person, and export all that is kept about them
#[utoipa::path(post, path = "/v1/admin/people/export", tag = "operator", request_body = PersonRequest, responses((status = 200, description = "Empty lists if there is no such person", body = PersonalData)))]
async fn export_person(
    _: Admin,
    State(app): State<App>,
    Payload(request, _): Payload<PersonRequest>,
) -> Reply {
    let people = Vec::from_iter(request.find(&app).await?.into_iter().filter(has_details));
    let ids: Vec<PersonId> = people.iter().map(|&(id, _)| id).collect();
    app.engine().note_export(&ids).await?;
    let mut found = Vec::new();
    for sale in app.engine().sales_of(&ids).await? {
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
        data.entries.extend(ShopEntry::all(&app, sale, entries).await?);
        data.holds.extend(ShopHold::all(&app, sale, holds).await?);
    }
    for (id, person) in people {
        data.records.push(Record {
            no_shows: app.engine().no_shows(&person).await?.into_iter().map(Time).collect(),
            locale: person.locale.clone(),
            consent_at: person.consent_at.map(Time),
            push_endpoint: person.web_push.as_ref().map(|push| push.endpoint.clone()),
            fcm_token: person.fcm_token.clone(),
            details: Buyer::new(id, person),
        });
    }
    ok(&data)
}

#[derive(Serialize, ToSchema)]
struct Erased {
    /// How many records there were.
    erased: usize,
}

/// Erase a person
///
/// Their live entries end, and their details and no-shows leave the store's files. Their holds stay,
/// with no buyer's details. After an error, repeat the call.
#[utoipa::path(post, path = "/v1/admin/people/erase", tag = "operator", request_body = PersonRequest, responses((status = 200, description = "Nothing of them is left", body = Erased)))]
async fn erase_person(
    _: Admin,
    State(app): State<App>,
    Payload(request, _): Payload<PersonRequest>,
) -> Reply {
    let people = request.find(&app).await?;
    app.engine().erase(&Vec::from_iter(people.iter().map(|&(id, _)| id))).await?;
    let erased = people.into_iter().filter(has_details).count();
    tracing::info!(records = erased, "the operator erased a person");
    ok(&Erased { erased })
}

fn has_details((_, person): &(PersonId, Person)) -> bool {
    *person != Person::default()
}
