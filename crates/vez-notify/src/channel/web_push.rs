//! Web Push: RFC 8030 for delivery, RFC 8291 for encryption and RFC 8292 for who is sending.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64_URL;
use reqwest::Client;
use reqwest::header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE};
use ring::agreement::{self, ECDH_P256, EphemeralPrivateKey, UnparsedPublicKey};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use ring::{aead, hmac};
use serde_json::json;
use url::{Origin, Url};
use vez_config::{Invalid, channels};
use vez_contact::PushSubscription;
use vez_core::FailureKind;
use vez_dispatch::Verdict;
use vez_engine::random_bytes;

use super::provider::{client, first_chars, jwt, web_url};
use super::tried::{AttemptResult, SendResult};
use crate::Letter;
use crate::http::exchange;

/// The push services of Chrome, Firefox, Safari and Edge. An endpoint comes from an anonymous
/// visitor, who must not be able to aim this server at any other host.
const KNOWN_HOSTS: [&str; 5] = [
    "fcm.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
];

/// A message is one record of this size at most.
const RECORD_BYTES: u32 = 4_096;

/// With the link, a title and a text this long stay within the 3,993 bytes that services carry.
const MAX_TEXT_CHARS: usize = 200;

/// A token lasts twelve hours and is replaced after one. Apple asks that it not be replaced sooner.
const TOKEN_SECONDS: i64 = 12 * 3_600;
const RENEW_SECONDS: i64 = 3_600;

/// The pause for a busy push service that names no time, and the longest pause that it may name.
const REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(3_600);

/// A public and a private key, as `public_key` and `private_key` take them.
pub fn new_push_keys() -> (String, String) {
    let random = SystemRandom::new();
    let document =
        EcdsaKeyPair::generate_pkcs8(&ES256, &random).expect("the system has a random generator");
    let pair = EcdsaKeyPair::from_pkcs8(&ES256, document.as_ref(), &random)
        .expect("the key was just made");
    // For P-256 the document has a fixed layout, with the private scalar here.
    (BASE64_URL.encode(pair.public_key()), BASE64_URL.encode(&document.as_ref()[36..68]))
}

pub(super) struct WebPush {
    client: Client,
    pub public_key: String,
    pair: EcdsaKeyPair,
    subject: String,
    extra_origins: Vec<Origin>,
    /// The token for each origin, and when it was made.
    tokens: Mutex<BTreeMap<String, (i64, String)>>,
    /// The origins that have asked for a pause, and when each pause ends.
    resting: Mutex<BTreeMap<String, Instant>>,
}

impl WebPush {
    pub fn new(spec: &channels::WebPush) -> Result<Self, Invalid> {
        let [private, public] = [&spec.private_key, &spec.public_key]
            .map(|key| BASE64_URL.decode(key.trim_end_matches('=')).unwrap_or_default());
        let pair = EcdsaKeyPair::from_private_key_and_public_key(&ES256, &private, &public, &SystemRandom::new())
            .map_err(|_| Invalid::new("private_key", "must make a P-256 pair with public_key, both in base64url; `vez channel keys` makes one"))?;
        if !spec.subject.starts_with("mailto:") && !spec.subject.starts_with("https://") {
            return Err(Invalid::new("subject", "must start with mailto: or https://"));
        }
        let extra_origins = spec
            .extra_origins
            .iter()
            .flatten()
            .map(|url| web_url("extra_origins", url).map(|url| url.origin()));
        Ok(Self {
            client: client(None)?,
            public_key: BASE64_URL.encode(public),
            pair,
            subject: String::from(&*spec.subject),
            extra_origins: extra_origins.collect::<Result<_, _>>()?,
            tokens: Mutex::default(),
            resting: Mutex::default(),
        })
    }

    pub fn allowed(&self, endpoint: &str) -> Option<Url> {
        let url = Url::parse(endpoint)
            .ok()
            .filter(|url| url.username().is_empty() && url.password().is_none())?;
        let is_known = |host: &str| {
            KNOWN_HOSTS
                .iter()
                .any(|known| host == *known || (known.starts_with('.') && host.ends_with(known)))
        };
        let is_public =
            url.scheme() == "https" && url.port().is_none() && url.domain().is_some_and(is_known);
        (is_public || self.extra_origins.contains(&url.origin())).then_some(url)
    }

