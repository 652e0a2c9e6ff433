//! Nodes under load while they, their network and their store fail. Afterwards, what the clients
//! were told is compared with the journal, and that is audited. `FAULT_ROUNDS` makes it longer, and `FAULT_SEED` another.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fastrand::Rng;
use tokio::task::JoinSet;
use tokio::time::sleep;
use vez_core::{Event, Moment};
use vez_testbed::{Database, Kind, Proxy, on_stores};

use crate::audit::exported;
use crate::cluster::{node, one, selling};
use crate::harness::*;

on_stores!([sqlite, postgres, redis, valkey] { nothing_is_oversold_lost_or_given_twice });

const CLIENTS: u64 = 16;

/// Few enough that they run out again and again, as buyers cancel.
const STOCK: u32 = 6;

#[derive(Clone, Copy, Debug)]
enum Fault {
    KillNode,
    FreezeNode,
    CutConnections,
    DelayConnections,
    RestartStore,
}

#[derive(Default)]
struct Crowd {
    nodes: Mutex<Vec<Api>>,
    is_over: AtomicBool,
    visits: AtomicUsize,
    numbers: Mutex<Vec<u64>>,
    payments: Mutex<Vec<String>>,
    /// Units that buyers believe are theirs at this moment.
    owned: AtomicUsize,
}

impl Crowd {
    /// Asks one node after another until there is an answer.
    async fn ask(&self, rng: &mut Rng, request: impl Fn(&Api) -> RequestBuilder) -> Reply {
        let began = Instant::now();
        loop {
            let api = rng.choice(self.nodes.lock().unwrap().clone()).unwrap();
            match try_send(request(&api).timeout(Duration::from_secs(1))).await {
                Ok(reply) if reply.status != 503 => return reply,
                failure => assert!(began.elapsed() < PATIENCE, "no node answers: {failure:?}"),
            }
            sleep(Duration::from_millis(20)).await;
        }
    }

    async fn visit(&self, rng: &mut Rng) {
        let key = format!("visit {:032x}", rng.u128(..));
        let place = self.ask(rng, |api| api.keyed("~/place", "", &key, json!({}))).await.is(201);
        self.numbers.lock().unwrap().push(place["number"].as_u64().unwrap());
        let (token, mut last) = (text(&place["token"]), place["position"].as_u64().unwrap_or(0));
        while !self.is_over.load(Ordering::SeqCst) {
            let place =
                self.ask(rng, |api| api.request(Method::GET, "~/place", &token)).await.is(200);
            let position = place["position"].as_u64().unwrap_or(0);
            assert!(position <= std::mem::replace(&mut last, position), "a position rose: {place}");
            match place["state"].as_str().unwrap() {
                "choosing" => {
                    self.buy(rng, &token, &key).await;
                    break;
                }
                "waiting" | "standby" => sleep(Duration::from_millis(20)).await,
                _ => break,
            }
        }
        self.ask(rng, |api| api.request(Method::DELETE, "~/place", &token)).await.is(200);
        self.visits.fetch_add(1, Ordering::SeqCst);
    }

    /// Now and then it pays after its hold has lapsed.
    async fn buy(&self, rng: &mut Rng, token: &str, payment: &str) {
        let hold = self
            .ask(rng, |api| api.request(Method::POST, "~/place/hold", token).json(&one()))
            .await;
        if hold.status == 409 {
            return;
        }
        let hold = hold.is(if hold.status == 200 { 200 } else { 201 });
        sleep(Duration::from_millis(if rng.u8(..25) == 0 { 1_100 } else { 0 })).await;
        let on_hold = |action, body: Value| {
            let path = hold_path(&hold, action);
            move |api: &Api| api.request(Method::POST, &path, SHOP).json(&body)
        };
        if self.ask(rng, on_hold("/confirm", json!({ "payment": payment }))).await.is(200)["result"]
            == "sold"
        {
            self.payments.lock().unwrap().push(payment.to_owned());
            assert!(self.owned.fetch_add(1, Ordering::SeqCst) < STOCK as usize, "oversold");
            sleep(Duration::from_millis(rng.u64(..100))).await;
            self.owned.fetch_sub(1, Ordering::SeqCst);
            self.ask(rng, on_hold("/cancel", json!({}))).await.is(200);
        }
    }
}

