//! The pacer's timing, a request at a time.

use std::time::Duration;

use vez_dispatch::{Hints, Options, Pace, Pacer, Verdict};

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

fn pacer(pace: Pace, rate: Option<f64>) -> Pacer {
    let mut options = Options::default();
    (options.pace, options.rate) = (pace, rate);
    Pacer::new(&options, 1)
}

/// When each of the next requests leaves, in milliseconds, if each gets this verdict at once.
fn times(pacer: &mut Pacer, mut now: Duration, verdict: Verdict, count: usize) -> Vec<u64> {
    let mut send = || {
        now = now.max(pacer.next_send().unwrap());
        let permit = pacer.send(now);
        pacer.reply(now, permit, verdict, Hints::default());
        (now.as_secs_f64() * 1_000.0).round() as u64
    };
    (0..count).map(|_| send()).collect()
}

#[test]
fn each_fixed_pace_has_its_own_rhythm() {
    for (pace, rate, expected) in [
        (Pace::Even, Some(10.0), [0, 102, 204, 306, 408]),
        (Pace::Batch { size: 2, pause: ms(500) }, None, [0, 0, 500, 500, 1_000]),
        (Pace::Ramp { start: ms(10), step: ms(20), cap: ms(45) }, None, [0, 10, 40, 85, 130]),
        (
            Pace::Ramp { start: ms(10), step: ms(20), cap: ms(45) },
            Some(25.0),
            [0, 41, 82, 127, 172],
        ),
    ] {
        assert_eq!(
            times(&mut pacer(pace, rate), ms(0), Verdict::Accepted, 5),
            expected,
            "{pace:?}"
        );
    }
}

#[test]
fn a_stall_of_three_seconds_is_not_made_up_for() {
    for pace in [Pace::Auto, Pace::Even] {
        let mut pacer = pacer(pace, Some(100.0));
        times(&mut pacer, ms(0), Verdict::Accepted, 100);
        assert_eq!(times(&mut pacer, ms(4_000), Verdict::Accepted, 3), [4_000, 4_008, 4_018]);
    }
}

#[test]
fn a_named_wait_holds_every_pace() {
    for pace in [Pace::Auto, Pace::Even] {
        let (mut pacer, mut hints) = (pacer(pace, Some(100.0)), Hints::default());
        hints.retry_after = Some(ms(2_000));
        let permit = pacer.send(ms(0));
        pacer.reply(ms(10), permit, Verdict::Throttled, hints);
        assert!((ms(2_010)..ms(2_100)).contains(&pacer.next_send().unwrap()));
    }
}

#[test]
fn a_destination_that_is_down_or_refusing_is_probed_ever_more_gently() {
    for (pace, verdict) in [
        (Pace::Auto, Verdict::Unreachable),
        (Pace::Auto, Verdict::Throttled),
        (Pace::Even, Verdict::Throttled),
        (Pace::Even, Verdict::Failed),
    ] {
        let times = times(&mut pacer(pace, Some(1_000.0)), ms(0), verdict, 40);
        assert!(times.iter().filter(|&&time| time < 60_000).count() < 25, "{times:?}");
        assert!(times.windows(2).all(|pair| pair[1] - pair[0] <= 11_500), "{times:?}");
    }
}

#[test]
fn requests_that_get_no_answer_are_capped() {
    let mut pacer = pacer(Pace::Auto, None);
    let unanswered =
        std::iter::from_fn(|| pacer.next_send().map(|now| pacer.send(now))).take(1_000).count();
    assert!(unanswered < 50, "{unanswered}");
}

#[test]
fn no_run_of_replies_or_hints_wedges_a_pacer() {
    let verdicts = [
        Verdict::Throttled,
        Verdict::Failed,
        Verdict::Unreachable,
        Verdict::Unknown,
        Verdict::Rejected,
    ];
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut pacer, mut now, mut in_flight) = (pacer(Pace::Auto, None), ms(0), Vec::new());
        let (trouble, hinting, slowest) = (rng.f64().powi(3), rng.bool(), rng.u64(1..2_000));
        for _ in 0..2_000 {
            match pacer.next_send().filter(|_| in_flight.is_empty() || rng.bool()) {
                Some(due) => {
                    assert!(due < now + ms(3_600_000), "seed {seed}: {pacer:?}");
                    now = now.max(due);
                    in_flight.push(pacer.send(now));
                }
                None => {
                    assert!(
                        !in_flight.is_empty(),
                        "seed {seed} waits for a reply that cannot come"
                    );
                    let (permit, mut hints) =
                        (in_flight.swap_remove(rng.usize(..in_flight.len())), Hints::default());
                    let mut number = || (hinting && rng.bool()).then(|| rng.u64(..3).pow(6));
                    (hints.limit, hints.remaining) = (number(), number());
                    [hints.reset, hints.window, hints.retry_after] =
                        [(); 3].map(|()| number().map(Duration::from_secs));
                    now += ms(rng.u64(..slowest));
                    let verdict = if rng.f64() < trouble {
                        verdicts[rng.usize(..verdicts.len())]
                    } else {
                        Verdict::Accepted
                    };
                    pacer.reply(now, permit, verdict, hints);
                    pacer.limiter();
                }
            }
        }
    }
}
