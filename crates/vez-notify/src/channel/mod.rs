//! The kinds of channel, one to a module. Each makes one attempt, and says what its reply means.

mod broker;
mod email;
mod fcm;
#[cfg(feature = "kafka")]
mod kafka;
mod provider;
#[cfg(feature = "rabbitmq")]
mod rabbitmq;
mod sms;
mod smtp_replies;
mod tried;
mod web_push;
mod webhook;
mod whatsapp;

use std::fmt;
use std::time::Duration;

use broker::{Broker, Published};
use provider::TIMEOUT;
pub use tried::AttemptResult;
use vez_config::channels::{ChannelConfig, ChannelKind};
use vez_config::{Invalid, PaidMessages};
use vez_core::limits::MAX_NOTICE_AGE;
use vez_core::{FailureKind, Medium};
use vez_dispatch::{Options, Verdict};
pub use web_push::new_push_keys;
pub use webhook::new_webhook_secret;

use crate::Message;

/// A configured channel, checked and ready to send.
pub struct Channel {
    name: String,
    config: ChannelConfig,
    transport: Transport,
}

enum Transport {
    Webhook(webhook::Webhook),
    Email(email::Email),
    Sms(sms::Sms),
    WhatsApp(whatsapp::WhatsApp),
    WebPush(web_push::WebPush),
    Fcm(fcm::Fcm),
    #[cfg_attr(
        not(any(feature = "kafka", feature = "rabbitmq")),
        expect(dead_code, reason = "only brokers make it")
    )]
    Broker(Box<dyn Broker>),
}

