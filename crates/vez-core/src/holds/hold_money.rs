//! What a hold's order and payments add up to.

use vez_journal::{Amount, PaymentRef, RefundReason};

use super::hold::{Hold, HoldState};
use super::order::{Charge, Claim, Payment};

impl Hold {
    /// What the buyer has to pay.
    pub fn total(&self) -> Option<Amount> {
        Some(self.order.as_ref()?.bill.total(&self.items))
    }

    pub fn claim(&self) -> Claim {
        self.order.as_ref().map_or(Claim::None, |order| order.claim)
    }

    /// The payment that bought the hold.
    pub fn purchase(&self) -> Option<&PaymentRef> {
        match &self.state {
            HoldState::Sold { payment } | HoldState::Cancelled { payment, .. } => Some(payment),
            _ => None,
        }
    }

    /// The payment that bought the hold, if it came by one of Vez's methods.
    pub fn own_purchase(&self) -> Option<&Payment> {
        self.order.as_ref()?.payment(self.purchase()?)
    }

    /// What the shop keeps of this hold. Where the shop takes the money itself, Vez does not see
    /// its refunds, and counts the units that are not cancelled.
    pub fn revenue(&self) -> Amount {
        let Some(order) = &self.order else { return 0 };
        if self.own_purchase().is_some() {
            let undone = self
                .refunds
                .iter()
                .filter(|refund| refund.reason.is_some_and(RefundReason::undoes_a_purchase));
            order.bill.total(&self.items)
                - undone.filter_map(|refund| refund.amount).sum::<Amount>()
        } else if matches!(self.state, HoldState::Sold { .. }) {
            order.bill.total(&self.remaining())
        } else {
            0
        }
    }

    /// Whether the provider must be asked before the hold can lapse.
    pub fn awaits_provider(&self) -> bool {
        self.order.as_ref().and_then(|order| order.charges.last()).is_some_and(Charge::is_pending)
    }

    /// Whether Vez still has to call a provider about this hold.
    pub fn needs_provider(&self) -> bool {
        self.order.as_ref().is_some_and(|order| {
            order.charges.iter().any(Charge::is_pending)
                || self.refunds.iter().any(|refund| order.refunds_through(refund).is_some())
        })
    }
}
