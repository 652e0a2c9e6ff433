//! Plays evenings of a sale with reusable items. How the guests behave is assumed.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use vez_core::{
    Application, Command, DaySummary, EntryNumber, Event, EventBatch, HostStep, Moment, Outcome,
    PartyStatus, Sale, Seed, Settings, Span, Wish,
};

/// The most parties in one evening.
pub const MAX_PARTIES: u32 = 2_000;

/// Friday, 15 January 2027, at 18:00 UTC.
const FIRST_OPENING: Moment = Moment(1_800_036_000_000);

/// Parties come over this time, and most of them in the middle of it.
const LENGTH: Span = Span::hours(4);

/// Out of 100 parties, how many have one person, two people, and so on.
const SIZES: [u32; 6] = [5, 45, 15, 20, 8, 7];

/// The standard deviation of the logarithm of a stay. Nine in ten stays are then from 0.6 to 1.6
/// times the median.
const SPREAD: f64 = 0.3;

/// The median time after which a party walks away.
const PATIENCE: Span = Span::minutes(75);

const NO_SHOWS: f64 = 0.05;
const LATE: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Evenings {
    pub count: u32,
    /// In each evening.
    pub parties: u32,
    /// The real median stay, as a multiple of the `use_time` that the operator gave.
    pub real_stay: f64,
}

#[derive(Debug)]
pub struct Evening {
    pub summary: DaySummary,
    /// The position that a party had when it joined, by that time.
    pub positions: BTreeMap<Moment, u32>,
}

/// One evening in which the operator's durations are right.
pub fn rehearse(
    settings: Settings,
    parties: u32,
    seed: u64,
    record: impl FnMut(Moment, &EventBatch),
) -> DaySummary {
    play(settings, Evenings { count: 1, parties, real_stay: 1.0 }, seed, record).remove(0).summary
}

