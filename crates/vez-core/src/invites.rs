//! Who may enter a presale, and how often each invite has been used.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use crate::InviteId;
use crate::table::Table;

/// One code, or one detail of a person who was registered beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Invite {
    #[n(0)]
    pub id: InviteId,
    /// `None` for a person: a typed detail that could be used up would lock its owner out.
    #[n(1)]
    pub uses: Option<u32>,
}

/// Each invite with its uses so far.
pub(crate) type InviteRecords = Table<(Invite, u32)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Invites {
    records: InviteRecords,
    rows: BTreeMap<InviteId, u32>,
}

impl Invites {
    pub fn restore(records: InviteRecords) -> Self {
        let rows = records.iter_from(0).map(|(row, (invite, _))| (invite.id, row)).collect();
        Self { records, rows }
    }

    pub fn records(&self) -> &InviteRecords {
        &self.records
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, id: InviteId) -> Option<(Invite, u32)> {
        self.records.get(*self.rows.get(&id)?).copied()
    }

    pub fn has_uses_left(&self, id: InviteId) -> bool {
        self.get(id).is_some_and(|(invite, used)| invite.uses.is_none_or(|uses| used < uses))
    }

    /// One that is known keeps its uses so far.
    pub fn set(&mut self, invite: Invite) {
        let next = u32::try_from(self.len()).expect("invites are limited");
        let row = *self.rows.entry(invite.id).or_insert(next);
        self.records.insert(row, (invite, self.records.get(row).map_or(0, |&(_, used)| used)));
    }

    /// Counts one use, or takes it back.
    pub fn count(&mut self, id: InviteId, in_use: bool) {
        let (_, used) = self.records.get_mut(self.rows[&id]).expect("a row has its record");
        *used = if in_use { *used + 1 } else { *used - 1 };
    }
}
