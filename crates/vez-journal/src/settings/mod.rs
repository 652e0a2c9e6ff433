//! A sale's settings, with every default filled in. `table.rs` declares them.
//!
//! The journal stores them whole, so a later change of defaults cannot alter a sale's past.

use std::collections::BTreeMap;

mod stored;
mod table;

use jiff::tz::{TimeZone, TimeZoneDatabase};
use minicbor::{Decode, Encode};
use serde::Serialize;
pub use stored::Setting;
use stored::stored_types;

use crate::{Currency, FIRST_FORMAT, Format, Moment, Price, Span, export};

crate::settings_table!(stored_types);

impl Settings {
    /// Uses the time zone database built into the program, so that all nodes agree.
    pub fn zone(&self) -> TimeZone {
        TimeZoneDatabase::bundled().get(&self.time_zone).unwrap_or(TimeZone::UTC)
    }

    /// Whether buyers pay in Vez's own checkout, and not in the shop's.
    pub fn takes_payments(&self) -> bool {
        self.currency.is_some() && self.checkout_url.is_none() && self.payments != Some(Vec::new())
    }

    pub fn item(&self, id: &str) -> Option<&ItemSettings> {
        self.items.iter().find(|item| item.id == id)
    }

    /// For those who look up many items.
    pub fn items_by_id(&self) -> BTreeMap<&str, &ItemSettings> {
        self.items.iter().map(|item| (item.id.as_str(), item)).collect()
    }

    /// Whether a visitor's only way to buy is an entry, even while units are free.
    pub fn sells_only_by_offer(&self) -> bool {
        !self.line.enabled
            && (self.waitlist.draw_at.is_some() || self.takes_payments() || self.is_hosted())
    }

    /// Whether its items are reusable, so that a host hands them to parties and nothing is sold.
    pub fn is_hosted(&self) -> bool {
        self.items.first().is_some_and(|item| item.reusable)
    }

    /// Whether its items are tables. A party then takes one unit, whatever its size.
    pub fn has_seats(&self) -> bool {
        self.items.first().is_some_and(|item| item.seats.is_some())
    }

    pub fn has_tickets(&self) -> bool {
        self.tickets.unwrap_or(!self.quotas.is_empty())
    }
}

impl QuotaSettings {
    /// Whether its lots set this item's price. Only such items count towards a lot's size.
    pub fn prices(&self, item: &str) -> bool {
        self.lots.iter().any(|lot| lot.prices.contains_key(item))
    }
}

impl OpeningHours {
    /// Each day's name and hours, from Monday.
    pub fn days(&self) -> [(&'static str, &[TimeRange]); 7] {
        let Self { mon, tue, wed, thu, fri, sat, sun } = self;
        [
            ("mon", mon),
            ("tue", tue),
            ("wed", wed),
            ("thu", thu),
            ("fri", fri),
            ("sat", sat),
            ("sun", sun),
        ]
    }
}

impl BotSettings {
    /// The challenge that a join must answer, or `None` if `bots` is off.
    pub fn asks(&self) -> Option<Challenge> {
        self.enabled.then_some(self.challenge)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[cbor(flat)]
#[serde(tag = "type", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum AdmitRate {
    /// Checkout slots divided by the mean checkout time.
    #[n(0)] Auto,
    #[n(1)] Fixed(#[n(0)] #[serde(serialize_with = "export::rate")] Rate),
}

/// `count` times in each period of length `per`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
pub struct Rate {
    #[n(0)]
    pub count: u32,
    #[n(1)]
    pub per: Span,
}

impl Rate {
    pub const fn per_second(count: u32) -> Self {
        Self { count, per: Span::seconds(1) }
    }
}

/// Two different times of day, in minutes after midnight. They may span midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
pub struct TimeRange {
    #[n(0)]
    pub from: u16,
    #[n(1)]
    pub to: u16,
}

impl TimeRange {
    /// How many minutes it lasts.
    pub fn length(self) -> u16 {
        (self.to + 24 * 60 - self.from) % (24 * 60)
    }
}

impl std::fmt::Display for TimeRange {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { from, to } = self;
        write!(formatter, "{:02}:{:02}-{:02}:{:02}", from / 60, from % 60, to / 60, to % 60)
    }
}

/// The details that a join must give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct IdentitySettings {
    #[n(0)] pub cpf: bool,
    #[n(1)] pub email: bool,
    #[n(2)] pub account: bool,
}

impl IdentitySettings {
    pub fn is_asked(self) -> bool {
        self != Self::default()
    }
}

/// The details that an order's form asks for, besides the name and the e-mail address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct AskedDetails {
    #[n(0)] pub cpf: bool,
    #[n(1)] pub phone: bool,
    #[n(2)] pub address: bool,
}

impl Setting for AskedDetails {}
impl Setting for Currency {}
impl Setting for Price {}
impl Setting for Vec<Question> {}
impl Setting for Vec<Lot> {}
impl Setting for BTreeMap<String, Price> {}
impl Setting for bool {}
impl Setting for u32 {}
impl Setting for [u8; 3] {}
impl Setting for String {}
impl Setting for Vec<String> {}
impl Setting for Moment {}
impl Setting for Span {}
impl Setting for Rate {}
impl Setting for AdmitRate {}
impl Setting for TimeRange {}
impl Setting for Vec<TimeRange> {}
impl Setting for IdentitySettings {}

impl Setting for Vec<ItemSettings> {
    fn amended(&self, old: &Self, new: &Self) -> Self {
        amended_by_id([self, old, new], |item| &item.id)
    }

    fn format(&self) -> Format {
        self.iter().map(Setting::format).max().unwrap_or(FIRST_FORMAT)
    }
}

impl Setting for Vec<QuotaSettings> {
    fn amended(&self, old: &Self, new: &Self) -> Self {
        amended_by_id([self, old, new], |quota| &quota.id)
    }
}

/// One that was added or removed during the sale stays added or removed.
fn amended_by_id<T: Setting>([live, old, new]: [&[T]; 3], id: fn(&T) -> &str) -> Vec<T> {
    let [in_live, in_old, in_new] =
        [live, old, new].map(|list| BTreeMap::from_iter(list.iter().map(|one| (id(one), one))));
    let listed = new.iter().filter_map(|new| match (in_live.get(id(new)), in_old.get(id(new))) {
        (Some(live), Some(old)) => Some(live.amended(old, new)),
        (None, Some(&old)) if old == new => None,
        _ => Some(new.clone()),
    });
    let added_live =
        live.iter().filter(|live| !in_old.contains_key(id(live)) && !in_new.contains_key(id(live)));
    listed.chain(added_live.cloned()).collect()
}
