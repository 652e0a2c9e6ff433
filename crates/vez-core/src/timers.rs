//! Numbered things in order of a time.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;

use crate::membership::set_in_group;
use crate::time::SaleTime;

/// Things that share a time share a bitmap, so a crowd costs about two bytes a head.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timers(BTreeMap<SaleTime, RoaringBitmap>);

impl Timers {
    pub fn set(&mut self, time: SaleTime, number: u32, member: bool) {
        set_in_group(&mut self.0, time, number, member);
    }

    pub fn earliest(&self) -> Option<SaleTime> {
        self.0.first_key_value().map(|(&time, _)| time)
    }

    /// Those whose time is `limit` or earlier, earliest first.
    pub fn up_to(&self, limit: SaleTime) -> impl Iterator<Item = u32> {
        self.0.range(..=limit).flat_map(|(_, numbers)| numbers)
    }

    pub fn all(&self) -> impl Iterator<Item = u32> {
        self.0.values().flatten()
    }
}
