//! The site in force: the configuration file, with what was set up in the dashboard added to it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::watch;
use vez_config::Invalid;
use vez_store::Store;

use super::records::{Kind, Stored};
use super::vault::Vault;
use crate::documents::Document;
use crate::{Error, Site};

const NAME: &str = "setup";

/// It is opened before the engine starts, since the sales need to know the channels.
pub struct Setup {
    pub(super) document: Document<Stored>,
    pub(crate) vault: Vault,
    sources: Mutex<Sources>,
    pub(super) site: watch::Sender<Arc<Site>>,
}

/// What the site in force was made from.
#[derive(Clone)]
pub(super) struct Sources {
    pub file: Arc<Site>,
    pub stored: Arc<Stored>,
    /// Why a stored connection is left out, by its path.
    pub problems: BTreeMap<String, Invalid>,
}

impl Setup {
    pub async fn open(store: &Store, vault: Vault, file: Arc<Site>) -> Result<Self, Error> {
        let document = Document::open(store, NAME).await?;
        let (site, sources) = combine(file, document.cached(), &vault);
        Ok(Self { document, vault, sources: Mutex::new(sources), site: watch::Sender::new(site) })
    }

    /// Whether the store has anything that only the vault's key opens.
    pub async fn has_secrets(store: &Store) -> Result<bool, Error> {
        let stored = Document::<Stored>::open(store, NAME).await?.cached();
        Ok(Kind::ALL.into_iter().any(|kind| stored.names(kind).next().is_some()))
    }

    pub fn site(&self) -> Arc<Site> {
        self.site.borrow().clone()
    }

    /// The site that would be in force with this file.
    pub fn site_with(&self, file: Arc<Site>) -> Arc<Site> {
        combine(file, self.document.cached(), &self.vault).0
    }

    pub fn watch(&self) -> watch::Receiver<Arc<Site>> {
        self.site.subscribe()
    }

    pub(super) fn sources(&self) -> MutexGuard<'_, Sources> {
        self.sources.lock().expect("no holder panics")
    }
}

/// Leaves out what cannot work, so that the owner can still reach the dashboard and mend it.
pub(super) fn combine(file: Arc<Site>, stored: Arc<Stored>, vault: &Vault) -> (Arc<Site>, Sources) {
    let (mut config, mut problems) = (file.config.clone(), BTreeMap::new());
    problems.extend(stored.shop.add_to(&mut config).err().map(|cause| ("shop".to_owned(), cause)));
    for kind in Kind::ALL {
        for name in stored.names(kind) {
            let added =
                stored.open(vault, kind, name).and_then(|it| kind.add(&mut config, name, it));
            if kind == Kind::Channels && !config.channels.contains_key(name) {
                let outline =
                    stored.outlines.get(name).and_then(|bytes| minicbor::decode(bytes).ok());
                config.broken_channels.extend::<Option<vez_core::Channel>>(outline);
            }
            problems.extend(added.err().map(|cause| (kind.path(name), cause)));
        }
    }
    let is_empty = stored.connections.is_empty() && stored.shop == Default::default();
    let site = if is_empty { Ok(file.clone()) } else { file.with_config(config) };
    let site = site.unwrap_or_else(|cause| {
        problems.insert("shop".to_owned(), cause);
        file.clone()
    });
    for (field, cause) in &problems {
        tracing::error!(field, %cause, "a setting from the dashboard is not in use");
    }
    (site, Sources { file, stored, problems })
}
