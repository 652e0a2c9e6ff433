//! The crowd: what each visitor does next, and when.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use vez_core::{
    Application, Availability, Command, Ending, EntryNumber, Event, EventBatch, HoldNumber, Moment,
    Number, Numbers, Outcome, PaymentRef, PersonId, PlaceStatus, RequestedItems, Sale, Seed,
    Settings, Source, Span, Step, Wish,
};

use super::crowd::Crowd;
use super::measurements::Measurements;

/// The opening time of a sale that has no dates: 13:00 UTC on a Monday.
const SOME_MORNING: Moment = Moment(1_803_906_000_000);

/// Tasks within this time run in one step, as a server would batch them.
const BATCH: Span = Span(50);

/// A rehearsal ends at most this long after the opening.
pub(crate) const LONGEST: Span = Span::days(7);

/// A planned action. A `u32` is the visitor's number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Arrive,
    NameWants(u32),
    GiveUp(u32),
    SeeTurn(u32),
    Hold(u32),
    StartPayment(HoldNumber),
    Pay(HoldNumber),
    Cancel(HoldNumber),
    Answer(EntryNumber),
    /// Everyone who still has the page open polls.
    Poll,
}

struct Visitor {
    joined_at: Moment,
    /// The items that the visitor would take, by their index in the settings.
    wants: (u16, Option<u16>),
    is_there: bool,
    has_had_turn: bool,
}

pub(crate) struct Play<'a, R> {
    sale: Sale,
    people: People<'a>,
    record: R,
}

struct People<'a> {
    settings: Settings,
    crowd: &'a Crowd,
    rng: Rng,
    now: Moment,
    agenda: BinaryHeap<Reverse<(Moment, Task)>>,
    /// Visitor number `n` is at index `n - 1`.
    visitors: Vec<Visitor>,
    polling: Vec<u32>,
    /// Each item is wanted in proportion to the units that it can have.
    weights: Vec<u64>,
    to_come: u32,
    measurements: Measurements,
}

impl<'a, R: FnMut(Moment, &EventBatch)> Play<'a, R> {
    pub fn new(settings: Settings, crowd: &'a Crowd, seed: u64, mut record: R) -> Self {
        let mut rng = Rng::with_seed(seed);
        let opening = settings.opens_at.unwrap_or_else(|| {
            let first_lot_end = settings
                .quotas
                .iter()
                .flat_map(|quota| &quota.lots)
                .filter_map(|lot| lot.until)
                .min();
            let dates = [settings.closes_at, settings.waitlist.draw_at, first_lot_end]
                .into_iter()
                .flatten();
            dates.map(|at| at - LONGEST).fold(SOME_MORNING, Moment::min)
        });
        let now = settings.lobby_opens_at.unwrap_or(opening);
        let (sale, events) = Sale::create(
            now,
            settings.clone(),
            Span::ZERO,
            Seed(std::array::from_fn(|_| rng.u8(..))),
        );
        record(now, &events);
        let measurements = Measurements::new(&sale, settings.waitlist.draw_at.unwrap_or(opening));
        let weights = sale
            .stats()
            .items
            .iter()
            .map(|item| u64::from(item.available + item.units.sold()).max(1))
            .collect();
        let mut people = People {
            weights,
            settings,
            crowd,
            rng,
            now,
            agenda: BinaryHeap::new(),
            visitors: Vec::new(),
            polling: Vec::new(),
            to_come: crowd.size,
            measurements,
        };
        for _ in 0..crowd.size {
            let is_early = now < opening && people.chance(0.8);
            let at = if let Some(draw_at) = people.settings.waitlist.draw_at {
                now + Span(people.rng.u64(..draw_at.since(now).0.max(1)))
            } else if is_early {
                now + Span(people.rng.u64(..opening.since(now).0))
            } else {
                opening + people.any_time(crowd.arrival)
            };
            people.agenda.push(Reverse((at, Task::Arrive)));
        }
        // Missed polls count only from the opening, so no polls are needed during the lobby.
        people.agenda.push(Reverse((opening, Task::Poll)));
        Self { sale, people, record }
    }

