//! Instants and lengths of time, in milliseconds.

use std::ops::{Add, Sub};

use minicbor::{Decode, Encode};

/// An instant on the wall clock, in milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct Moment(pub i64);

/// A length of time, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub struct Span(pub u64);

impl Span {
    pub const ZERO: Self = Self(0);

    pub const fn seconds(seconds: u64) -> Self {
        Self(seconds * 1000)
    }

    pub const fn minutes(minutes: u64) -> Self {
        Self::seconds(minutes * 60)
    }

    pub const fn hours(hours: u64) -> Self {
        Self::minutes(hours * 60)
    }

    pub const fn days(days: u64) -> Self {
        Self::hours(days * 24)
    }
}

/// An instant on a clock that stands still during outages.
///
/// Every running deadline is kept in this form, so an outage moves them all by changing one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct SaleTime(i64);

/// Converts between the wall clock and [`SaleTime`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct Clock {
    stood_still: Span,
}

impl Clock {
    pub fn time(self, moment: Moment) -> SaleTime {
        SaleTime((moment - self.stood_still).0)
    }

    pub fn moment(self, time: SaleTime) -> Moment {
        Moment(time.0) + self.stood_still
    }

    pub fn stand_still(&mut self, gap: Span) {
        self.stood_still = self.stood_still + gap;
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

macro_rules! instant_arithmetic {
    ($instant:ident) => {
        impl $instant {
            /// The time from `earlier` to this, or zero if `earlier` is later.
            pub fn since(self, earlier: Self) -> Span {
                Span(u64::try_from(self.0.saturating_sub(earlier.0)).unwrap_or(0))
            }
        }

        impl Add<Span> for $instant {
            type Output = Self;

            fn add(self, span: Span) -> Self {
                Self(self.0.saturating_add_unsigned(span.0))
            }
        }

        impl Sub<Span> for $instant {
            type Output = Self;

            fn sub(self, span: Span) -> Self {
                Self(self.0.saturating_sub_unsigned(span.0))
            }
        }
    };
}

instant_arithmetic!(Moment);
instant_arithmetic!(SaleTime);
