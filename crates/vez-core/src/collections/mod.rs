//! Containers that the parts of a sale are built from.

mod index;
mod table;
mod timers;

pub(crate) use index::{count_in, set_in, set_in_group, set_pair, with_key};
pub(crate) use table::Table;
pub(crate) use timers::Timers;
