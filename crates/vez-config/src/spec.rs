//! The shape of the file and of a sale's settings. The comments here become the JSON Schema.

use crate::defences::{BotSpec, HealthSpec, IdentityKind, Turnstile};
use crate::gate::GateSpec;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::de::{self, MapAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use vez_core::limits::{MAX_ITEMS, MAX_PER_PERSON, MAX_STOCK};

use crate::channels::ChannelSpec;
use crate::values::{
    ChannelName, Color, Count, Domain, Duration, Image, ItemId, Language, Network, Origin, Pace,
    SaleId, Text, Time, WebUrl, Zone,
};
use crate::waitlist::WaitlistSpec;

/// More choosers than this for one unit would be a race rather than a line.
const MAX_CHOOSERS_PER_UNIT: u32 = 1_000;

const MAX_ACTIVE: u32 = 1_000_000_000;

/// The configuration of a Vez server.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "vez.yaml", expecting = "keys such as public_url and sales")]
pub(crate) struct FileSpec {
    /// Where visitors reach Vez. May have a path prefix. Default: the listen address.
    pub public_url: Option<WebUrl>,
    /// The domain of the cookies, when Vez has a subdomain of its own.
    pub cookie_domain: Option<Domain>,
    /// The origins that `return_to` may lead to, besides that of `public_url`, and whose scripts may
    /// call the visitors' routes.
    pub allowed_origins: Option<Vec<Origin>>,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Option<Vec<Network>>,
    /// Who passes the gate without a turn.
    pub gate: Option<GateSpec>,
    /// For sales whose `bots.challenge` is `turnstile`.
    pub turnstile: Option<Turnstile>,
    /// The fallback language, the country of phones without a code, and the order of dates in
    /// imports. Default: pt-BR.
    pub locale: Option<Language>,
    /// For times written without an offset, and times shown. Default: America/Sao_Paulo.
    pub time_zone: Option<Zone>,
    /// A folder of images and fonts that Vez serves, relative to this file.
    pub assets: Option<PathBuf>,
    /// A folder of files that replace the pages' own, relative to this file.
    pub templates: Option<PathBuf>,
    /// How people and the shop are told, by name.
    pub channels: Option<BTreeMap<ChannelName, ChannelSpec>>,
    /// Settings that every sale starts from.
    pub defaults: Option<SaleSpec>,
    /// The sales, by id.
    pub sales: Option<BTreeMap<SaleId, Option<SaleSpec>>>,
}

/// One drop or event.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    rename = "SaleSettings",
    expecting = "a sale's settings, such as title and items"
)]
pub struct SaleSpec {
    /// Default: the sale's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<Text>,
    /// A sentence or two under the title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) description: Option<Text>,
    /// The product's picture: a file in `assets`, a path on this host, or a URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) image: Option<Image>,
    /// How the pages look.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) brand: Option<BrandSpec>,
    /// Pages and the gate under this name mean the current or next sale that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) alias: Option<SaleId>,
    /// From then until `opens_at`, people may join the lobby. Default: no lobby.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) lobby_opens_at: Option<Time>,
    /// In `time_zone`, or RFC 3339. Default: open now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) opens_at: Option<Time>,
    /// In `time_zone`, or RFC 3339. Default: never.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) closes_at: Option<Time>,
    /// Where a buyer goes with `?vez_hold=ID&vez_pass=PASS`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) checkout_url: Option<WebUrl>,
    /// The most units for one buyer. Default: 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) per_person: Option<Count<1, MAX_PER_PERSON>>,
    /// What a visitor must give to join. Default: nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) identity: Option<Vec<IdentityKind>>,
    /// Where the shop signs a visitor in, for `identity: [account]`. It gets `?vez_sale=ID`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) account_url: Option<WebUrl>,
    /// Whether joining takes an invite code, or being on a list. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) invite_only: Option<bool>,
    /// What raises a bot's cost. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bots: Option<Switch<BotSpec>>,
    /// What is on sale. Without items, the sale is a plain waiting room.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = MAX_ITEMS))]
    pub(crate) items: Option<Vec<ItemSpec>>,
    /// The waiting line, or `false` for direct holds only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<Switch<LineSpec>>,
    /// How long a hold lasts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) checkout: Option<CheckoutSpec>,
    /// The waitlist, or `false` for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) waitlist: Option<Switch<WaitlistSpec>>,
    /// The channels that this sale uses, by name. Default: every channel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) notify: Option<Vec<ChannelName>>,
    /// For this sale's times, quiet hours and messages. Default: the file's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) time_zone: Option<Zone>,
    /// How long after closing the sale and its people's details are kept. Default: 90d.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retention: Option<Duration>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "BrandSettings", expecting = "keys such as name and logo")]
pub(crate) struct BrandSpec {
    /// The shop's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<Text>,
    /// Where "back to the shop" leads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<WebUrl>,
    /// A file in `assets`, a path on this host, or a URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) logo: Option<Image>,
    /// The accent, such as "#cc420c".
    #[serde(skip_serializing_if = "Option::is_none", default, deserialize_with = "color")]
    pub(crate) color: Option<Color>,
    /// The page's background, such as "#faf7f2".
    #[serde(skip_serializing_if = "Option::is_none", default, deserialize_with = "color")]
    pub(crate) background: Option<Color>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    rename = "ItemSettings",
    expecting = "an item, such as { id: 42, stock: 50 }"
)]
pub(crate) struct ItemSpec {
    /// The shop's SKU.
    pub(crate) id: ItemId,
    /// What visitors see. Default: the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<Text>,
    /// All units ever put on sale, sold ones included.
    pub(crate) stock: Count<0, MAX_STOCK>,
    /// Units of that stock that were sold before Vez. Default: 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sold: Option<Count<0, MAX_STOCK>>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "LineSettings")]
pub(crate) struct LineSpec {
    /// How the lobby becomes the line. Default: draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) order: Option<Order>,
    /// When a place sees the items: after `reveal_delay`, or at its turn. Default: delay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reveal: Option<Reveal>,
    /// How long the items stay hidden after a join. Default: 5s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reveal_delay: Option<Duration>,
    /// How fast turns are given, or `auto` to follow the checkout time. Default: 20/s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) admit_rate: Option<Pace>,
    /// The most choosers and open holds at once. Default: 200.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_active: Option<Count<1, MAX_ACTIVE>>,
    /// The most choosers without wants for each free unit. Default: 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) choosers_per_unit: Option<Count<1, MAX_CHOOSERS_PER_UNIT>>,
    /// How long a turn lasts. Default: 2m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) choose_time: Option<Duration>,
    /// After this much silence the line passes a place, which keeps its rank. Default: 3m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) away_after: Option<Duration>,
    /// After this much silence a place expires. Default: 1h.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) place_ttl: Option<Duration>,
    /// What becomes of a place whose first hold lapses unpaid. Default: front.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) on_lapse: Option<OnLapse>,
    /// In a plain waiting room, whether each request through the gate extends the turn. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) renew: Option<bool>,
    /// Slows turns while a page of the shop's is slow or failing. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) health: Option<HealthSpec>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "CheckoutSettings", expecting = "keys such as hold_time")]
pub(crate) struct CheckoutSpec {
    /// How long a hold lasts until payment starts. Default: 90s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hold_time: Option<Duration>,
    /// How much starting payment extends it, if the charge gives no expiry. Default: 10m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) payment_time: Option<Duration>,
    /// The longest that a hold may last after payment starts. Default: 35m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_payment_time: Option<Duration>,
    /// Extra time for a payment's notification, unseen by the buyer. Default: 30s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) payment_grace: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reveal {
    Delay,
    Turn,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnLapse {
    Front,
    Back,
    Leave,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    Draw,
    Arrival,
}

/// A part of a sale that can be turned off.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(crate) enum Switch<T> {
    Enabled(bool),
    Set(T),
}

impl<T> Switch<T> {
    pub fn new(enabled: bool, settings: impl Into<T>) -> Self {
        if enabled { Self::Set(settings.into()) } else { Self::Enabled(false) }
    }
}

/// By hand, since an untagged enum would hide which key inside it is wrong.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Switch<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SwitchVisitor(PhantomData))
    }
}

struct SwitchVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for SwitchVisitor<T> {
    type Value = Switch<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("false, or its settings by key")
    }

    fn visit_bool<E: de::Error>(self, enabled: bool) -> Result<Switch<T>, E> {
        Ok(Switch::Enabled(enabled))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Switch<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Switch::Set)
    }
}

/// An unquoted `#cc420c` is a comment in YAML, which leaves the key empty rather than absent.
fn color<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Color>, D::Error> {
    Option::<String>::deserialize(deserializer)?
        .unwrap_or_default()
        .parse()
        .map(Some)
        .map_err(de::Error::custom)
}
