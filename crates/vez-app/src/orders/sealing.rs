//! Encrypts a charge's instructions for the journal. A provider's page shows the buyer's e-mail
//! address, and a journal's export may be given to anyone.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use vez_core::{ChargeView, Way};
use vez_engine::random_bytes;
use vez_pay::Instructions;

use crate::App;

impl App {
    pub(super) fn seal(&self, instructions: Instructions) -> Vec<u8> {
        let (Instructions::PixCode(text) | Instructions::Url(text)) = instructions;
        let (nonce, mut bytes) = (random_bytes::<NONCE_LEN>(), text.into_bytes());
        let sealed = self.sealing_key().seal_in_place_append_tag(
            Nonce::assume_unique_for_key(nonce),
            Aad::empty(),
            &mut bytes,
        );
        sealed.expect("the text is short");
        [&nonce[..], &bytes].concat()
    }

    /// `None` while the charge cannot be paid.
    pub fn instructions_of(&self, charge: &ChargeView) -> Option<Instructions> {
        let (nonce, bytes) = charge.instructions.split_first_chunk()?;
        let mut bytes = bytes.to_vec();
        let opened = self.sealing_key().open_in_place(
            Nonce::assume_unique_for_key(*nonce),
            Aad::empty(),
            &mut bytes,
        );
        let text = str::from_utf8(opened.ok()?).ok()?.to_owned();
        Some(if charge.way == Way::Card {
            Instructions::Url(text)
        } else {
            Instructions::PixCode(text)
        })
    }

    fn sealing_key(&self) -> LessSafeKey {
        let key = UnboundKey::new(&CHACHA20_POLY1305, &self.engine().secret("charges"));
        LessSafeKey::new(key.expect("the secret has 32 bytes"))
    }
}
