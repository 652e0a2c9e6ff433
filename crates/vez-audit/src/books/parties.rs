//! Parties and their reusable units: who is seated, and whose turn it is for a table.

use std::cmp::Reverse;

use vez_journal::{EntryNumber, Event, ItemIndex, Items};

use super::recording::Books;
use super::stock::Usage;
use super::waitlist::Entry;
use crate::Kind::{Contradiction, QueueJump};
use crate::report::Fault;

impl Books {
    /// The party that the rules would give this item to, if `also` were eligible too.
    pub(crate) fn next_party_for(&self, item: ItemIndex, also: EntryNumber) -> Option<EntryNumber> {
        let tables = self.tables();
        let seats = tables.iter().find(|table| table.1 == item).map(|table| table.0);
        let class = |entry: &Entry| match entry.party.wants.size {
            Some(size) => tables
                .iter()
                .map(|table| table.0)
                .filter(|&own| size <= own && Some(own) <= seats)
                .min(),
            None => entry.party.wants.items.contains(&item).then_some(0),
        };
        let waiting =
            self.waitlist.iter().filter(|&(number, entry)| entry.is_eligible || number == also);
        let ranked = waiting
            .filter_map(|(number, entry)| Some((Reverse(class(entry)?), entry.standing, number)));
        ranked.min().map(|(.., number)| number)
    }

    /// For an offer that the rules made to a party with this many people.
    pub(super) fn check_table(
        &self,
        number: EntryNumber,
        size: u32,
        items: &Items,
    ) -> Result<(), Fault> {
        let free = self
            .tables()
            .into_iter()
            .filter(|&(seats, item)| size <= seats && self.stock.free(item) > 0);
        let free = Vec::from_iter(free);
        let is_given = |item| *items == Items::from([(item, 1)]);
        let given = free
            .iter()
            .find(|&&(seats, item)| is_given(item) && free.iter().all(|other| seats <= other.0));
        let Some(&(_, item)) =
            given.filter(|_| self.waitlist.get(number).is_ok_and(|entry| entry.is_eligible))
        else {
            return Err(QueueJump.because(format!("entry {number} was not waiting, or did not get the smallest free table that fits it")));
        };
        let next = self.next_party_for(item, number).unwrap_or(number);
        QueueJump.unless(next == number, || {
            format!(
                "entry {number} was given a table ahead of entry {next}, with no reason on record"
            )
        })
    }

    /// The kinds of table that have units, each with its seats.
    fn tables(&self) -> Vec<(u32, ItemIndex)> {
        let with_units =
            (0..).map(ItemIndex).zip(self.stock.balances()).filter(|(_, item)| item.stock > 0);
        with_units
            .filter_map(|(index, item)| Some((self.settings.item(&item.id)?.seats?, index)))
            .collect()
    }

    pub(super) fn record_for_party(&mut self, event: &Event) -> Result<(), Fault> {
        match *event {
            Event::PartySeated { entry: number } => {
                let mut entry = self.waitlist.remove(number)?;
                self.count_offer(&entry, -1);
                let (items, was_offered) =
                    (std::mem::take(&mut entry.reserved), std::mem::take(&mut entry.is_offered));
                self.waitlist.add(number, Entry { is_eligible: false, until: None, ..entry });
                self.stock.exchange(
                    (Usage::Reserved, &items),
                    (Usage::Held, &items),
                    String::new,
                )?;
                self.service.seated.insert(number, items);
                QueueJump.unless(was_offered, || {
                    format!("entry {number} was seated at units that it was not being offered")
                })
            }
            Event::PartyRestored { entry: number, seated } => {
                let given = self.service.seated.remove(&number);
                let (entry, had) = match given {
                    Some(_) => (self.waitlist.remove(number)?, Items::new()),
                    None => self.service.ended.remove(&number).ok_or_else(|| {
                        Contradiction.because(format!(
                            "entry {number} was restored, but had not ended in this service"
                        ))
                    })?,
                };
                let taken = if seated { had } else { Items::new() };
                self.waitlist.add(number, Entry { is_eligible: !seated, ..entry });
                self.service.seated.extend(seated.then(|| (number, taken.clone())));
                self.stock.exchange(
                    (Usage::Held, &given.unwrap_or_default()),
                    (Usage::Held, &taken),
                    || format!("entry {number}"),
                )
            }
            Event::ServiceEnded => {
                self.service.ended.clear();
                Contradiction.unless(self.waitlist.iter().next().is_none(), || {
                    "a service ended with parties on its list".to_owned()
                })
            }
            _ => Ok(()),
        }
    }

    /// Frees the units that the entry was seated at, if it is a party.
    pub(super) fn end_party(&mut self, number: EntryNumber, entry: Entry) -> Result<(), Fault> {
        let had = self.service.seated.remove(&number).unwrap_or_default();
        let freed =
            self.stock.exchange((Usage::Held, &had), (Usage::Held, &Items::new()), String::new);
        self.service.ended.extend(self.settings.is_hosted().then_some((number, (entry, had))));
        freed
    }
}
