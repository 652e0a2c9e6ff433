//! Dates and times, as spreadsheets and other programs write them.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};

use super::sheet::Context;

/// A date outside these years is a typing error, and would put its row in the wrong position.
const YEARS: RangeInclusive<i16> = 2000..=2099;

pub(super) fn parse(text: &str, context: &Context) -> Result<Timestamp, String> {
    let timestamp = timestamp(text, context)?;
    if YEARS.contains(&context.zone.to_datetime(timestamp).year()) {
        Ok(timestamp)
    } else {
        Err(format!("{text:?} is not in the years {} to {}", YEARS.start(), YEARS.end()))
    }
}

fn timestamp(text: &str, context: &Context) -> Result<Timestamp, String> {
    let exact = text.split('[').next().unwrap_or(text).replace(" UTC", "Z");
    if let Ok(timestamp) =
        exact.parse().or_else(|_| exact.replace(" +", "+").replace(" -", "-").parse())
    {
        return Ok(timestamp);
    }
    let local = text
        .parse()
        .ok()
        .filter(|_| text.contains('-'))
        .map_or_else(|| local(text, context.day_first), Ok)?;
    context.zone.to_timestamp(local).map_err(|_| unreadable(text, context.day_first))
}

fn local(text: &str, day_first: bool) -> Result<DateTime, String> {
    let (date, time) = text.split_once([' ', ',']).unwrap_or((text, ""));
    let parts = date.split(['/', '-', '.']).map(|part| Some((part.len(), part.parse().ok()?)));
    let parts: Vec<(usize, i16)> = parts.collect::<Option<_>>().unwrap_or_default();
    let day = |year: i16, month: i16, day: i16| {
        Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
    };
    let date = match parts[..] {
        [(4, year), (_, month), (_, date)] => day(year, month, date),
        [(..=2, first), (..=2, second), (digits @ (2 | 4), year)] => {
            let year = if digits == 2 { 2000 + year } else { year };
            let (date, month) = if day_first { (first, second) } else { (second, first) };
            if day(year, month, date).is_none() && day(year, date, month).is_some() {
                let (ours, theirs) = if day_first { ("day", "month") } else { ("month", "day") };
                return Err(format!(
                    "{text:?} has the {theirs} first, but the server's locale puts the {ours} first; write the dates as 2026-11-02 09:15"
                ));
            }
            day(year, month, date)
        }
        _ => None,
    };
    date.zip(time_of_day(time))
        .map(|(date, time)| date.to_datetime(time))
        .ok_or_else(|| unreadable(text, day_first))
}

/// Parses `9:15`, `09:15:30`, `9h15` or `9:15 PM`. Empty text means midnight.
fn time_of_day(text: &str) -> Option<Time> {
    let text =
        text.trim_start_matches([' ', ',', '-']).trim_start_matches("às").trim().to_lowercase();
    let (clock, half_day) = match (text.strip_suffix("am"), text.strip_suffix("pm")) {
        (Some(clock), _) => (clock, Some(0)),
        (_, Some(clock)) => (clock, Some(12)),
        _ => (text.as_str(), None),
    };
    let parts = clock.trim().split_terminator([':', 'h']).map(|part| part.parse().ok());
    let (hour, minute, second): (i8, i8, i8) = match parts.collect::<Option<Vec<i8>>>()?[..] {
        [] => (0, 0, 0),
        [hour] if clock.contains('h') || half_day.is_some() => (hour, 0, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let hour =
        half_day.map_or(Some(hour), |start| (1..=12).contains(&hour).then(|| hour % 12 + start))?;
    Time::new(hour, minute, second, 0).ok()
}

fn unreadable(text: &str, day_first: bool) -> String {
    let example = if day_first { "02/11/2026 09:15" } else { "11/02/2026 09:15" };
    format!("{} is not a date such as 2026-11-02 09:15 or {example}", super::sheet::quoted(text))
}
