//! The journal in plain words: what the operator did, and what happened to one person.

use std::collections::BTreeSet;

use fluent_bundle::FluentArgs;
use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;
use vez_journal::{
    Ending, EntryEnding, EntryNumber, Event, HoldNumber, ItemIndex, Items, Moment, Number, Origin,
    Source, Span,
};

use crate::books::{Books, Stage, items_in};
use crate::settings_diff::changes;
use crate::translations::Translations;
use crate::{Listed, Report, Sentence};
use vez_journal::Actor;

/// Whose story to tell. A place's story includes the entry that it becomes, and the holds of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Place(u32),
    Entry(u32),
    Hold(u32),
}

/// The id of a sentence, and its values.
type Message = (&'static str, FluentArgs<'static>);

macro_rules! message {
    ($id:literal $(, $name:ident = $value:expr)*) => {
        Some(($id, FluentArgs::from_iter([$((stringify!($name), fluent_bundle::FluentValue::from($value))),*] as [(&str, fluent_bundle::FluentValue); _])))
    };
}

pub(crate) struct Storyteller {
    translations: Translations,
    place: Option<Number>,
    entry: Option<EntryNumber>,
    holds: BTreeSet<HoldNumber>,
    /// In this batch: entries imported, and notices sent again. Each is one intervention.
    imported: (u64, Option<Actor>),
    resent: (u64, Option<Actor>),
    /// The rows of the import that is being staged.
    staged: u64,
    /// Who caused the current event.
    pub actor: Option<Actor>,
}

impl Storyteller {
    pub fn new(subject: Option<Subject>, translations: Translations) -> Self {
        let mut storyteller = Self {
            translations,
            place: None,
            entry: None,
            holds: BTreeSet::new(),
            imported: (0, None),
            resent: (0, None),
            staged: 0,
            actor: None,
        };
        match subject {
            Some(Subject::Place(place)) => storyteller.place = Some(Number(place)),
            Some(Subject::Entry(entry)) => storyteller.entry = Some(EntryNumber(entry)),
            Some(Subject::Hold(hold)) => storyteller.holds = [HoldNumber(hold)].into(),
            None => {}
        }
        storyteller
    }

    /// Adds the sentences that need the books as they were before the event.
    pub fn before(&mut self, books: &Books, at: Moment, event: &Event, report: &mut Report) {
        match event {
            // The entries of a staged import are made by a task, and were counted with its parts.
            Event::EntryMade { party, .. }
                if party.origin == Origin::Import && self.actor != Some(Actor::System) =>
            {
                self.imported = (self.imported.0 + 1, self.actor)
            }
            Event::ImportStaged { part, rows, is_last } => {
                self.staged = rows.len() as u64 + if *part == 0 { 0 } else { self.staged };
                if *is_last {
                    self.imported = (self.imported.0 + self.staged, self.actor);
                }
            }
            Event::NoticeOwedAgain { .. } => self.resent = (self.resent.0 + 1, self.actor),
            _ => {}
        }
        self.add(books, at, intervention(books, event), &mut report.interventions);
        self.add(books, at, self.of_return(books, event), &mut report.story);
    }

    pub fn after(&mut self, books: &Books, at: Moment, event: &Event, report: &mut Report) {
        match *event {
            Event::EntryMade { entry, ref party, .. }
                if self.place.is_some() && party.origin.place() == self.place =>
            {
                self.entry = Some(entry)
            }
            Event::HoldMade { hold, source: Source::Line(place), .. }
                if self.place == Some(place) =>
            {
                _ = self.holds.insert(hold)
            }
            Event::HoldMade { hold, source: Source::Waitlist(entry), .. }
                if self.entry == Some(entry) =>
            {
                _ = self.holds.insert(hold)
            }
            _ => {}
        }
        let message = self
            .of_place(books, event)
            .or_else(|| self.of_entry(books, event))
            .or_else(|| self.of_hold(books, event));
        self.add(books, at, message.or_else(|| self.of_sale(books, event)), &mut report.story);
    }

    pub fn end_batch(&mut self, books: &Books, at: Moment, report: &mut Report) {
        let ((imported, importer), (resent, resender)) =
            (std::mem::take(&mut self.imported), std::mem::take(&mut self.resent));
        if imported > 0 {
            self.actor = importer;
            self.add(books, at, message!("imported", count = imported), &mut report.interventions);
        }
        if resent > 0 {
            self.actor = resender;
            self.add(
                books,
                at,
                message!("notices-resent", count = resent),
                &mut report.interventions,
            );
        }
    }

