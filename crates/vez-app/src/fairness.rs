//! What a visitor can check: a receipt for their number, and a public audit of the sale.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use vez_audit::{Language, Numbered, Receipt, Report};
use vez_engine::{EngineError, Incarnation, SaleHandle};

use crate::{App, Error};

/// A sale is audited again at most this often, and for at most a tenth of the time.
const REST: Duration = Duration::from_secs(5);
const REST_FACTOR: u32 = 9;
/// How long a visitor waits for the audit. After that it goes on, and the page asks again.
const PATIENCE: Duration = Duration::from_secs(5);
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
}

#[derive(Debug, Default)]
pub(crate) struct PublicAudits(Mutex<BTreeMap<Incarnation, Remembered>>);

#[derive(Debug, Default)]
struct Remembered {
    audit: Option<Arc<PublicAudit>>,
    /// When the next one may start. `None` while one runs.
    next_at: Option<Instant>,
}

impl App {
    /// The caller has checked that the number is this visitor's.
    pub async fn receipt(
        &self,
        sale: &SaleHandle,
        of: Numbered,
        number: u32,
    ) -> Result<Receipt, EngineError> {
        let head = sale.head().await?;
        let id = (sale.id(), sale.incarnation().0);
        Ok(self.receipt_key().sign(id, (of, number), (head.position.unsigned_abs(), head.hash)))
    }

    /// The latest audit, which may be a little behind the journal. `None` while the first one runs.
    /// Anyone can ask, so many requests share one audit.
    pub async fn public_audit(&self, sale: &SaleHandle) -> Result<Option<Arc<PublicAudit>>, Error> {
        let (batches, audits) = (sale.head().await?.position.unsigned_abs(), self.public_audits());
        if audits.begin(sale.incarnation(), batches) {
            let (app, sale) = (self.clone(), sale.clone());
            let running = tokio::spawn(async move {
                let began = Instant::now();
                let report = app.audit(&sale, None, Language::default()).await;
                let rest = REST.max(began.elapsed() * REST_FACTOR);
                app.public_audits().end(
                    sale.incarnation(),
                    report.ok().map(PublicAudit::new),
                    rest,
                );
            });
            tokio::time::timeout(PATIENCE, running).await.ok();
        }
        Ok(audits.lock().get(&sale.incarnation()).and_then(|known| known.audit.clone()))
    }
}

impl PublicAudit {
    fn new(mut report: Report) -> Self {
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
        let was_drawn = self.report.draws.last().is_some_and(|draw| draw.of == of);
        let position = self.positions.get(&number).copied().filter(|_| was_drawn);
        (1..=last)
            .contains(&number)
            .then(|| NumberOutcome { position, was_served: served.contains(number) })
    }
}

impl PublicAudits {
    /// Whether the caller is to audit the sale, whose journal now has this many `batches`.
    fn begin(&self, sale: Incarnation, batches: u64) -> bool {
        let (mut all, now) = (self.lock(), Instant::now());
        let known = all.entry(sale).or_insert(Remembered { audit: None, next_at: Some(now) });
        let is_behind = known.audit.as_ref().is_none_or(|audit| audit.report.batches < batches);
        is_behind && known.next_at.take_if(|at| *at <= now).is_some()
    }

    fn end(&self, sale: Incarnation, audit: Option<PublicAudit>, rest: Duration) {
        let mut all = self.lock();
        let idle = all.iter().filter_map(|(&other, known)| Some((known.next_at?, other)));
        if let Some((_, oldest)) = idle.min().filter(|_| all.len() > MAX_REMEMBERED) {
            all.remove(&oldest);
        }
        let known = all.entry(sale).or_default();
        (known.audit, known.next_at) =
            (audit.map(Arc::new).or(known.audit.take()), Some(Instant::now() + rest));
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Incarnation, Remembered>> {
        self.0.lock().expect("no holder panics")
    }
}
