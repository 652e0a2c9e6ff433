//! The live entries, and which of them could be served.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use vez_journal::{Draw, EntryNumber, ItemIndex, Items, Party};

use super::Stock;
use super::time::Time;
use crate::hash::sha256;
use crate::report::{Fault, Kind};

/// The order of service, as priority and rank. The least is served first. Places have priority 0.
pub type Standing = (Reverse<i16>, u32);

/// The parties of the running service that no longer wait.
#[derive(Debug, Default)]
pub(super) struct Service {
    pub seated: HashMap<EntryNumber, Items>,
    /// The host can restore these, with the units that they had.
    pub ended: HashMap<EntryNumber, (Entry, Items)>,
}

#[derive(Debug)]
pub struct Entry {
    pub party: Party,
    pub standing: Standing,
    /// Whether nothing in the journal prevents this entry from getting units.
    pub is_eligible: bool,
    pub is_at_limit: bool,
    pub is_unconfirmed: bool,
    /// The items whose free units it has missed.
    pub missed: Vec<ItemIndex>,
    /// The units that are offered to the entry, or saved for it.
    pub reserved: Items,
    pub is_offered: bool,
    /// When its offer, its saving or its delay ends.
    pub until: Option<Time>,
}

impl Entry {
    /// The wanted items that the entry can be offered.
    pub fn open_wants(&self) -> impl Iterator<Item = ItemIndex> {
        self.party.wants.items.iter().copied().filter(|item| !self.missed.contains(item))
    }
}

#[derive(Debug, Default)]
pub struct Waitlist {
    entries: HashMap<EntryNumber, Entry>,
    /// The eligible entries, by wanted item and minimum quantity.
    eligible: BTreeMap<(ItemIndex, u32), BTreeSet<(Standing, EntryNumber)>>,
    /// The same, for those that want a mix.
    mixes: BTreeMap<Items, BTreeSet<(Standing, EntryNumber)>>,
    missed: BTreeMap<ItemIndex, BTreeSet<EntryNumber>>,
}

impl Waitlist {
    pub fn iter(&self) -> impl Iterator<Item = (EntryNumber, &Entry)> {
        self.entries.iter().map(|(&number, entry)| (number, entry))
    }

    pub(crate) fn get(&self, number: EntryNumber) -> Result<&Entry, Fault> {
        self.entries.get(&number).ok_or_else(|| unknown(number))
    }

    pub(crate) fn add(&mut self, number: EntryNumber, entry: Entry) {
        entry
            .missed
            .iter()
            .for_each(|&item| _ = self.missed.entry(item).or_default().insert(number));
        let mix = entry.party.wants.mix.as_deref();
        if let Some(mix) = mix.filter(|_| entry.is_eligible && entry.missed.is_empty()) {
            self.mixes.entry(mix.clone()).or_default().insert((entry.standing, number));
        }
        for item in entry.open_wants().filter(|_| entry.is_eligible && mix.is_none()) {
            self.eligible
                .entry((item, entry.party.min_quantity))
                .or_default()
                .insert((entry.standing, number));
        }
        self.entries.insert(number, entry);
    }

    pub(crate) fn remove(&mut self, number: EntryNumber) -> Result<Entry, Fault> {
        let entry = self.entries.remove(&number).ok_or_else(|| unknown(number))?;
        entry
            .missed
            .iter()
            .for_each(|&item| _ = self.missed.entry(item).or_default().remove(&number));
        entry
            .party
            .wants
            .mix
            .as_deref()
            .and_then(|mix| self.mixes.get_mut(mix))
            .map(|queue| queue.remove(&(entry.standing, number)));
        for &item in &entry.party.wants.items {
            self.eligible
                .get_mut(&(item, entry.party.min_quantity))
                .map(|queue| queue.remove(&(entry.standing, number)));
        }
        Ok(entry)
    }

    pub(crate) fn that_missed(&self, item: ItemIndex) -> BTreeSet<EntryNumber> {
        self.missed.get(&item).cloned().unwrap_or_default()
    }

