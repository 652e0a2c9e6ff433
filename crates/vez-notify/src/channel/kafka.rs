//! Kafka: each sale's events on one partition, confirmed by all replicas that are in sync.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures_util::future::BoxFuture;
use ring::digest::{SHA256, digest};
use rskafka::BackoffConfig;
use rskafka::chrono::DateTime;
use rskafka::client::error::Error;
use rskafka::client::partition::{Compression, PartitionClient, UnknownTopicHandling};
use rskafka::client::{Client, ClientBuilder, Credentials, SaslConfig};
use rskafka::record::Record;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::sync::Mutex;
use vez_config::Invalid;
use vez_config::channels::{self, Mechanism};

use super::broker::{Broker, Published};
use super::tried::AttemptResult;

/// Without this limit, the client would retry for ever and never report the error.
const TRY_FOR: Duration = Duration::from_secs(3);

/// Well under the megabyte that a broker takes at once by default.
const MAX_BYTES_AT_ONCE: usize = 256 * 1024;

pub(super) struct Kafka {
    spec: channels::Kafka,
    tls: Option<Arc<rustls::ClientConfig>>,
    /// Each call takes the connection out, and puts it back only if the call succeeded.
    open: Mutex<Option<Open>>,
}

struct Open {
    client: Client,
    partitions: Vec<i32>,
    writers: BTreeMap<i32, PartitionClient>,
}

impl Kafka {
    pub fn new(spec: &channels::Kafka) -> Result<Self, Invalid> {
        let has_port = |broker: &str| {
            broker
                .rsplit_once(':')
                .is_some_and(|(host, port)| !host.contains('/') && port.parse::<u16>().is_ok())
        };
        if spec.brokers.is_empty() || !spec.brokers.iter().all(|broker| has_port(broker)) {
            return Err(Invalid::new("brokers", "must list at least one, each as HOST:PORT"));
        }
        let tls =
            (spec.tls == Some(true)).then(rustls::ClientConfig::with_platform_verifier).transpose();
        let tls = tls.map_err(|error| Invalid::new("tls", format!("cannot set it up: {error}")))?;
        Ok(Self { spec: spec.clone(), tls: tls.map(Arc::new), open: Mutex::default() })
    }

    async fn connect(&self) -> Result<Open, AttemptResult> {
        let brokers = self.spec.brokers.iter().map(|broker| str::to_owned(broker)).collect();
        let backoff = BackoffConfig { deadline: Some(TRY_FOR), ..BackoffConfig::default() };
        let mut builder = ClientBuilder::new(brokers).client_id("vez").backoff_config(backoff);
        if let Some(tls) = &self.tls {
            builder = builder.tls_config(tls.clone());
        }
        if let Some(sasl) = &self.spec.sasl {
            let credentials =
                Credentials::new(str::to_owned(&sasl.username), str::to_owned(&sasl.password));
            builder = builder.sasl_config(match sasl.mechanism {
                Mechanism::Plain => SaslConfig::Plain(credentials),
                Mechanism::ScramSha256 => SaslConfig::ScramSha256(credentials),
                Mechanism::ScramSha512 => SaslConfig::ScramSha512(credentials),
            });
        }
        let cannot_connect = because("cannot connect; check the brokers, tls and sasl");
        let client = builder.build().await.map_err(&cannot_connect)?;
        let mut topics = client.list_topics().await.map_err(cannot_connect)?.into_iter();
        let topic =
            topics.find(|topic| topic.name == *self.spec.topic && !topic.partitions.is_empty());
        let topic = topic.ok_or_else(|| {
            AttemptResult::misconfigured("there is no such topic, or this user may not see it")
        })?;
        Ok(Open { client, partitions: Vec::from_iter(topic.partitions), writers: BTreeMap::new() })
    }

    async fn produce(
        &self,
        open: &mut Open,
        sale: &str,
        events: &[Published<'_>],
    ) -> Result<(), Error> {
        let hash = u32::from_be_bytes(
            *digest(&SHA256, sale.as_bytes()).as_ref().first_chunk().expect("it has 32 bytes"),
        );
        let partition = open.partitions[hash as usize % open.partitions.len()];
        let writer = match open.writers.entry(partition) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(
                open.client
                    .partition_client(&*self.spec.topic, partition, UnknownTopicHandling::Error)
                    .await?,
            ),
        };
        let largest = events.iter().map(|event| event.json.len()).max().unwrap_or(1);
        for events in events.chunks((MAX_BYTES_AT_ONCE / largest).max(1)) {
            writer
                .produce(
                    events.iter().map(|event| record(sale, event)).collect(),
                    Compression::NoCompression,
                )
                .await?;
        }
        Ok(())
    }
}

impl Broker for Kafka {
    fn publish<'a>(
        &'a self,
        sale: &'a str,
        events: &'a [Published<'a>],
    ) -> BoxFuture<'a, Result<(), AttemptResult>> {
        Box::pin(async move {
            let mut kept = self.open.lock().await;
            let mut open = match kept.take() {
                Some(open) => open,
                None => self.connect().await?,
            };
            self.produce(&mut open, sale, events)
                .await
                .map_err(because("the broker did not take the events"))?;
            *kept = Some(open);
            Ok(())
        })
    }
}

fn record(sale: &str, event: &Published<'_>) -> Record {
    let headers = [("id", event.id), ("type", event.topic)]
        .map(|(name, value)| (name.to_owned(), value.into()));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Record {
        key: Some(sale.into()),
        value: Some(event.json.into()),
        headers: headers.into(),
        timestamp: DateTime::UNIX_EPOCH + now,
    }
}

fn because(cause: &'static str) -> impl Fn(Error) -> AttemptResult {
    move |error| AttemptResult::misconfigured(cause).with_detail(None, &error.to_string())
}
