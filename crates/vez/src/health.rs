//! Probes the health URLs of shops. `vez-core` decides how a result changes the pace of turns.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{MissedTickBehavior, interval, sleep};
use vez_core::{Command, Health};
use vez_engine::{Engine, Incarnation, SaleHandle};
use vez_notify::http::{client_for, exchange};

/// How soon a new or changed probe starts.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Only one node probes. Otherwise each failure would slow the line once for every node.
pub async fn watch(engine: &Engine) {
    let lease = engine.lease("health");
    loop {
        lease.won().await;
        tokio::select! {
            () = probe_all(engine) => {}
            () = lease.lost() => {}
        }
    }
}

/// Keeps one probe running for each sale that needs one. Dropping this ends them.
async fn probe_all(engine: &Engine) {
    let (mut tasks, mut running) =
        (JoinSet::new(), BTreeMap::<Incarnation, (Health, AbortHandle)>::new());
    loop {
        let mut old = std::mem::take(&mut running);
        for sale in engine.probed_sales() {
            let Some(health) =
                engine.settings_of(&sale).ok().and_then(|settings| settings.line.health.clone())
            else {
                continue;
            };
            let id = sale.incarnation();
            let kept = old.extract_if(id..=id, |_, (before, _)| *before == health).next();
            running.insert(
                id,
                kept.map_or_else(
                    || (health.clone(), tasks.spawn(keep_probing(sale, health))),
                    |(_, kept)| kept,
                ),
            );
        }
        old.values().for_each(|(_, task)| task.abort());
        while tasks.try_join_next().is_some() {}
        sleep(LOOK_EVERY).await;
    }
}

async fn keep_probing(sale: SaleHandle, health: Health) {
    let url = health.url.parse().expect("settings hold a whole URL");
    let client = match client_for(&url, Duration::from_millis(health.slow_after.0)) {
        Ok(client) => client,
        Err(error) => return tracing::error!(sale = sale.id(), %error, "cannot probe the shop"),
    };
    let (mut ticks, mut was_healthy) = (interval(Duration::from_millis(health.every.0)), true);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        let trouble = match exchange(client.get(url.clone())).await {
            Ok(answer) => {
                (!answer.status.is_success()).then(|| format!("it answered {}", answer.status))
            }
            Err(silence) => Some(silence.cause),
        };
        match &trouble {
            Some(cause) if was_healthy => tracing::warn!(
                sale = sale.id(),
                cause,
                "the shop is slow or failing, so turns slow down"
            ),
            None if !was_healthy => tracing::info!(sale = sale.id(), "the shop answers again"),
            _ => {}
        }
        was_healthy = trouble.is_none();
        // A lost report does no harm, because the next one replaces it.
        sale.run(Command::ReportHealth { healthy: was_healthy }, None, |_, _, _| ()).await.ok();
    }
}
