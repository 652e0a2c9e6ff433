//! The state that all use cases share.

use std::sync::Arc;

use ring::hmac;
use vez_audit::ReceiptKey;
use vez_core::Span;
use vez_engine::Engine;

use crate::ApiKeys;
use crate::Error;
use crate::Site;
use crate::admission::NetworkBudget;
use crate::documents::Document;
use crate::key_throttle::KeyThrottle;
use crate::line_documents::LineDocuments;
use crate::networks::NetworkCounter;
use crate::public_audits::PublicAudits;
use crate::setup::{PassKeys, Pictures, Setup, Trials};
use crate::team::{Links, Team};
use crate::tokens::Tokens;
use crate::writers::Writers;

/// Each use case is a method of `App`, in the file of its feature. `App` is cheap to clone.
#[derive(Clone)]
pub struct App(Arc<Inner>);

struct Inner {
    engine: Engine,
    keys: ApiKeys,
    tokens: Tokens,
    links: Links,
    is_first_start: bool,
    setup: Setup,
    team: Document<Team>,
    pass_keys: Document<PassKeys>,
    pictures: Document<Pictures>,
    trials: Document<Trials>,
    receipt_key: ReceiptKey,
    public_audits: PublicAudits,
    line_documents: LineDocuments,
    /// Derived once, because an import hashes with it hundreds of thousands of times.
    people_secret: hmac::Key,
    join_budget: NetworkBudget,
    entry_budget: NetworkBudget,
    network_counter: NetworkCounter,
    paid_message_counter: NetworkCounter,
    key_throttle: KeyThrottle,
    password_throttle: KeyThrottle,
    invite_throttle: KeyThrottle,
    writers: Writers,
}

impl App {
    pub async fn start(engine: Engine, keys: ApiKeys, setup: Setup) -> Result<Self, Error> {
        let store = engine.store();
        let (links, is_first_start) = Links::open(store, &setup.vault).await?;
        Ok(Self(Arc::new(Inner {
            keys,
            tokens: Tokens::new(&engine.secret("tokens")),
            links,
            is_first_start,
            setup,
            team: Document::open(store, Team::NAME).await?,
            pass_keys: Document::open(store, "pass_keys").await?,
            pictures: Document::open(store, "pictures").await?,
            trials: Document::open(store, "trials").await?,
            receipt_key: ReceiptKey::new(&engine.secret("receipts")),
            public_audits: PublicAudits::default(),
            line_documents: LineDocuments::default(),
            people_secret: hmac::Key::new(hmac::HMAC_SHA256, &engine.secret("people")),
            join_budget: NetworkBudget::of_joins(),
            entry_budget: NetworkBudget::of_entries(),
            network_counter: NetworkCounter::over(Span::minutes(10)),
            paid_message_counter: NetworkCounter::over(Span::days(1)),
            key_throttle: KeyThrottle::default(),
            password_throttle: KeyThrottle::default(),
            invite_throttle: KeyThrottle::default(),
            writers: Writers::default(),
            engine,
        })))
    }

    /// Whether this store has never been served with accounts before.
    pub fn is_first_start(&self) -> bool {
        self.0.is_first_start
    }

    pub fn setup(&self) -> &Setup {
        &self.0.setup
    }

    pub fn site(&self) -> Arc<Site> {
        self.0.setup.site()
    }

    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub fn tokens(&self) -> &Tokens {
        &self.0.tokens
    }

    pub(crate) fn links(&self) -> &Links {
        &self.0.links
    }

    pub(crate) fn team(&self) -> &Document<Team> {
        &self.0.team
    }

    pub(crate) fn pass_keys(&self) -> &Document<PassKeys> {
        &self.0.pass_keys
    }

    pub(crate) fn pictures(&self) -> &Document<Pictures> {
        &self.0.pictures
    }

    pub(crate) fn trials(&self) -> &Document<Trials> {
        &self.0.trials
    }

    pub(crate) fn password_throttle(&self) -> &KeyThrottle {
        &self.0.password_throttle
    }

    pub fn receipt_key(&self) -> &ReceiptKey {
        &self.0.receipt_key
    }

    pub(crate) fn public_audits(&self) -> &PublicAudits {
        &self.0.public_audits
    }

    pub fn line_documents(&self) -> &LineDocuments {
        &self.0.line_documents
    }

    pub(crate) fn keys(&self) -> &ApiKeys {
        &self.0.keys
    }

    pub(crate) fn people_secret(&self) -> &hmac::Key {
        &self.0.people_secret
    }

    pub(crate) fn join_budget(&self) -> &NetworkBudget {
        &self.0.join_budget
    }

    pub(crate) fn entry_budget(&self) -> &NetworkBudget {
        &self.0.entry_budget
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
