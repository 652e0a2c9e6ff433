//! A sale's settings, with every default filled in.
//!
//! The journal stores them whole, so a later change of defaults cannot alter a sale's past.

use jiff::tz::{TimeZone, TimeZoneDatabase};
use minicbor::{Decode, Encode};

use crate::{BotSettings, Challenge, IdentitySettings, Moment, Span};

/// All that an operator decides about one sale.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Settings {
    #[n(0)]
    pub title: String,
    #[n(1)]
    pub description: Option<String>,
    #[n(2)]
    pub image: Option<String>,
    #[n(3)]
    pub brand: Brand,
    #[n(4)]
    pub opens_at: Option<Moment>,
    #[n(5)]
    pub closes_at: Option<Moment>,
    #[n(6)]
    pub checkout_url: Option<String>,
    /// In units.
    #[n(7)]
    pub per_person: u32,
    /// None at all makes a plain waiting room.
    #[n(8)]
    pub items: Vec<ItemSettings>,
    #[n(9)]
    pub line: LineSettings,
    #[n(10)]
    pub checkout: CheckoutSettings,
    #[n(11)]
    pub waitlist: WaitlistSettings,
    /// The channels to use, by name. `None` is every channel.
    #[n(12)]
    pub notify: Option<Vec<String>>,
    /// An IANA name, for quiet hours and for the deadlines in messages.
    #[n(13)]
    pub time_zone: String,
    /// How long after closing the sale is kept.
    #[n(14)]
    pub retention: Span,
    /// Only before `opens_at`.
    #[n(15)]
    pub lobby_opens_at: Option<Moment>,
    /// A name that several sales share, and that means the current or next of them.
    #[n(16)]
    pub alias: Option<String>,
    #[n(17)]
    pub identity: IdentitySettings,
    /// Where the shop signs a visitor in.
    #[n(18)]
    pub account_url: Option<String>,
    #[n(19)]
    pub invite_only: bool,
    #[n(20)]
    pub bots: BotSettings,
}

/// How the sale's pages look. No rule reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Brand {
    #[n(0)]
    pub name: Option<String>,
    #[n(1)]
    pub url: Option<String>,
    #[n(2)]
    pub logo: Option<String>,
    #[n(3)]
    pub color: Option<[u8; 3]>,
    #[n(4)]
    pub background: Option<[u8; 3]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct ItemSettings {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub name: String,
    /// All units ever put on sale, sold ones included.
    #[n(2)]
    pub stock: u32,
    /// Units sold before Vez, and not returned.
    #[n(3)]
    pub sold: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct LineSettings {
    #[n(0)]
    pub enabled: bool,
    #[n(1)]
    pub reveal: Reveal,
    #[n(2)]
    pub reveal_delay: Span,
    #[n(3)]
    pub admit_rate: AdmitRate,
    #[n(4)]
    pub max_active: u32,
    #[n(5)]
    pub choosers_per_unit: u32,
    #[n(6)]
    pub choose_time: Span,
    #[n(7)]
    pub away_after: Span,
    #[n(8)]
    pub place_ttl: Span,
    #[n(9)]
    pub on_lapse: OnLapse,
    #[n(10)]
    pub order: LobbyOrder,
    /// In a plain waiting room, whether each request through the gate extends the turn.
    #[n(11)]
    pub renew: bool,
    #[n(12)]
    pub health: Option<Health>,
}

/// How the lobby becomes the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum LobbyOrder {
    #[n(0)]
    Draw,
    #[n(1)]
    Arrival,
}

/// A page of the shop's that says, by how it answers, whether the shop can take more people.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Health {
    #[n(0)]
    pub url: String,
    #[n(1)]
    pub every: Span,
    /// An answer that takes longer is a failure.
    #[n(2)]
    pub slow_after: Span,
}

/// When a waiting place sees the items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Reveal {
    /// After `reveal_delay`.
    #[n(0)]
    Delay,
    /// At its turn, or once an item has run out.
    #[n(1)]
    Turn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(flat)]
pub enum AdmitRate {
    /// Checkout slots divided by the mean checkout time.
    #[n(0)]
    Auto,
    #[n(1)]
    Fixed(#[n(0)] Rate),
}

/// So many in each span of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Rate {
    #[n(0)]
    pub count: u32,
    #[n(1)]
    pub per: Span,
}

/// What becomes of a place whose first hold lapses before payment has started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum OnLapse {
    #[n(0)]
    Front,
    #[n(1)]
    Back,
    #[n(2)]
    Leave,
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct CheckoutSettings {
    #[n(0)]
    pub hold_time: Span,
    #[n(1)]
    pub payment_time: Span,
    #[n(2)]
    pub max_payment_time: Span,
    #[n(3)]
    pub payment_grace: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct WaitlistSettings {
    #[n(0)]
    pub enabled: bool,
    #[n(1)]
    pub offer_time: Span,
    #[n(2)]
    pub short_offer_time: Span,
    #[n(3)]
    pub offer_rate: Rate,
    #[n(4)]
    pub accept_rate: Rate,
    #[n(5)]
    pub max_skips: u32,
    #[n(6)]
    pub max_misses: u32,
    #[n(7)]
    pub quiet_hours: Option<QuietHours>,
    #[n(8)]
    pub leftovers: Leftovers,
    /// Whether a visitor's entry gets no offer until a link sent to its contact is used.
    #[n(9)]
    pub confirm: bool,
    #[n(10)]
    pub max_no_shows: u32,
    #[n(11)]
    pub no_show_memory: Span,
}

/// Two different times of day, in minutes after midnight. They may span midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct QuietHours {
    #[n(0)]
    pub from: u16,
    #[n(1)]
    pub to: u16,
}

