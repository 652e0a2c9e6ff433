//! Ordered sets derived from the places, so that no rule has to scan the line.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use roaring::RoaringBitmap;
use vez_journal::{ItemIndex, Number, PersonId, Rank};

use super::place::{Delay, Place, PlaceState, PlaceStatus};
use crate::collections::{Timers, count_in, set_in, set_in_group, set_pair, with_key};

/// An item, and how many of it a place wants.
type Want = (ItemIndex, u32);

/// "Present" below means waiting for a turn, with no [`Place::blocking_reason`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LineIndex {
    counts: BTreeMap<PlaceStatus, u64>,
    /// Place numbers. Until the draw, their order is also the order of rank.
    pub lobby: RoaringBitmap,
    /// The ranks that the line has not reached.
    pub waiting: RoaringBitmap,
    /// The ranks of present standby places that have no wants.
    pub standby_for_any: RoaringBitmap,
    /// The ranks of present standby places, under each of their wants.
    pub standby_for: BTreeMap<Want, RoaringBitmap>,
    /// The items whose places on standby have changed since this was last emptied.
    pub(super) changed: BTreeSet<ItemIndex>,
    /// The numbers of the places that are yielding each item.
    pub yielding: BTreeMap<ItemIndex, RoaringBitmap>,
    /// How many present places have each want; under `None`, how many have no wants.
    demand: BTreeMap<Option<Want>, u64>,
    pub choosers_without_wants: u64,
    /// Places that wait for a turn, by the time of their last poll or other activity.
    pub present: Timers,
    pub away: Timers,
    /// The numbers of the places that are choosing or in checkout.
    pub being_served: RoaringBitmap,
    /// Choosers, by when their turn ends.
    pub turns: Timers,
    pub ended: Timers,
    pub delays: Timers,
    /// The ranks of the places that wait for a turn, and for the message that it is near.
    pub to_call: RoaringBitmap,
    /// Live places, under each of their verified identities.
    verified: BTreeSet<(PersonId, Number)>,
    /// Live places, under their own record and under their unverified e-mail address.
    claimed: BTreeSet<(PersonId, Number)>,
}

impl LineIndex {
    pub fn count(&self, status: PlaceStatus) -> u64 {
        self.counts.get(&status).copied().unwrap_or(0)
    }

    pub fn verified_as(&self, identity: PersonId) -> Option<Number> {
        with_key(&self.verified, identity, Number).next()
    }

    /// The live places with this record or this unverified address, oldest first.
    pub fn claiming(&self, person: PersonId) -> impl DoubleEndedIterator<Item = Number> {
        with_key(&self.claimed, person, Number)
    }

    /// Every live place that has an identity. A place may appear more than once.
    pub fn identified_places(&self) -> impl Iterator<Item = Number> {
        self.claimed.iter().map(|&(_, number)| number)
    }

    pub fn has_identified_places(&self) -> bool {
        !self.claimed.is_empty()
    }

    pub fn present_without_wants(&self) -> u64 {
        self.demand.get(&None).copied().unwrap_or(0)
    }

    /// Whether no present place has named its wants.
    pub fn has_no_wants(&self) -> bool {
        self.demand.last_key_value().is_none_or(|(want, _)| want.is_none())
    }

    /// The units of `item` that present places want. Wants above `free` units are not counted.
    pub fn units_wanted(&self, item: ItemIndex, free: u32) -> u64 {
        let wants = self.demand.range(Some((item, 0))..=Some((item, free)));
        wants.filter_map(|(want, places)| Some(u64::from(want.as_ref()?.1) * places)).sum()
    }

    /// The best rank of a present standby place that wants at most `free` units of `item`.
    pub fn first_on_standby(&self, item: ItemIndex, free: u32) -> Option<u32> {
        self.standby_for.range(satisfiable(item, free)).filter_map(|(_, ranks)| ranks.min()).min()
    }

    /// For each quantity up to `free`, the number of present standby places ahead of `rank` that
    /// want that quantity of `item`.
    pub fn standby_ahead(
        &self,
        item: ItemIndex,
        free: u32,
        rank: Rank,
    ) -> impl Iterator<Item = (u32, u64)> {
        self.standby_for
            .range(satisfiable(item, free))
            .map(move |(want, ranks)| (want.1, ranks.rank(rank.0 - 1)))
    }

