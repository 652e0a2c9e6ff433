//! Named values, the heartbeat, leases, and the server's own settings.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use async_trait::async_trait;
use redis::InfoDict;
use vez_journal::{FORMAT, Format};

use super::Redis;
use crate::StoreError;
use crate::backend::{Beat, Metadata, Result, Risk, Space};
use crate::barrier::LIVE_FOR_MS;
use crate::pool::Purpose::{Housekeeping, People};

/// The first long-term release with `LPOS`.
const OLDEST_VERSION: [u32; 2] = [6, 2];

#[async_trait]
impl Metadata for Redis {
    async fn value_names(&self, prefix: &str) -> Result<Vec<String>> {
        self.read(People, "value_names", prefix).await
    }

    async fn values(&self, names: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        self.read(People, "values", names).await
    }

    async fn swap_value(&self, name: &str, old: &[u8], new: &[u8]) -> Result<bool> {
        self.write(People, "swap_value", (name, old, new)).await
    }

    async fn remove_values(&self, names: &[String]) -> Result<()> {
        self.write(People, "remove_values", names).await
    }

    async fn put_value(&self, name: &str, value: &[u8], replace: bool) -> Result<Vec<u8>> {
        self.write(Housekeeping, "put_value", (name, value, replace)).await
    }

    /// Checks the replicas first, so that time without their confirmation counts as downtime.
    async fn beat(&self, _now: i64, tolerance: i64) -> Result<Beat> {
        if self.pool.source.replicas.is_none() {
            self.count_replicas().await?;
        }
        if self.pool.source.wanted() > 0 {
            self.write::<()>(Housekeeping, "touch", None::<u8>).await?;
        }
        let (now, downtime, format, oldest_live) =
            self.read(Housekeeping, "beat", (tolerance, FORMAT, LIVE_FOR_MS)).await?;
        Ok(Beat { now, downtime, format, oldest_live })
    }

    async fn format(&self) -> Result<Format> {
        self.read(Housekeeping, "format", (FORMAT, false)).await
    }

    async fn migrate(&self, target: Format) -> Result<()> {
        self.write(Housekeeping, "migrate", target).await
    }

    async fn lease(&self, name: &str, node: &str, ms: i64) -> Result<bool> {
        self.read(Housekeeping, "lease", (name, node, ms)).await
    }

    async fn space(&self) -> Result<Option<Space>> {
        let info: InfoDict = self.command(Housekeeping, redis::cmd("INFO").arg("memory")).await?;
        let [total, used, uncounted] = ["maxmemory", "used_memory", "mem_not_counted_for_evict"]
            .map(|name| info.get::<u64>(name).unwrap_or(0));
        Ok((total > 0).then(|| Space { free: (total + uncounted).saturating_sub(used), total }))
    }

    async fn risks(&self) -> Result<Vec<Risk>> {
        let info: InfoDict = self.command(Housekeeping, &redis::cmd("INFO")).await?;
        let has_log = info.get("aof_enabled") == Some(1);
        let policy: String = info.get("maxmemory_policy").unwrap_or_default();
        // Some hosting providers disable CONFIG.
        let config =
            self.command(Housekeeping, redis::cmd("CONFIG").arg("GET").arg("*appendfsync*")).await;
        let config: BTreeMap<String, String> = config.unwrap_or_default();
        let setting = |name| config.get(name).map(String::as_str).filter(|_| has_log);
        let sync = setting("appendfsync");
        let has_replicas = self.count_replicas().await? > 0;
        let losses = [
            (
                !has_log,
                "Redis has appendonly off: when it restarts it loses every join and sale since its last dump, and those units can be sold again. Set appendonly yes and appendfsync always",
            ),
            (
                sync == Some("everysec"),
                "Redis has appendfsync everysec: a crash can lose the last two seconds of joins and sales, and those units can be sold again. Set appendfsync always",
            ),
            (
                sync == Some("no"),
                "Redis has appendfsync no: a power cut can lose half a minute of joins and sales, and those units can be sold again. Set appendfsync always",
            ),
            (
                setting("no-appendfsync-on-rewrite") == Some("yes"),
                "Redis has no-appendfsync-on-rewrite on: a power cut while it saves can lose half a minute of joins and sales. Set it to no",
            ),
            (
                policy != "noeviction",
                "Redis may evict keys: when its memory is full it can drop a sale's journal, people's details or a lock. Set maxmemory-policy noeviction",
            ),
        ];
        let doubts = [
            (
                has_log && sync.is_none(),
                "Redis hides its appendfsync. Unless that is always, a crash can lose the last joins and sales, and those units can be sold again",
            ),
            (
                has_replicas && self.pool.source.replicas == Some(0),
                "Redis has replicas, and replicas=0 waits for none: a failover loses the last joins and sales, and those units can be sold again",
            ),
        ];
        let risk = |needs_consent| {
            move |(applies, text): (bool, _)| applies.then_some(Risk { text, needs_consent })
        };
        Ok(losses
            .into_iter()
            .filter_map(risk(true))
            .chain(doubts.into_iter().filter_map(risk(false)))
            .collect())
    }
}

impl Redis {
    pub(super) async fn require_suitable(&self, writes: bool) -> Result<()> {
        let info: InfoDict = self.command(Housekeeping, &redis::cmd("INFO")).await?;
        let version: String = info.get("redis_version").unwrap_or_default();
        if version.split('.').map_while(|part| part.parse::<u32>().ok()).lt(OLDEST_VERSION) {
            Err(StoreError::failed(format!("Vez needs Redis 6.2 or later, and this is {version}")))
        } else if info.get("cluster_enabled") == Some(1) {
            Err(StoreError::failed(
                "it is part of a Redis Cluster; Vez needs one primary with all the keys",
            ))
        } else if writes && info.get::<String>("role").as_deref() == Some("slave") {
            Err(StoreError::failed("it is a replica; give the primary's address"))
        } else {
            self.count_replicas().await.map(drop)
        }
    }

    async fn count_replicas(&self) -> Result<u32> {
        let info: String =
            self.command(Housekeeping, redis::cmd("INFO").arg("replication")).await?;
        let online = u32::try_from(info.matches("state=online").count()).unwrap_or(u32::MAX);
        self.pool.source.online.store(online, Ordering::Relaxed);
        Ok(online)
    }
}
