//! Starting and stopping a worker for each channel.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use vez_engine::Engine;

use crate::worker::Worker;
use crate::{Channel, Composer};

/// Call [`Notifier::stop`] to end it.
pub struct Notifier {
    engine: Engine,
    composer: Arc<dyn Composer>,
    workers: BTreeMap<String, Worker>,
}

impl Notifier {
    pub fn new(engine: Engine, composer: Arc<dyn Composer>) -> Self {
        Self { engine, composer, workers: BTreeMap::new() }
    }

    /// Replaces the channels. An unchanged one keeps its worker, unless its receiver disabled it.
    pub async fn use_channels(&mut self, channels: &[Arc<Channel>]) {
        let is_outdated = |_: &String, worker: &mut Worker| {
            !channels.iter().any(|channel| worker.still_serves(channel))
        };
        let outdated: Vec<_> =
            self.workers.extract_if(.., is_outdated).map(|(_, worker)| worker.stop()).collect();
        for stopped in outdated {
            stopped.await;
        }
        for channel in channels {
            let start =
                || Worker::start(self.engine.clone(), self.composer.clone(), channel.clone());
            self.workers.entry(channel.name().to_owned()).or_insert_with(start);
        }
    }

    /// Waits briefly for attempts in flight, so that few notices end with an unknown result.
    pub async fn stop(self) {
        for stopped in Vec::from_iter(self.workers.into_values().map(Worker::stop)) {
            stopped.await;
        }
    }
}

impl fmt::Debug for Notifier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Notifier")
            .field("channels", &self.workers.keys())
            .finish_non_exhaustive()
    }
}
