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
///
/// These are the kinds of value that its keys take:
///
/// - Colour: Such as `"#cc420c"` or `"#c40"`. It needs quotes, because `#` starts a comment.
/// - Duration: Such as `250ms`, `90s`, `10m`, `1.5h`, `1m30s` or `2d`. It has up to two decimals,
///   comes to whole milliseconds, and is at most `365d`.
/// - Hours: A day's opening hours, such as `12:00-15:00, 18:00-00:30`. A day has up to six ranges,
///   and each must end before the next begins.
/// - Image: A file in `assets`, a path on the page's host, or a URL: `logo.svg`, `/img/logo.svg` or
///   `https://loja.example/logo.svg`.
/// - Item id: Text of 1 to 64 characters, such as `azul-M` or `42`. A number is read as text.
/// - Name: 1 to 64 ASCII letters, digits, `-` and `_`, such as `tenis-2027`. Sales' ids, aliases,
///   channels and payment methods have such names.
/// - Network: An address or a block, such as `127.0.0.1`, `10.0.0.0/8` or `fd00::/8`.
/// - Origin: A scheme, a host and perhaps a port, such as `https://loja.example`. It has no path
///   and no wildcard.
/// - Price: Such as `899.90`, `"899,90"` or `1200`, and at most 100 million. A comma needs quotes.
///   It has no symbol, and no mark between thousands. In CLP, JPY and PYG it is a whole number.
/// - Rate: A count above zero, in a time from `1ms` to `1d`, such as `20/s`, `67/m`, `0.5/s` or
///   `3/10s`.
/// - Text with variables: Text in which each `${NAME}` is read from the environment. A variable
///   that is not set is an error.
/// - Time: Such as `2027-03-01 10:00`, which is read in `time_zone`, or
///   `2027-03-01T10:00:00-03:00`. A time that a clock change skips or repeats needs its offset.
/// - Time zone: An IANA name, such as `America/Sao_Paulo`.
/// - URL: It starts with `http://` or `https://`, has no user name or password, and is at most
///   2,000 bytes long.
/// - Whole number: Such as `1000`, with no quotes, point or comma.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "vez.yaml", expecting = "keys such as public_url and sales")]
pub(crate) struct FileSpec {
    /// Where visitors reach Vez. It may have a path. Default: the listen address, or the name that
    /// has HTTPS.
    public_url: Option<WebUrl>,
    /// The domain of the cookies, for when Vez has a subdomain of its own. It must be the host of
    /// `public_url`, or a parent of it. Default: this host only.
    cookie_domain: Option<Domain>,
    /// Other sites that Vez trusts in a browser, besides that of `public_url`. `return_to` may lead
    /// to them, and their scripts may call the visitors' routes (CORS).
    allowed_origins: Option<Vec<Origin>>,
    /// The proxies whose `X-Forwarded-For` header Vez believes.
    trusted_proxies: Option<Vec<Network>>,
    /// Who passes the gate without a turn, and what the gate does when a sale is down.
    gate: Option<GateSpec>,
    /// Your Cloudflare Turnstile widget, for sales whose `bots.challenge` is `turnstile`. It must
    /// be solved on the host of `public_url` or of one of `allowed_origins`.
    turnstile: Option<Turnstile>,
    /// The language for a visitor whose own language Vez does not have. Default: `pt-BR`.
    locale: Option<Language>,
    /// The shop's country, as two letters, such as `PT`. It says how Vez reads phones with no `+`
    /// and dates in imports, and where paid messages may go. Default: `BR` under `locale: pt-BR`,
    /// and otherwise none.
    #[schemars(pattern("^[A-Za-z]{2}$"))]
    country: Option<String>,
    /// The zone of the times that Vez shows, and of times written with no offset. Default:
    /// `America/Sao_Paulo`.
    time_zone: Option<Zone>,
    /// A folder of files that Vez serves: avif, css, gif, ico, jpeg, jpg, png, svg, webp and woff2.
    /// Its path is relative to the configuration file. Browsers keep each file for 10 minutes.
    assets: Option<PathBuf>,
    /// A folder of files that replace the pages' own. Its path is relative to the configuration
    /// file.
    templates: Option<PathBuf>,
    /// The ways in which Vez sends notices to people and to your shop, by name.
    channels: Option<BTreeMap<ChannelName, ChannelSpec>>,
    /// Limits on SMS and WhatsApp messages, which cost money.
    paid_messages: Option<PaidMessagesSpec>,
    /// The ways in which buyers can pay in Vez's own checkout, by name.
    payments: Option<BTreeMap<ChannelName, PaymentMethod>>,
    /// Settings that every sale starts from. It takes the same keys as a sale.
    defaults: Option<SaleSpec>,
    /// The sales, by id. A sale overrides `defaults` key by key, also within `brand`, `line`,
    /// `bots`, `checkout` and `waitlist`. Lists, `hours` and `line.health` are replaced whole.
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
