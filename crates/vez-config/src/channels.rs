//! The channels that carry notices. The comments here become the JSON Schema.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use vez_core::{AdmitRate, Medium, Rate, Topic};

use crate::folders::read_file;
use crate::values::{Pace, Secret, TopicName};
use crate::{Invalid, PaidMessages};

/// Every event of every sale is checked against each channel.
pub(crate) const MAX_CHANNELS: usize = 32;

/// One way of sending notices.
#[derive(Clone, Debug, PartialEq)]
pub struct ChannelConfig {
    pub kind: ChannelKind,
    /// The maximum rate. Without it, only the receiver's replies set the pace.
    pub rate: Option<Rate>,
    pub only: Option<Vec<Topic>>,
    /// Only for a channel whose messages cost money.
    pub paid: Option<PaidMessages>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ChannelKind {
    Webhook(Webhook),
    Email(Email),
    Sms(Sms),
    WhatsApp(WhatsApp),
    WebPush(WebPush),
    /// The `Secret` is the content of the service account's file.
    Fcm(Fcm, Secret),
    RabbitMq(RabbitMq),
    Kafka(Kafka),
}

impl ChannelKind {
    pub fn medium(&self) -> Medium {
        match self {
            Self::Webhook(_) => Medium::Webhook,
            Self::Email(_) => Medium::Email,
            Self::Sms(_) => Medium::Sms,
            Self::WhatsApp(_) => Medium::WhatsApp,
            Self::WebPush(_) => Medium::WebPush,
            Self::Fcm(..) => Medium::Fcm,
            Self::RabbitMq(_) | Self::Kafka(_) => Medium::Queue,
        }
    }

    /// The key for this kind of channel in the configuration file.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Webhook(_) => "webhook",
            Self::Email(_) => "email",
            Self::Sms(_) => "sms",
            Self::WhatsApp(_) => "whatsapp",
            Self::WebPush(_) => "web_push",
            Self::Fcm(..) => "fcm",
            Self::RabbitMq(_) => "rabbitmq",
            Self::Kafka(_) => "kafka",
        }
    }
}

/// A channel has exactly one key that names its kind. It may also have `rate` and `only`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Channel", expecting = "a channel, such as { email: … }")]
pub(crate) struct ChannelSpec {
    webhook: Option<Webhook>,
    email: Option<Email>,
    sms: Option<Sms>,
    whatsapp: Option<WhatsApp>,
    web_push: Option<WebPush>,
    fcm: Option<Fcm>,
    rabbitmq: Option<RabbitMq>,
    kafka: Option<Kafka>,
    /// The most that the receiver allows, such as `14/s`. Below that, and with `auto`, the pace
    /// follows the receiver's replies, except on a broker. Default: `auto`.
    rate: Option<Pace>,
    /// The types of notice to send. Default: all that suit the channel.
    only: Option<Vec<TopicName>>,
}

/// Requests to your own server, signed as Standard Webhooks describes.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "ChannelWebhook", expecting = "url and secret")]
pub struct Webhook {
    /// Where Vez posts each notice.
    pub url: Secret,
    /// The secret that signs each request: `whsec_` and at least 16 bytes in base64.
    /// `vez channel keys` makes one.
    pub secret: Secret,
    /// The old secret, while you change to a new one. Each request then has both signatures.
    pub previous_secret: Option<Secret>,
}

/// E-mail over SMTP.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "ChannelEmail", expecting = "url and from")]
pub struct Email {
    /// The mail server. `smtps://HOST` uses TLS, on port 465. `smtp://HOST` requires STARTTLS, on
    /// port 587, unless the host is this machine: then it is plain, on port 25. Add `:PORT` for
    /// another port, and `?tls=required` or `?tls=none` to choose STARTTLS or plain for any host.
    pub url: Secret,
    /// The sender, such as `Loja <fila@loja.example>`.
    pub from: Secret,
    /// The address that replies go to.
    pub reply_to: Option<Secret>,
    /// The user name at the mail server. Default: the one in `url`.
    pub username: Option<Secret>,
    /// The password at the mail server. Default: the one in `url`.
    pub password: Option<Secret>,
}

