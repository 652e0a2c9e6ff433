//! A crowd sends three times what the server can answer, while a shop confirms payments.

use std::time::{Duration, Instant};

use crate::crowd::{self, bearer};
use crate::node::{Node, SHOP, folder, take_the_second_core};
use crate::{ROUNDS, median, spread};

const CLIENTS: usize = 16_000;
const PAYMENTS: usize = 400;
const WARM_UP: Duration = Duration::from_secs(3);
const MEASURED: Duration = Duration::from_secs(8);
const REVEAL_DELAY: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Seen {
    answered: f64,
    refused: f64,
    /// The poll interval that a place far back in line is given afterwards, in seconds.
    poll_after: f64,
}

pub fn threefold() {
    take_the_second_core();
    let rounds = [(); ROUNDS].map(|()| {
        let folder = folder();
        let node = Node::alone(&folder);
        let mut holds = make_holds(&node);
        let (calm, calm_payments) =
            with_payments(&node, holds.split_off(holds.len() - PAYMENTS), 256, Duration::ZERO);
        let every = Duration::from_secs_f64(CLIENTS as f64 / (3.0 * calm.answered));
        let (mobbed, payments) = with_payments(&node, holds, CLIENTS, every);
        [(calm, calm_payments), (mobbed, payments)]
    });
    println!(
        "| Load | Answered a second | Share of capacity | Its range | 503s a second | Poll interval | Payments, 99th percentile |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (index, name) in ["At capacity", "Three times that"].into_iter().enumerate() {
        let of = |figure: fn(&(Seen, f64)) -> f64| {
            median(rounds.iter().map(|round| figure(&round[index])))
        };
        let [least, share, most] =
            spread(rounds.iter().map(|round| round[index].0.answered / round[0].0.answered));
        println!(
            "| {name} | {:.0} | {share:.2} | {least:.2} to {most:.2} | {:.0} | {:.0} s | {:.0} ms |",
            of(|run| run.0.answered),
            of(|run| run.0.refused),
            of(|run| run.0.poll_after),
            of(|run| run.1),
        );
    }
    nginx_likewise();
}

/// Measures what this many connections cost nginx, to show the cost to any server.
fn nginx_likewise() {
    let rate = |clients| Node::nginx(&folder()).load(clients, 8, &[]).result().unwrap()[0];
    let [least, share, most] = spread([(); ROUNDS].map(|()| rate(CLIENTS as u32) / rate(256)));
    println!(
        "\nWith as many connections, nginx keeps {share:.2} of its throughput ({least:.2} to {most:.2})."
    );
}

fn with_payments(node: &Node, holds: Vec<String>, clients: usize, every: Duration) -> (Seen, f64) {
    let from = Instant::now() + WARM_UP;
    std::thread::scope(|scope| {
        let payments = scope.spawn(|| pay(node, holds, from));
        let seen = mob(node, clients, every, from);
        (Seen { poll_after: poll_interval(node), ..seen }, payments.join().unwrap())
    })
}

/// Clients send at the interval `every`, ignoring the server's advice. One request in ten joins.
fn mob(node: &Node, clients: usize, every: Duration, from: Instant) -> Seen {
    crowd::run(&node.address, clients, Seen::default(), |mut client, seen| async move {
        let (mut token, mut next) =
            (String::new(), Instant::now() + every.mul_f64(fastrand::f64()));
        while Instant::now() < from + MEASURED {
            if next > Instant::now() {
                tokio::time::sleep_until(next.into()).await;
            }
            next = Instant::now() + every;
            let reply = match token.is_empty() || fastrand::u8(..10) == 0 {
                true => client.ask("POST /v1/sales/drop/place", &bearer(""), "").await,
                false => client.ask("GET /v1/sales/drop/place", &token, "").await,
            };
            assert!(
                reply.status < 300 || reply.status == 503 && reply.text.contains("retry-after: "),
                "{}",
                reply.text
            );
            if reply.status == 201 {
                token = bearer(reply.field("token").unwrap());
            }
            let seen = &mut *seen.borrow_mut();
            let weight = f64::from((from..from + MEASURED).contains(&Instant::now()))
                / MEASURED.as_secs_f64();
            *if reply.status == 503 { &mut seen.refused } else { &mut seen.answered } += weight;
        }
    })
}

fn poll_interval(node: &Node) -> f64 {
    let told = crowd::run(&node.address, 1, Vec::new(), |mut client, told| async move {
        let token = bearer(
            client.ask("POST /v1/sales/drop/place", &bearer(""), "").await.field("token").unwrap(),
        );
        tokio::time::sleep(REVEAL_DELAY).await;
        for _ in 0..99 {
            let reply = client.ask("GET /v1/sales/drop/place", &token, "").await;
            told.borrow_mut().push(reply.field("poll_after_ms").unwrap().parse().unwrap());
        }
    });
    median(told) / 1_000.0
}

/// The holds are made before the crowd comes, since the stock is then kept for those in line.
fn make_holds(node: &Node) -> Vec<String> {
    crowd::run(&node.address, 8, Vec::new(), |mut client, holds| async move {
        while holds.borrow().len() < 2 * PAYMENTS {
            let reply = client
                .ask("POST /v1/sales/drop/holds", &bearer(SHOP), r#"{"items":{"42":1}}"#)
                .await;
            holds.borrow_mut().push(reply.field("id").unwrap().to_owned());
        }
    })
}

/// Confirms the holds at an even pace. Returns the p99 latency in ms, from when each was due.
fn pay(node: &Node, holds: Vec<String>, from: Instant) -> f64 {
    let due = holds
        .into_iter()
        .zip(0..)
        .map(move |(hold, index)| (hold, from + MEASURED * index / PAYMENTS as u32));
    let (_, mut times) =
        crowd::run(&node.address, 32, (due, Vec::new()), |mut client, shared| async move {
            let next = || shared.borrow_mut().0.next();
            while let Some((hold, due)) = next() {
                tokio::time::sleep_until(due.into()).await;
                let reply = client
                    .ask(
                        &format!("POST /v1/holds/{hold}/confirm"),
                        &bearer(SHOP),
                        r#"{"payment":"pix"}"#,
                    )
                    .await;
                assert_eq!(reply.field("result"), Some("sold"));
                shared.borrow_mut().1.push(due.elapsed());
            }
        });
    times.sort();
    times[times.len() * 99 / 100].as_secs_f64() * 1_000.0
}
