//! Opening hours, and the times between them at which the list is cleared.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use vez_journal::{Moment, Settings, Span};

/// People stay after closing time, and a host may list them before the opening. So a service
/// reaches this far past both, or halfway to the next opening.
const MARGIN: Span = Span::hours(3);

/// Without opening hours, the list is cleared at 04:00. This is in minutes after midnight.
const NIGHTLY_CLEARING: u16 = 4 * 60;

/// When guests may join again, if `now` is outside the opening hours.
pub fn next_opening(settings: &Settings, now: Moment) -> Option<Moment> {
    let (opens, _) = openings(settings, now).into_iter().find(|&(_, closes)| now < closes)?;
    (now < opens).then_some(opens)
}

/// The first time after `now` at which a service ends.
pub(super) fn next_clearing(settings: &Settings, now: Moment) -> Option<Moment> {
    let (zone, openings) = (settings.zone(), openings(settings, now));
    if openings.is_empty() {
        return days_around(&zone, now)
            .filter_map(|date| at(&zone, date, NIGHTLY_CLEARING))
            .find(|&at| now < at);
    }
    let in_gaps = openings.windows(2).flat_map(|pair| {
        let (closes, opens) = (pair[0].1, pair[1].0);
        let margin = MARGIN.min(Span(opens.since(closes).0 / 2));
        [closes + margin, opens - margin]
    });
    in_gaps.filter(|&at| now < at).min()
}

pub(super) fn date_of(zone: &TimeZone, moment: Moment) -> Option<Date> {
    Some(zone.to_datetime(Timestamp::from_millisecond(moment.0).ok()?).date())
}

/// When each opening begins and ends, in order, from over a week before `now` to over a week after.
fn openings(settings: &Settings, now: Moment) -> Vec<(Moment, Moment)> {
    let (Some(hours), zone) = (&settings.hours, &settings.zone()) else { return Vec::new() };
    let of_day = |date: Date| {
        let (_, ranges) =
            hours.days()[usize::from(date.weekday().to_monday_zero_offset().unsigned_abs())];
        ranges.iter().filter_map(move |range| {
            at(zone, date, range.from).zip(at(zone, date, range.from + range.length()))
        })
    };
    days_around(zone, now).flat_map(of_day).collect()
}

fn days_around(zone: &TimeZone, now: Moment) -> impl Iterator<Item = Date> + use<> {
    std::iter::successors(date_of(zone, now - Span::days(9)), |date| date.tomorrow().ok()).take(19)
}

/// The moment at which the clocks show `minutes` after this day's midnight.
fn at(zone: &TimeZone, date: Date, minutes: u16) -> Option<Moment> {
    let local = date
        .to_datetime(Time::midnight())
        .checked_add(SignedDuration::from_mins(minutes.into()))
        .ok()?;
    Some(Moment(zone.to_ambiguous_timestamp(local).compatible().ok()?.as_millisecond()))
}
