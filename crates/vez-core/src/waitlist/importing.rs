//! Imports a list of entries: all of them or none.

use std::collections::{BTreeMap, BTreeSet};

use vez_journal::{
    EntryNumber, Event, ImportRow, ItemIndex, Items, Moment, Origin, Outcome, Party, PersonId,
    Rank, Shared,
};

use crate::Refusal;
use crate::Sale;
use crate::command::{Application, Decision, ImportPart};
use crate::limits::MAX_MIXES;
use crate::stock::Taker;

/// What an import would do. Rows are counted from 0.
#[derive(Debug, Default)]
pub struct ImportPlan {
    added: Vec<usize>,
    /// Rows whose person has or had an entry, or is in an earlier row.
    pub known: Vec<usize>,
    pub problems: Vec<(usize, Refusal)>,
    /// How many of the new entries would get an offer from the units that are free now.
    pub offers: u32,
    seen: BTreeSet<PersonId>,
    /// The units that those offers leave.
    spare: BTreeMap<ItemIndex, u32>,
    mixes: BTreeSet<Items>,
}

impl ImportPlan {
    pub fn added(&self) -> impl ExactSizeIterator<Item = usize> {
        self.added.iter().copied()
    }

    fn next_row(&self) -> usize {
        self.added.len() + self.known.len() + self.problems.len()
    }
}

impl Sale {
    /// Adds the file's next rows to the plan, and returns the parties of those that are new.
    ///
    /// Ended entries count as known, so that a repeated import does not add people again who have
    /// bought or left.
    pub fn plan_import(
        &self,
        plan: &mut ImportPlan,
        applications: &[Application],
    ) -> Result<Vec<Party>, Refusal> {
        self.require_waitlist()?;
        self.require_not_hosted()?;
        let (available, mut parties) =
            (self.supply().available_of_each(Taker::Unranked), Vec::new());
        for &item in self.stock.listed() {
            plan.spare.entry(item).or_insert_with(|| available(item));
        }
        plan.mixes.extend(self.waitlist.index().mixes.keys().cloned());
        for (row, application) in (plan.next_row()..).zip(applications) {
            let is_seen = |party: &Party| party.people.iter().any(|id| plan.seen.contains(id));
            match self.party(Origin::Import, application) {
                Err(refusal) => plan.problems.push((row, refusal)),
                Ok(party) if is_seen(&party) || self.is_known(&party) => plan.known.push(row),
                Ok(party) => {
                    plan.seen.extend(&application.people);
                    plan.mixes.extend(party.wants.mix.as_deref().cloned());
                    self.plan_offer(plan, &party);
                    plan.added.push(row);
                    parties.push(party);
                }
            }
        }
        let staged = self.waitlist.records().imports.parts().map(|part| part.len());
        self.require_room_for_entries(plan.added.len() + staged.sum::<usize>())?;
        if plan.mixes.len() > MAX_MIXES {
            return Err(Refusal::limit(
                "the number of different mixes on the waitlist",
                MAX_MIXES as u64,
            ));
        }
        Ok(parties)
    }

    fn plan_offer(&self, ImportPlan { spare, offers, .. }: &mut ImportPlan, party: &Party) {
        let first_free = party.wants.items.iter().find(|item| spare[item] >= party.min_quantity);
        let offer = match &party.wants.mix {
            Some(mix) => Some((**mix).clone())
                .filter(|mix| mix.iter().all(|(item, &units)| spare[item] >= units)),
            None => first_free.map(|&item| [(item, party.wants.quantity)].into()),
        };
        for (&item, &units) in offer.iter().flatten() {
            for rival in BTreeSet::from_iter(self.stock.rivals(item)) {
                spare.insert(rival, spare[&rival].saturating_sub(units));
            }
        }
        *offers += u32::from(offer.is_some());
    }

    fn is_known(&self, party: &Party) -> bool {
        party.people.iter().any(|&id| self.has_had_entry(id, party))
    }

    /// A contact that a visitor only typed may be a stranger's doing. Its entry stands for this
    /// person only if it is waiting for the same things.
    fn has_had_entry(&self, person: PersonId, party: &Party) -> bool {
        self.has_entry_of(person)
            || self.waitlist.claiming(person).any(|(_, entry)| {
                let is_proved = entry
                    .party
                    .claims
                    .as_ref()
                    .is_some_and(|claims| claims.proved_contact() == Some(person));
                let is_same =
                    entry.is_live() && !entry.is_unconfirmed() && entry.party.wants == party.wants;
                is_proved || is_same
            })
    }

    /// The outcome counts the new rows among these.
    pub(crate) fn import(
        &self,
        now: Moment,
        applications: &[Application],
        part: ImportPart,
        may_offer: bool,
    ) -> Decision {
        let mut plan = ImportPlan::default();
        let parties = self.plan_import(&mut plan, applications)?;
        if !plan.problems.is_empty() {
            return Err(plan.problems.swap_remove(0).1);
        }
        if plan.offers > 0 && !may_offer {
            return Err(Refusal::WouldOffer { offers: plan.offers });
        }
        let rows = plan.added().map(|row| &applications[row]).zip(parties).map(|(row, party)| {
            ImportRow { party, priority: self.priority_of(now, row), reach: row.reach }
        });
        let (outcome, ImportPart { index, is_last }) = (Outcome::counted(plan.added.len()), part);
        if part == ImportPart::WHOLE && !self.is_importing() {
            return Ok((outcome, self.entries_for(rows).collect()));
        }
        if index > 0 && index as usize != self.waitlist.records().imports.staged.len() {
            return Err(Refusal::NotOpen("the import was interrupted; start it again"));
        }
        let rows = Shared::new(rows.collect());
        Ok((outcome, vec![Event::ImportStaged { part: index, rows, is_last }]))
    }

    /// Whether an import that is certain still has entries to add.
    pub fn is_importing(&self) -> bool {
        !self.waitlist.records().imports.to_add.is_empty()
    }

    pub fn has_entry_of(&self, record: PersonId) -> bool {
        self.waitlist.of_person(record).next().is_some()
    }

    /// Leaves out the people who have entered since the part was staged.
    pub(crate) fn add_import_part(&self) -> Vec<Event> {
        let rows = self.waitlist.records().imports.to_add[0].iter();
        let new = rows.filter(|row| !self.is_known(&row.party)).cloned();
        [Event::ImportPartAdded].into_iter().chain(self.entries_for(new)).collect()
    }

    fn entries_for(&self, rows: impl Iterator<Item = ImportRow>) -> impl Iterator<Item = Event> {
        let (number, rank) = (self.waitlist.next_number(), self.line.next_rank());
        (0..).zip(rows).map(move |(offset, ImportRow { party, priority, reach })| {
            Event::EntryMade {
                entry: EntryNumber(number.0 + offset),
                party,
                rank: Rank(rank.0 + offset),
                priority,
                reach,
                confirm_by: None,
            }
        })
    }
}
