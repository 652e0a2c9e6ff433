//! A sale's settings, with every default filled in. `table.rs` declares them.
//!
//! The journal stores them whole, so a later change of defaults cannot alter a sale's past.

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
        find(&self.items, id)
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
pub struct QuietHours {
    #[n(0)]
    pub from: u16,
    #[n(1)]
    pub to: u16,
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
impl Setting for bool {}
impl Setting for u32 {}
impl Setting for [u8; 3] {}
impl Setting for String {}
impl Setting for Vec<String> {}
impl Setting for Moment {}
impl Setting for Span {}
impl Setting for Rate {}
impl Setting for AdmitRate {}
impl Setting for QuietHours {}
impl Setting for IdentitySettings {}

/// Items are matched by id. An item added or removed during the sale stays added or removed.
impl Setting for Vec<ItemSettings> {
    fn amended(&self, old: &Self, new: &Self) -> Self {
        let listed = new.iter().filter_map(|new| match (find(self, &new.id), find(old, &new.id)) {
            (Some(live), Some(old)) => Some(live.amended(old, new)),
            (None, Some(old)) if old == new => None,
            _ => Some(new.clone()),
        });
        let added_live =
            self.iter().filter(|live| find(old, &live.id).or(find(new, &live.id)).is_none());
        listed.chain(added_live.cloned()).collect()
    }

    fn format(&self) -> Format {
        self.iter().map(Setting::format).max().unwrap_or(FIRST_FORMAT)
    }
}

fn find<'a>(items: &'a [ItemSettings], id: &str) -> Option<&'a ItemSettings> {
    items.iter().find(|item| item.id == id)
}
