//! Asks the providers about charges, because webhooks get lost. It also makes the charges, the
//! cancellations and the refunds that a crash or an outage has left undone.
//!
//! The sales say what is to do. This module only keeps when to try, so a restart loses nothing.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::sleep;
use vez_core::{ChargeIndex, ChargeState, ChargeView, HoldNumber, Moment, Span};
use vez_dispatch::{Attempt, Dispatcher, Options, Verdict};
use vez_engine::{Incarnation, SaleHandle};

use super::charges::NotUpdated;
use crate::App;

const TICK: Duration = Duration::from_millis(500);
/// The charges that wait for one method's dispatcher.
const QUEUE: usize = 256;
/// An open charge is read this often at first, and less often as it ages.
const FASTEST_POLL: Span = Span::seconds(2);
const SLOWEST_POLL: Span = Span::seconds(15);
const LONGEST_BACKOFF: Span = Span::minutes(10);
/// Charges that have ended are looked through this often, a page of holds at a time.
const SWEEP_EVERY: Span = Span::seconds(15);
const SWEEP_PAGE: usize = 1_000;
/// How long a provider takes refunds and chargebacks.
const RECHECK_PAID_FOR: Span = Span::days(180);
const RECHECK_CLOSED_FOR: Span = Span::hours(1);

type Key = (Incarnation, HoldNumber, ChargeIndex);

/// In the order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Create,
    Cancel,
    Refund(u32),
    Poll,
    /// One reading of a charge that has ended, to find a refund whose webhook was lost.
    Recheck,
}

struct Plan {
    method: String,
    purpose: Purpose,
    opened_at: Moment,
    due_at: Moment,
    tries: u32,
    is_running: bool,
    /// The provider's outages that the sale has not been told of.
    outage: Span,
}

#[derive(Default)]
struct Memory {
    plans: BTreeMap<Key, Plan>,
    /// Since when each failing method has given no answer.
    down_since: BTreeMap<String, Moment>,
}

#[derive(Clone)]
struct Watcher {
    app: App,
    memory: Arc<Mutex<Memory>>,
}

impl App {
    /// Runs until it is dropped. Of the nodes that share a store, one at a time does the work.
    pub async fn keep_watching_charges(&self) {
        let (lease, watcher) =
            (self.engine().lease("charges"), Watcher { app: self.clone(), memory: Arc::default() });
        let (mut queues, mut dispatchers) = (BTreeMap::new(), JoinSet::new());
        let mut swept_at = self.engine().now();
        loop {
            let now = self.engine().now();
            if lease.is_held() {
                watcher.plan_open_charges(now).await;
                if now.since(swept_at) >= SWEEP_EVERY {
                    watcher.plan_rechecks(std::mem::replace(&mut swept_at, now), now).await;
                }
                for (key, method) in watcher.due(now) {
                    let queue: &mpsc::Sender<Key> = queues.entry(method).or_insert_with(|| {
                        let (queue, keys) = mpsc::channel(QUEUE);
                        dispatchers.spawn(watcher.clone().dispatch(keys));
                        queue
                    });
                    if let Ok(slot) = queue.try_reserve() {
                        watcher.memory().plans.entry(key).and_modify(|plan| plan.is_running = true);
                        slot.send(key);
                    }
                }
            }
            sleep(TICK).await;
        }
    }
}

impl Watcher {
    async fn plan_open_charges(&self, now: Moment) {
        let (engine, mut open) = (self.app.engine(), BTreeMap::new());
        for sale in engine.handles(engine.pending_work().charged(true)) {
            let charges = sale.read(|sale, _| Vec::from_iter(sale.charges_to_follow())).await;
            open.extend(
                charges.into_iter().flatten().map(|charge| (key_of(&sale, &charge), charge)),
            );
        }
        let plans = &mut self.memory().plans;
        plans.retain(|key, plan| {
            plan.is_running || plan.purpose == Purpose::Recheck || open.contains_key(key)
        });
        for (key, charge) in open {
            let purpose = purpose_of(&charge, now);
            let plan = plans.entry(key).or_insert_with(|| Plan::new(&charge, purpose, now));
            if plan.purpose != purpose && !plan.is_running {
                *plan = Plan { outage: plan.outage, ..Plan::new(&charge, purpose, now) };
            }
        }
    }