    /// The eligible entries that want `item`, and for which the free units are enough, in no
    /// particular order.
    pub fn fitting(&self, stock: &Stock, item: ItemIndex) -> impl Iterator<Item = &Entry> {
        self.fitting_queues(stock, item).flatten().map(|(_, number)| &self.entries[number])
    }

    /// The standing and number of the first entry among [`Self::fitting`].
    pub fn best_fitting(&self, stock: &Stock, item: ItemIndex) -> Option<(Standing, EntryNumber)> {
        self.fitting_queues(stock, item).filter_map(BTreeSet::first).min().copied()
    }

    /// Like [`Self::best_fitting`], across all items.
    pub fn best_servable(&self, stock: &Stock) -> Option<(Standing, EntryNumber)> {
        let plain = self
            .eligible
            .iter()
            .filter(|((item, least), _)| *least <= stock.free(*item))
            .map(|(_, queue)| queue);
        let mixes = self
            .mixes
            .iter()
            .filter(|(mix, queue)| !queue.is_empty() && stock.fits(mix))
            .map(|(_, queue)| queue);
        plain.chain(mixes).filter_map(BTreeSet::first).min().copied()
    }

    /// How many entries are eligible for `item` ahead of `standing`.
    pub fn count_ahead(&self, item: ItemIndex, standing: Standing) -> usize {
        let plain = self.eligible.range((item, 0)..=(item, u32::MAX)).map(|(_, queue)| queue);
        let mixes =
            self.mixes.iter().filter(|(mix, _)| mix.contains_key(&item)).map(|(_, queue)| queue);
        plain.chain(mixes).map(|queue| queue.range(..(standing, EntryNumber(0))).count()).sum()
    }

    /// Gives the live entries their ranks again, in the order of the draw. Returns the drawn ones.
    pub(crate) fn draw(&mut self, draw: &Draw) -> Vec<u32> {
        let mut numbers = Vec::from_iter(self.entries.keys().copied());
        numbers.sort_unstable();
        let mut ranks = Vec::from_iter(self.entries.values().map(|entry| entry.standing.1));
        ranks.sort_unstable();
        let mut contacts = BTreeSet::new();
        let (left_out, drawn): (Vec<_>, Vec<_>) = numbers.into_iter().partition(|number| {
            let entry = &self.entries[number];
            let claims = entry.party.claims.as_deref().copied().unwrap_or_default().by_mailbox();
            entry.is_unconfirmed
                || (claims.email.or(claims.phone).is_some()
                    && !contacts.insert((claims.email, claims.phone)))
        });
        // Entries of one person all use the number of the first.
        let mut firsts = HashMap::new();
        let mut hashed = Vec::from_iter(drawn.into_iter().map(|number| {
            let claims = self.entries[&number]
                .party
                .claims
                .as_deref()
                .copied()
                .unwrap_or_default()
                .by_mailbox();
            let person = [claims.cpf, claims.proved_contact(), claims.email, claims.phone]
                .into_iter()
                .flatten()
                .next();
            let first = person.map_or(number, |person| *firsts.entry(person).or_insert(number));
            (sha256(&[format!("{}:{}:{first}", draw.seed.text(), draw.last).as_bytes()]), number)
        }));
        hashed.sort_unstable();
        let order = hashed.iter().map(|&(_, number)| number);
        for (number, rank) in order.clone().chain(left_out).zip(ranks) {
            if let Ok(entry) = self.remove(number) {
                self.add(number, Entry { standing: (entry.standing.0, rank), ..entry });
            }
        }
        order.map(|number| number.0).collect()
    }

    fn fitting_queues(
        &self,
        stock: &Stock,
        item: ItemIndex,
    ) -> impl Iterator<Item = &BTreeSet<(Standing, EntryNumber)>> {
        let plain =
            self.eligible.range((item, 0)..=(item, stock.free(item))).map(|(_, queue)| queue);
        let mixes = self.mixes.iter().filter(move |(mix, queue)| {
            !queue.is_empty() && mix.contains_key(&item) && stock.fits(mix)
        });
        plain.chain(mixes.map(|(_, queue)| queue))
    }
}

fn unknown(number: EntryNumber) -> Fault {
    Kind::Contradiction.because(format!("entry {number} is not on the waitlist"))
}
