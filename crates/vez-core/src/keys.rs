//! Idempotency keys: what each one was used for, and with what outcome.

use std::collections::BTreeSet;

use minicbor::{Decode, Encode};

use crate::membership::with_key;
use crate::table::Table;
use crate::{Moment, Outcome};

/// A caller's key and the request that it came with, both hashed with a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct IdempotencyKey {
    #[cbor(n(0), with = "minicbor::bytes")]
    pub key: [u8; 16],
    /// All zeros in a [brief](Self::brief) key.
    #[cbor(n(1), with = "minicbor::bytes")]
    pub request: [u8; 8],
}

impl IdempotencyKey {
    /// A key that Vez makes itself, for a form or a solved challenge. It has no request to compare,
    /// and is kept for only [`KEEP_BRIEF_KEYS`](crate::limits::KEEP_BRIEF_KEYS).
    pub fn brief(key: [u8; 16]) -> Self {
        Self { key, request: [0; 8] }
    }

    fn is_brief(&self) -> bool {
        self.request == [0; 8]
    }

    fn prefix(&self) -> u32 {
        u32::from_be_bytes(*self.key.first_chunk().expect("it has 16 bytes"))
    }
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
    pub lasting: Uses,
    pub brief: Uses,
}

impl Keys {
    pub fn restore([lasting, brief]: [KeyLog; 2]) -> Self {
        Self { lasting: Uses::restore(lasting), brief: Uses::restore(brief) }
    }

    pub fn logs(&self) -> [KeyLog; 2] {
        [self.lasting.log.clone(), self.brief.log.clone()]
    }

    pub fn len(&self) -> usize {
        self.lasting.rows.len() + self.brief.rows.len()
    }

    pub fn find(&self, key: &IdempotencyKey) -> Option<&KeyUse> {
        let Uses { log, rows } = if key.is_brief() { &self.brief } else { &self.lasting };
        let mut alike = with_key(rows, key.prefix(), |row| row).filter_map(|row| log.uses.get(row));
        alike.find(|used| used.key.key == key.key)
    }

    pub fn remember(&mut self, used: KeyUse) {
        let Uses { log, rows } =
            if used.key.is_brief() { &mut self.brief } else { &mut self.lasting };
        rows.insert((used.key.prefix(), log.next));
        log.uses.insert(log.next, used);
        log.next = log.next.wrapping_add(1);
    }
}

/// Keys that are kept equally long.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Uses {
    log: KeyLog,
    /// Each row under the start of its key, which is a hash, and so shared by very few.
    rows: BTreeSet<(u32, u32)>,
}

impl Uses {
    fn restore(log: KeyLog) -> Self {
        let rows = log.uses.iter_from(0).map(|(row, used)| (used.key.prefix(), row)).collect();
        Self { log, rows }
    }

    /// When each was used, oldest first.
    pub fn times(&self) -> impl Iterator<Item = Moment> {
        (0..).map_while(|age| Some(self.log.uses.get(self.log.oldest.wrapping_add(age))?.at))
    }

    pub fn forget_oldest(&mut self, count: u32) {
        for _ in 0..count {
            let used = self.log.uses.remove(self.log.oldest).expect("a forgotten key was known");
            self.rows.remove(&(used.key.prefix(), self.log.oldest));
            self.log.oldest = self.log.oldest.wrapping_add(1);
        }
    }
}
