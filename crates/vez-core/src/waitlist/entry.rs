//! One person's entry on the waitlist.

use std::cmp::Reverse;

use minicbor::{Decode, Encode};
use vez_journal::{
    EntryEnding, HoldNumber, ItemIndex, Items, Moment, OfferNumber, Party, Priority, Rank, Reach,
    Span,
};

use crate::clock::SaleTime;
use crate::limits::RESEND_WINDOW;
use crate::notices::LinkStatus;
use crate::stock::Usage;

/// The order of service: priority first, then rank. The lowest `Standing` is served first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    pub(crate) priority: Reverse<Priority>,
    pub(crate) rank: Rank,
}

impl Standing {
    pub fn new(priority: Priority, rank: Rank) -> Self {
        Self { priority: Reverse(priority), rank }
    }

    pub fn priority(self) -> Priority {
        self.priority.0
    }

    pub fn rank(self) -> Rank {
        self.rank
    }
}

/// Why an entry keeps its rank but gets no offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(index_only)]
pub enum Obstacle {
    /// Its last offer could not be delivered to any of its addresses.
    #[n(0)]
    Unreachable,
    /// The person holds or has bought all that `per_person` allows.
    #[n(1)]
    AtLimit,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Entry {
    #[n(0)] pub party: Party,
    #[n(1)] pub rank: Rank,
    #[n(2)] pub priority: Priority,
    #[n(3)] pub reach: Reach,
    #[n(4)] pub joined_at: Moment,
    #[n(5)] pub state: EntryState,
    #[n(6)] pub history: History,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct History {
    #[n(0)] pub misses: u32,
    /// How often it was first but the units were too few, since its last offer or saving.
    #[n(1)] pub skips: u32,
    #[n(2)] pub saving_failed: bool,
    #[n(3)] pub offers: u32,
    #[n(4)] pub declined: Option<OfferNumber>,
    #[n(5)] pub accepted: Option<(OfferNumber, HoldNumber)>,
    /// How often visitors had the link sent again, and when that count began.
    #[n(6)] pub resends: (u32, SaleTime),
    /// The items whose free units the entry has missed. It is not offered the same units again.
    #[n(7)] pub missed: Vec<ItemIndex>,
    /// How often the contacts have changed. A link is valid only for its own version.
    #[n(8)] pub link_version: u8,
    #[n(9)] pub link: LinkStatus,
    /// The media on which the last message could not go to this person's address.
    #[n(10)] pub bounced: Reach,
    /// Whether it took part in a raffle's draw.
    #[n(11)] pub was_drawn: bool,
    /// Only for a party.
    #[n(12)] pub visit: Option<Box<Visit>>,
    /// How often its wants or its reach have changed.
    #[n(13)] pub changes: u8,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub(crate) enum EntryState {
    #[n(0)] Unconfirmed { #[n(0)] until: SaleTime },
    #[n(1)] Waiting,
    #[n(2)] PassedOver(#[n(0)] Obstacle),
    /// Waiting, with some units reserved, but fewer than the entry needs.
    #[n(3)] Saving { #[n(0)] items: Items, #[n(1)] until: SaleTime },
    #[n(4)] Offered(#[n(0)] Box<Offer>),
    #[n(5)] Checkout,
    #[n(6)] Ended { #[n(0)] ending: EntryEnding, #[n(1)] at: SaleTime },
    /// The entry was made too fast, so the bot delay applies. Or it is a party that is running late.
    #[n(7)] Delayed { #[n(0)] until: SaleTime },
    /// A party that is using these reusable units.
    #[n(8)] Seated { #[n(0)] items: Items },
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Offer {
    #[n(0)] pub items: Items,
    #[n(1)] pub stage: Stage,
    /// The time from which a deferred accept is allowed.
    #[n(2)] pub slot: Option<SaleTime>,
    /// When the offer's time started. Before that, when the offer was made.
    #[n(3)] pub since: SaleTime,
    /// Whether a message about this offer could not go to one of the person's addresses.
    #[n(4)] pub bounced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub(crate) enum Stage {
    /// Waits for `offer_rate`, a pause or quiet hours. `shown` only if made in quiet hours.
    #[n(0)] Queued { #[n(0)] shown: bool },
    /// Runs for `length` once a provider accepts the notice. If none has by `until`, it is
    /// withdrawn or sent again, and is then `overdue`.
    #[n(1)] Sent { #[n(0)] length: Span, #[n(1)] until: SaleTime, #[n(2)] overdue: bool },
    #[n(2)] Running { #[n(0)] until: SaleTime, #[n(1)] remind_at: Option<SaleTime> },
}

impl Offer {
    pub fn queued(items: Items, since: SaleTime, shown: bool) -> Self {
        Self { items, stage: Stage::Queued { shown }, slot: None, since, bounced: false }
    }

    pub fn quantity(&self) -> u32 {
        self.items.values().sum()
    }

    pub fn first_item(&self) -> ItemIndex {
        *self.items.keys().next().expect("an offer has items")
    }
}

impl Entry {
    pub fn standing(&self) -> Standing {
        Standing::new(self.priority, self.rank)
    }

    pub fn status(&self) -> EntryStatus {
        match &self.state {
            EntryState::Offered(offer) if offer.stage != (Stage::Queued { shown: false }) => {
                EntryStatus::Offered
            }
            EntryState::Checkout => EntryStatus::Checkout,
            EntryState::Seated { .. } => EntryStatus::Seated,
            EntryState::Ended { ending, .. } => (*ending).into(),
            _ => EntryStatus::Waiting,
        }
    }

    pub fn is_live(&self) -> bool {
        !matches!(self.state, EntryState::Ended { .. })
    }

    pub fn is_unconfirmed(&self) -> bool {
        matches!(self.state, EntryState::Unconfirmed { .. })
    }

    /// Only `Closed` causes a closing notice, which must not go to an unconfirmed address.
    pub fn ending_at_close(&self) -> EntryEnding {
        match self.state {
            EntryState::Unconfirmed { .. } => EntryEnding::Unconfirmed,
            EntryState::Seated { .. } => EntryEnding::Served,
            _ => EntryEnding::Closed,
        }
    }

    pub fn offer(&self) -> Option<&Offer> {
        match &self.state {
            EntryState::Offered(offer) => Some(offer),
            _ => None,
        }
    }

    pub fn offer_number(&self) -> OfferNumber {
        OfferNumber(self.history.offers)
    }

    /// The units that it is offered or that are being saved for it.
    pub fn reserved(&self) -> Items {
        match &self.state {
            EntryState::Saving { items, .. } => items.clone(),
            _ => self.offer().map(|offer| offer.items.clone()).unwrap_or_default(),
        }
    }

    /// The units that the entry itself keeps from others. Those of its hold are not among them.
    pub fn units(&self) -> (Usage, Items) {
        match &self.state {
            EntryState::Seated { items } => (Usage::Held, items.clone()),
            _ => (Usage::Reserved, self.reserved()),
        }
    }

    /// The units that would still fill the entry: those of its mix, or else of this item.
    pub fn lacking(&self, item: ItemIndex) -> Items {
        let (wants, saved) = (&self.party.wants, self.reserved());
        let mut lacking =
            wants.mix.as_deref().cloned().unwrap_or_else(|| Items::from([(item, wants.quantity)]));
        lacking.retain(|item, quantity| {
            *quantity = quantity.saturating_sub(saved.get(item).copied().unwrap_or(0));
            *quantity > 0
        });
        lacking
    }

    pub fn hold(&self) -> Option<HoldNumber> {
        self.history.accepted.map(|(_, hold)| hold)
    }

    /// The wanted items that the entry can be offered.
    pub fn open_wants(&self) -> impl Iterator<Item = ItemIndex> {
        self.party.wants.items.iter().copied().filter(|item| !self.history.missed.contains(item))
    }

    /// When the entry's current state expires.
    pub fn deadline(&self) -> Option<SaleTime> {
        match self.state {
            // Nobody can confirm before the link has gone out.
            EntryState::Unconfirmed { .. } if self.history.link == LinkStatus::Sending => None,
            EntryState::Unconfirmed { until }
            | EntryState::Delayed { until }
            | EntryState::Saving { until, .. } => Some(until),
            _ => match self.offer()?.stage {
                Stage::Queued { .. } => None,
                Stage::Sent { until, .. } | Stage::Running { until, .. } => Some(until),
            },
        }
    }

    /// How often its link was sent again in the current window, and when that window began.
    pub fn resends_so_far(&self, time: SaleTime) -> (u32, SaleTime) {
        let (count, since) = self.history.resends;
        if count > 0 && time.since(since) < RESEND_WINDOW { (count, since) } else { (0, time) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryStatus {
    Waiting,
    Offered,
    Checkout,
    Seated,
    Done,
    Left,
    Expired,
    Closed,
}

impl EntryStatus {
    pub const ALL: [Self; 8] = [
        Self::Waiting,
        Self::Offered,
        Self::Checkout,
        Self::Seated,
        Self::Done,
        Self::Left,
        Self::Expired,
        Self::Closed,
    ];

    pub fn is_live(self) -> bool {
        matches!(self, Self::Waiting | Self::Offered | Self::Checkout | Self::Seated)
    }
}

impl From<EntryEnding> for EntryStatus {
    fn from(ending: EntryEnding) -> Self {
        match ending {
            EntryEnding::Bought | EntryEnding::Served => Self::Done,
            EntryEnding::Left | EntryEnding::Removed | EntryEnding::Duplicate => Self::Left,
            EntryEnding::Misses | EntryEnding::NoShow | EntryEnding::Unconfirmed => Self::Expired,
            EntryEnding::Closed => Self::Closed,
        }
    }
}

/// What an entry remembers when it is a party.
/// These times are on the wall clock, because people go on eating while the server is down.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Visit {
    /// When the party was told that it would be called.
    #[n(0)] pub quoted_for: Option<Moment>,
    #[n(1)] pub quoted_by_host: bool,
    #[n(2)] pub called_at: Option<Moment>,
    /// When it was seated, and at which units. This stays after it has gone.
    #[n(3)] pub seating: Option<(Moment, Items)>,
    #[n(4)] pub ended_at: Option<Moment>,
    /// How often it has said that it is running late.
    #[n(5)] pub lates: u8,
    #[n(6)] pub resizes: u8,
    /// Whether the host chose its latest offer.
    #[n(7)] pub was_assigned: bool,
}

static NO_VISIT: Visit = Visit {
    quoted_for: None,
    quoted_by_host: false,
    called_at: None,
    seating: None,
    ended_at: None,
    lates: 0,
    resizes: 0,
    was_assigned: false,
};

impl Entry {
    pub fn visit(&self) -> &Visit {
        self.history.visit.as_deref().unwrap_or(&NO_VISIT)
    }

    /// A party gets no more messages on a medium that has failed. The host calls it instead.
    pub fn reach_now(&self) -> Reach {
        if self.history.visit.is_some() {
            self.reach.without(self.history.bounced)
        } else {
            self.reach
        }
    }

    /// A party's people, if it waits for a table. Otherwise the units that it wants.
    pub fn size(&self) -> u32 {
        self.party.wants.size.unwrap_or(self.party.wants.quantity)
    }
}
