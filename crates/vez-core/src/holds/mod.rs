//! Holds: making them, paying for them, and what happens when they lapse.

mod apply;
mod hold;
mod holding;
mod lapse;
mod payment;
mod per_person;
mod state;
mod view;

pub(crate) use hold::HoldState;
pub(crate) use state::{HoldRecords, Holds};
pub use view::{HoldStatus, HoldView, RefundView};
