//! Codes from an authenticator app, by RFC 6238: six digits that change every 30 seconds.

use ring::hmac;
use subtle::ConstantTimeEq;
use vez_core::Moment;

const PERIOD_MS: i64 = 30_000;

/// What the person gives to their app.
pub struct NewSecondFactor {
    /// In base 32, for typing.
    pub secret: String,
    /// The text of the QR code.
    pub url: String,
}

impl NewSecondFactor {
    pub(super) fn new(secret: &[u8], email: &str) -> Self {
        let secret = data_encoding::BASE32_NOPAD.encode(secret);
        let label = String::from_iter(url::form_urlencoded::byte_serialize(email.as_bytes()));
        Self { url: format!("otpauth://totp/Vez:{label}?secret={secret}&issuer=Vez"), secret }
    }
}

/// The period that `code` is of. A phone's clock may be one period off.
pub(super) fn period_of(secret: &[u8], code: &str, now: Moment) -> Option<i64> {
    let (code, period) = (code.replace(' ', ""), now.0 / PERIOD_MS);
    (period - 1..=period + 1)
        .find(|&period| code_of(secret, period).as_bytes().ct_eq(code.as_bytes()).into())
}

fn code_of(secret: &[u8], period: i64) -> String {
    let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, secret);
    let hash = hmac::sign(&key, &period.to_be_bytes());
    let bytes = hash.as_ref()[usize::from(hash.as_ref()[19] & 15)..].first_chunk();
    let number = u32::from_be_bytes(*bytes.expect("SHA-1 gives 20 bytes")) & 0x7fff_ffff;
    format!("{:06}", number % 1_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The secret and the code are from the test vectors of RFC 6238.
    #[test]
    fn a_code_is_good_in_its_period_and_the_ones_beside_it() {
        let at =
            |second: i64| period_of(b"12345678901234567890", "081 804", Moment(second * 1_000));
        let found = [-60, -30, 0, 30, 60].map(|offset| at(1_111_111_109 + offset));
        assert_eq!(found, [None, Some(37_037_036), Some(37_037_036), Some(37_037_036), None]);
    }
}
