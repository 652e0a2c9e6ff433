//! Asking Cloudflare whether a Turnstile token is good.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;
use url::Url;
use vez_config::Invalid;
use vez_core::Refusal;
use vez_notify::http::{client_for, exchange};

use crate::{Code, Error};

const TIMEOUT: Duration = Duration::from_secs(5);

/// Anyone can trigger a call to Cloudflare, so joins beyond this limit are told to retry.
const MAX_AT_ONCE: usize = 512;

#[derive(Debug)]
pub struct Turnstile {
    settings: vez_config::Turnstile,
    client: reqwest::Client,
    slots: Semaphore,
}

#[derive(Deserialize)]
struct Verdict {
    success: bool,
    hostname: Option<String>,
    #[serde(rename = "error-codes", default)]
    errors: Vec<String>,
}

impl Turnstile {
    pub fn new(settings: vez_config::Turnstile) -> Result<Self, Invalid> {
        let client = client_for(&settings.url("siteverify"), TIMEOUT)
            .map_err(|error| Invalid::new("turnstile", format!("cannot set up HTTP: {error}")))?;
        Ok(Self { settings, client, slots: Semaphore::new(MAX_AT_ONCE) })
    }

    pub fn site_key(&self) -> &str {
        &self.settings.site_key
    }

    pub fn is_for_tests(&self) -> bool {
        self.settings.is_for_tests()
    }

    pub fn script(&self) -> Url {
        self.settings.url("api.js?render=explicit")
    }

    /// `id` is the same for each try of one token, so a retried join gets the same verdict. The
    /// sale, not this function, limits a token to one place.
    pub async fn verify(
        &self,
        token: &str,
        id: [u8; 16],
        is_our_host: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let _slot = self.slots.try_acquire().map_err(|_| unavailable())?;
        let key = uuid::Builder::from_random_bytes(id).into_uuid().to_string();
        let body =
            json!({ "secret": &*self.settings.secret, "response": token, "idempotency_key": key });
        let answer = exchange(self.client.post(self.settings.url("siteverify")).json(&body)).await;
        let verdict = answer.map_err(|silence| silence.cause).and_then(|answer| {
            let verdict: Verdict = serde_json::from_str(&answer.body)
                .map_err(|_| format!("it answered {}", answer.status))?;
            let is_ours = |code: &&String| code.ends_with("-secret") || *code == "internal-error";
            verdict.errors.iter().find(is_ours).cloned().map_or(Ok(verdict), Err)
        });
        match verdict {
            Ok(Verdict { success: false, .. }) => {
                Err(challenge_failed("Turnstile refused its token").into())
            }
            Ok(Verdict { hostname: Some(host), .. }) if is_our_host(&host) => Ok(()),
            Ok(_) if self.is_for_tests() => Ok(()),
            Ok(_) => {
                Err(challenge_failed("was solved on a site that is not among allowed_origins")
                    .into())
            }
            Err(cause) => {
                tracing::warn!(cause, "Turnstile cannot verify tokens, so nobody can join");
                Err(unavailable())
            }
        }
    }
}

fn unavailable() -> Error {
    Error::new(Code::Unavailable, "Turnstile cannot be asked at the moment")
}

pub(crate) fn challenge_failed(cause: &'static str) -> Refusal {
    Refusal::NotAdmitted { field: "challenge", cause }
}
