//! Reads waitlists, invites, bank statements and plain tables from shops' files, and writes spreadsheets.
//!
//! Reading never guesses. An ambiguous value is reported as a problem, with its line and cause.

mod columns;
mod dates;
mod export;
mod file;
mod grid;
mod headings;
mod invites;
mod items;
mod rows;
mod sheet;
mod statement;
mod table;
mod text;
mod waitlist;
mod workbook;

pub use export::Export;
pub(crate) use export::guarded;
pub use invites::{Invitation, invite_code, read_invites};
pub use sheet::{Column, Context, Field, MAX_BYTES, MAX_ROWS, Remark, Row, Sheet};
pub use statement::{Credit, read_statement};
pub use table::{Table, read_table};
pub use waitlist::read;
