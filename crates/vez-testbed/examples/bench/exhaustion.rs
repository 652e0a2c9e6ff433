//! One anonymous client uses all that it can, while a shop confirms payments. It is on loopback,
//! which has no network budget, so this shows the other guards.

use std::io::Write;
use std::net::TcpStream;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use vez_testbed::{Database, Kind};

use crate::crowd::{self, bearer};
use crate::node::{CONFIG, Node, binary, folder, sqlite_in};
use crate::payer::while_paying;

pub fn by_one_client() {
    println!("| One client | What it achieves | Slowest payment |\n|---|---|---|");
    entries();
    changes();
    unfinished_requests();
    idle_connections();
}

fn entries() {
    let database = Database::with(Kind::Redis, &[("maxmemory", "100mb")]);
    let (node, mut made) = (Node::vez(&database.url()), 0);
    node.ask_json(
        "PUT /v1/admin/sales/gone",
        &json!({ "line": false, "waitlist": { "confirm": false }, "items": [{ "id": "a", "stock": 0 }] }),
    );
    let (_, slowest) = while_paying(&node, "shelf", || {
        made = crowd::run(&node.address, 64, 0, |mut client, made| async move {
            loop {
                let email = format!("p{}@example.com", fastrand::u64(..));
                let entry = json!({ "wants": ["a"], "email": email, "name": "n".repeat(100), "fcm_token": "t".repeat(2_000) });
                let reply =
                    client.ask("POST /v1/sales/gone/entry", &bearer(""), &entry.to_string()).await;
                if reply.status == 503 {
                    return;
                }
                assert!(reply.status < 300, "{}", reply.text);
                *made.borrow_mut() += 1;
            }
        });
    });
    node.ask("POST /v1/admin/sales/gone/close", "");
    println!(
        "| Makes the largest entries, on a Redis of 100 MB | {made} entries, then 503; the sale can be closed | {slowest:.0} ms |"
    );
}

fn changes() {
    let folder = folder();
    let node = Node::vez(&sqlite_in(&folder));
    node.ask("POST /v1/admin/sales/drop/pause", "");
    let token =
        bearer(node.ask_json("POST /v1/sales/drop/place", &Value::Null)["token"].as_str().unwrap());
    sleep(Duration::from_secs(6));
    let (until, mut requests) = (Instant::now() + Duration::from_secs(10), 0);
    let (_, slowest) = while_paying(&node, "shelf", || {
        requests = crowd::run(&node.address, 64, 0, |mut client, requests| {
            let token = token.clone();
            async move {
                while Instant::now() < until {
                    let wants = json!({ "wants": [fastrand::u8(38..44).to_string()] }).to_string();
                    client.ask("PUT /v1/sales/drop/place/wants", &token, &wants).await;
                    let keyed = format!("{token}\r\nIdempotency-Key: {:032x}", fastrand::u128(..));
                    assert_eq!(
                        client.ask("POST /v1/sales/drop/place", &keyed, "").await.status,
                        200
                    );
                    *requests.borrow_mut() += 2;
                }
            }
        });
    });
    let events = &node.ask_json("GET /v1/admin/sales/drop/audit", &Value::Null)["events"];
    println!(
        "| Changes one place's wants, and joins again with new keys | {events} events from {requests} requests | {slowest:.0} ms |"
    );
}

fn unfinished_requests() {
    let folder = folder();
    let node = Node::vez(&sqlite_in(&folder));
    let head = format!("Host: vez\r\nA: {}\r\nContent-Length: 131072", "a".repeat(60_000));
    let request =
        format!("POST /v1/sales/drop/place HTTP/1.1\r\n{head}\r\n\r\n{}", " ".repeat(131_000));
    let (_, slowest) = while_paying(&node, "shelf", || hold_open(&node, 8_000, &request));
    println!(
        "| Begins 8,000 large requests, and finishes none | A peak of {:.0} MiB | {slowest:.0} ms |",
        node.peak_mib()
    );
}

fn idle_connections() {
    let (folder, mut limited) = (folder(), Command::new("prlimit"));
    limited.args(["--nofile=1024", &binary()]);
    let node = Node::serve(limited, CONFIG, &sqlite_in(&folder));
    let (_, slowest) = while_paying(&node, "shelf", || hold_open(&node, 3_000, ""));
    println!("| Keeps 3,000 idle connections to a server with 1,024 files | | {slowest:.0} ms |");
}

/// The server may close any of them.
fn hold_open(node: &Node, connections: usize, request: &str) {
    let open = |_| {
        let mut stream = TcpStream::connect(&node.address).unwrap();
        stream.write_all(request.as_bytes()).ok();
        stream
    };
    let _streams = Vec::from_iter((0..connections).map(open));
    sleep(Duration::from_secs(3));
}
