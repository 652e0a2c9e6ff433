//! The live places, and which of them could be served.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use roaring::RoaringBitmap;
use vez_journal::{Draw, Identity, ItemIndex, ItemQuantity, Number, PersonId, Span, Wants};

use super::rows::Rows;
use super::stock::Stock;
use super::time::Time;
use crate::hash::sha256;
use crate::report::{Fault, Kind};

const MAX_SHARED_WANTS: usize = 4_096;

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Lobby,
    Waiting,
    Standby,
    /// After its hold lapsed, the place waits until the next person has had a turn for this item.
    Yielding(ItemIndex),
    Choosing {
        until: Time,
        reserved: Option<ItemQuantity>,
    },
    Checkout,
}

/// A line can have millions, so what not every place has is behind a pointer.
#[derive(Debug)]
pub struct Place {
    pub rank: u32,
    pub stage: Stage,
    pub heard_at: Time,
    pub is_away: bool,
    pub wants: Option<Arc<Wants>>,
    checks: Option<Box<Checks>>,
}

/// What the checks on a join found.
#[derive(Debug, Default)]
pub struct Checks {
    /// The delay's length and start. In the lobby, the start is not known yet.
    pub delay: Option<(Span, Option<Time>)>,
    pub identity: Identity,
    pub is_unverified: bool,
}

static NO_CHECKS: LazyLock<Checks> = LazyLock::new(Checks::default);

impl Place {
    pub fn new(rank: u32, stage: Stage, heard_at: Time) -> Self {
        Self { rank, stage, heard_at, is_away: false, wants: None, checks: None }
    }

    pub fn checks(&self) -> &Checks {
        self.checks.as_deref().unwrap_or(&NO_CHECKS)
    }

    pub(super) fn checks_mut(&mut self) -> &mut Checks {
        self.checks.get_or_insert_default()
    }

    /// Whether the place waits for a turn, and nothing in the journal prevents one.
    pub fn is_present(&self) -> bool {
        matches!(self.stage, Stage::Lobby | Stage::Waiting | Stage::Standby)
            && !self.is_away
            && !self.checks().is_unverified
            && self.checks().delay.is_none()
    }

