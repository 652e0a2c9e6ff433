//! A histogram of durations that uses bounded memory.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use vez_journal::Span;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Durations {
    #[n(0)] count: u64,
    #[n(1)] total: Span,
    /// The count for each rounded duration.
    #[n(2)] by_length: BTreeMap<Span, u64>,
}

/// The mean is exact. The percentiles are by nearest rank, rounded up: to a second, past ten
/// minutes to a minute, and past ten hours to an hour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spread {
    pub count: u64,
    pub mean: Span,
    pub p50: Span,
    pub p90: Span,
    pub p99: Span,
}

impl Durations {
    pub fn add(&mut self, length: Span) {
        let units = [Span::seconds(1), Span::minutes(1)];
        let unit =
            units.into_iter().find(|unit| length.0 <= 600 * unit.0).unwrap_or(Span::hours(1));
        (self.count, self.total) = (self.count + 1, self.total + length);
        *self.by_length.entry(Span(length.0.next_multiple_of(unit.0))).or_default() += 1;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mean(&self) -> Option<Span> {
        self.total.0.checked_div(self.count).map(Span)
    }

    pub fn percentile(&self, percent: u64) -> Option<Span> {
        let mut left = (self.count * percent).div_ceil(100);
        let reaches = |(_, count): &(&Span, &u64)| {
            left = left.saturating_sub(**count);
            left == 0
        };
        self.by_length.iter().find(reaches).map(|(&length, _)| length)
    }

    pub fn spread(&self) -> Option<Spread> {
        let [p50, p90, p99] = [50, 90, 99].map(|percent| self.percentile(percent));
        Some(Spread { count: self.count, mean: self.mean()?, p50: p50?, p90: p90?, p99: p99? })
    }
}
