//! The sums and the lists of work that are derived from the holds' orders.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;
use vez_journal::{Amount, LotId, Way};

use super::hold::{Hold, HoldState};
use super::order::Claim;
use crate::collections::{count_in, set_in};

/// A sale's money, over the holds that are in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Takings {
    /// The holds with a price that are sold.
    pub orders: u64,
    pub revenue: Amount,
    pub refunds_due: Amount,
    pub refunded: Amount,
    /// The buyers who say that they have paid, and wait for the operator.
    pub to_check: u64,
    /// The refunds that no provider will make.
    pub refunds_to_make: u64,
    /// The open holds whose provider has not given a way to pay.
    pub without_charge: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct OrderIndex {
    pub takings: Takings,
    /// How many holds have a price.
    pub count: u64,
    /// The open holds that wait for the operator. They put no load on a checkout.
    pub in_review: u64,
    /// See [`Hold::needs_provider`].
    pub to_follow: RoaringBitmap,
    /// The holds that have a charge at a provider.
    pub charged: RoaringBitmap,
    /// The units that are held or sold at each lot's prices.
    pub in_lots: BTreeMap<LotId, u64>,
    /// [`Takings::without_charge`], by payment method.
    pub without_charge: BTreeMap<String, u64>,
}

impl OrderIndex {
    pub(super) fn set(&mut self, number: u32, hold: &Hold, member: bool) {
        let Some(order) = &hold.order else { return };
        let add =
            |sum: &mut u64, value: u64| *sum = if member { *sum + value } else { *sum - value };
        let (is_open, to_check) = (hold.deadline().is_some(), order.claim == Claim::ToCheck);
        let lacking =
            order.charges.last().filter(|charge| is_open && charge.instructions.is_empty());
        if let Some(charge) = lacking {
            count_in(&mut self.without_charge, charge.method.clone(), 1, member);
        }
        let takings = &mut self.takings;
        add(&mut self.count, 1);
        add(&mut self.in_review, (is_open && to_check).into());
        add(&mut takings.orders, matches!(hold.state, HoldState::Sold { .. }).into());
        add(&mut takings.revenue, hold.revenue());
        add(&mut takings.to_check, to_check.into());
        add(&mut takings.without_charge, lacking.is_some().into());
        for refund in &hold.refunds {
            let sum =
                if refund.resolved { &mut takings.refunded } else { &mut takings.refunds_due };
            add(sum, refund.amount.unwrap_or(0));
            add(
                &mut takings.refunds_to_make,
                (!refund.resolved && order.refunds_through(refund).is_none()).into(),
            );
        }
        if is_open || matches!(hold.state, HoldState::Sold { .. }) {
            let remaining = (!hold.cancelled.is_empty()).then(|| hold.remaining());
            for line in order.bill.lines_of(remaining.as_ref().unwrap_or(&hold.items)) {
                line.lot
                    .inspect(|&lot| count_in(&mut self.in_lots, lot, line.quantity.into(), member));
            }
        }
        if hold.needs_provider() {
            set_in(&mut self.to_follow, number, member);
        }
        if order.charges.iter().any(|charge| charge.way != Way::PixKey) {
            set_in(&mut self.charged, number, member);
        }
    }
}
