//! What is on sale: the items, their units, the quotas that they share, and how many can be taken.

mod changing;
mod demand;
mod index;
mod lots;
mod quota;
mod state;
mod supply;
mod units;
mod view;

pub(crate) use demand::Demand;
pub use lots::LotView;
pub(crate) use quota::Limit;
pub use quota::capacity;
pub use state::Label;
pub(crate) use state::{Stock, items_of, unit_count};
pub use supply::Availability;
pub(crate) use supply::Taker;
pub use units::Units;
pub(crate) use units::{Usage, less};
pub use view::{Choice, ItemView, QuotaView, Shortage};
