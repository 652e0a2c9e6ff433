//! What quotas and lots cost, and whether a long waitlist makes a step slower.

use std::fmt::Write;
use std::time::Instant;

use crate::node::{Node, SHOP, folder, take_the_second_core};
use crate::{ROUNDS, SECONDS, median, spread};

/// The lengths of the waitlist.
const WAITING: [u32; 3] = [1_000, 10_000, 200_000];
/// Each restock causes one offer.
const RESTOCKS: u32 = 300;

pub fn costs() {
    take_the_second_core();
    let pairs = |sale: &str| {
        let folder = folder();
        Node::alone(&folder).load(256, SECONDS, &["pair", sale, SHOP]).result().unwrap()[0]
    };
    let shares = [(); 2 * ROUNDS - 1].map(|()| pairs("lots") / pairs("priced"));
    let [least, share, most] = spread(shares);
    println!(
        "Holds in a quota with lots run at {share:.2} of the speed of those without ({least:.2} to {most:.2}).\n"
    );
    println!("| Entries waiting for a mix | A restock and its offer, median |\n|---|---|");
    for entries in WAITING {
        println!("| {entries} | {:.2} ms |", restock_ms(entries));
    }
}

fn restock_ms(entries: u32) -> f64 {
    let folder = folder();
    let node = Node::alone(&folder);
    let mut list = "email,item\n".to_owned();
    for entry in 0..entries {
        writeln!(list, "{entry}@example.com,{} x full + 1 x half", 1 + entry % 3).unwrap();
    }
    assert!(node.succeeds("POST /v1/admin/sales/mixes/entries/import", &list));
    median((0..RESTOCKS).map(|_| {
        let began = Instant::now();
        assert!(node.succeeds("POST /v1/sales/mixes/items/half/restock", r#"{"quantity":1}"#));
        began.elapsed().as_secs_f64() * 1000.0
    }))
}