/// What becomes of the free units at the close.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Leftovers {
    #[n(0)]
    Stock,
    /// The shop can still hold them directly.
    #[n(1)]
    Door,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: String::new(),
            description: None,
            image: None,
            brand: Brand::default(),
            opens_at: None,
            closes_at: None,
            checkout_url: None,
            per_person: 1,
            items: Vec::new(),
            line: LineSettings {
                enabled: true,
                reveal: Reveal::Delay,
                reveal_delay: Span::seconds(5),
                admit_rate: AdmitRate::Fixed(Rate { count: 20, per: Span::seconds(1) }),
                max_active: 200,
                choosers_per_unit: 1,
                choose_time: Span::minutes(2),
                away_after: Span::minutes(3),
                place_ttl: Span::hours(1),
                on_lapse: OnLapse::Front,
                order: LobbyOrder::Draw,
                renew: false,
                health: None,
            },
            checkout: CheckoutSettings {
                hold_time: Span::seconds(90),
                payment_time: Span::minutes(10),
                max_payment_time: Span::minutes(35),
                payment_grace: Span::seconds(30),
            },
            waitlist: WaitlistSettings {
                enabled: true,
                offer_time: Span::minutes(15),
                short_offer_time: Span::minutes(5),
                offer_rate: Rate { count: 10, per: Span::seconds(1) },
                accept_rate: Rate { count: 10, per: Span::seconds(1) },
                max_skips: 3,
                max_misses: 2,
                quiet_hours: None,
                leftovers: Leftovers::Stock,
                confirm: false,
                max_no_shows: 2,
                no_show_memory: Span::days(180),
            },
            notify: None,
            time_zone: "UTC".to_owned(),
            retention: Span::days(90),
            lobby_opens_at: None,
            alias: None,
            identity: IdentitySettings::default(),
            account_url: None,
            invite_only: false,
            bots: BotSettings {
                enabled: false,
                human_time: Span::seconds(2),
                max_delay: Span::seconds(60),
                challenge: Challenge::Form,
                work: 500,
                per_network: 20,
            },
        }
    }
}

/// Builds a `$type` that has `$new`'s value wherever it differs from `$old`'s, and `$live`'s
/// elsewhere. The compiler insists that every field is named.
macro_rules! amend {
    ($type:ident, $live:expr, $old:expr, $new:expr; $($field:ident),*; $($nested:ident),*) => {
        $type {
            $($field: if $old.$field == $new.$field { &$live.$field } else { &$new.$field }.clone(),)*
            $($nested,)*
        }
    };
}

impl Settings {
    /// From the rules built into the program, so that every node agrees.
    pub fn zone(&self) -> TimeZone {
        TimeZoneDatabase::bundled().get(&self.time_zone).unwrap_or(TimeZone::UTC)
    }

    /// These settings with only the changes from `old` to `new`, so that applying an edited file
    /// does not undo what was changed while the sale ran.
    pub(crate) fn amended(&self, old: &Self, new: &Self) -> Self {
        let brand = amend!(Brand, self.brand, old.brand, new.brand;
            name, url, logo, color, background;);
        let line = amend!(LineSettings, self.line, old.line, new.line;
            enabled, reveal, reveal_delay, admit_rate, max_active, choosers_per_unit, choose_time,
            away_after, place_ttl, on_lapse, order, renew, health;);
        let bots = amend!(BotSettings, self.bots, old.bots, new.bots;
            enabled, human_time, max_delay, challenge, work, per_network;);
        let checkout = amend!(CheckoutSettings, self.checkout, old.checkout, new.checkout;
            hold_time, payment_time, max_payment_time, payment_grace;);
        let waitlist = amend!(WaitlistSettings, self.waitlist, old.waitlist, new.waitlist;
            enabled, offer_time, short_offer_time, offer_rate, accept_rate, max_skips, max_misses,
            quiet_hours, leftovers, confirm, max_no_shows, no_show_memory;);
        let items = self.amended_items(old, new);
        amend!(Self, self, old, new;
            title, description, image, opens_at, closes_at, checkout_url, per_person, notify,
            time_zone, retention, lobby_opens_at, alias, identity, account_url, invite_only;
            brand, items, line, checkout, waitlist, bots)
    }

    fn amended_items(&self, old: &Self, new: &Self) -> Vec<ItemSettings> {
        let filed =
            new.items.iter().filter_map(|new| match (self.item(&new.id), old.item(&new.id)) {
                (Some(live), Some(old)) => {
                    Some(amend!(ItemSettings, live, old, new; id, name, stock, sold;))
                }
                (None, Some(old)) if old == new => None,
                _ => Some(new.clone()),
            });
        let added_live =
            self.items.iter().filter(|live| old.item(&live.id).or(new.item(&live.id)).is_none());
        filed.chain(added_live.cloned()).collect()
    }

    pub(crate) fn item(&self, id: &str) -> Option<&ItemSettings> {
        self.items.iter().find(|item| item.id == id)
    }
}