    pub fn reserved(&self) -> Option<&ItemQuantity> {
        match &self.stage {
            Stage::Choosing { reserved, .. } => reserved.as_ref(),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Line {
    places: Rows<Place>,
    by_rank: Rows<Number>,
    wants: BTreeSet<Arc<Wants>>,
    /// The ranks that the line has not reached.
    pub unreached: RoaringBitmap,
    /// The present places' ranks, by wanted item and quantity. `None` is for places with no wants.
    present: BTreeMap<Option<(ItemIndex, u32)>, RoaringBitmap>,
    yielding: BTreeMap<ItemIndex, RoaringBitmap>,
}

impl Line {
    pub fn iter(&self) -> impl Iterator<Item = (Number, &Place)> {
        self.places.iter().map(|(number, place)| (Number(number), place))
    }

    pub(crate) fn get(&self, number: Number) -> Result<&Place, Fault> {
        self.places.get(number.0).ok_or_else(|| unknown(number))
    }

    pub fn at_rank(&self, rank: u32) -> Number {
        self.by_rank.get(rank).copied().unwrap_or(Number(0))
    }

    pub(crate) fn add(&mut self, number: Number, place: Place) {
        self.index(number, &place, true);
        self.places.insert(number.0, place);
    }

    pub(crate) fn remove(&mut self, number: Number) -> Result<Place, Fault> {
        let place = self.places.remove(number.0).ok_or_else(|| unknown(number))?;
        self.index(number, &place, false);
        Ok(place)
    }

    pub(crate) fn change(
        &mut self,
        number: Number,
        change: impl FnOnce(&mut Place),
    ) -> Result<(), Fault> {
        let mut place = self.remove(number)?;
        change(&mut place);
        self.add(number, place);
        Ok(())
    }

    /// A fast path: most events are polls, and most polls change no index.
    pub(crate) fn hear(&mut self, number: Number, now: Time) -> Result<(), Fault> {
        let place = self.places.get_mut(number.0).ok_or_else(|| unknown(number))?;
        place.heard_at = now;
        if place.is_away { self.change(number, |place| place.is_away = false) } else { Ok(()) }
    }

    pub(crate) fn end_yield(&mut self, item: ItemIndex) -> Result<(), Fault> {
        let places = self.yielding.remove(&item).unwrap_or_default();
        places.iter().try_for_each(|number| {
            self.change(Number(number), |place| place.stage = Stage::Standby)
        })
    }

    /// The best rank among the present places whose wants fit the free units.
    pub fn best_servable(&self, stock: &Stock, is_plain_room: bool) -> Option<u32> {
        let fits = |want: &Option<(ItemIndex, u32)>| {
            is_plain_room || want.is_none_or(|(item, quantity)| quantity <= stock.free(item))
        };
        self.present
            .iter()
            .filter(|(want, _)| fits(want))
            .filter_map(|(_, ranks)| ranks.min())
            .min()
    }

    /// How many units of `item` the present places up to `last_rank` could take, given `free`.
    pub fn claims(&self, item: ItemIndex, free: u32, last_rank: u32, per_person: u32) -> u64 {
        let wanting = self.present.range(Some((item, 0))..=Some((item, free)));
        let all = wanting.chain(self.present.get_key_value(&None));
        all.map(|(want, ranks)| {
            ranks
                .rank(last_rank)
                .saturating_mul(want.map_or(per_person, |(_, quantity)| quantity).into())
        })
        .fold(0, u64::saturating_add)
    }

    /// Reassigns the lobby's ranks in the order of the draw. Returns the places in that order.
    pub(crate) fn end_lobby(&mut self, draw: Option<&Draw>, now: Time) -> Vec<u32> {
        let lobby = self.iter().filter(|(_, place)| place.stage == Stage::Lobby);
        let mut lobby = Vec::from_iter(lobby.map(|(number, place)| (number.0, place.rank)));
        lobby.sort_unstable();
        let (mut lobby, ranks): (Vec<u32>, Vec<u32>) = lobby.into_iter().unzip();
        if let Some(draw) = draw {
            // Places with one e-mail address all use its verified place's number, or its first's.
            let mut owners: BTreeMap<PersonId, (bool, Number)> = BTreeMap::new();
            for (number, checks) in self.iter().map(|(number, place)| (number, place.checks())) {
                let Some(email) = checks.identity.email else { continue };
                let claim = (checks.is_unverified, number);
                owners.entry(email).and_modify(|owner| *owner = claim.min(*owner)).or_insert(claim);
            }
            let start = format!("{}:{}:", draw.seed.text(), draw.last);
            lobby.sort_by_cached_key(|&number| {
                let checks = self.places.get(number).map(Place::checks);
                let email = checks
                    .filter(|checks| checks.is_unverified)
                    .and_then(|checks| checks.identity.email);
                let owner = email.map_or(Number(number), |email| owners[&email].1);
                sha256(&[start.as_bytes(), owner.to_string().as_bytes()])
            });
        }
        // The indexes are sets of ranks, so every place must leave them before any comes back.
        for is_member in [false, true] {
            for (&number, &rank) in lobby.iter().zip(&ranks) {
                let Some(place) = self.places.get_mut(number) else { continue };
                if is_member {
                    (place.rank, place.stage) = (rank, Stage::Waiting);
                    if let Some((_, from)) =
                        place.checks.as_mut().and_then(|checks| checks.delay.as_mut())
                    {
                        *from = Some(now);
                    }
                }
                let place = self.places.remove(number).expect("it was just found");
                self.index(Number(number), &place, is_member);
                self.places.insert(number, place);
            }
        }
        lobby
    }

    /// One copy of each list of wants, for the many places that name the same.
    pub(crate) fn share(&mut self, wants: &Wants) -> Arc<Wants> {
        let shared = self.wants.get(wants).cloned().unwrap_or_else(|| Arc::new(wants.clone()));
        if self.wants.len() < MAX_SHARED_WANTS {
            self.wants.insert(shared.clone());
        }
        shared
    }

    fn index(&mut self, number: Number, place: &Place, is_member: bool) {
        let set = |set: &mut RoaringBitmap, value| {
            _ = if is_member { set.insert(value) } else { set.remove(value) }
        };
        match is_member {
            true => self.by_rank.insert(place.rank, number),
            false => drop(self.by_rank.remove(place.rank)),
        }
        match place.stage {
            Stage::Lobby | Stage::Waiting => set(&mut self.unreached, place.rank),
            Stage::Yielding(item) => set(self.yielding.entry(item).or_default(), number.0),
            _ => {}
        }
        if place.is_present() {
            let named = place
                .wants
                .iter()
                .flat_map(|wants| wants.items.iter().map(|&item| Some((item, wants.quantity))));
            for want in named.chain(place.wants.is_none().then_some(None)) {
                set(self.present.entry(want).or_default(), place.rank);
            }
        }
    }
}

fn unknown(number: Number) -> Fault {
    Kind::Contradiction.because(format!("number {number} is not in the line"))
}
