//! Push messages to a shop's app, through the HTTP v1 API of Firebase Cloud Messaging.

use std::time::Duration;

use reqwest::Client;
use reqwest::header::CONTENT_TYPE;
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use rustls_pki_types::PrivatePkcs8KeyDer;
use rustls_pki_types::pem::PemObject;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::Instant;
use url::Url;
use vez_config::{Invalid, channels};
use vez_core::FailureKind;
use vez_dispatch::Verdict;

use super::provider::{FORM, api_url, client, first_chars, form, jwt, web_url};
use super::tried::{AttemptResult, SendResult};
use crate::Letter;
use crate::http::exchange;

const SCOPE: &str = "https://www.googleapis.com/auth/firebase.messaging";

/// The longest that Google lets an assertion or an access token last.
const TOKEN_SECONDS: u32 = 3_600;

/// Keeps a message within FCM's 4,096 bytes.
const MAX_TEXT_CHARS: usize = 200;

#[derive(Deserialize)]
struct Account {
    project_id: String,
    client_email: String,
    private_key: String,
    token_uri: String,
}

pub(super) struct Fcm {
    client: Client,
    url: Url,
    account: Account,
    key: RsaKeyPair,
    /// The access token, and when to replace it.
    token: Mutex<Option<(String, Instant)>>,
}

impl Fcm {
    pub fn new(spec: &channels::Fcm, file: &str) -> Result<Self, Invalid> {
        let wrong = || {
            Invalid::new(
                "service_account",
                "must be the JSON key of a service account, as the Firebase console gives it",
            )
        };
        let account: Account =
            serde_json::from_str(file.trim_start_matches('\u{feff}')).map_err(|_| wrong())?;
        web_url("service_account", &account.token_uri)?;
        let der = PrivatePkcs8KeyDer::from_pem_slice(account.private_key.as_bytes())
            .map_err(|_| wrong())?;
        let key = RsaKeyPair::from_pkcs8(der.secret_pkcs8_der()).map_err(|_| wrong())?;
        let url = api_url(
            spec.base_url.as_ref(),
            "https://fcm.googleapis.com",
            &["v1", "projects", &account.project_id, "messages:send"],
        )?;
        Ok(Self { client: client(Some(&url))?, url, account, key, token: Mutex::default() })
    }

    pub async fn send(&self, letter: &Letter) -> SendResult {
        let device = letter.to.fcm_token.as_deref().ok_or_else(AttemptResult::no_address)?;
        let [title, body] =
            [&letter.subject, &letter.short].map(|text| first_chars(text, MAX_TEXT_CHARS));
        let expires_at =
            jiff::Timestamp::now().as_second().saturating_add_unsigned(letter.time_left.as_secs());
        let message = json!({ "message": {
            "token": device,
            "notification": { "title": title, "body": body },
            "data": { "id": letter.id, "type": letter.topic.map_or("trial", |topic| topic.name()), "url": letter.url },
            "android": { "priority": "HIGH", "ttl": format!("{}s", letter.time_left.as_secs()), "notification": { "tag": letter.thread } },
            "apns": { "headers": { "apns-expiration": expires_at.to_string(), "apns-collapse-id": letter.thread } },
        } });
        let answer = exchange(
            self.client
                .post(self.url.clone())
                .bearer_auth(self.access_token().await?)
                .json(&message),
        )
        .await?;
        let reply: Value = serde_json::from_str(&answer.body).unwrap_or_default();
        let code = reply["error"]["details"]
            .as_array()
            .into_iter()
            .flatten()
            .find_map(|detail| detail["errorCode"].as_str());
        let tried = match (answer.status.as_u16(), code) {
            (_, Some("UNREGISTERED")) => AttemptResult::rejected(
                FailureKind::BadAddress,
                "the app is no longer on that device",
            ),
            // A wrong service account gives the same error, so the device's token is kept.
            (_, Some("SENDER_ID_MISMATCH")) => {
                AttemptResult::refused("the device's token is from another Firebase project")
            }
            (_, Some("THIRD_PARTY_AUTH_ERROR")) => {
                AttemptResult::refused("Apple refused the project's APNs key")
            }
            (400, _) if answer.body.contains("registration token") => {
                AttemptResult::rejected(FailureKind::BadAddress, "the device's token is malformed")
            }
            (400, _) => AttemptResult::refused("FCM refused the message"),
            (401, _) => {
                *self.token.lock().await = None;
                AttemptResult::new(Verdict::Failed, "FCM refused the access token")
            }
            (403 | 404, _) => AttemptResult::misconfigured(
                "the service account may not send for this project, or its FCM API is off",
            ),
            _ => AttemptResult::by_status(&answer),
        };
        Ok(tried.with_answer(answer, None))
    }

    /// The lock is held during a fetch, so that concurrent attempts share one new token.
    async fn access_token(&self) -> Result<String, AttemptResult> {
        let mut cached = self.token.lock().await;
        if let Some((token, _)) = cached.as_ref().filter(|(_, renew_at)| Instant::now() < *renew_at)
        {
            return Ok(token.clone());
        }
        let (now, Account { client_email, token_uri, .. }) =
            (jiff::Timestamp::now().as_second(), &self.account);
        let claims = json!({ "iss": client_email, "scope": SCOPE, "aud": token_uri, "iat": now, "exp": now + i64::from(TOKEN_SECONDS) });
        let assertion = jwt("RS256", &claims, |bytes| {
            let mut signature = vec![0; self.key.public().modulus_len()];
            self.key
                .sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), bytes, &mut signature)
                .expect("the signature has the key's length");
            signature
        });
        let body = form(&[
            ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"),
            ("assertion", &assertion),
        ]);
        let answer =
            exchange(self.client.post(token_uri).header(CONTENT_TYPE, FORM).body(body)).await;
        let answer = answer.map_err(|silence| {
            AttemptResult::misconfigured("Google's token service cannot be reached")
                .with_detail(None, &silence.cause)
        })?;
        let reply: Value = serde_json::from_str(&answer.body).unwrap_or_default();
        let Some(token) = reply["access_token"].as_str() else {
            return Err(AttemptResult::misconfigured("Google gave no access token; the account's key may be revoked, or this clock wrong").with_answer(answer, None));
        };
        let lasts = Duration::from_secs(
            reply["expires_in"].as_u64().unwrap_or(0).min(TOKEN_SECONDS.into()),
        );
        *cached = Some((token.to_owned(), Instant::now() + lasts.mul_f64(0.9)));
        Ok(token.to_owned())
    }
}
