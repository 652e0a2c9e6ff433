//! The engine over a real database file, with a clock that can jump.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use tokio::task::JoinSet;
use vez_core::*;
use vez_engine::{Engine, EngineError, FileOrigin, Occasion, SaleHandle};
use vez_store::Store;

const JOIN: Command = Command::join();

struct Bench {
    folder: tempfile::TempDir,
    clock: Arc<AtomicI64>,
    store: Store,
    engine: Engine,
}

fn settings(stock: u32) -> Settings {
    let mut settings = Settings::default();
    settings.items.push(ItemSettings {
        id: "42".into(),
        name: "42".into(),
        stock: Some(stock),
        sold: 0,
        ..ItemSettings::default()
    });
    settings
}

fn file(sales: &[(&str, u32)]) -> BTreeMap<String, Settings> {
    sales.iter().map(|&(id, stock)| (id.to_owned(), settings(stock))).collect()
}

impl Bench {
    /// Sales "a" and "b", with five units each. The clock stands still unless it is moved.
    async fn new() -> Self {
        let (folder, clock) =
            (tempfile::tempdir().unwrap(), Arc::new(AtomicI64::new(1_800_000_000_000)));
        let time = clock.clone();
        let store =
            Store::open(&format!("sqlite:{}/vez.db", folder.path().display())).await.unwrap();
        let store = store.with_clock(move || time.load(Ordering::SeqCst));
        let engine = Engine::start(store.clone(), Arc::default()).await.unwrap();
        engine
            .apply_file(&file(&[("a", 5), ("b", 5)]), &FileOrigin::default(), Occasion::Reload)
            .await
            .unwrap();
        Self { folder, clock, store, engine }
    }

    async fn alerts(&self, id: &str) -> usize {
        self.sale(id).read(|sale, now| sale.metrics(now).alerts.len()).await.unwrap()
    }

    fn sale(&self, id: &str) -> SaleHandle {
        self.engine.sale(id).unwrap()
    }

    async fn run(&self, id: &str, command: Command) -> Result<Outcome, EngineError> {
        self.sale(id).run(command, None, |_, _, outcome| outcome).await
    }

    async fn hold(&self) -> HoldNumber {
        let order = RequestedItems::from([("42".to_owned(), 1)]);
        let Ok(Outcome::Held(hold)) =
            self.run("a", Command::HoldDirect { requested: order, buyer: vec![] }).await
        else {
            panic!()
        };
        hold
    }

    async fn time_left(&self, hold: HoldNumber) -> Option<Span> {
        self.sale("a")
            .read(move |sale, now| Some(sale.hold(hold)?.expires_at?.since(now)))
            .await
            .unwrap()
    }

    async fn stock(&self, id: &str) -> u32 {
        self.sale(id).read(|sale, _| sale.settings().items[0].stock.unwrap()).await.unwrap()
    }

    /// Lets time pass while the engine is serving.
    async fn passes(&self, seconds: u32) {
        for _ in 0..seconds {
            self.clock.fetch_add(1_000, Ordering::SeqCst);
            // A beat that shares its commit with a failing append fails too.
            let mut failures = 0;
            while let Err(error) = self.store.beat(5_000).await {
                failures += 1;
                assert!(failures < 10, "{error}");
            }
        }
    }

    async fn restart(&mut self, while_down: impl FnOnce(&Self)) {
        self.engine.stop().await;
        while_down(self);
        self.engine = Engine::start(self.store.clone(), Arc::default()).await.unwrap();
    }

    fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.folder.path().join("vez.db")).unwrap()
    }

    fn tamper(&self, sql: &str) {
        self.database().execute_batch(sql).unwrap();
    }

    fn rows(&self, table: &str) -> i64 {
        self.database()
            .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))
            .unwrap()
    }

    /// Sends `size` joins to sale "a" at once.
    async fn crowd(&self, size: usize) -> Vec<Result<Outcome, EngineError>> {
        let join =
            |sale: SaleHandle| async move { sale.run(JOIN, None, |_, _, outcome| outcome).await };
        JoinSet::from_iter((0..size).map(|_| join(self.sale("a")))).join_all().await
    }

    async fn first_join_after_recovery(&self) -> Outcome {
        for _ in 0..1_000 {
            if let Ok(outcome) = self.run("a", JOIN).await {
                return outcome;
            }
            tokio::time::sleep(Duration::from_millis(30)).await;
        }
        panic!("the sale did not recover");
    }
}