    fn add(
        &self,
        books: &Books,
        at: Moment,
        message: Option<Message>,
        list: &mut Listed<Sentence>,
    ) {
        let Some((id, values)) = message else { return };
        list.add(|| Sentence {
            at: time(books, at, "%Y-%m-%dT%H:%M:%S%:z"),
            text: self.translations.say(id, &values),
            by: self.actor,
        });
    }

    fn of_return(&self, books: &Books, event: &Event) -> Option<Message> {
        let (Event::Heard { places } | Event::PlacesResting { places, .. }) = event else {
            return None;
        };
        let own = self.place?;
        (places.contains(own.0) && books.line.get(own).ok()?.is_away)
            .then(|| message!("came-back"))?
    }

    fn of_place(&self, books: &Books, event: &Event) -> Option<Message> {
        let own = self.place?;
        let position =
            || books.line.get(own).ok().map(|place| books.line.unreached.rank(place.rank));
        match event {
            Event::Joined { place, .. } if *place == own => {
                message!("joined", number = own.to_string(), ahead = position()?.saturating_sub(1))
            }
            Event::PlacesCalled { places } if places.contains(own.0) => message!("called"),
            Event::LobbyEnded { draw: Some(_), .. } => {
                message!("drawn", position = position()?, count = books.line.unreached.len())
            }
            Event::Delayed { place, delay } if *place == own => {
                message!("delayed", seconds = delay.0.div_ceil(1_000))
            }
            Event::Verified { place } if *place == own => message!("verified"),
            Event::PlaceMoved { place } if *place == own => message!("moved"),
            Event::WantsNamed { place, wants: Some(wants) } if *place == own => {
                message!("wanted", items = names(books, &wants.items), quantity = wants.quantity)
            }
            Event::WantsNamed { place, wants: None } if *place == own => message!("wanted-nothing"),
            Event::WentAway { places }
                if places.contains(own.0) && books.line.get(own).ok()?.stage == Stage::Checkout =>
            {
                message!("away-in-checkout")
            }
            Event::WentAway { places } if places.contains(own.0) => {
                message!("went-away", seconds = books.settings.line.away_after.0 / 1_000)
            }
            Event::Passed { place, reason } if *place == own => {
                message!("passed", reason = word(reason))
            }
            Event::TurnGiven { place, until, reserved: None } if *place == own => {
                message!("turn", until = clock(books, *until))
            }
            Event::TurnGiven { place, until, reserved } if *place == own => {
                message!(
                    "turn-reserved",
                    until = clock(books, *until),
                    items = units(books, &items_in(reserved.as_ref()))
                )
            }
            Event::TurnUnseen { place } if *place == own => message!("turn-unseen"),
            Event::Yielded { place, .. } if *place == own => message!("yielded"),
            Event::SentBack { place, .. } if *place == own => message!("sent-back"),
            Event::PlacesEnded { places, ending }
                if places.contains(own.0)
                    && !matches!(ending, Ending::Bought | Ending::Waitlisted) =>
            {
                message!("place-ended", ending = word(ending))
            }
            _ => None,
        }
    }

