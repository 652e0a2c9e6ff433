//! The journal in plain words: what the operator did, and what happened to one person.

use std::collections::BTreeSet;

use fluent_bundle::FluentArgs;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;
use serde_json::Value;

use crate::books::{Books, place_in};
use crate::event::{Ending, EntryEnding, Event, Items, Origin, Settings, Source};
use crate::stock::items_in;
use crate::wording::Wording;
use crate::{Listed, Report, Sentence};

/// Whose story to tell. A place's goes on into the entry that it becomes, and into their holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Place(u32),
    Entry(u32),
    Hold(u32),
}

/// The id of a sentence, and its values.
type Said = (&'static str, FluentArgs<'static>);

macro_rules! said {
    ($id:literal $(, $name:ident = $value:expr)*) => {
        Some(($id, FluentArgs::from_iter([$((stringify!($name), fluent_bundle::FluentValue::from($value))),*] as [(&str, fluent_bundle::FluentValue); _])))
    };
}

pub(crate) struct Teller {
    wording: Wording,
    place: Option<u32>,
    entry: Option<u32>,
    holds: BTreeSet<u32>,
    /// In this batch: entries imported, and notices sent again. Each is one intervention.
    imported: u64,
    resent: u64,
}

impl Teller {
    pub fn new(subject: Option<Subject>, wording: Wording) -> Self {
        let mut teller = Self {
            wording,
            place: None,
            entry: None,
            holds: BTreeSet::new(),
            imported: 0,
            resent: 0,
        };
        match subject {
            Some(Subject::Place(place)) => teller.place = Some(place),
            Some(Subject::Entry(entry)) => teller.entry = Some(entry),
            Some(Subject::Hold(hold)) => teller.holds = [hold].into(),
            None => {}
        }
        teller
    }

    /// For what is told by the books as they were before the event.
    pub fn before(&mut self, books: &Books, at: i64, event: &Event, report: &mut Report) {
        match event {
            Event::EntryMade { party, .. } if party.origin == Some(Origin::Import {}) => {
                self.imported += 1
            }
            Event::NoticeOwedAgain { .. } => self.resent += 1,
            _ => {}
        }
        self.add(books, at, intervention(books, event), &mut report.interventions);
        self.add(books, at, self.of_return(books, event), &mut report.story);
    }

    pub fn after(&mut self, books: &Books, at: i64, event: &Event, report: &mut Report) {
        match *event {
            Event::EntryMade { entry, ref party, .. }
                if self.place.is_some() && place_in(party.origin.as_ref()) == self.place =>
            {
                self.entry = Some(entry)
            }
            Event::HoldMade { hold, source: Source::Line { place }, .. }
                if self.place == Some(place) =>
            {
                _ = self.holds.insert(hold)
            }
            Event::HoldMade { hold, source: Source::Waitlist { entry }, .. }
                if self.entry == Some(entry) =>
            {
                _ = self.holds.insert(hold)
            }
            _ => {}
        }
        let said = self
            .of_place(books, event)
            .or_else(|| self.of_entry(books, event))
            .or_else(|| self.of_hold(books, event));
        self.add(books, at, said.or_else(|| self.of_sale(books, event)), &mut report.story);
    }

    pub fn end_batch(&mut self, books: &Books, at: i64, report: &mut Report) {
        let (imported, resent) =
            (std::mem::take(&mut self.imported), std::mem::take(&mut self.resent));
        if imported > 0 {
            self.add(books, at, said!("imported", count = imported), &mut report.interventions);
        }
        if resent > 0 {
            self.add(books, at, said!("notices-resent", count = resent), &mut report.interventions);
        }
    }

    fn add(&self, books: &Books, at: i64, said: Option<Said>, list: &mut Listed<Sentence>) {
        let Some((id, values)) = said else { return };
        list.add(|| Sentence {
            at: time(books, at, "%Y-%m-%dT%H:%M:%S%:z"),
            text: self.wording.say(id, &values),
        });
    }

    fn of_return(&self, books: &Books, event: &Event) -> Option<Said> {
        let (Event::Heard { places }, own) = (event, self.place?) else { return None };
        (places.0.contains(own) && books.line.get(own).ok()?.is_away).then(|| said!("came-back"))?
    }

