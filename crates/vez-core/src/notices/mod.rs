//! Notices: what people and the shop must be told, and the result of each message.

mod apply;
mod delivery;
mod news;
mod state;
mod view;

pub(crate) use state::{NoticeRecords, Outbox};
pub use view::{Backlog, CancellationView, NoticeView};
