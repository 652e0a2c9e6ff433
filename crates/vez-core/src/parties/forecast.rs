//! When each waiting party will be called.
//!
//! The rest of the service is played several times, with durations drawn from what was measured.
//! Some parties give up, and new ones come as often as they did lately, because those can take the
//! larger tables. A party's quote is its median wait. The draws depend only on the run and the
//! party, so a quote does not jump from one poll to the next. All times are milliseconds from now.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use vez_journal::{EntryNumber, ItemIndex, Moment, Span, Wants};

use super::allocating::class_of;
use super::durations::Durations;
use crate::limits::MAX_USE_TIME;
use crate::waitlist::EntryState;
use crate::{Sale, Standing};

/// A longer list gets fewer runs, so that a forecast has about the same cost at any size.
const MAX_RUNS: usize = 41;
const WORK: usize = 2_000;

/// New parties are expected at the rate of this last stretch of time.
const LATELY: Span = Span::minutes(30);

/// How long a party takes from its call to its table, until that has been measured.
const USUAL_APPROACH: Span = Span::minutes(1);

/// Each waiting party's position among those that wait for the same units, and its wait.
pub(crate) type Forecast = BTreeMap<EntryNumber, (u32, Span)>;

/// The parties of one class of table, or of one item without seats.
#[derive(Default)]
struct Lane {
    /// With the units that each needs.
    parties: BTreeMap<Standing, (EntryNumber, u32)>,
    arrivals_lately: u32,
}

struct Kind {
    durations: Durations,
    /// The lanes that can take it, in the order in which they do.
    lanes: Vec<usize>,
    free: u32,
    /// The parties that have units: how many, and for how long. `None` if it is not seated yet.
    taken: Vec<(EntryNumber, u32, Option<f64>)>,
}

struct Room {
    kinds: Vec<Kind>,
    lanes: Vec<Lane>,
    /// From a free unit to a seated party.
    turnover: f64,
    /// The mean time after which a waiting party gives up.
    patience: f64,
}

impl Sale {
    pub(crate) fn forecast(&self, now: Moment) -> Forecast {
        self.forecast_with(now, None)
    }

    /// As if `party` had these wants and this standing.
    pub(super) fn forecast_with(
        &self,
        now: Moment,
        party: Option<(EntryNumber, &Wants, Standing)>,
    ) -> Forecast {
        let room = self.room(now, party);
        let units: u32 = room
            .kinds
            .iter()
            .map(|kind| kind.free + kind.taken.iter().map(|taken| taken.1).sum::<u32>())
            .sum();
        let needed: u32 =
            room.lanes.iter().flat_map(|lane| lane.parties.values()).map(|party| party.1).sum();
        let size = (units + needed).max(1) as usize;
        let runs = Vec::from_iter(
            (0..(WORK / size).clamp(1, MAX_RUNS)).map(|run| room.play(run as u64, 8 * size)),
        );
        let mut forecast = Forecast::new();
        for (index, lane) in room.lanes.iter().enumerate() {
            for (ahead, &(number, _)) in lane.parties.values().enumerate() {
                let mut waits = Vec::from_iter(
                    runs.iter().map(|run| run[index].get(ahead).copied().unwrap_or(u64::MAX)),
                );
                let wait = Span(*waits.select_nth_unstable(runs.len() / 2).1)
                    + self.settings.waitlist.call_delay;
                forecast.insert(number, (ahead as u32 + 1, wait.min(MAX_USE_TIME)));
            }
        }
        forecast
    }

