//! Ranges of times of day: quiet hours and opening hours.

use std::fmt;
use std::str::FromStr;

use vez_core::TimeRange;

/// More openings than this in one day are a mistake.
const MAX_OPENINGS: usize = 6;

/// Quiet hours, or `never`, which lets a sale turn off the quiet hours of `defaults`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hours(pub Option<TimeRange>);

impl FromStr for Hours {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match range(text) {
            None if text != "never" => Err(format!(
                "{text:?} is not two different times of day, such as 22:00-08:00, or never"
            )),
            range => Ok(Self(range)),
        }
    }
}

impl fmt::Display for Hours {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(range) => range.fmt(formatter),
            None => formatter.write_str("never"),
        }
    }
}

/// One day's opening hours, earliest first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DayHours(pub Vec<TimeRange>);

impl FromStr for DayHours {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim() == "00:00-24:00" {
            return Err(
                "for a whole day, write 00:00-23:59; to be always open, leave out hours".to_owned()
            );
        }
        let ranges: Option<Vec<TimeRange>> = text.split(',').map(range).collect();
        let mut ranges = ranges.filter(|ranges| ranges.len() <= MAX_OPENINGS).ok_or_else(|| {
            format!("{text:?} is not a day's hours, such as 18:00-23:00, or up to {MAX_OPENINGS} of those with commas between them")
        })?;
        ranges.sort_unstable_by_key(|range| range.from);
        Ok(Self(ranges))
    }
}

impl fmt::Display for DayHours {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Vec::from_iter(self.0.iter().map(TimeRange::to_string)).join(", "))
    }
}

fn range(text: &str) -> Option<TimeRange> {
    let minutes = |time: &str| {
        let (hour, minute) = time.trim().split_once(':').filter(|(_, minute)| minute.len() == 2)?;
        let (hour, minute): (u16, u16) = (hour.parse().ok()?, minute.parse().ok()?);
        ((hour < 24 && minute < 60) || (hour, minute) == (24, 0)).then(|| hour % 24 * 60 + minute)
    };
    let (from, to) = text.split_once(['-', '–'])?;
    Some(TimeRange { from: minutes(from)?, to: minutes(to)? })
        .filter(|range| range.from != range.to)
}

text_value!(Hours, "hours such as 22:00-08:00", { "type": "string", "pattern": "^(never|[0-9]{1,2}:[0-9]{2} *[-–] *[0-9]{1,2}:[0-9]{2})$" });
text_value!(DayHours, "hours such as 18:00-23:00", { "x-kind": "hours", "type": "string", "examples": ["12:00-15:00, 18:00-00:30"] });
