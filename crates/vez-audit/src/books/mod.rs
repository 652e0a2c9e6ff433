//! The auditor's own model of a sale (its books), and the checks against that model.
//!
//! The simulation reads the books too, for the checks that need a live sale.

mod checkpoints;
mod draws;
mod fairness;
mod line;
mod parties;
mod prices;
mod recording;
mod rows;
mod stock;
mod time;
mod waitlist;

pub use line::{Checks, Line, Place, Stage};
pub use recording::Books;
pub(crate) use stock::items_in;
pub use stock::{Hold, Stock, Usage};
pub use time::Time;
pub use waitlist::{Entry, Standing, Waitlist};
