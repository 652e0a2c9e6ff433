//! Record numbers, ordered by a time such as their deadline.

use std::collections::{BTreeMap, VecDeque};

use crate::clock::SaleTime;

/// A list of this length is split in two, so that a change in its middle stays fast.
const MAX_LIST: usize = 2_048;

/// Numbers with the same time are in sorted lists. A list's key is the time and its lowest allowed
/// number. The numbers are usually far apart, so a bitmap would need ten times the memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers(BTreeMap<(SaleTime, u32), VecDeque<u32>>);

impl Timers {
    pub fn set(&mut self, time: SaleTime, number: u32, member: bool) {
        let found =
            self.0.range_mut(..=(time, number)).next_back().filter(|(key, _)| key.0 == time);
        let Some((&key, list)) = found else {
            assert!(member, "an index is out of step with its records");
            return drop(self.0.insert((time, 0), VecDeque::from([number])));
        };
        match (list.binary_search(&number), member) {
            (Err(index), true) => list.insert(index, number),
            (Ok(index), false) => drop(list.remove(index)),
            _ => panic!("an index is out of step with its records"),
        }
        if list.is_empty() {
            self.0.remove(&key);
        } else if list.len() == MAX_LIST {
            let upper = list.split_off(MAX_LIST / 2);
            list.shrink_to_fit();
            self.0.insert((time, upper[0]), upper);
        } else if 4 * list.len() < list.capacity() {
            list.shrink_to(2 * list.len());
        }
    }

    pub fn earliest(&self) -> Option<SaleTime> {
        self.0.first_key_value().map(|(&(time, _), _)| time)
    }

    /// The numbers whose time is `limit` or earlier, earliest first.
    pub fn up_to(&self, limit: SaleTime) -> impl Iterator<Item = u32> {
        self.0.range(..=(limit, u32::MAX)).flat_map(|(_, numbers)| numbers).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = u32> {
        self.0.values().flatten().copied()
    }

    fn pairs(&self) -> impl Iterator<Item = (SaleTime, u32)> {
        self.0.iter().flat_map(|(&(time, _), list)| list.iter().map(move |&number| (time, number)))
    }
}

/// Equality ignores where the lists were split, because that is not part of a sale's state.
impl PartialEq for Timers {
    fn eq(&self, other: &Self) -> bool {
        self.pairs().eq(other.pairs())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use vez_journal::Span;

    use super::*;

    #[test]
    fn it_keeps_a_sets_order_in_short_lists() {
        let (mut timers, mut set) = (Timers::default(), BTreeSet::new());
        let scattered = (0..40_000).map(|step: u32| {
            (SaleTime::default() + Span((step % 3).into()), step * 7_919 % 10_007)
        });
        let lowest = (0..5_000).map(|number| (SaleTime::default(), number));
        for (time, number) in scattered.chain(lowest.clone()).chain(lowest) {
            let member = !set.remove(&(time, number)) && set.insert((time, number));
            timers.set(time, number, member);
        }
        assert!(timers.pairs().eq(set) && timers.0.len() > 3);
        assert!(timers.0.values().all(|list| list.len() < MAX_LIST));
    }
}
