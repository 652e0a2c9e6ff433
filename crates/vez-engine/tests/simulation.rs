//! Three engines over one store that fails at random, in virtual time. `SEEDS` sets how many runs.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use fastrand::Rng;
use tokio::sync::OwnedMutexGuard;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use vez_core::*;
use vez_engine::Engine;
use vez_store::backend::{self, Changes, HeldLock, Journals, Page};
use vez_store::{Appended, Batch, Head, Incarnation, SaleEntry, Store, StoreError};

const STOCK: u32 = 25;
const VISITORS: u8 = 60;

/// One node's connection to the journals, with random faults.
#[derive(Clone)]
struct Faulty {
    journals: Arc<dyn Journals>,
    lock: Arc<tokio::sync::Mutex<()>>,
    rng: Arc<Mutex<Rng>>,
    is_dead: Arc<AtomicBool>,
    checks_head: bool,
}

impl Faulty {
    /// Simulates the network: usually fast, sometimes slower than a lock lasts, or lost.
    async fn travel(&self) -> backend::Result<()> {
        let (roll, ms) = self.rng.lock().map(|mut rng| (rng.u8(..100), rng.u64(..20))).unwrap();
        sleep(Duration::from_millis(if roll < 2 { ms * 200 } else { ms })).await;
        if roll >= 97 || self.is_dead.load(Ordering::SeqCst) {
            Err(StoreError::failed("lost"))
        } else {
            Ok(())
        }
    }

    async fn call<T>(&self, work: impl Future<Output = backend::Result<T>>) -> backend::Result<T> {
        self.travel().await?;
        let result = work.await;
        self.travel().await.and(result)
    }

    /// Simulates a broken store that appends without checking the head.
    async fn append_blindly(&self, sale: Incarnation, batch: &Batch) -> backend::Result<Appended> {
        if self.journals.append(sale, std::slice::from_ref(batch), None).await? == Appended::Refused
        {
            let end = self.journals.read(sale, i64::MAX).await?.sale.unwrap();
            let head = Head { position: end.position, hash: end.hash.try_into().unwrap() };
            return self
                .journals
                .append(sale, &[Batch::after(head, batch.at(), batch.events().to_vec())], None)
                .await;
        }
        Ok(Appended::Stored)
    }
}

#[async_trait]
impl Journals for Faulty {
    fn is_shared(&self) -> bool {
        true
    }

    async fn changes(&self, cursor: Option<&str>) -> backend::Result<Changes> {
        self.call(self.journals.changes(cursor)).await
    }

    async fn create(&self, sale: &SaleEntry, first: &Batch) -> backend::Result<Appended> {
        self.call(self.journals.create(sale, first)).await
    }

    async fn append(
        &self,
        sale: Incarnation,
        batches: &[Batch],
        _: Option<i64>,
    ) -> backend::Result<Appended> {
        match self.checks_head {
            true => self.call(self.journals.append(sale, batches, None)).await,
            false => self.call(self.append_blindly(sale, &batches[0])).await,
        }
    }

    async fn read(&self, sale: Incarnation, after: i64) -> backend::Result<Page> {
        self.call(self.journals.read(sale, after)).await
    }

    async fn lock(
        &self,
        sale: Incarnation,
        after: i64,
    ) -> backend::Result<(Page, Option<Box<dyn HeldLock>>)> {
        let guard =
            timeout(Duration::from_millis(1_500), self.lock.clone().lock_owned()).await.ok();
        Ok((
            self.read(sale, after).await?,
            Some(Box::new(Locked { node: self.clone(), sale, _guard: guard })),
        ))
    }

    async fn halt(&self, sale: &SaleEntry, reason: &str, recovered_at: i64) -> backend::Result<()> {
        self.call(self.journals.halt(sale, reason, recovered_at)).await
    }

    async fn recover(&self, sale: Incarnation, batch: &Batch) -> backend::Result<Appended> {
        self.call(self.journals.recover(sale, batch)).await
    }

    async fn delete(&self, sale: Incarnation) -> backend::Result<()> {
        self.call(self.journals.delete(sale)).await
    }

    async fn uncleared(&self) -> backend::Result<Vec<Incarnation>> {
        self.call(self.journals.uncleared()).await
    }

