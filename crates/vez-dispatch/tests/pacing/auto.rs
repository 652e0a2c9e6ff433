use vez_dispatch::{Limiter, Options};

use crate::model::{Kind, Report, Scenario};

const BUCKET: Kind = Kind::Bucket { burst: 20.0 };
const SLIDING: Kind = Kind::Sliding { window: 1.0 };
const FIXED: Kind = Kind::Fixed { window: 1.0, phase: 0.0 };

#[track_caller]
fn keeps_within(scenario: Scenario, options: &Options, time: f64, refused: f64) -> Vec<Report> {
    let reports: Vec<_> = (0..5).map(|seed| scenario.run(options, 1, seed)).collect();
    assert!(
        reports.iter().all(|report| report.time <= time && report.refused <= refused),
        "{scenario:?}\n{reports:#.3?}"
    );
    reports
}

#[test]
fn an_unstated_limit_is_found_and_named() {
    let slow_service = Scenario { service: 0.1, ..Scenario::new(Kind::Concurrency, 100.0, 3_000) };
    for scenario in [BUCKET, SLIDING, FIXED, Kind::Delay]
        .map(|kind| Scenario::new(kind, 100.0, 3_000))
        .into_iter()
        .chain([slow_service])
    {
        let time = if scenario.kind == Kind::Concurrency { 1.2 } else { 1.1 };
        for report in keeps_within(scenario, &Options::default(), time, 0.01) {
            assert!(scenario.is_named(report.limiter), "{scenario:?} {report:?}");
        }
    }
}

#[test]
fn a_windows_length_and_rate_are_learnt() {
    for kind in [Kind::Sliding { window: 60.0 }, Kind::Fixed { window: 60.0, phase: 0.4 }] {
        for report in
            keeps_within(Scenario::new(kind, 10.0, 6_000), &Options::default(), 1.15, 0.02)
        {
            let Some(Limiter::Window { rate, length }) = report.limiter else {
                panic!("{report:?}")
            };
            assert!(
                (9.0..11.0).contains(&rate) && (50..70).contains(&length.as_secs()),
                "{report:?}"
            );
        }
    }
}

#[test]
fn a_limit_that_changes_is_followed_down_and_up() {
    for kind in [BUCKET, SLIDING, FIXED, Kind::Delay] {
        for (factor, items) in [(0.25, 4_000), (3.0, 15_000)] {
            keeps_within(
                Scenario { change: Some((30.0, factor)), ..Scenario::new(kind, 100.0, items) },
                &Options::default(),
                1.2,
                0.02,
            );
        }
    }
}

#[test]
fn the_pace_recovers_from_twenty_seconds_of_refusals() {
    for kind in [BUCKET, SLIDING, FIXED] {
        for at in [0.0, 0.3, 6.0, 11.0, 15.0, 19.0] {
            keeps_within(
                Scenario { change: Some((at, 0.0)), ..Scenario::new(kind, 100.0, 6_000) },
                &Options::default(),
                // Of 80 s, a probe can be 10 s late, and a short window takes as long to rule out.
                1.3,
                0.015,
            );
        }
    }
}

#[test]
fn a_declared_limit_is_never_met() {
    let mut options = Options::default();
    options.rate = Some(100.0);
    for kind in [Kind::Bucket { burst: 2.0 }, SLIDING, FIXED] {
        keeps_within(Scenario::new(kind, 100.0, 3_000), &options, 1.03, 0.0);
    }
}

#[test]
fn an_advertised_limit_is_never_met() {
    for (window, rate) in [(1.0, 100.0), (1.0, 5.0), (5.0, 20.0), (60.0, 10.0)] {
        for (states_window, phase) in [(true, 0.0), (false, 0.0), (true, 0.5), (false, 0.5)] {
            let scenario =
                Scenario::new(Kind::Fixed { window, phase }, rate, (rate * window * 30.0) as u32);
            for report in keeps_within(
                Scenario { advertises: Some(states_window), ..scenario },
                &Options::default(),
                1.1,
                0.001,
            ) {
                assert!(matches!(report.limiter, Some(Limiter::Advertised { .. })));
            }
        }
    }
}

#[test]
fn a_batch_that_fits_an_advertised_quota_does_not_wait() {
    let scenario = Scenario::new(Kind::Fixed { window: 60.0, phase: 0.0 }, 10.0, 500);
    keeps_within(Scenario { advertises: Some(false), ..scenario }, &Options::default(), 0.1, 0.0);
}

#[test]
fn four_senders_share_one_limit() {
    for kind in [BUCKET, SLIDING, FIXED] {
        for seed in 0..5 {
            let report = Scenario::new(kind, 100.0, 3_000).run(&Options::default(), 4, seed);
            let last = report.ends.iter().copied().fold(0.0, f64::max);
            assert!(report.time <= 1.25 && report.refused <= 0.04, "{kind:?} {report:.3?}");
            assert!(
                report.ends.iter().all(|&end| end > last / 3.0),
                "one sender took it all: {report:.1?}"
            );
        }
    }
}

#[test]
fn named_waits_cost_time_but_few_refusals() {
    for kind in [BUCKET, SLIDING, FIXED] {
        let scenario = Scenario { retry_after: true, ..Scenario::new(kind, 100.0, 3_000) };
        keeps_within(scenario, &Options::default(), 1.3, 0.01);
    }
}

#[test]
fn slow_requests_that_pile_up_do_not_slow_the_batch() {
    for kind in [BUCKET, SLIDING, FIXED] {
        for (stalls, time) in [(0.01, 1.15), (0.03, 1.15), (0.05, 1.15), (0.1, 1.15), (0.3, 1.25)] {
            // The last stalled reply comes five seconds after the batch has left.
            keeps_within(
                Scenario { stalls, ..Scenario::new(kind, 100.0, 3_000) },
                &Options::default(),
                time + 5.0 / 30.0,
                0.02,
            );
        }
    }
}
