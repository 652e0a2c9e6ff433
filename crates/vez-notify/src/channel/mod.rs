//! The kinds of channel, one to a module. Each makes one attempt, and says what its reply means.

mod email;
mod fcm;
#[cfg(feature = "kafka")]
mod kafka;
#[cfg(feature = "rabbitmq")]
mod rabbitmq;
mod sms;
mod tried;
mod web_push;
mod webhook;
mod whatsapp;

use futures_util::future::BoxFuture;
use std::fmt;
use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64_URL;
use reqwest::Client;
use serde_json::Value;
use url::Url;
use vez_config::channels::{ChannelConfig, ChannelKind};
use vez_config::{Invalid, Secret};
use vez_core::limits::MAX_NOTICE_AGE;
use vez_core::{FailureKind, Medium};
use vez_dispatch::{Options, Verdict};

pub use tried::Tried;
pub use web_push::new_push_keys;
pub use webhook::new_webhook_secret;

use crate::Message;

/// For one attempt, from connecting to the reply.
const TIMEOUT: Duration = Duration::from_secs(20);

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
    Broker(Box<dyn Broker>),
}

/// Takes one sale's events in order. Those of a failed call may have arrived, from the first on.
trait Broker: Send + Sync {
    fn publish<'a>(
        &'a self,
        sale: &'a str,
        events: &'a [Published<'a>],
    ) -> BoxFuture<'a, Result<(), Tried>>;
}

#[cfg_attr(
    not(any(feature = "kafka", feature = "rabbitmq")),
    expect(dead_code, reason = "only brokers read it")
)]
struct Published<'a> {
    id: &'a str,
    topic: &'a str,
    json: &'a str,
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
            _ => Err(Invalid::new("", "this binary was built without that Cargo feature")),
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

    /// Where a trial can go when no address is given.
    pub fn own_address(&self) -> Option<String> {
        match &self.transport {
            Transport::Email(email) => Some(email.from.email.to_string()),
            _ => None,
        }
    }

    /// What a browser subscribes with, if this is a Web Push channel.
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
    pub async fn send(&self, message: &Message) -> Tried {
        let tried = match (&self.transport, message) {
            (Transport::Webhook(webhook), Message::Event { id, json, .. }) => {
                webhook.send(id, json).await
            }
            (Transport::Broker(_), _) => {
                Ok(self.publish("trial", std::slice::from_ref(message)).await)
            }
            (Transport::Email(email), Message::Letter(letter)) => email.send(letter).await,
            (Transport::Sms(sms), Message::Letter(letter)) => sms.send(letter).await,
            (Transport::WhatsApp(whatsapp), Message::Letter(letter)) => whatsapp.send(letter).await,
            (Transport::WebPush(push), Message::Letter(letter)) => push.send(letter).await,
            (Transport::Fcm(fcm), Message::Letter(letter)) => fcm.send(letter).await,
            _ => Err(Tried::rejected(
                FailureKind::Rejected,
                "the message is for another kind of channel",
            )),
        };
        tried.unwrap_or_else(|tried| tried)
    }

    /// One attempt to give a broker these events of one sale, in order.
    pub(crate) async fn publish(&self, sale: &str, messages: &[Message]) -> Tried {
        let Transport::Broker(broker) = &self.transport else {
            unreachable!("only a broker has a stream")
        };
        let events = Vec::from_iter(messages.iter().filter_map(|message| match message {
            Message::Event { id, topic, json } => Some(Published { id, topic, json }),
            Message::Letter(_) => None,
        }));
        match tokio::time::timeout(TIMEOUT, broker.publish(sale, &events)).await {
            Ok(result) => result.err().unwrap_or_else(Tried::accepted),
            Err(_) => Tried::new(
                Verdict::Unknown,
                "the broker did not answer in time; it may be full, or out of reach",
            ),
        }
    }

    /// The configured ceiling, in notices a second.
    pub(crate) fn rate(&self) -> Option<f64> {
        self.config.rate.map(|rate| f64::from(rate.count) * 1_000.0 / rate.per.0 as f64)
    }

    /// As the rules know it.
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

    /// Whether a second copy is harmless, because the receiver or the device folds it into the first.
    pub(crate) fn can_repeat(&self) -> bool {
        !matches!(self.medium(), Medium::Sms | Medium::WhatsApp)
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        // With waits of up to 30 s, 240 attempts give a shop an hour or more to mend its endpoint.
        (options.concurrency, options.first_rate, options.max_attempts) = match self.medium() {
            Medium::Webhook | Medium::Queue => (64, Some(200.0), 240),
            Medium::Email => (email::MAX_CONNECTIONS, None, 40),
            Medium::Sms | Medium::WhatsApp | Medium::WebPush | Medium::Fcm => (64, None, 20),
        };
        options.rate = self.rate();
        options.idempotent = self.can_repeat();
        // The rules say when a notice is too old, and a lane outlasts any outage.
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

/// An attempt's result, where `?` leaves early with one.
type Sending = Result<Tried, Tried>;

fn client(url: Option<&Url>) -> Result<Client, Invalid> {
    url.map_or_else(|| crate::http::client(TIMEOUT), |url| crate::http::client_for(url, TIMEOUT))
        .map_err(|error| Invalid::new("", format!("cannot set up HTTP: {error}")))
}

fn web_url(field: &str, text: &str) -> Result<Url, Invalid> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        Invalid::new(field, "must be a whole URL that starts with https:// or http://")
    })
}

/// A provider's route, under the configured `base_url` or its own. Each segment is escaped.
fn api_url(base_url: Option<&Secret>, default: &str, segments: &[&str]) -> Result<Url, Invalid> {
    let mut url = web_url("base_url", base_url.map_or(default, |url| url))?;
    url.path_segments_mut().expect("a web URL has a path").pop_if_empty().extend(segments);
    Ok(url)
}

fn form(fields: &[(&str, &str)]) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

const FORM: &str = "application/x-www-form-urlencoded";

/// A JSON Web Token, signed by `sign` under `algorithm`.
fn jwt(algorithm: &str, claims: &Value, sign: impl FnOnce(&[u8]) -> Vec<u8>) -> String {
    let header = serde_json::json!({ "typ": "JWT", "alg": algorithm });
    let signed = format!(
        "{}.{}",
        BASE64_URL.encode(header.to_string()),
        BASE64_URL.encode(claims.to_string())
    );
    format!("{signed}.{}", BASE64_URL.encode(sign(signed.as_bytes())))
}

fn first_chars(text: &str, most: usize) -> String {
    text.chars().take(most).collect()
}
