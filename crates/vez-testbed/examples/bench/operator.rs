//! Rehearsing, auditing, and what open dashboards cost.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use crate::node::{Node, binary, folder, take_the_second_core};
use crate::{ROUNDS, SECONDS, median, spread};

/// A dashboard asks for these at most once a second.
const WATCHED: [&str; 3] = ["stats", "history", "refunds"];

pub fn tools() {
    println!("| Measure | Result |\n|---|---|");
    rehearse_and_audit();
    take_the_second_core();
    dashboards();
}

fn rehearse_and_audit() {
    let folder = folder();
    let journal = format!("{}/journal.jsonl", folder.path().display());
    let run = |arguments: &str| {
        let began = Instant::now();
        let output = Command::new(binary()).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        (began.elapsed().as_secs_f64(), String::from_utf8(output.stdout).unwrap())
    };
    let time = |arguments: &str| median([(); ROUNDS].map(|()| run(arguments).0));
    let rehearse = "rehearse drop --config bench/vez.yaml --crowd";
    println!(
        "| Rehearsing 100,000 visitors for 5,000 units | {:.1} s |",
        time(&format!("{rehearse} 100000"))
    );

    run(&format!("{rehearse} 300000 --journal {journal}"));
    let audit = format!("audit {journal}");
    let report = run(&audit).1;
    let events = report.split(' ').nth(2).unwrap();
    println!("| Auditing {events} events | {:.1} s |", time(&audit));
}

/// The cost is far below the noise between rounds, so it is also measured alone, as processor time.
fn dashboards() {
    let folder = folder();
    let (node, mut places) = (Node::alone(&folder), 0.0);
    let joins = || node.load(256, SECONDS, &["join", "drop"]).result().unwrap()[0];
    let refresh = || {
        WATCHED.iter().for_each(|what| {
            assert!(node.succeeds(&format!("GET /v1/admin/sales/drop/{what}"), ""))
        })
    };
    while places < 500_000.0 {
        places += joins() * f64::from(SECONDS);
    }
    let watched = || {
        let is_open = AtomicBool::new(true);
        scope(|scope| {
            for _ in 0..5 {
                scope.spawn(|| {
                    while is_open.load(Relaxed) {
                        refresh();
                        sleep(Duration::from_secs(1));
                    }
                });
            }
            (joins(), is_open.store(false, Relaxed)).0
        })
    };
    let [least, share, most] = spread([(); 2 * ROUNDS - 1].map(|()| watched() / joins()));
    println!(
        "| Joins with five dashboards open, as a share of those with none | {share:.2} ({least:.2} to {most:.2}) |"
    );

    sleep(Duration::from_secs(5));
    let before = node.cpu_time();
    (0..500).for_each(|_| refresh());
    let seconds = node.cpu_time().saturating_sub(before).as_secs_f64() / 500.0;
    println!("| Five dashboards' share of one core | {:.1}% |", 100.0 * 5.0 * seconds);
}
