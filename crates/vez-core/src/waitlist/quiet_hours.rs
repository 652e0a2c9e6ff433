//! The hours in which no offer is sent.

use jiff::Timestamp;
use jiff::civil::Time;
use vez_journal::Moment;

use crate::Sale;

impl Sale {
    /// The end of the current quiet hours, if any. They do not apply if the sale closes before they
    /// end, because nobody would then get the units.
    pub(crate) fn quiet_until(&self, now: Moment) -> Option<Moment> {
        let hours = self.settings.waitlist.quiet_hours?;
        let (from, to, zone) =
            (time_of_day(hours.from)?, time_of_day(hours.to)?, self.settings.zone());
        let local = zone.to_datetime(Timestamp::from_millisecond(now.0).ok()?);
        let (began, ends_today) = (local.time() >= from, local.time() < to);
        let last_day = match (from < to, began, ends_today) {
            (true, true, true) | (false, _, true) => local.date(),
            (false, true, false) => local.date().tomorrow().ok()?,
            _ => return None,
        };
        // If daylight saving time repeats the hour of the end, use its second occurrence.
        let end = zone.to_ambiguous_timestamp(last_day.to_datetime(to)).later().ok()?;
        let end = Moment(end.as_millisecond());
        self.settings.closes_at.is_none_or(|close| end < close).then_some(end)
    }
}

fn time_of_day(minutes: u16) -> Option<Time> {
    Time::new(i8::try_from(minutes / 60).ok()?, i8::try_from(minutes % 60).ok()?, 0, 0).ok()
}
