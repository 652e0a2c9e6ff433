//! One run: the clock, the sale, its stored journal, and the steps between them.

use std::collections::BTreeMap;

use fastrand::Rng;
use vez_core::{
    Command, EntryNumber, Event, EventBatch, IdempotencyKey, ItemIndex, ItemQuantity, ItemView,
    LotId, Moment, Number, Numbers, Outcome, QuotaIndex, Sale, Seed, Shared, Span,
};

use crate::checks::{Checks, Violation};
use crate::{actors, scenario};

const START: Moment = Moment(1_800_000_000_000);

/// A fault put into a run on purpose, to show that the checks can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planted {
    /// The sale gets units that are not in the journal.
    Oversell,
    /// The last in line is given a turn.
    QueueJump,
    /// The last entry on the waitlist is given an offer.
    OfferJump,
    /// A crash loses a step whose replies had gone out.
    LostWrite,
    /// The sale stops giving turns, with no event in the journal to explain it.
    IdleUnit,
    /// The sale's quotas are larger than the journal says.
    WiderQuota,
    /// The sale charges the last lot's prices, with no event to end the earlier lots.
    SkippedLot,
    /// The sale draws its raffle with another seed than the journal's.
    RiggedDraw,
}

/// What happened in a run that kept the promises.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub crashes: u32,
    /// How often each kind of event was stored.
    pub events: BTreeMap<String, u64>,
}

/// Plays `steps` steps. The same seed always gives the same run.
pub fn run(seed: u64, steps: u32, planted: Option<Planted>) -> Result<Report, Violation> {
    let mut world = World::new(seed)?;
    // Lots turn and raffles are drawn early in a run.
    let first = |fault| {
        if matches!(fault, Planted::SkippedLot | Planted::RiggedDraw) { 0 } else { steps / 4 }
    };
    for step in 0..steps {
        // The operator's next resume would fix an idle sale, so plant that fault at every step.
        let is_due = |&fault: &Planted| {
            step == first(fault) || (fault == Planted::IdleUnit && step > steps / 4)
        };
        if let Some(fault) = planted.filter(is_due) {
            world.plant(fault)?;
        }
        world.step(planted == Some(Planted::LostWrite), planted.is_none())?;
    }
    world.check_replay()?;
    world.check_audit()?;
    Ok(world.report)
}

/// A reply that reached its caller, with the request that would repeat it.
struct Acknowledged {
    command: Command,
    key: IdempotencyKey,
    outcome: Outcome,
}

struct World {
    rng: Rng,
    now: Moment,
    downtime: Span,
    sale: Sale,
    journal: Vec<(Moment, Vec<u8>)>,
    /// The latest snapshot, and how many batches it covers.
    snapshot: Option<(Vec<u8>, usize)>,
    checks: Checks,
    /// The visitors who still poll.
    awake: Vec<Number>,
    joined: u32,
    holds: u32,
    entries: u32,
    acknowledged: Vec<Acknowledged>,
    report: Report,
}

impl World {
    fn new(seed: u64) -> Result<Self, Violation> {
        let mut rng = Rng::with_seed(seed);
        let mut settings = scenario::settings(&mut rng, START);
        scenario::vary(&mut rng, seed, START, &mut settings);
        let (sale, events) = Sale::create(START, settings, Span::ZERO, scenario::secret(seed));
        let mut world = Self {
            rng,
            now: START,
            downtime: Span::ZERO,
            sale,
            journal: Vec::new(),
            snapshot: None,
            checks: Checks::new(),
            awake: Vec::new(),
            joined: 0,
            holds: 0,
            entries: 0,
            acknowledged: Vec::new(),
            report: Report::default(),
        };
        world.store(&events)?;
        Ok(world)
    }

