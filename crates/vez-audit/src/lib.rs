//! Checks a sale's exported journal against two promises: never oversold, and served in order.
//!
//! It shares the events' types with the rules, and nothing else. It keeps its own books, so a fault
//! in the rules is not repeated here. `docs/internals/audit.md` gives the format, and says what a clean audit
//! does and does not prove.

mod auditor;
pub mod books;
mod export;
mod hash;
mod money;
mod receipt;
mod report;
mod settings_diff;
mod story;
mod translations;

pub use auditor::{Auditor, audit, audit_receipt};
pub use export::{Exporter, Unreadable};
pub use receipt::{Receipt, ReceiptKey};
pub use report::Totals;
pub use report::{Balance, CheckedDraw, Finding, Kind, Listed, Numbered, Report, Sentence};
pub use story::Subject;
pub use translations::Language;
