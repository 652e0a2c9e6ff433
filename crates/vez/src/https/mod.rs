//! HTTPS for `vez serve`: with a certificate from an ACME authority, or from files.

mod acme;
mod acme_client;
mod certificate;
mod files;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener as PlainListener};
use std::path::PathBuf;
use std::sync::Arc;

use acme::Acme;
use files::Files;
use tokio::net::TcpListener;
use url::{Host, Url};
use vez_app::{App, Vault};
use vez_http::Tls;

use crate::failure::Failure;
use crate::process::{self, parse_address};

const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";

#[derive(clap::Args)]
#[command(next_help_heading = "HTTPS")]
pub struct Flags {
    /// Serve HTTPS for this name, which has no wildcard and must lead to this machine's ports 443
    /// and 80. Vez gets and renews the certificate. With this flag you accept the authority's terms
    #[arg(long, env = "VEZ_DOMAIN", value_name = "NAME", value_parser = parse_domain)]
    domain: Option<String>,
    /// Use your own certificate chain, in PEM. Vez reads it again when it changes
    #[arg(long, env = "VEZ_TLS_CERT", value_name = "PATH", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// That certificate's private key, in PEM, with no password
    #[arg(long, env = "VEZ_TLS_KEY", value_name = "PATH", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Where plain HTTP is redirected, and the authority's check is answered [default: port 80 of
    /// the address in --listen]
    #[arg(long, env = "VEZ_HTTP_LISTEN", value_name = "ADDR", value_parser = parse_address)]
    http_listen: Option<SocketAddr>,
    /// The directory of an ACME authority. It must offer the HTTP-01 check, and need no external
    /// account
    #[arg(long, env = "VEZ_ACME_DIRECTORY", value_name = "URL", default_value = LETS_ENCRYPT)]
    acme_directory: Url,
    /// An e-mail address that the authority may write to
    #[arg(long, env = "VEZ_ACME_EMAIL", value_name = "ADDRESS", requires = "domain")]
    acme_email: Option<String>,
}

/// HTTPS, ready to start.
pub struct Https {
    flags: Flags,
    pub tls: Tls,
    /// Where visitors reach it, unless the file has a `public_url`.
    pub url: Option<String>,
    plain: Option<TcpListener>,
    files: Option<Files>,
}

fn parse_domain(text: &str) -> Result<String, &'static str> {
    match Host::parse(text.trim_end_matches('.')) {
        Ok(Host::Domain(name)) if !name.contains('*') => Ok(name),
        _ => Err("expected a name such as fila.loja.example, with no https:// and no port"),
    }
}

impl Flags {
    /// Port 443 of every address. `None` without HTTPS.
    pub fn default_address(&self) -> Option<SocketAddr> {
        let every_address = || match PlainListener::bind((Ipv6Addr::LOCALHOST, 0)) {
            Ok(_) => IpAddr::from(Ipv6Addr::UNSPECIFIED),
            Err(_) => Ipv4Addr::UNSPECIFIED.into(),
        };
        self.is_on().then(|| (every_address(), 443).into())
    }

    fn is_on(&self) -> bool {
        self.domain.is_some() || self.tls_cert.is_some()
    }

    /// Reads the certificate's files and opens the plain port. `address` is that of HTTPS.
    pub fn prepare(self, address: SocketAddr) -> Result<Option<Https>, Failure> {
        if !self.is_on() {
            return Ok(None);
        }
        let tls = Tls::default();
        let files = self.tls_cert.clone().zip(self.tls_key.clone());
        let files = files
            .map(|(chain, key)| Files::load(chain, key, &tls))
            .transpose()
            .map_err(Failure::usage)?;
        let plain_address = self.http_listen.unwrap_or((address.ip(), 80).into());
        let plain = match process::listen(plain_address, "--http-listen") {
            Err(failure) if files.is_some() && self.http_listen.is_none() => {
                tracing::warn!(error = failure.message, "plain HTTP is not redirected");
                None
            }
            listening => Some(listening?.0),
        };
        let name = self.domain.as_ref().or(files.as_ref().and_then(|files| files.name.as_ref()));
        let url = name.map(|name| format!("https://{name}:{}", address.port()));
        Ok(Some(Https { flags: self, tls, url, plain, files }))
    }
}

impl Https {
    /// Loads a stored certificate. The future that it returns renews it, and serves the plain port.
    pub async fn start(
        self,
        app: &App,
        vault: Vault,
    ) -> Result<impl Future<Output = ()> + use<>, Failure> {
        let Self { flags, tls, plain, files, .. } = self;
        let mut acme = None;
        if let Some(domain) = flags.domain.filter(|_| files.is_none()) {
            let settings =
                acme::Settings { domain, directory: flags.acme_directory, email: flags.acme_email };
            acme = Some(Arc::new(
                Acme::open(settings, app.engine().clone(), vault, tls.clone()).await?,
            ));
        }
        let (app, challenged) = (app.clone(), acme.clone());
        let router = vez_http::redirect_router(app.clone(), tls.clone(), move |token| {
            let acme = challenged.clone();
            async move { acme?.answer(&token).await }
        });
        let redirecting = async move {
            if let Some(plain) = plain {
                vez_http::serve(plain, app, router, None, std::future::pending()).await;
            }
        };
        let renewing = async move {
            match (files, acme) {
                (Some(files), _) => files.keep_reading(&tls).await,
                (None, Some(acme)) => acme.keep_renewing().await,
                (None, None) => {}
            }
        };
        Ok(async move { _ = tokio::join!(redirecting, renewing) })
    }
}
