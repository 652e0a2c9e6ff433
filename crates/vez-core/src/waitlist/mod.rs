//! The waitlist: entries, who gets a free unit, and offers.

mod allocating;
mod answering;
mod apply;
mod changing;
mod correcting;
mod entering;
mod entry;
mod importing;
mod imports;
mod index;
mod missing;
mod offering;
mod quiet_hours;
mod state;
mod view;
mod visit;
mod wait_reason;
mod wish;

pub(crate) use allocating::Allocation;
pub(crate) use changing::changed;
pub(crate) use entry::{Entry, EntryState, Stage};
pub use entry::{EntryStatus, Obstacle, Standing};
pub use importing::ImportPlan;
pub(crate) use index::Queue;
pub(crate) use state::{EntryRecords, OfferPace, Waitlist};
pub use view::{EntryView, OfferView};
pub use wait_reason::WaitReason;
