//! Notices: what people and the shop must be told, and the result of each message.

mod apply;
mod checkpoint;
mod delivery;
mod link_status;
mod news;
mod state;
mod view;

pub use link_status::LinkStatus;
pub(crate) use state::{NoticeRecords, Outbox};
pub use view::{Backlog, CancellationView, NoticeView};
