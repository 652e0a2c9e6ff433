//! A sale's current figures, as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{AlertView, ChannelView, Currency, Metrics, SaleView, Span, Spread, Takings};
use vez_engine::{EngineError, SaleHandle};

use super::enums::{Brake, EntryState, PlaceState};
use super::sale::{ItemUnits, Sale};
use super::time::Time;
use super::{ItemSupply, Quota};

/// Shares run from 0 to 1, and like durations are null while there is nothing to measure.
#[derive(Serialize, ToSchema)]
pub struct Stats {
    sale: Sale,
    held_back_by: Brake,
    /// Each item's units. Its `free` may count units that its quotas do not allow, so read `supply`
    /// for what can be had.
    items: BTreeMap<String, ItemUnits>,
    /// By item id.
    supply: BTreeMap<String, ItemSupply>,
    quotas: BTreeMap<String, Quota>,
    /// The units that can still be sold. One that several items share is counted once.
    unsold: u64,
    /// How often tickets have been let in. Null in a sale without tickets.
    admissions: Option<u64>,
    /// Waiting entries that get no offers, and are in no draw, until they are confirmed.
    unconfirmed: u64,
    /// Every place ever given, by state.
    #[schema(value_type = BTreeMap<String, u64>)]
    places: BTreeMap<PlaceState, u64>,
    /// Every entry ever made, by state.
    #[schema(value_type = BTreeMap<String, u64>)]
    entries: BTreeMap<EntryState, u64>,
    joins: u64,
    turns: u64,
    /// Waiting entries that get no offers, since their last could not be delivered.
    unreachable: usize,
    notices: NoticeCounts,
    /// Choosers and open holds: what `max_active` limits.
    active: u64,
    /// The `admit_rate` in force.
    turns_per_minute: f64,
    /// A moving mean, which starts at 45. `admit_rate: auto` follows it.
    mean_checkout_seconds: f64,
    /// How much of `admit_rate` the shop's health allows.
    health_percent: u8,
    /// Codes and registered details.
    invites: usize,
    /// Whether it was restored or recovered, and makes no holds until it is resumed.
    unreconciled: bool,
    /// Places that ended without a hold, beside those that started one.
    abandonment: Abandonment,
    /// How long holds take, in seconds.
    checkout: Checkout,
    /// Units held or sold beyond the stock or a quota, counted from the holds. Only a forced cut of
    /// the stock makes it more than 0.
    oversold: u64,
    /// How offers ended, and how long people took to decide.
    offers: Offers,
    /// Each channel's backlog, pace and errors, by name.
    channels: BTreeMap<String, Channel>,
    alerts: Vec<Alert>,
    /// Null in a sale without prices.
    money: Option<Money>,
}

/// Amounts are in minor units.
#[derive(Serialize, ToSchema)]
struct Money {
    currency: &'static str,
    /// Those that are paid, and not cancelled.
    orders: u64,
    /// What the orders were paid, without what has gone back or is to go back.
    revenue: u64,
    refunds_due: u64,
    refunded: u64,
    /// Buyers who say that they have paid, and wait for the operator.
    to_check: u64,
    /// Refunds that the operator has to make.
    refunds_to_make: u64,
    /// Buyers who want to pay, and whose provider has refused or not answered.
    without_charge: u64,
}

impl Money {
    fn new(currency: Currency, takings: Takings) -> Self {
        let Takings {
            orders,
            revenue,
            refunds_due,
            refunded,
            to_check,
            refunds_to_make,
            without_charge,
        } = takings;
        Self {
            currency: currency.code(),
            orders,
            revenue,
            refunds_due,
            refunded,
            to_check,
            refunds_to_make,
            without_charge,
        }
    }
}

#[derive(Serialize, ToSchema)]
struct NoticeCounts {
    owed: u64,
    failed: u64,
}

/// A place that the shop ends, or that moves to the waitlist before the line reaches it, counts as
/// neither kind.
#[derive(Serialize, ToSchema)]
struct Abandonment {
    /// Places that started a hold; in a plain waiting room, those that got a turn.
    went_ahead: u64,
    /// Places that ended without starting a hold; in a plain waiting room, without a turn.
    abandoned: u64,
    /// `abandoned`, as a share of both kinds together.
    share: Option<f64>,
}

#[derive(Serialize, ToSchema)]
struct Checkout {
    /// From a hold's making to its end.
    whole: Option<Seconds>,
    /// The part that `hold_time` limits.
    before_payment: Option<Seconds>,
    by_position: Vec<Band>,
}

/// The holds of places from one position in the order of service to another.
#[derive(Serialize, ToSchema)]
struct Band {
    first: u32,
    last: Option<u32>,
    whole: Seconds,
}

#[derive(Serialize, ToSchema)]
struct Seconds {
    count: u64,
    mean: f64,
    p50: f64,
    p90: f64,
    p99: f64,
}

#[derive(Serialize, ToSchema)]
struct Offers {
    made: u64,
    accepted: u64,
    declined: u64,
    missed: u64,
    undelivered: u64,
    /// The share that were accepted, of those that were delivered.
    acceptance: Option<f64>,
    time_to_decide: Option<Seconds>,
    /// Units sold through the waitlist, as a share of those that came free while someone waited.
    fill_rate: Option<f64>,
    suggested_offer_seconds: Option<f64>,
}

