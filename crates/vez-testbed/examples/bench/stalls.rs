//! The largest steps, and how long a payment waits during each.

use std::fmt::Write;
use std::thread::sleep;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use vez_testbed::{Database, Kind};

use crate::crowd::{self, bearer};
use crate::node::{ADMIN, Node, SHOP};
use crate::payer::while_paying;

const LOBBY: u64 = 1_100_000;
const ROWS: u32 = 250_000;
const CHECKOUT: &str = "https://loja.example/checkout";

/// A shared store has two nodes: the work goes to one, and the payments to the other.
struct Scene<'a> {
    store: Kind,
    node: &'a Node,
    paid: &'a Node,
}

type Case = fn(&Scene);

/// With `ONLY=text`, only the stores and cases whose names have the text are measured.
pub fn on_every_store() {
    let only = std::env::var("ONLY").unwrap_or_default();
    let cases: [(&str, Case); 7] = [
        ("lobby", lobby),
        ("raffle", raffle),
        ("restock", restock),
        ("choosers", choosers),
        ("erasure", erasure),
        ("invites", invites),
        ("sales", many_sales),
    ];
    println!("| Store | Work | It takes | Slowest payment |\n|---|---|---|---|");
    for store in [Kind::Sqlite, Kind::Redis, Kind::Postgres] {
        for (_, case) in
            cases.iter().filter(|(name, _)| format!("{store:?} {name}").contains(&only))
        {
            let database = Database::start(store);
            let node = Node::vez(&database.url());
            let other = (store != Kind::Sqlite).then(|| Node::vez(&database.url()));
            case(&Scene { store, node: &node, paid: other.as_ref().unwrap_or(&node) });
        }
    }
}

impl Scene<'_> {
    /// Payments are made in `sale`.
    fn measure(&self, name: &str, sale: &str, work: impl FnOnce()) {
        let (took, slowest) = while_paying(self.paid, sale, work);
        println!("| {:?} | {name} | {took:.2} s | {slowest:.0} ms |", self.store);
    }

    /// Makes or replaces the sale `big`.
    fn put(&self, mut settings: Value) {
        settings["checkout_url"] = CHECKOUT.into();
        self.node.ask_json("PUT /v1/admin/sales/big", &settings);
    }

    fn read(&self) -> Value {
        self.node.ask_json("GET /v1/sales/big", &Value::Null)
    }

    /// Sets a time with `patch`, and waits until the draw that it causes is over on both nodes.
    fn draw(&self, patch: impl Fn(String) -> Value) {
        self.node.ask_json("PATCH /v1/admin/sales/big", &patch(in_seconds(1)));
        sleep(Duration::from_millis(1_010));
        self.read();
        self.paid.ask("GET /v1/sales/big", "");
    }
}

fn in_seconds(seconds: i64) -> String {
    format!("{:.3}", Timestamp::now() + SignedDuration::from_secs(seconds))
}

/// `count` items with this stock, and item 42 for the payments.
fn items(count: u32, stock: u32) -> Value {
    let items = (0..count).map(|n| json!({ "id": format!("i{n}"), "stock": stock }));
    items.chain([json!({ "id": "42", "stock": 10_000_000 })]).collect()
}

fn list(rows: u32, items: u32) -> String {
    let mut list = "name,email,phone,item\n".to_owned();
    for n in 0..rows {
        writeln!(list, "Pessoa {n},p{n}@example.com,+551199{n:07},i{}", n % items).unwrap();
    }
    list
}

fn lobby(scene: &Scene) {
    let (lobby, opening) = (in_seconds(-1), in_seconds(3_600));
    scene.put(json!({ "lobby_opens_at": lobby, "opens_at": opening, "line": { "order": "draw" }, "items": items(1, 5_000) }));
    while scene.read()["waiting"].as_u64().unwrap() < LOBBY {
        scene.node.load(256, 1, &["join", "big"]).result().unwrap();
    }
    sleep(Duration::from_secs(2));
    scene.measure("Draw a lobby of 1.1 million, a second from now", "shelf", || {
        scene.draw(|at| json!({ "opens_at": at }))
    });
    sleep(Duration::from_secs(2));
    let before = scene.node.resident_mib();
    scene.node.forget_peak();
    scene.measure("Audit it", "shelf", || _ = scene.node.ask("GET /v1/admin/sales/big/audit", ""));
    println!(
        "| {:?} | That audit's memory | {:.0} MiB more | |",
        scene.store,
        scene.node.peak_mib() - before
    );
}

