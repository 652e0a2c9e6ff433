//! One person's spot on the waitlist.

use crate::membership::union;
use std::cmp::Reverse;

use minicbor::{Decode, Encode};

use crate::time::SaleTime;
use crate::{
    EntryStatus, HoldNumber, Lot, Moment, Number, OfferNumber, PersonId, Rank, Reach, Span, Wants,
};

/// Higher is served first, whatever the rank. Places have priority 0.
pub type Priority = i16;

/// The whole order of service: the least is served first.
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

/// Who made an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(flat)]
pub enum Origin {
    #[n(0)]
    Place(#[n(0)] Number),
    /// A visitor, where the sale has no line.
    #[n(1)]
    Visitor,
    #[n(2)]
    Shop,
    #[n(3)]
    Import,
}

/// What an entry asked for, and for whom. It does not change.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Party {
    /// The entry's own record, and then those who stand for each of its contacts and for its
    /// verified identity. Each has one live entry at most.
    #[n(0)]
    pub people: Vec<PersonId>,
    #[n(1)]
    pub wants: Wants,
    #[n(2)]
    pub min_quantity: u32,
    #[n(3)]
    pub origin: Origin,
    /// See [`Identity::people`](crate::Identity::people). Many entries may share them.
    #[n(4)]
    pub identity: Vec<PersonId>,
}

impl Party {
    /// Those to whom `per_person` applies, each once.
    pub(crate) fn everyone(&self) -> impl Iterator<Item = PersonId> {
        union(&self.people, &self.identity)
    }
}

/// Why an entry keeps its rank but gets no offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(index_only)]
pub enum Obstacle {
    /// Its last offer could not be delivered.
    #[n(0)]
    Unreachable,
    /// The person holds or has bought all that `per_person` allows.
    #[n(1)]
    AtLimit,
}

/// How an offer ended, unless it was accepted or its entry ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum OfferEnding {
    #[n(0)]
    Declined,
    #[n(1)]
    Missed,
    #[n(2)]
    Undelivered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(index_only)]
pub enum EntryEnding {
    #[n(0)]
    Bought,
    #[n(1)]
    Left,
    /// By the operator, or because the person was erased.
    #[n(2)]
    Removed,
    #[n(3)]
    Misses,
    #[n(4)]
    Unconfirmed,
    #[n(5)]
    Closed,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Entry {
    #[n(0)]
    pub party: Party,
    #[n(1)]
    pub rank: Rank,
    #[n(2)]
    pub priority: Priority,
    #[n(3)]
    pub reach: Reach,
    #[n(4)]
    pub joined_at: Moment,
    #[n(5)]
    pub state: EntryState,
    #[n(6)]
    pub history: History,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct History {
    #[n(0)]
    pub misses: u32,
    /// Times that it was the first party not to fit, since its last offer or saving.
    #[n(1)]
    pub skips: u32,
    #[n(2)]
    pub saved_in_vain: bool,
    #[n(3)]
    pub offers: u32,
    #[n(4)]
    pub declined: Option<OfferNumber>,
    #[n(5)]
    pub accepted: Option<(OfferNumber, HoldNumber)>,
    /// How often its link was sent again at a visitor's asking, and since when.
    #[n(6)]
    pub resends: (u32, SaleTime),
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
pub(crate) enum EntryState {
    #[n(0)]
    Unconfirmed {
        #[n(0)]
        until: SaleTime,
    },
    #[n(1)]
    Waiting,
    #[n(2)]
    PassedOver(#[n(0)] Obstacle),
    /// Waiting, with units reserved that are too few for it.
    #[n(3)]
    Saving {
        #[n(0)]
        lot: Lot,
        #[n(1)]
        until: SaleTime,
    },
    #[n(4)]
    Offered(#[n(0)] Box<Offer>),
    #[n(5)]
    Checkout,
    #[n(6)]
    Ended {
        #[n(0)]
        ending: EntryEnding,
        #[n(1)]
        at: SaleTime,
    },
    /// It was made in haste.
    #[n(7)]
    Delayed {
        #[n(0)]
        until: SaleTime,
    },
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Offer {
    #[n(0)]
    pub lot: Lot,
    #[n(1)]
    pub stage: Stage,
    /// When an accept that was told to wait may pass.
    #[n(2)]
    pub slot: Option<SaleTime>,
    /// When it began to run, or else when it was made.
    #[n(3)]
    pub since: SaleTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
pub(crate) enum Stage {
    /// Behind `offer_rate`, a pause or quiet hours. Only an offer made in quiet hours is shown.
    #[n(0)]
    Queued {
        #[n(0)]
        shown: bool,
    },
    /// It will run for `length` once a provider takes it, or be withdrawn at `until`.
    #[n(1)]
    Sent {
        #[n(0)]
        length: Span,
        #[n(1)]
        until: SaleTime,
    },
    #[n(2)]
    Running {
        #[n(0)]
        until: SaleTime,
        #[n(1)]
        remind_at: Option<SaleTime>,
    },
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

    pub fn offer(&self) -> Option<&Offer> {
        match &self.state {
            EntryState::Offered(offer) => Some(offer),
            _ => None,
        }
    }

    /// The number of its latest offer.
    pub fn offer_number(&self) -> OfferNumber {
        OfferNumber(self.history.offers)
    }

    /// The units that it is offered or that are being saved for it.
    pub fn reserved(&self) -> Option<Lot> {
        match &self.state {
            EntryState::Saving { lot, .. } => Some(*lot),
            _ => Some(self.offer()?.lot),
        }
    }

    /// Its latest hold.
    pub fn hold(&self) -> Option<HoldNumber> {
        self.history.accepted.map(|(_, hold)| hold)
    }

    /// When its present state runs out.
    pub fn deadline(&self) -> Option<SaleTime> {
        match self.state {
            EntryState::Unconfirmed { until }
            | EntryState::Delayed { until }
            | EntryState::Saving { until, .. } => Some(until),
            _ => match self.offer()?.stage {
                Stage::Queued { .. } => None,
                Stage::Sent { until, .. } | Stage::Running { until, .. } => Some(until),
            },
        }
    }
}
