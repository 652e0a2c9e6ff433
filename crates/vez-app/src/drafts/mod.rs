//! Sales that are not published yet, and the checks that a sale is ready.

mod checklist;
mod draft;
mod publishing;
mod rehearsal;

pub use checklist::{Checklist, Gap};
pub use draft::{Draft, DraftRequest, SaleKind};
pub use publishing::ShownDraft;
pub use rehearsal::Rehearsal;
