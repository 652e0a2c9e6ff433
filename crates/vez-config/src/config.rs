//! The configuration file, checked and with its folders read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ipnet::IpNet;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;
use vez_contact::Country;
use vez_core::Settings;

use crate::assets::{Asset, read_assets, read_templates};
use crate::channels::{ChannelConfig, ChannelSpec, MAX_CHANNELS};
use crate::folders::{decode, read_file};
use crate::gate::{GateSpec, networks};
use crate::paid_messages::{PaidMessages, PaidMessagesSpec};
use crate::payments::{MAX_METHODS, PaymentMethod};
use crate::values::{ChannelName, Domain, Network, Origin, SaleId, WebUrl, Zone};
use crate::{ConfigError, Gate, Invalid, Language, SaleSpec, Turnstile, yaml};

/// The configuration of a Vez server.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "vez.yaml", expecting = "keys such as public_url and sales")]
pub(crate) struct FileSpec {
    /// Where visitors reach Vez. May have a path prefix. Default: the listen address.
    public_url: Option<WebUrl>,
    /// The domain of the cookies, when Vez has a subdomain of its own.
    cookie_domain: Option<Domain>,
    /// The origins that `return_to` may lead to, besides that of `public_url`, and whose scripts may
    /// call the visitors' routes.
    allowed_origins: Option<Vec<Origin>>,
    /// The proxies whose `X-Forwarded-For` is believed.
    trusted_proxies: Option<Vec<Network>>,
    /// Who passes the gate without a turn.
    gate: Option<GateSpec>,
    /// For sales whose `bots.challenge` is `turnstile`.
    turnstile: Option<Turnstile>,
    /// The fallback language. Default: pt-BR.
    locale: Option<Language>,
    /// The country of phones without a code and of dates in imports, such as PT. Default: BR under
    /// `locale: pt-BR`, and otherwise none.
    #[schemars(pattern("^[A-Za-z]{2}$"))]
    country: Option<String>,
    /// For times written without an offset, and times shown. Default: America/Sao_Paulo.
    time_zone: Option<Zone>,
    /// A folder of images and fonts that Vez serves, relative to this file.
    assets: Option<PathBuf>,
    /// A folder of files that replace the pages' own, relative to this file.
    templates: Option<PathBuf>,
    /// How people and the shop are told, by name.
    channels: Option<BTreeMap<ChannelName, ChannelSpec>>,
    /// Limits on SMS and WhatsApp messages.
    paid_messages: Option<PaidMessagesSpec>,
    /// How buyers can pay in Vez's own checkout, by name.
    payments: Option<BTreeMap<ChannelName, PaymentMethod>>,
    /// Settings that every sale starts from.
    defaults: Option<SaleSpec>,
    /// The sales, by id.
    sales: Option<BTreeMap<SaleId, Option<SaleSpec>>>,
}

#[derive(Clone, Debug)]
pub struct Config {
    pub public_url: Option<Url>,
    pub cookie_domain: Option<String>,
    pub allowed_origins: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    /// Whether Vez speaks HTTPS itself, and so needs no proxy. A flag sets it, not the file.
    pub serves_https: bool,
    pub gate: Gate,
    pub turnstile: Option<Turnstile>,
    pub locale: Language,
    /// The country of phone numbers that have no country code.
    pub country: Option<Country>,
    pub channels: BTreeMap<String, ChannelConfig>,
    /// Channels from the dashboard that cannot be used now. Their notices wait until they can.
    pub broken_channels: Vec<vez_core::Channel>,
    pub paid_messages: PaidMessages,
    pub payments: BTreeMap<String, PaymentMethod>,
    /// The files that Vez serves for the shop, by name.
    pub assets: BTreeMap<String, Asset>,
    /// The files that replace the pages' own, by name.
    pub templates: BTreeMap<String, String>,
    pub sales: BTreeMap<String, Settings>,
    pub(crate) defaults: Settings,
    pub(crate) written_defaults: Option<SaleSpec>,
    pub(crate) written_sales: BTreeMap<String, Option<SaleSpec>>,
    pub(crate) written_paid_messages: PaidMessagesSpec,
    /// Those of `public_url`, `locale`, `country` and `time_zone` that the file gives.
    pub written_keys: Vec<&'static str>,
}

impl Config {
    pub fn load(file: &Path) -> Result<Self, ConfigError> {
        let error = |(at, invalid)| ConfigError { file: file.to_owned(), at, invalid };
        let bytes = read_file(file)
            .map_err(|cause| error((None, Invalid::new("", format!("cannot read it: {cause}")))))?;
        Self::parse(&decode(&bytes).map_err(error)?, file)
    }

    /// Parses `text` as the content of `file`. Folders named in it are relative to `file`.
    pub fn parse(text: &str, file: &Path) -> Result<Self, ConfigError> {
        let error = |(at, invalid)| ConfigError { file: file.to_owned(), at, invalid };
        let spec = yaml::parse(text).map_err(error)?;
        Self::from_spec(spec, file.parent().unwrap_or(file))
            .map_err(|invalid| error((yaml::locate(text, &invalid.field), invalid)))
    }