    fn step(&mut self, reply_before_storing: bool, may_crash: bool) -> Result<(), Violation> {
        let next = self.now + Span(self.rng.u64(..3_000));
        self.now =
            self.sale.next_deadline().map_or(next, |deadline| deadline.clamp(self.now, next));
        let (polls, commands) = self.requests();

        let mut step = self.sale.step(self.now);
        step.account_for(self.downtime);
        step.hear(&polls);
        let mut replies = Vec::new();
        for command in commands {
            let key = IdempotencyKey { key: self.rng.u128(..).to_be_bytes(), request: [1; 8] };
            match step.run(&command, Some(key)) {
                Err(_) | Ok(Outcome::AlreadyEntered(_) | Outcome::Deferred(_)) => {}
                Ok(outcome) => replies.push(Acknowledged { command, key, outcome }),
            }
        }
        let events = step.finish();

        if (may_crash || reply_before_storing) && self.rng.u8(..100) == 0 {
            if reply_before_storing {
                self.acknowledged.extend(replies);
            }
            return self.crash();
        }
        self.store(&events)?;
        replies.into_iter().for_each(|reply| self.acknowledge(reply));
        if self.rng.u8(..150) == 0 {
            self.snapshot = Some((self.sale.snapshot().into_bytes(), self.journal.len()));
        }
        self.checks.compare(&self.sale, self.now)
    }

    /// The polls and commands that arrive for one step.
    fn requests(&mut self) -> (Numbers, Vec<Command>) {
        let (rng, sale, now) = (&mut self.rng, &self.sale, self.now);
        self.awake.retain(|&place| rng.u8(..150) > 0 && sale.place(now, place).status.is_live());
        if self.joined > 0 && rng.u8(..10) == 0 {
            self.awake.push(Number(rng.u32(1..=self.joined)));
        }
        let polling: Vec<Number> =
            self.awake.iter().copied().filter(|_| rng.u8(..4) == 0).collect();
        let mut commands: Vec<Command> =
            polling.iter().filter_map(|&place| actors::visitor(rng, sale, now, place)).collect();
        let arrivals = if rng.u8(..100) == 0 { 15 } else { usize::from(rng.u8(..10) == 0) };
        commands.extend((0..arrivals).map(|_| actors::join(rng)));
        if rng.u8(..4) == 0 {
            commands.push(actors::shop(rng, sale, now, self.holds));
        }
        if rng.u8(..25) == 0 {
            commands.push(actors::operator(rng, sale));
        }
        if rng.u8(..20) == 0 {
            commands.push(actors::applicant(rng, sale));
        }
        for entry in (1..=self.entries).map(EntryNumber) {
            commands.extend(
                (rng.u8(..20) == 0).then(|| actors::entrant(rng, sale, now, entry)).flatten(),
            );
        }
        commands.extend(actors::sender(rng, sale));
        rng.shuffle(&mut commands);
        (polling.iter().map(|place| place.0).collect(), commands)
    }

    fn acknowledge(&mut self, reply: Acknowledged) {
        match reply.outcome {
            Outcome::Joined(place) => {
                self.joined = place.0;
                self.awake.push(place);
            }
            Outcome::Held(hold) => self.holds = hold.0,
            Outcome::Entered(entry) => self.entries = entry.0,
            Outcome::Counted(count) => self.entries += count,
            _ => {}
        }
        self.acknowledged.push(reply);
    }

    fn store(&mut self, events: &EventBatch) -> Result<(), Violation> {
        self.journal.push((self.now, events.to_bytes()));
        for event in events.iter() {
            let kind = format!("{event:?}").chars().take_while(char::is_ascii_alphabetic).collect();
            *self.report.events.entry(kind).or_default() += 1;
            self.checks.enter(self.now, event)?;
        }
        Ok(())
    }

    /// Loses everything that was not stored, restarts after a while, and retries every acknowledged
    /// request. Each must get its old answer and change nothing.
    fn crash(&mut self) -> Result<(), Violation> {
        self.report.crashes += 1;
        self.sale = self.load(self.snapshot.as_ref());
        let mut retried = self.sale.clone();
        for Acknowledged { command, key, outcome } in &self.acknowledged {
            if retried.step(self.now).run(command, Some(*key)) != Ok(*outcome)
                || retried.last_event_at() != self.sale.last_event_at()
            {
                return Err(Violation::Lost(format!("{command:?} was answered with {outcome:?}")));
            }
        }
        let gap = Span::seconds(scenario::pick(&mut self.rng, [0, 6, 600]));
        (self.now, self.downtime) = (self.now + gap, self.downtime + gap);
        Ok(())
    }

