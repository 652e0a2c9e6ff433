//! Rehearsing a draft with a typical crowd.

use serde::Serialize;
use tokio::sync::Semaphore;
use utoipa::ToSchema;
use vez_core::{Amount, DaySummary, Settings, Span, Wait};
use vez_engine::EngineError;
use vez_sim::evening;
use vez_sim::rehearsal::{Crowd, Measurements, rehearse};

use crate::resources::Brake;
use crate::{App, Error};

/// A rehearsal takes a core from the running sales. `vez rehearse` takes larger crowds.
const MAX_CROWD: u32 = 100_000;
static REHEARSING: Semaphore = Semaphore::const_new(1);

/// Times are in seconds from the opening, or from a raffle's draw. Null means that it did not happen.
#[derive(Default, Serialize, ToSchema)]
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
    /// Only with reusable items. The crowd is then the parties of one evening, and the waits are theirs.
    evening: Option<EveningFigures>,
}

#[derive(Serialize, ToSchema)]
struct EveningFigures {
    seated: u32,
    walk_aways: u32,
    no_shows: u32,
    /// The median difference between a quote and the real wait.
    quote_error: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct LotStart {
    name: String,
    after: u64,
}

impl App {
    pub async fn rehearse_draft(&self, id: &str, crowd: u32) -> Result<Rehearsal, Error> {
        let settings = self.settings_of_draft(id).await?;
        let most = if settings.is_hosted() { evening::MAX_PARTIES } else { MAX_CROWD };
        if !(1..=most).contains(&crowd) {
            return Err(Error::invalid("crowd", format!("must be from 1 to {most}")));
        }
        let turn = REHEARSING.acquire().await;
        let played = move || {
            let _turn = turn;
            match settings.is_hosted() {
                true => Rehearsal::of_evening(crowd, settings),
                false => {
                    Rehearsal::new(crowd, rehearse(settings, &Crowd::typical(crowd), 1, |_, _| {}))
                }
            }
        };
        Ok(tokio::task::spawn_blocking(played).await.map_err(|_| EngineError::Busy)?)
    }
}

impl Rehearsal {
    fn of_evening(crowd: u32, settings: Settings) -> Self {
        let units = settings.items.iter().filter_map(|item| item.stock).map(u64::from).sum();
        let day = evening::rehearse(settings, crowd, 1, |_, _| {});
        let DaySummary { seated, walk_aways, no_shows, .. } = day;
        Self {
            crowd,
            units,
            usual_wait: day.median(|wait| wait.waited).map(seconds),
            longest_wait: day.waits.iter().map(|wait| seconds(wait.waited)).max(),
            shut_out: walk_aways.into(),
            evening: Some(EveningFigures {
                seated,
                walk_aways,
                no_shows,
                quote_error: day.median(Wait::error).map(seconds),
            }),
            ..Self::default()
        }
    }

    fn new(crowd: u32, measured: Measurements) -> Self {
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
            evening: None,
        }
    }
}

fn seconds(span: Span) -> u64 {
    span.0.div_ceil(1_000)
}