/// `record` is given each batch of the journal. The same `seed` always gives the same result.
pub fn play(
    settings: Settings,
    evenings: Evenings,
    seed: u64,
    mut record: impl FnMut(Moment, &EventBatch),
) -> Vec<Evening> {
    let Settings { time_zone, bots, .. } = Settings::default();
    let settings =
        Settings { hours: None, opens_at: None, closes_at: None, time_zone, bots, ..settings };
    let (sale, events) = Sale::create(FIRST_OPENING, settings, Span::ZERO, Seed([0; 32]));
    record(FIRST_OPENING, &events);
    let (agenda, positions) = Default::default();
    let mut room = Room {
        sale,
        now: FIRST_OPENING,
        rng: Rng::with_seed(seed),
        evenings,
        agenda,
        positions,
        record,
    };
    (0..evenings.count).map(|day| room.evening(FIRST_OPENING + Span::days(day.into()))).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Act {
    Come(u32),
    WalkAway(EntryNumber),
    BeCalled(EntryNumber),
    ShowUp(EntryNumber),
    Go(EntryNumber),
}

struct Room<R> {
    sale: Sale,
    now: Moment,
    rng: Rng,
    evenings: Evenings,
    agenda: BTreeSet<(Moment, Act)>,
    positions: BTreeMap<Moment, u32>,
    record: R,
}

impl<R: FnMut(Moment, &EventBatch)> Room<R> {
    fn evening(&mut self, opening: Moment) -> Evening {
        for party in 0..self.evenings.parties {
            let share = (self.rng.f64() + self.rng.f64()) / 2.0;
            self.agenda.insert((opening + scaled(LENGTH, share), Act::Come(party)));
        }
        while let Some(&(at, act)) = self.agenda.first() {
            let deadline = self.sale.next_deadline().filter(|&deadline| deadline < at);
            self.now = self.now.max(deadline.unwrap_or(at));
            if deadline.is_some() {
                self.run(None);
            } else {
                self.agenda.pop_first();
                self.act(act);
            }
        }
        let summary = self.sale.day_summary(self.now, None).unwrap_or_default();
        Evening { summary, positions: std::mem::take(&mut self.positions) }
    }

    fn act(&mut self, act: Act) {
        let host = |entry, step| Some(Command::Host { entry, step, item: None });
        match act {
            Act::Come(_) => self.come(),
            Act::WalkAway(entry) if self.status(entry) == Some(PartyStatus::Waiting) => {
                _ = self.run(host(entry, HostStep::Leave))
            }
            Act::BeCalled(entry) if self.status(entry) == Some(PartyStatus::ToCall) => {
                self.run(host(entry, HostStep::Call));
                let (fate, walk) = (self.rng.f64(), Span::seconds(self.rng.u64(20..240)));
                if fate < LATE {
                    self.run(Some(Command::SetLate { entry, late: true }));
                } else if fate >= LATE + NO_SHOWS {
                    self.agenda.insert((self.now + walk, Act::ShowUp(entry)));
                }
            }
            Act::ShowUp(entry) if self.run(host(entry, HostStep::Seat)).is_some() => {
                let stay = self.stay(entry);
                self.agenda.insert((self.now + stay, Act::Go(entry)));
            }
            Act::Go(entry) => _ = self.run(host(entry, HostStep::Free)),
            Act::WalkAway(_) | Act::BeCalled(_) | Act::ShowUp(_) => {}
        }
    }

    fn come(&mut self) {
        let (settings, drawn) = (self.sale.settings(), self.rng.u32(0..100));
        let size = (1..)
            .zip(0..SIZES.len())
            .find(|&(_, last)| drawn < SIZES[..=last].iter().sum())
            .map_or(1, |(size, _)| size);
        let item = self.rng.choice(&settings.items).map(|item| item.id.clone());
        let wish = Wish::Party { size: size.min(self.sale.overview().largest_party), item };
        let application = Application { wish, ..Application::default() };
        let Some(Outcome::Entered(entry)) = self.run(Some(Command::EnterFor { application }))
        else {
            return;
        };
        self.positions.extend(
            self.sale.entry(self.now, entry).and_then(|view| Some((self.now, view.position?))),
        );
        let patience = self.about(PATIENCE, 0.5);
        self.agenda.insert((self.now + patience, Act::WalkAway(entry)));
    }

    fn stay(&mut self, entry: EntryNumber) -> Span {
        let settings = self.sale.overview().settings;
        let item = self.sale.entry(self.now, entry).and_then(|view| view.party?.item);
        let given = item
            .and_then(|item| settings.item(&item.id)?.use_time)
            .unwrap_or(vez_core::DEFAULT_USE_TIME);
        self.about(scaled(given, self.evenings.real_stay), SPREAD)
    }

    /// A log-normal time with this median.
    fn about(&mut self, median: Span, spread: f64) -> Span {
        let normal = (0..12).map(|_| self.rng.f64()).sum::<f64>() - 6.0;
        scaled(median, (spread * normal).exp())
    }

    fn status(&self, entry: EntryNumber) -> Option<PartyStatus> {
        Some(self.sale.entry(self.now, entry)?.party?.status)
    }

    fn run(&mut self, command: Option<Command>) -> Option<Outcome> {
        let mut step = self.sale.step(self.now);
        let outcome = command.and_then(|command| step.run(&command, None).ok());
        let events = step.finish();
        for event in events.iter() {
            if let Event::OfferSent { entry, .. } = *event {
                self.agenda.insert((self.now, Act::BeCalled(entry)));
            }
        }
        if !events.is_empty() {
            (self.record)(self.now, &events);
        }
        outcome
    }
}

fn scaled(span: Span, factor: f64) -> Span {
    Span((span.0 as f64 * factor) as u64)
}

/// The median error of the quotes, and that of a guess of position times a constant, each as a share
/// of the real wait. The constant is the whole number of minutes that would have done best.
pub fn errors(evenings: &[Evening]) -> (f64, f64, Span) {
    let waits = evenings.iter().flat_map(|evening| {
        evening
            .summary
            .waits
            .iter()
            .map(|wait| (*wait, evening.positions.get(&wait.joined_at).copied().unwrap_or(1)))
    });
    let waits = Vec::from_iter(waits);
    let median_error = |guess: &dyn Fn(Span, u32) -> u64| {
        let error = |&(wait, position): &(vez_core::Wait, u32)| {
            guess(wait.quoted, position).abs_diff(wait.waited.0) as f64
                / wait.waited.0.max(1) as f64
        };
        let mut errors = Vec::from_iter(waits.iter().map(error));
        errors.sort_by(f64::total_cmp);
        errors.get(errors.len() / 2).copied().unwrap_or(0.0)
    };
    let guesses = (1..=30)
        .map(Span::minutes)
        .map(|each| (median_error(&|_, position| each.0 * u64::from(position)), each));
    let (by_position, each) =
        guesses.min_by(|one, other| one.0.total_cmp(&other.0)).expect("there are constants");
    (median_error(&|quoted, _| quoted.0), by_position, each)
}

/// A restaurant with 24 tables and 82 seats, for tests and measurements.
pub fn restaurant() -> Settings {
    let table = |(seats, stock, minutes): (u32, u32, u64)| vez_core::ItemSettings {
        id: seats.to_string(),
        name: seats.to_string(),
        stock: Some(stock),
        reusable: true,
        seats: Some(seats),
        use_time: Some(Span::minutes(minutes)),
        ..Default::default()
    };
    let mut settings = Settings {
        items: [(2, 11, 60), (4, 9, 75), (6, 4, 90)].map(table).into(),
        ..Settings::default()
    };
    (settings.line.enabled, settings.waitlist.offer_time, settings.waitlist.max_skips) =
        (false, Span::minutes(5), 0);
    settings
}
