//! A period in which the destination accepts nothing, and the probes that find its end.

use fastrand::Rng;

use crate::pacer::permit::Permit;

/// The longest time between probes, however long the period has lasted.
const LONGEST_GAP: f64 = 10.0;

/// The first gap between probes of a destination that is down.
const FIRST_OUTAGE_GAP: f64 = 0.5;

/// A probe is slow after this many seconds plus three times the usual latency.
const SLOW_PROBE: f64 = 0.2;

/// Each gap between probes is at most this many times the one before.
const BACKOFF_FACTOR: f64 = 2.7;

/// Probes are real items. They are sent one at a time, unless one is slow.
#[derive(Debug)]
pub(super) struct BlockedPeriod {
    /// Whether the period began with a refusal. An outage says nothing about the limit.
    pub is_limit: bool,
    /// When the first and the latest refused requests left.
    pub onset: f64,
    pub last_refused: f64,
    next_probe: f64,
    /// When the probe that is in flight left.
    probing_since: Option<f64>,
    pub probes: u32,
    gap: f64,
    /// The gap between probes grows to at most this share of the time since `began`.
    precision: f64,
    began: f64,
}

impl BlockedPeriod {
    pub fn limit(first: &Permit, now: f64, gap: f64, precision: f64) -> Self {
        let onset = first.at;
        Self {
            is_limit: true,
            onset,
            last_refused: onset,
            next_probe: now + gap,
            probing_since: None,
            probes: 0,
            gap,
            precision,
            began: onset,
        }
    }

    pub fn outage(last: &Permit, now: f64) -> Self {
        Self { is_limit: false, ..Self::limit(last, now, FIRST_OUTAGE_GAP, 1.0) }
    }

    /// Measures `precision` from the start of the run that was refused.
    pub fn after_run_from(self, began: f64) -> Self {
        Self { began, ..self }
    }

    pub fn not_before(self, time: f64) -> Self {
        Self { next_probe: self.next_probe.max(time), ..self }
    }

    /// A slow probe does not delay the next one, unless the destination is down.
    pub fn next_probe(&self, latency: f64) -> Option<f64> {
        match self.probing_since {
            Some(since) => self.is_limit.then(|| {
                self.next_probe.max(since + (SLOW_PROBE + 3.0 * latency).min(LONGEST_GAP))
            }),
            None => Some(self.next_probe),
        }
    }

    pub fn probe(&mut self, now: f64, rng: &mut Rng) {
        self.gap = (self.gap * BACKOFF_FACTOR)
            .min((now - self.began) * self.precision)
            .max(self.gap)
            .min(LONGEST_GAP);
        self.next_probe = now + self.gap * (0.85 + 0.3 * rng.f64());
        (self.probing_since, self.probes) = (Some(now), self.probes.saturating_add(1));
    }

    pub fn refused(&mut self, permit: &Permit) {
        self.last_refused = self.last_refused.max(permit.at);
        self.probing_since.take_if(|since| *since == permit.at);
    }
}
