//! The rules, one subject to a module.
//!
//! Each module has the functions that decide, which take `&self` and give events, and the `on_…`
//! functions that apply those events, which only [`Sale::apply`](crate::Sale::apply) calls.

mod alerts;
mod counting;
mod holding;
mod identity;
mod joining;
mod lapse;
mod lobby;
mod notifying;
mod payment;
pub(crate) mod presence;
mod recovery;
mod schedule;
mod sequels;
mod sessions;
mod supply;
mod turns;
mod vetting;
mod waitlist;

pub(crate) use lapse::Owed;
pub use sessions::Entrance;
pub use waitlist::ImportPlan;

use crate::{Event, Outcome, Refusal};

type Decision = Result<(Outcome, Vec<Event>), Refusal>;
