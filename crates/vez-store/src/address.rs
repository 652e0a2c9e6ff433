//! Parses a store's URL. Errors never quote the URL, since it may contain a password.

use std::path::PathBuf;

use url::Url;

use crate::StoreError;

const DEFAULT_NAMESPACE: &str = "vez";

/// PostgreSQL truncates longer names.
const MAX_NAMESPACE_BYTES: usize = 63;

pub(crate) enum Address {
    Sqlite(PathBuf),
    Postgres(Remote),
    Redis(Remote),
}

/// A database on the network.
pub(crate) struct Remote {
    /// The URL, without the parameters that [`Self::take`] has removed.
    pub url: Url,
    pub namespace: String,
    /// The certificates to trust instead of the system's, in PEM.
    pub roots: Option<Vec<u8>>,
    /// Whether the URL says `sslrootcert=system`.
    pub asks_system_roots: bool,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self, StoreError> {
        match text.split_once(':') {
            Some(("sqlite", path)) if !path.is_empty() => Ok(Self::Sqlite(path.into())),
            Some(("postgres" | "postgresql", _)) => Remote::parse(text).map(Self::Postgres),
            Some(("redis" | "rediss", _)) => Remote::parse(text).map(Self::Redis),
            _ => Err(StoreError::bad_url(
                "it must be sqlite:PATH, or begin with postgres://, redis:// or rediss://",
            )),
        }
    }
}

impl Remote {
    fn parse(text: &str) -> Result<Self, StoreError> {
        let url = Url::parse(text).map_err(|error| {
            StoreError::bad_url(format!(
                "{error}; in a password, write / ? # and @ as %2F %3F %23 and %40, and give a socket or a second host as ?host="
            ))
        })?;
        let mut remote =
            Self { url, namespace: String::new(), roots: None, asks_system_roots: false };
        remote.namespace = remote.take("namespace").unwrap_or_else(|| DEFAULT_NAMESPACE.to_owned());
        let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        if !(1..=MAX_NAMESPACE_BYTES).contains(&remote.namespace.len())
            || !remote.namespace.bytes().all(is_plain)
        {
            return Err(StoreError::bad_url(format!(
                "namespace must be 1 to {MAX_NAMESPACE_BYTES} of a-z, 0-9, _ and -"
            )));
        }
        let roots = remote.take("sslrootcert");
        remote.asks_system_roots = roots.as_deref() == Some("system");
        if let Some(path) = roots.filter(|_| !remote.asks_system_roots) {
            let unreadable =
                |error| StoreError::bad_url(format!("sslrootcert: cannot read {path}: {error}"));
            remote.roots = Some(std::fs::read(&path).map_err(unreadable)?);
        }
        Ok(remote)
    }

    /// Removes a URL parameter and returns its last value. Other parameters are not re-encoded.
    pub fn take(&mut self, name: &str) -> Option<String> {
        let value = self.url.query_pairs().filter(|(key, _)| key == name).last()?.1.into_owned();
        let others =
            self.url.query()?.split('&').filter(|pair| pair.split('=').next() != Some(name));
        let others = Vec::from_iter(others).join("&");
        self.url.set_query(Some(others.as_str()).filter(|query| !query.is_empty()));
        Some(value)
    }

    /// Returns a function that adds this database's address to an error from opening it.
    pub fn not_opened(&self, kind: &str) -> impl Fn(StoreError) -> StoreError + use<> {
        let port = self.url.port().map(|port| format!(":{port}")).unwrap_or_default();
        let what = format!("{kind} at {}{port}", self.url.host_str().unwrap_or("its socket"));
        move |error| error.while_opening(&what)
    }
}
