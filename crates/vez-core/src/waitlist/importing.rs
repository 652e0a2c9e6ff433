//! Imports a list of entries: all of them or none.

use std::collections::{BTreeMap, BTreeSet};

use vez_journal::{EntryNumber, Event, ItemIndex, Moment, Origin, Outcome, Party, PersonId, Rank};

use crate::Refusal;
use crate::Sale;
use crate::command::{Application, Decision};
use crate::limits::MAX_MIXES;
use crate::stock::Taker;

/// What an import would do. Rows are counted from 0.
#[derive(Debug, Default)]
pub struct ImportPlan {
    added: Vec<(usize, Party)>,
    /// Rows whose person has or had an entry, or is in an earlier row.
    pub known: Vec<usize>,
    pub problems: Vec<(usize, Refusal)>,
    /// How many of the new entries would get an offer from the units that are free now.
    pub offers: u32,
}

impl ImportPlan {
    pub fn added(&self) -> impl ExactSizeIterator<Item = usize> {
        self.added.iter().map(|&(row, _)| row)
    }
}

impl Sale {
    /// Ended entries count as known, so that a repeated import does not add people again who have
    /// bought or left.
    pub fn plan_import(&self, applications: &[Application]) -> Result<ImportPlan, Refusal> {
        self.require_waitlist()?;
        self.require_not_hosted()?;
        let (mut plan, mut seen) = (ImportPlan::default(), BTreeSet::<PersonId>::new());
        let mut spare: BTreeMap<ItemIndex, u32> = self
            .stock
            .listed()
            .iter()
            .map(|&item| (item, self.supply().available(Taker::Unranked, item)))
            .collect();
        let mut mixes = BTreeSet::from_iter(self.waitlist.index().mixes.keys().cloned());
        for (row, application) in applications.iter().enumerate() {
            let is_known = |party: &Party| {
                party.people.iter().any(|id| seen.contains(id) || self.has_had_entry(*id, party))
            };
            match self.party(Origin::Import, application) {
                Err(refusal) => plan.problems.push((row, refusal)),
                Ok(party) if is_known(&party) => plan.known.push(row),
                Ok(party) => {
                    seen.extend(&application.people);
                    mixes.extend(party.wants.mix.as_deref().cloned());
                    let first_free =
                        party.wants.items.iter().find(|item| spare[item] >= party.min_quantity);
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
                    plan.offers += u32::from(offer.is_some());
                    plan.added.push((row, party));
                }
            }
        }
        self.require_room_for_entries(plan.added.len())?;
        if mixes.len() > MAX_MIXES {
            return Err(Refusal::limit(
                "the number of different mixes on the waitlist",
                MAX_MIXES as u64,
            ));
        }
        Ok(plan)
    }

    /// A contact that a visitor only typed may be a stranger's doing. Its entry stands for this
    /// person only if it is waiting for the same things.
    fn has_had_entry(&self, person: PersonId, party: &Party) -> bool {
        self.waitlist.of_person(person).next().is_some()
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

    pub(crate) fn import(
        &self,
        now: Moment,
        applications: &[Application],
        may_offer: bool,
    ) -> Decision {
        let mut plan = self.plan_import(applications)?;
        if !plan.problems.is_empty() {
            return Err(plan.problems.swap_remove(0).1);
        }
        if plan.offers > 0 && !may_offer {
            return Err(Refusal::WouldOffer { offers: plan.offers });
        }
        let (number, rank) = (self.waitlist.next_number(), self.line.next_rank());
        let made = (0..).zip(plan.added).map(|(offset, (row, party))| Event::EntryMade {
            entry: EntryNumber(number.0 + offset),
            party,
            rank: Rank(rank.0 + offset),
            priority: self.priority_of(now, &applications[row]),
            reach: applications[row].reach,
            confirm_by: None,
        });
        let events: Vec<Event> = made.collect();
        Ok((Outcome::counted(events.len()), events))
    }
}
