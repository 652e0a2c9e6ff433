//! Durations, rates and times.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vez_core::{AdmitRate, Moment, Rate, Span};

const UNITS: [(&str, Span); 5] = [
    ("d", Span::days(1)),
    ("h", Span::hours(1)),
    ("m", Span::minutes(1)),
    ("s", Span::seconds(1)),
    ("ms", Span(1)),
];

const MAX_DURATION: Span = Span::days(365);

const MAX_RATE_COUNT: u64 = 1_000_000_000;

/// Reads `250ms`, `90s`, `1.5h` or `1m30s`.
pub fn parse_duration(text: &str) -> Result<Span, String> {
    let malformed =
        || format!("{text:?} is not a duration; write one such as 250ms, 90s, 10m, 2h or 1m30s");
    let (mut rest, mut total) = (text.trim(), Span::ZERO);
    loop {
        let (number, after) = rest
            .split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').ok_or_else(malformed)?);
        let after = after.trim_start();
        let (name, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
        let name = if name == "min" { "m" } else { name };
        let (_, unit) = UNITS.iter().find(|(unit, _)| *unit == name).ok_or_else(malformed)?;
        let (digits, scale) = decimal(number).ok_or_else(malformed)?;
        let scaled = digits.saturating_mul(unit.0);
        if scaled != u64::MAX && scaled % scale != 0 {
            return Err(format!("{text:?} is not a whole number of milliseconds"));
        }
        (total, rest) = (total + Span(scaled / scale), after.trim_start());
        if rest.is_empty() {
            return if total <= MAX_DURATION {
                Ok(total)
            } else {
                Err("must be at most 365d".to_owned())
            };
        }
    }
}

/// Reads `20/s`, `67/m`, `0.5/s` or `3/10s`.
pub fn parse_rate(text: &str) -> Result<Rate, String> {
    let malformed = || format!("{text:?} is not a rate; write one such as 20/s, 67/m or 100/h");
    let (count, per) = text.split_once('/').ok_or_else(malformed)?;
    let (count, scale) = decimal(count.trim()).ok_or_else(malformed)?;
    let per = per.trim();
    let per = if per.starts_with(|c: char| c.is_ascii_digit()) {
        parse_duration(per)
    } else {
        parse_duration(&format!("1{per}"))
    };
    let per = Span(per.map_err(|_| malformed())?.0 * scale);
    match u32::try_from(count) {
        Ok(0) => Err("must be more than zero".to_owned()),
        Ok(count)
            if u64::from(count) <= MAX_RATE_COUNT && (Span(1)..=Span::days(1)).contains(&per) =>
        {
            Ok(Rate { count, per })
        }
        _ => Err(format!("must count at most {MAX_RATE_COUNT} in a time from 1ms to 1d")),
    }
}

/// Reads `12.5` as `(125, 10)`. Three decimals are refused, since `1.000` is a thousand in Brazil.
fn decimal(text: &str) -> Option<(u64, u64)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = format!("{whole}{fraction}");
    if whole.is_empty() || fraction.len() > 2 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some((digits.parse().unwrap_or(u64::MAX), fraction.bytes().map(|_| 10).product()))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Duration(pub Span);

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_duration(text).map(Self)
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Span(ms) = self.0;
        match UNITS.iter().find(|(_, unit)| ms >= unit.0 && ms % unit.0 == 0) {
            Some((name, unit)) => write!(formatter, "{}{name}", ms / unit.0),
            None => formatter.write_str("0s"),
        }
    }
}

// A duration from `MIN` to `MAX` milliseconds. A doc comment would end up in the schema.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Within<const MIN: u64, const MAX: u64>(pub Duration);

pub(crate) type AboveZero = Within<1, { u64::MAX }>;

