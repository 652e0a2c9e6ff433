//! Reads `Retry-After` and every form of the rate-limit headers. Malformed values are ignored.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use http::HeaderMap;

/// Two headers that give the same time in whole seconds can differ by this much.
const ROUNDING: Duration = Duration::from_secs(2);

/// A reset at or above these values is a Unix time, in seconds or in milliseconds.
const EPOCH_SECONDS: f64 = 1e9;
const EPOCH_MILLISECONDS: f64 = 1e12;

/// What a reply's headers say about the limit. Durations count from the arrival of the reply.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hints {
    /// After a throttle or a failure, it pauses all requests to the destination. Otherwise it is ignored.
    pub retry_after: Option<Duration>,
    /// Requests allowed in each `window`.
    pub limit: Option<u64>,
    pub window: Option<Duration>,
    /// Requests allowed until `reset`.
    pub remaining: Option<u64>,
    pub reset: Option<Duration>,
}

impl Hints {
    /// A longer wait is treated as malformed.
    pub const MAX_WAIT: Duration = Duration::from_secs(366 * 24 * 60 * 60);

    /// Dates are measured against the reply's own `Date`, so the two clocks need not agree. `now`
    /// is used only if the reply has no `Date`.
    ///
    /// ```
    /// use std::time::{Duration, SystemTime};
    ///
    /// let mut headers = http::HeaderMap::new();
    /// headers.insert("ratelimit", r#""api";r=50;t=30"#.parse().unwrap());
    /// let hints = vez_dispatch::Hints::from_headers(&headers, SystemTime::now());
    /// assert_eq!((hints.remaining, hints.reset), (Some(50), Some(Duration::from_secs(30))));
    /// ```
    pub fn from_headers(headers: &HeaderMap, now: SystemTime) -> Self {
        let first = |name: &str| values(headers, name).next();
        let older = |field: &str| {
            ["ratelimit-", "x-ratelimit-", "x-rate-limit-"]
                .iter()
                .find_map(|prefix| first(&format!("{prefix}{field}")))
        };
        let now = || first("date").and_then(date).unwrap_or(now);
        let retry_after = first("retry-after")
            .and_then(|text| seconds(text).or_else(|| until(date(text)?, now())));
        if !headers.keys().any(|name| name.as_str().contains("limit")) {
            return Self { retry_after, ..Self::default() };
        }

        // Of several quotas, obey the one with the least left.
        let quotas: Vec<Member<'_>> = values(headers, "ratelimit").flat_map(members).collect();
        let tightest = quotas
            .iter()
            .filter(|quota| quota.count("r").is_some())
            .min_by_key(|quota| quota.count("r"));
        let field = |name: &str| {
            quotas
                .iter()
                .find_map(|quota| quota.value.strip_prefix(name)?.strip_prefix('='))
                .or_else(|| older(name))
        };
        let limit = field("limit").and_then(|text| count(members(text).next()?.value));

        let policies = values(headers, "ratelimit-policy").chain(older("limit")).flat_map(members);
        let policy = policies
            .filter_map(|policy| Some((policy.quota()?, seconds(policy.parameter("w")?)?, policy)))
            .find(|(quota, _, policy)| match tightest {
                Some(tightest) => policy.value == tightest.value,
                None => limit.is_none_or(|limit| limit == *quota),
            });
        let hints = Self {
            retry_after,
            limit: policy.as_ref().map(|policy| policy.0).or(limit),
            window: policy.map(|policy| policy.1).filter(|window| !window.is_zero()),
            remaining: tightest
                .map_or_else(|| count(field("remaining")?), |quota| quota.count("r")),
            reset: tightest.map_or_else(
                || reset(older("reset-after").or_else(|| field("reset"))?, now()),
                |quota| seconds(quota.parameter("t")?),
            ),
        };
        Self { retry_after: retry_after.filter(|_| !hints.only_repeats_the_reset()), ..hints }
    }

    /// Flask-Limiter puts the time to its reset in `Retry-After`, on every reply. While some of the
    /// quota is left, that asks for no wait.
    fn only_repeats_the_reset(&self) -> bool {
        let is_same = self
            .retry_after
            .zip(self.reset)
            .is_some_and(|(wait, reset)| wait.abs_diff(reset) <= ROUNDING);
        is_same && self.remaining.is_some_and(|remaining| remaining > 0)
    }
}

/// One member of a list such as `"day";q=1000;w=86400, 10;w=1`.
struct Member<'a> {
    value: &'a str,
    parameters: &'a str,
}

impl Member<'_> {
    fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters
            .split(';')
            .find_map(|parameter| parameter.trim().strip_prefix(name)?.strip_prefix('='))
    }

    fn count(&self, name: &str) -> Option<u64> {
        count(self.parameter(name)?)
    }

    /// The policy's quota, if it counts requests. Other policies count bytes or requests in flight.
    fn quota(&self) -> Option<u64> {
        self.count("q")
            .or_else(|| count(self.value))
            .filter(|_| self.parameter("qu").is_none_or(|unit| unit == "\"requests\""))
    }
}

fn values<'a>(headers: &'a HeaderMap, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok()).map(str::trim)
}

fn members(list: &str) -> impl Iterator<Item = Member<'_>> {
    list.split(',').map(|member| {
        let (value, parameters) = member.split_once(';').unwrap_or((member, ""));
        Member { value: value.trim(), parameters }
    })
}

/// Digits, with at most a decimal point: no sign, exponent, `NaN` or `inf`.
fn number(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|_| text.trim().bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

fn count(text: &str) -> Option<u64> {
    number(text).filter(|&count| count <= f64::from(u32::MAX)).map(|count| count as u64)
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(number(text)?).ok().filter(|&wait| wait <= Hints::MAX_WAIT)
}

/// An HTTP date in any of its three forms, or RFC 3339.
fn date(text: &str) -> Option<SystemTime> {
    httpdate::parse_http_date(text).ok().or_else(|| {
        let milliseconds = text.parse::<jiff::Timestamp>().ok()?.as_millisecond();
        UNIX_EPOCH.checked_add(Duration::from_millis(milliseconds.try_into().ok()?))
    })
}

fn until(time: SystemTime, now: SystemTime) -> Option<Duration> {
    Some(time.duration_since(now).unwrap_or_default()).filter(|&wait| wait <= Hints::MAX_WAIT)
}

fn reset(text: &str, now: SystemTime) -> Option<Duration> {
    let since_epoch =
        |seconds: f64| UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(seconds).ok()?);
    match number(text) {
        Some(milliseconds @ EPOCH_MILLISECONDS..) => {
            until(since_epoch(milliseconds / 1_000.0)?, now)
        }
        Some(seconds @ EPOCH_SECONDS..) => until(since_epoch(seconds)?, now),
        Some(_) => seconds(text),
        None => until(date(text)?, now),
    }
}
