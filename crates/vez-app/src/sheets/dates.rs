//! Dates and times, as spreadsheets and other programs write them.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::sheet::quoted;

/// A date outside these years is a typing error, and would put its row in the wrong position.
const YEARS: RangeInclusive<i16> = 2000..=2099;
/// The same years as a spreadsheet's serial numbers, which count days from [`SERIAL_START`].
const SERIALS: std::ops::Range<f64> = 36_526.0..73_051.0;
const SERIAL_START: DateTime = jiff::civil::datetime(1899, 12, 30, 0, 0, 0, 0);

/// The first three letters of each month in English, Portuguese and Spanish.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fev",
    "mar",
    "apr abr",
    "may mai",
    "jun",
    "jul",
    "aug ago",
    "sep set",
    "oct out",
    "nov",
    "dec dez dic",
];

/// `time` is from a column of its own, and replaces the time of day in `date`.
pub(super) fn parse(
    date: &str,
    time: Option<&str>,
    zone: &TimeZone,
    day_first: bool,
) -> Result<Timestamp, String> {
    let mut timestamp = timestamp(date, zone, day_first)?;
    if let Some(text) = time {
        // A workbook's time comes with a date of its own.
        let time = text.parse().ok().filter(|_| text.contains('-')).or_else(|| time_of_day(text));
        let local = time.map(|time| zone.to_datetime(timestamp).date().to_datetime(time));
        timestamp = local
            .and_then(|local| zone.to_timestamp(local).ok())
            .ok_or_else(|| unreadable(text, day_first))?;
    }
    if YEARS.contains(&zone.to_datetime(timestamp).year()) {
        Ok(timestamp)
    } else {
        Err(format!("{} is not in the years {} to {}", quoted(date), YEARS.start(), YEARS.end()))
    }
}

fn timestamp(text: &str, zone: &TimeZone, day_first: bool) -> Result<Timestamp, String> {
    let exact = text.split('[').next().unwrap_or(text);
    if let Ok(timestamp) =
        exact.parse().or_else(|_| exact.replace(" +", "+").replace(" -", "-").parse())
    {
        return Ok(timestamp);
    }
    let (rest, named_zone) =
        split_zone(text).map_or((text, None), |(rest, zone)| (rest, Some(zone)));
    let local = rest.parse().ok().filter(|_| rest.contains('-')).or_else(|| serial(rest));
    let local = local.map_or_else(|| written(rest, day_first), Ok)?;
    named_zone.as_ref().unwrap_or(zone).to_timestamp(local).map_err(|_| unreadable(text, day_first))
}

/// Takes a zone such as `GMT-3`, `UTC+05:30` or `UTC` off the end.
fn split_zone(text: &str) -> Option<(&str, TimeZone)> {
    let (rest, offset) = text.rsplit_once(" GMT").or_else(|| text.rsplit_once(" UTC"))?;
    let (hours, minutes) = offset.split_once(':').unwrap_or((offset, "0"));
    let hours: i8 =
        if offset.is_empty() { 0 } else { hours.replace('\u{2212}', "-").parse().ok()? };
    let minutes = i32::from(minutes.parse::<u8>().ok()?) * if hours < 0 { -1 } else { 1 };
    Some((rest, Offset::from_seconds(i32::from(hours) * 3_600 + minutes * 60).ok()?.to_time_zone()))
}

/// A date in a cell that is formatted as a number, such as `46328.385`.
fn serial(text: &str) -> Option<DateTime> {
    let days = text.replace(',', ".").parse().ok().filter(|days| SERIALS.contains(days))?;
    SERIAL_START.checked_add(SignedDuration::from_secs_f64((days * 86_400.0_f64).round())).ok()
}

/// Reads `02/11/2026 9:15`, `2 Nov 2026`, `Nov 2, 2026, 9:15 AM` or `2 de novembro de 2026`.
fn written(text: &str, day_first: bool) -> Result<DateTime, String> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while parts.len() < 3 && !rest.is_empty() {
        let (part, after) = rest.split_once([' ', ',', '/', '-', '.']).unwrap_or((rest, ""));
        parts.extend(Some(part).filter(|part| !matches!(*part, "" | "de" | "of")));
        rest = after;
    }
    let month_name = parts.iter().position(|part| month_named(part).is_some());
    let number = |part: &str| month_named(part).or_else(|| part.parse::<i16>().ok());
    let day = |year: &str, month: &str, day: &str| {
        let year = number(year).filter(|_| matches!(year.len(), 2 | 4))?;
        let year = if year < 100 { 2000 + year } else { year };
        Date::new(year, number(month)?.try_into().ok()?, day.parse().ok()?).ok()
    };
    let date = match (&parts[..], month_name) {
        (&[year, month, date], _) if year.len() == 4 && month_name != Some(0) => {
            day(year, month, date)
        }
        (&[month, date, year], Some(0)) | (&[date, month, year], Some(1)) => day(year, month, date),
        (&[first, second, year], None) => {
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
    date.zip(time_of_day(rest))
        .map(|(date, time)| date.to_datetime(time))
        .ok_or_else(|| unreadable(text, day_first))
}

fn month_named(word: &str) -> Option<i16> {
    let start = word.get(..3).filter(|_| word.chars().all(char::is_alphabetic))?.to_lowercase();
    (1..)
        .zip(MONTHS)
        .find(|(_, names)| names.split(' ').any(|name| name == start))
        .map(|(month, _)| month)
}

/// Parses `9:15`, `09:15:30`, `9h15` or `9:15 PM`. Empty text means midnight.
fn time_of_day(text: &str) -> Option<Time> {
    let text = text.trim_start_matches([' ', ',', '-']).to_lowercase();
    let text =
        ["às", "at", "a las"].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(&text);
    // Some languages write `p. m.`, and Google Forms in Portuguese writes `da tarde`.
    let text = text
        .replace("da manhã", "am")
        .replace("da tarde", "pm")
        .replace(|c: char| c == '.' || c.is_whitespace(), "");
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
    format!("{} is not a date such as 2026-11-02 09:15 or {example}", quoted(text))
}
