//! Getting and renewing a certificate by ACME, with the HTTP-01 challenge.
//!
//! One node at a time asks the authority. The challenge and the certificate are in the store, so any
//! node can answer the one, and all use the other.

use std::error::Error;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Identifier, NewAccount, NewOrder, Order,
    OrderStatus, RetryPolicy,
};
use serde::{Deserialize, Serialize};
use url::Url;
use vez_app::{Document, Vault};
use vez_engine::Engine;
use vez_http::Tls;

use super::acme_client::Client;
use super::certificate::Certificate;
use crate::failure::Failure;

/// The wait after a failure doubles each time. Let's Encrypt allows five failed checks in an hour.
const FIRST_WAIT: Duration = Duration::from_secs(2 * 60);
const LONGEST_WAIT: Duration = Duration::from_secs(60 * 60);
/// How often a node looks at the clock, and in the store while a certificate is due.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const PATIENCE: RetryPolicy = RetryPolicy::new().timeout(Duration::from_secs(90));

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

pub struct Settings {
    pub domain: String,
    pub directory: Url,
    pub email: Option<String>,
}

pub struct Acme {
    settings: Settings,
    engine: Engine,
    vault: Vault,
    tls: Tls,
    stored: Document<Stored>,
    /// Of the certificate in use.
    renew_at: Mutex<SystemTime>,
}

/// The secrets are sealed if the vault has a key.
#[derive(Default, Deserialize, Serialize)]
struct Stored {
    account: Option<String>,
    /// The chain and the key, in PEM.
    certificate: Option<String>,
    /// The token of the running challenge, and its answer.
    challenge: Option<(String, String)>,
}

impl Acme {
    pub async fn open(
        settings: Settings,
        engine: Engine,
        vault: Vault,
        tls: Tls,
    ) -> Result<Self, Failure> {
        let name = format!("certificate:{}:{}", settings.domain, settings.directory);
        let stored = Document::open(engine.store(), name).await.map_err(Failure::failed)?;
        let acme = Self {
            settings,
            engine,
            vault,
            tls,
            stored,
            renew_at: Mutex::new(SystemTime::UNIX_EPOCH),
        };
        acme.use_stored().await;
        Ok(acme)
    }

    pub async fn answer(&self, token: &str) -> Option<String> {
        let (own, answer) = self.stored.fresh().await.ok()?.challenge.clone()?;
        (own == token).then_some(answer)
    }