/// SMS through Twilio.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "ChannelSms", expecting = "account_sid, auth_token and from")]
pub struct Sms {
    /// Your Twilio account's SID.
    pub account_sid: Secret,
    /// That account's token.
    pub auth_token: Secret,
    /// The sender: a number, a sender id, or a Messaging Service's SID.
    pub from: Secret,
    /// Whether to keep accents. One accent can cut a segment from 160 characters to 70. Default:
    /// `false`.
    pub accents: Option<bool>,
    /// The address of the API. Default: `https://api.twilio.com`.
    pub base_url: Option<Secret>,
}

/// Template messages through the WhatsApp Cloud API.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    rename = "ChannelWhatsApp",
    expecting = "phone_number_id, access_token and templates"
)]
pub struct WhatsApp {
    /// Meta's id for the phone number that sends.
    pub phone_number_id: Secret,
    /// A token that may send from that number.
    pub access_token: Secret,
    /// The templates that Meta has approved, by type of notice, such as `offer.made`. A type
    /// without a template is not sent.
    pub templates: BTreeMap<TopicName, Template>,
    /// Meta's codes for the languages that the templates have. The first is the fallback. Default:
    /// `[pt_BR]`.
    pub languages: Option<Vec<String>>,
    /// The address of the API. Default: `https://graph.facebook.com`.
    pub base_url: Option<Secret>,
    /// The version of the API. Default: `v25.0`.
    pub version: Option<Secret>,
}

/// A template that Meta has approved.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "ChannelTemplate", expecting = "name and parameters")]
pub struct Template {
    /// The template's name at Meta.
    pub name: String,
    /// What fills `{{1}}`, `{{2}}` and so on in its body. For a party, `minutes` is the time to
    /// show up, and `quantity` is its size. Default: nothing.
    pub parameters: Option<Vec<Parameter>>,
    /// Whether its first button leads to `public_url` plus `/w/{{1}}`. Default: `false`.
    pub button: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", rename = "ChannelParameter")]
pub enum Parameter {
    Shop,
    Sale,
    Item,
    Quantity,
    Position,
    Deadline,
    Minutes,
    Url,
}

/// Push messages to browsers. `vez channel keys` makes the keys.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    rename = "ChannelWebPush",
    expecting = "public_key, private_key and subject"
)]
pub struct WebPush {
    /// The public key of the pair. New keys make the existing subscriptions useless.
    pub public_key: Secret,
    /// The private key of the pair.
    pub private_key: Secret,
    /// How a push service can reach you: a `mailto:` or `https:` address.
    pub subject: Secret,
    /// The origins of push services to allow besides those of Chrome, Firefox, Safari and Edge.
    pub extra_origins: Option<Vec<Secret>>,
}

/// Push messages to the shop's app, through Firebase Cloud Messaging.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "ChannelFcm", expecting = "service_account")]
pub struct Fcm {
    /// The path of a service account's key, relative to the configuration file. It can also be that
    /// file's JSON on one line, which is the only form that the API takes.
    pub service_account: Secret,
    /// The address of the API. Default: `https://fcm.googleapis.com`.
    pub base_url: Option<Secret>,
}

/// Events for RabbitMQ, in order. The routing key is the event's type. Vez must be built with the
/// Cargo feature `rabbitmq`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "ChannelRabbitMq", expecting = "url")]
pub struct RabbitMq {
    /// `amqp://USER:PASSWORD@HOST:5672/VHOST`, or `amqps://` for TLS. Leave out `VHOST` for the
    /// default one.
    pub url: Secret,
    /// Vez declares this as a durable topic exchange. Default: `vez`.
    pub exchange: Option<Secret>,
    /// A durable queue that Vez declares and binds to every type. For a queue with arguments, leave
    /// this out and bind your own.
    pub queue: Option<Secret>,
}

/// Events for Kafka, in order, on one partition for each sale. Vez must be built with the Cargo
/// feature `kafka`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "ChannelKafka", expecting = "brokers and topic")]
pub struct Kafka {
    /// The brokers, each as `HOST:PORT`.
    pub brokers: Vec<Secret>,
    /// The topic. It must exist.
    pub topic: Secret,
    /// Whether to use TLS. Certificates are checked against the system's roots. Default: `false`.
    pub tls: Option<bool>,
    /// How Vez signs in to the brokers.
    pub sasl: Option<Sasl>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    rename = "ChannelSasl",
    expecting = "mechanism, username and password"
)]
pub struct Sasl {
    /// The SASL mechanism.
    pub mechanism: Mechanism,
    /// The user name.
    pub username: Secret,
    /// The password.
    pub password: Secret,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename = "ChannelMechanism")]
