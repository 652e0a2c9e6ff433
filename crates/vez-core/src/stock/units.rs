//! The units of an item or a quota, and how they are used.

use minicbor::{Decode, Encode};

use crate::limits::MAX_STOCK;

/// One item's units. Always `stock + deficit = free + reserved + held + sold`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
#[rustfmt::skip]
pub struct Units {
    #[n(0)] pub stock: u32,
    #[n(1)] pub reserved: u32,
    #[n(2)] pub held: u32,
    #[n(3)] pub(crate) sold_here: u32,
    #[n(4)] pub(crate) sold_before: u32,
}

impl Units {
    pub fn sold(&self) -> u32 {
        self.sold_here + self.sold_before
    }

    pub fn free(&self) -> u32 {
        self.stock.saturating_sub(self.committed())
    }

    /// Units promised beyond the stock, after a forced cut. Freed units reduce this first.
    pub fn deficit(&self) -> u32 {
        self.committed().saturating_sub(self.stock)
    }

    pub(crate) fn committed(&self) -> u32 {
        self.reserved + self.held + self.sold()
    }

    /// Units that are free, or will be if their turns and checkouts end without a sale.
    pub(super) fn unsold(&self) -> u32 {
        self.stock.saturating_sub(self.sold())
    }

    /// The units of several items under one `stock`. Settings whose sum does not fit are refused.
    pub(super) fn sum(stock: u32, items: impl Iterator<Item = Self>) -> Self {
        let add = |sum: u32, units| sum.saturating_add(units).min(MAX_STOCK + 1);
        items.fold(Self { stock, ..Self::default() }, |sum, units| Self {
            stock,
            reserved: add(sum.reserved, units.reserved),
            held: add(sum.held, units.held),
            sold_here: add(sum.sold_here, units.sold_here),
            sold_before: add(sum.sold_before, units.sold_before),
        })
    }

    pub(super) fn count(&mut self, usage: Usage) -> &mut u32 {
        match usage {
            Usage::Reserved => &mut self.reserved,
            Usage::Held => &mut self.held,
            Usage::Sold => &mut self.sold_here,
        }
    }
}

/// How a unit that is not free is used.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Usage {
    Reserved,
    Held,
    Sold,
}

/// `units` minus `taken`, or zero.
pub(crate) fn less(units: u32, taken: u64) -> u32 {
    units.saturating_sub(u32::try_from(taken).unwrap_or(u32::MAX))
}
