//! Adds up the money, and checks that each payment became a purchase or a refund.

use std::collections::HashMap;

use vez_journal::{Amount, Bill, Event, HoldNumber, Items, PaymentRef, RefundReason};

use crate::report::{Fault, Kind, Totals};

#[derive(Debug)]
struct Account {
    total: Amount,
    /// What each payment has not given back. `None` for one in another currency.
    payments: HashMap<PaymentRef, Option<Amount>>,
    /// What each refund adds to the totals, and whether it has been made.
    refunds: Vec<(Amount, bool)>,
}

#[derive(Debug, Default)]
pub(crate) struct Money {
    pub totals: Option<Totals>,
    accounts: HashMap<HoldNumber, Account>,
    /// The payment that the next events must sell a hold for, or refund.
    unsettled: Option<(HoldNumber, PaymentRef)>,
}

type Checked = Result<(), Fault>;

impl Money {
    pub fn read(&mut self, event: &Event) -> Checked {
        match event {
            Event::HoldMade { hold, items, bill: Some(bill), .. } => {
                self.open(*hold, items, bill);
                Ok(())
            }
            Event::PaymentReceived { hold, payment, amount, .. } => {
                let earlier = self.end_batch();
                let (account, totals) = self
                    .account(*hold)
                    .ok_or_else(|| Kind::Money.because(format!("hold {hold} has no price")))?;
                let is_new = account.payments.insert(payment.clone(), *amount).is_none();
                totals.received = totals.received.saturating_add(amount.unwrap_or(0));
                self.unsettled = Some((*hold, payment.clone()));
                earlier.and(
                    Kind::Money
                        .unless(is_new, || format!("a payment for hold {hold} was counted twice")),
                )
            }
            Event::HoldSold { hold, payment, .. } => self.sell(*hold, payment),
            Event::RefundRequired { hold, payment, reason, amount } => {
                self.refund(*hold, payment, *reason, amount.unwrap_or(0))
            }
            Event::RefundResolved { hold, index } | Event::RefundFailed { hold, index } => {
                let is_made = matches!(event, Event::RefundResolved { .. });
                if let Some((account, totals)) = self.account(*hold)
                    && let Some((amount, was_made)) = account.refunds.get_mut(*index as usize)
                    && std::mem::replace(was_made, is_made) != is_made
                {
                    let (from, to) = if is_made {
                        (&mut totals.refunds_due, &mut totals.refunded)
                    } else {
                        (&mut totals.refunded, &mut totals.refunds_due)
                    };
                    (*from, *to) = (from.saturating_sub(*amount), to.saturating_add(*amount));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub fn end_batch(&mut self) -> Checked {
        match self.unsettled.take() {
            Some((hold, _)) => Err(Kind::Money.because(format!(
                "a payment for hold {hold} became neither a purchase nor a refund"
            ))),
            None => Ok(()),
        }
    }

    fn open(&mut self, hold: HoldNumber, items: &Items, bill: &Bill) {
        let [received, orders, refunded, refunds_due, sold_by_shop] = [0; 5];
        self.totals.get_or_insert(Totals {
            currency: bill.currency,
            received,
            orders,
            refunded,
            refunds_due,
            sold_by_shop,
        });
        self.accounts.insert(
            hold,
            Account { total: bill.total(items), payments: HashMap::new(), refunds: Vec::new() },
        );
    }

    fn sell(&mut self, hold: HoldNumber, payment: &PaymentRef) -> Checked {
        let is_own = self.settle(hold, payment);
        let Some((account, totals)) = self.account(hold) else { return Ok(()) };
        let sum = if is_own { &mut totals.orders } else { &mut totals.sold_by_shop };
        *sum = sum.saturating_add(account.total);
        let is_whole = !is_own || account.payments[payment] == Some(account.total);
        Kind::Money
            .unless(is_whole, || format!("hold {hold} was sold for another amount than its total"))
    }

    fn refund(
        &mut self,
        hold: HoldNumber,
        payment: &PaymentRef,
        reason: Option<RefundReason>,
        amount: Amount,
    ) -> Checked {
        let is_new = self.settle(hold, payment);
        let Some((account, totals)) = self.account(hold) else { return Ok(()) };
        let Some(Some(left)) = account.payments.get_mut(payment) else {
            account.refunds.push((0, false));
            return Ok(());
        };
        let undoes = reason.is_some_and(RefundReason::undoes_a_purchase);
        let is_right = if is_new { amount == *left && !undoes } else { amount <= *left && undoes };
        *left = left.saturating_sub(amount);
        account.refunds.push((amount, false));
        totals.refunds_due = totals.refunds_due.saturating_add(amount);
        totals.orders = totals.orders.saturating_sub(if undoes { amount } else { 0 });
        Kind::Money.unless(is_right, || {
            format!("a refund for hold {hold} does not agree with its payment")
        })
    }

    /// Whether this is the payment that has just been received.
    fn settle(&mut self, hold: HoldNumber, payment: &PaymentRef) -> bool {
        self.unsettled.take_if(|(own, reference)| *own == hold && reference == payment).is_some()
    }

    fn account(&mut self, hold: HoldNumber) -> Option<(&mut Account, &mut Totals)> {
        self.accounts.get_mut(&hold).zip(self.totals.as_mut())
    }
}