async fn nothing_is_oversold_lost_or_given_twice(mut database: Database) {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let mut rng = Rng::with_seed(number("FAULT_SEED", 1));
    let mut faults = vec![
        Fault::KillNode,
        Fault::FreezeNode,
        Fault::CutConnections,
        Fault::DelayConnections,
        Fault::RestartStore,
    ];
    let is_shared = database.kind != Kind::Sqlite;
    faults.truncate(if is_shared { usize::MAX } else { 2 });

    let config = selling(STOCK, json!({ "checkout": { "hold_time": "1s" }, "waitlist": false }));
    let (crowd, mut nodes) = (Arc::new(Crowd::default()), Vec::new());
    for _ in 0..if is_shared { 3 } else { 1 } {
        let proxy = Proxy::to(database.port);
        let node = node(&config, &database.url_at(proxy.port)).await;
        crowd.nodes.lock().unwrap().push(node.api.clone());
        nodes.push((node, proxy));
    }
    let mut clients = JoinSet::new();
    for _ in 0..CLIENTS {
        let (crowd, mut rng) = (crowd.clone(), rng.fork());
        clients.spawn(async move {
            while !crowd.is_over.load(Ordering::SeqCst) {
                crowd.visit(&mut rng).await;
            }
        });
    }
    for _ in 0..number("FAULT_ROUNDS", 1) {
        rng.shuffle(&mut faults);
        for &fault in &faults {
            let (index, span) =
                (rng.usize(..nodes.len()), Duration::from_millis(rng.u64(300..2_200)));
            inflict(fault, &mut nodes[index], &mut database, span).await;
            crowd.nodes.lock().unwrap()[index] = nodes[index].0.api.clone();
            let enough = crowd.visits.load(Ordering::SeqCst) + 30;
            eventually("the sale goes on", async || {
                clients.try_join_next().map(Result::unwrap);
                (crowd.visits.load(Ordering::SeqCst) >= enough).then_some(())
            })
            .await;
        }
    }
    crowd.is_over.store(true, Ordering::SeqCst);
    clients.join_all().await;
    compare(&crowd, &exported(&nodes[0].0).await);
    let (status, said) = nodes[0].0.command(&["audit", "journal.jsonl"]);
    assert_eq!(status, 0, "{said}");
}

async fn inflict(
    fault: Fault,
    (node, proxy): &mut (Server, Proxy),
    database: &mut Database,
    span: Duration,
) {
    match fault {
        Fault::KillNode => node.crash_and_restart().await,
        Fault::FreezeNode => {
            node.process.signal("STOP");
            sleep(span + Duration::from_secs(1)).await;
            node.process.signal("CONT");
        }
        Fault::CutConnections => {
            for _ in 0..20 {
                proxy.cut(false);
                sleep(span / 20).await;
            }
        }
        Fault::DelayConnections => {
            proxy.delay(span / 2);
            sleep(span).await;
            proxy.delay(Duration::ZERO);
        }
        Fault::RestartStore => {
            database.crash();
            sleep(span).await;
            database.start_again();
        }
    }
}

fn compare(crowd: &Crowd, journal: &[(Moment, Event)]) {
    let (mut joined, mut sold) = (Vec::new(), BTreeMap::new());
    for (_, event) in journal {
        match event {
            Event::Joined { place, .. } => joined.push(u64::from(place.0)),
            Event::HoldSold { payment, hold, .. } => {
                assert_eq!(sold.insert(payment.0.clone(), hold), None)
            }
            _ => {}
        }
    }
    let (mut numbers, payments) = (crowd.numbers.lock().unwrap(), crowd.payments.lock().unwrap());
    numbers.sort_unstable();
    assert!(*numbers == joined, "a number was lost, or given twice");
    assert!(
        !payments.is_empty() && BTreeSet::from_iter(payments.iter()).into_iter().eq(sold.keys()),
        "a sale was lost"
    );
    println!("{} places and {} sales, in {} events", numbers.len(), payments.len(), journal.len());
}
