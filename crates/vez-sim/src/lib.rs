//! Plays seeded crowds against the rules, in virtual time, and checks the promises.
//!
//! A run has visitors who poll, choose, dither and vanish, entries that accept, decline
//! and miss, a shop whose payments come twice and
//! late, an operator who meddles, and crashes that lose the step in flight. A ledger that knows
//! only the journal checks each step as it is stored.

mod actors;
pub mod contest;
mod ledger;
mod scenario;
mod world;

pub use ledger::Violation;
pub use world::{Planted, Report, run};

/// Checks a journal that was made elsewhere, event by event, as those of a run are checked.
pub fn check_journal<'a>(
    journal: impl IntoIterator<Item = &'a (vez_core::Moment, vez_core::Event)>,
) -> Result<(), Violation> {
    let mut ledger = ledger::Ledger::default();
    journal.into_iter().try_for_each(|(at, event)| ledger.enter(*at, event))
}
