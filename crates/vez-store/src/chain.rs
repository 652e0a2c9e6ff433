//! The hash chain that links a journal's batches.

use ring::digest::{Context, SHA256};

/// A sale's random identity. A sale that is deleted and created again gets a new incarnation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Incarnation(pub [u8; 8]);

/// Where a journal ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    /// How many batches there are.
    pub position: i64,
    pub hash: [u8; 32],
}

impl Head {
    /// The head of an empty journal: SHA-256 of the incarnation and then the sale's id.
    pub fn start(id: &str, incarnation: Incarnation) -> Self {
        Self { position: 0, hash: sha256(&[&incarnation.0, id.as_bytes()]) }
    }
}

/// The events of one step, linked by a hash to all earlier batches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    pub(crate) previous: Head,
    pub(crate) head: Head,
    pub(crate) at: i64,
    pub(crate) events: Vec<u8>,
}

impl Batch {
    /// The hash is SHA-256 of the previous hash, the position and the time (each as 8 bytes,
    /// big-endian), and the events.
    pub fn after(previous: Head, at: i64, events: Vec<u8>) -> Self {
        let position = previous.position + 1;
        let hash = sha256(&[&previous.hash, &position.to_be_bytes(), &at.to_be_bytes(), &events]);
        Self { previous, head: Head { position, hash }, at, events }
    }

    /// Where a chain of batches begins and ends.
    pub(crate) fn span(batches: &[Self]) -> (Head, Head) {
        (batches[0].previous, batches[batches.len() - 1].head)
    }

    /// The journal's head before this batch.
    pub fn previous(&self) -> Head {
        self.previous
    }

    /// The journal's head once this batch is in it.
    pub fn head(&self) -> Head {
        self.head
    }

    pub fn at(&self) -> i64 {
        self.at
    }

    pub fn events(&self) -> &[u8] {
        &self.events
    }
}

pub(crate) fn sha256(parts: &[&[u8]]) -> [u8; 32] {
    let mut context = Context::new(&SHA256);
    parts.iter().for_each(|part| context.update(part));
    context.finish().as_ref().try_into().expect("SHA-256 gives 32 bytes")
}
