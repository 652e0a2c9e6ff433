//! Telling an item that is always refused from a limit.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use vez_dispatch::{Attempt, Dispatcher, Hints, Limiter, Options, Outcome, Verdict};

struct Ending {
    failed: Vec<u32>,
    /// In seconds.
    last_accepted: f64,
    limiter: Option<Limiter>,
}

/// `refuses` takes the item and the time, and gives the seconds to wait if it refuses.
async fn send(
    items: u32,
    (latency, names_waits): (f64, bool),
    mut refuses: impl FnMut(u32, f64) -> Option<f64>,
) -> Ending {
    fastrand::seed(items.into());
    let (queue, input) = tokio::sync::mpsc::channel(items as usize);
    (0..items).for_each(|item| queue.try_send(item).unwrap());
    drop(queue);
    let (start, mut last_accepted, mut failed) = (Instant::now(), 0.0, Vec::new());
    let mut options = Options::default();
    // The slowest batches here take over an hour.
    options.deadline *= 24;
    let mut dispatcher = Dispatcher::new(options, input, |&item: &u32| {
        let (now, mut hints) = (start.elapsed().as_secs_f64(), Hints::default());
        let wait = refuses(item, now);
        hints.retry_after =
            wait.filter(|_| names_waits).map(|wait| Duration::from_secs_f64(wait.ceil()));
        last_accepted = if wait.is_none() { now } else { last_accepted };
        async move {
            sleep(Duration::from_secs_f64(latency)).await;
            let verdict = if wait.is_some() { Verdict::Throttled } else { Verdict::Accepted };
            Attempt::new(verdict, ()).with_hints(hints)
        }
    });
    while let Some(finished) = dispatcher.next().await {
        failed.extend((finished.outcome != Outcome::Sent).then_some(finished.item));
    }
    let limiter = dispatcher.progress().limiter;
    assert_eq!(dispatcher.halt(), None);
    failed.sort_unstable();
    Ending { failed, last_accepted, limiter }
}

#[tokio::test(start_paused = true)]
async fn items_that_are_always_refused_fail_and_the_rest_go_at_full_pace() {
    let every_tenth = Vec::from_iter((9..200).step_by(10));
    let every_twentieth = Vec::from_iter((5..3_000).step_by(20));
    for (items, bad) in [
        (200, vec![5]),
        (200, vec![0]),
        (200, vec![5, 6, 7]),
        (200, every_tenth),
        (4_000, every_twentieth),
    ] {
        for (names_waits, seconds) in [(false, 8.0), (true, 8.0 + 15.0 * bad.len().min(3) as f64)] {
            let refuses = |item, _| bad.contains(&item).then_some(10.0);
            let Ending { failed, last_accepted, limiter } =
                send(items, (0.02, names_waits), refuses).await;
            assert_eq!((&failed, limiter), (&bad, None), "{names_waits}");
            assert!(
                last_accepted < seconds,
                "{last_accepted} s with {} bad, {names_waits}",
                bad.len()
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_real_limit_fails_no_item() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (quota, window) = (1 << rng.usize(..6), f64::from(1 << rng.u32(..7)));
        let (is_fixed, receiver) = (rng.bool(), (0.3 * rng.f64().powi(3), rng.bool()));
        let mut leaves = VecDeque::new();
        let refuses = |_, now: f64| {
            while leaves.pop_front_if(|leaves| *leaves <= now).is_some() {}
            if leaves.len() >= quota {
                return Some(leaves[0] - now);
            }
            leaves.push_back(window + if is_fixed { (now / window).floor() * window } else { now });
            None
        };
        let ending =
            send(rng.u32(5..=40).max(rng.u32(..8) * quota as u32), receiver, refuses).await;
        assert_eq!(ending.failed, [0; 0], "{quota} in {window} s, {is_fixed} {receiver:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_item_that_is_always_refused_is_found_under_a_real_limit_too() {
    let mut free_at = 0.0_f64;
    let refuses = |item, now: f64| {
        let is_taken = item != 300 && free_at < now + 0.2;
        free_at = if is_taken { free_at.max(now) + 0.02 } else { free_at };
        (!is_taken).then_some(1.0)
    };
    let ending = send(6_000, (0.02, false), refuses).await;
    assert_eq!(ending.failed, [300]);
    assert!(ending.last_accepted < 1.1 * 120.0, "{}", ending.last_accepted);
}