    async fn drop_batches(&self, sale: Incarnation, through: i64) -> backend::Result<bool> {
        self.call(self.journals.drop_batches(sale, through)).await
    }

    async fn clear(&self, sale: Incarnation) -> backend::Result<bool> {
        self.call(self.journals.clear(sale)).await
    }
}

struct Locked {
    node: Faulty,
    sale: Incarnation,
    _guard: Option<OwnedMutexGuard<()>>,
}

#[async_trait]
impl HeldLock for Locked {
    async fn append(self: Box<Self>, batch: &Batch, _: Option<i64>) -> backend::Result<Appended> {
        self.node.append(self.sale, std::slice::from_ref(batch), None).await
    }

    async fn release(self: Box<Self>) -> backend::Result<()> {
        self.node.travel().await
    }
}

struct Cluster {
    store: Store,
    lock: Arc<tokio::sync::Mutex<()>>,
    rng: Arc<Mutex<Rng>>,
    checks_head: bool,
    nodes: Mutex<Vec<(Engine, Arc<AtomicBool>)>>,
}

impl Cluster {
    async fn start_node(&self) {
        let is_dead = Arc::new(AtomicBool::new(false));
        let (lock, rng, checks_head) = (self.lock.clone(), self.rng.clone(), self.checks_head);
        let store = self.store.clone().with_journals(|journals| {
            Arc::new(Faulty { journals, lock, rng, is_dead: is_dead.clone(), checks_head })
        });
        loop {
            if let Ok(engine) = Engine::start(store.clone(), Arc::default()).await {
                return self.nodes.lock().unwrap().push((engine, is_dead));
            }
        }
    }

    async fn crash_node(&self) {
        let (engine, is_dead) = self.nodes.lock().unwrap().remove(0);
        is_dead.store(true, Ordering::SeqCst);
        engine.stop().await;
    }

    fn any_node(&self) -> Engine {
        let nodes = self.nodes.lock().unwrap();
        nodes[self.rng.lock().unwrap().usize(..nodes.len())].0.clone()
    }

    /// Asks one node after another until one answers. `None` means a refusal or a halt.
    async fn ask(&self, command: Command, key: Option<IdempotencyKey>) -> Option<Outcome> {
        loop {
            if let Some(sale) = self.any_node().sale("drop") {
                match sale.run(command.clone(), key, |_, _, outcome| outcome).await {
                    Ok(outcome) => return Some(outcome),
                    Err(
                        vez_engine::EngineError::Refused(_) | vez_engine::EngineError::Halted(_),
                    ) => return None,
                    Err(_) => {}
                }
            }
            sleep(Duration::from_millis(100)).await;
        }
    }

    /// Returns the place's number, and the payment if the visitor bought.
    async fn visit(&self, visitor: u8) -> Result<(Number, Option<PaymentRef>), String> {
        let key = IdempotencyKey { key: [visitor; 16], request: [1; 8] };
        let Some(Outcome::Joined(place)) = self.ask(Command::join(), Some(key)).await else {
            return Err("a join was refused".into());
        };
        let mut last = u32::MAX;
        for _ in 0..40 {
            sleep(Duration::from_millis(500)).await;
            let Some(sale) = self.any_node().sale("drop") else { continue };
            let Ok((view, _)) = sale.poll(Holder { number: place, device: 0 }).await else {
                continue;
            };
            let position = view.position.unwrap_or(0);
            if position > std::mem::replace(&mut last, position) {
                return Err(format!("the position of {place:?} rose"));
            }
            let order = RequestedItems::from([("42".to_owned(), 1)]);
            if view.status == PlaceStatus::Choosing
                && let Some(Outcome::Held(hold) | Outcome::Hold(hold)) = self
                    .ask(Command::Hold { place, requested: order, max_amount: None }, None)
                    .await
                && !visitor.is_multiple_of(5)
            {
                let payment = PaymentRef(format!("pix {visitor}"));
                let result =
                    self.ask(Command::Confirm { hold, payment: payment.clone() }, None).await;
                return Ok((
                    place,
                    (result == Some(Outcome::Confirmed(hold, Confirmation::Sold)))
                        .then_some(payment),
                ));
            }
        }
        Ok((place, None))
    }

