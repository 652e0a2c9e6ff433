//! The draw that orders a lobby. `docs/draw.md` publishes the algorithm, so it never changes.

use minicbor::{Decode, Encode};
use ring::digest::{SHA256, digest};

use crate::Number;

/// Thirty-two random bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(transparent)]
pub struct Seed(#[cbor(with = "minicbor::bytes")] pub [u8; 32]);

impl Seed {
    /// As it is published, and as it is hashed.
    pub fn text(self) -> String {
        hex::encode(self.0)
    }

    /// What is published before the draw.
    pub fn hash(self) -> String {
        hex::encode(sha256(&self.text()))
    }
}

/// All that it takes to recompute one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Draw {
    #[n(0)]
    pub seed: Seed,
    #[n(1)]
    pub first: Number,
    #[n(2)]
    pub last: Number,
}

impl Draw {
    /// Gives each number its lot; the lowest lot is served first. Since `last` is part of it, even
    /// someone who knows the seed cannot tell the good numbers until the lobby has closed.
    pub fn lots(&self) -> impl Fn(Number) -> [u8; 32] + use<> {
        let start = format!("{}:{}:", self.seed.text(), self.last.0);
        move |number| sha256(&format!("{start}{}", number.0))
    }
}

/// A sale whose opening is moved can have another lobby, so each draw has a seed of its own.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Draws {
    #[n(0)]
    secret: Seed,
    #[n(1)]
    made: u32,
    #[n(2)]
    pub latest: Option<Draw>,
}

impl Draws {
    pub fn new(secret: Seed) -> Self {
        Self { secret, made: 0, latest: None }
    }

    pub fn next_seed(&self) -> Seed {
        Seed(sha256(&format!("{}:{}", self.secret.text(), self.made)))
    }

    pub fn add(&mut self, draw: Draw) {
        (self.made, self.latest) = (self.made + 1, Some(draw));
    }
}

fn sha256(text: &str) -> [u8; 32] {
    digest(&SHA256, text.as_bytes()).as_ref().try_into().expect("SHA-256 gives 32 bytes")
}
