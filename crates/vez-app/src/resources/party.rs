//! The host's list and a day's summary, as JSON.

use serde::Serialize;
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{DaySummary, EntryNumber, EntryView, Span, Wait};
use vez_engine::SaleHandle;

use super::enums::{PartyState, SaleState};
use super::time::Time;
use crate::App;

#[derive(Serialize, ToSchema)]
pub struct HostList {
    title: String,
    time_zone: String,
    now: Time,
    state: SaleState,
    /// Whether the items are tables.
    has_seats: bool,
    largest_party: u32,
    /// The next opening. Null within the opening hours.
    guests_join_at: Option<Time>,
    /// When the list is next cleared. Null until a service has its first party.
    clears_at: Option<Time>,
    join_url: String,
    /// A page to print, with `join_url` as a QR code.
    poster_url: String,
    /// The id of the party that the request was about.
    changed: Option<String>,
    items: Vec<HostItem>,
    /// For a party that came now, and filled one unit of each item.
    quotes: Vec<Quote>,
    /// Those that wait or are seated, in the order of service.
    parties: Vec<Party>,
    /// The last 30 that ended in this service, newest first.
    recent: Vec<Party>,
}

#[derive(Serialize, ToSchema)]
struct HostItem {
    id: String,
    name: String,
    seats: Option<u32>,
    stock: u32,
    free: u32,
    reserved: u32,
    in_use: u32,
    /// The median time for which a party keeps it.
    usual_seconds: u64,
}

#[derive(Serialize, ToSchema)]
struct Quote {
    item: String,
    size: u32,
    wait_seconds: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct Party {
    /// The id of its entry.
    id: String,
    number: u32,
    name: Option<String>,
    phone: Option<String>,
    note: Option<String>,
    size: u32,
    state: PartyState,
    /// The id of the item that it has or had. Without seats, else the one that it wants.
    item: Option<String>,
    /// Among the parties that wait for the same units.
    position: Option<u32>,
    joined_at: Time,
    /// From now until its call.
    wait_seconds: Option<u64>,
    /// The wait that it was promised, from `joined_at`.
    quoted_seconds: Option<u64>,
    quoted_by_host: bool,
    called_until: Option<Time>,
    late_until: Option<Time>,
    seated_at: Option<Time>,
    ended_at: Option<Time>,
    /// Whether a message can reach it.
    has_channel: bool,
}

impl HostList {
    /// `people` has the details of the live parties, and of the recent ones.
    pub(crate) fn new(
        app: &App,
        sale: &SaleHandle,
        list: vez_core::HostList,
        people: (Vec<Person>, Vec<Person>),
        changed: Option<EntryNumber>,
    ) -> Self {
        let id = |number| app.tokens().entry_id(sale.incarnation(), number);
        let parties = |views: Vec<EntryView>, people: Vec<Person>| {
            views
                .into_iter()
                .zip(people)
                .filter_map(|(view, person)| Party::new(id(view.number), view, person))
                .collect()
        };
        let (settings, join_url) =
            (&list.sale.settings, format!("{}/s/{}", app.site().url(), sale.id()));
        let items = list.items.iter().map(|item| HostItem {
            id: item.label.id.clone(),
            name: item.label.name.clone(),
            seats: item.seats,
            stock: item.units.stock,
            free: item.units.free(),
            reserved: item.units.reserved,
            in_use: item.units.held,
            usual_seconds: seconds(item.usual),
        });
        let quotes = list.items.iter().map(|item| Quote {
            item: item.label.id.clone(),
            size: item.seats.unwrap_or(1),
            wait_seconds: item.quote.map(seconds),
        });
        Self {
            title: settings.title.clone(),
            time_zone: settings.time_zone.clone(),
            now: Time(list.now),
            state: list.sale.state.into(),
            has_seats: settings.has_seats(),
            largest_party: list.sale.largest_party,
            guests_join_at: list.next_opening.map(Time),
            clears_at: list.clears_at.map(Time),
            poster_url: format!("{join_url}/poster"),
            join_url,
            changed: changed.map(id),
            items: items.collect(),
            quotes: quotes.collect(),
            parties: parties(list.live, people.0),
            recent: parties(list.recent, people.1),
        }
    }
}

impl Party {
    fn new(id: String, view: EntryView, Person { name, phone, note, .. }: Person) -> Option<Self> {
        let party = view.party?;
        Some(Self {
            id,
            number: view.number.0,
            name,
            phone,
            note,
            size: party.size,
            state: party.status.into(),
            item: party.item.map(|label| label.id.clone()),
            position: view.position,
            joined_at: Time(view.joined_at),
            wait_seconds: view.estimate.map(seconds),
            quoted_seconds: party.quoted.map(seconds),
            quoted_by_host: party.quoted_by_host,
            called_until: party.called_until.map(Time),
            late_until: party.late_until.map(Time),
            seated_at: party.seated_at.map(Time),
            ended_at: party.ended_at.map(Time),
            has_channel: party.can_message,
        })
    }
}

#[derive(Serialize, ToSchema)]
pub struct Summary {
    #[schema(format = Date)]
    date: String,
    /// The days that have parties, newest first.
    dates: Vec<String>,
    parties: u32,
    seated: u32,
    /// The sizes of the seated parties, added up.
    guests: u32,
    walk_aways: u32,
    no_shows: u32,
    /// Still waiting, or waiting when the list was cleared.
    unserved: u32,
    /// This and the next two are medians of `waits`.
    quoted_seconds: Option<u64>,
    waited_seconds: Option<u64>,
    error_seconds: Option<u64>,
    /// Of the parties that had to wait and were called, but not those that ran late.
    waits: Vec<PartyWait>,
}

#[derive(Serialize, ToSchema)]
struct PartyWait {
    joined_at: Time,
    size: u32,
    quoted_seconds: u64,
    /// Until its call.
    waited_seconds: u64,
}

impl From<DaySummary> for Summary {
    fn from(day: DaySummary) -> Self {
        let wait = |wait: &Wait| PartyWait {
            joined_at: Time(wait.joined_at),
            size: wait.size,
            quoted_seconds: seconds(wait.quoted),
            waited_seconds: seconds(wait.waited),
        };
        Self {
            date: day.date.to_string(),
            dates: day.dates.iter().map(ToString::to_string).collect(),
            parties: day.parties,
            seated: day.seated,
            guests: day.guests,
            walk_aways: day.walk_aways,
            no_shows: day.no_shows,
            unserved: day.unserved,
            quoted_seconds: day.median(|wait| wait.quoted).map(seconds),
            waited_seconds: day.median(|wait| wait.waited).map(seconds),
            error_seconds: day.median(Wait::error).map(seconds),
            waits: day.waits.iter().map(wait).collect(),
        }
    }
}

fn seconds(span: Span) -> u64 {
    (span.0 + 500) / 1_000
}
