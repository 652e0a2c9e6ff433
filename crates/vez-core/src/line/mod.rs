//! The waiting line: joining, presence, turns and the gate.

mod apply;
mod calling;
mod checkpoint;
mod following;
mod gate;
mod index;
mod joining;
mod pace;
mod place;
mod presence;
mod shared_wants;
mod state;
mod turns;
mod view;
mod yields;

pub(crate) use apply::LineContext;
pub use following::{LONGEST_REST, LineProgress};
pub use gate::GateAccess;
pub(crate) use pace::Pace;
pub use place::{Holder, PlaceStatus};
pub(crate) use place::{Place, PlaceState};
pub use presence::{Attention, POLL_WRITE_DELAY, PollUrgency};
pub(crate) use state::{Line, PlaceRecords};
pub use view::{FarPlace, PlaceView, StandbyReason};
pub(crate) use yields::Yields;
