//! Importing and exporting waitlists, and making and importing invites.

mod export;
mod import;
mod invites;

pub use import::{ImportOptions, Progress, import_permit};
pub(crate) use invites::is_generated;
