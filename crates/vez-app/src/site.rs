//! The loaded configuration: the public URL, allowed redirects, the theme and the channels.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use url::Url;
use vez_config::{Config, Invalid, Language};

use vez_notify::Channel;
use vez_pay::Provider;

use crate::theme::Theme;
use crate::turnstile::Turnstile;
use crate::{Code, Error};

/// `return_to` is carried in the place's token, which must fit in a cookie.
const MAX_RETURN_TO_BYTES: usize = 2_000;

#[derive(Debug)]
pub struct Site {
    pub config: Config,
    pub theme: Theme,
    channels: Vec<Arc<Channel>>,
    providers: BTreeMap<String, Arc<dyn Provider>>,
    turnstile: Option<Turnstile>,
    url: Url,
    listen: SocketAddr,
}

impl Site {
    /// Fails if a channel or a payment method cannot work, or a custom template cannot be parsed.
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
        let turnstile = config.turnstile.clone().map(Turnstile::new).transpose()?;
        let providers = config.payments.iter().map(|(name, method)| {
            let provider = vez_pay::provider(method)
                .map_err(|invalid| invalid.within(&format!("payments.{name}")))?;
            Ok((name.clone(), provider))
        });
        let providers = providers.collect::<Result<_, Invalid>>()?;
        Ok(Arc::new(Self { config, theme, channels, providers, turnstile, url, listen }))
    }

    /// The same server with another configuration.
    pub fn with_config(&self, config: Config) -> Result<Arc<Self>, Invalid> {
        Self::new(config, self.listen)
    }

    pub fn channels(&self) -> &[Arc<Channel>] {
        &self.channels
    }

    /// The payment method with this name.
    pub fn provider(&self, name: &str) -> Option<Arc<dyn Provider>> {
        self.providers.get(name).cloned()
    }

    pub fn described_channels(&self) -> Arc<[vez_core::Channel]> {
        let working = self.channels.iter().map(|channel| channel.described());
        working.chain(self.config.broken_channels.iter().cloned()).collect()
    }

    /// Where visitors reach Vez, with no slash at the end.
    pub fn url(&self) -> &str {
        self.url.as_str().trim_end_matches('/')
    }

    pub fn entry_url(&self, token: &str) -> String {
        format!("{}/w/{token}", self.url())
    }

    /// Whether `02/11` in an imported file is in November.
    pub(crate) fn writes_day_first(&self) -> bool {
        match self.config.country {
            Some(country) => !country.writes_month_first(),
            None => self.config.locale != Language::English,
        }
    }

    /// The path of [`Self::url`]; often empty.
    pub fn prefix(&self) -> &str {
        self.url.path().trim_end_matches('/')
    }

    pub fn is_secure(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// Can fail, because a sale may still ask for Turnstile after the configuration drops it.
    pub fn turnstile(&self) -> Result<&Turnstile, Error> {
        self.turnstile.as_ref().ok_or_else(|| {
            Error::new(
                Code::Unavailable,
                "the sale asks for Turnstile, which the server's configuration lacks",
            )
        })
    }

    /// Whether `origin` is our own or an allowed one.
    pub fn allows(&self, origin: &[u8]) -> bool {
        self.config.allowed_origins.iter().any(|allowed| allowed.as_bytes() == origin)
            || self.url.origin().ascii_serialization().as_bytes() == origin
    }

    pub fn has_host(&self, host: &str) -> bool {
        let allowed =
            self.config.allowed_origins.iter().filter_map(|origin| Url::parse(origin).ok());
        allowed.chain([self.url.clone()]).any(|url| url.host_str() == Some(host))
    }

    /// A visitor's `return_to` as a whole URL, if it stays within the allowed origins.
    pub fn return_to(&self, text: &str) -> Result<String, Invalid> {
        let refusal = |cause: &str| Invalid::new("return_to", cause);
        // URL parsers disagree about these cases, and a redirect must mean the same to all of them.
        let before_query = text.split('?').next().unwrap_or(text);
        if text.contains(char::is_control) || before_query.contains('\\') || text.starts_with("//")
        {
            return Err(refusal(
                "must not have control characters or a backslash before its query, or start with //",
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
        if !self.allows(url.origin().ascii_serialization().as_bytes()) {
            return Err(refusal("its origin is not among allowed_origins"));
        }
        if url.as_str().len() > MAX_RETURN_TO_BYTES {
            return Err(refusal(&format!("must be at most {MAX_RETURN_TO_BYTES} bytes long")));
        }
        Ok(url.into())
    }
}

/// `url` with more parameters in its query.
pub fn with_query<'a>(
    url: &str,
    pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Option<String> {
    let mut url = Url::parse(url).ok()?;
    url.query_pairs_mut().extend_pairs(pairs);
    Some(url.into())
}
