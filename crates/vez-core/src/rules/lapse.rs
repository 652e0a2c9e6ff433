//! A hold that runs out, and what becomes of its place or entry.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use crate::holds::HoldState;
use crate::line::PlaceState;
use crate::time::SaleTime;
use crate::{Ending, Event, HoldNumber, ItemIndex, Lot, Number, OnLapse, Rank, Sale};

/// For each item, how many turns must go to others before the places that let it lapse are served
/// again. Without this their better rank would hand them the same units straight back.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct Owed(BTreeMap<ItemIndex, u32>);

impl Owed {
    /// Counts a turn or an offer against the item that it reserved, or any item if it may choose freely.
    pub fn settle(&mut self, reserved: Option<Lot>) {
        let turns = match reserved {
            Some(lot) => self.0.get_mut(&lot.item),
            None => self.0.values_mut().find(|turns| **turns > 0),
        };
        if let Some(turns) = turns {
            *turns = turns.saturating_sub(1);
        }
    }
}

impl Sale {
    pub(crate) fn lapse(&self, number: HoldNumber) -> Vec<Event> {
        let hold = &self.holds[number];
        let fate = hold.place().map(|place| {
            let forgiven =
                matches!(hold.state, HoldState::Held { .. }) && !self.line[place].has_lapsed;
            let item = *hold.items.keys().next().expect("a hold has items");
            match self.settings.line.on_lapse {
                OnLapse::Front if forgiven => Event::Yielded { place, item },
                OnLapse::Back if forgiven => Event::SentBack { place, rank: self.line.next_rank() },
                _ => Event::place_ended(place, Ending::HoldLapsed),
            }
        });
        let fate = fate.or_else(|| self.entry_in_checkout(number).map(|entry| self.miss(entry)));
        [Event::HoldLapsed { hold: number }].into_iter().chain(fate).collect()
    }

    /// An item that has gone to the next person, or that no one else present could take.
    pub(crate) fn yield_to_end(&self) -> Option<ItemIndex> {
        let index = self.line.index();
        let done = self.owed.0.iter().find(|&(&item, &turns)| {
            let free = self.stock.free(item);
            turns == 0
                || free == 0
                || index.present_without_wants()
                    + index.units_wanted(item, free)
                    + self.wanted_on_waitlist(item, None)
                    == 0
        });
        done.map(|(&item, _)| item)
    }

    pub(crate) fn on_hold_lapsed(&mut self, time: SaleTime, number: HoldNumber) {
        self.end_open_hold(time, number, HoldState::Lapsed { at: time });
    }

    pub(crate) fn on_yielded(&mut self, number: Number, item: ItemIndex) {
        *self.owed.0.entry(item).or_default() += 1;
        self.line.update(number, |place| {
            place.state = PlaceState::Yielding { item };
            place.has_lapsed = true;
        });
    }

    pub(crate) fn on_yield_ended(&mut self, item: ItemIndex) {
        self.owed.0.remove(&item);
        for number in self.line.index().yielding.get(&item).cloned().unwrap_or_default() {
            self.line.update(Number(number), |place| place.state = PlaceState::Standby);
        }
    }

    pub(crate) fn on_sent_back(&mut self, time: SaleTime, number: Number, rank: Rank) {
        let state = self.line.back(time);
        self.line.update(number, |place| {
            (place.state, place.rank, place.has_lapsed) = (state, rank, true)
        });
    }
}