    async fn journal(&self) -> Vec<(Moment, Vec<u8>)> {
        let sale = self.store.sales().await.unwrap().remove(0);
        let (mut head, mut events) = (Head::start(&sale.id, sale.incarnation), Vec::new());
        loop {
            let batches = self.store.read_after(sale.incarnation, head).await.unwrap().batches;
            let Some(last) = batches.last() else { return events };
            head = last.head();
            events
                .extend(batches.iter().map(|batch| (Moment(batch.at()), batch.events().to_vec())));
        }
    }
}

/// Returns how many units were sold.
async fn run(seed: u64, checks_head: bool) -> Result<usize, String> {
    let began = Instant::now();
    let store = Store::in_memory()
        .unwrap()
        .with_clock(move || 1_800_000_000_000 + began.elapsed().as_millis() as i64);
    let rng = Arc::new(Mutex::new(Rng::with_seed(seed)));
    let cluster = Arc::new(Cluster {
        store,
        lock: Arc::default(),
        rng,
        checks_head,
        nodes: Mutex::default(),
    });
    for _ in 0..3 {
        cluster.start_node().await;
    }
    let mut settings = Settings::default();
    settings.items.push(ItemSettings {
        id: "42".into(),
        name: "42".into(),
        stock: Some(STOCK),
        sold: 0,
        ..ItemSettings::default()
    });
    (settings.line.reveal_delay, settings.line.max_active, settings.checkout.hold_time) =
        (Span::ZERO, 10, Span::seconds(4));
    while cluster
        .any_node()
        .put("drop".into(), settings.clone(), vez_core::Actor::Operator)
        .await
        .is_err()
    {}

    let mut visits = JoinSet::new();
    for visitor in 0..VISITORS {
        let own = cluster.clone();
        visits.spawn(async move { own.visit(visitor).await });
        sleep(Duration::from_millis(150)).await;
        if visitor % 20 == 19 {
            cluster.start_node().await;
            cluster.crash_node().await;
        }
    }
    let told = visits.join_all().await;
    for _ in 0..3 {
        cluster.crash_node().await;
    }
    compare(told, &cluster.journal().await)
}

fn compare(
    told: Vec<Result<(Number, Option<PaymentRef>), String>>,
    journal: &[(Moment, Vec<u8>)],
) -> Result<usize, String> {
    let numbers = Vec::from_iter(told.iter().flatten().map(|(number, _)| number));
    if BTreeSet::from_iter(&numbers).len() < numbers.len() {
        return Err("a number was given twice".into());
    }
    let paid = Vec::from_iter(
        told.into_iter()
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .filter_map(|(_, payment)| payment),
    );
    let count = |wanted: &dyn Fn(&Event) -> bool| {
        journal
            .iter()
            .flat_map(|(_, bytes)| EventBatch::from_bytes(bytes).unwrap())
            .filter(wanted)
            .count()
    };
    if count(&|event| matches!(event, Event::Joined { .. })) != usize::from(VISITORS) {
        return Err("a join was lost or repeated".into());
    }
    let is_stored_once = |told| {
        count(&|event| matches!(event, Event::HoldSold { payment, .. } if payment == told)) == 1
    };
    if paid.len() > STOCK as usize || !paid.iter().all(is_stored_once) {
        return Err("a sale was lost, repeated or one too many".into());
    }
    vez_sim::audit(journal).map(|_| paid.len()).map_err(|violation| format!("{violation:?}"))
}

#[tokio::test(start_paused = true)]
async fn what_visitors_were_told_is_what_the_journal_says() {
    for seed in 0..std::env::var("SEEDS").map_or(12, |seeds| seeds.parse().unwrap()) {
        let sold = run(seed, true).await.unwrap_or_else(|why| panic!("seed {seed}: {why}"));
        assert!(sold > 0, "seed {seed} sold nothing");
    }
}

#[tokio::test(start_paused = true)]
async fn without_the_conditional_append_it_is_not() {
    for seed in 0..50 {
        if run(seed, false).await.is_err_and(|why| why == "a number was given twice") {
            return;
        }
    }
    panic!("the simulation cannot see the fault that it is there to find");
}
