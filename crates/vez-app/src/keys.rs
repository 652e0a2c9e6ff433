//! The shop's and the operator's keys.

use ring::digest::{SHA256, digest};

/// The SHA-256 of a key. Vez keeps only this, and comparing digests reveals nothing of the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyDigest(pub [u8; 32]);

impl KeyDigest {
    pub fn of(key: &str) -> Self {
        Self(digest(&SHA256, key.as_bytes()).as_ref().try_into().expect("SHA-256 gives 32 bytes"))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ApiKeys {
    pub admin: KeyDigest,
    pub shop: KeyDigest,
}
