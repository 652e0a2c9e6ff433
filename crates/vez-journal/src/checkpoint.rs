//! The state of a waiting room at one moment. With it, the journal before that moment can be archived.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{
    Alert, Channel, ChannelIndex, Draw, Ending, Failure, IdempotencyKey, Identity, Invite,
    InviteId, Moment, News, NoticeNumber, Number, Outcome, Rank, Seed, Settings, Shared, Span,
};

/// Only for an open room that never had items, so it has no stock, holds or entries.
#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Checkpoint {
    #[n(0)] pub settings: Shared<Settings>,
    #[n(1)] pub secret: Seed,
    #[n(2)] pub draws_made: u32,
    #[n(3)] pub latest_draw: Option<Draw>,
    /// The store's total, as in [`Event::Outage`](crate::Event::Outage).
    #[n(4)] pub downtime: Span,
    #[n(5)] pub opened_at: Moment,
    #[n(6)] pub paused: bool,
    #[n(7)] pub message: Option<String>,
    #[n(8)] pub line: KeptLine,
    #[n(9)] #[serde(skip)] pub outbox: KeptOutbox,
    /// Each key with its outcome and the time of its use, oldest first.
    #[n(10)] #[serde(skip)] pub keys: Vec<(IdempotencyKey, Outcome, Moment)>,
    /// Each invite with its uses, and how often one was given back.
    #[n(11)] #[serde(skip)] pub invites: Vec<(Invite, u32, u32)>,
    #[n(12)] #[serde(skip)] pub alerts: BTreeMap<Alert, Moment>,
    #[n(13)] pub joins: u64,
    #[n(14)] pub turns: u64,
    #[n(15)] pub abandoned: u64,
    #[n(16)] #[serde(skip)] pub deliveries: BTreeMap<ChannelIndex, KeptDeliveries>,
}

/// The results of one channel's attempts. Its alerts depend on them.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub struct KeptDeliveries {
    #[n(0)] pub sent: u64,
    #[n(1)] pub errors: u64,
    #[n(2)] pub bad_addresses: u64,
    /// One bit for each of the latest attempts, the last one lowest. A set bit is an error.
    #[n(3)] pub recent: [u64; 2],
    #[n(4)] pub withheld_at: Option<Moment>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct KeptLine {
    #[n(0)] pub last_place: Number,
    #[n(1)] pub last_rank: Rank,
    /// In the order of their numbers, with those that have ended and are not yet forgotten.
    #[n(2)] #[serde(skip)] pub places: Vec<KeptPlace>,
    #[n(3)] pub forgotten: BTreeMap<Ending, u64>,
    /// How many places the line has reached.
    #[n(4)] pub reached: u64,
    #[n(5)] pub mean_turn: Span,
    /// As in [`Event::Throttled`](crate::Event::Throttled).
    #[n(6)] pub percent: u8,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub struct KeptPlace {
    #[n(0)] pub number: Number,
    #[n(1)] pub rank: Rank,
    #[n(2)] pub stage: KeptStage,
    #[n(3)] pub heard_at: Moment,
    #[n(4)] pub away: bool,
    #[n(5)] pub moves: u8,
    #[n(6)] pub details: Option<Box<KeptDetails>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub enum KeptStage {
    #[n(0)] Waiting { #[n(0)] ready_at: Moment, #[n(1)] first_position: u32 },
    #[n(1)] Standby,
    #[n(2)] Inside { #[n(0)] since: Moment, #[n(1)] until: Moment },
    #[n(3)] Ended { #[n(0)] ending: Ending, #[n(1)] at: Moment },
}

/// What only some places have.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub struct KeptDetails {
    #[n(0)] pub identity: Identity,
    #[n(1)] pub unverified: bool,
    #[n(2)] pub invite: Option<InviteId>,
    #[n(3)] pub delayed_until: Option<Moment>,
    #[n(4)] pub first_place: Option<Number>,
    #[n(5)] pub unseen_turns: u8,
    #[n(6)] pub links_sent: u8,
    #[n(7)] pub address_version: u8,
    #[n(8)] pub to_call: bool,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub struct KeptOutbox {
    /// Every channel that was ever listed.
    #[n(0)] pub channels: Vec<Channel>,
    #[n(1)] pub listed: Vec<ChannelIndex>,
    #[n(2)] pub last_notice: NoticeNumber,
    /// Those that are owed, or have failed.
    #[n(3)] pub notices: Vec<KeptNotice>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub struct KeptNotice {
    #[n(0)] pub number: NoticeNumber,
    #[n(1)] pub news: News,
    #[n(2)] pub channel: ChannelIndex,
    #[n(3)] pub first_number: NoticeNumber,
    #[n(4)] pub happened_at: Moment,
    #[n(5)] pub owed_since: Moment,
    #[n(6)] pub started: bool,
    #[n(7)] pub failure: Option<Failure>,
    #[n(8)] pub urgent: bool,
    #[n(9)] pub tells_person: bool,
}
