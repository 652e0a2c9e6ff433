//! One sale's task: gather requests, catch up, step, store, answer.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use minicbor::bytes::ByteArray;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout, timeout_at};
use tracing::Instrument;
use vez_core::{Channel, Command, Event, EventBatch, Moment, Outcome, Refusal, Sale, Seed, Span};
use vez_store::{Appended, Batch, Lock};

use crate::EngineError;
use crate::aside::aside_if;
use crate::handle::{Request, Work};
use crate::heartbeat::{Heartbeat, TOLERANCE_MS};
use crate::lanes::Lanes;
use crate::load::{Fault, Journal, Loaded, Reached};
use crate::pending_polls::PendingPolls;
use crate::pending_work::SaleWork;
use crate::random_bytes;
use crate::registry::Registry;
use crate::snapshots::Snapshots;

/// Bounds how long the first request of a batch waits for the last.
const MAX_BATCH: usize = 1_024;

/// After a fault, the sale refuses requests for this long before it tries the store again.
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// Deadlines use the wall clock, which may be changed while the task sleeps.
const LONGEST_SLEEP: Span = Span::seconds(30);

/// The time of a step, and the result of each of its requests.
type Answers = (Moment, Vec<Result<Outcome, Refusal>>);

pub(crate) struct Task {
    journal: Journal,
    heartbeat: Arc<Heartbeat>,
    registry: Arc<Registry>,
    posted: SaleWork,
    /// The channels from `PendingWork` that the sale in memory last adopted.
    channels: Option<Arc<[Channel]>>,
    inbox: mpsc::Receiver<Request>,
    lanes: Arc<Lanes>,
    pending_polls: PendingPolls,
    snapshots: Snapshots,
    /// The furthest head of the journal that this node has seen.
    seen: Option<Reached>,
    /// The last error that was logged, so that an outage is logged only once.
    trouble: Option<String>,
    /// When appends began to fail. The heartbeat is a small write, so it may still succeed.
    failing_since: Option<Moment>,
    stopping: bool,
}

impl Task {
    pub fn new(
        journal: Journal,
        heartbeat: Arc<Heartbeat>,
        registry: Arc<Registry>,
        inbox: mpsc::Receiver<Request>,
        lanes: Arc<Lanes>,
    ) -> Self {
        Self {
            journal,
            heartbeat,
            registry,
            posted: SaleWork::default(),
            channels: None,
            inbox,
            lanes,
            pending_polls: PendingPolls::default(),
            snapshots: Snapshots::default(),
            seen: None,
            trouble: None,
            failing_since: None,
            stopping: false,
        }
    }

    /// Whenever the sale in memory may be ahead of the store, it is dropped and loaded again. That
    /// also resolves a failed append: the batch is either in the journal or not.
    pub async fn run(mut self, mut state: Result<Box<Loaded>, Fault>) {
        let sale = self.journal.entry.incarnation;
        loop {
            let fault = match state {
                Ok(loaded) => self.serve(loaded).await.err(),
                Err(fault) => Some(fault),
            };
            self.registry.pending_work.post(sale, &mut self.posted, SaleWork::default());
            self.channels = None;
            match fault {
                Some(Fault::Deleted) => self.retire(),
                Some(Fault::JournalChanged) | None => {}
                Some(fault) => self.refuse_requests(fault).await,
            }
            if self.stopping {
                return self.snapshots.finish().await;
            }
            // Boxed, so that thousands of idle tasks do not each reserve memory for this future.
            state = Box::pin(self.reload()).await;
        }
    }

    /// Nothing is loaded while the store cannot even record a heartbeat.
    async fn reload(&mut self) -> Result<Box<Loaded>, Fault> {
        if let Some(seen) = self.seen {
            self.journal.require_head_exists(seen).await?;
        }
        self.heartbeat.check().await?;
        let loaded = self.journal.load().await?;
        if let Some(seen) = self.seen {
            self.journal.require_head_exists(seen).await?;
        }
        if self.seen.is_some_and(|seen| seen.recovered_at != loaded.at.recovered_at) {
            self.registry.pending_work.announce_recovery();
        }
        Ok(Box::new(loaded))
    }

