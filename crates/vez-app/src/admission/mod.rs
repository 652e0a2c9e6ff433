//! Getting into a sale: challenges, joining, moving a place, and the gate.

mod accounts;
mod budgets;
mod challenges;
mod gate;
mod handover;
mod joining;

pub(crate) use budgets::{BYTES_PER_ENTRY, NetworkBudget};
pub use challenges::{Challenge, ChallengeKind};
pub use gate::{GateRequest, GateVerdict};
pub use joining::TypedCredentials;
