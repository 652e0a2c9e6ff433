//! The stored documents: the shop's details and connections, its pictures, and the keys for passes.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::OnceCell;
use utoipa::ToSchema;
use vez_config::{Config, Invalid};
use vez_core::Moment;
use vez_notify::Channel;

use super::vault::Vault;
use crate::resources::Time;
use crate::signer::Signer;

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Stored {
    pub shop: ShopSettings,
    /// Each one's settings by name, as the file would have them, sealed by the vault.
    pub connections: BTreeMap<Kind, BTreeMap<String, String>>,
    /// What sales need to know of each channel, in CBOR. It is not sealed, so that notices are kept
    /// even while the vault has a wrong key.
    pub outlines: BTreeMap<String, Vec<u8>>,
}

/// New sales start with `name`, `logo`, `color` and `time_zone`. The others are as in the file.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShopSettings {
    pub(super) name: Option<String>,
    pub(super) logo: Option<String>,
    pub(super) color: Option<String>,
    pub(super) time_zone: Option<String>,
    pub(super) locale: Option<String>,
    pub(super) country: Option<String>,
    pub(super) public_url: Option<String>,
}

/// The two kinds of connection to outside services.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Channels,
    Payments,
}

impl Kind {
    pub(super) const ALL: [Self; 2] = [Self::Channels, Self::Payments];

    /// Its key in the file, such as `channels.mail`.
    pub(super) fn path(self, name: &str) -> String {
        match self {
            Self::Channels => format!("channels.{name}"),
            Self::Payments => format!("payments.{name}"),
        }
    }

    pub(super) fn names_in(self, config: &Config) -> Vec<&String> {
        match self {
            Self::Channels => config.channels.keys().collect(),
            Self::Payments => config.payments.keys().collect(),
        }
    }

    /// Adds the connection if it can work. Nothing is contacted.
    pub(super) fn add(
        self,
        config: &mut Config,
        name: &str,
        settings: Value,
    ) -> Result<(), Invalid> {
        if self.names_in(config).iter().any(|known| *known == name) {
            return Err(Invalid::new("name", "the configuration file has one with this name"));
        }
        match self {
            Self::Channels => {
                config.add_channel(name, settings)?;
                let made = Channel::new(name, &config.channels[name]);
                made.map(drop).inspect_err(|_| drop(config.channels.remove(name)))
            }
            Self::Payments => {
                config.add_payment_method(name, settings)?;
                let made = vez_pay::provider(&config.payments[name]);
                made.map(drop).inspect_err(|_| drop(config.payments.remove(name)))
            }
        }
    }
}

impl ShopSettings {
    pub(super) fn add_to(&self, config: &mut Config) -> Result<(), Invalid> {
        let settings = [
            ("time_zone", &self.time_zone),
            ("locale", &self.locale),
            ("country", &self.country),
            ("public_url", &self.public_url),
        ];
        let mut given = settings.into_iter().filter_map(|(key, text)| Some((key, text.as_ref()?)));
        given.try_for_each(|(key, text)| config.add_setting(key, text))
    }
}

impl Stored {
    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &String> {
        self.connections.get(&kind).into_iter().flat_map(BTreeMap::keys)
    }

    pub fn open(&self, vault: &Vault, kind: Kind, name: &str) -> Result<Value, Invalid> {
        let sealed = self.connections.get(&kind).and_then(|all| all.get(name));
        let json = sealed.and_then(|sealed| vault.open(&kind.path(name), sealed));
        json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or_else(|| {
            Invalid::new("", "its secrets were saved under another secret key. Bring that key back, or enter them again")
        })
    }
}

/// Oldest first. Before the first rotation it is empty, and the store's own key signs.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct PassKeys {
    pub(super) keys: Vec<PassKey>,
    #[serde(skip)]
    pub(super) signers: OnceLock<Vec<(Moment, Arc<Signer>)>>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct PassKey {
    pub(super) seed: [u8; 32],
    pub(super) signs_from: i64,
}

/// By file name.
pub(crate) type Pictures = BTreeMap<String, Picture>;

#[derive(Deserialize, Serialize)]
pub(crate) struct Picture {
    pub(super) bytes: usize,
    pub(super) added_at: i64,
    #[serde(skip)]
    pub(super) content: OnceCell<Bytes>,
}

/// Each connection's last trial, by its path.
pub(crate) type Trials = BTreeMap<String, Trial>;

#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct Trial {
    pub(super) at: Time,
    pub(super) works: bool,
    /// What was found, or why it failed. In English.
    pub(super) result: String,
    /// The provider's own words. They may quote an address, so they are not kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) detail: Option<String>,
}
