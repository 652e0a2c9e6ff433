//! What a sale shows of itself. Views own their data, so they can be rendered on another thread.

mod entry;
mod hold;
mod notice;
mod place;
mod sale;
mod watch;

pub use entry::{EntryStatus, EntryView, OfferView};
pub use hold::{HoldStatus, HoldView, RefundView};
pub use notice::{Backlog, CancellationView, NoticeView};
pub use place::{Choice, PlaceStatus, PlaceView, StandbyReason};
pub use sale::{Availability, DrawView, SaleState, SaleView, Stats};
pub use watch::{AlertView, Brake, ChannelView, Watch};
