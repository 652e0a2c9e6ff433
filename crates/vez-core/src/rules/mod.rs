//! The rules, one subject to a module.
//!
//! Each module has the functions that decide, which take `&self` and give events, and the `on_…`
//! functions that apply those events, which only [`Sale::apply`](crate::Sale::apply) calls.

mod holding;
mod joining;
mod lapse;
mod payment;
pub(crate) mod presence;
mod schedule;
mod supply;
mod turns;

pub(crate) use lapse::Owed;

use crate::{Event, Outcome, Refusal};

type Decision = Result<(Outcome, Vec<Event>), Refusal>;
