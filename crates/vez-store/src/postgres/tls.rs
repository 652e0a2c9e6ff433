//! `sslmode` and `sslrootcert`, with the meanings that they have for `psql`.

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls13_signature_with_raw_key};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;
use webpki::RawPublicKeyEntity;
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

use crate::StoreError;
use crate::address::Remote;

pub(super) fn choose(
    mode: Option<&str>,
    remote: &Remote,
) -> Result<(SslMode, MakeRustlsConnect), StoreError> {
    #[expect(deprecated, reason = "as in the binary")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let unchecked = || Arc::new(AnyCertificate(provider.clone()));
    // Anyone can get a certificate that the system trusts, so only its name proves anything.
    let mode = match mode {
        None | Some("verify-full") if remote.asks_system_roots => Some("verify-full"),
        Some(_) if remote.asks_system_roots => {
            return Err(StoreError::bad_url(
                "with sslrootcert=system, sslmode can only be verify-full",
            ));
        }
        mode => mode,
    };
    let (mode, verifier): (_, Arc<dyn ServerCertVerifier>) = match (mode, remote.roots.as_deref()) {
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
        let (key, schemes) =
            (public_key(certificate)?, self.0.signature_verification_algorithms.mapping);
        let key = RawPublicKeyEntity::try_from(&key).map_err(|_| CertificateError::BadEncoding)?;
        let algorithms = schemes.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        let is_signed = algorithms
            .flat_map(|(_, algorithms)| *algorithms)
            .any(|&algorithm| key.verify_signature(algorithm, message, signed.signature()).is_ok());
        is_signed
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature_with_raw_key(
            message,
            &public_key(certificate)?,
            signed,
            &self.0.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}

/// rustls reads only certificates of X.509 version 3, but `openssl x509 -req` long made version 1.
fn public_key(certificate: &[u8]) -> Result<SubjectPublicKeyInfoDer<'static>, CertificateError> {
    let key = Certificate::from_der(certificate)
        .and_then(|certificate| certificate.tbs_certificate.subject_public_key_info.to_der());
    key.map(Into::into).map_err(|_| CertificateError::BadEncoding)
}
