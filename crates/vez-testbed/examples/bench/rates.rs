//! What one core serves, compared with nginx giving a constant reply.

use tempfile::TempDir;
use vez_testbed::Certificates;

use crate::node::{Node, SHOP, folder, take_the_second_core};
use crate::{ROUNDS, SECONDS, median, spread};

/// Polls and gate checks cycle through this many places.
const PLACES: &str = "100000";

/// Each is measured on a fresh server. With `TOKENS`, the server is first filled with places.
const MEASURES: [(&str, &[&str], f64); 7] = [
    ("Durable joins", &["join", "drop"], 1.0),
    ("Position polls", &["poll", "drop", "TOKENS"], 1.0),
    ("Gate checks", &["gate", "open-door", "TOKENS"], 1.0),
    ("Hold and confirm, in pairs", &["pair", "shelf", SHOP], 2.0),
    ("The same, with `pass: false`", &["pair", "shelf", SHOP, "no-pass"], 2.0),
    ("The same, with a new `buyer`", &["pair", "shelf", SHOP, "buyer"], 2.0),
    ("The same, with both", &["pair", "shelf", SHOP, "no-pass", "buyer"], 2.0),
];

pub fn beside_nginx() {
    take_the_second_core();
    let yardstick = || Node::nginx(&folder()).load(256, SECONDS, &[]).result().unwrap();
    let rounds = [(); ROUNDS]
        .map(|()| MEASURES.map(|(_, requests, _)| [yardstick(), measure(requests, Node::alone)]));
    println!(
        "| Measure | A second | Share of nginx | Its range | 99th percentile |\n|---|---|---|---|---|"
    );
    let [rate, p99] =
        [0, 1].map(|figure| median(rounds.iter().flatten().map(|[nginx, _]| nginx[figure])));
    println!("| nginx, constant reply | {rate:.0} | 1 | | {p99:.0} ms |");
    for (index, (name, _, requests)) in MEASURES.into_iter().enumerate() {
        let runs = rounds.map(|round| round[index]);
        let [rate, p99] = [0, 1].map(|figure| median(runs.map(|[_, vez]| vez[figure])));
        let [least, share, most] = spread(runs.map(|[nginx, vez]| vez[0] / requests / nginx[0]));
        println!(
            "| {name} | {:.0} | {share:.2} | {least:.2} to {most:.2} | {p99:.0} ms |",
            rate / requests
        );
    }
}

pub fn over_https() {
    take_the_second_core();
    let certificates = Certificates::generate();
    println!("| Over HTTPS | A second | Share of plain HTTP | Its range |\n|---|---|---|---|");
    for (name, requests, _) in &MEASURES[..2] {
        let rounds = [(); ROUNDS].map(|()| {
            let secure = measure(requests, |folder| Node::secure(folder, &certificates));
            [secure[0], measure(requests, Node::alone)[0]]
        });
        let [least, share, most] = spread(rounds.map(|[secure, plain]| secure / plain));
        let rate = median(rounds.map(|[secure, _]| secure));
        println!("| {name} | {rate:.0} | {share:.2} | {least:.2} to {most:.2} |");
    }
}

fn measure(requests: &[&str], start: impl Fn(&TempDir) -> Node) -> [f64; 2] {
    let folder = folder();
    let (node, tokens) = (start(&folder), format!("{}/tokens", folder.path().display()));
    let mut requests = requests.to_vec();
    if let [_, sale, file @ "TOKENS"] = &mut requests[..] {
        // Long enough for the reveal delay to pass, so that every poll lists the items.
        node.load(256, 8, &["fill", sale, &tokens, PLACES]).result().unwrap();
        *file = &tokens;
    }
    node.load(256, SECONDS, &requests).result().unwrap()
}
