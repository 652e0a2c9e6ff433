//! Samples of a sale's figures over time, for charts.

use minicbor::{Decode, Encode};
use vez_journal::{Moment, Span};

/// A busy sale is sampled this often. An idle sale is not sampled.
const EVERY: Span = Span::seconds(2);

/// At this count, every second sample in the older half is dropped. Recent ones are all kept.
const MAX_SAMPLES: usize = 480;

/// The sale's figures from `at` until its next event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[rustfmt::skip]
pub struct Sample {
    #[n(0)] pub at: Moment,
    /// Places in the lobby, waiting or on standby.
    #[n(1)] pub in_line: u64,
    #[n(2)] pub choosing: u64,
    /// Open holds.
    #[n(3)] pub checkout: u64,
    /// Units sold.
    #[n(4)] pub sold: u64,
    /// Entries that are waiting or have an offer.
    #[n(5)] pub waitlist: u64,
    /// `joins` and `turns` are totals since the sale was created.
    #[n(6)] pub joins: u64,
    #[n(7)] pub turns: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct History(Vec<Sample>);

impl History {
    /// Whether an event at `at` is in a later sampling period than the event at `last`.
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
