//! The configuration as the HTTP layer uses it: its own address, where it may redirect, its pages
//! and its channels.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use url::Url;
use vez_config::{Config, Invalid, Language};
use vez_contact::Country;
use vez_notify::Channel;

use crate::pages::Theme;

/// It travels in the place's token, which has to fit a cookie.
const MAX_RETURN_TO_BYTES: usize = 2_000;

#[derive(Debug)]
pub struct Site {
    pub(crate) config: Config,
    pub(crate) theme: Theme,
    channels: Vec<Arc<Channel>>,
    url: Url,
}

impl Site {
    /// Fails if a channel cannot work, or a template that the configuration replaces is broken.
    pub fn new(config: Config, mut listen: SocketAddr) -> Result<Arc<Self>, Invalid> {
        if listen.ip().is_unspecified() {
            listen.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let listen = SocketAddr::new(listen.ip(), listen.port());
        let url = config.public_url.clone().unwrap_or_else(|| {
            Url::parse(&format!("http://{listen}")).expect("an address makes a URL")
        });
        let theme = Theme::new(&config.templates, url.path().trim_end_matches('/'))?;
        let channels = config
            .channels
            .iter()
            .map(|(name, channel)| Channel::new(name, channel).map(Arc::new))
            .collect::<Result<_, _>>()?;
        let site = Arc::new(Self { config, theme, channels, url });
        crate::pages::try_every_scene(&site)?;
        Ok(site)
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn channels(&self) -> &[Arc<Channel>] {
        &self.channels
    }

    pub fn described_channels(&self) -> Arc<[vez_core::Channel]> {
        self.channels.iter().map(|channel| channel.described()).collect()
    }

    /// Where visitors reach Vez, with no slash at the end.
    pub fn url(&self) -> &str {
        self.url.as_str().trim_end_matches('/')
    }

    pub(crate) fn entry_url(&self, token: &str) -> String {
        format!("{}/w/{token}", self.url())
    }

    pub(crate) fn country(&self) -> Country {
        if self.config.locale == Language::Portuguese { Country::Brazil } else { Country::Unknown }
    }

    /// The path of [`Self::url`]; often empty.
    pub(crate) fn prefix(&self) -> &str {
        self.url.path().trim_end_matches('/')
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// A visitor's `return_to` as a whole URL, if it stays within the allowed origins.
    pub(crate) fn return_to(&self, text: &str) -> Result<String, Invalid> {
        let refusal = |cause: &str| Invalid::new("return_to", cause);
        // Parsers disagree about these, and a redirect must mean the same to all of them.
        if text.contains(|c: char| c.is_control() || c == '\\') || text.starts_with("//") {
            return Err(refusal(
                "must not have control characters or backslashes, or start with //",
            ));
        }
        let url = if text.starts_with('/') { self.url.join(text) } else { Url::parse(text) };
        let url = url.ok().filter(|url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && url.password().is_none()
        });
        let url = url
            .ok_or_else(|| refusal("must be a path, or an http or https URL with no user name"))?;
        if url.origin() != self.url.origin()
            && !self.config.allowed_origins.contains(&url.origin().ascii_serialization())
        {
            return Err(refusal("its origin is not among allowed_origins"));
        }
        if url.as_str().len() > MAX_RETURN_TO_BYTES {
            return Err(refusal(&format!("must be at most {MAX_RETURN_TO_BYTES} bytes long")));
        }
        Ok(url.into())
    }
}

/// `url` with more parameters in its query.
pub(crate) fn with_query<'a>(
    url: &str,
    pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Option<String> {
    let mut url = Url::parse(url).ok()?;
    url.query_pairs_mut().extend_pairs(pairs);
    Some(url.into())
}
