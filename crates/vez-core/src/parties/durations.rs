//! How long a party keeps an item: the operator's figure at first, and then what was measured.
//!
//! The logarithm of a duration is taken to follow a logistic distribution. That is close to what
//! restaurants see, and it can be sampled for a party that has already stayed a while.

use vez_journal::{ItemIndex, Moment, Span};

use crate::Sale;

/// For an item that has no `use_time`.
pub const DEFAULT_USE_TIME: Span = Span::hours(1);

/// The operator's `use_time` counts as this many measurements.
const WEIGHT_OF_SETTING: f64 = 5.0;

/// The standard deviation of a duration's logarithm, and how many measurements that guess counts as.
const USUAL_SPREAD: f64 = 0.3;
const WEIGHT_OF_USUAL_SPREAD: f64 = 30.0;

/// A measurement counts as at most e to this power times the median. The host may have forgotten
/// to free the table.
const OUTLIER: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Durations {
    /// The logarithm of the median, in milliseconds.
    middle: f64,
    scale: f64,
}

impl Durations {
    pub fn usual(self) -> f64 {
        self.middle.exp()
    }

    /// Among the durations above `elapsed`, the one that this `share` of them is below.
    pub fn quantile(self, elapsed: f64, share: f64) -> f64 {
        let odds_so_far = ((elapsed.ln() - self.middle) / self.scale).exp();
        (self.middle + self.scale * ((odds_so_far + share) / (1.0 - share)).ln()).exp()
    }
}

impl Sale {
    pub(super) fn durations_of(&self, now: Moment, item: ItemIndex) -> Durations {
        let setting = self.settings.item(&self.stock.label(item).id).and_then(|item| item.use_time);
        let setting = logarithm(setting.unwrap_or(DEFAULT_USE_TIME));
        let mut logs = Vec::from_iter(self.services.uses_of(item).map(logarithm));
        logs.sort_by(f64::total_cmp);
        let median = logs.get(logs.len() / 2).copied().unwrap_or(setting);
        let limited = |log: f64| log.clamp(median - OUTLIER, median + OUTLIER);

        let count = logs.len() as f64;
        let squares: f64 = logs.iter().map(|&log| (limited(log) - median).powi(2)).sum();
        let variance = (squares + WEIGHT_OF_USUAL_SPREAD * USUAL_SPREAD.powi(2))
            / (count + WEIGHT_OF_USUAL_SPREAD);
        let mut durations =
            Durations { middle: median, scale: (3.0 * variance).sqrt() / std::f64::consts::PI };

        // Short stays end first, so those that have ended would give too low a figure by themselves.
        // Each party that is still seated counts with the duration that it is now expected to have.
        let seatings = self.live_parties().filter_map(|(_, entry)| entry.visit().seating.as_ref());
        let seated = Vec::from_iter(
            seatings
                .filter(|(_, items)| items.contains_key(&item))
                .map(|(since, _)| now.since(*since).0 as f64),
        );
        let known = WEIGHT_OF_SETTING * setting + logs.iter().copied().map(limited).sum::<f64>();
        for _ in 0..6 {
            let expected = |&elapsed: &f64| {
                durations.quantile(elapsed, 0.5).ln().min(durations.middle + OUTLIER)
            };
            let sum = known + seated.iter().map(expected).sum::<f64>();
            durations.middle = sum / (WEIGHT_OF_SETTING + count + seated.len() as f64);
        }
        durations
    }
}

fn logarithm(span: Span) -> f64 {
    (span.0.max(1) as f64).ln()
}
