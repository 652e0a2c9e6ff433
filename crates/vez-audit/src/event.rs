//! The journal's events, read from their bytes and written out as JSON.
//!
//! Each field has its number in the CBOR. Times are milliseconds since the Unix epoch, lengths of
//! time are milliseconds, and an item is its index in the order in which the sale first listed it.

use std::collections::BTreeMap;

use minicbor::{Decode, Decoder, decode};
use roaring::RoaringBitmap;
use serde::{Serialize, Serializer};

macro_rules! records {
    ($($name:ident { $($n:literal $field:ident: $type:ty),* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Decode, Serialize)]
        pub(crate) struct $name { $(#[n($n)] pub $field: $type),* }
    )*};
}

/// Enums without data, of which the first is the default.
macro_rules! choices {
    ($($name:ident { $first:ident $(, $n:literal $variant:ident)* })*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Decode, Serialize)]
        #[cbor(index_only)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum $name { #[default] #[n(0)] $first, $(#[n($n)] $variant),* }
    )*};
}

macro_rules! unions {
    ($($name:ident { $($v:literal $variant:ident { $($n:literal $field:ident: $type:ty),* })* })*) => {$(
        #[derive(Clone, Debug, PartialEq, Decode, Serialize)]
        #[cbor(flat)]
        #[serde(tag = "type", rename_all = "snake_case")]
        pub(crate) enum $name { $(#[n($v)] $variant { $(#[n($n)] $field: $type),* }),* }
    )*};
}

pub(crate) type Items = BTreeMap<u16, u32>;

unions! {
    Event {
        0 Created { 0 settings: Box<Settings>, 1 downtime: u64, 2 secret: Bytes }
        1 Configured { 0 settings: Box<Settings> }
        2 PhaseChanged { 0 phase: Phase }
        3 Paused {}
        4 Resumed {}
        5 Closed {}
        6 Outage { 0 gap: u64, 1 downtime: u64 }
        7 KeyUsed {}
        8 KeysForgotten { 0 count: u32 }
        9 Joined { 0 place: u32, 1 rank: u32, 2 ready_at: i64 }
        10 WantsNamed { 0 place: u32, 1 wants: Option<Wants> }
        11 Heard { 0 places: Numbers }
        12 WentAway { 0 places: Numbers }
        13 Passed { 0 place: u32, 1 reason: Reason }
        14 TurnGiven { 0 place: u32, 1 until: i64, 2 reserved: Option<Lot> }
        15 Yielded { 0 place: u32, 1 item: u16 }
        16 YieldEnded { 0 item: u16 }
        17 SentBack { 0 place: u32, 1 rank: u32 }
        18 PlacesEnded { 0 places: Numbers, 1 ending: Ending }
        19 PlacesForgotten { 0 places: Numbers }
        20 HoldMade { 0 hold: u32, 1 source: Source, 2 items: Items, 3 until: i64, 4 replaces: Option<u32> }
        21 BuyerNamed { 0 hold: u32, 1 buyer: Vec<Bytes> }
        22 PaymentStarted { 0 hold: u32, 1 until: i64, 2 grace: u64 }
        23 HoldLapsed { 0 hold: u32 }
        24 HoldReleased { 0 hold: u32 }
        25 HoldSold { 0 hold: u32, 1 payment: String, 2 late: bool }
        26 HoldCancelled { 0 hold: u32, 1 items: Items, 2 no_show: bool }
        27 RefundRequired { 0 hold: u32, 1 payment: String }
        28 RefundResolved { 0 hold: u32, 1 index: u32 }
        29 HoldsForgotten { 0 holds: Numbers }
        30 Restocked { 0 lot: Lot }
        31 Returned { 0 lot: Lot }
        32 StockSet { 0 item: u16, 1 stock: u32 }
        33 EntryMade { 0 entry: u32, 1 party: Box<Party>, 2 rank: u32, 3 priority: i16, 4 reach: u16, 5 confirm_by: Option<i64> }
        34 EntryConfirmed { 0 entry: u32 }
        35 EntryPassedOver { 0 entry: u32 }
        36 EntryResumed { 0 entry: u32 }
        37 EntrySkipped { 0 entry: u32 }
        38 UnitsSaved { 0 entry: u32, 1 lot: Lot, 2 until: i64 }
        39 SavingEnded { 0 entry: u32 }
        40 OfferMade { 0 entry: u32, 1 lot: Lot, 2 quiet_until: Option<i64> }
        41 OfferSent { 0 entry: u32, 1 length: u64, 2 until: i64 }
        42 OfferStarted { 0 entry: u32, 1 until: i64, 2 remind_at: Option<i64> }
        43 OfferReminded { 0 entry: u32 }
        44 AcceptDeferred { 0 entry: u32, 1 slot: i64, 2 until: i64 }
        45 OfferEnded { 0 entry: u32, 1 ending: OfferEnding }
        46 EntrySentBack { 0 entry: u32, 1 rank: u32 }
        47 EntriesEnded { 0 entries: Numbers, 1 ending: EntryEnding }
        48 EntriesForgotten { 0 entries: Numbers }
        49 PrioritySet { 0 entry: u32, 1 priority: i16, 2 for_no_shows: bool }
        50 ReachChanged { 0 entry: u32, 1 reach: u16 }
        51 LinkResent { 0 entry: u32, 1 by_operator: bool }
        52 ChannelsSet { 0 channels: Vec<Channel> }
        53 NoticesOwed { 0 first: u32, 2 channels: Vec<u32> }
        54 NoticeReported { 0 notice: u32, 1 delivery: Delivery }
        55 NoticeOwedAgain { 0 failed: u32, 1 notice: u32 }
        56 NoticesForgotten { 0 notices: Numbers }
        57 LobbyEnded { 0 draw: Option<Draw> }
        58 Delayed { 0 place: u32, 1 delay: u64 }
        59 DelaysServed { 0 places: Numbers }
        60 Identified { 0 place: u32, 1 identity: Identity }
        61 Verified { 0 place: u32 }
        62 PlaceMoved { 0 place: u32 }
        63 TurnRenewed { 0 place: u32, 1 until: i64 }
        64 Throttled { 0 percent: u8 }
        65 InvitesSet { 0 invites: Vec<Invite> }
        66 InviteUsed { 0 invite: Bytes, 1 place: Option<u32> }
        67 EntryDelayed { 0 entry: u32, 1 until: i64 }
        68 Recovered { 0 skipped: u32 }
        69 MessagePosted { 0 text: Option<String> }
        70 Noted { 0 action: Action, 1 hold: Option<u32> }
        71 AlertRaised { 0 alert: Alert }
        72 AlertCleared { 0 alert: Alert }
        73 BriefKeysForgotten { 0 count: u32 }
    }
    Source { 0 Line { 0 place: u32 } 1 Direct {} 2 Waitlist { 0 entry: u32 } }
    Origin { 0 Place { 0 place: u32 } 1 Visitor {} 2 Shop {} 3 Import {} }
    AdmitRate { 0 Auto {} 1 Fixed { 0 rate: Rate } }
    Delivery { 0 Sent {} 1 Dropped {} 2 Started {} 3 NotArrived {} 4 Failed {} }
    Alert {
        0 Abandonment {} 1 CheckoutTime {} 2 Oversold {} 3 OfferTime {}
        4 ChannelErrors { 0 channel: u32 } 5 ChannelBacklog { 0 channel: u32 }
    }
}

choices! {
    Phase { Scheduled, 1 Open, 2 Closed, 3 Lobby }
    Reason { Away, 1 NoWantFree, 2 Delayed, 3 Unverified }
    Ending { Bought, 1 Left, 2 Silent, 3 TurnOver, 4 HoldLapsed, 5 Closed, 6 Waitlisted, 7 Revoked, 8 Duplicate }
    OfferEnding { Declined, 1 Missed, 2 Undelivered }
    EntryEnding { Bought, 1 Left, 2 Removed, 3 Misses, 4 Unconfirmed, 5 Closed }
    Action { PersonErased, 1 PersonExported, 2 EntriesExported, 3 EntriesRetried, 4 HoldHandled, 5 EntryAdded, 6 JournalExported }
    LobbyOrder { Draw, 1 Arrival }
    Reveal { Delay, 1 Turn }
    OnLapse { Front, 1 Back, 2 Leave }
    Leftovers { Stock, 1 Door }
    Challenge { Form, 1 ProofOfWork, 2 Turnstile }
}

// How the pages look, and the addresses that a sale calls or links to, are left in the bytes.
records! {
    Settings {
        0 title: String, 4 opens_at: Option<i64>, 5 closes_at: Option<i64>, 7 per_person: u32, 8 items: Vec<Item>,
        9 line: Line, 10 checkout: Checkout, 11 waitlist: Waitlist, 12 notify: Option<Vec<String>>, 13 time_zone: String,
        14 retention: u64, 15 lobby_opens_at: Option<i64>, 17 identity: Asked, 19 invite_only: bool, 20 bots: Bots
    }
    Item { 0 id: String, 1 name: String, 2 stock: u32, 3 sold: u32 }
    Line {
        0 enabled: bool, 1 reveal: Reveal, 2 reveal_delay: u64, 3 admit_rate: Option<AdmitRate>, 4 max_active: u32,
        5 choosers_per_unit: u32, 6 choose_time: u64, 7 away_after: u64, 8 place_ttl: u64, 9 on_lapse: OnLapse,
        10 order: LobbyOrder, 11 renew: bool
    }
    Checkout { 0 hold_time: u64, 1 payment_time: u64, 2 max_payment_time: u64, 3 payment_grace: u64 }
    Waitlist {
        0 enabled: bool, 1 offer_time: u64, 2 short_offer_time: u64, 3 offer_rate: Rate, 4 accept_rate: Rate,
        5 max_skips: u32, 6 max_misses: u32, 7 quiet_hours: Option<QuietHours>, 8 leftovers: Leftovers, 9 confirm: bool,
        10 max_no_shows: u32, 11 no_show_memory: u64
    }
    QuietHours { 0 from: u16, 1 to: u16 }
    Asked { 0 cpf: bool, 1 email: bool, 2 account: bool }
    Bots { 0 enabled: bool, 1 human_time: u64, 2 max_delay: u64, 3 challenge: Challenge, 4 work: u32, 5 per_network: u32 }
    Rate { 0 count: u32, 1 per: u64 }
    Lot { 0 item: u16, 1 quantity: u32 }
    Wants { 0 items: Vec<u16>, 1 quantity: u32 }
    Party { 0 people: Vec<Bytes>, 1 wants: Wants, 2 min_quantity: u32, 3 origin: Option<Origin>, 4 identity: Vec<Bytes> }
    Identity { 0 people: Vec<Bytes>, 1 account: Option<Bytes>, 2 email: Option<Bytes> }
    Draw { 0 seed: Bytes, 1 first: u32, 2 last: u32 }
    Invite { 0 id: Bytes, 1 uses: Option<u32> }
    Channel { 0 name: String }
}

/// Written in hexadecimal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Decode)]
#[cbor(transparent)]
pub(crate) struct Bytes(#[cbor(with = "minicbor::bytes")] pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(&self.0))
    }
}

/// A Roaring bitmap in the bytes, and a list in JSON.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Numbers(pub RoaringBitmap);

/// More than a sale can have in memory. A few bytes could otherwise stand for billions.
const MAX_NUMBERS: u64 = 50_000_000;

impl<C> Decode<'_, C> for Numbers {
    fn decode(decoder: &mut Decoder<'_>, _: &mut C) -> Result<Self, decode::Error> {
        let numbers =
            RoaringBitmap::deserialize_from(decoder.bytes()?).map_err(decode::Error::custom)?;
        if numbers.len() > MAX_NUMBERS {
            return Err(decode::Error::message("an event names too many numbers"));
        }
        Ok(Self(numbers))
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
    }
}