#[tokio::test]
async fn a_stop_of_ten_minutes_30_seconds_into_a_hold_leaves_60() {
    let mut bench = Bench::new().await;
    let hold = bench.hold().await;
    bench.passes(30).await;
    bench.restart(|bench| _ = bench.clock.fetch_add(600_000, Ordering::SeqCst)).await;
    assert_eq!(bench.time_left(hold).await, Some(Span::seconds(60)));
    bench.restart(|_| {}).await;
    bench.passes(60).await;
    assert_eq!(bench.time_left(hold).await, None);
}

#[tokio::test]
async fn a_frozen_process_is_an_outage_too() {
    let bench = Bench::new().await;
    let hold = bench.hold().await;
    bench.clock.fetch_add(600_000, Ordering::SeqCst);
    assert_eq!(bench.time_left(hold).await, Some(Span::seconds(90)));
}

#[tokio::test]
async fn requests_share_batches_and_polls_are_not_stored_one_by_one() {
    let bench = Bench::new().await;
    assert!(bench.crowd(2_000).await.iter().all(Result::is_ok));
    let batches = bench.rows("journal");
    assert!(batches < 200, "{batches} batches");
    for number in 1..=500 {
        assert_eq!(
            bench
                .sale("a")
                .poll(vez_core::Holder { number: Number(number), device: 0 })
                .await
                .unwrap()
                .0
                .position,
            Some(number)
        );
    }
    assert_eq!(bench.rows("journal"), batches);
    bench.engine.stop().await;
    assert_eq!(bench.rows("journal"), batches + 1);
}

#[tokio::test]
async fn a_payment_goes_ahead_of_a_flood_of_joins_which_keep_their_order() {
    let bench = Bench::new().await;
    let (hold, sale) = (bench.hold().await, bench.sale("a"));
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    // Nothing here yields, so the sale's task cannot drain its inbox.
    let flood = Vec::from_iter((0..15_000).map(|_| {
        let mut join =
            Box::pin(tokio::task::unconstrained(sale.run(JOIN, None, |_, _, outcome| outcome)));
        assert!(join.as_mut().poll(&mut context).is_pending());
        join
    }));
    let pay = Command::Confirm { hold, payment: PaymentRef("pix".into()) };
    let paid = sale.run(pay, None, |sale, _, outcome| (outcome, sale.overview().waiting)).await;
    assert_eq!(paid.unwrap(), (Outcome::Confirmed(hold, Confirmation::Sold), 512));

    let mut joined = futures_util::future::join_all(flood).await;
    assert!(
        joined.split_off(512 + 12_288).iter().all(|late| matches!(late, Err(EngineError::Busy)))
    );
    let numbers = joined.into_iter().map(|outcome| match outcome {
        Ok(Outcome::Joined(number)) => number,
        other => panic!("{other:?}"),
    });
    assert!(numbers.is_sorted());
}

#[tokio::test]
async fn a_restart_gives_the_same_sale_with_a_snapshot_a_damaged_one_or_none() {
    let mut bench = Bench::new().await;
    for _ in 0..11 {
        assert!(bench.crowd(10_000).await.iter().all(Result::is_ok));
    }
    let before = bench.sale("a").read(|sale, _| sale.clone()).await.unwrap();
    for sql in ["", "UPDATE snapshot_chunks SET bytes = x'00'", "DELETE FROM snapshots"] {
        bench
            .restart(|bench| {
                assert_eq!(bench.rows("snapshots"), 1);
                bench.tamper(sql);
            })
            .await;
        assert!(bench.sale("a").read(|sale, _| sale.clone()).await.unwrap() == before);
    }
}

#[tokio::test]
async fn a_failed_append_is_not_acknowledged_and_the_sale_recovers() {
    let bench = Bench::new().await;
    bench.run("a", JOIN).await.unwrap();
    bench.tamper(
        "CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT raise(FAIL, 'full'); END",
    );
    assert!(
        bench.crowd(10).await.iter().all(|result| matches!(result, Err(EngineError::Store(_))))
    );
    bench.tamper("DROP TRIGGER full");
    assert_eq!(bench.first_join_after_recovery().await, Outcome::Joined(Number(2)));
}

