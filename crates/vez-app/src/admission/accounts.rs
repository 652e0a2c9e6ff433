//! Signed accounts: JWTs that the shop signs with HS256, using the SHA-256 of the shop key.
//!
//! Vez keeps only that digest of the key, and the shop needs no second secret.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::hmac;
use serde::Deserialize;
use vez_core::{Refusal, Settings, Span};

use crate::App;

/// Anyone with the token gets the account's place, so a token must not live long.
const LONGEST_LIFE: Span = Span::hours(24);

/// How far the shop's clock may be ahead of ours.
const SKEW: Span = Span::minutes(5);

const MAX_ACCOUNT_BYTES: usize = 254;

#[derive(Deserialize)]
struct Claims {
    sub: String,
    aud: String,
    exp: f64,
}

impl App {
    /// Verifies `token` for this sale, and returns the shop's id for the customer.
    pub fn verify_account_token(
        &self,
        token: &str,
        sale: &str,
        settings: &Settings,
    ) -> Result<String, Refusal> {
        let barred = |cause| Refusal::NotAdmitted { field: "account", cause };
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.keys().shop.0);
        let signed = token.rsplit_once('.').filter(|(signed, signature)| {
            BASE64
                .decode(signature)
                .is_ok_and(|tag| hmac::verify(&key, signed.as_bytes(), &tag).is_ok())
        });
        let (signed, _) = signed
            .ok_or(barred("must be a JWT signed with HS256 under the SHA-256 of the shop key"))?;
        let claims = signed
            .split_once('.')
            .and_then(|(_, claims)| serde_json::from_slice(&BASE64.decode(claims).ok()?).ok());
        let Claims { sub, aud, exp } =
            claims.ok_or(barred("needs `sub` and `aud` as text, and `exp` as a number"))?;
        let left = exp * 1_000.0 - self.engine().now().0 as f64;
        let account = sub.trim();
        if aud != sale && Some(&aud) != settings.alias.as_ref() {
            Err(barred("its `aud` is not this sale's id or alias"))
        } else if left <= 0.0 {
            Err(barred("has expired"))
        } else if left > (LONGEST_LIFE + SKEW).0 as f64 {
            Err(barred("its `exp` must be in seconds, and at most a day away"))
        } else if !(1..=MAX_ACCOUNT_BYTES).contains(&account.len())
            || sub.contains(char::is_control)
        {
            Err(barred("its `sub` must be 1 to 254 bytes long, with no control characters"))
        } else {
            Ok(account.to_owned())
        }
    }
}
