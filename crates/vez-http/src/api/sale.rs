//! A sale and its figures, on the wire.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{SaleView, Units};

use super::entry::EntryState;
use super::mirror;
use super::place::PlaceState;
use super::time::Time;

mirror!(SaleState from SaleState: Scheduled, Lobby, Open, Paused, Closed);
mirror!(
    /// With `all_held`, a checkout that comes to nothing will free a unit.
    Availability from Availability: Available, AllHeld, SoldOut
);

#[derive(Serialize, ToSchema)]
pub(super) struct Sale {
    id: String,
    title: String,
    state: SaleState,
    lobby_opens_at: Option<Time>,
    opens_at: Option<Time>,
    closes_at: Option<Time>,
    /// Places in the lobby, and those that the line has not reached.
    waiting: u64,
    availability: Availability,
}

impl Sale {
    pub fn new(id: &str, view: &SaleView) -> Self {
        Self {
            id: id.to_owned(),
            title: view.settings.title.clone(),
            state: view.state.into(),
            lobby_opens_at: view.settings.lobby_opens_at.map(Time),
            opens_at: view.settings.opens_at.map(Time),
            closes_at: view.settings.closes_at.map(Time),
            waiting: view.waiting,
            availability: view.availability.into(),
        }
    }
}

/// Always `stock + deficit = free + reserved + held + sold`.
#[derive(Serialize, ToSchema)]
pub(super) struct ItemUnits {
    stock: u32,
    free: u32,
    reserved: u32,
    held: u32,
    sold: u32,
    deficit: u32,
}

impl From<Units> for ItemUnits {
    fn from(units: Units) -> Self {
        Self {
            stock: units.stock,
            free: units.free(),
            reserved: units.reserved,
            held: units.held,
            sold: units.sold(),
            deficit: units.deficit(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct Stats {
    items: BTreeMap<String, ItemUnits>,
    /// Every place ever given, by state.
    #[schema(value_type = BTreeMap<String, u64>)]
    places: BTreeMap<PlaceState, u64>,
    /// Every entry ever made, by state.
    #[schema(value_type = BTreeMap<String, u64>)]
    entries: BTreeMap<EntryState, u64>,
    /// Waiting entries that get no offers, since their last could not be delivered.
    unreachable: usize,
    notices: NoticeCounts,
    /// Choosers and open holds: what `max_active` limits.
    active: u64,
    /// The `admit_rate` in force.
    turns_per_minute: f64,
    /// A moving mean, which starts at 45.
    mean_checkout_seconds: f64,
    /// How much of `admit_rate` the shop's health allows.
    health_percent: u8,
    /// Codes and registered details.
    invites: usize,
    /// Whether it was restored or recovered, and makes no holds until it is resumed.
    unreconciled: bool,
}

#[derive(Serialize, ToSchema)]
struct NoticeCounts {
    owed: u64,
    failed: u64,
}

impl From<vez_core::Stats> for Stats {
    fn from(stats: vez_core::Stats) -> Self {
        Self {
            items: stats
                .items
                .into_iter()
                .map(|(label, units)| (label.id.clone(), units.into()))
                .collect(),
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
            unreachable: stats.unreachable,
            notices: NoticeCounts { owed: stats.notices_owed, failed: stats.notices_failed },
            active: stats.active,
            health_percent: stats.health_percent,
            invites: stats.invites,
            unreconciled: stats.unreconciled,
            turns_per_minute: (stats.turns_per_minute * 100.0).round() / 100.0,
            mean_checkout_seconds: stats.mean_checkout.0 as f64 / 1000.0,
        }
    }
}
