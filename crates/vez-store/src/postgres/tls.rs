//! `sslmode` and `sslrootcert`, with the meanings that they have for `psql`.

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::StoreError;

pub(super) fn choose(
    mode: Option<&str>,
    roots: Option<&[u8]>,
) -> Result<(SslMode, MakeRustlsConnect), StoreError> {
    #[expect(deprecated, reason = "as in the binary")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let unchecked = || Arc::new(AnyCertificate(provider.clone()));
    let (mode, verifier): (_, Arc<dyn ServerCertVerifier>) = match (mode, roots) {
        (Some("disable"), _) => (SslMode::Disable, unchecked()),
        (None | Some("prefer"), None) => (SslMode::Prefer, unchecked()),
        (Some("require"), None) => (SslMode::Require, unchecked()),
        (Some("verify-full"), None) => {
            let system = rustls_platform_verifier::Verifier::new(provider.clone());
            (SslMode::Require, Arc::new(system.map_err(StoreError::failed)?))
        }
        // If the URL has `sslrootcert`, the certificate is always verified.
        (None | Some("prefer" | "require" | "verify-full"), Some(pem)) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(CertificateDer::pem_slice_iter(pem).flatten());
            let verifier =
                WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build();
            (
                SslMode::Require,
                verifier
                    .map_err(|_| StoreError::bad_url("sslrootcert has no certificate in PEM"))?,
            )
        }
        _ => {
            return Err(StoreError::bad_url(
                "sslmode must be disable, prefer, require or verify-full",
            ));
        }
    };
    let config =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config =
        config.map_err(StoreError::failed)?.dangerous().with_custom_certificate_verifier(verifier);
    Ok((mode, MakeRustlsConnect::new(config.with_no_client_auth())))
}

/// Accepts any certificate: the connection is encrypted, but the server is not authenticated.
#[derive(Debug)]
struct AnyCertificate(Arc<CryptoProvider>);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(
            message,
            certificate,
            signed,
            &self.0.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(
            message,
            certificate,
            signed,
            &self.0.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}