    /// Plans a reading of each ended charge whose age has passed a step between `from` and `to`.
    async fn plan_rechecks(&self, from: Moment, to: Moment) {
        let engine = self.app.engine();
        for sale in engine.handles(engine.pending_work().charged(false)) {
            let mut next = Some(HoldNumber(0));
            while let Some(first) = next {
                let page = sale.read(move |sale, _| {
                    let mut holds = sale.charged_from(first);
                    let charges =
                        holds.by_ref().take(SWEEP_PAGE).flat_map(|hold| sale.charges_of(hold));
                    (
                        Vec::from_iter(charges.filter(|charge| needs_recheck(charge, from, to))),
                        holds.next(),
                    )
                });
                let charges;
                (charges, next) = page.await.unwrap_or_default();
                for charge in charges {
                    let plan = || Plan::new(&charge, Purpose::Recheck, to);
                    self.memory().plans.entry(key_of(&sale, &charge)).or_insert_with(plan);
                }
            }
        }
    }

    /// The charges to ask about now, the most urgent first, each with its method.
    fn due(&self, now: Moment) -> Vec<(Key, String)> {
        let memory = self.memory();
        let mut due = Vec::from_iter(
            memory.plans.iter().filter(|(_, plan)| !plan.is_running && plan.due_at <= now),
        );
        due.sort_by_key(|(_, plan)| (plan.purpose, plan.due_at));
        due.into_iter().map(|(&key, plan)| (key, plan.method.clone())).collect()
    }

    /// Paces one method's calls. A charge that fails is planned again, so it has one try here.
    async fn dispatch(self, keys: mpsc::Receiver<Key>) {
        let mut options = Options::default();
        (options.max_attempts, options.concurrency, options.idempotent) = (1, 32, true);
        (options.deadline, options.give_up_after) = (Duration::from_secs(10), Duration::MAX);
        let mut dispatcher = Dispatcher::new(options, keys, |&key: &Key| self.clone().attempt(key));
        while let Some(finished) = dispatcher.next().await {
            let (now, plans) = (self.app.engine().now(), &mut self.memory().plans);
            match plans.get_mut(&finished.item) {
                Some(plan) if plan.purpose != Purpose::Recheck => plan.repeat(now),
                _ => drop(plans.remove(&finished.item)),
            }
        }
    }

    async fn attempt(self, key: Key) -> Attempt<()> {
        let Some((sale, charge)) = self.charge(key).await else {
            return Attempt::new(Verdict::Rejected, ());
        };
        // After an outage the buyer gets more time, so the charge must not be cancelled yet.
        let was_cut_off = self.is_cut_off(key, &charge.method) && charge.payable_until.is_some();
        if purpose_of(&charge, self.app.engine().now()) == Purpose::Cancel
            && !was_cut_off
            && let (Some(provider), Some(id)) =
                (self.app.site().provider(&charge.method), &charge.id)
        {
            provider.cancel(id).await.ok();
        }
        match self.app.update_charge(&sale, &charge, || self.take_outage(key, &charge.method)).await
        {
            Ok(()) => Attempt::new(Verdict::Accepted, ()),
            Err(NotUpdated::Engine(_)) => Attempt::new(Verdict::Rejected, ()),
            Err(NotUpdated::Provider(error)) => {
                if matches!(
                    error.verdict,
                    Verdict::Failed | Verdict::Unreachable | Verdict::Unknown | Verdict::Throttled
                ) {
                    self.memory()
                        .down_since
                        .entry(charge.method.clone())
                        .or_insert(self.app.engine().now());
                }
                tracing::warn!(sale = sale.id(), method = charge.method, %error, "a call to a provider failed, and will be repeated");
                Attempt::new(error.verdict, ()).with_hints(*error.hints)
            }
        }
    }

