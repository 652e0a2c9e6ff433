//! One batch of work on a sale, at one instant.

use vez_journal::{
    Actor, Alert, Event, EventBatch, FORMAT, Format, IdempotencyKey, Moment, Numbers, Outcome,
    Seed, Settings, Shared, Span,
};

use crate::Command;
use crate::Holder;
use crate::Refusal;
use crate::Sale;
use crate::limits::{KEYS_PER_VISITOR, MAX_KEYS, MAX_TASKS_PER_STEP, SPARE_KEYS};

/// Decides and applies commands and due tasks, and collects their events for the journal.
///
/// The sale is ahead of the store until those events are stored. Do not reveal any result of a step
/// before then, not even a refusal.
#[derive(Debug)]
#[must_use = "a step's events must reach the journal"]
pub struct Step<'a> {
    sale: &'a mut Sale,
    now: Moment,
    events: EventBatch,
    actor: Actor,
    tasks_left: usize,
    /// How many events there were when no task was due. Only another event can change that.
    settled: Option<usize>,
    /// Whether the last command was a newcomer's join.
    is_in_rush: bool,
    may_pay_for_messages: bool,
    store_has_room: bool,
    /// Whether a draw was still to come when the step began.
    awaited_draw: bool,
}

impl Sale {
    /// Whether a command with this key would be answered as a repeat.
    pub fn remembers(&self, key: Option<IdempotencyKey>) -> bool {
        key.is_some_and(|key| self.keys.find(&key).is_some())
    }

    /// Whether there are far more keys than honest visitors use. Otherwise one visitor could fill the
    /// journal with new keys, for requests that change nothing.
    fn has_excess_keys(&self) -> bool {
        let visitors = self.line.in_memory() + self.waitlist.in_memory();
        self.keys.len() as u64 >= SPARE_KEYS + KEYS_PER_VISITOR * visitors
    }

    /// A new sale, and the first events of its journal. `downtime` is the store's total so far, and
    /// `secret` must be random.
    pub fn create(
        now: Moment,
        settings: Settings,
        downtime: Span,
        secret: Seed,
    ) -> (Self, EventBatch) {
        Self::create_in(FORMAT, Actor::System, now, settings, downtime, secret)
            .expect("the newest format has every setting")
    }

    /// Like [`Self::create`], for a store that has `format`.
    pub fn create_in(
        format: Format,
        actor: Actor,
        now: Moment,
        settings: Settings,
        downtime: Span,
        secret: Seed,
    ) -> Result<(Self, EventBatch), Refusal> {
        let created = Event::Created { settings: Shared::new(settings), downtime, secret };
        if !created.exists_in(format) {
            return Err(Refusal::NotUpgraded);
        }
        let mut sale = Self::begin(now, &created).expect("that event begins a sale");
        let mut step = sale.step_in(format, now);
        step.events.push(actor, created);
        let events = step.finish();
        Ok((sale, events))
    }

    /// Starts a step at `now`, or at the last event's time if the clock has gone back.
    pub fn step(&mut self, now: Moment) -> Step<'_> {
        self.step_in(FORMAT, now)
    }

    /// Like [`Self::step`], for a store that has `format`. Makes no event of a newer format.
    pub fn step_in(&mut self, format: Format, now: Moment) -> Step<'_> {
        let (now, events) = (now.max(self.last_event_at()), EventBatch::new(format));
        let mut step = Step {
            awaited_draw: self.awaits_draw(),
            sale: self,
            now,
            events,
            actor: Actor::System,
            tasks_left: MAX_TASKS_PER_STEP,
            settled: None,
            is_in_rush: false,
            may_pay_for_messages: true,
            store_has_room: true,
        };
        step.record(step.sale.recovery_downtime(now));
        step
    }
}

