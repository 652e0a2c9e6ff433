//! Keeps within the quota that a receiver advertises, to slow down before the first refusal.

use crate::Hints;
use crate::pacer::permit::{Limiter, MARGIN, Permit};

/// A window up to this long is paced evenly, because reset times are rounded up to a second and are
/// too coarse for it. In a longer window, the quota above `RESERVE` may be spent at once.
const SHORT_WINDOW: f64 = 10.0;

/// The share of a quota that is always spread over the time until its reset.
const RESERVE: f64 = 0.1;

/// The same for a short window whose length is not known yet. Running out would mean waiting for
/// its rounded reset.
const RESERVE_OF_SHORT_WINDOW: f64 = 0.5;

/// When what remains rises by this share of the quota, a new window has begun.
const REFILL: f64 = 0.45;

#[derive(Debug, Default)]
pub(super) struct Quota {
    limit: Option<f64>,
    stated_window: Option<f64>,
    /// The first and latest refills that were seen, and how many windows lie between them.
    refills: Option<(f64, f64, f64)>,
    balance: Option<Balance>,
}

/// The quota that was left after the receiver counted request number `serial`.
#[derive(Clone, Copy, Debug)]
struct Balance {
    serial: u64,
    remaining: u64,
    seen_at: f64,
    resets_at: f64,
    /// The longest time to a reset that any reply has stated. The window is not much longer.
    longest: f64,
}

impl Quota {
    pub fn note(&mut self, now: f64, permit: &Permit, hints: &Hints) {
        if self.balance.is_some_and(|known| known.serial > permit.serial) {
            return;
        }
        self.limit =
            hints.limit.filter(|&limit| limit > 0).map(|limit| limit as f64).or(self.limit);
        self.stated_window = hints.window.map(|window| window.as_secs_f64()).or(self.stated_window);
        let (Some(remaining), Some(reset)) = (hints.remaining, hints.reset.or(hints.window)) else {
            return;
        };
        let reset = reset.as_secs_f64();
        let mut new = Balance {
            serial: permit.serial,
            remaining,
            seen_at: now,
            resets_at: now + reset,
            longest: reset,
        };
        if let Some(old) = self.balance {
            new.longest = old.longest.max(reset);
            // Each reply rounds the same reset up differently, so the earliest is the most exact.
            if remaining < old.remaining && now < old.resets_at {
                new.resets_at = new.resets_at.min(old.resets_at);
            }
            if self.limit.is_some_and(|limit| {
                remaining.saturating_sub(old.remaining) as f64 >= limit * REFILL
            }) {
                self.refills =
                    Some(self.refills.map_or((permit.at, permit.at, 0.0), |(first, _, count)| {
                        (first, permit.at, count + 1.0)
                    }));
            }
        }
        self.balance = Some(new);
    }

    pub fn limiter(&self) -> Option<Limiter> {
        (self.balance.is_some() || self.rate().is_some())
            .then(|| Limiter::Advertised { rate: self.rate() })
    }

    /// The rate that just uses up the quota. `None` if requests need not be spread evenly.
    pub fn steady_rate(&self) -> Option<f64> {
        self.rate()
            .filter(|_| {
                self.balance.is_none() || self.window().is_some_and(|window| window <= SHORT_WINDOW)
            })
            .map(|rate| rate * MARGIN)
    }

    /// The least time between requests.
    pub fn gap(&self) -> f64 {
        let steady = self.steady_rate().map(f64::recip);
        let Some(Balance { remaining, seen_at, resets_at, longest, .. }) = self.balance else {
            return steady.unwrap_or(0.0);
        };
        // With nothing left, `spent_until` delays requests until the reset, so no gap is needed.
        let spread = if remaining == 0 { 0.0 } else { (resets_at - seen_at) / remaining as f64 };
        let reserve = if longest <= SHORT_WINDOW { RESERVE_OF_SHORT_WINDOW } else { RESERVE };
        match steady {
            Some(steady) if self.stated_window.is_some() || remaining == 0 => steady,
            // A measured window may be too long, so the remaining quota may be sent faster.
            Some(steady) => steady.min(spread),
            None if self.limit.is_none_or(|limit| remaining as f64 > limit * reserve) => 0.0,
            None => spread,
        }
    }

    /// The time of the reset if the requests since the latest balance used up the quota, or else 0.
    pub fn spent_until(&self, sent: u64) -> f64 {
        self.balance
            .filter(|balance| sent - balance.serial >= balance.remaining)
            .map_or(0.0, |balance| balance.resets_at)
    }

    fn rate(&self) -> Option<f64> {
        Some(self.limit? / self.window()?)
    }

    /// The stated window, or else the time between refills, rounded if it is near a whole second.
    fn window(&self) -> Option<f64> {
        self.stated_window.or_else(|| {
            let (first, latest, count) = self.refills.filter(|refills| refills.2 > 0.0)?;
            let measured = ((latest - first) / count).min(self.balance?.longest.max(1.0));
            Some(if (measured - measured.round()).abs() < 0.1 * measured.min(1.0) {
                measured.round()
            } else {
                measured
            })
        })
    }
}