    fn load(&self, snapshot: Option<&(Vec<u8>, usize)>) -> Sale {
        let mut sale = snapshot.map(|(bytes, _)| Sale::restore(bytes).expect("a snapshot decodes"));
        for (at, bytes) in &self.journal[snapshot.map_or(0, |(_, batches)| *batches)..] {
            for event in EventBatch::from_bytes(bytes).expect("a batch decodes") {
                match &mut sale {
                    Some(sale) => sale.apply(*at, &event),
                    None => sale = Sale::begin(*at, &event),
                }
            }
        }
        sale.expect("the journal begins a sale")
    }

    fn check_replay(&self) -> Result<(), Violation> {
        let fresh = (self.sale.snapshot().into_bytes(), self.journal.len());
        for (name, snapshot) in [
            ("the journal", None),
            ("an old snapshot", self.snapshot.as_ref()),
            ("a new snapshot", Some(&fresh)),
        ] {
            if self.load(snapshot) != self.sale {
                return Err(Violation::Diverged(format!(
                    "starting from {name} gives another sale"
                )));
            }
        }
        Ok(())
    }

    /// Checks that the auditor finds no problem, and ends with the same unit counts as the sale.
    fn check_audit(&self) -> Result<(), Violation> {
        if self.checks.only_oversells {
            return Ok(());
        }
        let counted = crate::export::audit(&self.journal)?
            .items
            .into_iter()
            .map(|item| [item.stock, item.reserved, item.held, item.sold]);
        let shown = self.sale.stats().items.into_iter().map(|ItemView { units, .. }| {
            [units.stock, units.reserved, units.held, units.sold()].map(i64::from)
        });
        counted
            .eq(shown)
            .then_some(())
            .ok_or_else(|| Violation::Audited("its units are not the sale's".to_owned()))
    }

    fn plant(&mut self, fault: Planted) -> Result<(), Violation> {
        match fault {
            Planted::Oversell => {
                self.sale.apply(
                    self.now,
                    &Event::Restocked { amount: ItemQuantity { item: ItemIndex(0), quantity: 50 } },
                );
                self.checks.look_only_for_oversells();
            }
            Planted::QueueJump => {
                let event = Event::TurnGiven {
                    place: Number(self.joined),
                    until: self.now + Span::seconds(9),
                    reserved: None,
                };
                self.sale.apply(self.now, &event);
                self.store(&vec![event].into())?;
            }
            Planted::OfferJump => {
                let waiting = self
                    .sale
                    .entries_behind(self.now, None)
                    .filter(|entry| entry.position.is_some());
                let last = waiting.last().expect("someone is on the waitlist");
                let item =
                    ItemIndex(last.wants[0].id.parse().expect("items are named by their index"));
                let amount = ItemQuantity { item, quantity: last.quantity };
                self.store(
                    &vec![
                        Event::Restocked { amount },
                        Event::OfferMade {
                            entry: last.number,
                            amount,
                            quiet_until: None,
                            more: None,
                        },
                    ]
                    .into(),
                )?;
            }
            Planted::IdleUnit => self.sale.apply(self.now, &Event::Paused),
            Planted::WiderQuota => {
                let mut settings = self.sale.settings();
                settings.quotas.iter_mut().for_each(|quota| quota.size += 50);
                self.sale.apply(self.now, &Event::Configured { settings: Shared::new(settings) });
                self.checks.look_only_for_oversells();
            }
            Planted::SkippedLot => self.sale.apply(
                self.now,
                &Event::LotChanged { lot: LotId { quota: QuotaIndex(0), index: 2 } },
            ),
            Planted::RiggedDraw => {
                self.sale.apply(self.now, &Event::Reseeded { secret: Seed([9; 32]) })
            }
            Planted::LostWrite => {}
        }
        Ok(())
    }
}
