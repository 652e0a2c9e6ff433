//! The operator's figures. They are counted as events are applied, so a replay gives the same.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use vez_journal::{Alert, ChannelIndex, KeptDeliveries, Moment, Span};

use super::durations::Durations;
use super::history::History;

/// The last rank of each band of ranks. The final band has no upper limit.
pub(crate) const BANDS: [u32; 3] = [100, 1_000, 10_000];

/// An error rate covers this many of the latest attempts.
const RECENT: u32 = 100;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Figures {
    #[n(0)] pub counts: Counts,
    /// The time from the creation of a hold to its end.
    #[n(1)] pub checkouts: Durations,
    /// The same times for holds from the line, keyed by the first rank of each band.
    #[n(2)] pub checkouts_by_band: BTreeMap<u32, Durations>,
    /// The time that `hold_time` limits: until payment starts, or until an unpaid hold ends.
    #[n(3)] pub before_payment: Durations,
    /// From when an offer began to run until it was accepted or declined.
    #[n(4)] pub decisions: Durations,
    #[n(5)] pub channels: BTreeMap<ChannelIndex, Deliveries>,
    #[n(6)] pub history: History,
    /// The active alerts, and when each was raised.
    #[n(7)] pub alerts: BTreeMap<Alert, Moment>,
}

/// Totals since the sale was created.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
#[rustfmt::skip]
pub struct Counts {
    #[n(0)] pub joins: u64,
    #[n(1)] pub turns: u64,
    /// Places that started a hold; in a plain waiting room, those that got a turn.
    #[n(2)] pub went_ahead: u64,
    /// Places that left or ran out of time before they counted in `went_ahead`.
    #[n(3)] pub abandoned: u64,
    #[n(4)] pub offers: u64,
    #[n(5)] pub accepted: u64,
    #[n(6)] pub declined: u64,
    #[n(7)] pub missed: u64,
    #[n(8)] pub undelivered: u64,
    /// Units that were freed while an entry was waiting for their item.
    #[n(9)] pub freed: u64,
    /// Units sold through the waitlist.
    #[n(10)] pub filled: u64,
}

impl Counts {
    pub fn abandonment(&self) -> Option<f64> {
        share(self.abandoned, self.abandoned + self.went_ahead)
    }

    /// The share accepted, among the delivered offers that were answered or missed.
    pub fn acceptance(&self) -> Option<f64> {
        share(self.accepted, self.accepted + self.declined + self.missed)
    }

    pub fn fill_rate(&self) -> Option<f64> {
        share(self.filled, self.freed.max(self.filled))
    }
}

/// The results of one channel's attempts.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Deliveries {
    #[n(0)] pub sent: u64,
    #[n(1)] pub errors: u64,
    #[n(2)] pub bad_addresses: u64,
    /// One bit for each of the latest attempts. A set bit is an error.
    #[n(3)] recent: [u64; 2],
    /// The notices sent in each second, for the minute before the latest send.
    #[n(4)] by_second: BTreeMap<i64, u32>,
    /// When a paid message was last withheld.
    #[n(5)] pub withheld_at: Option<Moment>,
}

impl Deliveries {
    pub fn kept(&self) -> KeptDeliveries {
        let &Self { sent, errors, bad_addresses, recent, withheld_at, .. } = self;
        KeptDeliveries { sent, errors, bad_addresses, recent, withheld_at }
    }

    pub fn from_kept(kept: &KeptDeliveries) -> Self {
        let &KeptDeliveries { sent, errors, bad_addresses, recent, withheld_at } = kept;
        Self { sent, errors, bad_addresses, recent, withheld_at, by_second: BTreeMap::new() }
    }

    pub fn count(&mut self, at: Moment, is_error: bool) {
        let [high, low] = self.recent;
        self.recent =
            [(high << 1 | low >> 63) & ((1 << (RECENT - 64)) - 1), low << 1 | u64::from(is_error)];
        if is_error {
            self.errors += 1;
            return;
        }
        self.sent += 1;
        *self.by_second.entry(at.0 / 1_000).or_default() += 1;
        while self.by_second.first_key_value().is_some_and(|(&second, _)| second < first_second(at))
        {
            self.by_second.pop_first();
        }
    }

    pub fn attempts(&self) -> u64 {
        self.sent + self.errors
    }

    pub fn error_rate(&self) -> Option<f64> {
        share(
            self.recent.iter().map(|bits| u64::from(bits.count_ones())).sum(),
            self.attempts().min(RECENT.into()),
        )
    }

    pub fn sent_in_last_minute(&self, now: Moment) -> u32 {
        self.by_second.range(first_second(now)..).map(|(_, count)| count).sum()
    }
}

fn first_second(now: Moment) -> i64 {
    (now - Span::seconds(59)).0 / 1_000
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
