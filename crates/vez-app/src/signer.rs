//! A pass's claims and signature. A pass is a JWT that a shop can check offline.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ed25519_dalek::{Signature, Signer as _, SigningKey};
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

/// What a pass says.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Claims {
    /// The server's `public_url`.
    pub iss: String,
    /// The sale.
    pub aud: String,
    /// The place, or the hold if it has no place. Never reused, even by a sale made again.
    pub sub: String,
    pub jti: String,
    /// When the turn or hold ends, in seconds since the Unix epoch.
    pub exp: i64,
    pub kind: PassKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<BTreeMap<String, u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PassKind {
    Turn,
    Hold,
}

/// A public key, in the form of RFC 8037.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Jwk {
    kty: &'static str,
    crv: &'static str,
    alg: &'static str,
    r#use: &'static str,
    kid: String,
    x: String,
}

#[derive(Debug)]
pub struct Signer {
    /// Signing is half the cost of a hold, and `ed25519_dalek` is a quarter faster than `ring`.
    pair: SigningKey,
    pub jwk: Jwk,
    /// The encoded JWT header, which is the same for every pass.
    header: String,
}

impl Signer {
    pub fn new(seed: &[u8; 32]) -> Self {
        let pair = SigningKey::from_bytes(seed);
        let x = BASE64.encode(pair.verifying_key());
        // The key's thumbprint, by RFC 7638.
        let kid = BASE64.encode(digest(
            &SHA256,
            format!(r#"{{"crv":"Ed25519","kty":"OKP","x":"{x}"}}"#).as_bytes(),
        ));
        let header = BASE64.encode(json!({ "alg": "EdDSA", "kid": kid, "typ": "JWT" }).to_string());
        Self {
            pair,
            jwk: Jwk { kty: "OKP", crv: "Ed25519", alg: "EdDSA", r#use: "sig", kid, x },
            header,
        }
    }

    pub(crate) fn sign(&self, claims: &Claims) -> String {
        let signed = format!(
            "{}.{}",
            self.header,
            BASE64.encode(serde_json::to_vec(claims).expect("claims are JSON"))
        );
        format!("{signed}.{}", BASE64.encode(self.pair.sign(signed.as_bytes()).to_bytes()))
    }

    /// Returns the claims if this key signed the pass. Does not check the expiry.
    pub fn read(&self, pass: &str) -> Option<Claims> {
        let (signed, signature) = pass.rsplit_once('.')?;
        let signature = Signature::from_slice(&BASE64.decode(signature).ok()?).ok()?;
        self.pair.verify_strict(signed.as_bytes(), &signature).ok()?;
        serde_json::from_slice(&BASE64.decode(signed.split_once('.')?.1).ok()?).ok()
    }
}
