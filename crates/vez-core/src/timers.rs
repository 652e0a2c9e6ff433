//! Numbered things in order of a time.

use std::collections::{BTreeMap, VecDeque};

use crate::time::SaleTime;

/// Things that share a time share a sorted list. Such a group is one batch's, and so is short, but
/// scattered over millions of numbers: a bitmap would take ten times the room.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timers(BTreeMap<SaleTime, VecDeque<u32>>);

impl Timers {
    pub fn set(&mut self, time: SaleTime, number: u32, member: bool) {
        let group = self.0.entry(time).or_default();
        match (group.binary_search(&number), member) {
            (Err(index), true) => group.insert(index, number),
            (Ok(index), false) => drop(group.remove(index)),
            _ => panic!("an index is out of step with its records"),
        }
        if group.is_empty() {
            self.0.remove(&time);
        } else if 4 * group.len() < group.capacity() {
            group.shrink_to(2 * group.len());
        }
    }

    pub fn earliest(&self) -> Option<SaleTime> {
        self.0.first_key_value().map(|(&time, _)| time)
    }

    /// Those whose time is `limit` or earlier, earliest first.
    pub fn up_to(&self, limit: SaleTime) -> impl Iterator<Item = u32> {
        self.0.range(..=limit).flat_map(|(_, numbers)| numbers).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = u32> {
        self.0.values().flatten().copied()
    }
}