pub enum Mechanism {
    #[serde(rename = "plain")]
    Plain,
    #[serde(rename = "scram-sha-256")]
    ScramSha256,
    #[serde(rename = "scram-sha-512")]
    ScramSha512,
}

impl ChannelSpec {
    pub fn names_a_file(&self) -> bool {
        self.fcm.as_ref().is_some_and(|fcm| !fcm.service_account.starts_with('{'))
    }

    pub fn resolve(self, folder: &Path, paid: &PaidMessages) -> Result<ChannelConfig, Invalid> {
        let kinds = [
            self.webhook.map(ChannelKind::Webhook),
            self.email.map(ChannelKind::Email),
            self.sms.map(ChannelKind::Sms),
            self.whatsapp.map(ChannelKind::WhatsApp),
            self.web_push.map(ChannelKind::WebPush),
            self.fcm.map(|fcm| with_account(fcm, folder)).transpose()?,
            self.rabbitmq.map(ChannelKind::RabbitMq),
            self.kafka.map(ChannelKind::Kafka),
        ];
        let Ok([kind]) = <[_; 1]>::try_from(Vec::from_iter(kinds.into_iter().flatten())) else {
            return Err(Invalid::new(
                "",
                "needs exactly one of webhook, email, sms, whatsapp, web_push, fcm, rabbitmq and kafka",
            ));
        };
        let mut only: Option<Vec<Topic>> =
            self.only.map(|names| names.into_iter().map(|name| name.0).collect());
        if !kind.medium().takes_events() {
            require_personal("only", only.iter().flatten())?;
        }
        let orders_go_there = kind.medium().takes_events() || kind.medium() == Medium::Email;
        if let Some(topic) =
            only.iter().flatten().find(|topic| topic.is_about_an_order() && !orders_go_there)
        {
            return Err(Invalid::new(
                "only",
                format!("{} goes only by e-mail, webhooks and brokers", topic.name()),
            ));
        }
        if let ChannelKind::WhatsApp(whatsapp) = &kind {
            let topics: Vec<Topic> = whatsapp.templates.keys().map(|name| name.0).collect();
            require_personal("whatsapp.templates", &topics)?;
            if topics.is_empty() {
                return Err(Invalid::new(
                    "whatsapp.templates",
                    "needs at least one, such as for offer.made",
                ));
            }
            only = Some(
                topics
                    .into_iter()
                    .filter(|topic| only.as_ref().is_none_or(|only| only.contains(topic)))
                    .collect(),
            );
        }
        let rate = match self.rate {
            Some(Pace(AdmitRate::Fixed(rate))) => Some(rate),
            Some(Pace(AdmitRate::Auto)) | None => None,
        };
        let paid = kind.medium().is_paid().then(|| paid.clone());
        Ok(ChannelConfig { kind, rate, only, paid })
    }
}

fn require_personal<'a>(
    field: &str,
    topics: impl IntoIterator<Item = &'a Topic>,
) -> Result<(), Invalid> {
    match topics.into_iter().find(|topic| !topic.is_personal()) {
        Some(topic) => {
            Err(Invalid::new(field, format!("{} goes only to webhooks and brokers", topic.name())))
        }
        None => Ok(()),
    }
}

fn with_account(fcm: Fcm, folder: &Path) -> Result<ChannelKind, Invalid> {
    if fcm.service_account.starts_with('{') {
        return Ok(ChannelKind::Fcm(fcm.clone(), fcm.service_account));
    }
    let file = folder.join(PathBuf::from(&*fcm.service_account));
    let bytes = read_file(&file).map_err(|cause| {
        Invalid::new("fcm.service_account", format!("cannot read the file: {cause}"))
    })?;
    Ok(ChannelKind::Fcm(fcm, Secret(String::from_utf8_lossy(&bytes).into_owned())))
}
