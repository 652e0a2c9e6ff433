//! What every handler shares, and the routes.

use std::sync::{Arc, RwLock};

use axum::Router;
use vez_engine::Engine;

use crate::challenges::Challenges;
use crate::guesses::Guesses;
use crate::passes::Signer;
use crate::problem::{Code, Problem};
use crate::tokens::Tokens;
use crate::{ApiKeys, Site, api, dashboard, pages};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct App(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    engine: Engine,
    keys: ApiKeys,
    tokens: Tokens,
    signer: Signer,
    challenges: Challenges,
    guesses: Guesses,
    site: RwLock<Arc<Site>>,
}

impl App {
    pub fn new(engine: Engine, keys: ApiKeys, site: Arc<Site>) -> Self {
        let (tokens, signer) =
            (Tokens::new(&engine.secret("tokens")), Signer::new(&engine.secret("passes")));
        let challenges = Challenges::new(&engine.secret("challenges"));
        Self(Arc::new(Inner {
            engine,
            keys,
            tokens,
            signer,
            challenges,
            guesses: Guesses::default(),
            site: RwLock::new(site),
        }))
    }

    /// Serves later requests with a newly read configuration.
    pub fn set_site(&self, site: Arc<Site>) {
        *self.0.site.write().expect("no holder panics") = site;
    }

    pub fn router(&self) -> Router {
        api::router()
            .merge(pages::router())
            .merge(dashboard::router())
            .fallback(async || {
                Problem::new(Code::NotFound, "there is no such route; /openapi.json lists them")
            })
            .method_not_allowed_fallback(async || {
                Problem::new(
                    Code::MethodNotAllowed,
                    "this route takes only the methods in the Allow header",
                )
            })
            .with_state(self.clone())
    }

    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub fn site(&self) -> Arc<Site> {
        self.0.site.read().expect("no holder panics").clone()
    }

    pub(crate) fn keys(&self) -> &ApiKeys {
        &self.0.keys
    }

    pub(crate) fn tokens(&self) -> &Tokens {
        &self.0.tokens
    }

    pub(crate) fn challenges(&self) -> &Challenges {
        &self.0.challenges
    }

    pub(crate) fn guesses(&self) -> &Guesses {
        &self.0.guesses
    }

    pub(crate) fn signer(&self) -> &Signer {
        &self.0.signer
    }
}
