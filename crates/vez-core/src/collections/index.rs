//! Entering records in an index and striking them out, through one code path for both.

use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;

/// Adds `number` to `set`, or takes it out.
pub(crate) fn set_in(set: &mut RoaringBitmap, number: u32, member: bool) {
    let changed = if member { set.insert(number) } else { set.remove(number) };
    assert!(changed, "an index is out of step with its records");
}

/// As [`set_in`], in the set under `key`. No empty set is kept.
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

/// Adds `amount` to the count under `key`, or takes it off. No zero is kept.
pub(crate) fn count_in<K: Copy + Ord>(
    counts: &mut BTreeMap<K, u64>,
    key: K,
    amount: u64,
    member: bool,
) {
    let count = counts.entry(key).or_default();
    *count = if member { *count + amount } else { *count - amount };
    if *count == 0 {
        counts.remove(&key);
    }
}

/// As [`set_in`], for a set of pairs.
pub(crate) fn set_pair<T: Ord>(set: &mut BTreeSet<T>, pair: T, member: bool) {
    let changed = if member { set.insert(pair) } else { set.remove(&pair) };
    assert!(changed, "an index is out of step with its records");
}

/// The numbers that are paired with `key`, lowest first. `number` makes one of their type.
pub(crate) fn with_key<K: Copy + Ord, N: Copy + Ord>(
    set: &BTreeSet<(K, N)>,
    key: K,
    number: fn(u32) -> N,
) -> impl DoubleEndedIterator<Item = N> {
    set.range((key, number(0))..=(key, number(u32::MAX))).map(|&(_, number)| number)
}
