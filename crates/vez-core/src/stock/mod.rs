//! What is on sale: the items, their units, and how many can be taken.

mod changing;
mod state;
mod supply;
mod view;

pub use state::{Label, Units};
pub(crate) use state::{Stock, Usage, items_of, quantity_of, unit_count};
pub use supply::Availability;
pub(crate) use supply::less;
pub use view::Choice;
