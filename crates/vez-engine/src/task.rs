//! One sale's task: gather requests, step, store, answer.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};
use vez_core::{
    Channel, Command, Event, HEARING_DELAY, Hearing, Holder, Moment, Numbers, Outcome, Refusal,
    Sale, Span,
};
use vez_store::{Appended, Batch, SaleEntry, Store};

use crate::EngineError;
use crate::board::{Board, Posting};
use crate::handle::{Request, Work};
use crate::load::{Loaded, load};
use crate::pulse::Pulse;
use crate::snapshots::Snapshots;

/// Bounds how long the first request of a batch waits for the last.
const MAX_BATCH: usize = 1_024;

/// After a fault, the sale turns requests away for this long before it tries the store again.
const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Deadlines are on the wall clock, which can be set while the task sleeps.
const LONGEST_SLEEP: Span = Span::seconds(30);

pub(crate) struct Task {
    entry: SaleEntry,
    store: Store,
    pulse: Arc<Pulse>,
    board: Arc<Board>,
    posted: Posting,
    /// The board's channels, as the sale in memory last took them up.
    channels: Option<Arc<[Channel]>>,
    inbox: mpsc::Receiver<Request>,
    unheard: Unheard,
    snapshots: Snapshots,
    stopping: bool,
}

/// Polls that have not been journalled yet.
#[derive(Default)]
struct Unheard {
    places: Numbers,
    due: Option<Moment>,
}

impl Task {
    pub fn new(
        entry: SaleEntry,
        store: Store,
        pulse: Arc<Pulse>,
        board: Arc<Board>,
        inbox: mpsc::Receiver<Request>,
    ) -> Self {
        Self {
            entry,
            store,
            pulse,
            board,
            posted: Posting::default(),
            channels: None,
            inbox,
            unheard: Unheard::default(),
            snapshots: Snapshots::default(),
            stopping: false,
        }
    }

    /// After any fault, memory may be ahead of the store, so it is thrown away and rebuilt. That
    /// also settles the fate of an append that failed: it is in the journal or it is not.
    pub async fn run(mut self, mut state: Result<Loaded, EngineError>) {
        loop {
            self.board.listings.set_down(self.entry.incarnation, state.is_err());
            let fault = match state {
                Ok(loaded) => self.serve(loaded).await.err(),
                Err(fault) => Some(fault),
            };
            self.board.post(self.entry.incarnation, &mut self.posted, Posting::default());
            self.channels = None;
            if let Some(fault) = fault {
                self.board.listings.set_down(self.entry.incarnation, true);
                tracing::error!(sale = self.entry.id, error = %fault, "the sale cannot be served");
                self.turn_away(&fault).await;
            }
            if self.stopping {
                return self.snapshots.finish().await;
            }
            state = self.reload().await;
        }
    }

    /// Nothing is loaded while the store cannot even record a heartbeat.
    async fn reload(&self) -> Result<Loaded, EngineError> {
        self.pulse.beat().await?;
        load(&self.store, &self.entry).await
    }

    async fn serve(&mut self, mut loaded: Loaded) -> Result<(), EngineError> {
        let mut requests = Vec::new();
        self.board.listings.update(self.entry.incarnation, &loaded.sale);
        while !self.stopping {
            self.board.post(self.entry.incarnation, &mut self.posted, Posting::of(&loaded.sale));
            self.gather(&loaded.sale, &mut requests).await;
            self.stopping |= requests.iter().any(|request| matches!(request.work, Work::Stop));
            match self.commit(&mut loaded, &mut requests).await {
                Ok((now, outcomes)) => guard(|| {
                    self.board.listings.update(self.entry.incarnation, &loaded.sale);
                    for (request, outcome) in requests.drain(..).zip(outcomes) {
                        (request.reply)(
                            outcome.map(|outcome| (&loaded.sale, now, outcome)).map_err(Into::into),
                        );
                    }
                })?,
                Err(fault) => {
                    requests.drain(..).for_each(|request| (request.reply)(Err(fault.clone())));
                    return Err(fault);
                }
            }
            self.snapshots.take_if_due(&self.store, &self.entry, &mut loaded).await;
        }
        Ok(())
    }

