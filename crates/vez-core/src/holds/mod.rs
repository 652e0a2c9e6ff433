//! Holds: making them, paying for them, and what happens when they lapse.

mod apply;
mod hold;
mod holding;
mod lapse;
mod payment;
mod per_person;
mod state;
mod view;

pub(crate) use hold::{Hold, HoldState, Owner};
pub use payment::require_payment_ref;
pub(crate) use state::{HoldRecords, Holds};
pub use view::{HoldStatus, HoldView, RefundView, Unfinished};
