//! Draws: the one that turns a lobby into the line, and a raffle's.

mod lobby;
mod order;
mod raffle;
mod state;

pub use lobby::DrawView;
pub(crate) use order::{lobby_order, raffle_order};
pub(crate) use state::Draws;
