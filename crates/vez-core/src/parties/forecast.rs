//! When each waiting party will be called.
//!
//! The rest of the service is played several times, with durations drawn from what was measured.
//! Some parties give up, and new ones come as often as they did lately, because those can take the
//! larger tables. A party's quote is its median wait, if it stays. The draws depend only on the run and the
//! party, so a quote does not jump from one poll to the next.

use std::collections::BTreeMap;

use vez_journal::{EntryNumber, ItemIndex, Moment, Span, Wants};

use super::allocating::class_of;
use super::room::{Kind, Lane, MAX_RUNS, Party, Room};
use crate::limits::MAX_USE_TIME;
use crate::waitlist::{Entry, EntryState};
use crate::{Sale, Standing};

/// A longer list gets fewer runs, so that a forecast has about the same cost at any size.
const WORK: u32 = 4_000;

/// New parties are expected at the rate of this last stretch of time.
const LATELY: Span = Span::minutes(30);

/// The first guesses, and how many measurements each counts as.
const USUAL_APPROACH: [Span; 1] = [Span::minutes(1)];
const USUAL_PATIENCE: [(Span, bool); 5] = [(Span::minutes(90), true); 5];

/// Each waiting party's position among those that wait for the same units, and its wait.
pub(crate) type Forecast = BTreeMap<EntryNumber, (u32, Span)>;

/// A party as it would be after a command.
type Supposed<'a> = (EntryNumber, &'a Wants, Standing);

impl Sale {
    pub(crate) fn forecast(&self, now: Moment) -> Forecast {
        self.forecast_with(now, None)
    }

    pub(super) fn forecast_with(&self, now: Moment, supposed: Option<Supposed<'_>>) -> Forecast {
        let room = self.room(now, supposed);
        let needed: u32 =
            room.lanes.iter().flat_map(|lane| lane.parties.values()).map(|party| party.units).sum();
        let size = needed
            + self.stock.listed().iter().map(|&item| self.stock.units(item).stock).sum::<u32>()
            + 1;
        let runs = Vec::from_iter(
            (0..(WORK / size).clamp(1, MAX_RUNS)).map(|run| room.play(run, 8 * size)),
        );
        let mut forecast = Forecast::new();
        for (index, lane) in room.lanes.iter().enumerate() {
            for ((ahead, party), position) in lane.parties.values().enumerate().zip(1..) {
                let waits =
                    runs.iter().map(|run| run[index].get(ahead).copied().unwrap_or(MAX_USE_TIME.0));
                let wait = Span(room.median_wait(*party, waits.collect()))
                    + self.settings.waitlist.call_delay;
                forecast.insert(party.number, (position, wait.min(MAX_USE_TIME)));
            }
        }
        forecast
    }

    fn room(&self, now: Moment, supposed: Option<Supposed<'_>>) -> Room {
        let (listed, tables, settings) =
            (self.stock.listed(), self.tables(), &self.settings.waitlist);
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
            seated: Vec::new(),
            called: Vec::new(),
        };
        let mut kinds = Vec::from_iter(listed.iter().enumerate().map(kind));
        let mut lanes = Vec::from_iter(listed.iter().map(|_| Lane::default()));
        let since = |moment: Moment| now.since(moment).0 as f64;

        let others =
            self.live_parties().filter(|&(number, _)| supposed.is_none_or(|own| own.0 != number));
        let (served, waiting): (Vec<_>, Vec<_>) = others.partition(|(_, entry)| {
            matches!(entry.state, EntryState::Offered(_) | EntryState::Seated { .. })
        });
        for (number, entry) in served {
            for (item, units) in entry.units().1 {
                let Some(kind) = index_of(item).map(|index| &mut kinds[index]) else { continue };
                kind.free = kind.free.saturating_sub(units);
                match entry.visit().seating {
                    Some((at, _)) => kind.seated.push(Party { number, units, elapsed: since(at) }),
                    None => kind.called.push(Party { number, units, elapsed: 0.0 }),
                }
            }
        }
        for (number, wants, standing) in waiting
            .iter()
            .map(|&(number, entry)| (number, &entry.party.wants, entry.standing()))
            .chain(supposed)
        {
            let elapsed = self.waitlist.get(number).map_or(0.0, |entry| since(entry.joined_at));
            lane_of(wants).map(|lane| {
                lanes[lane]
                    .parties
                    .insert(standing, Party { number, units: wants.quantity, elapsed })
            });
        }
        for lane in self.latest_parties(now).filter_map(|entry| lane_of(&entry.party.wants)) {
            lanes[lane].arrival_rate += 1.0 / LATELY.0 as f64;
        }

        let approaches = Vec::from_iter(
            self.services.calls().flatten().chain(USUAL_APPROACH).map(|span| span.0 as f64),
        );
        let no_shows = self.services.calls().filter(Option::is_none).count();
        let ongoing = waiting.iter().map(|(_, entry)| (now.since(entry.joined_at), false));
        let waits = Vec::from_iter(self.services.waits().chain(ongoing).chain(USUAL_PATIENCE));
        let squares: f64 = waits.iter().map(|(span, _)| (span.0 as f64).powi(2)).sum();
        Room {
            kinds,
            lanes,
            turnover: settings.call_delay.0 as f64
                + approaches.iter().sum::<f64>() / approaches.len() as f64,
            // A few no-shows at the start must not make it seem that nobody comes.
            no_shows: (
                no_shows as f64 / (no_shows + approaches.len() + 10) as f64,
                settings.offer_time.0 as f64,
            ),
            patience: (squares / waits.iter().filter(|&&(_, gave_up)| gave_up).count() as f64)
                .sqrt(),
        }
    }

    fn latest_parties(&self, now: Moment) -> impl Iterator<Item = &Entry> {
        let numbers = (1..self.waitlist.next_number().0).rev().take(WORK as usize);
        let latest = numbers.map_while(|number| self.waitlist.get(EntryNumber(number)));
        latest.take_while(move |entry| now.since(entry.joined_at) < LATELY)
    }
}