impl Step<'_> {
    /// Records the store's total downtime. Call this first, so that an outage expires nothing.
    pub fn account_for(&mut self, downtime: Span) {
        self.record(self.sale.outage(self.now, downtime));
    }

    /// Extends the deadlines by the time `since` this sale, and only this one, became unavailable.
    pub fn extend_deadlines_since(&mut self, since: Moment) {
        let (gap, downtime) =
            (self.now.since(since.max(self.sale.last_event_at())), self.sale.schedule.downtime);
        self.record((gap > Span::ZERO).then_some(Event::Outage { gap, downtime }));
    }

    /// Records polls. Call this before commands, so that these places do not count as silent.
    pub fn hear(&mut self, places: &Numbers) {
        self.record(self.sale.hear(places));
    }

    /// Like [`Self::hear`], for places that need not be heard from again for `rest`.
    pub fn let_rest(&mut self, places: &Numbers, rest: Span) {
        self.record(self.sale.let_rest(places, self.now + rest));
    }

    /// Sets the actor of the commands that follow.
    pub fn act_as(&mut self, actor: Actor) {
        self.actor = actor;
    }

    /// With `false`, the messages that the following commands cause fail if they cost money.
    pub fn pay_for_messages(&mut self, allowed: bool) {
        self.may_pay_for_messages = allowed;
    }

    /// With `false`, visitors get no new place or entry, so that those who have one can finish.
    pub fn note_room_in_store(&mut self, has_room: bool) {
        self.store_has_room = has_room;
        self.record(self.sale.set_alert(Alert::StoreNearlyFull, false).filter(|_| has_room));
    }

    /// Carries out a command, unless its `key` shows that this was done before.
    pub fn run(
        &mut self,
        command: &Command,
        key: Option<IdempotencyKey>,
    ) -> Result<Outcome, Refusal> {
        if let Some(key) = &key {
            match self.sale.keys.find(key) {
                Some(used) if used.key == *key => return Ok(used.outcome),
                Some(_) => return Err(Refusal::KeyReused),
                None if command.is_from_visitor() && self.sale.keys.len() >= MAX_KEYS => {
                    return Err(Refusal::limit(
                        "the number of idempotency keys in memory",
                        MAX_KEYS as u64,
                    ));
                }
                None => {}
            }
        }
        // Tasks that are due must already use the new channels.
        if !matches!(command, Command::UseChannels { .. }) {
            if !self.only_joins_wait_for(command) {
                self.run_due_tasks();
            }
            self.settle_deadlines_of(command);
        }
        let (outcome, events) = self.sale.decide(self.now, command)?;
        if !events.iter().all(|event| event.exists_in(self.events.format())) {
            return Err(Refusal::NotUpgraded);
        }
        let is_newcomer = matches!(outcome, Outcome::Joined(_) | Outcome::Entered(_));
        if is_newcomer && command.is_from_visitor() && !self.store_has_room {
            self.record_if_supported(Vec::from_iter(
                self.sale.set_alert(Alert::StoreNearlyFull, true),
            ));
            return Err(Refusal::StoreNearlyFull);
        }
        // The caller treats these outcomes as refusals, so a repeat is decided again.
        let is_final = !matches!(outcome, Outcome::AlreadyEntered(_) | Outcome::Deferred(_));
        let is_visitors = self.actor == Actor::Visitor || command.is_from_visitor();
        let is_kept = !(events.is_empty() && is_visitors && self.sale.has_excess_keys());
        let key_used =
            key.filter(|_| is_final && is_kept).map(|key| Event::KeyUsed { key, outcome });
        let first_notice = self.sale.outbox.next_number();
        self.record_by(self.actor, events);
        self.record_by(self.actor, key_used);
        if !self.may_pay_for_messages {
            self.record(self.sale.withhold_paid_notices(first_notice));
        }
        Ok(outcome)
    }

    /// Like [`Self::run`], for a visitor who sends the token of a place.
    pub fn run_as(
        &mut self,
        holder: Holder,
        command: &Command,
        key: Option<IdempotencyKey>,
    ) -> Result<Outcome, Refusal> {
        // A repeated move has an old token, but must still get its first answer.
        let is_repeat = matches!(command, Command::Move { .. }) && self.sale.remembers(key);
        if !is_repeat {
            self.sale.require_holder(holder)?;
        }
        self.run(command, key)
    }

    /// Continues from a journal that may have lost its last events. See [`Event::Recovered`].
    pub fn recover(&mut self, downtime: Span) {
        self.record_by(Actor::Operator, self.sale.recovery(self.now, downtime));
    }

    pub fn sale(&self) -> &Sale {
        self.sale
    }

    /// Runs the tasks that are due, and returns all the events of the step.
    pub fn finish(mut self) -> EventBatch {
        self.run_due_tasks();
        if !self.events.is_empty() || self.sale.next_alert_at().is_some_and(|at| at <= self.now) {
            self.record_if_supported(self.sale.alert_changes(self.now));
        }
        self.events
    }

    /// Call this after the commands. If they planned a draw, it gets a new secret, because exports
    /// are allowed while no draw is planned.
    pub fn reseed_if_needed(&mut self, random: impl FnOnce() -> Seed) {
        if !self.awaited_draw && self.sale.awaits_draw() {
            self.record_if_supported(vec![Event::Reseeded { secret: random() }]);
        }
    }

    /// A join does not depend on what other joins have caused, so a rush of them is settled once.
    fn only_joins_wait_for(&mut self, command: &Command) -> bool {
        let follows_a_join = self.is_in_rush;
        self.is_in_rush = matches!(command, Command::Join { current: None, .. });
        follows_a_join && self.is_in_rush
    }

    fn run_due_tasks(&mut self) {
        while self.tasks_left > 0 && self.settled != Some(self.events.len()) {
            let Some(events) = self.sale.due(self.now, self.tasks_left) else {
                self.settled = Some(self.events.len());
                break;
            };
            self.tasks_left =
                self.tasks_left.saturating_sub(events.iter().map(Event::weight).sum());
            self.record(events);
        }
    }

    /// Tasks can run late, so this first applies the deadlines that the command depends on.
    fn settle_deadlines_of(&mut self, command: &Command) {
        let phase = self.sale.phase_at(self.now);
        self.record((phase != self.sale.schedule.phase).then_some(Event::PhaseChanged { phase }));
        self.record(self.sale.lot_changes(self.now));
        self.record(
            self.sale
                .raffle_due_at()
                .filter(|&at| at <= self.now)
                .map(|_| self.sale.draw_entries()),
        );

        let time = self.sale.time(self.now);
        let place = command.place().and_then(|number| Some((number, self.sale.line.get(number)?)));
        let turn_over =
            place.filter(|(_, place)| place.turn().is_some_and(|turn| turn.until <= time));
        let turn_over = turn_over.map(|(number, _)| self.sale.end_turn(number));
        let entry =
            command.entry().and_then(|number| Some((number, self.sale.waitlist.get(number)?)));
        let run_out =
            entry.filter(|(_, entry)| entry.deadline().is_some_and(|until| until <= time));
        let run_out =
            run_out.map(|(number, _)| self.sale.run_out(self.now, number)).unwrap_or_default();
        let hold = command.hold().or_else(|| place?.1.hold()).or_else(|| entry?.1.hold());
        let deadline = hold.and_then(|hold| self.sale.holds.get(hold)?.deadline());
        self.record(turn_over);
        self.record(run_out);
        if let Some(hold) = hold.filter(|_| deadline.is_some_and(|deadline| deadline <= time)) {
            self.record(self.sale.lapse(time, hold));
        }
    }

    fn record(&mut self, events: impl IntoIterator<Item = Event>) {
        self.record_by(Actor::System, events);
    }

    /// Leaves out the events that an older node, which still shares the store, could not read.
    fn record_if_supported(&mut self, mut events: Vec<Event>) {
        events.retain(|event| event.exists_in(self.events.format()));
        self.record(events);
    }

    /// Applies each event and adds it to the batch, followed by its follow-ups and its notices.
    fn record_by(&mut self, actor: Actor, events: impl IntoIterator<Item = Event>) {
        for event in events {
            // What is applied must be what is stored, or a replay would differ.
            let event = event.fit_to(self.events.format());
            let (follow_ups, news) = (self.sale.follow_ups_of(&event), self.sale.news_in(&event));
            self.sale.apply(self.now, &event);
            self.events.push(actor, event);
            self.record(follow_ups);
            for news in news {
                self.record(self.sale.owe(news));
            }
        }
    }
}
