//! Orders and their charges, for the buyer, the operator and the worker that calls providers.

use vez_journal::{
    Amount, BillLine, ChargeIndex, Currency, HoldNumber, Moment, PaymentRef, PersonId,
    RefundReason, Shared, Way,
};

use super::hold::Hold;
use super::order::{ChargeState, Claim};
use super::order_index::Takings;
use crate::stock::unit_count;
use crate::{Label, Sale};

/// The money of a hold that has a price.
#[derive(Clone, Debug)]
pub struct OrderView {
    pub currency: Currency,
    pub lines: Vec<OrderLine>,
    /// For all the units together.
    pub fees: Amount,
    pub shipping: Amount,
    pub total: Amount,
    pub revenue: Amount,
    /// The record of what the buyer typed in Vez's own form.
    pub record: Option<PersonId>,
    pub charges: Vec<ChargeView>,
    /// The charge that paid for the hold.
    pub paid_by: Option<ChargeIndex>,
    /// The lines of bank statements that are known to be for this hold.
    pub statement_lines: Vec<PaymentRef>,
    pub claim: Claim,
}

/// A payment that the shop has to give back.
#[derive(Clone, Debug)]
pub struct RefundView {
    pub hold: HoldNumber,
    /// The position in that hold's list of refunds.
    pub index: u32,
    pub payment: PaymentRef,
    pub required_at: Moment,
    pub resolved: bool,
    pub reason: Option<RefundReason>,
    pub amount: Option<Amount>,
    /// Whether Vez is asking the provider for it. Otherwise the shop has to make it.
    pub automatic: bool,
}

#[derive(Clone, Debug)]
pub struct OrderLine {
    pub label: Shared<Label>,
    pub quantity: u32,
    /// Of one unit.
    pub price: Amount,
    /// The name of its lot.
    pub lot: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ChargeView {
    pub hold: HoldNumber,
    pub index: ChargeIndex,
    pub method: String,
    pub way: Way,
    pub payer: PersonId,
    pub amount: Amount,
    pub currency: Currency,
    pub opened_at: Moment,
    pub state: ChargeState,
    pub id: Option<String>,
    /// See [`Event::ChargeCreated`](crate::Event::ChargeCreated). Empty while it cannot be paid.
    pub instructions: Vec<u8>,
    /// When the charge is to be cancelled. `None` if its hold has ended, or has a newer charge.
    pub payable_until: Option<Moment>,
    /// The next refund that Vez has to ask the provider for.
    pub refund: Option<RefundView>,
}

impl Sale {
    /// The payment methods whose provider has not given some buyer a way to pay.
    pub fn methods_without_charge(&self) -> Vec<String> {
        self.holds.index().orders.without_charge.keys().cloned().collect()
    }

    pub fn takings(&self) -> Takings {
        self.holds.index().orders.takings
    }

    /// Whether any hold needs a call to a provider, and whether any has ever had a charge at one.
    pub fn provider_work(&self) -> (bool, bool) {
        let orders = &self.holds.index().orders;
        (!orders.to_follow.is_empty(), !orders.charged.is_empty())
    }

    /// The charges that are open at a provider, or that have a refund to make.
    pub fn charges_to_follow(&self) -> impl Iterator<Item = ChargeView> {
        let charges = self
            .holds
            .index()
            .orders
            .to_follow
            .iter()
            .flat_map(|hold| self.charges_of(HoldNumber(hold)));
        charges.filter(|charge| {
            charge.way != Way::PixKey
                && (charge.state == ChargeState::Open || charge.refund.is_some())
        })
    }

    /// The holds from number `first` on that have a charge at a provider.
    pub fn charged_from(&self, first: HoldNumber) -> impl Iterator<Item = HoldNumber> {
        self.holds.index().orders.charged.range(first.0..).map(HoldNumber)
    }

    pub fn charges_of(&self, number: HoldNumber) -> Vec<ChargeView> {
        let Ok((hold, order)) = self.order_of(number) else { return Vec::new() };
        let views = (0..).zip(&order.charges).map(|(index, charge)| {
            let is_last = usize::from(index) + 1 == order.charges.len();
            let mut refunds = hold.refunds.iter().zip(self.refunds_of(number));
            ChargeView {
                hold: number,
                index,
                method: charge.method.clone(),
                way: charge.way,
                payer: charge.payer,
                amount: order.bill.total(&hold.items),
                currency: order.bill.currency,
                opened_at: charge.opened_at,
                state: charge.state,
                id: charge.id.clone(),
                instructions: charge.instructions.clone(),
                payable_until: hold
                    .payable_until()
                    .filter(|_| is_last)
                    .map(|until| self.moment(until)),
                refund: refunds
                    .find(|(refund, _)| order.refunds_through(refund) == Some(index))
                    .map(|(_, view)| view),
            }
        });
        views.collect()
    }

    pub(super) fn order_view(&self, number: HoldNumber, hold: &Hold) -> Option<Box<OrderView>> {
        let order = hold.order.as_ref()?;
        let line = |line: &BillLine| OrderLine {
            label: self.stock.label(line.item).clone(),
            quantity: line.quantity,
            price: line.price,
            lot: line.lot.and_then(|lot| self.lot_name(lot)),
        };
        let transfers = order
            .payments
            .iter()
            .filter(|payment| payment.charge.is_none() && !payment.is_untraced());
        Some(Box::new(OrderView {
            currency: order.bill.currency,
            lines: order.bill.lines.iter().map(line).collect(),
            fees: order.bill.fee * unit_count(&hold.items),
            shipping: order.bill.shipping,
            total: order.bill.total(&hold.items),
            revenue: hold.revenue(),
            record: order.record,
            charges: self.charges_of(number),
            paid_by: hold.own_purchase().and_then(|payment| payment.charge),
            statement_lines: transfers
                .map(|payment| payment.line.as_ref().unwrap_or(&payment.reference).clone())
                .collect(),
            claim: order.claim,
        }))
    }
}
