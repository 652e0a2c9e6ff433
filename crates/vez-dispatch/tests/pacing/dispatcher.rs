use std::time::Duration;

use tokio::time::{Instant, sleep};
use vez_dispatch::Verdict::*;
use vez_dispatch::{Attempt, Dispatcher, Halt, Limiter, Options, Outcome, Pace, Verdict};

struct Ending {
    /// Each finished item's outcome and attempts, in the items' order.
    results: Vec<(Outcome, u32)>,
    /// The item of each try, and the try's time in seconds.
    tries: Vec<(u32, f64)>,
    halt: Option<Halt>,
    limiter: Option<Limiter>,
    unsent: usize,
}

/// `receiver` takes the item, the try's number and the time, and returns a verdict and a latency.
async fn send(
    items: u32,
    adjust: impl FnOnce(&mut Options),
    receiver: impl Fn(u32, usize, f64) -> (Verdict, f64),
) -> Ending {
    let (queue, input) = tokio::sync::mpsc::channel(items as usize);
    (0..items).for_each(|item| queue.try_send(item).unwrap());
    drop(queue);
    let (mut options, start, mut tries, mut finished) =
        (Options::default(), Instant::now(), Vec::new(), Vec::new());
    adjust(&mut options);
    let mut dispatcher = Dispatcher::new(options, input, |&item: &u32| {
        tries.push((item, start.elapsed().as_secs_f64()));
        let (verdict, latency) = receiver(
            item,
            tries.iter().filter(|tried| tried.0 == item).count(),
            start.elapsed().as_secs_f64(),
        );
        async move {
            sleep(Duration::from_secs_f64(latency)).await;
            Attempt::new(verdict, ())
        }
    });
    while let Some(item) = dispatcher.next().await {
        finished.push(item);
    }
    let (halt, limiter) = (dispatcher.halt(), dispatcher.progress().limiter);
    let (taken, rest) = dispatcher.into_unsent();
    finished.sort_by_key(|finished| finished.item);
    assert_eq!(
        finished.len() + taken.len() + rest.len(),
        items as usize,
        "every item is accounted for"
    );
    Ending {
        results: finished.iter().map(|finished| (finished.outcome, finished.attempts)).collect(),
        tries,
        halt,
        limiter,
        unsent: taken.len() + rest.len(),
    }
}

#[tokio::test(start_paused = true)]
async fn a_run_of_postponed_items_is_no_outage() {
    let receiver = |item: u32, _, at: f64| match item {
        ..40 => (vez_dispatch::Verdict::Postponed, 0.01),
        _ => (if at < 10.0 { Accepted } else { Rejected }, 0.01),
    };
    let ending = send(41, |options| options.max_attempts = 3, receiver).await;
    assert_eq!(ending.results[39..], [(Outcome::Failed, 3), (Outcome::Sent, 1)]);
}

#[tokio::test(start_paused = true)]
async fn each_verdict_has_its_own_ending() {
    let receiver = |item: u32, tried: usize, _| match (item, tried) {
        (1, _) | (2, ..3) => (Failed, 0.01),
        (3, _) => (Rejected, 0.01),
        (4, 1) => (Unknown, 0.01),
        (5, ..6) => (Throttled, 0.01),
        _ => (Accepted, 0.01),
    };
    let (sent, failed) = (Outcome::Sent, Outcome::Failed);
    let ending = send(6, |options| options.max_attempts = 4, receiver).await;
    assert_eq!(
        ending.results,
        [(sent, 1), (failed, 4), (sent, 3), (failed, 1), (Outcome::Unknown, 1), (sent, 6)]
    );
    assert_eq!(send(5, |options| options.idempotent = true, receiver).await.results[4], (sent, 2));
}

#[tokio::test(start_paused = true)]
async fn backoff_doubles_with_fresh_jitter_until_the_deadline() {
    let gaps = async || {
        let ending =
            send(1, |options| options.deadline = Duration::from_secs(7), |_, _, _| (Failed, 0.0))
                .await;
        assert_eq!(ending.results[0].0, Outcome::Failed);
        ending.tries.windows(2).map(|pair| pair[1].1 - pair[0].1).collect::<Vec<_>>()
    };
    let (first, second) = (gaps().await, gaps().await);
    assert!((4..=5).contains(&first.len()) && first != second);
    assert!(
        first
            .iter()
            .zip([0.5, 1.0, 2.0, 4.0, 8.0])
            .all(|(gap, full)| (full / 2.0..full + 0.01).contains(gap)),
        "{first:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn an_outage_of_twenty_seconds_fails_no_item() {
    for verdict in [Throttled, Unreachable, Failed] {
        let ending = send(
            2_000,
            |options| options.rate = Some(100.0),
            |_, _, now| (if (5.0..25.0).contains(&now) { verdict } else { Accepted }, 0.02),
        )
        .await;
        assert!(ending.results.iter().all(|result| result.0 == Outcome::Sent));
        assert!(
            ending.tries.len() < 2_040 && ending.tries.last().unwrap().1 < 60.0,
            "{verdict:?}: {:?}",
            ending.tries.last()
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_destination_that_stays_down_halts_with_every_item_unsent() {
    for verdict in [Throttled, Unreachable] {
        let ending = send(100, |_| {}, |_, _, _| (verdict, 0.001)).await;
        assert_eq!((ending.halt, ending.unsent), (Some(Halt::Down), 100));
        assert!(
            ending.tries.len() < 60 && (300.0..315.0).contains(&ending.tries.last().unwrap().1)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn items_that_always_fail_do_not_halt_the_batch() {
    let ending = send(
        300,
        |_| {},
        |item, _, _| (if item % 5 == 0 || item < 15 { Failed } else { Accepted }, 0.01),
    )
    .await;
    assert_eq!(
        (
            ending.halt,
            ending.results.iter().filter(|result| **result == (Outcome::Failed, 8)).count()
        ),
        (None, 72)
    );
}

#[tokio::test(start_paused = true)]
async fn a_run_of_401s_halts_but_a_lone_one_fails_its_item() {
    let ending = send(
        100,
        |_| {},
        |item, _, _| (if item == 3 || item >= 50 { Unauthorized } else { Accepted }, 0.01),
    )
    .await;
    assert_eq!(
        (ending.halt, ending.unsent, ending.results[3]),
        (Some(Halt::Unauthorized), 50, (Outcome::Failed, 1))
    );
}

#[tokio::test(start_paused = true)]
async fn slow_requests_do_not_hold_up_the_rest() {
    for pace in [Pace::Auto, Pace::Even] {
        let adjust = |options: &mut Options| (options.pace, options.rate) = (pace, Some(100.0));
        let ending =
            send(1_000, adjust, |item, _, _| (Accepted, if item % 3 == 0 { 20.0 } else { 0.02 }))
                .await;
        assert!(ending.tries.last().unwrap().1 < 10.5);
        assert_eq!(ending.limiter, None, "stragglers are no queue");
    }
}

#[tokio::test(start_paused = true)]
async fn no_more_are_in_flight_than_allowed() {
    let ending = send(30, |options| options.concurrency = 3, |_, _, _| (Accepted, 1.0)).await;
    assert!(ending.tries.windows(4).all(|four| four[3].1 - four[0].1 > 0.999));
}