    fn of_entry(&self, books: &Books, event: &Event) -> Option<Message> {
        let own = self.entry?;
        match event {
            Event::EntryMade { entry, party, .. }
                if *entry == own && books.settings.is_hosted() =>
            {
                message!(
                    "party-joined",
                    number = own.to_string(),
                    size = party.wants.size.unwrap_or(party.wants.quantity)
                )
            }
            Event::EntryWantsChanged { entry, wants, .. }
                if *entry == own && books.settings.is_hosted() =>
            {
                message!("party-resized", size = wants.size.unwrap_or(wants.quantity))
            }
            Event::PartyQuoted { entry, call_at, .. } if *entry == own => {
                message!("party-quoted", until = clock(books, *call_at))
            }
            Event::PartyLate { entry, until } if *entry == own => {
                message!("party-late", until = clock(books, *until))
            }
            Event::OfferAssigned { entry, items } if *entry == own => {
                message!("party-assigned", items = units(books, items))
            }
            Event::PartySeated { entry } if *entry == own => message!("party-seated"),
            Event::PartyRestored { entry, .. } if *entry == own => intervention(books, event),
            Event::EntryMade { entry, party, .. } if *entry == own && books.awaits_raffle() => {
                message!(
                    "entered-draw",
                    number = own.to_string(),
                    items = names(books, &party.wants.items)
                )
            }
            Event::EntriesDrawn { .. } => match books.waitlist.get(own).ok()? {
                entry if entry.is_unconfirmed => message!("not-drawn"),
                entry => {
                    let item = *entry.party.wants.items.first()?;
                    message!(
                        "entry-drawn",
                        item = books.stock.name(item).to_owned(),
                        position = books.waitlist.count_ahead(item, entry.standing) + 1
                    )
                }
            },
            Event::EntryMade { entry, party, .. } if *entry == own => {
                let ahead = books.waitlist.count_ahead(
                    *party.wants.items.first()?,
                    books.waitlist.get(own).ok()?.standing,
                );
                message!(
                    "entered",
                    number = own.to_string(),
                    items = names(books, &party.wants.items),
                    ahead = ahead
                )
            }
            Event::EntryConfirmed { entry } if *entry == own => message!("verified"),
            Event::EntryWantsChanged { entry, wants, .. } if *entry == own => {
                message!("wanted", items = names(books, &wants.items), quantity = wants.quantity)
            }
            Event::EntryContactsChanged { entry, .. } if *entry == own => {
                message!("contacts-changed")
            }
            Event::EntryDelayed { entry, until } if *entry == own => {
                message!("entry-delayed", until = clock(books, *until))
            }
            Event::EntryPassedOver { entry } if *entry == own => message!("at-limit"),
            Event::EntryResumed { entry } if *entry == own => message!("in-the-running"),
            Event::EntrySkipped { entry } if *entry == own => message!("skipped"),
            Event::UnitsSaved { entry, amount, more, .. } if *entry == own => {
                message!("saved", items = units(books, &amount.with(more)))
            }
            Event::SavingEnded { entry } if *entry == own => message!("saving-ended"),
            Event::OfferMade { entry, amount, more, .. } if *entry == own => {
                message!("offered", items = units(books, &amount.with(more)))
            }
            Event::OfferStarted { entry, until, .. } if *entry == own => {
                message!("offer-started", until = clock(books, *until))
            }
            Event::OfferEnded { entry, ending } if *entry == own => {
                message!("offer-ended", ending = word(ending))
            }
            Event::EntrySentBack { entry, .. } if *entry == own => message!("sent-back"),
            Event::PrioritySet { entry, for_no_shows: true, .. } if *entry == own => {
                message!("no-shows")
            }
            Event::PrioritySet { entry, .. } | Event::LinkResent { entry, by_operator: true }
                if *entry == own =>
            {
                intervention(books, event)
            }
            Event::EntriesEnded { entries, ending }
                if entries.contains(own.0) && *ending != EntryEnding::Bought =>
            {
                message!("entry-ended", ending = word(ending))
            }
            _ => None,
        }
    }

    fn of_hold(&self, books: &Books, event: &Event) -> Option<Message> {
        let is_own = |hold| self.holds.contains(hold);
        match event {
            Event::HoldMade { hold, items, until, .. } if is_own(hold) => {
                message!("held", items = units(books, items), until = clock(books, *until))
            }
            Event::PaymentStarted { hold, until, .. } if is_own(hold) => {
                message!("paying", until = clock(books, *until))
            }
            Event::PaymentClaimed { hold } if is_own(hold) => message!("claimed"),
            Event::ClaimRejected { hold } if is_own(hold) => message!("claim-rejected"),
            Event::PaymentReceived { hold, amount: Some(amount), .. } if is_own(hold) => {
                let currency = books.settings.currency?;
                message!(
                    "received",
                    amount = format!("{} {}", currency.code(), currency.decimal(*amount))
                )
            }
            Event::DeliveryMarked { hold, delivered: true } if is_own(hold) => {
                message!("delivered")
            }
            Event::TicketChecked { ticket, admitted, .. } if is_own(&ticket.hold) => {
                let item = books.stock.name(ticket.item).to_owned();
                if *admitted {
                    message!("admitted", item = item)
                } else {
                    message!("unadmitted", item = item)
                }
            }
            Event::HoldLapsed { hold } if is_own(hold) => message!("lapsed"),
            Event::HoldReleased { hold } if is_own(hold) => message!("released"),
            Event::HoldSold { hold, late: false, .. } if is_own(hold) => message!("sold"),
            Event::HoldSold { hold, .. } if is_own(hold) => message!("sold-late"),
            Event::HoldCancelled { hold, items, .. } if is_own(hold) => {
                message!("cancelled", items = units(books, items))
            }
            Event::RefundRequired { hold, reason, .. } if is_own(hold) => {
                message!("refund-required", reason = word(reason))
            }
            Event::RefundResolved { hold, .. } | Event::Noted { hold: Some(hold), .. }
                if is_own(hold) =>
            {
                intervention(books, event)
            }
            _ => None,
        }
    }

