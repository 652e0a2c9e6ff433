//! How fast the line may move, and how fast it does.

use minicbor::{Decode, Encode};

use crate::Span;
use crate::pacing::{Allowance, Trend};

/// What `admit_rate: auto` assumes until it has measured.
const FIRST_MEAN_CHECKOUT: Span = Span::seconds(45);

/// Each checkout moves the mean by this fraction of its difference from it.
const MEAN_WEIGHT: u64 = 16;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Pace {
    #[n(0)]
    pub turns: Allowance,
    /// The places that the line has reached.
    #[n(1)]
    pub reached: Trend,
    #[n(2)]
    mean_checkout: Span,
    /// How much of `admit_rate` the shop's health allows.
    #[n(3)]
    pub percent: u8,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            turns: Allowance::default(),
            reached: Trend::default(),
            mean_checkout: FIRST_MEAN_CHECKOUT,
            percent: 100,
        }
    }
}

impl Pace {
    pub fn mean_checkout(&self) -> Span {
        self.mean_checkout
    }

    pub fn measure_checkout(&mut self, took: Span) {
        self.mean_checkout =
            Span((self.mean_checkout.0 * (MEAN_WEIGHT - 1) + took.0) / MEAN_WEIGHT);
    }
}
