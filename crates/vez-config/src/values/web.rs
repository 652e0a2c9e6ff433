//! Addresses, images and colours.
use std::fmt;
use std::str::FromStr;

use ipnet::IpNet;
use serde::Deserializer;
use url::Url;

/// A length that every browser and proxy accepts, with room left for a pass in the query.
const MAX_URL_BYTES: usize = 2_000;

/// An absolute `http` or `https` URL, with no credentials in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WebUrl(pub Url);

impl FromStr for WebUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("must be a whole URL that starts with https:// or http://")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("must not contain a user name or password".to_owned());
        }
        if url.as_str().len() > MAX_URL_BYTES {
            return Err(format!("must be at most {MAX_URL_BYTES} bytes long"));
        }
        Ok(Self(url))
    }
}

impl fmt::Display for WebUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A scheme, host and port, as a browser writes them.
#[derive(Clone, Debug)]
pub(crate) struct Origin(pub String);

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let WebUrl(url) = text.parse()?;
        let origin = url.origin().ascii_serialization();
        if origin.contains('*') {
            return Err("must name one origin; wildcards are not supported".to_owned());
        }
        if url.as_str() != format!("{origin}/") {
            return Err(format!("must be an origin alone, with no path: {origin}"));
        }
        Ok(Self(origin))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Domain(pub String);

impl FromStr for Domain {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_plain = |domain: &str| {
            domain.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
        };
        match url::Host::parse(text.trim_start_matches('.')) {
            Ok(url::Host::Domain(domain)) if is_plain(&domain) => Ok(Self(domain)),
            _ => Err("must be a domain alone, such as loja.example".to_owned()),
        }
    }
}

/// One address, or a block of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Network(pub IpNet);

impl FromStr for Network {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let network = text.parse().or_else(|_| text.parse::<std::net::IpAddr>().map(IpNet::from));
        network.map(Self).map_err(|_| {
            "must be an address or a block, such as 127.0.0.1, 10.0.0.0/8 or fd00::/8".to_owned()
        })
    }
}

impl fmt::Display for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A URL, a path on the pages' own host, or the name of a file in `assets`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Image(pub String);

impl Image {
    /// Whether a stored image names a file in `assets`.
    pub fn is_asset(image: &str) -> bool {
        !image.contains('/')
    }
}

impl FromStr for Image {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains("://") {
            return text.parse().map(|WebUrl(url)| Self(url.into()));
        }
        let is_path = text.starts_with('/') && !text.starts_with("//");
        let is_plain = !text.is_empty()
            && text.len() <= MAX_URL_BYTES
            && !text.contains(|c: char| c == '\\' || c.is_control());
        if !is_plain || (text.contains('/') && !is_path) {
            return Err("must be the name of a file in the assets folder, a path that starts with /, or a URL".to_owned());
        }
        Ok(Self(text.to_owned()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Color(pub [u8; 3]);

impl Color {
    /// An unquoted `#cc420c` is a comment in YAML, which leaves the key empty rather than absent.
    pub fn even_if_empty<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Color>, D::Error> {
        <Option<String> as serde::Deserialize>::deserialize(deserializer)?
            .unwrap_or_default()
            .parse()
            .map(Some)
            .map_err(serde::de::Error::custom)
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits: Option<Vec<u8>> = text
            .strip_prefix('#')
            .and_then(|hex| hex.chars().map(|c| u8::try_from(c.to_digit(16)?).ok()).collect());
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(Self([r * 17, g * 17, b * 17])),
            Some(&[r1, r2, g1, g2, b1, b2]) => Ok(Self([r1 * 16 + r2, g1 * 16 + g2, b1 * 16 + b2])),
            _ => Err(
                "must be a colour such as \"#cc420c\", in quotes: without them # starts a comment"
                    .to_owned(),
            ),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

text_value!(WebUrl, "a URL", { "x-kind": "url", "type": "string", "pattern": "^https?://", "maxLength": MAX_URL_BYTES });
text_value!(Origin, "an origin such as https://loja.example", { "x-kind": "origin", "type": "string", "pattern": "^https?://[^/]+/?$" });
text_value!(Domain, "a domain such as loja.example", { "type": "string" });
text_value!(Network, "an address or a block, such as 10.0.0.0/8", { "x-kind": "network", "type": "string" });
text_value!(Image, "a file name, path or URL", { "x-kind": "image", "type": "string", "minLength": 1, "maxLength": MAX_URL_BYTES });
text_value!(Color, "a colour such as \"#cc420c\"", { "x-kind": "colour", "type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$" });
