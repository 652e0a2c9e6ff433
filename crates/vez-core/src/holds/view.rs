//! Holds and refunds, for buyers and the shop.

use std::collections::BTreeSet;

use vez_journal::{HoldNumber, Moment, PaymentRef, PersonId, Settings, Shared, Source};

use super::hold::{Hold, HoldState};
use super::order::Claim;
use super::order_view::{OrderView, RefundView};
use crate::Sale;
use crate::{Label, TicketView};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HoldStatus {
    Held,
    Paying,
    Sold,
    Lapsed,
    Released,
    Cancelled,
}

#[derive(Clone, Debug)]
pub struct HoldView {
    pub number: HoldNumber,
    pub status: HoldStatus,
    pub source: Source,
    pub items: Vec<(Shared<Label>, u32)>,
    pub cancelled: Vec<(Shared<Label>, u32)>,
    /// The deadline shown to the buyer while the hold is open. It excludes `payment_grace`.
    pub expires_at: Option<Moment>,
    pub late: bool,
    pub payment: Option<PaymentRef>,
    pub buyer: Option<PersonId>,
    /// Whether the shop gave `buyer`. Otherwise it is the record of the place or entry.
    pub is_named: bool,
    /// The record of the details given at the join. It supplies details that `buyer` lacks.
    pub identity: Option<PersonId>,
    /// Whether any payment for this hold bought nothing.
    pub refund_required: bool,
    pub refunds: Vec<RefundView>,
    pub settings: Shared<Settings>,
    pub order: Option<Box<OrderView>>,
    pub made_at: Moment,
    pub sold_at: Option<Moment>,
    pub delivered: bool,
    /// Empty unless the hold is sold, in a sale that has tickets.
    pub tickets: Vec<TicketView>,
}

impl HoldView {
    /// The items without those that were cancelled.
    pub fn remaining(&self) -> Vec<(Shared<Label>, u32)> {
        let cancelled = |id: &str| {
            self.cancelled
                .iter()
                .find(|(label, _)| label.id == id)
                .map_or(0, |&(_, quantity)| quantity)
        };
        let left = self
            .items
            .iter()
            .map(|(label, quantity)| (label.clone(), quantity - cancelled(&label.id)));
        left.filter(|&(_, quantity)| quantity > 0).collect()
    }
}

/// The money that a sale is still responsible for.
#[derive(Clone, Debug, Default)]
pub struct Unfinished {
    /// Holds whose payment has started, and has not been settled.
    pub payments: usize,
    pub refunds: Vec<RefundView>,
}

impl Sale {
    pub fn hold(&self, number: HoldNumber) -> Option<HoldView> {
        let hold = self.holds.get(number)?;
        let entry = hold.entry().and_then(|entry| self.waitlist.get(entry));
        let (status, until, payment) = match &hold.state {
            HoldState::Held { until } => (HoldStatus::Held, Some(*until), None),
            HoldState::Paying { until, .. } => (HoldStatus::Paying, Some(*until), None),
            HoldState::Sold { payment } => (HoldStatus::Sold, None, Some(payment)),
            HoldState::Lapsed { .. } => (HoldStatus::Lapsed, None, None),
            HoldState::Released { .. } => (HoldStatus::Released, None, None),
            HoldState::Cancelled { payment, .. } => (HoldStatus::Cancelled, None, Some(payment)),
        };
        Some(HoldView {
            number,
            status,
            source: hold.source,
            items: self.stock.labelled(&hold.items),
            cancelled: self.stock.labelled(&hold.cancelled),
            expires_at: until.map(|until| self.moment(until)),
            late: hold.late,
            payment: payment.cloned(),
            buyer: hold.people().next(),
            is_named: hold
                .buyer
                .first()
                .is_some_and(|buyer| entry.is_none_or(|entry| !entry.party.people.contains(buyer))),
            identity: hold.identity.first().copied(),
            refund_required: hold
                .refunds
                .iter()
                .any(|refund| Some(&refund.payment) != hold.purchase()),
            refunds: self.refunds_of(number).collect(),
            order: self.order_view(number, hold),
            made_at: hold.made_at,
            sold_at: hold.sold_at,
            delivered: hold.delivered,
            tickets: self.tickets_of(number, hold),
            settings: self.settings.clone(),
        })
    }

    /// The ticket's item and its order, even if it is void.
    pub fn ticket(&self, ticket: vez_journal::Ticket) -> Option<(Shared<Label>, HoldView)> {
        self.holds.get(ticket.hold)?.items.get(&ticket.item)?;
        Some((self.stock.label(ticket.item).clone(), self.hold(ticket.hold)?))
    }

    /// The holds from number `first` on, oldest first.
    pub fn holds_from(&self, first: HoldNumber) -> impl Iterator<Item = HoldView> {
        self.holds.numbers_from(first.0).filter_map(|number| self.hold(number))
    }

    /// The holds whose buyer is one of these records. This scans all holds.
    pub fn holds_of(&self, people: &[PersonId]) -> impl Iterator<Item = HoldView> {
        let people = BTreeSet::from_iter(people);
        let is_theirs = move |(_, hold): &(HoldNumber, &Hold)| {
            [hold.buyer.first(), hold.identity.first()]
                .into_iter()
                .flatten()
                .any(|own| people.contains(own))
        };
        self.holds.records().iter().filter(is_theirs).filter_map(|(number, _)| self.hold(number))
    }

    /// All of one hold's refunds, resolved or not.
    pub fn refunds_of(&self, hold: HoldNumber) -> impl Iterator<Item = RefundView> {
        let order = self.holds.get(hold).and_then(|hold| hold.order.as_ref());
        let refunds = self.holds.get(hold).into_iter().flat_map(|hold| &hold.refunds);
        (0..).zip(refunds).map(move |(index, refund)| RefundView {
            hold,
            index,
            payment: refund.payment.clone(),
            required_at: refund.at,
            resolved: refund.resolved,
            reason: refund.reason,
            amount: refund.amount,
            automatic: order.is_some_and(|order| order.refunds_through(refund).is_some()),
        })
    }

    /// The unresolved refunds of the holds from number `first` on.
    pub fn open_refunds_from(&self, first: HoldNumber) -> impl Iterator<Item = RefundView> {
        let holds = self.holds.index().awaiting_refund.range(first.0..);
        holds.flat_map(|hold| self.refunds_of(HoldNumber(hold))).filter(|refund| !refund.resolved)
    }

    pub fn unfinished(&self) -> Unfinished {
        let is_unsettled = |hold: &Hold| {
            matches!(hold.state, HoldState::Paying { .. })
                || hold.claim() == Claim::ToCheck
                || hold.awaits_provider()
        };
        Unfinished {
            payments: self.holds.records().iter().filter(|(_, hold)| is_unsettled(hold)).count(),
            refunds: self.open_refunds_from(HoldNumber(0)).collect(),
        }
    }
}
