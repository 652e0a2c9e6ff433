//! Encrypts secrets with a key that is not in the store, so that a backup does not reveal them.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD as BASE64;
use ring::hmac;

use crate::encryption::{decrypt, encrypt};

/// A shared store may have no key, since Vez cannot make one that every node has.
#[derive(Clone, Default)]
pub struct Vault(Option<hmac::Key>);

impl Vault {
    pub fn new(key: &str) -> Self {
        Self(Some(hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes())))
    }

    pub fn has_key(&self) -> bool {
        self.0.is_some()
    }

    /// The result opens only under the same `label`. `None` without a key.
    pub fn seal(&self, label: &str, secret: &[u8]) -> Option<String> {
        Some(BASE64.encode(encrypt(&self.key_for(label.as_bytes())?, secret)))
    }

    /// `None` if it was sealed with another key.
    pub fn open(&self, label: &str, sealed: &str) -> Option<Vec<u8>> {
        decrypt(&self.key_for(label.as_bytes())?, &BASE64.decode(sealed).ok()?)
    }

    /// A secret that depends on both this one and the vault's key, if there is a key.
    pub(crate) fn mixed_with(&self, secret: &[u8]) -> Vec<u8> {
        self.key_for(secret).map_or_else(|| secret.to_vec(), Vec::from)
    }

    fn key_for(&self, purpose: &[u8]) -> Option<[u8; 32]> {
        hmac::sign(self.0.as_ref()?, purpose).as_ref().try_into().ok()
    }
}
