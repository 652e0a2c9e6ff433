//! Idempotency keys: what each one was used for, and with what outcome.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use crate::table::Table;
use crate::{Moment, Outcome};

/// A caller's key and the request that it came with, both hashed with a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct IdempotencyKey {
    #[cbor(n(0), with = "minicbor::bytes")]
    pub key: [u8; 16],
    #[cbor(n(1), with = "minicbor::bytes")]
    pub request: [u8; 8],
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct KeyUse {
    #[n(0)]
    pub key: IdempotencyKey,
    #[n(1)]
    pub outcome: Outcome,
    #[n(2)]
    pub at: Moment,
}

/// The uses in order of age, in rows `oldest..next`. Row numbers wrap around.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct KeyLog {
    #[n(0)]
    uses: Table<KeyUse>,
    #[n(1)]
    oldest: u32,
    #[n(2)]
    next: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Keys {
    log: KeyLog,
    rows: BTreeMap<[u8; 16], u32>,
}

impl Keys {
    pub fn restore(log: KeyLog) -> Self {
        let rows = log.uses.iter_from(0).map(|(row, used)| (used.key.key, row)).collect();
        Self { log, rows }
    }

    pub fn log(&self) -> &KeyLog {
        &self.log
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn find(&self, key: &IdempotencyKey) -> Option<&KeyUse> {
        self.log.uses.get(*self.rows.get(&key.key)?)
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = &KeyUse> {
        (0..).map_while(|age| self.log.uses.get(self.log.oldest.wrapping_add(age)))
    }

    pub fn remember(&mut self, used: KeyUse) {
        self.rows.insert(used.key.key, self.log.next);
        self.log.uses.insert(self.log.next, used);
        self.log.next = self.log.next.wrapping_add(1);
    }

    pub fn forget_oldest(&mut self, count: u32) {
        for _ in 0..count {
            let used = self.log.uses.remove(self.log.oldest).expect("a forgotten key was known");
            self.rows.remove(&used.key.key);
            self.log.oldest = self.log.oldest.wrapping_add(1);
        }
    }
}
