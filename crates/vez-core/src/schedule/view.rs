//! The sale as a whole, for the public and for the operator.

use vez_journal::{ItemSettings, Moment, Phase, Price, Settings, Shared};

use crate::PlaceStatus;
use crate::Sale;
use crate::{Availability, LotView};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SaleState {
    Scheduled,
    Lobby,
    Open,
    Paused,
    Closed,
}

/// The public information about a sale.
#[derive(Clone, Debug)]
pub struct SaleView {
    /// As last configured; see [`Sale::settings`] for the live stock figures.
    pub settings: Shared<Settings>,
    pub state: SaleState,
    /// Places that are in the lobby, or that the line has not reached.
    pub waiting: u64,
    pub availability: Availability,
    /// Whether a waiting place sees the items, once `reveal_delay` has passed.
    pub shows_items: bool,
    /// Changes when items are added, removed or moved. It tells nothing of their ids or names.
    pub item_order: u64,
    pub has_waitlist: bool,
    /// When the raffle is drawn, until it is.
    pub draw_at: Option<Moment>,
    /// One for each quota that has lots.
    pub lots: Vec<LotView>,
    pub message: Option<Shared<String>>,
    /// The largest `size` that a party may have. Zero unless the items are reusable.
    pub largest_party: u32,
}

impl SaleView {
    /// The price of the item's next unit, without the fee.
    pub fn price_of(&self, item: &ItemSettings) -> Option<Price> {
        let in_lot = |lots: &LotView| {
            lots.current().or(lots.quota.lots.last())?.prices.get(&item.id).copied()
        };
        self.lots.iter().find_map(in_lot).or(item.price)
    }
}

impl Sale {
    pub fn overview(&self) -> SaleView {
        let state = match self.schedule.phase {
            Phase::Scheduled => SaleState::Scheduled,
            Phase::Lobby => SaleState::Lobby,
            Phase::Open if self.schedule.paused => SaleState::Paused,
            Phase::Open => SaleState::Open,
            Phase::Closed => SaleState::Closed,
        };
        SaleView {
            settings: self.settings.clone(),
            state,
            waiting: self.line.index().count(PlaceStatus::Lobby)
                + self.line.index().count(PlaceStatus::Waiting),
            availability: self.supply().availability(),
            shows_items: self.shows_items_in_line(),
            item_order: self.stock.order(),
            has_waitlist: self.has_waitlist(),
            draw_at: self.settings.waitlist.draw_at.filter(|_| self.awaits_raffle()),
            lots: self.lots(),
            largest_party: self.largest_party(),
            message: self.schedule.message.clone(),
        }
    }
}
