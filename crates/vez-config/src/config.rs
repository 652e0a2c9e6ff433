//! The configuration file, checked and with its folders read.

use crate::gate::networks;
use ipnet::IpNet;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use url::Url;
use vez_core::Settings;

use crate::channels::{ChannelConfig, MAX_CHANNELS};
use crate::folders::{read_file, read_folder};
use crate::spec::FileSpec;
use crate::{ConfigError, Gate, Invalid, Language, Turnstile, yaml};

/// The kinds of file that are taken from `assets`. Only these, so that naming the wrong folder
/// cannot publish a database or a key.
const ASSET_TYPES: [(&str, &str); 10] = [
    ("avif", "image/avif"),
    ("css", "text/css; charset=utf-8"),
    ("gif", "image/gif"),
    ("ico", "image/x-icon"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("webp", "image/webp"),
    ("woff2", "font/woff2"),
];

/// A file's media type and content.
type Asset = (&'static str, Arc<[u8]>);

#[derive(Clone, Debug)]
pub struct Config {
    pub public_url: Option<Url>,
    pub cookie_domain: Option<String>,
    pub allowed_origins: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    pub gate: Gate,
    pub turnstile: Option<Turnstile>,
    pub locale: Language,
    pub channels: BTreeMap<String, ChannelConfig>,
    /// The files that Vez serves for the shop, by name.
    pub assets: BTreeMap<String, Asset>,
    /// The files that replace the pages' own, by name.
    pub templates: BTreeMap<String, String>,
    pub sales: BTreeMap<String, Settings>,
    pub(crate) defaults: Settings,
}

impl Config {
    pub fn load(file: &Path) -> Result<Self, ConfigError> {
        let error = |(at, invalid)| ConfigError { file: file.to_owned(), at, invalid };
        let bytes = read_file(file)
            .map_err(|cause| error((None, Invalid::new("", format!("cannot read it: {cause}")))))?;
        Self::parse(&yaml::decode(&bytes).map_err(error)?, file)
    }

    /// Reads `text` as the content of `file`, beside which it finds the folders that it names.
    pub fn parse(text: &str, file: &Path) -> Result<Self, ConfigError> {
        let error = |(at, invalid)| ConfigError { file: file.to_owned(), at, invalid };
        let spec = yaml::parse(text).map_err(error)?;
        Self::from_spec(spec, file.parent().unwrap_or(file))
            .map_err(|invalid| error((yaml::locate(text, &invalid.field), invalid)))
    }

    fn from_spec(spec: FileSpec, folder: &Path) -> Result<Self, Invalid> {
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
            locale: spec.locale.unwrap_or_default(),
            channels: BTreeMap::new(),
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
        };
        config.check_address()?;
        for (name, channel) in spec.channels.into_iter().flatten() {
            let channel = channel
                .resolve(folder)
                .map_err(|invalid| invalid.within(&format!("channels.{name}")))?;
            config.channels.insert(name.0, channel);
        }
        if config.channels.len() > MAX_CHANNELS {
            return Err(Invalid::new("channels", format!("there can be at most {MAX_CHANNELS}")));
        }
        let time_zone =
            spec.time_zone.map_or_else(|| "America/Sao_Paulo".to_owned(), |zone| zone.to_string());
        let mut defaults = Settings { time_zone, ..Settings::default() };
        config
            .overlay(&mut defaults, &spec.defaults.unwrap_or_default())
            .map_err(|invalid| invalid.within("defaults"))?;
        config.defaults = defaults;
        for (id, sale) in spec.sales.into_iter().flatten() {
            let settings = config
                .resolve(&id.0, &sale.unwrap_or_default())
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

    fn check_address(&self) -> Result<(), Invalid> {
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

/// What an empty file gives.
impl Default for Config {
    fn default() -> Self {
        Self::from_spec(FileSpec::default(), Path::new("")).expect("the defaults are valid")
    }
}

fn read_assets(folder: &Path) -> Result<BTreeMap<String, Asset>, Invalid> {
    let media_type = |name: &str| {
        let (_, extension) = name.rsplit_once('.')?;
        ASSET_TYPES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(extension))
            .map(|&(_, media_type)| media_type)
    };
    let files = read_folder(folder, |name| media_type(name).is_some())
        .map_err(|cause| Invalid::new("assets", cause))?;
    Ok(files
        .into_iter()
        .filter_map(|(name, bytes)| {
            media_type(&name).map(|media_type| (name, (media_type, bytes.into())))
        })
        .collect())
}

fn read_templates(folder: &Path) -> Result<BTreeMap<String, String>, Invalid> {
    let is_template = |name: &str| {
        [".html", ".ftl", ".css", ".js", ".svg"].iter().any(|ending| name.ends_with(ending))
    };
    let files =
        read_folder(folder, is_template).map_err(|cause| Invalid::new("templates", cause))?;
    let decode = |(name, bytes): (String, Vec<u8>)| match yaml::decode(&bytes) {
        Ok(text) => Ok((name, text)),
        Err((_, invalid)) => Err(Invalid::new("templates", format!("{name}: {invalid}"))),
    };
    files.into_iter().map(decode).collect()
}
