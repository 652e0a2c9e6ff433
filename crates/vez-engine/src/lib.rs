//! Runs each sale as one task between its callers and the store.
//!
//! A task takes all the requests that are waiting, decides them in one step, appends the events as
//! one batch, and only then answers. So no reply shows anything that a crash could undo, and one
//! flush to the disk serves hundreds of requests.
//!
//! Where nodes share a store, each runs every sale. A task first applies what the others have
//! appended, and takes the sale's lock for a batch that may write.

mod board;
mod directory;
mod engine;
mod entries;
mod error;
mod filed;
mod following;
mod foyer;
mod handle;
mod joins;
mod lease;
mod listings;
mod load;
mod people;
mod person;
mod pulse;
mod reading;
mod recovery;
mod retention;
mod snapshots;
mod task;
mod unheard;

pub use board::Board;
pub use engine::Engine;
pub use entries::{Applicant, Import};
pub use error::EngineError;
pub use filed::FileError;
pub use handle::SaleHandle;
pub use joins::Newcomer;
pub use lease::Lease;
pub use person::{Person, PushSubscription};
pub use reading::JournalReader;
pub use recovery::restore;
pub use vez_store::{Incarnation, StoreError};

/// Bytes from the system's secure generator.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    use ring::rand::{SecureRandom, SystemRandom};
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has a random generator");
    bytes
}
