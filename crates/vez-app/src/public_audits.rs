//! The audits that the public page shows, kept so that many visitors share one.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use vez_audit::{Numbered, Report};
use vez_engine::Incarnation;

/// The sales whose audits are remembered.
const MAX_REMEMBERED: usize = 16;

/// An audit, kept in the form that the public page needs.
#[derive(Debug)]
pub struct PublicAudit {
    pub report: Report,
    /// Each number's position in the last draw, from 1.
    positions: HashMap<u32, u32>,
}

/// What became of one number.
#[derive(Clone, Copy, Debug)]
pub struct NumberOutcome {
    /// `None` if it was not in the last draw.
    pub position: Option<u32>,
    /// Whether it got a turn or an offer.
    pub was_served: bool,
    /// Whether it ended before the part of the journal that the store still has.
    pub is_archived: bool,
}

#[derive(Debug, Default)]
pub(crate) struct PublicAudits(Mutex<BTreeMap<Incarnation, Remembered>>);

#[derive(Debug, Default)]
struct Remembered {
    audit: Option<Arc<PublicAudit>>,
    /// When the next one may start. `None` while one runs.
    next_at: Option<Instant>,
}

impl PublicAudit {
    pub(crate) fn new(mut report: Report) -> Self {
        let mut orders = report.draws.iter_mut().map(|draw| std::mem::take(&mut draw.order));
        let positions = orders.next_back().into_iter().flatten().zip(1..).collect();
        Self { report, positions }
    }

    /// `None` if nobody had the number.
    pub fn outcome(&self, of: Numbered, number: u32) -> Option<NumberOutcome> {
        let served = &self.report.served;
        let (last, served) = match of {
            Numbered::Place => (served.last_place, &served.places),
            Numbered::Entry => (served.last_entry, &served.entries),
        };
        let is_archived = of == Numbered::Place && self.report.served.archived.contains(number);
        let was_drawn = self.report.draws.last().is_some_and(|draw| draw.of == of);
        let position = self.positions.get(&number).copied().filter(|_| was_drawn);
        (1..=last).contains(&number).then(|| NumberOutcome {
            position,
            was_served: served.contains(number),
            is_archived,
        })
    }
}

impl PublicAudits {
    /// Whether the caller is to audit the sale, whose journal now has this many `batches`.
    pub fn begin(&self, sale: Incarnation, batches: u64) -> bool {
        let (mut all, now) = (self.lock(), Instant::now());
        let known = all.entry(sale).or_insert(Remembered { audit: None, next_at: Some(now) });
        let is_behind = known
            .audit
            .as_ref()
            .is_none_or(|audit| audit.report.archived + audit.report.batches < batches);
        is_behind && known.next_at.take_if(|at| *at <= now).is_some()
    }

    pub fn end(&self, sale: Incarnation, audit: Option<PublicAudit>, rest: Duration) {
        let mut all = self.lock();
        let idle = all.iter().filter_map(|(&other, known)| Some((known.next_at?, other)));
        if let Some((_, oldest)) = idle.min().filter(|_| all.len() > MAX_REMEMBERED) {
            all.remove(&oldest);
        }
        let known = all.entry(sale).or_default();
        (known.audit, known.next_at) =
            (audit.map(Arc::new).or(known.audit.take()), Some(Instant::now() + rest));
    }

    pub fn latest(&self, sale: Incarnation) -> Option<Arc<PublicAudit>> {
        self.lock().get(&sale)?.audit.clone()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Incarnation, Remembered>> {
        self.0.lock().expect("no holder panics")
    }
}
