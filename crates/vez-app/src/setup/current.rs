//! The site in force: the configuration file, with what was set up in the dashboard added to it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::watch;
use vez_config::Invalid;
use vez_store::Store;

use super::records::{Kind, Stored};
use super::vault::Vault;
use crate::documents::Document;
use crate::{App, Error, Site};

const NAME: &str = "setup";

/// How long a change on one node takes to reach the others.
const FOLLOW_EVERY: Duration = Duration::from_secs(1);

/// It is opened before the engine starts, since the sales need to know the channels.
pub struct Setup {
    pub(super) document: Document<Stored>,
    pub(crate) vault: Vault,
    sources: Mutex<Sources>,
    site: watch::Sender<Arc<Site>>,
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

impl App {
    /// Serves later requests with a newly read file.
    pub fn use_file(&self, file: Arc<Site>) {
        self.update_site(Some(file));
    }

    /// Learns of what other nodes have changed. While the store fails, the last copies stay in use.
    pub async fn keep_following_setup(&self) {
        loop {
            tokio::time::sleep(FOLLOW_EVERY).await;
            if self.engine().problem().is_none() {
                self.team().fresh().await.ok();
                self.pass_keys().fresh().await.ok();
                self.fresh_site().await.ok();
            }
        }
    }

    /// The site with every change that any node has stored.
    pub(crate) async fn fresh_site(&self) -> Result<Arc<Site>, Error> {
        self.setup().document.fresh().await?;
        self.update_site(None);
        Ok(self.site())
    }

    fn update_site(&self, file: Option<Arc<Site>>) {
        let setup = self.setup();
        let mut sources = setup.sources();
        let stored = setup.document.cached();
        if file.is_none() && Arc::ptr_eq(&stored, &sources.stored) {
            return;
        }
        let site;
        (site, *sources) =
            combine(file.unwrap_or_else(|| sources.file.clone()), stored, &setup.vault);
        self.engine().pending_work().set_channels(site.described_channels());
        setup.site.send_replace(site);
    }
}

/// Leaves out what cannot work, so that the owner can still reach the dashboard and mend it.
fn combine(file: Arc<Site>, stored: Arc<Stored>, vault: &Vault) -> (Arc<Site>, Sources) {
    let (mut config, mut problems) = (file.config.clone(), BTreeMap::new());
    problems.extend(stored.shop.add_to(&mut config).err().map(|cause| ("shop".to_owned(), cause)));
    for kind in Kind::ALL {
        for name in stored.names(kind) {
            let added =
                stored.open(vault, kind, name).and_then(|it| kind.add(&mut config, name, it));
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
