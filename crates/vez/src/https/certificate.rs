//! Reading a certificate chain and its key from PEM.

use std::time::SystemTime;

use rustls::sign::CertifiedKey;
use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{CertificateDer, PrivateKeyDer};
use x509_cert::der::Decode;
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;

pub struct Certificate {
    pub certified: CertifiedKey,
    /// When two thirds of its life have passed.
    pub renew_at: SystemTime,
    pub expires_at: SystemTime,
    /// The first of its names that is not a wildcard.
    pub name: Option<String>,
}

impl Certificate {
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, String> {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(chain).map_while(Result::ok).collect();
        let first = chain.first().and_then(|first| x509_cert::Certificate::from_der(first).ok());
        let first = first.ok_or("there is no certificate in PEM")?.tbs_certificate;
        let (validity, names) = (first.validity, first.get::<SubjectAltName>().ok().flatten());
        let name = names.into_iter().flat_map(|(_, names)| names.0).find_map(|name| match name {
            GeneralName::DnsName(name) if !name.as_str().contains('*') => Some(name.to_string()),
            _ => None,
        });
        let key = PrivateKeyDer::from_pem_slice(key)
            .map_err(|_| "there is no private key in PEM, or it has a password")?;
        let certified = CertifiedKey::from_der(chain, key, &vez_http::Tls::provider())
            .map_err(|error| format!("the key is not that of the first certificate: {error}"))?;
        let (from, expires_at) =
            (validity.not_before.to_system_time(), validity.not_after.to_system_time());
        let renew_at = from + expires_at.duration_since(from).unwrap_or_default() * 2 / 3;
        Ok(Self { certified, renew_at, expires_at, name })
    }
}