#[tokio::test]
async fn a_panic_interrupts_one_sale_which_is_then_replayed() {
    let bench = Bench::new().await;
    bench.run("a", JOIN).await.unwrap();
    let broken: Result<(), _> = bench.sale("a").read(|_, _| panic!("a planted bug")).await;
    assert!(matches!(broken, Err(EngineError::Interrupted)));
    assert!(bench.run("b", JOIN).await.is_ok());
    assert_eq!(bench.first_join_after_recovery().await, Outcome::Joined(Number(2)));
}

#[tokio::test]
async fn a_shortened_journal_halts_its_sale_and_no_other() {
    let mut bench = Bench::new().await;
    bench.hold().await;
    bench.restart(|bench| bench.tamper("DELETE FROM journal WHERE position = 2")).await;
    assert!(
        matches!(bench.run("a", JOIN).await, Err(EngineError::Halted(why)) if why.contains("short of the recorded end"))
    );
    assert!(bench.run("b", JOIN).await.is_ok());
    bench.engine.delete(bench.sale("a")).await.unwrap();
    assert!(bench.engine.sale("a").is_none());
}

#[tokio::test]
async fn the_file_undoes_neither_a_restock_nor_a_deletion() {
    let mut bench = Bench::new().await;
    bench.run("a", Command::Restock { item: "42".into(), quantity: 10 }).await.unwrap();
    bench.engine.delete(bench.sale("b")).await.unwrap();
    bench.restart(|_| {}).await;
    bench
        .engine
        .apply_file(&file(&[("a", 5), ("b", 5)]), &FileOrigin::default(), Occasion::Reload)
        .await
        .unwrap();
    assert_eq!((bench.stock("a").await, bench.engine.sales().len()), (15, 1));

    bench
        .engine
        .apply_file(&file(&[("a", 7), ("b", 6)]), &FileOrigin::default(), Occasion::Reload)
        .await
        .unwrap();
    assert_eq!((bench.stock("a").await, bench.stock("b").await), (7, 6));
}

#[tokio::test]
async fn a_file_that_one_sale_refuses_changes_no_sale() {
    let bench = Bench::new().await;
    bench.hold().await;
    let error = bench
        .engine
        .apply_file(
            &file(&[("0", 1), ("a", 0), ("b", 9)]),
            &FileOrigin::default(),
            Occasion::Reload,
        )
        .await
        .unwrap_err();
    assert!(error.to_string().starts_with(r#"sales.a: item "42" has 1 units"#), "{error}");
    assert_eq!((bench.stock("b").await, bench.engine.sales().len()), (5, 2));
}

#[tokio::test]
async fn time_in_which_only_the_heartbeat_could_be_stored_is_given_back() {
    let bench = Bench::new().await;
    let hold = bench.hold().await;
    bench.tamper(
        "CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT raise(FAIL, 'full'); END",
    );
    assert!(bench.run("a", JOIN).await.is_err());
    bench.passes(120).await;
    bench.tamper("DROP TRIGGER full");
    bench.first_join_after_recovery().await;
    assert_eq!(bench.time_left(hold).await, Some(Span::seconds(90)));
}

#[tokio::test]
async fn at_a_start_a_sale_that_refuses_the_file_keeps_its_settings_and_raises_an_alert() {
    let bench = Bench::new().await;
    bench.hold().await;
    let cut = file(&[("a", 0), ("b", 9)]);
    bench.engine.apply_file(&cut, &FileOrigin::default(), Occasion::Start).await.unwrap();
    assert_eq!((bench.stock("a").await, bench.stock("b").await), (5, 9));
    assert_eq!([bench.alerts("a").await, bench.alerts("b").await], [1, 0]);
}

#[tokio::test]
async fn a_stale_file_changes_nothing_at_a_start() {
    let bench = Bench::new().await;
    let saved = |location: &str, at| FileOrigin {
        location: location.to_owned(),
        saved_at: Some(Moment(at)),
    };
    let start = async |stock, origin| {
        bench.engine.apply_file(&file(&[("a", stock)]), &origin, Occasion::Start).await.unwrap();
        (bench.stock("a").await, bench.alerts("a").await)
    };
    assert_eq!(start(100, saved("one", 1)).await, (100, 0));
    assert_eq!(start(10, saved("one", 2)).await, (10, 0));
    assert_eq!(start(100, saved("two", 3)).await, (10, 1));
    assert_eq!(start(100, saved("one", 4)).await, (100, 0), "the operator wrote it back");
}
