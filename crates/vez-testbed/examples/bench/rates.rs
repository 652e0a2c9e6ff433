//! What one core serves, compared with nginx giving a constant reply.

use crate::node::{Node, SHOP, folder, take_the_second_core};
use crate::{ROUNDS, SECONDS, median, spread};

/// Polls and gate checks cycle through this many places.
const PLACES: &str = "100000";

/// Each is measured on a fresh server. With `TOKENS`, the server is first filled with places.
const MEASURES: [(&str, &[&str], f64); 4] = [
    ("Durable joins", &["join", "drop"], 1.0),
    ("Position polls", &["poll", "drop", "TOKENS"], 1.0),
    ("Gate checks", &["gate", "open-door", "TOKENS"], 1.0),
    ("Hold and confirm, in pairs", &["pair", "shelf", SHOP], 2.0),
];

pub fn beside_nginx() {
    take_the_second_core();
    let yardstick = || Node::nginx(&folder()).load(256, SECONDS, &[]).result().unwrap();
    let rounds =
        [(); ROUNDS].map(|()| MEASURES.map(|(_, requests, _)| [yardstick(), measure(requests)]));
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

fn measure(requests: &[&str]) -> [f64; 2] {
    let folder = folder();
    let (node, tokens) = (Node::alone(&folder), format!("{}/tokens", folder.path().display()));
    let mut requests = requests.to_vec();
    if let [_, sale, file @ "TOKENS"] = &mut requests[..] {
        // Long enough for the reveal delay to pass, so that every poll lists the items.
        node.load(256, 8, &["fill", sale, &tokens, PLACES]).result().unwrap();
        *file = &tokens;
    }
    node.load(256, SECONDS, &requests).result().unwrap()
}
