//! Place tokens and hold ids. Each carries its own proof, so none has to be stored or looked up.
//!
//! The proof covers the sale's incarnation: a sale made again under the same id refuses old ones.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::hmac;
use subtle::ConstantTimeEq;
use vez_core::{HoldNumber, IdempotencyKey, Number};
use vez_engine::Incarnation;

/// 128 bits: far beyond guessing.
const PROOF_BYTES: usize = 16;

/// What a place's token says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ticket {
    pub number: Number,
    /// Carried here so that millions of places need no memory for it.
    pub return_to: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Tokens(hmac::Key);

impl Tokens {
    pub fn new(secret: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, secret))
    }

    pub fn place_token(&self, sale: Incarnation, ticket: &Ticket) -> String {
        let (number, return_to) = (
            ticket.number.0.to_be_bytes(),
            ticket.return_to.as_deref().unwrap_or_default().as_bytes(),
        );
        let proof: [u8; PROOF_BYTES] = self.hash(b'p', &[&sale.0, &number, return_to]);
        BASE64.encode([&number[..], &proof, return_to].concat())
    }

    pub fn read_place_token(&self, sale: Incarnation, token: &str) -> Option<Ticket> {
        let bytes = BASE64.decode(token).ok()?;
        let (number, rest) = bytes.split_first_chunk::<4>()?;
        let (proof, return_to) = rest.split_first_chunk::<PROOF_BYTES>()?;
        self.verify(b'p', &[&sale.0, number, return_to], proof)?;
        let return_to = Some(str::from_utf8(return_to).ok()?).filter(|url| !url.is_empty());
        Some(Ticket {
            number: Number(u32::from_be_bytes(*number)),
            return_to: return_to.map(str::to_owned),
        })
    }

    /// It names the sale too, since the shop's routes take a hold's id alone.
    pub fn hold_id(&self, sale: Incarnation, hold: HoldNumber) -> String {
        let number = hold.0.to_be_bytes();
        let proof: [u8; PROOF_BYTES] = self.hash(b'h', &[&sale.0, &number]);
        format!("h_{}", BASE64.encode([&sale.0[..], &number, &proof].concat()))
    }

    pub fn read_hold_id(&self, id: &str) -> Option<(Incarnation, HoldNumber)> {
        let bytes = BASE64.decode(id.strip_prefix("h_")?).ok()?;
        let (sale, rest) = bytes.split_first_chunk::<8>()?;
        let (number, proof) = rest.split_first_chunk::<4>()?;
        self.verify(b'h', &[sale, number], proof.try_into().ok()?)?;
        Some((Incarnation(*sale), HoldNumber(u32::from_be_bytes(*number))))
    }

    /// `caller` keeps one caller's keys apart from another's.
    pub fn idempotency_key(&self, caller: &str, key: &[u8], request: &[u8]) -> IdempotencyKey {
        let key = self.hash(b'k', &[caller.as_bytes(), b"\n", key]);
        // Salted with the key, so that the journal cannot show two requests to name the same buyer.
        IdempotencyKey { key, request: self.hash(b'r', &[&key, request]) }
    }

    fn verify(&self, purpose: u8, parts: &[&[u8]], proof: &[u8; PROOF_BYTES]) -> Option<()> {
        bool::from(self.hash::<PROOF_BYTES>(purpose, parts).ct_eq(proof)).then_some(())
    }

    fn hash<const N: usize>(&self, purpose: u8, parts: &[&[u8]]) -> [u8; N] {
        let mut context = hmac::Context::with_key(&self.0);
        context.update(&[purpose]);
        parts.iter().for_each(|part| context.update(part));
        *context.sign().as_ref().first_chunk().expect("HMAC-SHA256 gives 32 bytes")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SALE: Incarnation = Incarnation([1; 8]);

    fn with_each_character_changed(text: &str) -> impl Iterator<Item = String> {
        (0..text.len()).map(|at| {
            format!(
                "{}{}{}",
                &text[..at],
                if &text[at..=at] == "A" { "Q" } else { "A" },
                &text[at + 1..]
            )
        })
    }

    /// Visitors and shops keep these across upgrades.
    #[test]
    fn the_formats_do_not_change() {
        let tokens = Tokens::new(b"secret");
        assert_eq!(
            tokens.place_token(SALE, &Ticket { number: Number(7), return_to: Some("/a".into()) }),
            "AAAAB6qMm0iZ0zx95qtTHHjcMNsvYQ"
        );
        assert_eq!(tokens.hold_id(SALE, HoldNumber(7)), "h_AQEBAQEBAQEAAAAHhLw-67PA6tOP5aZJDyh2Cg");
        assert_eq!(
            hex::encode(tokens.idempotency_key("shop", b"key", b"").key),
            "9ceadb8c441104988d4c344836ff6b5d"
        );
    }

    #[test]
    fn a_token_reads_back_only_unchanged_and_in_its_own_sale() {
        let (tokens, ticket) = (
            Tokens::new(b"secret"),
            Ticket { number: Number(7), return_to: Some("https://a.example/".into()) },
        );
        let token = tokens.place_token(SALE, &ticket);
        assert_eq!(tokens.read_place_token(SALE, &token), Some(ticket));
        assert_eq!(tokens.read_place_token(Incarnation([2; 8]), &token), None);
        assert!(
            with_each_character_changed(&token)
                .all(|forged| tokens.read_place_token(SALE, &forged).is_none())
        );
        assert!((0..token.len()).all(|end| tokens.read_place_token(SALE, &token[..end]).is_none()));
    }

    #[test]
    fn a_hold_id_reads_back_only_unchanged() {
        let tokens = Tokens::new(b"secret");
        let id = tokens.hold_id(SALE, HoldNumber(7));
        assert_eq!(tokens.read_hold_id(&id), Some((SALE, HoldNumber(7))));
        assert!(
            with_each_character_changed(&id).all(|forged| tokens.read_hold_id(&forged).is_none())
        );
    }
}