    /// Visitors choose the push services, so a busy or dead one delays only its own messages.
    pub async fn send(&self, letter: &Letter) -> SendResult {
        let ended = |cause| AttemptResult::rejected(FailureKind::BadAddress, cause);
        let to = letter.to.web_push.as_ref().ok_or_else(AttemptResult::no_address)?;
        let url = self.allowed(&to.endpoint).ok_or_else(|| {
            AttemptResult::refused(
                "the endpoint is not at a known push service, nor under extra_origins",
            )
        })?;
        let origin = url.origin().ascii_serialization();
        if self.resting().contains_key(&origin) {
            return Ok(AttemptResult::new(
                Verdict::Postponed,
                "the push service has asked for a pause",
            ));
        }
        let [title, body] =
            [&letter.subject, &letter.short].map(|text| first_chars(text, MAX_TEXT_CHARS));
        let payload =
            json!({ "title": title, "body": body, "url": letter.url, "tag": letter.thread });
        let encrypted = encrypt(to, payload.to_string().into_bytes())
            .ok_or_else(|| ended("the subscription's key is not a P-256 key"))?;
        let request = self
            .client
            .post(url.clone())
            .header(
                AUTHORIZATION,
                format!("vapid t={}, k={}", self.token(origin.clone()), self.public_key),
            )
            .header(CONTENT_ENCODING, "aes128gcm")
            .header(CONTENT_TYPE, "application/octet-stream")
            .header("ttl", letter.time_left.as_secs())
            .header("urgency", if letter.deadline.is_some() { "high" } else { "normal" });
        let answer = exchange(request.body(encrypted))
            .await
            .map_err(|silence| AttemptResult { verdict: Verdict::Postponed, ..silence.into() })?;
        let tried = match answer.status.as_u16() {
            // The push service of Edge throttles with 406.
            406 | 429 | 500.. => {
                self.resting().insert(
                    origin,
                    Instant::now() + answer.hints.retry_after.unwrap_or(REST).min(LONGEST_REST),
                );
                AttemptResult::new(Verdict::Postponed, "the push service is busy or failing")
            }
            404 | 410 => ended("the subscription has ended"),
            401 | 403 => AttemptResult::refused(
                "the push service refused our keys or subject; the browser may have subscribed under other keys",
            ),
            _ => AttemptResult::by_status(&answer),
        };
        Ok(AttemptResult { hints: Box::default(), ..tried.with_answer(answer, None) })
    }

    fn resting(&self) -> MutexGuard<'_, BTreeMap<String, Instant>> {
        let mut resting = self.resting.lock().expect("no holder panics");
        resting.retain(|_, until| *until > Instant::now());
        resting
    }

    fn token(&self, origin: String) -> String {
        let now = jiff::Timestamp::now().as_second();
        let mut tokens = self.tokens.lock().expect("no holder panics");
        tokens.retain(|_, (made_at, _)| now - *made_at < RENEW_SECONDS);
        let claims = json!({ "aud": origin, "exp": now + TOKEN_SECONDS, "sub": self.subject });
        let sign = |bytes: &[u8]| {
            self.pair
                .sign(&SystemRandom::new(), bytes)
                .expect("the system has a random generator")
                .as_ref()
                .to_vec()
        };
        tokens.entry(origin).or_insert_with(|| (now, jwt("ES256", &claims, sign))).1.clone()
    }
}

fn encrypt(to: &PushSubscription, mut record: Vec<u8>) -> Option<Vec<u8>> {
    let private = EphemeralPrivateKey::generate(&ECDH_P256, &SystemRandom::new()).ok()?;
    let (public, salt) = (private.compute_public_key().ok()?, random_bytes::<16>());
    let info = [b"WebPush: info\0", &to.public_key[..], public.as_ref()].concat();
    let secret = agreement::agree_ephemeral(
        private,
        &UnparsedPublicKey::new(&ECDH_P256, to.public_key),
        |shared| hkdf::<32>(&to.auth, shared, &info),
    )
    .ok()?;
    let key = aead::UnboundKey::new(
        &aead::AES_128_GCM,
        &hkdf::<16>(&salt, &secret, b"Content-Encoding: aes128gcm\0"),
    )
    .ok()?;
    let nonce =
        aead::Nonce::assume_unique_for_key(hkdf(&salt, &secret, b"Content-Encoding: nonce\0"));
    // This byte marks the last record.
    record.push(2);
    aead::LessSafeKey::new(key)
        .seal_in_place_append_tag(nonce, aead::Aad::empty(), &mut record)
        .ok()?;
    Some([&salt[..], &RECORD_BYTES.to_be_bytes(), &[65], public.as_ref(), &record].concat())
}

/// HKDF-SHA-256, for no more than one block of output.
fn hkdf<const N: usize>(salt: &[u8], secret: &[u8], info: &[u8]) -> [u8; N] {
    let mac = |key: &[u8], data: &[u8]| hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), data);
    *mac(mac(salt, secret).as_ref(), &[info, &[1]].concat())
        .as_ref()
        .first_chunk()
        .expect("SHA-256 gives 32 bytes")
}
