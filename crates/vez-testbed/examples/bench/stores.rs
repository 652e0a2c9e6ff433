//! Vez on Redis and PostgreSQL.

use std::thread::sleep;
use std::time::{Duration, Instant};

use vez_testbed::{Database, Kind, Proxy};

use crate::node::{Node, SHOP, take_the_second_core};
use crate::{ROUNDS, SECONDS, median, spread};

const STORES: [Kind; 2] = [Kind::Redis, Kind::Postgres];
const JOIN: &str = "POST /v1/sales/drop/place";

pub fn one_node() {
    println!(
        "| One node | Cores | Vez, a second | Baseline | Ratio | Its range |\n|---|---|---|---|---|---|"
    );
    beside_the_baseline("Both, shared with the rest", |node| node);
    take_the_second_core();
    beside_the_baseline("One to itself", Node::on_the_first_core);
}

fn beside_the_baseline(cores: &str, place: fn(Node) -> Node) {
    for (what, kind, requests) in [
        ("Joins on Redis", Kind::Redis, &["join", "drop"][..]),
        ("Holds on PostgreSQL", Kind::Postgres, &["hold", "shelf", SHOP]),
    ] {
        let rate = |start: fn(&str) -> Node| {
            let database = Database::start(kind);
            place(start(&database.url())).load(256, SECONDS, requests).result().unwrap()[0]
        };
        let rounds = [(); ROUNDS].map(|()| [rate(Node::vez), rate(Node::baseline)]);
        let [vez, baseline] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side])));
        let [least, ratio, most] = spread(rounds.map(|[vez, baseline]| vez / baseline));
        println!(
            "| {what} | {cores} | {vez:.0} | {baseline:.0} | {ratio:.2} | {least:.1} to {most:.1} |"
        );
    }
}

/// Three nodes, each with a delay of one millisecond to and from the database.
fn cluster(database: &Database) -> [Node; 3] {
    [(); 3].map(|()| {
        let proxy = Proxy::to(database.port);
        proxy.delay(Duration::from_millis(1));
        Node::vez(&database.url_at(proxy.port))
    })
}

pub fn three_nodes() {
    println!(
        "| Three nodes | Joins a second, on each | 99th percentile in ms, on each |\n|---|---|---|"
    );
    for kind in STORES {
        let rounds = [(); ROUNDS].map(|()| {
            let database = Database::start(kind);
            let nodes = cluster(&database);
            nodes
                .each_ref()
                .map(|node| node.load(85, SECONDS, &["join", "drop"]))
                .map(|load| load.result().unwrap())
        });
        let each = |figure: usize| {
            [0, 1, 2]
                .map(|node| {
                    format!("{:.0}", median(rounds.iter().map(|round| round[node][figure])))
                })
                .join(", ")
        };
        println!("| {kind:?} | {} | {} |", each(0), each(1));
    }
}

/// The node that dies is the only one under load, so it mostly has the lock.
pub fn a_node_dies() {
    println!(
        "| Until another node's join is stored | After `kill -9`: median, worst | After a freeze |\n|---|---|---|"
    );
    for kind in STORES {
        let [killed, frozen] = ["KILL", "STOP"].map(|signal| {
            let mut waits = [(); 2 * ROUNDS + 1].map(|()| {
                let database = Database::start(kind);
                let [victim, other, _] = cluster(&database);
                let load = victim.load(64, 1, &["join", "drop"]);
                sleep(Duration::from_millis(fastrand::u64(400..800)));
                let kill = format!("kill -{signal} {}", victim.process.id());
                assert!(
                    std::process::Command::new("sh")
                        .args(["-c", &kill])
                        .status()
                        .unwrap()
                        .success()
                );
                let began = Instant::now();
                while !other.succeeds(JOIN, "") {}
                let wait = began.elapsed().as_secs_f64();
                load.result();
                wait
            });
            waits.sort_by(f64::total_cmp);
            format!("{:.2} s, {:.2} s", waits[ROUNDS], waits[2 * ROUNDS])
        });
        println!("| {kind:?} | {killed} | {frozen} |");
    }
}

pub fn idle_sales() {
    println!(
        "| 5,000 idle sales | Start | Memory | The same with none | Traffic a second |\n|---|---|---|---|---|"
    );
    for kind in STORES {
        let database = Database::start(kind);
        let node = Node::vez(&database.url());
        let bare = node.resident_mib();
        std::thread::scope(|scope| {
            (0..20).for_each(|part| {
                drop(scope.spawn({
                    let node = &node;
                    move || fill(node, part * 250..(part + 1) * 250)
                }))
            })
        });
        drop(node);

        let (proxy, began) = (Proxy::to(database.port), Instant::now());
        let node = Node::vez(&database.url_at(proxy.port));
        let start = began.elapsed().as_secs_f64();
        sleep(Duration::from_secs(15));
        let before = proxy.bytes();
        sleep(Duration::from_secs(40));
        let (traffic, memory) = ((proxy.bytes() - before) as f64 / 40_000.0, node.resident_mib());
        println!("| {kind:?} | {start:.1} s | {memory:.0} MiB | {bare:.0} MiB | {traffic:.1} kB |");
    }
}

/// A sold-out sale with five people on its waitlist.
fn fill(node: &Node, sales: std::ops::Range<u32>) {
    for sale in sales {
        let settings = r#"{"line": false, "items": [{"id": "table", "stock": 8, "sold": 8}]}"#;
        assert!(node.succeeds(&format!("PUT /v1/admin/sales/s{sale}"), settings));
        for person in 0..5 {
            let entry = format!(r#"{{"wants": ["table"], "email": "p{person}.{sale}@x.example"}}"#);
            assert!(node.succeeds(&format!("POST /v1/sales/s{sale}/entries"), &entry));
        }
    }
}
