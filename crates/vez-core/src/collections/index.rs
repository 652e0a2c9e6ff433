//! Helpers for indexes. Each one adds if `member` is true, and removes if it is false.

use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;

pub(crate) fn set_in(set: &mut RoaringBitmap, number: u32, member: bool) {
    let changed = if member { set.insert(number) } else { set.remove(number) };
    assert!(changed, "an index is out of step with its records");
}

/// Like [`set_in`], for the set under `key`. A set that becomes empty is removed.
pub(crate) fn set_in_group<K: Copy + Ord>(
    groups: &mut BTreeMap<K, RoaringBitmap>,
    key: K,
    number: u32,
    member: bool,
) {
    let group = groups.entry(key).or_default();
    set_in(group, number, member);
    if group.is_empty() {
        groups.remove(&key);
    }
}

/// Adds `amount` to the count under `key`, or subtracts it. A count of zero is removed.
pub(crate) fn count_in<K: Clone + Ord>(
    counts: &mut BTreeMap<K, u64>,
    key: K,
    amount: u64,
    member: bool,
) {
    let count = counts.entry(key.clone()).or_default();
    *count = if member { *count + amount } else { *count - amount };
    if *count == 0 {
        counts.remove(&key);
    }
}

pub(crate) fn set_pair<T: Ord>(set: &mut BTreeSet<T>, pair: T, member: bool) {
    let changed = if member { set.insert(pair) } else { set.remove(&pair) };
    assert!(changed, "an index is out of step with its records");
}

/// The numbers that are paired with `key`, lowest first. `number` is their type's constructor.
pub(crate) fn with_key<K: Copy + Ord, N: Copy + Ord>(
    set: &BTreeSet<(K, N)>,
    key: K,
    number: fn(u32) -> N,
) -> impl DoubleEndedIterator<Item = N> {
    set.range((key, number(0))..=(key, number(u32::MAX))).map(|&(_, number)| number)
}
