//! A sale and an item's units, as JSON.

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{SaleView, Units};

use super::enums::{Availability, SaleState};
use super::time::Time;

#[derive(Serialize, ToSchema)]
pub struct Sale {
    id: String,
    title: String,
    state: SaleState,
    lobby_opens_at: Option<Time>,
    opens_at: Option<Time>,
    closes_at: Option<Time>,
    /// Places in the lobby, and those that the line has not reached.
    waiting: u64,
    availability: Availability,
    /// What the operator has posted.
    message: Option<String>,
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
            message: view.message.as_deref().cloned(),
        }
    }
}

/// Always `stock + deficit = free + reserved + held + sold`.
#[derive(Serialize, ToSchema)]
pub struct ItemUnits {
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
