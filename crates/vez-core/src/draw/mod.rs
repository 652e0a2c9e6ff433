//! The lobby, and the draw that turns it into the line.

mod lobby;
mod order;
mod state;

pub use lobby::DrawView;
pub(crate) use order::lobby_order;
pub(crate) use state::Draws;
