//! A model of a service, which can be played forward. All times are milliseconds from now.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use vez_journal::EntryNumber;

use super::durations::Durations;
use crate::Standing;

/// A prime, so that [`draw`] gives a party another number in each run.
pub(super) const MAX_RUNS: u32 = 61;

pub(super) struct Room {
    pub kinds: Vec<Kind>,
    pub lanes: Vec<Lane>,
    /// From a free unit to a seated party.
    pub turnover: f64,
    /// The share of called parties that do not come, and how long their units wait for them.
    pub no_shows: (f64, f64),
    /// People grow more impatient as they wait. The share that is still there after a time `t` is
    /// taken to be `exp(-(t / patience)²)`.
    pub patience: f64,
}

/// The units of one item.
pub(super) struct Kind {
    pub durations: Durations,
    /// The lanes that can take it, in the order in which they do.
    pub lanes: Vec<usize>,
    pub free: u32,
    /// With how long each has been seated.
    pub seated: Vec<Party>,
    pub called: Vec<Party>,
}

/// The parties of one class of table, or of one item without seats.
#[derive(Default)]
pub(super) struct Lane {
    /// With how long each has waited.
    pub parties: BTreeMap<Standing, Party>,
    /// New parties in each millisecond.
    pub arrival_rate: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Party {
    pub number: EntryNumber,
    pub units: u32,
    pub elapsed: f64,
}

/// A lane during one run.
struct Progress {
    /// The parties that are still to be called, last first.
    left: Vec<Party>,
    /// The units that are saved for the next one.
    saved: u32,
    next_arrival: f64,
    calls: Vec<u64>,
}

/// What a random number decides.
#[derive(Clone, Copy)]
enum Chance {
    Stay,
    Patience,
    ShowingUp,
    Arrival,
}

impl Room {
    /// For each lane, when its parties are called. It stops after `steps` units have become free.
    pub fn play(&self, run: u32, steps: u32) -> Vec<Vec<u64>> {
        let mut free_at = BinaryHeap::new();
        for (index, kind) in self.kinds.iter().enumerate() {
            let stays = kind.seated.iter().map(|party| {
                (
                    party.units,
                    kind.durations.quantile(party.elapsed, draw(run, Chance::Stay, party.number))
                        - party.elapsed,
                )
            });
            let called =
                kind.called.iter().map(|party| (party.units, self.use_of(kind, run, party.number)));
            for (units, time) in stays.chain(called).chain([(kind.free, 0.0)]) {
                // Of units that are free together, the smallest is given out first.
                free_at.extend((0..units).map(|_| Reverse((time as u64, kind.lanes.len(), index))));
            }
        }
        // Parties that have not come yet are numbered down from the top.
        let mut newcomers = (0..=u32::MAX).rev().map(EntryNumber);
        let gap =
            |lane: &Lane, newcomer| -draw(run, Chance::Arrival, newcomer).ln() / lane.arrival_rate;
        let mut lanes =
            Vec::from_iter(self.lanes.iter().zip(&mut newcomers).map(|(lane, newcomer)| {
                Progress {
                    left: lane.parties.values().rev().copied().collect(),
                    saved: 0,
                    next_arrival: gap(lane, newcomer),
                    calls: Vec::new(),
                }
            }));
        for newcomer in newcomers.take(steps as usize) {
            let Some(Reverse((time, order, index))) = free_at.pop() else { break };
            let (kind, now) = (&self.kinds[index], time as f64);
            // A unit that no waiting party can take makes no difference to them.
            if kind.lanes.iter().all(|&lane| lanes[lane].left.is_empty()) {
                continue;
            }
            let has_party =
                |&&lane: &&usize| !lanes[lane].left.is_empty() || lanes[lane].next_arrival <= now;
            let taker = *kind.lanes.iter().find(has_party).expect("a party is waiting");
            let lane = &mut lanes[taker];
            let (party, more_waiting) = match lane.left.last() {
                Some(party) if lane.saved + 1 < party.units => {
                    lane.saved += 1;
                    continue;
                }
                Some(&party) => {
                    (lane.saved, _) = (0, lane.left.pop());
                    lane.calls.push(time);
                    (party, now)
                }
                None => {
                    let waited = now - lane.next_arrival;
                    lane.next_arrival += gap(&self.lanes[taker], newcomer);
                    (Party { number: newcomer, units: 1, elapsed: 0.0 }, waited)
                }
            };
            let used_for = if draw(run, Chance::Patience, party.number)
                > self.chance_to_stay(party, more_waiting)
            {
                0.0
            } else {
                self.use_of(kind, run, party.number)
            };
            free_at.extend(
                (0..party.units)
                    .map(|_| Reverse((time.saturating_add(used_for as u64), order, index))),
            );
        }
        lanes.into_iter().map(|lane| lane.calls).collect()
    }

    /// The median of the party's waits in several runs. Each counts by the chance that the party is
    /// still there by then.
    pub fn median_wait(&self, party: Party, mut waits: Vec<u64>) -> u64 {
        waits.sort_unstable();
        let weight = |&wait: &u64| self.chance_to_stay(party, wait as f64);
        let mut half = waits.iter().map(weight).sum::<f64>() / 2.0;
        let is_median = |wait: &&u64| {
            half -= weight(wait);
            half < 0.0
        };
        *waits.iter().find(is_median).unwrap_or(&waits[waits.len() / 2])
    }

    fn chance_to_stay(&self, party: Party, more_waiting: f64) -> f64 {
        let strain = |waited: f64| (waited / self.patience).powi(2);
        (strain(party.elapsed) - strain(party.elapsed + more_waiting)).exp()
    }

    /// From a party's call until its units are free again.
    fn use_of(&self, kind: &Kind, run: u32, party: EntryNumber) -> f64 {
        if draw(run, Chance::ShowingUp, party) < self.no_shows.0 {
            self.no_shows.1
        } else {
            self.turnover + kind.durations.quantile(0.0, draw(run, Chance::Stay, party))
        }
    }
}

/// A number between 0 and 1 that looks random, and is always the same for the same arguments. Over
/// all runs, each party gets evenly spread numbers, so that few runs are enough.
fn draw(run: u32, chance: Chance, party: EntryNumber) -> f64 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = mix(mix(mix((chance as u64 + 1) << 32 | u64::from(party.0))));
    let (start, stride) =
        ((hash >> 48) as u32, u32::from((hash >> 32) as u16) % (MAX_RUNS - 1) + 1);
    (f64::from((start + run * stride) % MAX_RUNS) + 0.5) / f64::from(MAX_RUNS)
}