impl Channel {
    /// Fails on an address or a key that cannot work. Nothing is contacted.
    pub fn new(name: &str, config: &ChannelConfig) -> Result<Self, Invalid> {
        let transport = match &config.kind {
            ChannelKind::Webhook(spec) => webhook::Webhook::new(spec).map(Transport::Webhook),
            ChannelKind::Email(spec) => email::Email::new(spec).map(Transport::Email),
            ChannelKind::Sms(spec) => sms::Sms::new(spec).map(Transport::Sms),
            ChannelKind::WhatsApp(spec) => whatsapp::WhatsApp::new(spec).map(Transport::WhatsApp),
            ChannelKind::WebPush(spec) => web_push::WebPush::new(spec).map(Transport::WebPush),
            ChannelKind::Fcm(spec, account) => fcm::Fcm::new(spec, account).map(Transport::Fcm),
            #[cfg(feature = "rabbitmq")]
            ChannelKind::RabbitMq(spec) => {
                rabbitmq::RabbitMq::new(spec).map(|it| Transport::Broker(Box::new(it)))
            }
            #[cfg(feature = "kafka")]
            ChannelKind::Kafka(spec) => {
                kafka::Kafka::new(spec).map(|it| Transport::Broker(Box::new(it)))
            }
            #[cfg(not(all(feature = "kafka", feature = "rabbitmq")))]
            kind => Err(Invalid::new(
                "",
                format!(
                    "this binary was built without it; use a packaged one, or build with `cargo build --release --features {}`",
                    kind.key()
                ),
            )),
        };
        let transport = transport
            .map_err(|invalid| invalid.within(&format!("channels.{name}.{}", config.kind.key())))?;
        Ok(Self { name: name.to_owned(), config: config.clone(), transport })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn medium(&self) -> Medium {
        self.config.kind.medium()
    }

    /// Where a test message goes when no address is given.
    pub fn own_address(&self) -> Option<String> {
        match &self.transport {
            Transport::Email(email) => Some(email.from.email.to_string()),
            _ => None,
        }
    }

    /// The public key that a browser subscribes with, if this is a Web Push channel.
    pub fn push_key(&self) -> Option<&str> {
        match &self.transport {
            Transport::WebPush(push) => Some(&push.public_key),
            _ => None,
        }
    }

    /// Whether this is a Web Push channel that would send to `endpoint`.
    pub fn takes_endpoint(&self, endpoint: &str) -> bool {
        matches!(&self.transport, Transport::WebPush(push) if push.allowed(endpoint).is_some())
    }

    /// One attempt, with no pacing.
    pub async fn send(&self, message: &Message) -> AttemptResult {
        let tried = match (&self.transport, message) {
            (Transport::Webhook(webhook), Message::Event { id, json, .. }) => {
                webhook.send(id, json).await
            }
            (Transport::Broker(_), _) => {
                self.publish("trial", std::slice::from_ref(message)).await.map(|unrouted| {
                    if unrouted.is_empty() {
                        AttemptResult::accepted()
                    } else {
                        AttemptResult::misconfigured("no queue is bound for this type of event")
                    }
                })
            }
            (Transport::Email(email), Message::Letter(letter)) => email.send(letter).await,
            (Transport::Sms(sms), Message::Letter(letter)) => sms.send(letter).await,
            (Transport::WhatsApp(whatsapp), Message::Letter(letter)) => whatsapp.send(letter).await,
            (Transport::WebPush(push), Message::Letter(letter)) => push.send(letter).await,
            (Transport::Fcm(fcm), Message::Letter(letter)) => fcm.send(letter).await,
            _ => Err(AttemptResult::rejected(
                FailureKind::Rejected,
                "the message is for another kind of channel",
            )),
        };
        tried.unwrap_or_else(|tried| tried)
    }

    /// One attempt to give a broker these events of one sale, in order. Returns the indexes of
    /// those that the broker had no queue for.
    pub(crate) async fn publish(
        &self,
        sale: &str,
        messages: &[Message],
    ) -> Result<Vec<usize>, AttemptResult> {
        let Transport::Broker(broker) = &self.transport else {
            unreachable!("only a broker has a stream")
        };
        let events = Vec::from_iter(messages.iter().filter_map(|message| match message {
            Message::Event { id, topic, json } => Some(Published { id, topic, json }),
            Message::Letter(_) => None,
        }));
        match tokio::time::timeout(TIMEOUT, broker.publish(sale, &events)).await {
            Ok(result) => result,
            Err(_) => Err(AttemptResult::new(
                Verdict::Unknown,
                "the broker did not answer in time; it may be full, or out of reach",
            )),
        }
    }

    /// The configured ceiling, in notices a second.
    pub(crate) fn rate(&self) -> Option<f64> {
        self.config.rate.map(|rate| f64::from(rate.count) * 1_000.0 / rate.per.0 as f64)
    }

    /// The limits of a channel whose messages cost money.
    pub(crate) fn paid(&self) -> Option<&PaidMessages> {
        self.config.paid.as_ref()
    }

    /// The channel as `vez-core` sees it.
    pub fn described(&self) -> vez_core::Channel {
        vez_core::Channel {
            name: self.name.clone(),
            medium: self.medium(),
            only: self.config.only.clone(),
        }
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.name == other.name && self.config == other.config
    }

    /// Whether a second copy is harmless, because the receiver or the device merges the two.
    pub(crate) fn can_repeat(&self) -> bool {
        !matches!(self.medium(), Medium::Sms | Medium::WhatsApp)
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        // With waits of up to 30 s, 240 attempts give a shop an hour or more to fix its endpoint.
        (options.concurrency, options.first_rate, options.max_attempts) = match self.medium() {
            Medium::Webhook | Medium::Queue => (64, Some(200.0), 240),
            Medium::Email => (email::MAX_CONNECTIONS, None, 40),
            Medium::Sms | Medium::WhatsApp | Medium::WebPush | Medium::Fcm => (64, None, 20),
        };
        options.rate = self.rate();
        options.idempotent = self.can_repeat();
        // The rules decide when a notice is too old. A worker never gives up during an outage.
        (options.deadline, options.give_up_after) =
            (Duration::from_millis(MAX_NOTICE_AGE.0), Duration::MAX);
        options
    }
}

impl fmt::Debug for Channel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Channel").field("name", &self.name).finish_non_exhaustive()
    }
}