fn raffle(scene: &Scene) {
    let list = list(ROWS, 6);
    scene.put(json!({ "line": false, "waitlist": { "draw_at": in_seconds(3_600), "confirm": false }, "items": items(6, 1_000) }));
    scene.measure("Import 250,000 rows", "shelf", || {
        scene.node.ask("POST /v1/admin/sales/big/entries/import", &list);
    });
    scene.measure("Draw them in a raffle, a second from now", "shelf", || {
        scene.draw(|at| json!({ "waitlist": { "draw_at": at } }));
    });
    scene.measure("Export them", "shelf", || {
        _ = scene.node.ask("GET /v1/admin/sales/big/entries/export", "")
    });
}

fn restock(scene: &Scene) {
    let settings = |stock| json!({ "line": false, "waitlist": { "offer_rate": "100000/s" }, "items": items(999, stock) });
    scene.put(settings(0));
    scene.node.ask("POST /v1/admin/sales/big/entries/import", &list(5_000, 999));
    scene.measure(
        "Restock 999 items that have 5,000 entries (payments in that sale)",
        "big",
        || scene.put(settings(10)),
    );
    scene.put(json!({ "line": false, "items": items(999, 10) }));
    let more = list(ROWS, 999).replace("@example", "@more.example").replace("+551199", "+552199");
    scene.measure("Import 250,000 rows (payments in that sale)", "big", || {
        scene.node.ask("POST /v1/admin/sales/big/entries/import?allow_offers=true", &more);
    });
}

fn choosers(scene: &Scene) {
    scene.put(json!({ "line": { "reveal_delay": "0s" }, "items": items(500, 100) }));
    let token = bearer(
        scene.node.ask_json("POST /v1/sales/big/place", &Value::Null)["token"].as_str().unwrap(),
    );
    scene.measure(
        "One chooser polls 500 items over 64 connections (payments in that sale)",
        "big",
        || {
            let until = Instant::now() + Duration::from_secs(5);
            crowd::run(&scene.node.address, 64, token, |mut client, token| async move {
                let token = token.borrow().clone();
                while Instant::now() < until {
                    assert_eq!(
                        client.ask("GET /v1/sales/big/place", &token, "").await.field("state"),
                        Some("choosing")
                    );
                }
            });
        },
    );
}

fn erasure(scene: &Scene) {
    scene.put(json!({ "line": false, "items": items(1, 0) }));
    crowd::run(&scene.node.address, 1, (), |mut client, _| async move {
        for n in 0..2_000 {
            let entry = json!({ "wants": ["i0"], "name": format!("Pessoa {n}"), "email": "ana@example.com" });
            let reply =
                client.ask("POST /v1/sales/big/entries", &bearer(SHOP), &entry.to_string()).await;
            let removal =
                format!("DELETE /v1/admin/sales/big/entries/{}", reply.field("id").unwrap());
            assert_eq!(client.ask(&removal, &bearer(ADMIN), "").await.status, 200);
        }
    });
    let address = json!({ "email": "ana@example.com" });
    scene.measure(
        "Export an address that has 2,000 ended entries (payments in that sale)",
        "big",
        || {
            scene.node.ask_json("POST /v1/admin/people/export", &address);
        },
    );
    scene.measure("Erase it (payments in that sale)", "big", || {
        _ = scene.node.ask_json("POST /v1/admin/people/erase", &address)
    });
}

fn invites(scene: &Scene) {
    scene.put(json!({ "items": items(1, 100) }));
    scene.measure("Make 100,000 invites (payments in that sale)", "big", || {
        scene.node.ask_json("POST /v1/admin/sales/big/invites", &json!({ "count": 100_000 }));
    });
}

fn many_sales(scene: &Scene) {
    scene.put(json!({ "line": false, "waitlist": false, "currency": "BRL", "items": [{ "id": "42", "stock": 10_000_000, "price": 200 }] }));
    let sold = || {
        scene.node.ask_json("GET /v1/admin/sales/big/stats", &Value::Null)["items"]["42"]["sold"]
            .as_u64()
            .unwrap()
    };
    while sold() < 100_000 {
        scene.node.load(256, 5, &["pair", "big", SHOP, "no-pass", "buyer"]).result().unwrap();
    }
    scene.measure("Export 100,000 orders (payments in that sale)", "big", || {
        scene.node.ask("GET /v1/admin/sales/big/orders/export", "");
    });
    scene.measure("Find one buyer among them (payments in that sale)", "big", || {
        scene.node.ask_json("POST /v1/admin/people/export", &json!({ "email": "p1@example.com" }));
    });
}