    pub fn run(mut self) -> Measurements {
        let end = self.people.measurements.opening + LONGEST;
        while let Some(now) = self.next_moment().filter(|&now| now < end) {
            let people = &mut self.people;
            people.measurements.pass_time(&self.sale, people.now, now);
            people.now = now;
            let mut step = self.sale.step(now);
            while let Some(&Reverse((at, task))) = people.agenda.peek()
                && at <= now
            {
                people.agenda.pop();
                people.act(&mut step, task);
            }
            let events = step.finish();
            events.iter().for_each(|event| people.react(event));
            people.measurements.observe(&self.sale, now);
            if !events.is_empty() {
                (self.record)(now, &events);
            }
        }
        self.people.measurements.finish(&self.sale, self.people.now)
    }

    /// `None` once no task is left, no turn or hold is active, and no unit is reserved.
    fn next_moment(&self) -> Option<Moment> {
        let task = self
            .people
            .agenda
            .peek()
            .map(|Reverse((at, _))| *at + Span(BATCH.0 - 1 - at.0.unsigned_abs() % BATCH.0));
        let is_settled = || {
            let stats = self.sale.stats();
            stats.active == 0
                && !self.sale.awaits_draw()
                && stats.items.iter().all(|item| item.units.reserved == 0)
        };
        let deadline = self.sale.next_deadline().filter(|_| task.is_some() || !is_settled());
        task.into_iter().chain(deadline).min().map(|at| at.max(self.people.now))
    }
}

