//! A sale's own clock, which stops during outages.

use std::ops::{Add, Sub};

use minicbor::{Decode, Encode};
use vez_journal::{Moment, Span};

/// An instant on a clock that stops during outages.
///
/// All running deadlines use this clock, so an outage moves them all by changing one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct SaleTime(Moment);

/// Converts between the wall clock and [`SaleTime`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct Clock {
    stood_still: Span,
}

impl Clock {
    pub fn time(self, moment: Moment) -> SaleTime {
        SaleTime(moment - self.stood_still)
    }

    pub fn moment(self, time: SaleTime) -> Moment {
        time.0 + self.stood_still
    }

    pub fn stand_still(&mut self, gap: Span) {
        self.stood_still = self.stood_still + gap;
    }
}

impl SaleTime {
    pub fn since(self, earlier: Self) -> Span {
        self.0.since(earlier.0)
    }
}

impl Add<Span> for SaleTime {
    type Output = Self;

    fn add(self, span: Span) -> Self {
        Self(self.0 + span)
    }
}

impl Sub<Span> for SaleTime {
    type Output = Self;

    fn sub(self, span: Span) -> Self {
        Self(self.0 - span)
    }
}

/// When an event happened, on both clocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EventTime {
    pub moment: Moment,
    pub time: SaleTime,
    pub clock: Clock,
}
