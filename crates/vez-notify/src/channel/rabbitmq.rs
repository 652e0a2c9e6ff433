//! RabbitMQ: persistent messages to a topic exchange, each confirmed before the next is sent.

use futures_util::future::BoxFuture;
use lapin::options::{
    BasicPublishOptions, ConfirmSelectOptions, ExchangeDeclareOptions, QueueBindOptions,
    QueueDeclareOptions,
};
use lapin::types::{AMQPValue, FieldTable};
use lapin::uri::AMQPUri;
use lapin::{
    BasicProperties, Channel, Confirmation, Connection, ConnectionProperties, ExchangeKind,
};
use tokio::sync::Mutex;
use vez_config::{Invalid, channels};

use super::broker::{Broker, Published};
use super::tried::AttemptResult;

/// The protocol's limit on a name.
const MAX_NAME_BYTES: usize = 255;

const PERSISTENT: u8 = 2;

pub(super) struct RabbitMq {
    uri: AMQPUri,
    exchange: String,
    queue: Option<String>,
    /// Each call takes the connection out, and puts it back only if the call succeeded.
    open: Mutex<Option<(Connection, Channel)>>,
}

impl RabbitMq {
    pub fn new(spec: &channels::RabbitMq) -> Result<Self, Invalid> {
        let mut uri: AMQPUri = spec.url.parse().map_err(|_| {
            Invalid::new("url", "must be like amqp://USER:PASSWORD@HOST:5672/VHOST, or amqps://")
        })?;
        if uri.vhost.is_empty() {
            uri.vhost.push('/');
        }
        let (exchange, queue) = (spec.exchange.as_deref().unwrap_or("vez"), spec.queue.as_deref());
        for (field, name) in [("exchange", Some(exchange)), ("queue", queue)] {
            if name.is_some_and(|name| name.len() > MAX_NAME_BYTES) {
                return Err(Invalid::new(
                    field,
                    format!("must be at most {MAX_NAME_BYTES} bytes long"),
                ));
            }
        }
        Ok(Self {
            uri,
            exchange: exchange.to_owned(),
            queue: queue.map(str::to_owned),
            open: Mutex::default(),
        })
    }

    async fn connect(&self) -> Result<(Connection, Channel), AttemptResult> {
        let properties = ConnectionProperties::default().with_connection_name("vez".into());
        let connection = Connection::connect_uri(self.uri.clone(), properties).await;
        let connection = connection.map_err(because(
            "cannot connect; check the address, the credentials and the virtual host",
        ))?;
        let channel = self.declare(&connection).await;
        Ok((connection, channel.map_err(because("cannot declare the exchange or the queue; check their kinds and the user's permissions"))?))
    }

    async fn declare(&self, connection: &Connection) -> lapin::Result<Channel> {
        let (channel, exchange) = (connection.create_channel().await?, self.exchange.as_str());
        channel.confirm_select(ConfirmSelectOptions::default()).await?;
        let durable = ExchangeDeclareOptions { durable: true, ..ExchangeDeclareOptions::default() };
        channel
            .exchange_declare(exchange.into(), ExchangeKind::Topic, durable, FieldTable::default())
            .await?;
        if let Some(queue) = self.queue.as_deref() {
            let durable = QueueDeclareOptions { durable: true, ..QueueDeclareOptions::default() };
            channel.queue_declare(queue.into(), durable, FieldTable::default()).await?;
            channel
                .queue_bind(
                    queue.into(),
                    exchange.into(),
                    "#".into(),
                    QueueBindOptions::default(),
                    FieldTable::default(),
                )
                .await?;
        }
        Ok(channel)
    }

    async fn publish_one(
        &self,
        channel: &Channel,
        sale: &str,
        event: &Published<'_>,
    ) -> lapin::Result<Confirmation> {
        let mut headers = FieldTable::default();
        headers.insert("sale".into(), AMQPValue::LongString(sale.into()));
        let properties = BasicProperties::default()
            .with_message_id(event.id.into())
            .with_type(event.topic.into())
            .with_content_type("application/json".into())
            .with_delivery_mode(PERSISTENT)
            .with_headers(headers);
        // Without `mandatory`, the broker would confirm a message that no queue takes.
        let options = BasicPublishOptions { mandatory: true, immediate: false };
        let exchange = self.exchange.as_str().into();
        let sent = channel
            .basic_publish(exchange, event.topic.into(), options, event.json.as_bytes(), properties)
            .await?;
        sent.await
    }
}

impl Broker for RabbitMq {
    /// Sends one event at a time. With several in flight, a full queue could break their order.
    fn publish<'a>(
        &'a self,
        sale: &'a str,
        events: &'a [Published<'a>],
    ) -> BoxFuture<'a, Result<Vec<usize>, AttemptResult>> {
        Box::pin(async move {
            let mut kept = self.open.lock().await;
            let open = match kept.take().filter(|(_, channel)| channel.status().connected()) {
                Some(open) => open,
                None => self.connect().await?,
            };
            let mut unrouted = Vec::new();
            for (index, event) in events.iter().enumerate() {
                let confirmed = self.publish_one(&open.1, sale, event).await;
                match confirmed.map_err(because("the connection broke"))? {
                    Confirmation::Ack(None) => {}
                    // Our own queue is bound to every type. If it is gone, a new connection makes it.
                    Confirmation::Ack(Some(_)) if self.queue.is_none() => unrouted.push(index),
                    _ => {
                        return Err(AttemptResult::misconfigured(
                            "the broker refused a message; a queue may be full or gone",
                        ));
                    }
                }
            }
            *kept = Some(open);
            Ok(unrouted)
        })
    }
}

fn because(cause: &'static str) -> impl Fn(lapin::Error) -> AttemptResult {
    move |error| AttemptResult::misconfigured(cause).with_detail(None, &error.to_string())
}
