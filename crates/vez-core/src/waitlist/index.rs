//! Ordered sets derived from the entries, so that no rule has to scan the waitlist.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;
use vez_journal::{EntryNumber, ItemIndex, Items, PersonId, Priority, Rank};

use super::entry::{Entry, EntryState, EntryStatus, Obstacle, Stage, Standing};
use crate::collections::{Timers, count_in, set_in, set_in_group, set_pair, with_key};
use crate::stock::unit_count;

/// Entries in the order of service.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Queue(BTreeMap<Reverse<Priority>, RoaringBitmap>);

impl Queue {
    pub fn first(&self) -> Option<Standing> {
        let (&priority, ranks) = self.0.first_key_value()?;
        Some(Standing { priority, rank: Rank(ranks.min()?) })
    }

    /// The standings behind `standing`, or all of them if it is `None`.
    pub fn behind(&self, standing: Option<Standing>) -> impl Iterator<Item = Standing> {
        let from = standing.unwrap_or(Standing::new(Priority::MAX, Rank(0)));
        self.0.range(from.priority..).flat_map(move |(&priority, ranks)| {
            let first = if priority == from.priority { from.rank.0.saturating_add(1) } else { 0 };
            ranks.range(first..).map(move |rank| Standing { priority, rank: Rank(rank) })
        })
    }

    /// How many entries are ahead of `standing`, or the total if it is `None`.
    pub fn count_ahead(&self, standing: Option<Standing>) -> u64 {
        let Some(standing) = standing else { return self.0.values().map(RoaringBitmap::len).sum() };
        let higher: u64 = self.0.range(..standing.priority).map(|(_, ranks)| ranks.len()).sum();
        higher + self.0.get(&standing.priority).map_or(0, |ranks| ranks.rank(standing.rank.0 - 1))
    }

    fn set(&mut self, standing: Standing, member: bool) {
        set_in_group(&mut self.0, standing.priority, standing.rank.0, member);
    }
}

/// An item, and the minimum and maximum quantity that an entry would take.
type Want = (ItemIndex, u32, u32);

/// "Eligible" below means waiting with no obstacle, whether or not units are being saved.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WaitlistIndex {
    counts: BTreeMap<EntryStatus, u64>,
    pub all: Queue,
    /// Live entries that are not in checkout. Closing the sale ends these.
    pub open: Queue,
    /// Eligible entries that want any one item, under each of their wants.
    by_want: BTreeMap<Want, Queue>,
    /// Eligible entries that want a mix, under each of its items.
    by_mix: BTreeMap<(ItemIndex, Items), Queue>,
    /// How many live entries want each mix.
    pub mixes: BTreeMap<Items, u64>,
    pub by_item: BTreeMap<ItemIndex, Queue>,
    /// The items whose queue in `by_item` has changed since this was last emptied.
    pub(super) changed: BTreeSet<ItemIndex>,
    /// Eligible parties that wait for a table, by their size. They are under no item.
    pub by_size: BTreeMap<u32, Queue>,
    /// The entries for which units are being saved, under each item that they still lack.
    pub savers: BTreeMap<ItemIndex, Queue>,
    passed_over: BTreeMap<Obstacle, RoaringBitmap>,
    /// The entries that are passed over for `per_person`, under each of their people.
    at_limit: BTreeSet<(PersonId, EntryNumber)>,
    /// The live entries that have missed each item's free units.
    pub missed: BTreeMap<ItemIndex, RoaringBitmap>,
    /// How many offers are waiting for a channel to work.
    pub overdue: u64,
    pub unconfirmed: u64,
    /// The units in each person's offers.
    offered: BTreeMap<PersonId, u64>,
    /// The numbers of the entries that have an offer or are in checkout.
    pub being_served: RoaringBitmap,
    /// Offers that are not sent yet.
    pub queued: Queue,
    pub deadlines: Timers,
    pub reminders: Timers,
    pub ended: Timers,
}

impl WaitlistIndex {
    pub fn count(&self, status: EntryStatus) -> u64 {
        self.counts.get(&status).copied().unwrap_or(0)
    }

    pub fn passed_over(&self, obstacle: Obstacle) -> impl Iterator<Item = EntryNumber> {
        self.passed_over.get(&obstacle).into_iter().flatten().map(EntryNumber)
    }

    pub fn at_limit(&self, person: PersonId) -> impl Iterator<Item = EntryNumber> {
        with_key(&self.at_limit, person, EntryNumber)
    }

    pub fn offered_to(&self, person: PersonId) -> u64 {
        self.offered.get(&person).copied().unwrap_or(0)
    }

