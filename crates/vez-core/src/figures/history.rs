//! How a sale stood over time, for charts.

use minicbor::{Decode, Encode};
use vez_journal::{Moment, Span};

/// A sale that is busy is sampled this often, and one that is idle not at all.
const EVERY: Span = Span::seconds(2);

/// At this many, every second sample of the older half goes. So the recent past stays sharp.
const MAX_SAMPLES: usize = 480;

/// How the sale stood from `at` until its next event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[rustfmt::skip]
pub struct Sample {
    #[n(0)] pub at: Moment,
    /// Places in the lobby, waiting or on standby.
    #[n(1)] pub in_line: u64,
    #[n(2)] pub choosing: u64,
    /// Open holds.
    #[n(3)] pub checkout: u64,
    /// Units.
    #[n(4)] pub sold: u64,
    /// Entries that are waiting or have an offer.
    #[n(5)] pub waitlist: u64,
    /// So far.
    #[n(6)] pub joins: u64,
    #[n(7)] pub turns: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct History(Vec<Sample>);

impl History {
    /// Whether an event `at` this time leaves the `last` one as the last of its period.
    pub fn is_due(last: Moment, at: Moment) -> bool {
        let period = |moment: Moment| moment.0.div_euclid(EVERY.0.cast_signed());
        period(last) != period(at)
    }

    pub fn add(&mut self, sample: Sample) {
        if self.0.len() >= MAX_SAMPLES {
            let mut index = 0..;
            self.0.retain(|_| {
                index.next().is_some_and(|index| index >= MAX_SAMPLES / 2 || index % 2 == 0)
            });
        }
        self.0.push(sample);
    }

    pub fn samples(&self) -> &[Sample] {
        &self.0
    }
}
