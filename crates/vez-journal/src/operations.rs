//! What events say about the running of a sale: its phase, its alerts and the operator's actions.

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{ChannelIndex, export};

/// Where a sale is in its schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum Phase {
    #[n(0)] Scheduled,
    #[n(1)] Open,
    #[n(2)] Closed,
    #[n(3)] Lobby,
}

/// Something that the operator should look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cbor(flat)]
#[rustfmt::skip]
pub enum Alert {
    #[n(0)] Abandonment,
    #[n(1)] CheckoutTime,
    #[n(2)] Oversold,
    #[n(3)] OfferTime,
    #[n(4)] ChannelErrors(#[n(0)] #[serde(serialize_with = "export::channel")] ChannelIndex),
    #[n(5)] ChannelBacklog(#[n(0)] #[serde(serialize_with = "export::channel")] ChannelIndex),
    #[n(6)] OffersWaiting,
    #[n(7)] PaidMessages(#[n(0)] #[serde(serialize_with = "export::channel")] ChannelIndex),
    #[n(8)] FileNotApplied,
    #[n(9)] StoreNearlyFull,
}

/// An action of the operator that no other event shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum Action {
    #[n(0)] PersonErased,
    #[n(1)] PersonExported,
    #[n(2)] EntriesExported,
    #[n(3)] EntriesRetried,
    /// Noted only when the admin key was used. The same applies to `EntryAdded`.
    #[n(4)] HoldHandled,
    #[n(5)] EntryAdded,
    /// Only in older journals, when an export revealed the seed of a future draw.
    #[n(6)] JournalExported,
    #[n(7)] OrdersExported,
}
