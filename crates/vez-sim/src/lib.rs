//! Plays seeded crowds against the real rules, in virtual time.
//!
//! - [`run`] tests the promises. Visitors come, choose and vanish, payments arrive twice and late,
//!   an operator changes things, and crashes lose the step in flight. Each event is audited.
//! - [`contest`] measures what each defence against bots is worth.
//! - [`evening`] plays a restaurant's evenings, to rehearse them and to measure the quotes.
//! - [`rehearsal`] shows an operator how a sale's settings would work out.
//! - [`page`] writes a report with charts, for a rehearsal or for `vez send`.

mod actors;
mod checks;
pub mod contest;
pub mod evening;
mod export;
pub mod page;
pub mod rehearsal;
mod scenario;
mod world;

pub use checks::Violation;
pub use export::audit;
pub use world::{Planted, Report, run};
