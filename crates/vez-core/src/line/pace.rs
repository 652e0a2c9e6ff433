//! The limit on the line's speed, and its measured speed.

use minicbor::{Decode, Encode};
use vez_journal::{AdmitRate, LineSettings, Span};

use crate::clock::SaleTime;
use crate::rate::{QueueProgress, RefillRate, TokenBucket};
use crate::stock::Stock;

/// The checkout time that `admit_rate: auto` assumes before the first measurement.
const FIRST_MEAN_CHECKOUT: Span = Span::seconds(45);

/// A moving average: each checkout moves the mean 1/16 of the way towards its own time.
const MEAN_WEIGHT: u64 = 16;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Pace {
    #[n(0)] pub turns: TokenBucket,
    /// The places that the line has reached.
    #[n(1)] pub reached: QueueProgress,
    #[n(2)] pub(super) mean_checkout: Span,
    /// How much of `admit_rate` the shop's health allows.
    #[n(3)] pub percent: u8,
    /// When places were last told that their turn is near.
    #[n(4)] pub called_at: Option<SaleTime>,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            turns: TokenBucket::default(),
            reached: QueueProgress::default(),
            mean_checkout: FIRST_MEAN_CHECKOUT,
            percent: 100,
            called_at: None,
        }
    }
}

impl Pace {
    pub fn mean_checkout(&self) -> Span {
        self.mean_checkout
    }

    pub(super) fn measure_checkout(&mut self, took: Span) {
        self.mean_checkout =
            Span((self.mean_checkout.0 * (MEAN_WEIGHT - 1) + took.0) / MEAN_WEIGHT);
    }

    /// The current rate of turns: `admit_rate`, lowered while the shop is unhealthy.
    pub fn rate(&self, settings: &LineSettings, stock: &Stock) -> RefillRate {
        self.rate_for(settings, || stock.size())
    }

    /// `total_stock` gives `None` for a plain waiting room.
    pub(super) fn rate_for(
        &self,
        settings: &LineSettings,
        total_stock: impl Fn() -> Option<u64>,
    ) -> RefillRate {
        let full = match settings.admit_rate {
            AdmitRate::Fixed(rate) => rate.into(),
            AdmitRate::Auto => {
                let slots =
                    total_stock().unwrap_or(u64::MAX).clamp(1, settings.max_active.max(1).into());
                RefillRate::new(slots, self.mean_checkout)
            }
        };
        full.scaled(self.percent)
    }
}
