//! What happened in a sale: the content of its journal.
//!
//! Events are outcomes, with their deadlines, so a changed rule cannot rewrite the past. They are
//! stored as CBOR under the numbers given here. A number is never reused or changed, and a field
//! added to an existing event must be optional.

use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};
use roaring::RoaringBitmap;

use crate::{
    DecodeError, HoldNumber, IdempotencyKey, ItemIndex, Items, Lot, Moment, Number, Outcome,
    PaymentRef, PersonId, Rank, Settings, Shared, Source, Span, Wants,
};

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
pub enum Event {
    /// Always first. `downtime` is the store's total so far, which this sale did not suffer.
    #[n(0)]
    Created {
        #[n(0)]
        settings: Shared<Settings>,
        #[n(1)]
        downtime: Span,
    },
    #[n(1)]
    Configured {
        #[n(0)]
        settings: Shared<Settings>,
    },
    #[n(2)]
    PhaseChanged {
        #[n(0)]
        phase: Phase,
    },
    #[n(3)]
    Paused,
    #[n(4)]
    Resumed,
    /// The operator closed the sale for good, whatever its schedule says.
    #[n(5)]
    Closed,
    /// Every running deadline moves by `gap`. `downtime` is the store's new total.
    #[n(6)]
    Outage {
        #[n(0)]
        gap: Span,
        #[n(1)]
        downtime: Span,
    },
    #[n(7)]
    KeyUsed {
        #[n(0)]
        key: IdempotencyKey,
        #[n(1)]
        outcome: Outcome,
    },
    #[n(8)]
    KeysForgotten {
        #[n(0)]
        count: u32,
    },

    /// The line waits for the place until `ready_at`.
    #[n(9)]
    Joined {
        #[n(0)]
        place: Number,
        #[n(1)]
        rank: Rank,
        #[n(2)]
        ready_at: Moment,
    },
    #[n(10)]
    WantsNamed {
        #[n(0)]
        place: Number,
        #[n(1)]
        wants: Option<Wants>,
    },
    #[n(11)]
    Heard {
        #[n(0)]
        places: Numbers,
    },
    #[n(12)]
    WentAway {
        #[n(0)]
        places: Numbers,
    },
    /// The line reached a place that could not use a turn, and put it on standby.
    #[n(13)]
    Passed {
        #[n(0)]
        place: Number,
        #[n(1)]
        reason: PassReason,
    },
    #[n(14)]
    TurnGiven {
        #[n(0)]
        place: Number,
        #[n(1)]
        until: Moment,
        #[n(2)]
        reserved: Option<Lot>,
    },
    /// After a lapse the place keeps its rank, but lets the next person have `item` first.
    #[n(15)]
    Yielded {
        #[n(0)]
        place: Number,
        #[n(1)]
        item: ItemIndex,
    },
    /// All the places that were yielding `item` are on ordinary standby.
    #[n(16)]
    YieldEnded {
        #[n(0)]
        item: ItemIndex,
    },
    #[n(17)]
    SentBack {
        #[n(0)]
        place: Number,
        #[n(1)]
        rank: Rank,
    },
    #[n(18)]
    PlacesEnded {
        #[n(0)]
        places: Numbers,
        #[n(1)]
        ending: Ending,
    },
    #[n(19)]
    PlacesForgotten {
        #[n(0)]
        places: Numbers,
    },