    async fn serve(&mut self, mut loaded: Box<Loaded>) -> Result<(), Fault> {
        let (sale, mut requests) = (self.journal.entry.incarnation, Vec::new());
        self.seen = Some(loaded.at);
        self.registry.listings.update(sale, &loaded.sale);
        while !(self.stopping && requests.is_empty()) {
            self.registry.pending_work.post(sale, &mut self.posted, SaleWork::of(&loaded.sale));
            // After a fault, retry without waiting for a request, or the sale would stay down.
            if requests.is_empty() && (self.trouble.is_none() || !self.inbox.is_empty()) {
                self.gather(&loaded.sale, &mut requests).await;
            }
            self.note_stop(&requests);
            let span = tracing::debug_span!(
                "step",
                sale = self.journal.entry.id,
                requests = requests.len()
            );
            let committed =
                Box::pin(self.commit(&mut loaded, &mut requests).instrument(span)).await;
            self.seen = Some(loaded.at);
            match committed {
                Ok(answers) => self.answer(&loaded, answers, &mut requests)?,
                Err(fault) => {
                    if matches!(fault, Fault::Deleted) {
                        self.retire();
                    }
                    requests
                        .drain(..)
                        .for_each(|request| (request.reply)(Err(fault.clone().into())));
                    let Fault::Unreachable(_) = fault else { return Err(fault) };
                    self.refuse_requests(fault).await;
                }
            }
            // A snapshot is only a cache, so it may not use the reserve.
            if self.registry.room.is_left() {
                self.snapshots.take_if_due(&self.journal, &mut loaded).await;
            }
        }
        Ok(())
    }

    /// Waits for requests, or for the sale's next deadline.
    async fn gather(&mut self, sale: &Sale, requests: &mut Vec<Request>) {
        loop {
            let sleep = self.inbox.is_empty().then(|| self.next_deadline(sale)).flatten();
            let sleep = sleep.map(|deadline| deadline.since(Moment(self.journal.store.now())));
            let arrival = self.inbox.recv_many(requests, MAX_BATCH);
            let arrived = match sleep {
                Some(Span::ZERO) => return,
                Some(span) => {
                    timeout(Duration::from_millis(span.min(LONGEST_SLEEP).0), arrival).await.ok()
                }
                None => Some(arrival.await),
            };
            if let Some(count) = arrived {
                // An empty result without a timeout means that every handle was dropped.
                self.stopping |= count == 0;
                let_ready_tasks_run().await;
                return self.take_arrivals(requests);
            }
        }
    }

    fn take_arrivals(&mut self, requests: &mut Vec<Request>) {
        let room = MAX_BATCH - requests.len();
        requests.extend(std::iter::from_fn(|| self.inbox.try_recv().ok()).take(room));
    }

    fn note_stop(&mut self, requests: &[Request]) {
        self.stopping |= requests.iter().any(|request| matches!(request.work, Work::Stop));
    }

    fn next_deadline(&self, sale: &Sale) -> Option<Moment> {
        sale.next_deadline().into_iter().chain(self.pending_polls.due()).min()
    }