    pub async fn keep_renewing(&self) {
        let (mut wait, mut retry_at) = (FIRST_WAIT, SystemTime::UNIX_EPOCH);
        loop {
            if self.is_due() {
                self.use_stored().await;
            }
            if self.is_due() && retry_at <= SystemTime::now() {
                match self.engine.alone("certificate", self.renew()).await {
                    // Another node is at it, or the store is failing.
                    Err(_) => {}
                    Ok(Ok(())) => wait = FIRST_WAIT,
                    Ok(Err(error)) => {
                        let causes = std::iter::successors(Some(&*error as &dyn Error), |error| {
                            (*error).source()
                        });
                        tracing::error!(
                            domain = self.settings.domain,
                            error = Vec::from_iter(causes.map(ToString::to_string)).join(": "),
                            "cannot get a certificate. The name must lead to this machine, and its port 80 must be open. The next try is in {} minutes, or at a restart",
                            wait.as_secs() / 60
                        );
                        (retry_at, wait) = (SystemTime::now() + wait, LONGEST_WAIT.min(wait * 2));
                    }
                }
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    fn is_due(&self) -> bool {
        *self.renew_at.lock().expect("no holder panics") <= SystemTime::now()
    }

    /// Uses the stored certificate, if this node can read it and it is newer than the one in use.
    async fn use_stored(&self) {
        let stored = self.stored.fresh().await.unwrap_or_else(|_| self.stored.cached());
        let Some(pem) = self.opened(stored.certificate.as_deref()) else { return };
        let Ok(certificate) = Certificate::from_pem(&pem, &pem) else { return };
        let mut renew_at = self.renew_at.lock().expect("no holder panics");
        if certificate.renew_at > *renew_at {
            *renew_at = certificate.renew_at;
            self.tls.use_certificate(certificate.certified);
            let until = jiff::Timestamp::try_from(certificate.expires_at).unwrap_or_default();
            tracing::info!(domain = self.settings.domain, %until, "the certificate is in use");
        }
    }

    async fn renew(&self) -> Outcome<()> {
        self.use_stored().await;
        if !self.is_due() {
            return Ok(());
        }
        let (account, name) =
            (self.account().await?, Identifier::Dns(self.settings.domain.clone()));
        let mut order = account.new_order(&NewOrder::new(&[name])).await?;
        self.pass_challenge(&mut order).await?;
        let key = order.finalize().await?;
        let pem = self.sealed(format!("{}\n{key}", order.poll_certificate(&PATIENCE).await?));
        self.stored
            .change(|stored| Ok((stored.certificate, stored.challenge) = (Some(pem.clone()), None)))
            .await?;
        self.use_stored().await;
        if self.is_due() {
            return Err(
                "the new certificate cannot be used, or this machine's clock is wrong".into()
            );
        }
        Ok(())
    }

    async fn pass_challenge(&self, order: &mut Order) -> Outcome<()> {
        let mut authorizations = order.authorizations();
        let mut authorization =
            authorizations.next().await.ok_or("the order has no authorization")??;
        if authorization.status == AuthorizationStatus::Pending {
            let mut challenge = authorization
                .challenge(ChallengeType::Http01)
                .ok_or("the authority has no HTTP challenge")?;
            let answer =
                (challenge.token.clone(), challenge.key_authorization().as_str().to_owned());
            self.stored.change(|stored| Ok(_ = stored.challenge.insert(answer.clone()))).await?;
            challenge.set_ready().await?;
        }
        let status = order.poll_ready(&PATIENCE).await;
        if matches!(status, Ok(OrderStatus::Ready)) {
            return Ok(());
        }
        let mut authorizations = order.authorizations();
        if let Some(Ok(mut authorization)) = authorizations.next().await
            && let Ok(state) = authorization.refresh().await
            && let Some(problem) =
                state.challenges.iter().find_map(|challenge| challenge.error.as_ref())
        {
            return Err(problem.to_string().into());
        }
        Err(format!("the order is {:?}", status?).into())
    }

    /// Goes on with a new account if the stored one cannot be read, or the authority has lost it.
    async fn account(&self) -> Outcome<Account> {
        let builder = || Client::new().map(|client| Account::builder_with_http(Box::new(client)));
        let contact = self.settings.email.as_ref().map(|email| format!("mailto:{email}"));
        let contact = Vec::from_iter(contact.as_deref());
        let known = self.opened(self.stored.cached().account.as_deref());
        if let Some(credentials) = known.and_then(|json| serde_json::from_slice(&json).ok()) {
            let account = builder()?.from_credentials(credentials).await?;
            if account.update_contacts(&contact).await.is_ok() {
                return Ok(account);
            }
        }
        let new = NewAccount {
            contact: &contact,
            terms_of_service_agreed: true,
            only_return_existing: false,
        };
        let (account, credentials) =
            builder()?.create(&new, self.settings.directory.to_string(), None).await?;
        let sealed = self.sealed(serde_json::to_string(&credentials)?);
        self.stored.change(|stored| Ok(_ = stored.account.insert(sealed.clone()))).await?;
        Ok(account)
    }

    fn sealed(&self, secret: String) -> String {
        self.vault.seal("certificate", secret.as_bytes()).unwrap_or(secret)
    }

    /// A secret that was not sealed, or that has another key, is returned as it is.
    fn opened(&self, stored: Option<&str>) -> Option<Vec<u8>> {
        stored.map(|stored| self.vault.open("certificate", stored).unwrap_or_else(|| stored.into()))
    }
}
