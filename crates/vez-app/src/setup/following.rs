//! Keeps the site in force up to date with the file, and with what any node has stored.

use super::current::combine;
use crate::{App, Error, Site};
use std::sync::Arc;
use std::time::Duration;

/// How long a change on one node takes to reach the others.
const FOLLOW_EVERY: Duration = Duration::from_secs(1);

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
