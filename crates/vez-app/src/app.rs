//! The state that all use cases share.

use std::sync::{Arc, RwLock};

use ring::hmac;
use vez_audit::ReceiptKey;
use vez_core::Span;
use vez_engine::Engine;

use crate::ApiKeys;
use crate::Site;
use crate::fairness::PublicAudits;
use crate::key_throttle::KeyThrottle;
use crate::networks::NetworkCounter;
use crate::signer::Signer;
use crate::tokens::Tokens;
use crate::writers::Writers;

/// Each use case is a method of `App`, in the file of its feature. `App` is cheap to clone.
#[derive(Clone, Debug)]
pub struct App(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    engine: Engine,
    keys: ApiKeys,
    tokens: Tokens,
    signer: Signer,
    receipt_key: ReceiptKey,
    public_audits: PublicAudits,
    /// Derived once, because an import hashes with it hundreds of thousands of times.
    people_secret: hmac::Key,
    network_counter: NetworkCounter,
    paid_message_counter: NetworkCounter,
    key_throttle: KeyThrottle,
    invite_throttle: KeyThrottle,
    writers: Writers,
    site: RwLock<Arc<Site>>,
}

impl App {
    pub fn new(engine: Engine, keys: ApiKeys, site: Arc<Site>) -> Self {
        Self(Arc::new(Inner {
            keys,
            tokens: Tokens::new(&engine.secret("tokens")),
            signer: Signer::new(&engine.secret("passes")),
            receipt_key: ReceiptKey::new(&engine.secret("receipts")),
            public_audits: PublicAudits::default(),
            people_secret: hmac::Key::new(hmac::HMAC_SHA256, &engine.secret("people")),
            network_counter: NetworkCounter::over(Span::minutes(10)),
            paid_message_counter: NetworkCounter::over(Span::days(1)),
            key_throttle: KeyThrottle::default(),
            invite_throttle: KeyThrottle::default(),
            writers: Writers::default(),
            site: RwLock::new(site),
            engine,
        }))
    }

    /// Serves later requests with a newly read configuration.
    pub fn set_site(&self, site: Arc<Site>) {
        *self.0.site.write().expect("no holder panics") = site;
    }

    pub fn site(&self) -> Arc<Site> {
        self.0.site.read().expect("no holder panics").clone()
    }

    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub fn tokens(&self) -> &Tokens {
        &self.0.tokens
    }

    pub fn signer(&self) -> &Signer {
        &self.0.signer
    }

    pub fn receipt_key(&self) -> &ReceiptKey {
        &self.0.receipt_key
    }

    pub(crate) fn public_audits(&self) -> &PublicAudits {
        &self.0.public_audits
    }

    pub(crate) fn keys(&self) -> &ApiKeys {
        &self.0.keys
    }

    pub(crate) fn people_secret(&self) -> &hmac::Key {
        &self.0.people_secret
    }

    pub(crate) fn network_counter(&self) -> &NetworkCounter {
        &self.0.network_counter
    }

    pub(crate) fn key_throttle(&self) -> &KeyThrottle {
        &self.0.key_throttle
    }

    pub(crate) fn paid_message_counter(&self) -> &NetworkCounter {
        &self.0.paid_message_counter
    }

    pub(crate) fn invite_throttle(&self) -> &KeyThrottle {
        &self.0.invite_throttle
    }

    pub(crate) fn writers(&self) -> &Writers {
        &self.0.writers
    }
}
