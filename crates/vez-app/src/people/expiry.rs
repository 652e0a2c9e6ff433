//! Erases the details that a sale no longer needs: those whose retention has ended, and those that
//! a crash or a refused request left without a place, an entry or a hold.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep};
use vez_core::{FORMAT, PersonId};
use vez_engine::{EngineError, Incarnation, Lease, SaleHandle};

use crate::App;

/// Each sale is checked at the start, and then this often. A shorter `retention` shortens this.
const LONGEST_INTERVAL: Duration = Duration::from_secs(60 * 60);
const TICK: Duration = Duration::from_secs(1);
/// Longer than another node takes between writing a record and running its command.
const OTHER_NODES_FINISH: Duration = Duration::from_secs(20);

type Unneeded = Vec<(SaleHandle, BTreeSet<PersonId>)>;

impl App {
    /// Runs until it is dropped. Of the nodes that share a store, one at a time does the work.
    pub async fn keep_erasing_expired_details(&self) {
        let (lease, mut checked_at) = (self.engine().lease("expiry"), BTreeMap::new());
        loop {
            // An older node does not say when it is importing.
            if lease.is_held() && self.engine().store().format() == FORMAT {
                let due = self.sales_to_check(&mut checked_at);
                if let Err(error) = self.erase_unneeded(due).await {
                    tracing::warn!(%error, "cannot erase the details whose retention has ended");
                }
            }
            sleep(TICK).await;
        }
    }

    /// An import writes its records long before its entries. It holds this lease meanwhile.
    pub(crate) async fn import_lease(&self, sale: &SaleHandle) -> Lease {
        let lease = self.engine().lease(&format!("import {}", sale.id()));
        if !lease.is_held() {
            lease.won().await;
        }
        lease
    }

    fn sales_to_check(&self, checked_at: &mut BTreeMap<Incarnation, Instant>) -> Vec<SaleHandle> {
        let (engine, mut sales) = (self.engine(), self.engine().sales());
        checked_at.retain(|&sale, _| engine.sale_by_incarnation(sale).is_some());
        sales.retain(|sale| {
            let Ok(settings) = engine.settings_of(sale) else { return false };
            let interval = Duration::from_millis(settings.retention.0).min(LONGEST_INTERVAL);
            checked_at.get(&sale.incarnation()).is_none_or(|at| at.elapsed() >= interval)
        });
        checked_at.extend(sales.iter().map(|sale| (sale.incarnation(), Instant::now())));
        sales
    }

    /// A record that seems unneeded may be about to get its event. So this looks a second time,
    /// after the requests that were running have finished.
    async fn erase_unneeded(&self, sales: Vec<SaleHandle>) -> Result<(), EngineError> {
        let (store, mut found) = (self.engine().store(), Unneeded::new());
        for sale in sales {
            let members = store.members(sale.incarnation()).await?;
            let people = unneeded(&sale, members.into_iter().map(PersonId).collect()).await;
            found.extend((!people.is_empty()).then_some((sale, people)));
        }
        if found.is_empty() {
            return Ok(());
        }
        if store.is_shared() {
            sleep(OTHER_NODES_FINISH).await;
        }
        self.writers().wait().await;
        for (sale, people) in found {
            self.import_lease(&sale).await.give_up().await;
            let ids = Vec::from_iter(unneeded(&sale, people).await.into_iter().map(|id| id.0));
            store.untie(&ids, sale.incarnation()).await?;
            tracing::info!(
                sale = sale.id(),
                records = ids.len(),
                "erased details that the sale no longer needs"
            );
        }
        Ok(store.scrub().await?)
    }
}

/// Those of `people` that the sale does not need. A sale that cannot say keeps them all.
async fn unneeded(sale: &SaleHandle, mut people: BTreeSet<PersonId>) -> BTreeSet<PersonId> {
    if people.is_empty() {
        return people;
    }
    let Ok(Some(records)) = sale.read(|sale, now| sale.records(now)).await else {
        return BTreeSet::new();
    };
    let unneeded = spawn_blocking(move || {
        records.remove_needed(&mut people);
        people
    });
    unneeded.await.unwrap_or_default()
}