    fn room(&self, now: Moment, party: Option<(EntryNumber, &Wants, Standing)>) -> Room {
        let (listed, tables) = (self.stock.listed(), self.tables());
        let index_of = |item: ItemIndex| listed.iter().position(|&listed| listed == item);
        let lane_of = |wants: &Wants| match wants.size {
            Some(size) => index_of(class_of(&tables, size)?.1),
            None => index_of(wants.items[0])
                .filter(|_| wants.quantity <= self.stock.units(wants.items[0]).stock),
        };
        let kind = |(index, &item): (usize, &ItemIndex)| Kind {
            durations: self.durations_of(now, item),
            lanes: match self.settings.items[index].seats {
                Some(seats) => tables
                    .iter()
                    .rev()
                    .filter(|table| table.0 <= seats)
                    .filter_map(|table| index_of(table.1))
                    .collect(),
                None => vec![index],
            },
            free: self.stock.units(item).stock,
            taken: Vec::new(),
        };
        let mut kinds = Vec::from_iter(listed.iter().enumerate().map(kind));
        let mut lanes = Vec::from_iter(listed.iter().map(|_| Lane::default()));
        let mut waiting = Vec::from_iter(party);
        for (number, entry) in
            self.live_parties().filter(|&(number, _)| party.is_none_or(|party| party.0 != number))
        {
            let (EntryState::Offered(_) | EntryState::Seated { .. }) = entry.state else {
                waiting.push((number, &entry.party.wants, entry.standing()));
                continue;
            };
            let elapsed =
                entry.visit().seating.as_ref().map(|(since, _)| now.since(*since).0 as f64);
            for (index, quantity) in entry
                .units()
                .1
                .into_iter()
                .filter_map(|(item, quantity)| Some((index_of(item)?, quantity)))
            {
                kinds[index].free = kinds[index].free.saturating_sub(quantity);
                kinds[index].taken.push((number, quantity, elapsed));
            }
        }
        for (number, wants, standing) in waiting {
            lane_of(wants)
                .map(|lane| lanes[lane].parties.insert(standing, (number, wants.quantity)));
        }
        let latest = (1..self.waitlist.next_number().0)
            .rev()
            .take(WORK)
            .map_while(|number| self.waitlist.get(EntryNumber(number)));
        for entry in latest.take_while(|entry| now.since(entry.joined_at) < LATELY) {
            lane_of(&entry.party.wants)
                .into_iter()
                .for_each(|lane| lanes[lane].arrivals_lately += 1);
        }

        let approaches = Vec::from_iter(
            self.services.approaches().chain([USUAL_APPROACH]).map(|span| span.0 as f64),
        );
        let waited: f64 = self.services.waits().map(|(span, _)| span.0 as f64).sum();
        let gave_up = self.services.waits().filter(|&(_, gave_up)| gave_up).count();
        Room {
            kinds,
            lanes,
            turnover: self.settings.waitlist.call_delay.0 as f64
                + approaches.iter().sum::<f64>() / approaches.len() as f64,
            // Until there are measurements, it is as if one party had given up in five hours of waiting.
            patience: (waited + Span::hours(5).0 as f64) / (gave_up + 1) as f64,
        }
    }
}

/// A lane during one run.
struct Progress {
    /// The parties that are still to be called, last first.
    left: Vec<(EntryNumber, u32)>,
    /// The units that are saved for the next one.
    saved: u32,
    next_arrival: f64,
    calls: Vec<u64>,
}

impl Room {
    /// For each lane, when its parties are called. It stops after `steps` units have become free.
    fn play(&self, run: u64, steps: usize) -> Vec<Vec<u64>> {
        let draw = |what: u64, whose: u64| share(run << 40 | what << 36 | whose);
        let mut free_at = BinaryHeap::new();
        for (index, kind) in self.kinds.iter().enumerate() {
            // Of units that are free together, the smallest is given out first.
            let unit = |time: f64| Reverse((time as u64, kind.lanes.len(), index));
            free_at.extend((0..kind.free).map(|_| unit(0.0)));
            for &(number, quantity, elapsed) in &kind.taken {
                let total =
                    kind.durations.quantile(elapsed.unwrap_or(0.0), draw(0, number.0.into()));
                free_at.extend(
                    (0..quantity).map(|_| unit(total - elapsed.unwrap_or(-self.turnover / 2.0))),
                );
            }
        }
        let gap = |lane: &Lane, whose: usize| {
            -draw(1, whose as u64).ln() * LATELY.0 as f64 / f64::from(lane.arrivals_lately)
        };
        let mut lanes =
            Vec::from_iter(self.lanes.iter().enumerate().map(|(index, lane)| Progress {
                left: lane.parties.values().rev().copied().collect(),
                saved: 0,
                next_arrival: gap(lane, index),
                calls: Vec::new(),
            }));
        for step in self.lanes.len()..self.lanes.len() + steps {
            let Some(Reverse((time, order, index))) = free_at.pop() else { break };
            let kind = &self.kinds[index];
            // A unit that no waiting party can take makes no difference to them.
            if kind.lanes.iter().all(|&lane| lanes[lane].left.is_empty()) {
                continue;
            }
            let is_wanted = |&&lane: &&usize| {
                !lanes[lane].left.is_empty() || lanes[lane].next_arrival <= time as f64
            };
            let taker = *kind.lanes.iter().find(is_wanted).expect("a party is waiting");
            let lane = &mut lanes[taker];
            let stay = |share| self.turnover + kind.durations.quantile(0.0, share);
            let (units, stay) = match lane.left.last() {
                None => {
                    lane.next_arrival += gap(&self.lanes[taker], step);
                    (1, stay(draw(2, step as u64)))
                }
                Some(&(_, quantity)) if lane.saved + 1 < quantity => {
                    lane.saved += 1;
                    continue;
                }
                Some(&(number, quantity)) => {
                    lane.left.pop();
                    lane.calls.push(time);
                    lane.saved = 0;
                    let gave_up = -draw(3, number.0.into()).ln() * self.patience < time as f64;
                    (quantity, if gave_up { 0.0 } else { stay(draw(0, number.0.into())) })
                }
            };
            free_at.extend(
                (0..units).map(|_| Reverse((time.saturating_add(stay as u64), order, index))),
            );
        }
        lanes.into_iter().map(|lane| lane.calls).collect()
    }
}

/// A number between 0 and 1 that looks random, and is always the same for one `key`.
fn share(key: u64) -> f64 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mix(mix(mix(key + 1))) >> 12) as f64 + 0.5) / (1u64 << 52) as f64
}
