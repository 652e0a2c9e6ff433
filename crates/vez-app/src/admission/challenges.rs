//! Creates challenges and checks their answers. Nothing is stored until an answer is used.

use std::collections::BTreeMap;
use std::net::IpAddr;

use altcha::{ChallengeParameters, CreateChallengeOptions, VerifySolutionOptions};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{BotSettings, JoinCredentials, Refusal, Span, is_too_fast, work_needed};
use vez_engine::{Incarnation, SaleHandle};

use crate::App;
use crate::Error;
use crate::turnstile::challenge_failed;

/// Bounds how many proofs of work can be solved ahead of an opening.
const WORK_LASTS: Span = Span::minutes(10);

/// Rounds of PBKDF2 for each key tried. The server computes one key to make a challenge. With far
/// fewer rounds, a phone would spend most of its time calling Web Crypto, which a bot can skip.
const ROUNDS: u32 = 1_000;

/// Turnstile's tokens have up to 2,048 characters.
const MAX_ANSWER_BYTES: usize = 4_096;

#[derive(Serialize, ToSchema)]
#[schema(as = JoinChallenge)]
pub struct Challenge {
    kind: ChallengeKind,
    /// A join that comes sooner than this is delayed.
    wait_ms: u64,
    /// For `form`, the answer. For `turnstile`, the answer is this, a colon, and the widget's token.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    site_key: Option<String>,
    /// With `signature`, a challenge of ALTCHA version 2. The answer is its payload, in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    parameters: Option<ChallengeParameters>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChallengeKind {
    None,
    Form,
    ProofOfWork,
    Turnstile,
}

impl From<&BotSettings> for ChallengeKind {
    fn from(bots: &BotSettings) -> Self {
        match bots.asks() {
            None => Self::None,
            Some(vez_core::Challenge::Form) => Self::Form,
            Some(vez_core::Challenge::ProofOfWork) => Self::ProofOfWork,
            Some(vez_core::Challenge::Turnstile) => Self::Turnstile,
        }
    }
}

impl App {
    pub fn challenge(&self, sale: &SaleHandle, client: IpAddr) -> Result<Challenge, Error> {
        let (settings, now) = (self.engine().settings_of(sale)?, self.engine().now());
        let (bots, sale) = (&settings.bots, sale.incarnation());
        let (kind, token) = (ChallengeKind::from(bots), Some(self.tokens().form_token(sale, now)));
        let bare = Challenge {
            kind,
            wait_ms: bots.human_time.0,
            token: None,
            site_key: None,
            parameters: None,
            signature: None,
        };
        Ok(match kind {
            ChallengeKind::None => Challenge { wait_ms: 0, ..bare },
            ChallengeKind::Form => Challenge { token, ..bare },
            ChallengeKind::Turnstile => Challenge {
                token,
                site_key: Some(self.site().turnstile()?.site_key().to_owned()),
                ..bare
            },
            ChallengeKind::ProofOfWork => {
                // Count now, not at the join, or a bot could fetch many while they are still easy.
                let work =
                    work_needed(bots, self.network_counter().count(now, client, (sale, "work")));
                let [signing, keying] = self.altcha_secrets().map(Some);
                let made = altcha::create_challenge(CreateChallengeOptions {
                    algorithm: "PBKDF2/SHA-256".to_owned(),
                    cost: ROUNDS,
                    counter: Some(work / 2 + u32::from_le_bytes(vez_engine::random_bytes()) % work),
                    data: Some(BTreeMap::from([("form".to_owned(), token.into())])),
                    expires_at: Some((now + WORK_LASTS).0 / 1_000),
                    hmac_signature_secret: signing,
                    hmac_key_signature_secret: keying,
                    ..CreateChallengeOptions::default()
                });
                let made = made.expect("the parameters are valid");
                Challenge { parameters: Some(made.parameters), signature: made.signature, ..bare }
            }
        })
    }

    /// Verifies the `answer` to a challenge, if there is one, and returns the join's credentials.
    pub async fn check_answer(
        &self,
        sale: Incarnation,
        bots: &BotSettings,
        client: IpAddr,
        answer: Option<&str>,
    ) -> Result<JoinCredentials, Error> {
        let now = self.engine().now();
        let mut credentials = JoinCredentials::default();
        if let Some(answer) = answer.filter(|_| bots.enabled) {
            if answer.len() > MAX_ANSWER_BYTES {
                return Err(Error::invalid(
                    "challenge",
                    format!("must be at most {MAX_ANSWER_BYTES} bytes long"),
                ));
            }
            let given_at = |form: &str| {
                self.tokens()
                    .read_form_token(sale, form)
                    .ok_or(challenge_failed("is not one that this sale gave out"))
            };
            let (given_at, solution) = match bots.challenge {
                vez_core::Challenge::Form => (given_at(answer)?, None),
                vez_core::Challenge::ProofOfWork => {
                    let (form, nonce) = self.solved(answer)?;
                    (given_at(&form)?, Some(self.tokens().solution_id(sale, &nonce)))
                }
                vez_core::Challenge::Turnstile => {
                    let (form, token) = answer.split_once(':').ok_or(challenge_failed(
                        "must be the challenge's token, a colon, and Turnstile's",
                    ))?;
                    let (given_at, site) = (given_at(form)?, self.site());
                    // A test widget gives everyone the same token.
                    let unique = if site.turnstile()?.is_for_tests() { answer } else { token };
                    let id = self.tokens().solution_id(sale, unique);
                    site.turnstile()?.verify(token, id, |host| site.has_host(host)).await?;
                    (given_at, Some(id))
                }
            };
            (credentials.challenge_age, credentials.solution) =
                (Some(now.since(given_at)), solution);
        }
        if is_too_fast(bots, credentials.challenge_age) {
            credentials.earlier_fast_joins =
                self.network_counter().count(now, client, (sale, "haste"));
        }
        Ok(credentials)
    }

    /// Verifies a proof of work, and returns its form token and its nonce.
    fn solved(&self, answer: &str) -> Result<(String, String), Refusal> {
        let payload =
            BASE64_STANDARD.decode(answer).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let altcha::Payload { challenge, solution } =
            payload.ok_or(challenge_failed("must be an ALTCHA payload, in base64"))?;
        let [signing, keying] = self.altcha_secrets();
        let options = VerifySolutionOptions {
            hmac_key_signature_secret: Some(keying),
            ..VerifySolutionOptions::new(&challenge, &solution, signing)
        };
        match altcha::verify_solution(options) {
            Ok(result) if result.verified => {}
            Ok(result) if result.expired => {
                return Err(challenge_failed("has expired; solve another"));
            }
            _ => return Err(challenge_failed("is not a solution to a challenge of this server's")),
        }
        let form = challenge.parameters.data.as_ref().and_then(|data| data.get("form")?.as_str());
        Ok((form.unwrap_or_default().to_owned(), challenge.parameters.nonce))
    }

    /// The secrets for ALTCHA's two signatures: of the challenge, and of the key that solves it.
    fn altcha_secrets(&self) -> [String; 2] {
        let secret = hex::encode(self.engine().secret("challenges"));
        ["challenge", "key"].map(|what| format!("{what} {secret}"))
    }
}
