//! A line that grows to ten million, and a waiting room that never ends.

use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::crowd::{self, bearer};
use crate::node::{Node, folder, take_the_second_core};
use crate::{ROUNDS, spread};

const MILLION: usize = 1_000_000;
const PLACE: &str = "/v1/sales/long/place";

/// The token of one place in this many is kept, to poll and to leave. The others never poll.
const REMEMBERED: usize = 10;

/// The crowd, and its measurements during the latest million joins.
#[derive(Default)]
struct Line {
    places: usize,
    present: Vec<String>,
    requests: u32,
    slowest: Duration,
}

pub fn to_ten_million() {
    take_the_second_core();
    let (folder, mut line) = (folder(), Line::default());
    let mut node = Node::alone(&folder);
    let (bare, mut beside) = (node.resident_mib(), [0.0; 3]);
    println!(
        "| Places, in millions | Requests a second | Slowest reply | Memory | Its peak | Bytes a place | Back after `kill -9` |"
    );
    println!("|---|---|---|---|---|---|---|");
    for millions in 1..=10 {
        let began = Instant::now();
        line =
            grow(&node, Line { requests: 0, slowest: Duration::ZERO, ..line }, millions * MILLION);
        let (rate, slowest) =
            (f64::from(line.requests) / began.elapsed().as_secs_f64(), line.slowest.as_millis());
        print!("| {} to {millions} | {rate:.0} | {slowest} ms |", millions - 1);
        if ![1, 10].contains(&millions) {
            println!(" | | | |");
            continue;
        }
        // A snapshot that is being written has a copy of its own.
        std::thread::sleep(Duration::from_secs(20));
        let (memory, peak) = (node.resident_mib(), node.peak_mib());
        let each = (memory - bare) * 1_048_576.0 / line.places as f64;
        if millions == 10 {
            (line, beside) = beside_a_million(&node, line);
        }
        let back;
        (node, back) = restart(node, &folder);
        println!(" {memory:.0} MiB | {peak:.0} MiB | {each:.0} | {back:.1} s |");
    }
    let [least, share, most] = beside;
    println!(
        "\nIn turns with a line of one million, the line of ten has {share:.2} of its throughput ({least:.2} to {most:.2})."
    );
}

/// Measures the two lines in alternate rounds, because the machine's speed drifts over minutes.
fn beside_a_million(long: &Node, line: Line) -> (Line, [f64; 3]) {
    let folder = folder();
    let short = Node::alone(&folder);
    let mut sides = [(long, line), (&short, grow(&short, Line::default(), MILLION * 3 / 4))];
    let shares = [(); 2 * ROUNDS + 1].map(|()| {
        let [long, short] = sides.each_mut().map(|(node, line)| {
            let (began, places) = (Instant::now(), line.places + MILLION / 20);
            *line = grow(node, std::mem::take(line), places);
            began.elapsed().as_secs_f64()
        });
        short / long
    });
    let [(_, line), _] = sides;
    (line, spread(shares))
}

/// Of twenty requests, sixteen join, three poll and one leaves.
fn grow(node: &Node, line: Line, places: usize) -> Line {
    crowd::run(&node.address, 256, line, |mut client, line| async move {
        while line.borrow().places < places {
            let (action, present) = (fastrand::u8(..20), line.borrow().present.len());
            let (method, token) = match action {
                0..3 if present > 0 => {
                    ("GET", line.borrow().present[fastrand::usize(..present)].clone())
                }
                3 if present > 0 => {
                    ("DELETE", line.borrow_mut().present.swap_remove(fastrand::usize(..present)))
                }
                _ => ("POST", String::new()),
            };
            let reply = client.ask(&format!("{method} {PLACE}"), &bearer(&token), "").await;
            assert!(reply.status < 300, "{}", reply.text);
            let line = &mut *line.borrow_mut();
            (line.requests, line.slowest) = (line.requests + 1, line.slowest.max(reply.took));
            line.places += usize::from(reply.status == 201);
            if reply.status == 201 && line.places.is_multiple_of(REMEMBERED) {
                line.present.push(reply.field("token").unwrap().to_owned());
            }
        }
    })
}

/// Gives the median of the seconds from the kill until the sale answers.
fn restart(node: Node, folder: &TempDir) -> (Node, f64) {
    let mut node = Some(node);
    let times = [(); ROUNDS].map(|()| {
        let began = Instant::now();
        drop(node.take());
        assert!(node.insert(Node::alone(folder)).succeeds("GET /v1/sales/long", ""));
        began.elapsed().as_secs_f64()
    });
    (node.unwrap(), spread(times)[1])
}

/// A thousand browsers a second join through the page, get their turn, and let it run out.
pub fn soak() {
    let folder = folder();
    let node = Node::alone(&folder);
    println!(
        "| Minute | Visitors so far | Memory | The store | The archive |\n|---|---|---|---|---|"
    );
    let mut visitors = 0;
    for minute in (2..=20).step_by(2) {
        let until = Instant::now() + Duration::from_secs(120);
        visitors = crowd::run(&node.address, 100, visitors, |mut client, visitors| async move {
            let mut pace = tokio::time::interval(Duration::from_millis(100));
            while pace.tick().await.into_std() < until {
                let browser = format!("Cookie: vez.browser={:032x}", fastrand::u128(..));
                let reply = client.ask("POST /s/room/join", &browser, "").await;
                assert!(reply.text.contains("set-cookie: vez_room="), "{}", reply.text);
                *visitors.borrow_mut() += 1;
            }
        });
        let [store, archive] =
            ["vez.db", "archive"].map(|name| size_on_disk(&folder.path().join(name)) >> 20);
        println!(
            "| {minute} | {visitors} | {:.0} MiB | {store} MiB | {archive} MiB |",
            node.resident_mib()
        );
    }
}

/// In bytes, of a file or a whole folder.
fn size_on_disk(path: &Path) -> u64 {
    match path.read_dir() {
        Ok(files) => files.flatten().map(|file| size_on_disk(&file.path())).sum(),
        Err(_) => path.metadata().map_or(0, |file| file.len()),
    }
}