    /// On a shared store, reads cost one round trip, and only a step that may write takes the lock.
    async fn commit(
        &mut self,
        loaded: &mut Loaded,
        requests: &mut Vec<Request>,
    ) -> Result<Answers, Fault> {
        let (mut lock, came_before_reading) = (Lock::default(), requests.len());
        if self.journal.store.is_shared() {
            let is_due =
                self.next_deadline(&loaded.sale).is_some_and(|at| at.0 <= self.journal.store.now());
            if !is_due && !requests.iter().any(|request| matches!(request.work, Work::Run(..))) {
                self.journal.catch_up(loaded, false).await?.release().await?;
                let (now, downtime) = self.time(&loaded.sale).await?;
                self.pending_polls.note(&loaded.sale, now, requests, self.stopping);
                if !self.has_tasks_due(&loaded.sale, now, downtime) {
                    return Ok((
                        now,
                        requests.iter().map(|request| look(&loaded.sale, &request.work)).collect(),
                    ));
                }
            }
            lock = self.journal.catch_up(loaded, true).await?;
            // Requests that arrived during the wait for the lock can share this batch.
            self.take_arrivals(requests);
            self.note_stop(requests);
        } else if requests.iter().any(|request| matches!(request.work, Work::Follow)) {
            self.journal.catch_up(loaded, false).await?.release().await?;
        }
        let (now, downtime) = self.time(&loaded.sale).await?;
        let is_long = loaded.sale.may_draw_at(now)
            || requests.iter().any(|request| {
                matches!(&request.work, Work::Run(command, ..) if command.may_take_long())
            });
        let step = || guard(|| self.step(&mut loaded.sale, now, downtime, requests));
        let (events, mut outcomes) = aside_if(is_long, step)?;
        if events.is_empty() {
            self.failing_since = None;
            lock.release().await?;
            // No write proved that the lock still held, so late requests wait for the next read.
            outcomes.truncate(came_before_reading);
            return Ok((now, outcomes));
        }
        let Journal { store, entry } = &self.journal;
        let mut bytes = events.to_bytes();
        // Random bytes, or two nodes could build equal batches and both think theirs was stored.
        if store.is_shared() {
            minicbor::encode(ByteArray::from(random_bytes::<8>()), &mut bytes)
                .expect("writing to a vector cannot fail");
        }
        let batch = Batch::after(loaded.at.head, now.0, bytes);
        match store
            .append(lock, entry.incarnation, &batch, loaded.sale.expires_at().map(|at| at.0))
            .await
        {
            Ok(Appended::Stored) => {
                loaded.at.head = batch.head();
                loaded.backlog.add(&events);
                tracing::debug!(batch = loaded.at.head.position, events = events.len(), "stored");
                log_alerts(&entry.id, &loaded.sale, &events);
                self.failing_since = None;
                Ok((now, outcomes))
            }
            Ok(Appended::Refused) => {
                tracing::warn!(
                    sale = entry.id,
                    "a batch came too late and was refused; the sale is read again"
                );
                Err(Fault::JournalChanged)
            }
            Err(error) => {
                self.failing_since.get_or_insert(now);
                Err(Fault::MustReload(error.into()))
            }
        }
    }

    async fn time(&self, sale: &Sale) -> Result<(Moment, Span), Fault> {
        let (now, downtime) = self.heartbeat.read().await?;
        Ok((now.max(sale.last_event_at()), downtime))
    }

    /// Whether a step with no commands would have events.
    fn has_tasks_due(&self, sale: &Sale, now: Moment, downtime: Span) -> bool {
        self.next_deadline(sale).is_some_and(|at| at <= now)
            || !sale.has_accounted_for(downtime)
            || self.new_channels().is_some_and(|channels| !sale.uses(&channels))
    }

    fn new_channels(&self) -> Option<Arc<[Channel]>> {
        Some(self.registry.pending_work.channels())
            .filter(|new| self.channels.as_ref().is_none_or(|old| !Arc::ptr_eq(old, new)))
    }

    fn step(
        &mut self,
        sale: &mut Sale,
        now: Moment,
        downtime: Span,
        requests: &[Request],
    ) -> (EventBatch, Vec<Result<Outcome, Refusal>>) {
        self.pending_polls.note(sale, now, requests, self.stopping);
        let mut step = sale.step_in(self.journal.store.format(), now);
        step.account_for(downtime);
        step.note_room_in_store(self.registry.room.is_left());
        if let Some(since) = self.failing_since.filter(|&since| now.0 - since.0 > TOLERANCE_MS) {
            step.extend_deadlines_since(since);
        }
        self.pending_polls.record_if_due(now, &mut step);
        if let Some(channels) = self.new_channels() {
            let command = Command::UseChannels { channels: channels.to_vec() };
            step.run(&command, None).expect("channels are never refused");
            self.channels = Some(channels);
        }
        let outcomes = requests.iter().map(|request| match &request.work {
            Work::Run(command, key, caller) => {
                step.act_as(caller.actor);
                step.pay_for_messages(caller.pays_for_messages);
                if let Some((entry, version)) = caller.link {
                    step.sale().require_link(entry, version)?;
                }
                match caller.holder {
                    Some(holder) => step.run_as(holder, command, *key),
                    None => step.run(command, *key),
                }
            }
            work => look(step.sale(), work),
        });
        let outcomes = outcomes.collect();
        step.reseed_if_needed(|| Seed(random_bytes()));
        (step.finish(), outcomes)
    }

