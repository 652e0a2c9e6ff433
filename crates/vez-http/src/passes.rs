//! Passes: proof of a turn or a hold, as JWTs that a shop can check offline.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ed25519_dalek::{Signature, Signer as _, SigningKey};
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;
use vez_core::{HoldView, Moment, Number, Source};
use vez_engine::{Incarnation, SaleHandle};

use crate::App;

/// What a pass says.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Claims {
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
pub(crate) enum PassKind {
    Turn,
    Hold,
}

impl Claims {
    /// The same turn or hold with the same deadline always gives the same pass, so a shop can use
    /// `jti` to honour it once.
    fn new(
        app: &App,
        sale: &SaleHandle,
        kind: PassKind,
        sub: String,
        hold: Option<String>,
        until: Moment,
    ) -> Self {
        let exp = (until.0 + 999).div_euclid(1000);
        let unique = format!("{sub} {} {exp}", hold.as_deref().unwrap_or_default());
        let jti = BASE64.encode(&digest(&SHA256, unique.as_bytes()).as_ref()[..16]);
        Self {
            iss: app.site().url().to_owned(),
            aud: sale.id().to_owned(),
            sub,
            jti,
            exp,
            kind,
            hold,
            items: None,
        }
    }

    /// The place that `sub` names, if it is one of this life of the sale.
    pub fn place(&self, sale: Incarnation) -> Option<Number> {
        let number = Number(self.sub.rsplit_once('-')?.1.parse().ok()?);
        (self.sub == subject(sale, number)).then_some(number)
    }
}

fn subject(sale: Incarnation, place: Number) -> String {
    format!("{}-{}", hex::encode(sale.0), place.0)
}

impl App {
    pub(crate) fn turn_pass(&self, sale: &SaleHandle, place: Number, until: Moment) -> String {
        self.signer().sign(&Claims::new(
            self,
            sale,
            PassKind::Turn,
            subject(sale.incarnation(), place),
            None,
            until,
        ))
    }

    /// Only an open hold has one.
    pub(crate) fn hold_pass(&self, sale: &SaleHandle, id: &str, hold: &HoldView) -> Option<String> {
        let sub = match hold.source {
            Source::Line(place) => subject(sale.incarnation(), place),
            Source::Waitlist(entry) => self.tokens().entry_id(sale.incarnation(), entry),
            Source::Direct => id.to_owned(),
        };
        let mut claims =
            Claims::new(self, sale, PassKind::Hold, sub, Some(id.to_owned()), hold.expires_at?);
        claims.items = Some(
            hold.items.iter().map(|(label, quantity)| (label.id.clone(), *quantity)).collect(),
        );
        Some(self.signer().sign(&claims))
    }
}

/// A public key, in the form of RFC 8037.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Jwk {
    kty: &'static str,
    crv: &'static str,
    alg: &'static str,
    r#use: &'static str,
    kid: String,
    x: String,
}

#[derive(Debug)]
pub(crate) struct Signer {
    /// Signing is half the cost of a hold, and this is a quarter quicker than ring's.
    pair: SigningKey,
    pub jwk: Jwk,
    /// Already encoded, and the same on every pass.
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

    fn sign(&self, claims: &Claims) -> String {
        let signed = format!(
            "{}.{}",
            self.header,
            BASE64.encode(serde_json::to_vec(claims).expect("claims are JSON"))
        );
        format!("{signed}.{}", BASE64.encode(self.pair.sign(signed.as_bytes()).to_bytes()))
    }

    /// The claims of a pass that this key signed, whether or not they still hold.
    pub fn read(&self, pass: &str) -> Option<Claims> {
        let (signed, signature) = pass.rsplit_once('.')?;
        let signature = Signature::from_slice(&BASE64.decode(signature).ok()?).ok()?;
        self.pair.verify_strict(signed.as_bytes(), &signature).ok()?;
        serde_json::from_slice(&BASE64.decode(signed.split_once('.')?.1).ok()?).ok()
    }
}
