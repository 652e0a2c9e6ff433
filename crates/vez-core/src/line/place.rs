//! One visitor's spot in the line.

use minicbor::{Decode, Encode};

use crate::time::SaleTime;
use crate::{Ending, HoldNumber, ItemIndex, Lot, PlaceStatus, Rank};

/// The items that a place would take, best first, and how many of whichever it gets.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Wants {
    #[n(0)]
    pub items: Vec<ItemIndex>,
    #[n(1)]
    pub quantity: u32,
}

/// There can be millions, so what few of them have is boxed.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Place {
    #[n(0)]
    pub rank: Rank,
    #[n(1)]
    pub heard_at: SaleTime,
    #[n(2)]
    pub away: bool,
    #[n(3)]
    pub has_lapsed: bool,
    #[n(4)]
    pub state: PlaceState,
    #[n(5)]
    pub wants: Option<Box<Wants>>,
    /// Its latest hold.
    #[n(6)]
    pub hold: Option<HoldNumber>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
pub(crate) enum PlaceState {
    /// The line has not reached it, and waits for it until `ready_at`.
    #[n(0)]
    Waiting {
        #[n(0)]
        ready_at: SaleTime,
        #[n(1)]
        first_position: u32,
    },
    #[n(1)]
    Standby,
    /// On standby after a lapse, but not to be served until the next person has had `item`.
    #[n(2)]
    Yielding {
        #[n(0)]
        item: ItemIndex,
    },
    #[n(3)]
    Choosing(#[n(0)] Box<Turn>),
    #[n(4)]
    Checkout,
    #[n(5)]
    Ended {
        #[n(0)]
        ending: Ending,
        #[n(1)]
        at: SaleTime,
    },
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Turn {
    #[n(0)]
    pub since: SaleTime,
    #[n(1)]
    pub until: SaleTime,
    #[n(2)]
    pub reserved: Option<Lot>,
}

impl Place {
    pub fn status(&self) -> PlaceStatus {
        match self.state {
            PlaceState::Waiting { .. } => PlaceStatus::Waiting,
            PlaceState::Standby | PlaceState::Yielding { .. } => PlaceStatus::Standby,
            PlaceState::Choosing(_) => PlaceStatus::Choosing,
            PlaceState::Checkout => PlaceStatus::Checkout,
            PlaceState::Ended { ending, .. } => ending.into(),
        }
    }

    pub fn is_live(&self) -> bool {
        !matches!(self.state, PlaceState::Ended { .. })
    }

    pub fn turn(&self) -> Option<&Turn> {
        match &self.state {
            PlaceState::Choosing(turn) => Some(turn),
            _ => None,
        }
    }

    pub fn reserved(&self) -> Option<Lot> {
        self.turn()?.reserved
    }

    pub fn hear(&mut self, time: SaleTime) {
        (self.heard_at, self.away) = (time, false);
    }
}
