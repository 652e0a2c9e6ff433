//! The places of a sale, by number and by rank.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use minicbor::{Decode, Decoder, Encoder, decode, encode};
use vez_journal::{Ending, ItemIndex, Number, Rank};

use super::index::LineIndex;
use super::pace::Pace;
use super::place::{Delay, Place, PlaceState, PlaceStatus};
use super::shared_wants::SharedWants;
use super::yields::Yields;
use crate::Refusal;
use crate::clock::SaleTime;
use crate::collections::Table;

#[derive(Clone, Debug, Default, PartialEq, Decode)]
#[rustfmt::skip]
pub(crate) struct PlaceRecords {
    #[cbor(n(0), decode_with = "decode_places")] pub(super) places: Table<Place>,
    #[n(1)] pub(super) last_number: u32,
    #[n(2)] pub(super) last_rank: u32,
    /// Places that have left memory still count in the figures.
    #[n(3)] pub(super) forgotten: BTreeMap<Ending, u64>,
}

impl PlaceRecords {
    pub fn iter(&self) -> impl Iterator<Item = &Place> {
        self.places.iter_from(0).map(|(_, place)| place)
    }

    /// Encodes the records, and drops the places as they are written.
    pub fn drain_into<W: encode::Write>(
        self,
        encoder: &mut Encoder<W>,
    ) -> Result<(), encode::Error<W::Error>> {
        let Self { places, last_number, last_rank, forgotten } = self;
        places.drain_into(encoder.array(4)?)?;
        encoder.u32(last_number)?.u32(last_rank)?.encode(forgotten)?.ok()
    }
}

fn decode_places<C>(decoder: &mut Decoder, context: &mut C) -> Result<Table<Place>, decode::Error> {
    let mut shared_wants = SharedWants::default();
    Table::decode_each(decoder, context, |place| shared_wants.share(place))
}

/// With `NonZeroU32`, an optional table row needs no extra memory.
fn packed(number: Number) -> NonZeroU32 {
    NonZeroU32::new(number.0).expect("numbers start at 1")
}

/// All writes go through this type, which keeps the indexes consistent with the records.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Line {
    records: PlaceRecords,
    by_rank: Table<NonZeroU32>,
    index: LineIndex,
    shared_wants: SharedWants,
    pub(super) pace: Pace,
    pub(super) yields: Yields,
}

impl Line {
    pub fn restore(records: PlaceRecords, pace: Pace, yields: Yields) -> Self {
        let (mut by_rank, mut index) = (Table::default(), LineIndex::default());
        for (number, place) in records.places.iter_from(0) {
            by_rank.insert(place.rank.0, packed(Number(number)));
            index.set(number, place, true);
        }
        Self { records, by_rank, index, shared_wants: SharedWants::default(), pace, yields }
    }

    pub fn records(&self) -> &PlaceRecords {
        &self.records
    }

    pub fn pace(&self) -> &Pace {
        &self.pace
    }

    pub fn yields(&self) -> &Yields {
        &self.yields
    }

    pub fn index(&self) -> &LineIndex {
        &self.index
    }

    /// The items whose places on standby have changed since the last call.
    pub fn take_changed(&mut self) -> BTreeSet<ItemIndex> {
        std::mem::take(&mut self.index.changed)
    }

    pub fn get(&self, number: Number) -> Option<&Place> {
        self.records.places.get(number.0)
    }

    pub fn at_rank(&self, rank: u32) -> Number {
        Number(self.by_rank.get(rank).expect("an indexed rank has a place").get())
    }

    /// The first of the places that one visitor took, one after the other.
    pub fn first_place(&self, number: Number) -> Number {
        self.get(number).and_then(|place| place.extras.as_ref()?.first_place).unwrap_or(number)
    }

    pub fn in_memory(&self) -> u64 {
        self.records.places.len()
    }

    /// How many places are in this state, those that have left memory included.
    pub fn count(&self, status: PlaceStatus) -> u64 {
        let forgotten =
            self.records.forgotten.iter().filter(|(ending, _)| status == (**ending).into());
        self.index.count(status) + forgotten.map(|(_, count)| count).sum::<u64>()
    }

    pub(super) fn skip_numbers(&mut self, count: u32) {
        self.records.last_number += count;
    }

    pub fn next_number(&self) -> Number {
        Number(self.records.last_number + 1)
    }

