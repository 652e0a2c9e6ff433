//! The settings against bots, and for the shop's health.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;
use vez_core::limits::MAX_DELAY;
use vez_core::{BotSettings, Health, IdentitySettings, Medium, Settings, Span, Topic};

use crate::resolve::{above_zero, set};
use crate::values::{Count, Duration, WebUrl};
use crate::{Config, Invalid, Secret};

/// Minutes on a cheap phone.
const MAX_WORK: u32 = 100_000;

const MAX_PER_NETWORK: u32 = 1_000_000;

/// More often than this, the probe would itself be a load on the shop.
const FASTEST_PROBE: Span = Span(100);

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "BotSettings")]
pub(crate) struct BotSpec {
    /// A join that comes sooner than this after its challenge is delayed. Default: 2s.
    #[serde(skip_serializing_if = "Option::is_none")]
    human_time: Option<Duration>,
    /// The longest delay. Default: 60s.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_delay: Option<Duration>,
    /// What a join has to answer. Default: form, which only dates the form.
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<Challenge>,
    /// How many keys a proof of work takes to find, on average. Default: 500.
    #[serde(skip_serializing_if = "Option::is_none")]
    work: Option<Count<1, MAX_WORK>>,
    /// Past this many hasty joins or proofs of work in ten minutes, a network's cost more. Default: 20.
    #[serde(skip_serializing_if = "Option::is_none")]
    per_network: Option<Count<1, MAX_PER_NETWORK>>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Challenge {
    Form,
    ProofOfWork,
    Turnstile,
}

impl BotSpec {
    pub fn overlay(&self, bots: &mut BotSettings) -> Result<(), Invalid> {
        for (field, duration) in
            [("bots.human_time", self.human_time), ("bots.max_delay", self.max_delay)]
        {
            if duration.is_some_and(|duration| duration.0 > MAX_DELAY) {
                return Err(Invalid::new(
                    field,
                    format!("must be at most {}", Duration(MAX_DELAY)),
                ));
            }
        }
        bots.enabled = true;
        set(&mut bots.human_time, self.human_time.map(|duration| duration.0));
        set(&mut bots.max_delay, self.max_delay.map(|duration| duration.0));
        set(
            &mut bots.challenge,
            self.challenge.map(|challenge| match challenge {
                Challenge::Form => vez_core::Challenge::Form,
                Challenge::ProofOfWork => vez_core::Challenge::ProofOfWork,
                Challenge::Turnstile => vez_core::Challenge::Turnstile,
            }),
        );
        set(&mut bots.work, self.work.map(|count| count.0));
        set(&mut bots.per_network, self.per_network.map(|count| count.0));
        Ok(())
    }
}

impl From<BotSettings> for BotSpec {
    fn from(bots: BotSettings) -> Self {
        Self {
            human_time: Some(Duration(bots.human_time)),
            max_delay: Some(Duration(bots.max_delay)),
            challenge: Some(match bots.challenge {
                vez_core::Challenge::Form => Challenge::Form,
                vez_core::Challenge::ProofOfWork => Challenge::ProofOfWork,
                vez_core::Challenge::Turnstile => Challenge::Turnstile,
            }),
            work: Some(Count(bots.work)),
            per_network: Some(Count(bots.per_network)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum IdentityKind {
    Cpf,
    Email,
    Account,
}

impl IdentityKind {
    pub fn settings(kinds: &[Self]) -> IdentitySettings {
        let [cpf, email, account] =
            [Self::Cpf, Self::Email, Self::Account].map(|kind| kinds.contains(&kind));
        IdentitySettings { cpf, email, account }
    }

    pub fn list(IdentitySettings { cpf, email, account }: IdentitySettings) -> Vec<Self> {
        let kinds = [(Self::Cpf, cpf), (Self::Email, email), (Self::Account, account)];
        kinds.into_iter().filter_map(|(kind, is_asked)| is_asked.then_some(kind)).collect()
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "HealthSettings", expecting = "keys such as url")]
pub(crate) struct HealthSpec {
    /// A page that answers 2xx while the shop is well.
    url: WebUrl,
    /// The time between probes. Default: 2s.
    every: Option<Duration>,
    /// An answer that takes longer is a failure. Default: 1s.
    slow_after: Option<Duration>,
}

impl HealthSpec {
    pub fn resolve(&self) -> Result<Health, Invalid> {
        let every = self.every.map_or(Span::seconds(2), |duration| duration.0);
        if every < FASTEST_PROBE {
            return Err(Invalid::new(
                "line.health.every",
                format!("must be at least {}", Duration(FASTEST_PROBE)),
            ));
        }
        let slow_after =
            above_zero("line.health.slow_after", self.slow_after)?.unwrap_or(Span::seconds(1));
        Ok(Health { url: self.url.to_string(), every, slow_after })
    }

    pub fn of(health: Health) -> Option<Self> {
        Some(Self {
            url: health.url.parse().ok()?,
            every: Some(Duration(health.every)),
            slow_after: Some(Duration(health.slow_after)),
        })
    }
}

/// A widget of Cloudflare Turnstile.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "TurnstileSettings", expecting = "site_key and secret")]
pub struct Turnstile {
    pub site_key: Secret,
    pub secret: Secret,
    /// Default: https://challenges.cloudflare.com.
    base_url: Option<WebUrl>,
}

impl Turnstile {
    /// The address of one of its files or routes.
    pub fn url(&self, name: &str) -> Url {
        let base = self
            .base_url
            .as_ref()
            .map_or("https://challenges.cloudflare.com", |url| url.0.as_str());
        let url = format!("{}/turnstile/v0/{name}", base.trim_end_matches('/'));
        Url::parse(&url).expect("a URL with more path is a URL")
    }
}

impl Config {
    /// Refuses a sale that nobody could join.
    pub(crate) fn check_defences(&self, sale: &Settings) -> Result<(), Invalid> {
        if sale.bots.asks() == Some(vez_core::Challenge::Turnstile) && self.turnstile.is_none() {
            return Err(Invalid::new(
                "bots.challenge",
                "needs `turnstile`, with its site_key and secret, at the top of the file",
            ));
        }
        let topic =
            if sale.line.enabled { Topic::PlaceUnverified } else { Topic::EntryUnconfirmed };
        let can_verify = self
            .carrying(sale, topic)
            .any(|medium| matches!(medium, Medium::Email | Medium::Webhook));
        if sale.identity.email && !can_verify {
            return Err(Invalid::new(
                "identity",
                format!(
                    "email needs an e-mail channel or a webhook that carries {}, for the link",
                    topic.name()
                ),
            ));
        }
        Ok(())
    }

    /// The kind of each channel that would carry this `topic` for the sale.
    pub(crate) fn carrying(&self, sale: &Settings, topic: Topic) -> impl Iterator<Item = Medium> {
        let carries = self.channels.iter().filter(move |(name, channel)| {
            sale.notify.as_ref().is_none_or(|names| names.contains(name))
                && channel.only.as_ref().is_none_or(|only| only.contains(&topic))
        });
        carries.map(|(_, channel)| channel.kind.medium())
    }
}
