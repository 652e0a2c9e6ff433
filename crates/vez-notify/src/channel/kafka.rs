//! Kafka: each sale's events on one partition, confirmed by all replicas that are in sync.

use std::time::Duration;

use futures_util::future::BoxFuture;
use krafka::auth::{AuthConfig, TlsConfig};
use krafka::producer::{Acks, Producer};
use krafka::{KrafkaError, Record};
use ring::digest::{SHA256, digest};
use tokio::sync::Mutex;
use vez_config::Invalid;
use vez_config::channels::{self, Mechanism};

use super::broker::{Broker, Published};
use super::tried::AttemptResult;

/// How long the client tries to connect or to find the topic, before it reports the error.
const CONNECT_WITHIN: Duration = Duration::from_secs(3);
/// How long the client tries to deliver one batch, with the waits that a throttle asks for.
const DELIVER_WITHIN: Duration = Duration::from_secs(15);
/// Well under the megabyte that a broker takes at once by default.
const MAX_BYTES_AT_ONCE: usize = 256 * 1024;

pub(super) struct Kafka {
    spec: channels::Kafka,
    /// Each call takes the connection out, and puts it back only if the call succeeded.
    open: Mutex<Option<Open>>,
}

struct Open {
    producer: Producer,
    partitions: Vec<i32>,
}

impl Kafka {
    pub fn new(spec: &channels::Kafka) -> Result<Self, Invalid> {
        let has_port = |broker: &str| {
            broker.rsplit_once(':').is_some_and(|(host, port)| {
                !host.contains(['/', ',']) && port.parse::<u16>().is_ok()
            })
        };
        if spec.brokers.is_empty() || !spec.brokers.iter().all(|broker| has_port(broker)) {
            return Err(Invalid::new("brokers", "must list at least one, each as HOST:PORT"));
        }
        Ok(Self { spec: spec.clone(), open: Mutex::default() })
    }

    fn security(&self) -> AuthConfig {
        let security = self.spec.sasl.as_ref().map_or_else(AuthConfig::plaintext, |sasl| {
            let (username, password) = (&*sasl.username, &*sasl.password);
            match sasl.mechanism {
                Mechanism::Plain => AuthConfig::sasl_plain(username, password),
                Mechanism::ScramSha256 => AuthConfig::sasl_scram_sha256(username, password),
                Mechanism::ScramSha512 => AuthConfig::sasl_scram_sha512(username, password),
            }
        });
        if self.spec.tls == Some(true) {
            security.with_tls(TlsConfig::new().with_native_roots())
        } else {
            security
        }
    }

    async fn connect(&self) -> Result<Open, AttemptResult> {
        let brokers = Vec::from_iter(self.spec.brokers.iter().map(|broker| &**broker)).join(",");
        let cannot_connect = because("cannot connect; check the brokers, tls and sasl");
        let client = krafka::Kafka::builder(brokers)
            .client_id("vez")
            .security(self.security())
            .connect_timeout(CONNECT_WITHIN)
            .request_timeout(DELIVER_WITHIN / 2)
            .allow_auto_create_topics(false)
            .connect();
        // The producer is idempotent, so its own retries store no second copy.
        let producer = (client.await.map_err(&cannot_connect)?.producer())
            .acks(Acks::All)
            .idempotent(true)
            .batch_size(2 * MAX_BYTES_AT_ONCE)
            .max_block(CONNECT_WITHIN)
            .delivery_timeout(DELIVER_WITHIN)
            .metrics_push(false)
            .build();
        let producer = producer.await.map_err(cannot_connect)?;
        let no_topic = "there is no such topic, or this user may not see it";
        let partitions =
            producer.partitions_for(&self.spec.topic).await.map_err(because(no_topic))?;
        let partitions = Vec::from_iter(partitions.iter().map(|info| info.partition));
        if partitions.is_empty() {
            return Err(AttemptResult::misconfigured(no_topic));
        }
        Ok(Open { producer, partitions })
    }

    async fn produce(
        &self,
        open: &Open,
        sale: &str,
        events: &[Published<'_>],
    ) -> Result<(), KrafkaError> {
        let hash = u32::from_be_bytes(
            *digest(&SHA256, sale.as_bytes()).as_ref().first_chunk().expect("it has 32 bytes"),
        );
        let partition = open.partitions[hash as usize % open.partitions.len()];
        let largest = events.iter().map(|event| event.json.len()).max().unwrap_or(1);
        for events in events.chunks((MAX_BYTES_AT_ONCE / largest).max(1)) {
            let mut deliveries = Vec::new();
            for event in events {
                let record = Record::new(&*self.spec.topic, event.json.to_owned())
                    .partition(partition)
                    .key(sale.to_owned())
                    .header("id", event.id.to_owned())
                    .header("type", event.topic.to_owned());
                deliveries.push(open.producer.enqueue(record).await?);
            }
            for delivery in deliveries {
                let _stored = delivery.await?;
            }
        }
        Ok(())
    }
}

impl Broker for Kafka {
    fn publish<'a>(
        &'a self,
        sale: &'a str,
        events: &'a [Published<'a>],
    ) -> BoxFuture<'a, Result<Vec<usize>, AttemptResult>> {
        Box::pin(async move {
            let mut kept = self.open.lock().await;
            let open = match kept.take() {
                Some(open) => open,
                None => self.connect().await?,
            };
            self.produce(&open, sale, events)
                .await
                .map_err(because("the broker did not take the events"))?;
            *kept = Some(open);
            Ok(Vec::new())
        })
    }
}

fn because(cause: &'static str) -> impl Fn(KrafkaError) -> AttemptResult {
    move |error| AttemptResult::misconfigured(cause).with_detail(None, &error.to_string())
}