    pub fn next_rank(&self) -> Rank {
        Rank(self.records.last_rank + 1)
    }

    /// The state of a place that starts to wait at the back of the line.
    pub(super) fn back(&self, ready_at: SaleTime) -> PlaceState {
        let ahead = u32::try_from(self.index.count(PlaceStatus::Waiting)).expect("numbers fit");
        PlaceState::Waiting { ready_at, first_position: ahead + 1 }
    }

    pub(super) fn add(&mut self, number: Number, place: Place) {
        assert_eq!(number, self.next_number(), "places are numbered in sequence");
        self.records.last_number = number.0;
        self.give_rank(place.rank, number);
        self.index.set(number.0, &place, true);
        self.records.places.insert(number.0, place);
    }

    pub(super) fn update(&mut self, number: Number, change: impl FnOnce(&mut Place)) {
        let place = self.records.places.get_mut(number.0).expect("an event names a known place");
        let old_rank = place.rank;
        self.index.set(number.0, place, false);
        change(place);
        self.shared_wants.share(place);
        self.index.set(number.0, place, true);
        let rank = place.rank;
        if rank != old_rank {
            self.by_rank.remove(old_rank.0);
            self.give_rank(rank, number);
        }
    }

    /// This is by far the most common change, so it updates only the timers if it can.
    pub(super) fn hear(&mut self, number: Number, time: SaleTime) {
        let place = self.records.places.get_mut(number.0).expect("an event names a known place");
        if place.away {
            return self.update(number, |place| place.hear(time));
        }
        self.index.set_silence(number.0, place, false);
        place.hear(time);
        self.index.set_silence(number.0, place, true);
    }

    /// Assigns the lobby's ranks to its places again. `order` says how many go before each place. A
    /// lobby can have millions, so this goes through memory in sequence, and updates only the
    /// indexes that change.
    pub(super) fn end_lobby(&mut self, time: SaleTime, order: Vec<u32>) {
        let ranks = Vec::from_iter(self.index.lobby.iter().map(|n| self[Number(n)].rank.0));
        let ahead = u32::try_from(self.index.count(PlaceStatus::Waiting)).expect("numbers fit");
        let mut numbers = vec![0; ranks.len()];
        for (number, before) in self.index.lobby.iter().zip(order) {
            let place = self.records.places.get_mut(number).expect("the place is in the lobby");
            let PlaceState::Lobby { ready_at } = place.state else { panic!("it leaves once") };
            place.state = PlaceState::Waiting { ready_at, first_position: ahead + before + 1 };
            (place.rank, numbers[before as usize]) = (Rank(ranks[before as usize]), number);
            if let Some(Delay::FromOpening(delay)) =
                place.extras.as_ref().and_then(|extras| extras.delay)
            {
                place.extras_mut().delay = Some(Delay::Until(time + delay));
                self.index.delays.set(time + delay, number, true);
            }
        }
        for (&rank, number) in ranks.iter().zip(numbers) {
            self.by_rank.insert(rank, packed(Number(number)));
        }
        self.index.end_lobby(&ranks);
    }

    pub(super) fn forget(&mut self, number: Number) {
        let place = self.records.places.remove(number.0).expect("an event names a known place");
        let PlaceState::Ended { ending, .. } = place.state else {
            panic!("a live place was forgotten")
        };
        *self.records.forgotten.entry(ending).or_default() += 1;
        self.by_rank.remove(place.rank.0);
        self.index.set(number.0, &place, false);
    }

    /// Entries also take their ranks from this sequence, so places and entries have one order.
    pub(super) fn take_rank(&mut self, rank: Rank) {
        assert!(rank >= self.next_rank(), "a new rank is behind all others");
        self.records.last_rank = rank.0;
    }

    fn give_rank(&mut self, rank: Rank, number: Number) {
        self.take_rank(rank);
        self.by_rank.insert(rank.0, packed(number));
    }

    pub fn live(&self, number: Number) -> Result<&Place, Refusal> {
        self.get(number)
            .filter(|place| place.is_live())
            .ok_or(Refusal::NotYourTurn("the place has ended"))
    }
}

impl std::ops::Index<Number> for Line {
    type Output = Place;

    fn index(&self, number: Number) -> &Place {
        self.get(number).expect("the place is known")
    }
}
