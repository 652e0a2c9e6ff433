//! The waitlist: entries, who gets a free unit, and offers.

mod allocating;
mod answering;
mod apply;
mod changing;
mod entering;
mod entry;
mod importing;
mod index;
mod offering;
mod quiet_hours;
mod state;
mod view;

pub(crate) use entry::{EntryState, Stage};
pub use entry::{EntryStatus, Obstacle, Standing};
pub use importing::ImportPlan;
pub(crate) use state::{EntryRecords, OfferPace, Waitlist};
pub use view::{EntryView, OfferView};