    fn of_place(&self, books: &Books, event: &Event) -> Option<Said> {
        let own = self.place?;
        let position =
            || books.line.get(own).ok().map(|place| books.line.unreached.rank(place.rank));
        match event {
            Event::Joined { place, .. } if *place == own => {
                said!("joined", number = own.to_string(), ahead = position()?.saturating_sub(1))
            }
            Event::LobbyEnded { draw: Some(_) } => {
                said!("drawn", position = position()?, count = books.line.unreached.len())
            }
            Event::Delayed { place, delay } if *place == own => {
                said!("delayed", seconds = delay.div_ceil(1_000))
            }
            Event::Verified { place } if *place == own => said!("verified"),
            Event::PlaceMoved { place } if *place == own => said!("moved"),
            Event::WantsNamed { place, wants: Some(wants) } if *place == own => {
                said!("wanted", items = names(books, &wants.items), quantity = wants.quantity)
            }
            Event::WantsNamed { place, wants: None } if *place == own => said!("wanted-nothing"),
            Event::WentAway { places } if places.0.contains(own) => {
                said!("went-away", seconds = books.settings.line.away_after / 1_000)
            }
            Event::Passed { place, reason } if *place == own => {
                said!("passed", reason = word(reason))
            }
            Event::TurnGiven { place, until, reserved: None } if *place == own => {
                said!("turn", until = clock(books, *until))
            }
            Event::TurnGiven { place, until, reserved } if *place == own => {
                said!(
                    "turn-reserved",
                    until = clock(books, *until),
                    items = units(books, &items_in(reserved.as_ref()))
                )
            }
            Event::Yielded { place, .. } if *place == own => said!("yielded"),
            Event::SentBack { place, .. } if *place == own => said!("sent-back"),
            Event::PlacesEnded { places, ending }
                if places.0.contains(own)
                    && !matches!(ending, Ending::Bought | Ending::Waitlisted) =>
            {
                said!("place-ended", ending = word(ending))
            }
            _ => None,
        }
    }

    fn of_entry(&self, books: &Books, event: &Event) -> Option<Said> {
        let own = self.entry?;
        match event {
            Event::EntryMade { entry, party, .. } if *entry == own => {
                let ahead = books.waitlist.count_ahead(
                    *party.wants.items.first()?,
                    books.waitlist.get(own).ok()?.standing,
                );
                said!(
                    "entered",
                    number = own.to_string(),
                    items = names(books, &party.wants.items),
                    ahead = ahead
                )
            }
            Event::EntryConfirmed { entry } if *entry == own => said!("verified"),
            Event::EntryDelayed { entry, until } if *entry == own => {
                said!("entry-delayed", until = clock(books, *until))
            }
            Event::EntryPassedOver { entry } if *entry == own => said!("at-limit"),
            Event::EntryResumed { entry } if *entry == own => said!("in-the-running"),
            Event::EntrySkipped { entry } if *entry == own => said!("skipped"),
            Event::UnitsSaved { entry, lot, .. } if *entry == own => {
                said!("saved", items = units(books, &items_in(Some(lot))))
            }
            Event::SavingEnded { entry } if *entry == own => said!("saving-ended"),
            Event::OfferMade { entry, lot, .. } if *entry == own => {
                said!("offered", items = units(books, &items_in(Some(lot))))
            }
            Event::OfferStarted { entry, until, .. } if *entry == own => {
                said!("offer-started", until = clock(books, *until))
            }
            Event::OfferEnded { entry, ending } if *entry == own => {
                said!("offer-ended", ending = word(ending))
            }
            Event::EntrySentBack { entry, .. } if *entry == own => said!("sent-back"),
            Event::PrioritySet { entry, for_no_shows: true, .. } if *entry == own => {
                said!("no-shows")
            }
            Event::PrioritySet { entry, .. } | Event::LinkResent { entry, by_operator: true }
                if *entry == own =>
            {
                intervention(books, event)
            }
            Event::EntriesEnded { entries, ending }
                if entries.0.contains(own) && *ending != EntryEnding::Bought =>
            {
                said!("entry-ended", ending = word(ending))
            }
            _ => None,
        }
    }

    fn of_hold(&self, books: &Books, event: &Event) -> Option<Said> {
        let is_own = |hold| self.holds.contains(hold);
        match event {
            Event::HoldMade { hold, items, until, .. } if is_own(hold) => {
                said!("held", items = units(books, items), until = clock(books, *until))
            }
            Event::PaymentStarted { hold, until, .. } if is_own(hold) => {
                said!("paying", until = clock(books, *until))
            }
            Event::HoldLapsed { hold } if is_own(hold) => said!("lapsed"),
            Event::HoldReleased { hold } if is_own(hold) => said!("released"),
            Event::HoldSold { hold, late: false, .. } if is_own(hold) => said!("sold"),
            Event::HoldSold { hold, .. } if is_own(hold) => said!("sold-late"),
            Event::HoldCancelled { hold, items, .. } if is_own(hold) => {
                said!("cancelled", items = units(books, items))
            }
            Event::RefundRequired { hold, .. } if is_own(hold) => said!("refund-required"),
            Event::RefundResolved { hold, .. } | Event::Noted { hold: Some(hold), .. }
                if is_own(hold) =>
            {
                intervention(books, event)
            }
            _ => None,
        }
    }

    /// What befell everyone, while the subject was waiting.
    fn of_sale(&self, books: &Books, event: &Event) -> Option<Said> {
        let said = match event {
            Event::Paused {} | Event::Resumed {} | Event::Recovered { .. } => {
                intervention(books, event)
            }
            Event::Outage { gap: gap @ 5_000.., .. } => said!("outage", seconds = gap / 1_000),
            _ => return None,
        };
        let is_waiting = self.place.is_some_and(|place| books.line.get(place).is_ok())
            || self.entry.is_some_and(|entry| books.waitlist.get(entry).is_ok());
        said.filter(|_| is_waiting)
    }
}

