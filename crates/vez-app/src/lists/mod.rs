//! Importing and exporting waitlists, and making and importing invites.

mod export;
mod import;
mod invites;
mod preview;

pub use import::{ImportOptions, Progress, import_permit};
pub use invites::InviteRow;
pub(crate) use invites::is_generated;