    /// The queues of eligible entries that need at most `free` units, with the most that they take.
    pub fn fitting(&self, item: ItemIndex, free: u32) -> impl Iterator<Item = (u32, &Queue)> {
        let queues = self.by_want.range((item, 0, 0)..=(item, free, u32::MAX));
        queues.map(|(&(.., most), queue)| (most, queue))
    }

    pub fn mixes_with(&self, item: ItemIndex) -> impl Iterator<Item = (&Items, &Queue)> {
        let queues =
            self.by_mix.range((item, Items::new())..).take_while(move |((own, _), _)| *own == item);
        queues.map(|((_, mix), queue)| (mix, queue))
    }

    /// Adds an entry to every set that it belongs to, or removes it from them.
    pub(super) fn set(&mut self, number: EntryNumber, entry: &Entry, member: bool) {
        let standing = entry.standing();
        count_in(&mut self.counts, entry.status(), 1, member);
        self.all.set(standing, member);
        if entry.is_live() && entry.state != EntryState::Checkout {
            self.open.set(standing, member);
        }
        if matches!(entry.state, EntryState::Offered(_) | EntryState::Checkout) {
            set_in(&mut self.being_served, number.0, member);
        }
        if let Some(deadline) = entry.deadline() {
            self.deadlines.set(deadline, number.0, member);
        }
        if let Some(mix) = entry.party.wants.mix.as_deref().filter(|_| entry.is_live()) {
            count_in(&mut self.mixes, mix.clone(), 1, member);
        }
        self.set_people(number, entry, member);
        for &item in entry.history.missed.iter().filter(|_| entry.is_live()) {
            set_in_group(&mut self.missed, item, number.0, member);
        }
        match &entry.state {
            EntryState::Waiting => self.set_wants(entry, member),
            EntryState::Saving { items, .. } => {
                self.set_wants(entry, member);
                let first = *items.keys().next().expect("units are saved");
                for item in entry.lacking(first).into_keys() {
                    set_in_queue(&mut self.savers, item, standing, member);
                }
            }
            EntryState::Offered(offer) => match offer.stage {
                Stage::Queued { .. } => self.queued.set(standing, member),
                Stage::Running { remind_at: Some(at), .. } => {
                    self.reminders.set(at, number.0, member)
                }
                Stage::Sent { overdue: true, .. } => {
                    self.overdue = if member { self.overdue + 1 } else { self.overdue - 1 }
                }
                Stage::Sent { .. } | Stage::Running { .. } => {}
            },
            EntryState::Ended { at, .. } => self.ended.set(*at, number.0, member),
            EntryState::PassedOver(obstacle) => {
                set_in_group(&mut self.passed_over, *obstacle, number.0, member)
            }
            EntryState::Unconfirmed { .. } => {
                self.unconfirmed = if member { self.unconfirmed + 1 } else { self.unconfirmed - 1 }
            }
            EntryState::Delayed { .. } | EntryState::Checkout | EntryState::Seated { .. } => {}
        }
    }

    fn set_people(&mut self, number: EntryNumber, entry: &Entry, member: bool) {
        let party = &entry.party;
        if let Some(offer) = entry.offer() {
            for person in party.proved() {
                count_in(&mut self.offered, person, unit_count(&offer.items), member);
            }
        } else if entry.state == EntryState::PassedOver(Obstacle::AtLimit) {
            for person in party.proved().into_iter().chain(party.claimed()) {
                set_pair(&mut self.at_limit, (person, number), member);
            }
        }
    }

    fn set_wants(&mut self, entry: &Entry, member: bool) {
        let party = &entry.party;
        if let Some(size) = party.wants.size {
            return set_in_queue(&mut self.by_size, size, entry.standing(), member);
        }
        for item in entry.open_wants() {
            let want = (item, party.min_quantity, party.wants.quantity);
            match party.wants.mix.as_deref() {
                Some(mix) => {
                    set_in_queue(&mut self.by_mix, (item, mix.clone()), entry.standing(), member)
                }
                None => set_in_queue(&mut self.by_want, want, entry.standing(), member),
            }
            set_in_queue(&mut self.by_item, item, entry.standing(), member);
            self.changed.insert(item);
        }
    }
}

/// A queue that becomes empty is removed.
fn set_in_queue<K: Clone + Ord>(
    queues: &mut BTreeMap<K, Queue>,
    key: K,
    standing: Standing,
    member: bool,
) {
    let queue = queues.entry(key.clone()).or_default();
    queue.set(standing, member);
    if queue.0.is_empty() {
        queues.remove(&key);
    }
}
