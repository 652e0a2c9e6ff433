//! What is measured during a rehearsal.

use std::collections::BTreeMap;

use vez_core::{Amount, Bottleneck, Counts, Moment, Sale, Sample, Span, Spread};

/// The report gives the time that it took to sell each of these percentages of the units.
pub(crate) const MILESTONES: [u64; 3] = [50, 90, 100];

/// Times count from the opening, or from the draw of a raffle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measurements {
    pub opening: Moment,
    /// The units on sale at the start.
    pub units: u64,
    sold_before: u64,
    /// When each of the milestones was reached.
    pub sold_by: [Option<Span>; 3],
    pub unsold: u64,
    /// The waits of the visitors who were present when their turn came, shortest first.
    pub waits: Vec<Span>,
    pub turns_for_nobody: u64,
    pub unused_turns: u64,
    pub payments: u64,
    /// Buyers who came to pay after their hold had lapsed.
    pub too_slow: u64,
    pub refunds: u64,
    /// Each lot after the first, and when it began.
    pub lots: Vec<(String, Span)>,
    /// The entries in a raffle's draw.
    pub drawn: Option<u32>,
    pub revenue: Amount,
    /// People who were still waiting when the sale closed.
    pub shut_out: u64,
    /// Offers that quiet hours held back before the sell-out.
    pub quiet_offers: u64,
    /// Offers before the sell-out that had `offer_time`, and not the short one.
    pub long_offers: u64,
    pub peak_checkouts: u64,
    pub peak_active: u64,
    /// How long each bottleneck held the line back, until the sell-out.
    pub bottlenecks: BTreeMap<Bottleneck, Span>,
    pub counts: Counts,
    pub checkouts: Option<Spread>,
    /// The gap between samples grows with time.
    pub samples: Vec<Sample>,
}

impl Measurements {
    pub(crate) fn new(sale: &Sale, opening: Moment) -> Self {
        Self {
            opening,
            units: sale.stats().unsold,
            sold_before: sale.sample(opening).sold,
            ..Self::default()
        }
    }

    /// The wait that this many percent did not exceed.
    pub fn wait(&self, percent: usize) -> Option<Span> {
        self.waits.get((self.waits.len() * percent).div_ceil(100).checked_sub(1)?).copied()
    }

    /// This bottleneck's share of the time in which anything held the line back.
    pub fn share_of(&self, bottleneck: Bottleneck) -> f64 {
        let total: u64 = self.bottlenecks.values().map(|span| span.0).sum();
        self.bottlenecks.get(&bottleneck).map_or(0.0, |span| span.0 as f64 / total as f64)
    }

    pub(crate) fn pass_time(&mut self, sale: &Sale, from: Moment, to: Moment) {
        let bottleneck = sale.bottleneck();
        let is_a_limit = matches!(
            bottleneck,
            Bottleneck::Rate
                | Bottleneck::MaxActive
                | Bottleneck::Stock
                | Bottleneck::Waitlist
                | Bottleneck::RevealDelay
        );
        if is_a_limit && self.sold_by[2].is_none() && from < to {
            let time = self.bottlenecks.entry(bottleneck).or_default();
            *time = *time + to.since(from);
        }
    }

    pub(crate) fn observe(&mut self, sale: &Sale, now: Moment) {
        let sample = self.sample(sale, now);
        self.peak_checkouts = self.peak_checkouts.max(sample.checkout);
        self.peak_active = self.peak_active.max(sample.checkout + sample.choosing);
        for (at, percent) in self.sold_by.iter_mut().zip(MILESTONES) {
            *at = at.or((self.units > 0 && 100 * sample.sold >= percent * self.units)
                .then(|| now.since(self.opening)));
        }
        let gap = Span(now.since(self.opening).0 / 200).max(Span::seconds(1));
        if now >= self.opening && self.samples.last().is_none_or(|last| last.at + gap <= now) {
            self.samples.push(sample);
        }
    }

    pub(crate) fn finish(mut self, sale: &Sale, now: Moment) -> Self {
        let (metrics, last) = (sale.metrics(now), self.sample(sale, now));
        self.samples.push(last);
        self.waits.sort_unstable();
        Self {
            unsold: self.units.saturating_sub(last.sold),
            revenue: sale.takings().revenue,
            counts: metrics.counts,
            checkouts: metrics.checkouts,
            ..self
        }
    }

    fn sample(&self, sale: &Sale, now: Moment) -> Sample {
        let sample = sale.sample(now);
        Sample { sold: sample.sold - self.sold_before, ..sample }
    }
}