impl<const MIN: u64, const MAX: u64> Within<MIN, MAX> {
    pub fn checked(self) -> Result<Span, String> {
        match self.0.0 {
            Span::ZERO if MIN == 1 => Err("must be longer than 0s".to_owned()),
            Span(ms) if ms < MIN => Err(format!("must be at least {}", Duration(Span(MIN)))),
            Span(ms) if ms > MAX => Err(format!("must be at most {}", Duration(Span(MAX)))),
            span => Ok(span),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace(pub AdmitRate);

impl FromStr for Pace {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("auto") {
            Ok(Self(AdmitRate::Auto))
        } else {
            parse_rate(text).map(AdmitRate::Fixed).map(Self)
        }
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let AdmitRate::Fixed(Rate { count, per }) = self.0 else {
            return formatter.write_str("auto");
        };
        match UNITS.iter().find(|(_, unit)| *unit == per) {
            Some((name, _)) => write!(formatter, "{count}/{name}"),
            None => write!(formatter, "{count}/{}", Duration(per)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FixedRate(pub Rate);

impl FromStr for FixedRate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_rate(text).map(Self)
    }
}

impl fmt::Display for FixedRate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Pace(AdmitRate::Fixed(self.0)).fmt(formatter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Time {
    Exact(Timestamp),
    /// A local time in the configured time zone.
    Local(DateTime),
}

impl Time {
    pub fn at(moment: Moment) -> Self {
        Self::Exact(Timestamp::from_millisecond(moment.0).unwrap_or(Timestamp::MAX))
    }

    pub fn resolve(self, zone: &TimeZone) -> Result<Moment, String> {
        let timestamp = match self {
            Self::Exact(timestamp) => timestamp,
            Self::Local(local) => zone.to_ambiguous_timestamp(local).unambiguous().map_err(|_| {
                format!("{local} is skipped or repeated when the clocks change in time_zone; add its offset, as in 2027-03-01T10:00:00-03:00")
            })?,
        };
        Ok(Moment(timestamp.as_millisecond()))
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || {
            format!(
                "{text:?} is not a date and time; write one such as 2027-03-01 10:00, or in RFC 3339"
            )
        };
        // A date alone would be read as midnight, and a zone in brackets would be ignored.
        if !text.contains(':') || text.contains('[') {
            return Err(malformed());
        }
        let time = text
            .parse()
            .map(Self::Exact)
            .or_else(|_| text.parse().map(Self::Local))
            .map_err(|_| malformed())?;
        let year = match time {
            Self::Exact(timestamp) => TimeZone::UTC.to_datetime(timestamp).year(),
            Self::Local(local) => local.year(),
        };
        if (1970..=9000).contains(&year) {
            Ok(time)
        } else {
            Err("must be in the years 1970 to 9000".to_owned())
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(timestamp) => timestamp.fmt(formatter),
            Self::Local(local) => local.fmt(formatter),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Zone(pub TimeZone);

impl FromStr for Zone {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        TimeZone::get(name).map(Self).map_err(|_| {
            let likeness = |known: &String| {
                strsim::normalized_levenshtein(&known.to_lowercase(), &name.to_lowercase())
            };
            let known = jiff::tz::db().available().map(|known| known.to_string());
            let nearest =
                known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
            format!("{name:?} is not an IANA time zone; the nearest name is {nearest}")
        })
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}

text_value!(Duration, "a duration such as 90s", { "x-kind": "duration", "type": "string", "pattern": "^([0-9]+(\\.[0-9]{1,2})? *(ms|s|m|min|h|d) *)+$" });
text_value!(Pace, "a rate such as 20/s, or auto", { "x-kind": "rate", "type": "string", "pattern": "^(auto|[0-9.]+ */ *[0-9.]* *(ms|s|m|min|h|d))$" });
text_value!(Time, "a date and time such as 2027-03-01 10:00", { "x-kind": "time", "type": "string", "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}" });
text_value!(Zone, "a time zone such as America/Sao_Paulo", { "x-kind": "time-zone", "type": "string" });
text_value!(FixedRate, "a rate such as 10/s", { "x-kind": "rate", "type": "string", "pattern": "^[0-9.]+ */ *[0-9.]* *(ms|s|m|min|h|d)$" });