    async fn charge(&self, (sale, hold, index): Key) -> Option<(SaleHandle, ChargeView)> {
        let sale = self.app.engine().sale_by_incarnation(sale)?;
        let charge = sale
            .read(move |sale, _| sale.charges_of(hold).into_iter().nth(index.into()))
            .await
            .ok()??;
        Some((sale, charge))
    }

    fn is_cut_off(&self, key: Key, method: &str) -> bool {
        let memory = self.memory();
        memory.down_since.contains_key(method)
            || memory.plans.get(&key).is_some_and(|plan| plan.outage > Span::ZERO)
    }

    /// The provider has answered. If that ends an outage, each of its open charges is owed the time.
    fn take_outage(&self, key: Key, method: &str) -> Span {
        let (now, memory) = (self.app.engine().now(), &mut *self.memory());
        let since =
            memory.down_since.remove(method).filter(|&since| now.since(since) >= FASTEST_POLL);
        if let Some(since) = since {
            for plan in memory.plans.values_mut().filter(|plan| plan.method == method) {
                plan.outage = plan.outage + now.since(since.max(plan.opened_at));
                plan.due_at = plan.due_at.min(now);
            }
        }
        memory
            .plans
            .get_mut(&key)
            .map_or(Span::ZERO, |plan| std::mem::replace(&mut plan.outage, Span::ZERO))
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().expect("no holder panics")
    }
}

impl Plan {
    /// A new charge is left to the request that opened it, for a moment.
    fn new(charge: &ChargeView, purpose: Purpose, now: Moment) -> Self {
        let is_new = matches!(purpose, Purpose::Create | Purpose::Poll);
        Self {
            method: charge.method.clone(),
            purpose,
            opened_at: charge.opened_at,
            due_at: if is_new { charge.opened_at + FASTEST_POLL } else { now },
            tries: 0,
            is_running: false,
            outage: Span::ZERO,
        }
    }

    fn repeat(&mut self, now: Moment) {
        let wait = match self.purpose {
            Purpose::Create | Purpose::Poll => {
                Span(now.since(self.opened_at).0 / 10).clamp(FASTEST_POLL, SLOWEST_POLL)
            }
            _ => Span::seconds(1 << self.tries.min(10)).min(LONGEST_BACKOFF),
        };
        (self.due_at, self.tries, self.is_running) = (now + wait, self.tries + 1, false);
    }
}

fn key_of(sale: &SaleHandle, charge: &ChargeView) -> Key {
    (sale.incarnation(), charge.hold, charge.index)
}

fn purpose_of(charge: &ChargeView, now: Moment) -> Purpose {
    match (&charge.refund, charge.state) {
        (Some(refund), _) => Purpose::Refund(refund.index),
        (None, ChargeState::Paid | ChargeState::Closed) => Purpose::Recheck,
        (None, ChargeState::Open) if charge.id.is_none() => Purpose::Create,
        (None, ChargeState::Open) if charge.payable_until.is_some_and(|until| now < until) => {
            Purpose::Poll
        }
        (None, ChargeState::Open) => Purpose::Cancel,
    }
}

/// A step is each doubling of the charge's age, and then each day.
fn needs_recheck(charge: &ChargeView, from: Moment, to: Moment) -> bool {
    let step = |at: Moment| {
        let (age, day) = (at.since(charge.opened_at).0, Span::days(1).0);
        ((age.min(day) / SWEEP_EVERY.0).checked_ilog2(), age / day)
    };
    let keep = match charge.state {
        ChargeState::Paid => RECHECK_PAID_FOR,
        ChargeState::Closed => RECHECK_CLOSED_FOR,
        ChargeState::Open => return false,
    };
    charge.id.is_some() && to.since(charge.opened_at) <= keep && step(from) != step(to)
}
