//! What Kafka and RabbitMQ have in common.

use futures_util::future::BoxFuture;

use super::tried::AttemptResult;

/// Publishes one sale's events in order. After a failed call, the first ones may have arrived.
pub(super) trait Broker: Send + Sync {
    /// Returns the indexes of the events that the broker had no queue for.
    fn publish<'a>(
        &'a self,
        sale: &'a str,
        events: &'a [Published<'a>],
    ) -> BoxFuture<'a, Result<Vec<usize>, AttemptResult>>;
}

#[cfg_attr(
    not(any(feature = "kafka", feature = "rabbitmq")),
    expect(dead_code, reason = "only brokers read it")
)]
pub(super) struct Published<'a> {
    pub id: &'a str,
    pub topic: &'a str,
    pub json: &'a str,
}
