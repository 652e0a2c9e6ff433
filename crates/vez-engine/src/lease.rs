//! Work that one node at a time does, such as sending on a channel.

use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};
use vez_store::{Store, StoreError};

use crate::Engine;
use crate::EngineError;

/// How long a lease lasts, and so how long the work stops after its node dies.
const LASTS: Duration = Duration::from_millis(2_500);

/// How often a node extends its lease, or checks whether the lease is free.
const ASK_EVERY: Duration = Duration::from_millis(500);

/// The longest wait for another node to finish with [`Engine::alone`].
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// This node's claim to a lease. The node keeps asking for the lease until this is dropped.
#[derive(Debug)]
pub struct Lease {
    store: Store,
    name: String,
    /// Until when this node surely has the lease, or `None` if another node has it.
    until: watch::Receiver<Option<Instant>>,
    /// The task that asks for the lease. `None` if the store is not shared.
    asking: Option<JoinHandle<()>>,
}

impl Engine {
    pub fn lease(&self, name: &str) -> Lease {
        let (store, name) = (self.0.store.clone(), name.to_owned());
        let (sender, until) = watch::channel(None);
        let asking = store
            .is_shared()
            .then(|| tokio::spawn(keep_asking(self.clone(), name.clone(), sender)));
        Lease { store, name, until, asking }
    }

    /// Runs `work` while this node holds the lease `name`.
    pub async fn alone<T>(
        &self,
        name: &str,
        work: impl Future<Output = T>,
    ) -> Result<T, EngineError> {
        let lease = self.lease(name);
        let waited = timeout(LONGEST_WAIT, lease.won()).await;
        waited
            .map_err(|_| StoreError::failed(format!("the lease {name:?} did not become free")))?;
        let result = work.await;
        lease.give_up().await;
        Ok(result)
    }
}

impl Lease {
    /// Whether this node still has the lease. It may have expired while the node was frozen.
    pub fn is_held(&self) -> bool {
        self.asking.is_none() || self.until.borrow().is_some_and(|until| Instant::now() < until)
    }

    pub async fn won(&self) {
        self.until.clone().wait_for(Option::is_some).await.ok();
    }

    /// Completes when another node has the lease. An unreachable store does not complete it.
    pub async fn lost(&self) {
        if self.asking.is_none() {
            return std::future::pending().await;
        }
        self.until.clone().wait_for(Option::is_none).await.ok();
    }

    /// Releases the lease at once. If that fails, the lease expires.
    pub async fn give_up(&self) {
        if let Some(asking) = &self.asking {
            asking.abort();
            self.store.lease(&self.name, Duration::ZERO).await.ok();
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.asking.iter().for_each(JoinHandle::abort);
    }
}

/// A node that cannot serve stops asking, so that its leases pass to a healthy node.
async fn keep_asking(engine: Engine, name: String, until: watch::Sender<Option<Instant>>) {
    loop {
        let asked = Instant::now();
        if engine.0.heartbeat.problem().is_none()
            && let Ok(is_ours) = engine.0.store.lease(&name, LASTS).await
        {
            until.send_replace(is_ours.then_some(asked + LASTS));
        }
        sleep(ASK_EVERY).await;
    }
}
