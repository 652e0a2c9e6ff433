//! Sends the notices that sales owe. Each channel has its own paced worker, and waits for no other.
//!
//! The journal records each owed notice and its result, so a crash loses nothing. This crate calls
//! the providers. A [`Composer`] supplies the text and links of each message.

mod channel;
mod feed;
mod flood;
pub mod http;
mod message;
mod notifier;
mod stream;
mod worker;

pub use channel::{AttemptResult, Channel, new_push_keys, new_webhook_secret};
pub use message::{Composer, Letter, Message};
pub use notifier::Notifier;