    fn from_spec(spec: FileSpec, folder: &Path) -> Result<Self, Invalid> {
        let given = [
            ("public_url", spec.public_url.is_some()),
            ("locale", spec.locale.is_some()),
            ("country", spec.country.is_some()),
            ("time_zone", spec.time_zone.is_some()),
        ];
        let paid_messages = spec.paid_messages.unwrap_or_default();
        let locale = spec.locale.unwrap_or_default();
        let country = spec.country.map(|code| code.parse::<Country>()).transpose();
        let country = country.map_err(|cause| Invalid::new("country", cause.0))?;
        let country = country.or((locale == Language::Portuguese).then_some(Country::BRAZIL));
        let mut config = Self {
            public_url: spec.public_url.map(|url| url.0),
            cookie_domain: spec.cookie_domain.map(|domain| domain.0),
            allowed_origins: spec
                .allowed_origins
                .into_iter()
                .flatten()
                .map(|origin| origin.0)
                .collect(),
            trusted_proxies: networks("trusted_proxies", spec.trusted_proxies)?,
            gate: spec
                .gate
                .unwrap_or_default()
                .resolve()
                .map_err(|invalid| invalid.within("gate"))?,
            turnstile: spec.turnstile,
            serves_https: false,
            locale,
            country,
            paid_messages: paid_messages
                .clone()
                .resolve(country)
                .map_err(|invalid| invalid.within("paid_messages"))?,
            channels: BTreeMap::new(),
            broken_channels: Vec::new(),
            payments: spec
                .payments
                .into_iter()
                .flatten()
                .map(|(name, method)| (name.0, method))
                .collect(),
            assets: spec
                .assets
                .map(|assets| read_assets(&folder.join(assets)))
                .transpose()?
                .unwrap_or_default(),
            templates: spec
                .templates
                .map(|templates| read_templates(&folder.join(templates)))
                .transpose()?
                .unwrap_or_default(),
            sales: BTreeMap::new(),
            defaults: Settings::default(),
            written_defaults: spec.defaults.clone(),
            written_sales: BTreeMap::new(),
            written_paid_messages: paid_messages,
            written_keys: given
                .into_iter()
                .filter_map(|(key, is_given)| is_given.then_some(key))
                .collect(),
        };
        config.check_address()?;
        for (name, channel) in spec.channels.into_iter().flatten() {
            let channel = channel
                .resolve(folder, &config.paid_messages)
                .map_err(|invalid| invalid.within(&format!("channels.{name}")))?;
            config.channels.insert(name.0, channel);
        }
        if config.channels.len() > MAX_CHANNELS {
            return Err(Invalid::new("channels", format!("there can be at most {MAX_CHANNELS}")));
        }
        if config.payments.len() > MAX_METHODS {
            return Err(Invalid::new("payments", format!("there can be at most {MAX_METHODS}")));
        }
        let time_zone =
            spec.time_zone.map_or_else(|| "America/Sao_Paulo".to_owned(), |zone| zone.to_string());
        config.defaults = config
            .overlay(Settings { time_zone, ..Settings::default() }, spec.defaults)
            .map_err(|invalid| invalid.within("defaults"))?;
        for (id, sale) in spec.sales.into_iter().flatten() {
            config.written_sales.insert(id.0.clone(), sale.clone());
            let settings = config
                .resolve(&id.0, sale)
                .map_err(|invalid| invalid.within(&format!("sales.{id}")))?;
            config.sales.insert(id.0, settings);
        }
        let is_taken = |sale: &Settings| {
            sale.alias.as_ref().is_some_and(|alias| config.sales.contains_key(alias))
        };
        match config.sales.iter().find(|(_, sale)| is_taken(sale)) {
            Some((id, _)) => {
                Err(Invalid::new(format!("sales.{id}.alias"), "is already the id of a sale"))
            }
            None => Ok(config),
        }
    }

    /// The settings that every sale starts from.
    pub fn defaults(&self) -> &Settings {
        &self.defaults
    }

    pub(crate) fn check_address(&self) -> Result<(), Invalid> {
        let host = self.public_url.as_ref().and_then(Url::host_str).unwrap_or_default();
        if self.public_url.as_ref().is_some_and(|url| {
            url.query().is_some() || url.fragment().is_some() || url.path().contains("//")
        }) {
            return Err(Invalid::new(
                "public_url",
                "may have a plain path, but no query or fragment",
            ));
        }
        match &self.cookie_domain {
            Some(domain) if !format!(".{host}").ends_with(&format!(".{domain}")) => {
                Err(Invalid::new(
                    "cookie_domain",
                    "browsers accept it only if the host of public_url is this domain or under it",
                ))
            }
            _ => Ok(()),
        }
    }
}

/// The configuration of an empty file.
impl Default for Config {
    fn default() -> Self {
        Self::from_spec(FileSpec::default(), Path::new("")).expect("the defaults are valid")
    }
}
