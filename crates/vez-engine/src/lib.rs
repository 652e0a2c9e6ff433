//! Runs each sale as one task between its callers and the store.
//!
//! A task takes all the requests that are waiting, decides them in one step, appends the events as
//! one batch, and only then answers. So no reply shows anything that a crash could undo, and one
//! flush to the disk serves hundreds of requests.
//!
//! Where nodes share a store, each runs every sale. A task first applies what the others have
//! appended, and takes the sale's lock for a batch that may write.

mod applied_config;
mod aside;
mod directory;
mod engine;
mod error;
mod following;
mod handle;
mod heartbeat;
mod lanes;
mod lease;
mod limiter;
mod listings;
mod load;
mod pending_polls;
mod pending_work;
mod random;
mod reading;
mod recovery;
mod registry;
mod retention;
mod room;
mod snapshots;
mod task;

pub use applied_config::{FileError, FileOrigin, Occasion};
pub use aside::aside;
pub use engine::Engine;
pub use error::EngineError;
pub use handle::SaleHandle;
pub use lease::Lease;
pub use limiter::RequestKind;
pub use pending_work::PendingWork;
pub use random::random_bytes;
pub use reading::JournalReader;
pub use recovery::restore;
pub use vez_store::{Incarnation, StoreError};
