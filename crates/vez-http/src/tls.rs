//! TLS, with a certificate that can be replaced while the server runs.

use std::sync::{Arc, RwLock};

use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio_rustls::TlsAcceptor;

/// Handshakes fail until it has a certificate.
#[derive(Clone, Debug, Default)]
pub struct Tls(Arc<Current>);

#[derive(Debug, Default)]
struct Current(RwLock<Option<Arc<CertifiedKey>>>);

impl Tls {
    /// The cryptography that the program has installed.
    pub fn provider() -> Arc<CryptoProvider> {
        CryptoProvider::get_default().expect("the program installs one at its start").clone()
    }

    pub fn use_certificate(&self, certificate: CertifiedKey) {
        *self.0.0.write().expect("no holder panics") = Some(Arc::new(certificate));
    }

    pub fn has_certificate(&self) -> bool {
        self.0.0.read().expect("no holder panics").is_some()
    }

    pub(crate) fn acceptor(&self) -> TlsAcceptor {
        let mut config = ServerConfig::builder_with_provider(Self::provider())
            .with_safe_default_protocol_versions()
            .expect("the provider has them")
            .with_no_client_auth()
            .with_cert_resolver(self.0.clone());
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Arc::new(config).into()
    }
}

impl ResolvesServerCert for Current {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.read().expect("no holder panics").clone()
    }
}
