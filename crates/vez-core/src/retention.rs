//! Which people's details a sale still needs. The others can be erased while the sale runs.

use std::collections::BTreeSet;

use vez_journal::{EntryNumber, HoldNumber, Moment, PersonId, Span};

use crate::admission::InviteRecords;
use crate::clock::SaleTime;
use crate::holds::{Hold, HoldRecords, HoldState};
use crate::limits::KEEP_GUEST_DETAILS;
use crate::line::{PlaceRecords, PlaceState};
use crate::notices::NoticeRecords;
use crate::waitlist::{Entry, EntryRecords, EntryState};
use crate::{Claim, Sale};

/// A sale's records at one moment. Taking them is cheap, because they share the sale's pages.
#[derive(Debug)]
pub struct Records {
    now: Moment,
    time: SaleTime,
    retention: Span,
    /// Whether the sale has a closing time. Its purchases are then kept for as long as the sale is.
    closes: bool,
    places: PlaceRecords,
    entries: EntryRecords,
    holds: HoldRecords,
    invites: InviteRecords,
    notices: NoticeRecords,
}

impl Sale {
    /// `None` until a recovered sale is resumed. The details of lost records may help the operator.
    pub fn records(&self, now: Moment) -> Option<Records> {
        (!self.schedule.unreconciled).then(|| Records {
            now,
            time: self.time(now),
            retention: match self.settings.is_hosted() {
                true => self.settings.retention.min(KEEP_GUEST_DETAILS),
                false => self.settings.retention,
            },
            closes: self.settings.closes_at.is_some(),
            places: self.line.records().clone(),
            entries: self.waitlist.records().clone(),
            holds: self.holds.records().clone(),
            invites: self.invites.records().clone(),
            notices: self.outbox.records().clone(),
        })
    }
}

impl Records {
    /// Removes from `people` those that the sale needs. This reads every record, so call it on
    /// another thread than the sale's.
    pub fn remove_needed(&self, people: &mut BTreeSet<PersonId>) {
        let mut keep = |ids: &[PersonId]| ids.iter().for_each(|id| _ = people.remove(id));
        let owed = || self.notices.owed().map(|notice| &notice.news.about);
        let entries_to_tell: BTreeSet<EntryNumber> =
            owed().filter_map(|about| about.entry()).collect();
        let holds_to_tell: BTreeSet<HoldNumber> = owed().filter_map(|about| about.hold()).collect();
        for place in self.places.iter() {
            if !matches!(place.state, PlaceState::Ended { at, .. } if self.has_expired(at)) {
                keep(place.people());
            }
        }
        for (number, entry) in self.entries.iter() {
            if self.needs_entry(entry) || entries_to_tell.contains(&number) {
                keep(&entry.party.people);
                keep(&entry.party.identity);
            }
        }
        for row in self.entries.imports.parts().flat_map(|part| part.iter()) {
            keep(&row.party.people);
        }
        for (number, hold) in self.holds.iter() {
            if self.needs_hold(hold) || holds_to_tell.contains(&number) {
                keep(&hold.buyer);
                keep(&hold.identity);
            }
        }
        self.invites.iter_from(0).for_each(|(_, record)| keep(&[PersonId(record.invite.id.0)]));
    }

    fn needs_entry(&self, entry: &Entry) -> bool {
        match entry.visit().ended_at {
            // A restaurant's server may be off for most of the day, and that time counts too.
            Some(at) => self.now < at + self.retention,
            None => !matches!(entry.state, EntryState::Ended { at, .. } if self.has_expired(at)),
        }
    }

    fn needs_hold(&self, hold: &Hold) -> bool {
        hold.deadline().is_some()
            || (self.closes && matches!(hold.state, HoldState::Sold { .. }))
            || hold.needs_provider()
            || hold.claim() == Claim::ToCheck
            || hold.refunds.iter().any(|refund| !refund.resolved)
            || !self.has_expired(hold.changed_at)
    }

    fn has_expired(&self, ended_at: SaleTime) -> bool {
        ended_at + self.retention <= self.time
    }
}
