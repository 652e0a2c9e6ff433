//! Sends the notices that sales owe: one paced lane for each channel, so that none waits for another.
//!
//! The journal says what is owed, and is told what became of it, so a crash loses nothing. This
//! crate knows providers, not words or links: a [`Composer`] turns each notice into its message.

mod channel;
mod feed;
mod flood;
pub mod http;
mod lane;
mod message;
mod stream;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use vez_engine::Engine;

pub use channel::{Channel, Tried, new_push_keys, new_webhook_secret};
pub use message::{Composer, Letter, Message};

use crate::lane::Lane;

/// Call [`Notifier::stop`] to end it.
pub struct Notifier {
    engine: Engine,
    composer: Composer,
    lanes: BTreeMap<String, Lane>,
}

impl Notifier {
    pub fn new(engine: Engine, composer: Composer) -> Self {
        Self { engine, composer, lanes: BTreeMap::new() }
    }

    /// Sends on these channels from now on. One that has not changed
    /// keeps its pace, unless its receiver had disabled it.
    pub async fn use_channels(&mut self, channels: &[Arc<Channel>]) {
        let is_outdated = |_: &String, lane: &mut Lane| {
            !channels.iter().any(|channel| lane.still_serves(channel))
        };
        let outdated: Vec<_> =
            self.lanes.extract_if(.., is_outdated).map(|(_, lane)| lane.stop()).collect();
        for stopped in outdated {
            stopped.await;
        }
        for channel in channels {
            let start = || Lane::start(self.engine.clone(), self.composer.clone(), channel.clone());
            self.lanes.entry(channel.name().to_owned()).or_insert_with(start);
        }
    }

    /// Waits a little for what is on its way, so that few notices are left unknown.
    pub async fn stop(self) {
        for stopped in Vec::from_iter(self.lanes.into_values().map(Lane::stop)) {
            stopped.await;
        }
    }
}

impl fmt::Debug for Notifier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Notifier")
            .field("channels", &self.lanes.keys())
            .finish_non_exhaustive()
    }
}