    fn answer(
        &mut self,
        loaded: &Loaded,
        (now, outcomes): Answers,
        requests: &mut Vec<Request>,
    ) -> Result<(), Fault> {
        let (entry, sale) = (&self.journal.entry, &loaded.sale);
        if self.trouble.take().is_some() {
            self.registry.listings.set_fault(entry.incarnation, None);
            tracing::info!(sale = entry.id, "the sale is served again");
        }
        // Adopt channels only once, so that nodes with different files do not undo each other.
        self.channels =
            self.new_channels().filter(|channels| sale.uses(channels)).or(self.channels.take());
        guard(|| {
            self.registry.listings.update(entry.incarnation, sale);
            self.lanes.update(sale);
            for (request, outcome) in requests.drain(..outcomes.len()).zip(outcomes) {
                (request.reply)(
                    outcome.map(|outcome| (sale, now, outcome, loaded.at.head)).map_err(Into::into),
                );
            }
        })
    }

    /// Answers every request with `fault` for a while. A halted sale waits for a journal change.
    async fn refuse_requests(&mut self, fault: Fault) {
        let (entry, mut may_retry) =
            (&self.journal.entry, !matches!(fault, Fault::Halted(_) | Fault::Unreadable(_)));
        self.registry.listings.set_fault(entry.incarnation, Some(&fault));
        let (error, until) = (EngineError::from(fault), Instant::now() + RETRY_AFTER);

        if self.trouble.replace(error.to_string()) != self.trouble {
            tracing::error!(sale = entry.id, %error, "the sale cannot be served");
        }
        while !(self.stopping || may_retry && Instant::now() >= until) {
            let arrival = self.inbox.recv();
            match if may_retry { timeout_at(until, arrival).await } else { Ok(arrival.await) } {
                Ok(Some(Request { work: Work::Stop, .. }) | None) => self.stopping = true,
                Ok(Some(request)) => {
                    may_retry |= matches!(request.work, Work::Follow);
                    (request.reply)(Err(error.clone()));
                }
                Err(_) => {}
            }
        }
    }

    fn retire(&mut self) {
        self.registry.remove(&self.journal.entry);
        self.stopping = true;
    }
}

/// The runtime runs a woken task next, which would make a step of each request. This goes to the back
/// of its queue instead. Tokio's own `yield_now` comes back after at most 61 other tasks.
async fn let_ready_tasks_run() {
    let mut has_waited = false;
    poll_fn(|context| match std::mem::replace(&mut has_waited, true) {
        true => Poll::Ready(()),
        false => {
            context.waker().wake_by_ref();
            Poll::Pending
        }
    })
    .await
}

fn log_alerts(id: &str, sale: &Sale, events: &[Event]) {
    for event in events {
        match *event {
            Event::AlertRaised { alert } => {
                let alert = sale.alert(alert);
                tracing::warn!(
                    sale = id,
                    alert = alert.code,
                    setting = alert.setting,
                    "{}",
                    alert.advice
                );
            }
            Event::AlertCleared { alert } => {
                tracing::info!(sale = id, alert = sale.alert(alert).code, "the alert has cleared")
            }
            _ => {}
        }
    }
}

/// The outcome of work that changes nothing.
fn look(sale: &Sale, work: &Work) -> Result<Outcome, Refusal> {
    match work {
        Work::Poll(holder, _) => sale.require_holder(*holder).map(|()| Outcome::Sale),
        _ => Ok(Outcome::Sale),
    }
}

/// Catches a panic, so that only this sale stops and is replayed. Other sales continue.
fn guard<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Fault::MustReload(EngineError::Interrupted))
}
