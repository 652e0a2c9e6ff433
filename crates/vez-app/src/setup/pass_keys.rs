//! The keys that sign passes. A new key is published before it signs, and an old one stays
//! published until its last pass has expired, so a rotation fails no shop's check.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::limits::MAX_REVIEW_TIME;
use vez_core::{Moment, Span};
use vez_engine::random_bytes;

use super::records::{PassKey, PassKeys};
use crate::resources::Time;
use crate::signer::{Claims, Jwk, Signer};
use crate::{App, Code, Error};

/// Three times as long as a cache may keep the public keys.
const PUBLISHED_BEFORE: Span = Span::minutes(15);
const PUBLISHED_AFTER: Span = Span(MAX_REVIEW_TIME.0 + Span::days(1).0);
const MAX_KEYS: usize = 10;

#[derive(Serialize, ToSchema)]
#[schema(as = PassKey)]
pub struct ShownPassKey {
    #[serde(flatten)]
    pub key: Jwk,
    /// Null for the store's first key.
    signs_from: Option<Time>,
    /// Null until it has a successor.
    published_until: Option<Time>,
}

impl App {
    pub(crate) fn sign_pass(&self, claims: &Claims) -> String {
        let (keys, now) = (self.pass_keys().cached(), self.engine().now());
        let signers = self.signers(&keys);
        signers.iter().rfind(|&&(from, _)| from <= now).unwrap_or(&signers[0]).1.sign(claims)
    }

    /// Returns the claims if a published key signed the pass. Does not check the expiry.
    pub(crate) fn read_pass(&self, pass: &str) -> Option<Claims> {
        self.published().into_iter().rev().find_map(|(_, signer, _)| signer.read(pass))
    }

    pub fn published_pass_keys(&self) -> Vec<ShownPassKey> {
        let shown = |(from, signer, until): (Moment, Arc<Signer>, Option<Moment>)| ShownPassKey {
            key: signer.jwk.clone(),
            signs_from: (from > Moment(0)).then_some(Time(from)),
            published_until: until.map(Time),
        };
        self.published().into_iter().map(shown).collect()
    }

    /// With `at_once`, for a key that has leaked, every earlier pass stops being valid.
    pub async fn rotate_pass_key(&self, at_once: bool) -> Result<(), Error> {
        self.require_upgraded()?;
        let (now, seed) = (self.engine().now(), random_bytes());
        let rotated = self.pass_keys().change(|PassKeys { keys, .. }| {
            if at_once {
                *keys = vec![PassKey { seed, signs_from: now.0 }];
                return Ok(());
            }
            if keys.is_empty() {
                keys.push(self.first_pass_key());
            }
            while keys.get(1).is_some_and(|next| Moment(next.signs_from) + PUBLISHED_AFTER <= now) {
                keys.remove(0);
            }
            if keys.last().is_some_and(|last| now.0 < last.signs_from) {
                return Err(Error::new(
                    Code::AlreadyExists,
                    "a new key is already waiting to sign",
                ));
            }
            if keys.len() >= MAX_KEYS {
                return Err(Error::limit("the number of published keys", MAX_KEYS));
            }
            keys.push(PassKey { seed, signs_from: (now + PUBLISHED_BEFORE).0 });
            Ok(())
        });
        rotated.await
    }

    /// Each key with the times when it starts to sign, and stops being published.
    fn published(&self) -> Vec<(Moment, Arc<Signer>, Option<Moment>)> {
        let (keys, now) = (self.pass_keys().cached(), self.engine().now());
        let signers = self.signers(&keys);
        let all = signers.iter().enumerate().map(|(index, (from, signer))| {
            (*from, signer.clone(), signers.get(index + 1).map(|&(next, _)| next + PUBLISHED_AFTER))
        });
        all.filter(|(_, _, until)| until.is_none_or(|until| now < until)).collect()
    }

    fn signers<'a>(&self, keys: &'a PassKeys) -> &'a [(Moment, Arc<Signer>)] {
        keys.signers.get_or_init(|| {
            let first = keys.keys.is_empty().then(|| self.first_pass_key());
            let signer = |key: &PassKey| (Moment(key.signs_from), Arc::new(Signer::new(&key.seed)));
            first.iter().chain(&keys.keys).map(signer).collect()
        })
    }

    fn first_pass_key(&self) -> PassKey {
        PassKey { seed: self.engine().secret("passes"), signs_from: 0 }
    }
}
