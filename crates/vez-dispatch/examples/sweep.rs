//! Runs `auto` against many modelled limiters in virtual time, and prints how it did.
//!
//! `cargo run --release -p vez-dispatch --example sweep [FIRST_SEED [RUNS]]`. The worst runs are
//! described on standard error.

#[path = "../tests/pacing/model.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod model;

use fastrand::Rng;
use model::{Kind, Report, Scenario};
use vez_dispatch::{Limiter, Options};

const KINDS: [&str; 5] = ["Bucket", "Sliding window", "Fixed window", "Delay", "Concurrency"];

fn main() {
    let mut arguments =
        std::env::args().skip(1).map(|argument| argument.parse().expect("a number"));
    let (first, count) = (arguments.next().unwrap_or(0), arguments.next().unwrap_or(1_000));
    let runs: Vec<(u64, Scenario, Report)> = (first..first + count)
        .map(|seed: u64| {
            let kind = seed as usize % KINDS.len();
            let scenario = draw(kind, &mut Rng::with_seed(seed));
            (seed, scenario, scenario.run(&Options::default(), 1, seed))
        })
        .collect();

    println!(
        "| Limiter | Runs | Time: median, 95th, worst | Refused: median, 95th, worst | Within 1.2 and 3% | Named: rightly, wrongly |"
    );
    println!("|---|---|---|---|---|---|");
    for (index, name) in KINDS.into_iter().enumerate() {
        row(
            name,
            runs.iter()
                .filter(|run| run.0 as usize % KINDS.len() == index && run.1.change.is_none())
                .collect(),
        );
    }
    row(
        "Any, limit falls",
        runs.iter().filter(|run| run.1.change.is_some_and(|change| change.1 < 1.0)).collect(),
    );
    row(
        "Any, limit rises",
        runs.iter().filter(|run| run.1.change.is_some_and(|change| change.1 > 1.0)).collect(),
    );
    row("All", runs.iter().collect());

    let told = |(seed, scenario, _): &(u64, Scenario, Report)| {
        let scenario = Scenario { retry_after: true, ..*scenario };
        (*seed, scenario, scenario.run(&Options::default(), 1, *seed))
    };
    let with_waits: Vec<_> = runs
        .iter()
        .filter(|run| run.0 as usize % KINDS.len() < 3 && run.1.change.is_none())
        .map(told)
        .collect();
    row("Buckets and windows with `Retry-After`", with_waits.iter().collect());
}

/// Every quantity is drawn evenly on a logarithmic scale.
fn draw(kind: usize, rng: &mut Rng) -> Scenario {
    let mut between = |low: f64, high: f64| low * (high / low).powf(rng.f64());
    let (rate, window, latency) = (between(2.0, 2_000.0), between(1.0, 60.0), between(0.005, 1.0));
    let network = (latency * between(0.02, 0.8)).min(0.3);
    let service = latency - network;
    let whole = |count: f64, per: f64| count.round().max(1.0) / per;
    let (kind, rate, window) = match kind {
        0 => (Kind::Bucket { burst: (rate * between(0.05, 5.0)).max(2.0).round() }, rate, 1.0),
        1 => (Kind::Sliding { window }, whole(rate * window, window), window),
        2 => (
            Kind::Fixed { window, phase: between(1.0, 2.0) - 1.0 },
            whole(rate * window, window),
            window,
        ),
        3 => (Kind::Delay, rate, 1.0),
        _ => {
            let service = between(0.05, 1.0);
            let scenario = Scenario::new(
                Kind::Concurrency,
                whole(rate.min(200.0 / service) * service, service),
                0,
            );
            return sized(
                Scenario { network: network.min(service / 20.0), service, ..scenario },
                1.0,
                rng,
            );
        }
    };
    sized(Scenario { network, service, ..Scenario::new(kind, rate, 0) }, window, rng)
}

/// Sizes the batch to ten windows, a minute or 600 items, whichever is most. One run in four is
/// twice as long, with the limit halved or doubled in its second half.
fn sized(scenario: Scenario, window: f64, rng: &mut Rng) -> Scenario {
    let seconds = (10.0 * window).max(60.0).max(600.0 / scenario.rate);
    let change = (rng.u8(..4) == 0).then(|| {
        (
            seconds,
            if rng.bool()
                || (scenario.rate * scenario.service < 2.0 && scenario.kind == Kind::Concurrency)
            {
                2.0
            } else {
                0.5
            },
        )
    });
    Scenario {
        items: (scenario.rate * seconds * (1.0 + change.map_or(0.0, |change| change.1))) as u32,
        change,
        ..scenario
    }
}

fn row(name: &str, mut runs: Vec<&(u64, Scenario, Report)>) {
    let count = runs.len();
    let share = |test: &dyn Fn(&Scenario, &Report) -> bool| {
        runs.iter().filter(|run| test(&run.1, &run.2)).count() as f64 * 100.0 / count.max(1) as f64
    };
    let within = share(&|_, report| report.time <= 1.2 && report.refused <= 0.03);
    let named = share(&|scenario, report| scenario.is_named(report.limiter));
    let misnamed = share(&|scenario, report| {
        !scenario.is_named(report.limiter)
            && !matches!(report.limiter, None | Some(Limiter::Unnamed { .. }))
    });
    let mut spread = |figure: fn(&Report) -> f64| {
        runs.sort_by(|a, b| figure(&a.2).total_cmp(&figure(&b.2)));
        for (seed, scenario, report) in runs.iter().rev().take(2).filter(|_| name != "All") {
            eprintln!("seed {seed}: {scenario:.3?} {report:.3?}");
        }
        [count / 2, count * 95 / 100, count.saturating_sub(1)]
            .map(|index| runs.get(index).map_or(f64::NAN, |run| figure(&run.2)))
    };
    let ([t50, t95, t100], [r50, r95, r100]) =
        (spread(|report| report.time), spread(|report| report.refused * 100.0));
    println!(
        "| {name} | {count} | {t50:.2}, {t95:.2}, {t100:.2} | {r50:.1}%, {r95:.1}%, {r100:.1}% | {within:.1}% | {named:.0}%, {misnamed:.0}% |"
    );
}
