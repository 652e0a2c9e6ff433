//! When a sale runs: opening, pausing and closing, outages, and recovery.

mod phases;
mod recovery;
mod state;
mod view;

pub(crate) use state::Schedule;
pub use view::{SaleState, SaleView};
