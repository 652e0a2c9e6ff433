//! Sends the notices that sales owe: one paced worker for each channel, so that none waits for another.
//!
//! The journal says what is owed, and is told what became of it, so a crash loses nothing. This
//! crate knows providers, not words or links: a [`Composer`] turns each notice into its message.

mod channel;
mod feed;
mod flood;
pub mod http;
mod message;
mod notifier;
mod stream;
mod worker;

pub use channel::{Channel, Tried, new_push_keys, new_webhook_secret};
pub use message::{Composer, Letter, Message};
pub use notifier::Notifier;
