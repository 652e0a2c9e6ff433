//! What a sale shows of itself. Views own their data, so they can be rendered on another thread.

mod hold;
mod place;
mod sale;

pub use hold::{HoldStatus, HoldView, RefundView};
pub use place::{Choice, PlaceStatus, PlaceView, StandbyReason};
pub use sale::{Availability, SaleState, SaleView, Stats};