impl People<'_> {
    fn act(&mut self, step: &mut Step, task: Task) {
        match task {
            Task::Arrive => self.arrive(step),
            Task::NameWants(number) => {
                let wants = self.wants_of(number);
                step.run(&Command::NameWants { place: Number(number), wants, quantity: 1 }, None)
                    .ok();
            }
            Task::GiveUp(number) => self.give_up(step, number),
            Task::Hold(number) => self.hold(step, number),
            Task::StartPayment(hold) => {
                let started = step.run(
                    &Command::StartPayment { hold, expires_at: None, buyer: Vec::new() },
                    None,
                );
                self.measurements.too_slow += u64::from(started.is_err());
                if started.is_ok() && self.chance(self.crowd.finish.sqrt()) {
                    self.plan(self.crowd.paying, Task::Pay(hold));
                }
                self.measurements.payments += u64::from(started.is_ok());
            }
            Task::Pay(hold) => {
                _ = step
                    .run(&Command::Confirm { hold, payment: PaymentRef(hold.0.to_string()) }, None)
            }
            Task::Cancel(hold) => {
                _ = step.run(&Command::Cancel { hold, requested: None, no_show: false }, None)
            }
            Task::Answer(entry) => self.answer(step, entry),
            Task::Poll => self.poll(step),
            Task::SeeTurn(number) => step.hear(&Numbers::from_iter([number])),
        }
    }

    fn arrive(&mut self, step: &mut Step) {
        self.to_come -= 1;
        let first = self.any_item();
        let second = Some(self.any_item()).filter(|&second| second != first && self.chance(0.3));
        let visitor = Visitor {
            joined_at: self.now,
            wants: (first, second),
            is_there: true,
            has_had_turn: false,
        };
        if !self.settings.line.enabled {
            self.visitors.push(visitor);
            return self.go_to_the_shop(step, self.visitors.len() as u32);
        }
        let Ok(Outcome::Joined(Number(number))) = step.run(&Command::join(), None) else { return };
        self.visitors.push(visitor);
        self.polling.push(number);
        let patience = self.any_time(self.crowd.patience);
        self.agenda.push(Reverse((
            self.now.max(self.measurements.opening) + patience,
            Task::GiveUp(number),
        )));
        if !self.settings.items.is_empty() && self.chance(self.crowd.name_wants) {
            let at = self.now + self.settings.line.reveal_delay + self.about(Span::seconds(5));
            self.agenda.push(Reverse((at, Task::NameWants(number))));
        }
    }

    /// Without a line, the shop holds what it can, and the others may enter the waitlist.
    fn go_to_the_shop(&mut self, step: &mut Step, number: u32) {
        let wants = self.wants_of(number);
        let holds = |id: &String| {
            step.run(
                &Command::HoldDirect {
                    requested: RequestedItems::from([(id.clone(), 1)]),
                    buyer: Vec::new(),
                },
                None,
            )
            .is_ok()
        };
        if self.settings.waitlist.draw_at.is_some()
            || self.chance(self.crowd.take_hold) && !wants.iter().any(holds)
        {
            self.maybe_enter(step, number, None);
        }
    }

    /// Visitors never press "leave". They close the page, and the sale sees that their polls stop.
    fn give_up(&mut self, step: &mut Step, number: u32) {
        let place = step.sale().place(self.now, Number(number));
        if self.visitor(number).is_there
            && matches!(place.status, PlaceStatus::Waiting | PlaceStatus::Standby)
        {
            self.visitor(number).is_there = false;
            step.hear(&Numbers::from_iter([number]));
            self.maybe_enter(step, number, Some(place.number));
        }
    }

    fn maybe_enter(&mut self, step: &mut Step, number: u32, place: Option<Number>) {
        if self.settings.waitlist.draw_at.is_some() || self.chance(self.crowd.join_waitlist) {
            let people = vec![PersonId(u128::from(number).to_be_bytes())];
            let application = Application {
                people,
                wish: Wish::any_of(self.wants_of(number), 1),
                ..Application::default()
            };
            step.run(&Command::Enter { place, application }, None).ok();
        }
    }

    fn poll(&mut self, step: &mut Step) {
        let visitors = &self.visitors;
        self.polling.retain(|&number| visitors[number as usize - 1].is_there);
        step.hear(&self.polling.iter().copied().collect());
        if step.sale().overview().availability == Availability::SoldOut {
            self.polling.clone().into_iter().for_each(|number| self.give_up(step, number));
        }
        // Poll just often enough to keep the visitors present. The rules need nothing more.
        let line = &self.settings.line;
        let every =
            Span(line.away_after.min(line.place_ttl).0 * 9 / 10).clamp(BATCH, Span::minutes(5));
        if self.to_come > 0 || !self.polling.is_empty() {
            self.agenda.push(Reverse((self.now + every, Task::Poll)));
        }
    }

    fn hold(&mut self, step: &mut Step, number: u32) {
        let (place, wants) = (Number(number), self.wants_of(number));
        if !wants.into_iter().any(|id| {
            step.run(
                &Command::Hold {
                    place,
                    requested: RequestedItems::from([(id, 1)]),
                    max_amount: None,
                },
                None,
            )
            .is_ok()
        }) {
            self.visitor(number).is_there = false;
            self.maybe_enter(step, number, Some(place));
        }
    }

    fn answer(&mut self, step: &mut Step, entry: EntryNumber) {
        let Some(offer) = step.sale().entry(self.now, entry).and_then(|entry| entry.offer) else {
            return;
        };
        if offer.accept_in.is_some() || self.chance(self.crowd.accept) {
            if let Ok(Outcome::Deferred(wait)) = step.run(
                &Command::Accept { entry, offer: offer.number, quantity: None, max_amount: None },
                None,
            ) {
                self.agenda.push(Reverse((self.now + wait, Task::Answer(entry))));
            }
        } else if self.chance(0.25) {
            step.run(&Command::Decline { entry, offer: offer.number, stay: false }, None).ok();
        }
    }

    fn react(&mut self, event: &Event) {
        match *event {
            Event::TurnGiven { place: Number(number), .. } => self.take_turn(number),
            Event::HoldMade { hold, source, .. } => {
                if let Source::Line(Number(number)) = source {
                    self.visitor(number).is_there = false;
                }
                if self.chance(self.crowd.finish.sqrt()) {
                    self.plan(self.crowd.checkout, Task::StartPayment(hold));
                }
            }
            Event::HoldSold { hold, .. } if self.chance(self.crowd.cancel) => {
                let at = self.now + Span(self.rng.u64(..Span::days(1).0));
                self.agenda.push(Reverse((at, Task::Cancel(hold))));
            }
            Event::OfferStarted { entry, until, .. } => {
                let is_long = until.since(self.now) > self.settings.waitlist.short_offer_time;
                self.measurements.long_offers +=
                    u64::from(is_long && self.measurements.sold_by[2].is_none());
                let at = self.now + self.any_time(self.crowd.answering);
                self.agenda.push(Reverse((at, Task::Answer(entry))));
            }
            Event::PlacesEnded { ref places, ending } => {
                for number in places.iter() {
                    let was_there = std::mem::take(&mut self.visitor(number).is_there);
                    self.measurements.shut_out += u64::from(was_there && ending == Ending::Closed);
                }
                self.measurements.unused_turns +=
                    if ending == Ending::TurnOver { places.len() as u64 } else { 0 };
            }
            Event::EntriesDrawn { draw } => self.measurements.drawn = Some(draw.last.0),
            Event::LotChanged { lot } => {
                let began =
                    self.settings.quotas[usize::from(lot.quota.0)].lots.get(usize::from(lot.index));
                self.measurements.lots.extend(
                    began.map(|lot| (lot.name.clone(), self.now.since(self.measurements.opening))),
                );
            }
            Event::TurnUnseen { .. } => self.measurements.unused_turns += 1,
            Event::RefundRequired { .. } => self.measurements.refunds += 1,
            Event::OfferMade { quiet_until: Some(_), .. }
                if self.measurements.sold_by[2].is_none() =>
            {
                self.measurements.quiet_offers += 1
            }
            _ => {}
        }
    }

    fn take_turn(&mut self, number: u32) {
        let (now, opening) = (self.now, self.measurements.opening);
        let visitor = self.visitor(number);
        let (is_there, waited) = (visitor.is_there, now.since(visitor.joined_at.max(opening)));
        if !std::mem::replace(&mut visitor.has_had_turn, true) && is_there {
            self.measurements.waits.push(waited);
        }
        self.measurements.turns_for_nobody += u64::from(!is_there);
        self.agenda.extend(is_there.then_some(Reverse((now + BATCH, Task::SeeTurn(number)))));
        if is_there && !self.settings.items.is_empty() && self.chance(self.crowd.take_hold) {
            self.plan(self.crowd.choosing, Task::Hold(number));
        }
    }

    fn visitor(&mut self, number: u32) -> &mut Visitor {
        &mut self.visitors[number as usize - 1]
    }

    fn wants_of(&self, number: u32) -> Vec<String> {
        let (first, second) = self.visitors[number as usize - 1].wants;
        let items = [first]
            .into_iter()
            .chain(second)
            .filter_map(|item| self.settings.items.get(usize::from(item)));
        items.map(|item| item.id.clone()).collect()
    }

    fn any_item(&mut self) -> u16 {
        let stocks = self.weights.iter().copied();
        let mut unit = self.rng.u64(..stocks.clone().sum::<u64>().max(1));
        stocks
            .take_while(|&stock| unit.checked_sub(stock).map(|rest| unit = rest).is_some())
            .count() as u16
    }

    fn plan(&mut self, mean: Span, task: Task) {
        let at = self.now + self.about(mean);
        self.agenda.push(Reverse((at, task)));
    }

    fn chance(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    /// A random time with an exponential distribution, for things that can happen at any moment.
    fn any_time(&mut self, mean: Span) -> Span {
        Span((-(1.0 - self.rng.f64()).ln() * mean.0 as f64) as u64)
    }

    /// A task's duration: the sum of four exponentials, so one in twenty is about twice the mean.
    fn about(&mut self, mean: Span) -> Span {
        (0..4).map(|_| self.any_time(Span(mean.0 / 4))).fold(Span::ZERO, |sum, part| sum + part)
    }
}