fn intervention(books: &Books, event: &Event) -> Option<Said> {
    let item = |item: u16| books.stock.name(item).to_owned();
    match event {
        Event::Configured { settings } => match changes(books, settings) {
            changes if changes.is_empty() => said!("restyled"),
            changes => said!("configured", changes = changes.join("; ")),
        },
        Event::Paused {} => said!("paused"),
        Event::Resumed {} => said!("resumed"),
        Event::Closed {} => said!("closed"),
        Event::Recovered { .. } => said!("recovered"),
        Event::Restocked { lot } => said!("restocked", items = units(books, &items_in(Some(lot)))),
        Event::Returned { lot } => said!("returned", items = units(books, &items_in(Some(lot)))),
        Event::StockSet { item: index, stock } => {
            said!("stock-set", item = item(*index), stock = *stock)
        }
        Event::PrioritySet { entry, priority, for_no_shows: false } => {
            said!("priority-set", entry = entry.to_string(), priority = *priority)
        }
        Event::EntryMade { entry, priority: priority @ 1.., .. } => {
            said!("priority-set", entry = entry.to_string(), priority = *priority)
        }
        Event::LinkResent { entry, by_operator: true } => {
            said!("link-resent", entry = entry.to_string())
        }
        Event::RefundResolved { hold, .. } => said!("refund-resolved", hold = hold.to_string()),
        Event::PlacesEnded { places, ending: Ending::Revoked } => {
            said!("revoked", number = places.0.min()?.to_string())
        }
        Event::EntriesEnded { entries, ending: EntryEnding::Removed } => {
            said!("removed", entry = entries.0.min()?.to_string())
        }
        Event::InvitesSet { invites } => said!("invited", count = invites.len()),
        Event::MessagePosted { text: Some(text) } => said!("posted", text = text.clone()),
        Event::MessagePosted { text: None } => said!("unposted"),
        Event::Noted { action, hold } => {
            said!("noted", action = word(action), hold = hold.unwrap_or(0).to_string())
        }
        _ => None,
    }
}

/// Each as `line.max_active: 200 → 50`. Stock is compared with what it had come to.
fn changes(books: &Books, new: &Settings) -> Vec<String> {
    let (mut old, mut found) = (books.settings.clone(), Vec::new());
    books.stock.bring_up_to_date(&mut old.items);
    let tree = |settings: &Settings| {
        let mut tree = serde_json::to_value(settings).unwrap_or_default();
        tree["items"] = settings
            .items
            .iter()
            .map(|item| {
                (item.id.clone(), serde_json::json!({ "stock": item.stock, "sold": item.sold }))
            })
            .collect();
        tree
    };
    compare("", &tree(&old), &tree(new), &mut found);
    found
}

fn compare(path: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(before), Value::Object(after))
            if !path.ends_with("_rate") && !path.ends_with("_hours") =>
        {
            for key in BTreeSet::from_iter(before.keys().chain(after.keys())) {
                compare(
                    format!("{path}.{key}").trim_start_matches('.'),
                    &old[key],
                    &new[key],
                    found,
                );
            }
        }
        _ => found.push(format!("{path}: {} → {}", shown(path, old), shown(path, new))),
    }
}

/// As it would be written in the configuration file, more or less.
fn shown(path: &str, value: &Value) -> String {
    let span = |ms: u64| {
        if ms.is_multiple_of(1_000) { format!("{}s", ms / 1_000) } else { format!("{ms}ms") }
    };
    let rate = value.get("rate").unwrap_or(value);
    if let Some((from, to)) = value["from"].as_u64().zip(value["to"].as_u64()) {
        return format!("{:02}:{:02}-{:02}:{:02}", from / 60, from % 60, to / 60, to % 60);
    }
    let is_span = ["_time", "_delay", "_after", "_ttl", "_grace", "_memory", "retention"]
        .iter()
        .any(|end| path.ends_with(end));
    match (value.as_u64(), rate["per"].as_u64()) {
        (_, Some(per)) => format!("{}/{}", rate["count"], span(per)),
        (Some(ms), _) if is_span => span(ms),
        (Some(ms), _) if path.ends_with("_at") => {
            Timestamp::from_millisecond(ms.cast_signed()).unwrap_or_default().to_string()
        }
        _ => value.get("type").unwrap_or(value).to_string(),
    }
}

fn word(choice: &impl Serialize) -> String {
    serde_json::to_value(choice)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}

fn names(books: &Books, items: &[u16]) -> String {
    Vec::from_iter(items.iter().map(|&item| books.stock.name(item))).join(", ")
}

fn units(books: &Books, items: &Items) -> String {
    Vec::from_iter(
        items.iter().map(|(&item, quantity)| format!("{quantity} × {}", books.stock.name(item))),
    )
    .join(", ")
}

fn clock(books: &Books, at: i64) -> String {
    time(books, at, "%H:%M:%S")
}

fn time(books: &Books, at: i64, format: &str) -> String {
    let zone = TimeZoneDatabase::bundled().get(&books.settings.time_zone).unwrap_or(TimeZone::UTC);
    ZonedDateTime::new(Timestamp::from_millisecond(at).unwrap_or_default(), zone)
        .strftime(format)
        .to_string()
}
