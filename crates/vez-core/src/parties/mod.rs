//! Stock that comes back: tables, courts and bicycles.
//!
//! A **party** is an entry on the waitlist, and a call is its offer. Instead of accepting and paying,
//! it is seated by a **host**, and its entry holds the units until it ends. A **service** is one
//! run of the list, such as an evening.

mod allocating;
mod durations;
mod forecast;
mod guests;
mod host_list;
mod hosting;
mod hours;
mod quoting;
mod room;
mod state;
mod summary;
mod undoing;
mod view;

pub use durations::DEFAULT_USE_TIME;
pub(crate) use forecast::Forecast;
pub use host_list::{HostList, ReusableItem};
pub use hours::next_opening;
pub(crate) use state::Services;
pub use summary::{DaySummary, Wait};
pub use view::{PartyStatus, PartyView};
