//! Waitlists and invites, from spreadsheets and back.

mod export;
mod import;
mod invites;

pub use import::{ImportOptions, Progress, import_permit};
