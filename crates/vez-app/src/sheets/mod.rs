//! Waitlists and invites in spreadsheets: reading the files that shops have, and writing one that comes back.
//!
//! Reading never throttle. Whatever could mean two things is a problem that names its line and cause.

mod columns;
mod dates;
mod export;
mod file;
mod grid;
mod invites;
mod items;
mod rows;
mod sheet;
mod text;
mod waitlist;
mod workbook;

pub use export::Export;
pub use invites::{Invitation, invite_code, read_invites};
pub use sheet::{Context, MAX_BYTES, MAX_ROWS, Remark, Row, Sheet};
pub use waitlist::read;
