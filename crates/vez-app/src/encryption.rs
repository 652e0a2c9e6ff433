//! Encrypts short texts with ChaCha20-Poly1305. The random nonce comes first in the result.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use vez_engine::random_bytes;

pub(crate) fn encrypt(key: &[u8; 32], plain: &[u8]) -> Vec<u8> {
    let (nonce, mut bytes) = (random_bytes::<NONCE_LEN>(), plain.to_vec());
    cipher(key)
        .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes)
        .expect("the text is short");
    [&nonce[..], &bytes].concat()
}

pub(crate) fn decrypt(key: &[u8; 32], encrypted: &[u8]) -> Option<Vec<u8>> {
    let (&nonce, bytes) = encrypted.split_first_chunk()?;
    let (nonce, mut bytes) = (Nonce::assume_unique_for_key(nonce), bytes.to_vec());
    Some(cipher(key).open_in_place(nonce, Aad::empty(), &mut bytes).ok()?.to_vec())
}

fn cipher(key: &[u8; 32]) -> LessSafeKey {
    LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, key).expect("the key has 32 bytes"))
}