    /// In a swap this also releases the hold that it `replaces`.
    #[n(20)]
    HoldMade {
        #[n(0)]
        hold: HoldNumber,
        #[n(1)]
        source: Source,
        #[n(2)]
        items: Items,
        #[n(3)]
        until: Moment,
        #[n(4)]
        replaces: Option<HoldNumber>,
    },
    #[n(21)]
    BuyerNamed {
        #[n(0)]
        hold: HoldNumber,
        #[n(1)]
        buyer: Vec<PersonId>,
    },
    #[n(22)]
    PaymentStarted {
        #[n(0)]
        hold: HoldNumber,
        #[n(1)]
        until: Moment,
        #[n(2)]
        grace: Span,
    },
    #[n(23)]
    HoldLapsed {
        #[n(0)]
        hold: HoldNumber,
    },
    #[n(24)]
    HoldReleased {
        #[n(0)]
        hold: HoldNumber,
    },
    /// A `late` sale takes free units, since the hold had given its own back.
    #[n(25)]
    HoldSold {
        #[n(0)]
        hold: HoldNumber,
        #[n(1)]
        payment: PaymentRef,
        #[n(2)]
        late: bool,
    },
    #[n(26)]
    HoldCancelled {
        #[n(0)]
        hold: HoldNumber,
        #[n(1)]
        items: Items,
        #[n(2)]
        no_show: bool,
    },
    #[n(27)]
    RefundRequired {
        #[n(0)]
        hold: HoldNumber,
        #[n(1)]
        payment: PaymentRef,
    },
    #[n(28)]
    RefundResolved {
        #[n(0)]
        hold: HoldNumber,
        #[n(1)]
        index: u32,
    },
    #[n(29)]
    HoldsForgotten {
        #[n(0)]
        holds: Numbers,
    },

    #[n(30)]
    Restocked {
        #[n(0)]
        lot: Lot,
    },
    /// Units sold before Vez came back.
    #[n(31)]
    Returned {
        #[n(0)]
        lot: Lot,
    },
    #[n(32)]
    StockSet {
        #[n(0)]
        item: ItemIndex,
        #[n(1)]
        stock: u32,
    },
}

/// Where a sale is in its schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Phase {
    #[n(0)]
    Scheduled,
    #[n(1)]
    Open,
    #[n(2)]
    Closed,
}

/// Why a place could not use the turn that it was due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum PassReason {
    #[n(0)]
    Away,
    #[n(1)]
    NoWantFree,
}

/// How a place ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(index_only)]
pub enum Ending {
    #[n(0)]
    Bought,
    #[n(1)]
    Left,
    #[n(2)]
    Silent,
    #[n(3)]
    TurnOver,
    #[n(4)]
    HoldLapsed,
    #[n(5)]
    Closed,
}

impl Event {
    /// Encodes one batch of the journal.
    pub fn encode_all(events: &[Self]) -> Vec<u8> {
        minicbor::to_vec(events).expect("writing to a vector cannot fail")
    }

    pub fn decode_all(bytes: &[u8]) -> Result<Vec<Self>, DecodeError> {
        minicbor::decode(bytes)
    }

    pub(crate) fn place_ended(place: Number, ending: Ending) -> Self {
        Self::PlacesEnded { places: Numbers::from_iter([place.0]), ending }
    }

    /// How many records the event touches.
    pub fn weight(&self) -> usize {
        match self {
            Self::Heard { places }
            | Self::WentAway { places }
            | Self::PlacesEnded { places, .. }
            | Self::PlacesForgotten { places } => places.len(),
            Self::HoldsForgotten { holds } => holds.len(),
            Self::KeysForgotten { count } => *count as usize,
            _ => 1,
        }
    }
}

/// A set of place or hold numbers, stored in the portable format of Roaring bitmaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numbers(RoaringBitmap);

impl Numbers {
    pub fn insert(&mut self, number: u32) {
        self.0.insert(number);
    }

    pub fn len(&self) -> usize {
        self.0.len() as usize
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter()
    }
}

impl FromIterator<u32> for Numbers {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        Self(numbers.into_iter().collect())
    }
}

impl<C> Encode<C> for Numbers {
    fn encode<W: encode::Write>(
        &self,
        encoder: &mut Encoder<W>,
        _: &mut C,
    ) -> Result<(), encode::Error<W::Error>> {
        let mut bytes = Vec::with_capacity(self.0.serialized_size());
        self.0.serialize_into(&mut bytes).map_err(encode::Error::custom)?;
        encoder.bytes(&bytes)?.ok()
    }
}

impl<C> Decode<'_, C> for Numbers {
    fn decode(decoder: &mut Decoder<'_>, _: &mut C) -> Result<Self, decode::Error> {
        RoaringBitmap::deserialize_from(decoder.bytes()?).map(Self).map_err(decode::Error::custom)
    }
}
