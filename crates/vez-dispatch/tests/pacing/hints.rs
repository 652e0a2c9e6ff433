use std::time::{Duration, UNIX_EPOCH};

use vez_dispatch::Hints;

/// The receiver's clock says 1,800,000,000, and ours is 90 seconds behind it.
fn read(headers: &[(&'static str, &str)]) -> Hints {
    let all = [("date", "Fri, 15 Jan 2027 08:00:00 GMT")].iter().chain(headers);
    let map = all.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
    Hints::from_headers(&map, UNIX_EPOCH + Duration::from_secs(1_800_000_000 - 90))
}

#[test]
fn a_valid_retry_after_is_read_by_the_receivers_clock() {
    for value in [
        "2",
        " 2.0",
        "Fri, 15 Jan 2027 08:00:02 GMT",
        "Friday, 15-Jan-27 08:00:02 GMT",
        "Fri Jan 15 08:00:02 2027",
    ] {
        assert_eq!(
            read(&[("retry-after", value)]).retry_after,
            Some(Duration::from_secs(2)),
            "{value}"
        );
    }
    assert_eq!(
        read(&[("retry-after", "Fri, 15 Jan 2027 07:00:00 GMT")]).retry_after,
        Some(Duration::ZERO)
    );
}

#[test]
fn malformed_values_are_ignored() {
    for value in [
        "",
        "soon",
        "NaN",
        "inf",
        "-1",
        "1e3",
        "1.2.3",
        "999999999999999999999999999999",
        "Fri, 15 Jan 9999 08:00:02 GMT",
    ] {
        let names = [
            "retry-after",
            "ratelimit",
            "ratelimit-policy",
            "x-ratelimit-limit",
            "x-ratelimit-remaining",
            "x-ratelimit-reset",
        ];
        assert_eq!(read(&names.map(|name| (name, value))), Hints::default(), "{value}");
    }
}

#[test]
fn every_dialect_says_the_same() {
    let legacy = |reset| {
        vec![
            ("x-ratelimit-limit", "100"),
            ("x-ratelimit-remaining", "50"),
            ("x-ratelimit-reset", reset),
        ]
    };
    let several = vec![
        ("ratelimit", r#""day";r=900;t=80000, "x"; r=50; t=30"#),
        ("ratelimit-policy", r#""day";q=1000;w=86400"#),
        ("ratelimit-policy", r#""x"; q=100; w=60; pk=:YQ==:"#),
    ];
    for (headers, window) in [
        (
            vec![("ratelimit", r#""x";r=50;t=30"#), ("ratelimit-policy", r#""x";q=100;w=60"#)],
            Some(60),
        ),
        (several, Some(60)),
        (
            vec![
                ("ratelimit", "limit=100, remaining=50, reset=30"),
                ("ratelimit-policy", "10;w=1, 100;w=60"),
            ],
            Some(60),
        ),
        (
            vec![
                ("ratelimit-limit", "100, 100;w=60"),
                ("ratelimit-remaining", "50"),
                ("ratelimit-reset", "30"),
            ],
            Some(60),
        ),
        (legacy("30"), None),
        (legacy("1800000030"), None),
        (legacy("1800000030000"), None),
        (legacy("Fri, 15 Jan 2027 08:00:30 GMT"), None),
        (legacy("2027-01-15T05:00:30-03:00"), None),
    ] {
        let hints = read(&headers);
        let expected =
            (Some(100), Some(50), Some(Duration::from_secs(30)), window.map(Duration::from_secs));
        assert_eq!(
            (hints.limit, hints.remaining, hints.reset, hints.window),
            expected,
            "{headers:?}"
        );
    }
}

#[test]
fn a_retry_after_that_only_repeats_the_reset_counts_once_the_quota_is_spent() {
    let wait = |remaining, after| {
        let quota = [("x-ratelimit-remaining", remaining), ("x-ratelimit-reset", "1800000060")];
        read(&[quota[0], quota[1], ("retry-after", after)]).retry_after.map(|wait| wait.as_secs())
    };
    assert_eq!([wait("5", "59"), wait("0", "59"), wait("5", "10")], [None, Some(59), Some(10)]);
}
