//! What a node knows about itself and its store. `vez doctor` judges it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_core::Moment;

use crate::resources::Time;
use crate::{App, KeyDigest};

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Installation {
    pub version: String,
    /// Where visitors reach Vez.
    pub public_url: String,
    /// Whether Vez itself speaks HTTPS. If not, an `https` address means that there is a proxy.
    pub serves_https: bool,
    /// Opens `/v1/probe/{key}`, and nothing else.
    pub probe_key: String,
    /// The clock of the node's machine.
    pub node_time: Time,
    /// The clock that deadlines go by. On a shared store, it is the database's.
    pub store_time: Time,
    pub store: StoreCondition,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct StoreCondition {
    /// Whether several nodes can use it.
    pub is_shared: bool,
    /// Why the node cannot serve.
    pub problem: Option<String>,
    /// The database's settings that can lose writes.
    pub risks: Vec<String>,
    /// The bytes that can be written before new visitors are refused. Null if the store has no known limit.
    pub room: Option<u64>,
    /// False while a node of an older release still uses the store.
    pub is_upgraded: bool,
    /// False on a shared store without `VEZ_SECRET_KEY`.
    pub can_keep_secrets: bool,
}

impl App {
    pub async fn installation(&self) -> Installation {
        let (site, store) = (self.site(), self.engine().store());
        let (node_time, store_time) = (jiff::Timestamp::now(), store.now());
        let (risks, space) = tokio::join!(store.risks(), store.space());
        let failure = risks.as_ref().err().or(space.as_ref().err()).map(ToString::to_string);
        Installation {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            public_url: site.url().to_owned(),
            serves_https: site.config.serves_https,
            probe_key: self.probe_key(),
            node_time: Time(Moment(node_time.as_millisecond())),
            store_time: Time(Moment(store_time)),
            store: StoreCondition {
                is_shared: store.is_shared(),
                problem: self.engine().problem().map(str::to_owned).or(failure),
                risks: risks.iter().flatten().map(|risk| risk.text.to_owned()).collect(),
                room: space.ok().flatten().map(|space| space.free.saturating_sub(space.reserve())),
                is_upgraded: store.format() >= vez_core::FORMAT,
                can_keep_secrets: self.setup().vault.has_key(),
            },
        }
    }

    /// The public address may lead anywhere, so it is tried with this key and never with a real one.
    fn probe_key(&self) -> String {
        // A restored backup has the same secret. Where there is only one node, the key is that node's own.
        let store = self.engine().store();
        let node = if store.is_shared() { "" } else { store.node_name() };
        hex::encode(self.engine().secret(&format!("probe {node}")))
    }

    pub fn is_probe_key(&self, key: &str) -> bool {
        KeyDigest::of(key) == KeyDigest::of(&self.probe_key())
    }
}
