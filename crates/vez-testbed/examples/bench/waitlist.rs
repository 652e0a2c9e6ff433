//! Importing a million entries, and the time from a cancellation to its offer's webhook.

use std::fmt::Write;
use std::process::Command;
use std::sync::mpsc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use axum::Router;
use axum::routing::post;
use serde_json::{Value, json};

use crate::node::{Node, binary, folder, sqlite_in};

const IMPORTS: u32 = 10;
const ROWS: u32 = 100_000;
const CANCELLATIONS: usize = 300;

/// A little slower than the default `offer_rate`, so that no offer waits for it.
const GAP: Duration = Duration::from_millis(110);

pub fn offers() {
    let (folder, (url, arrivals)) = (folder(), receive_offers());
    let config = folder.path().join("vez.yaml");
    let webhook =
        json!({ "url": url, "secret": "dGhlIHNlY3JldCBvZiB0aGUgYmVuY2htYXJrJ3Mgd2ViaG9vaw==" });
    let sale = json!({ "line": false, "items": [{ "id": "42", "stock": CANCELLATIONS }] });
    let settings =
        json!({ "channels": { "shop": { "webhook": webhook } }, "sales": { "drop": sale } });
    std::fs::write(&config, settings.to_string()).unwrap();
    let node = Node::serve(Command::new(binary()), config.to_str().unwrap(), &sqlite_in(&folder));

    let holds = [(); CANCELLATIONS].map(|()| {
        let hold = node.ask_json("POST /v1/sales/drop/holds", &json!({ "items": { "42": 1 } }));
        let path = format!("POST /v1/holds/{}", hold["id"].as_str().unwrap());
        node.ask_json(&format!("{path}/confirm"), &json!({ "payment": "pix" }));
        path
    });
    let imports = Vec::from_iter((0..IMPORTS).map(|part| import(&node, part * ROWS)));
    let mut waits = holds.map(|path| {
        sleep(GAP);
        let began = Instant::now();
        node.ask(&format!("{path}/cancel"), "{}");
        (arrivals.recv_timeout(Duration::from_secs(60)).unwrap() - began).as_secs_f64() * 1_000.0
    });
    waits.sort_by(f64::total_cmp);

    println!("| Measure | Result |\n|---|---|");
    println!("| Import of 100,000 rows into an empty list | {:.1} s |", imports[0]);
    println!(
        "| The slowest of 10 such imports | {:.1} s |",
        imports.iter().copied().fold(0.0, f64::max)
    );
    let [median, p99] = [50, 99].map(|percent| waits[CANCELLATIONS * percent / 100]);
    println!(
        "| Cancellation to the offer's webhook: median, 99th percentile | {median:.1} ms, {p99:.1} ms |"
    );
    println!("| Resident memory at the end | {:.0} MiB |", node.resident_mib());
}

/// Returns the seconds that it took.
fn import(node: &Node, first: u32) -> f64 {
    let mut list = "Nome;E-mail;Celular;Tamanho;Qtd\r\n".to_owned();
    for n in first..first + ROWS {
        write!(list, "Pessoa Número {n};p{n}@example.com;+551199{n:07};42;1\r\n").unwrap();
    }
    let began = Instant::now();
    node.ask("POST /v1/admin/sales/drop/entries/import", &list);
    began.elapsed().as_secs_f64()
}

/// Starts the shop's webhook. Returns its URL, and when each offer arrives.
fn receive_offers() -> (String, mpsc::Receiver<Instant>) {
    let (listener, (sender, arrivals)) =
        (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let receive = async move |body: String| {
        if serde_json::from_str::<Value>(&body).unwrap()["type"] == "offer.made" {
            sender.send(Instant::now()).ok();
        }
    };
    listener.set_nonblocking(true).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || {
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener).unwrap();
            axum::serve(listener, Router::new().route("/", post(receive))).await
        })
    });
    (url, arrivals)
}