    /// Adds a place to every set that it belongs to, or removes it from them.
    pub(super) fn set(&mut self, number: u32, place: &Place, member: bool) {
        count_in(&mut self.counts, place.status(), 1, member);
        match &place.state {
            PlaceState::Lobby { .. } => {
                set_in(&mut self.lobby, number, member);
                self.set_demand(place, member);
            }
            PlaceState::Waiting { .. } => {
                set_in(&mut self.waiting, place.rank.0, member);
                self.set_demand(place, member);
            }
            PlaceState::Standby => {
                self.set_standby(place, member);
                self.set_demand(place, member);
            }
            PlaceState::Yielding { item } => {
                set_in_group(&mut self.yielding, *item, number, member)
            }
            PlaceState::Choosing(turn) => {
                self.turns.set(turn.until, number, member);
                set_in(&mut self.being_served, number, member);
                let choosers = u64::from(turn.reserved.is_none());
                let count = &mut self.choosers_without_wants;
                *count = if member { *count + choosers } else { *count - choosers };
            }
            PlaceState::Checkout => set_in(&mut self.being_served, number, member),
            PlaceState::Ended { at, .. } => self.ended.set(*at, number, member),
        }
        self.set_silence(number, place, member);
        if let Some(extras) = place.extras.as_ref().filter(|_| place.is_live()) {
            if let Some(Delay::Until(time)) = extras.delay {
                self.delays.set(time, number, member);
            }
            for identity in place.verified() {
                set_pair(&mut self.verified, (identity, Number(number)), member);
            }
            for person in
                place.people().first().copied().into_iter().chain(place.unverified_email())
            {
                set_pair(&mut self.claimed, (person, Number(number)), member);
            }
        }
    }

    /// The part of [`Self::set`] that changes when the lobby's places start to wait at `ranks`.
    pub(super) fn end_lobby(&mut self, ranks: &[u32]) {
        let count = std::mem::take(&mut self.lobby).len();
        count_in(&mut self.counts, PlaceStatus::Lobby, count, false);
        count_in(&mut self.counts, PlaceStatus::Waiting, count, true);
        self.waiting |=
            RoaringBitmap::from_sorted_iter(ranks.iter().copied()).expect("they ascend");
    }

    /// The part of [`Self::set`] that depends on when the place was last heard from.
    pub(super) fn set_silence(&mut self, number: u32, place: &Place, member: bool) {
        if matches!(
            place.status(),
            PlaceStatus::Lobby | PlaceStatus::Waiting | PlaceStatus::Standby
        ) {
            let to_call = place.extras.as_ref().is_some_and(|extras| extras.to_call);
            if to_call {
                set_in(&mut self.to_call, place.rank.0, member);
            }
            match place.away {
                false => self.present.set(place.heard_at, number, member),
                // Its visitor was promised a message, so it does not expire yet.
                true if to_call => {}
                true => self.away.set(place.heard_at, number, member),
            }
        }
    }

    fn set_standby(&mut self, place: &Place, member: bool) {
        if place.blocking_reason().is_some() {
            return;
        }
        for want in wants_of(place) {
            match want {
                Some(want) => {
                    set_in_group(&mut self.standby_for, want, place.rank.0, member);
                    self.changed.insert(want.0);
                }
                None => set_in(&mut self.standby_for_any, place.rank.0, member),
            }
        }
    }

    fn set_demand(&mut self, place: &Place, member: bool) {
        if place.blocking_reason().is_none() {
            wants_of(place).for_each(|want| count_in(&mut self.demand, want, 1, member));
        }
    }
}

/// The wants of `item` that `free` units are enough for.
fn satisfiable(item: ItemIndex, free: u32) -> RangeInclusive<Want> {
    (item, 0)..=(item, free)
}

/// Each of a place's wants, or one `None` if it has none.
fn wants_of(place: &Place) -> impl Iterator<Item = Option<Want>> {
    let named = place
        .wants()
        .into_iter()
        .flat_map(|wants| wants.items.iter().map(|&item| Some((item, wants.quantity))));
    named.chain(place.wants().is_none().then_some(None))
}