    /// Describes an event that affects the whole sale, if the subject is waiting.
    fn of_sale(&self, books: &Books, event: &Event) -> Option<Message> {
        let message = match event {
            Event::Paused | Event::Resumed | Event::Recovered { .. } => intervention(books, event),
            Event::LotChanged { lot } => {
                let lots = &books.stock.quotas.get(usize::from(lot.quota.0))?.settings.lots;
                message!("lot-began", lot = lots.get(usize::from(lot.index))?.name.clone())
            }
            Event::Checkpoint { .. } => message!("checkpoint"),
            Event::Outage { gap: Span(gap @ 5_000..), .. } => {
                message!("outage", seconds = gap / 1_000)
            }
            _ => return None,
        };
        let is_waiting = self.place.is_some_and(|place| books.line.get(place).is_ok())
            || self.entry.is_some_and(|entry| books.waitlist.get(entry).is_ok());
        message.filter(|_| is_waiting)
    }
}

fn intervention(books: &Books, event: &Event) -> Option<Message> {
    let item = |item: ItemIndex| books.stock.name(item).to_owned();
    match event {
        Event::Configured { settings } => match changes(books, settings) {
            changes if changes.is_empty() => message!("restyled"),
            changes => message!("configured", changes = changes.join("; ")),
        },
        Event::Paused => message!("paused"),
        Event::Resumed => message!("resumed"),
        Event::Closed => message!("closed"),
        Event::Recovered { .. } => message!("recovered"),
        Event::Restocked { amount } => {
            message!("restocked", items = units(books, &items_in(Some(amount))))
        }
        Event::Returned { amount } => {
            message!("returned", items = units(books, &items_in(Some(amount))))
        }
        Event::StockSet { item: index, stock } => {
            message!("stock-set", item = item(*index), stock = *stock)
        }
        Event::PrioritySet { entry, priority, for_no_shows: false } => {
            message!("priority-set", entry = entry.to_string(), priority = *priority)
        }
        Event::EntryMade { entry, priority: priority @ 1.., .. } => {
            message!("priority-set", entry = entry.to_string(), priority = *priority)
        }
        Event::LinkResent { entry, by_operator: true } => {
            message!("link-resent", entry = entry.to_string())
        }
        Event::RefundResolved { hold, .. } => message!("refund-resolved", hold = hold.to_string()),
        Event::PlacesEnded { places, ending: Ending::Revoked } => {
            message!("revoked", number = places.iter().next()?.to_string())
        }
        Event::EntriesEnded { entries, ending: EntryEnding::Removed } => {
            message!("removed", entry = entries.iter().next()?.to_string())
        }
        Event::OfferAssigned { entry, items } => {
            let next =
                books.next_party_for(*items.keys().next()?, *entry).filter(|next| next != entry)?;
            message!(
                "out-of-turn",
                entry = entry.to_string(),
                next = next.to_string(),
                items = units(books, items)
            )
        }
        Event::PartyRestored { entry, seated: true } => {
            message!("party-reseated", entry = entry.to_string())
        }
        Event::PartyRestored { entry, .. } => message!("party-restored", entry = entry.to_string()),
        Event::InvitesSet { invites } => message!("invited", count = invites.len()),
        Event::MessagePosted { text: Some(text) } => message!("posted", text = text.clone()),
        Event::MessagePosted { text: None } => message!("unposted"),
        Event::Noted { action, hold } => {
            message!(
                "noted",
                action = word(action),
                hold = hold.map_or(0, |hold| hold.0).to_string()
            )
        }
        _ => None,
    }
}

fn word(choice: &impl Serialize) -> String {
    serde_json::to_value(choice)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}

fn names(books: &Books, items: &[ItemIndex]) -> String {
    Vec::from_iter(items.iter().map(|&item| books.stock.name(item))).join(", ")
}

fn units(books: &Books, items: &Items) -> String {
    Vec::from_iter(
        items.iter().map(|(&item, quantity)| format!("{quantity} × {}", books.stock.name(item))),
    )
    .join(", ")
}

fn clock(books: &Books, at: Moment) -> String {
    time(books, at, "%H:%M:%S")
}

fn time(books: &Books, at: Moment, format: &str) -> String {
    let zone = books.settings.zone();
    ZonedDateTime::new(Timestamp::from_millisecond(at.0).unwrap_or_default(), zone)
        .strftime(format)
        .to_string()
}