    /// Waits for requests, or for the sale's next deadline.
    async fn gather(&mut self, sale: &Sale, requests: &mut Vec<Request>) {
        let sleep = if self.inbox.is_empty() {
            let deadline = sale.next_deadline().into_iter().chain(self.unheard.due).min();
            deadline.map(|deadline| deadline.since(Moment(self.store.now())).min(LONGEST_SLEEP))
        } else {
            None
        };
        let arrival = self.inbox.recv_many(requests, MAX_BATCH);
        let arrived = match sleep {
            Some(Span::ZERO) => None,
            Some(span) => timeout(Duration::from_millis(span.0), arrival).await.ok(),
            None => Some(arrival.await),
        };
        // No request and no timeout means that every handle is gone.
        self.stopping |= arrived == Some(0);
    }

    /// Decides the requests and stores their events. Gives the time of the step, and the outcomes.
    async fn commit(
        &mut self,
        loaded: &mut Loaded,
        requests: &mut [Request],
    ) -> Result<(Moment, Vec<Result<Outcome, Refusal>>), EngineError> {
        let (now, downtime) = self.pulse.read().await?;
        let now = now.max(loaded.sale.last_event_at());
        let channels = Some(self.board.channels())
            .filter(|new| self.channels.as_ref().is_none_or(|old| !Arc::ptr_eq(old, new)));
        let (events, outcomes) = guard(|| {
            let heard = self.unheard.note(&loaded.sale, now, requests, self.stopping);
            let mut step = loaded.sale.step(now);
            step.account_for(downtime);
            step.hear(&heard);
            if let Some(channels) = channels {
                let command = Command::UseChannels { channels: channels.to_vec() };
                step.run(&command, None).expect("channels are never refused");
                self.channels = Some(channels);
            }
            let outcomes = requests.iter().map(|request| match &request.work {
                Work::Run(command, key, None) => step.run(command, *key),
                Work::Run(command, key, Some(holder)) => step.run_as(*holder, command, *key),
                Work::Poll(holder) => step.require_holder(*holder).map(|()| Outcome::Sale),
                Work::Read | Work::Stop => Ok(Outcome::Sale),
            });
            let outcomes = outcomes.collect();
            (step.finish(), outcomes)
        })?;
        if !events.is_empty() {
            let batch = Batch::after(loaded.head, now.0, Event::encode_all(&events));
            loaded.head = batch.head();
            loaded.backlog.add(&events);
            if self.store.append(self.entry.incarnation, batch).await? == Appended::Refused {
                return Err(EngineError::Interrupted);
            }
        }
        Ok((now, outcomes))
    }

    /// Answers every request with `fault`: for a while, or for good if the sale is halted.
    async fn turn_away(&mut self, fault: &EngineError) {
        let retry_at =
            (!matches!(fault, EngineError::Halted(_))).then(|| Instant::now() + RETRY_AFTER);
        while !self.stopping && retry_at.is_none_or(|at| Instant::now() < at) {
            match timeout(RETRY_AFTER, self.inbox.recv()).await {
                Ok(Some(Request { work: Work::Stop, .. }) | None) => self.stopping = true,
                Ok(Some(request)) => (request.reply)(Err(fault.clone())),
                Err(_) => {}
            }
        }
    }
}

impl Unheard {
    /// Adds the polls among `requests`, and gives all that are waiting if it is time to store them.
    fn note(
        &mut self,
        sale: &Sale,
        now: Moment,
        requests: &[Request],
        last_chance: bool,
    ) -> Numbers {
        for request in requests {
            let Work::Poll(Holder { number: place, .. }) = request.work else { continue };
            let due = match sale.hearing(now, place) {
                Hearing::Never => continue,
                Hearing::Soon => now + HEARING_DELAY,
                Hearing::Now => now,
            };
            self.places.insert(place.0);
            self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
        }
        if last_chance || self.due.is_some_and(|due| due <= now) {
            mem::take(self).places
        } else {
            Numbers::default()
        }
    }
}

/// A broken invariant stops this one sale, which is then replayed; the others go on.
fn guard<T>(work: impl FnOnce() -> T) -> Result<T, EngineError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| EngineError::Interrupted)
}
