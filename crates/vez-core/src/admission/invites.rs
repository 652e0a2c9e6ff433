//! Who may enter a presale, and how often each invite has been used.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use vez_journal::{Ending, Event, Invite, InviteId, Number};

use crate::collections::Table;
use crate::limits::MAX_CHANGES;
use crate::line::Line;

pub(crate) type InviteRecords = Table<InviteRecord>;

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct InviteRecord {
    #[n(0)] pub invite: Invite,
    #[n(1)] pub used: u32,
    /// How often a use was given back.
    #[n(2)] pub returned: u32,
}

impl InviteRecord {
    pub fn has_uses_left(&self) -> bool {
        self.invite.uses.is_none_or(|uses| self.used < uses)
    }

    /// Otherwise one code could be used to leave and join without end.
    pub fn has_changes_left(&self) -> bool {
        self.invite.uses.is_none_or(|uses| self.returned / u32::from(MAX_CHANGES) < uses)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Invites {
    records: InviteRecords,
    rows: BTreeMap<InviteId, u32>,
    /// How many have uses left.
    usable: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct InviteView {
    /// From 1, in the order in which the invites were added.
    pub number: u32,
    pub invite: Invite,
    pub used: u32,
}

impl Invites {
    pub fn restore(records: InviteRecords) -> Self {
        let rows = records.iter_from(0).map(|(row, record)| (record.invite.id, row)).collect();
        let usable = records.iter_from(0).filter(|(_, record)| record.has_uses_left()).count();
        Self { records, rows, usable }
    }

    pub fn kept(&self) -> Vec<(Invite, u32, u32)> {
        self.records.iter_from(0).map(|(_, own)| (own.invite, own.used, own.returned)).collect()
    }

    pub fn from_kept(kept: &[(Invite, u32, u32)]) -> Self {
        let mut records = InviteRecords::default();
        for (row, &(invite, used, returned)) in (0..).zip(kept) {
            records.insert(row, InviteRecord { invite, used, returned });
        }
        Self::restore(records)
    }

    pub fn records(&self) -> &InviteRecords {
        &self.records
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, id: InviteId) -> Option<InviteRecord> {
        self.records.get(*self.rows.get(&id)?).copied()
    }

    pub fn has_uses_left(&self, id: InviteId) -> bool {
        self.get(id).is_some_and(|record| record.has_uses_left())
    }

    pub fn usable(&self) -> usize {
        self.usable
    }

    pub fn view(&self, id: InviteId) -> Option<InviteView> {
        self.views_after(*self.rows.get(&id)?).next()
    }

    pub fn views_after(&self, number: u32) -> impl Iterator<Item = InviteView> {
        self.records.iter_from(number).map(|(row, &InviteRecord { invite, used, .. })| InviteView {
            number: row + 1,
            invite,
            used,
        })
    }

    /// `line` is as it was before the event.
    pub fn apply(&mut self, event: &Event, line: &Line) {
        match event {
            Event::InvitesSet { invites } => invites.iter().for_each(|&invite| self.set(invite)),
            Event::InviteUsed { invite, .. } => self.count(*invite, true),
            // A place that ends without a purchase or an entry gives its use back. A late payment
            // takes the use again.
            Event::PlacesEnded { places, ending } => {
                let keeps_it = matches!(ending, Ending::Bought | Ending::Waitlisted);
                for place in places.iter().map(|place| &line[Number(place)]) {
                    match place.extras.as_ref().and_then(|extras| extras.invite) {
                        Some(invite) if place.invite_in_use().is_some() != keeps_it => {
                            self.count(invite, keeps_it)
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// An invite that already exists keeps its count of uses.
    fn set(&mut self, invite: Invite) {
        let next = u32::try_from(self.len()).expect("invites are limited");
        let row = *self.rows.entry(invite.id).or_insert(next);
        let (used, returned) = self.records.get(row).map_or((0, 0), |old| (old.used, old.returned));
        self.put(row, InviteRecord { invite, used, returned });
    }

    /// Counts one use, or takes it back.
    fn count(&mut self, id: InviteId, in_use: bool) {
        let mut record = self.get(id).expect("a row has its record");
        record.used = if in_use { record.used + 1 } else { record.used - 1 };
        record.returned += u32::from(!in_use);
        self.put(self.rows[&id], record);
    }

    fn put(&mut self, row: u32, record: InviteRecord) {
        self.usable += usize::from(record.has_uses_left());
        self.usable -= usize::from(self.records.get(row).is_some_and(InviteRecord::has_uses_left));
        self.records.insert(row, record);
    }
}
