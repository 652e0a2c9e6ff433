//! Rehearsing a draft with a typical crowd.

use serde::Serialize;
use tokio::sync::Semaphore;
use utoipa::ToSchema;
use vez_core::{Amount, Span};
use vez_engine::EngineError;
use vez_sim::rehearsal::{Crowd, Measurements, rehearse};

use crate::resources::Brake;
use crate::{App, Error};

/// A rehearsal takes a core from the running sales. `vez rehearse` takes larger crowds.
const MAX_CROWD: u32 = 100_000;
static REHEARSING: Semaphore = Semaphore::const_new(1);

/// Times are in seconds from the opening, or from a raffle's draw. Null means that it did not happen.
#[derive(Serialize, ToSchema)]
pub struct Rehearsal {
    crowd: u32,
    units: u64,
    unsold: u64,
    half_sold_after: Option<u64>,
    sold_out_after: Option<u64>,
    /// The median wait for a turn.
    usual_wait: Option<u64>,
    longest_wait: Option<u64>,
    /// The most buyers in checkout at once.
    peak_checkouts: u64,
    /// The most people at once who have a turn or are in checkout.
    peak_active: u64,
    /// Buyers who came to pay after their hold had ended.
    too_slow: u64,
    /// People who were still waiting at the close.
    shut_out: u64,
    /// In minor units.
    revenue: Amount,
    /// What held the line back for longest.
    held_back_by: Option<Brake>,
    /// When each lot after the first began.
    lots: Vec<LotStart>,
}

#[derive(Serialize, ToSchema)]
struct LotStart {
    name: String,
    after: u64,
}

impl App {
    pub async fn rehearse_draft(&self, id: &str, crowd: u32) -> Result<Rehearsal, Error> {
        if !(1..=MAX_CROWD).contains(&crowd) {
            return Err(Error::invalid("crowd", format!("must be from 1 to {MAX_CROWD}")));
        }
        let (settings, turn) = (self.settings_of_draft(id).await?, REHEARSING.acquire().await);
        let played = move || (rehearse(settings, &Crowd::typical(crowd), 1, |_, _| {}), turn).0;
        let measured = tokio::task::spawn_blocking(played).await.map_err(|_| EngineError::Busy)?;
        Ok(Rehearsal::new(crowd, measured))
    }
}

impl Rehearsal {
    fn new(crowd: u32, measured: Measurements) -> Self {
        let seconds = |span: Span| span.0.div_ceil(1_000);
        let longest = measured.bottlenecks.iter().max_by_key(|&(_, span)| span);
        Self {
            crowd,
            units: measured.units,
            unsold: measured.unsold,
            half_sold_after: measured.sold_by[0].map(seconds),
            sold_out_after: measured.sold_by[2].map(seconds),
            usual_wait: measured.wait(50).map(seconds),
            longest_wait: measured.wait(100).map(seconds),
            peak_checkouts: measured.peak_checkouts,
            peak_active: measured.peak_active,
            too_slow: measured.too_slow,
            shut_out: measured.shut_out,
            revenue: measured.revenue,
            held_back_by: longest.map(|(&bottleneck, _)| bottleneck.into()),
            lots: measured
                .lots
                .into_iter()
                .map(|(name, after)| LotStart { name, after: seconds(after) })
                .collect(),
        }
    }
}
