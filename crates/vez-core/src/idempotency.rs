//! Idempotency keys: what each one was used for, and with what outcome.

use std::collections::BTreeSet;

use minicbor::{Decode, Encode};
use vez_journal::{Event, IdempotencyKey, Moment, Outcome};

use crate::collections::{Table, with_key};

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct KeyUse {
    #[n(0)] pub key: IdempotencyKey,
    #[n(1)] pub outcome: Outcome,
    #[n(2)] pub at: Moment,
}

/// The uses in order of age, in rows `oldest..next`. Row numbers wrap around.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct KeyLog {
    #[n(0)] uses: Table<KeyUse>,
    #[n(1)] oldest: u32,
    #[n(2)] next: u32,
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

    pub fn kept(&self) -> Vec<(IdempotencyKey, Outcome, Moment)> {
        let uses = self.lasting.oldest_first().chain(self.brief.oldest_first());
        uses.map(|used| (used.key, used.outcome, used.at)).collect()
    }

    pub fn from_kept(kept: &[(IdempotencyKey, Outcome, Moment)]) -> Self {
        let mut keys = Self::default();
        kept.iter().for_each(|&(key, outcome, at)| keys.remember(KeyUse { key, outcome, at }));
        keys
    }

    pub fn logs(&self) -> [KeyLog; 2] {
        [self.lasting.log.clone(), self.brief.log.clone()]
    }

    pub fn len(&self) -> usize {
        self.lasting.rows.len() + self.brief.rows.len()
    }

    pub fn find(&self, key: &IdempotencyKey) -> Option<&KeyUse> {
        let Uses { log, rows } = if key.is_brief() { &self.brief } else { &self.lasting };
        let mut alike = with_key(rows, prefix(key), |row| row).filter_map(|row| log.uses.get(row));
        alike.find(|used| used.key.key == key.key)
    }

    pub fn apply(&mut self, at: Moment, event: &Event) {
        match *event {
            Event::KeyUsed { key, outcome } => self.remember(KeyUse { key, outcome, at }),
            Event::KeysForgotten { count } => self.lasting.forget_oldest(count),
            Event::BriefKeysForgotten { count } => self.brief.forget_oldest(count),
            _ => {}
        }
    }

    fn remember(&mut self, used: KeyUse) {
        let Uses { log, rows } =
            if used.key.is_brief() { &mut self.brief } else { &mut self.lasting };
        rows.insert((prefix(&used.key), log.next));
        log.uses.insert(log.next, used);
        log.next = log.next.wrapping_add(1);
    }
}

/// A set of keys that are all kept for the same time.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Uses {
    log: KeyLog,
    /// Pairs of a key's first four bytes and its row. Keys are hashes, so few share a prefix.
    rows: BTreeSet<(u32, u32)>,
}

impl Uses {
    fn restore(log: KeyLog) -> Self {
        let rows = log.uses.iter_from(0).map(|(row, used)| (prefix(&used.key), row)).collect();
        Self { log, rows }
    }

    /// When each key was used, oldest first.
    pub fn times(&self) -> impl Iterator<Item = Moment> {
        self.oldest_first().map(|used| used.at)
    }

    fn oldest_first(&self) -> impl Iterator<Item = &KeyUse> {
        (0..).map_while(|age| self.log.uses.get(self.log.oldest.wrapping_add(age)))
    }

    fn forget_oldest(&mut self, count: u32) {
        for _ in 0..count {
            let used = self.log.uses.remove(self.log.oldest).expect("a forgotten key was known");
            self.rows.remove(&(prefix(&used.key), self.log.oldest));
            self.log.oldest = self.log.oldest.wrapping_add(1);
        }
    }
}

fn prefix(key: &IdempotencyKey) -> u32 {
    u32::from_be_bytes(*key.key.first_chunk().expect("it has 16 bytes"))
}
