//! Holds: making them, paying for them, and what happens when they lapse.

mod admission;
mod apply;
mod charge_report;
mod hold;
mod hold_money;
mod holding;
mod lapse;
mod order;
mod order_index;
mod order_view;
mod ordering;
mod payment;
mod per_person;
mod receiving;
mod state;
mod tickets;
mod view;

pub use charge_report::ChargeReport;
pub(crate) use hold::{Hold, HoldState, Owner};
pub use order::{ChargeState, Claim};
pub use order_index::Takings;
pub use order_view::{ChargeView, OrderLine, OrderView, RefundView};
pub use payment::require_payment_ref;
pub(crate) use state::{HoldRecords, Holds};
pub use tickets::TicketView;
pub use view::{HoldStatus, HoldView, Unfinished};