#[derive(Serialize, ToSchema)]
struct Channel {
    backlog: u64,
    /// How long the oldest of the backlog has waited.
    backlog_seconds: Option<f64>,
    sent: u64,
    sent_last_minute: u32,
    /// Attempts that failed.
    errors: u64,
    /// Of the last hundred attempts.
    error_rate: Option<f64>,
    /// Notices whose address does not exist or has opted out.
    bad_addresses: u64,
}

#[derive(Serialize, ToSchema)]
pub struct Alert {
    /// Such as `oversold` or `channel_errors`. `docs/run/monitoring.md` lists them all.
    code: &'static str,
    /// The setting to change.
    setting: String,
    channel: Option<String>,
    /// In English. Its wording may change.
    advice: String,
    /// Null if it has cleared since.
    since: Option<Time>,
}

fn seconds(span: Span) -> f64 {
    span.0 as f64 / 1_000.0
}

impl From<Spread> for Seconds {
    fn from(Spread { count, mean, p50, p90, p99 }: Spread) -> Self {
        let [mean, p50, p90, p99] = [mean, p50, p90, p99].map(seconds);
        Self { count, mean, p50, p90, p99 }
    }
}

impl From<AlertView> for Alert {
    fn from(AlertView { code, setting, channel, advice, since }: AlertView) -> Self {
        Self { code, setting, channel, advice, since: since.map(Time) }
    }
}

impl Stats {
    pub async fn of(sale: &SaleHandle) -> Result<Self, EngineError> {
        let (view, stats, metrics, takings) = sale
            .read(|sale, now| (sale.overview(), sale.stats(), sale.metrics(now), sale.takings()))
            .await?;
        let money = view.settings.currency.map(|currency| Money::new(currency, takings));
        Ok(Self { money, ..Self::new(sale.id(), &view, stats, metrics) })
    }

    fn new(id: &str, view: &SaleView, stats: vez_core::Stats, metrics: Metrics) -> Self {
        let counts = metrics.counts;
        let band = |(first, last, whole): (u32, Option<u32>, Spread)| Band {
            first,
            last,
            whole: whole.into(),
        };
        let channel = |view: ChannelView| {
            let ChannelView { backlog, sent, errors, error_rate, bad_addresses, .. } = view;
            let (backlog_seconds, sent_last_minute) =
                (view.waited.map(seconds), view.sent_in_last_minute);
            (
                view.name,
                Channel {
                    backlog,
                    backlog_seconds,
                    sent,
                    sent_last_minute,
                    errors,
                    error_rate,
                    bad_addresses,
                },
            )
        };
        Self {
            sale: Sale::new(id, view),
            held_back_by: metrics.bottleneck.into(),
            items: stats
                .items
                .iter()
                .map(|item| (item.label.id.clone(), item.units.into()))
                .collect(),
            supply: stats
                .items
                .into_iter()
                .map(|item| (item.label.id.clone(), item.into()))
                .collect(),
            quotas: stats
                .quotas
                .into_iter()
                .map(|quota| (quota.settings.id.clone(), quota.into()))
                .collect(),
            unsold: stats.unsold,
            admissions: view.settings.has_tickets().then_some(stats.admissions),
            unconfirmed: stats.unconfirmed,
            places: stats
                .places
                .into_iter()
                .map(|(status, count)| (status.into(), count))
                .collect(),
            entries: stats
                .entries
                .into_iter()
                .map(|(status, count)| (status.into(), count))
                .collect(),
            joins: counts.joins,
            turns: counts.turns,
            unreachable: stats.unreachable,
            notices: NoticeCounts { owed: stats.notices_owed, failed: stats.notices_failed },
            active: stats.active,
            turns_per_minute: (stats.turns_per_minute * 100.0).round() / 100.0,
            mean_checkout_seconds: seconds(stats.mean_checkout),
            health_percent: stats.health_percent,
            invites: stats.invites,
            unreconciled: stats.unreconciled,
            abandonment: Abandonment {
                went_ahead: counts.went_ahead,
                abandoned: counts.abandoned,
                share: counts.abandonment(),
            },
            checkout: Checkout {
                whole: metrics.checkouts.map(Into::into),
                before_payment: metrics.before_payment.map(Into::into),
                by_position: metrics.checkouts_by_band.into_iter().map(band).collect(),
            },
            oversold: metrics.oversold,
            offers: Offers {
                made: counts.offers,
                accepted: counts.accepted,
                declined: counts.declined,
                missed: counts.missed,
                undelivered: counts.undelivered,
                acceptance: counts.acceptance(),
                time_to_decide: metrics.decisions.map(Into::into),
                fill_rate: counts.fill_rate(),
                suggested_offer_seconds: metrics.suggested_offer_time.map(seconds),
            },
            channels: metrics.channels.into_iter().map(channel).collect(),
            alerts: metrics.alerts.into_iter().map(Into::into).collect(),
            money: None,
        }
    }
}
