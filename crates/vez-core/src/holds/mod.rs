//! Holds: making them, paying for them, and what happens when they lapse.

mod apply;
mod hold;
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

pub(crate) use hold::{Hold, HoldState, Owner};
pub use order::{ChargeState, Claim};
pub use order_index::Takings;
pub use order_view::{ChargeView, OrderLine, OrderView};
pub use ordering::TypedBuyer;
pub use payment::require_payment_ref;
pub use receiving::ChargeReport;
pub(crate) use state::{HoldRecords, Holds};
pub use tickets::TicketView;
pub use view::{HoldStatus, HoldView, RefundView, Unfinished};
