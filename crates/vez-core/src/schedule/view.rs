//! The sale as a whole, for the public and for the operator.

use vez_journal::{Phase, Settings, Shared};

use crate::Availability;
use crate::PlaceStatus;
use crate::Sale;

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
    pub has_waitlist: bool,
    pub message: Option<Shared<String>>,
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
            has_waitlist: self.has_waitlist(),
            message: self.schedule.message.clone(),
        }
    }
}
