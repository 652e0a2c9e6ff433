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
