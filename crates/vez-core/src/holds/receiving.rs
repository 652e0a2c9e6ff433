//! Money that comes through Vez's own checkout. Each payment ends as a purchase or as a refund.

use vez_journal::{
    Amount, ChargeIndex, Event, HoldNumber, Items, Moment, Outcome, PaymentRef, RefundReason, Span,
};

use super::hold::{Hold, HoldState};
use super::order::{Charge, ChargeState, Claim, Payment};
use super::payment::require_payment_ref;
use crate::ChargeReport;
use crate::command::Decision;
use crate::limits::{MAX_PROVIDER_WAIT, MAX_REFUNDS_PER_HOLD};
use crate::{Refusal, Sale};

/// A provider's answer usually takes less than this. A longer wait is given back to the buyer.
const NORMAL_WAIT: Span = Span::seconds(2);

impl Sale {
    /// Reports may repeat, and may come in any order. If a report brings both a payment and its
    /// refund, the first command records the payment, and a second one the refund.
    pub(crate) fn report_charge(
        &self,
        now: Moment,
        number: HoldNumber,
        index: ChargeIndex,
        report: &ChargeReport,
    ) -> Decision {
        let (hold, charge) = self.charge(number, index)?;
        if charge.id.as_ref().is_some_and(|id| *id != report.id) {
            return Err(Refusal::NotFound("charge"));
        }
        let payment = PaymentRef(format!("{}:{}", charge.method, report.id));
        require_payment_ref(&payment)?;
        let becomes_payable = charge.state == ChargeState::Open
            && charge.instructions.is_empty()
            && !report.instructions.is_empty();
        let mut events = Vec::from_iter((charge.id.is_none() || becomes_payable).then(|| {
            Event::ChargeCreated {
                hold: number,
                charge: index,
                id: report.id.clone(),
                instructions: report.instructions.clone(),
            }
        }));
        match (report.state, charge.state) {
            (ChargeState::Paid, ChargeState::Paid) => {
                events.extend(self.follow_refunds(number, &payment, report))
            }
            (ChargeState::Paid, _) => {
                events.extend(self.receive(number, payment, Some(index), report.amount)?)
            }
            (state, ChargeState::Open) => {
                events.extend(
                    (state == ChargeState::Closed)
                        .then_some(Event::ChargeClosed { hold: number, charge: index }),
                );
                if hold
                    .order
                    .as_ref()
                    .is_some_and(|order| order.charges.len() == usize::from(index) + 1)
                {
                    let waited =
                        if becomes_payable { now.since(charge.opened_at) } else { report.outage };
                    events.extend(self.extend_or_lapse(now, number, waited));
                }
            }
            _ => {}
        }
        Ok((Outcome::Hold(number), events))
    }

    /// For a hold whose provider has just said that it is not paid, after `waited` with no answer.
    fn extend_or_lapse(&self, now: Moment, number: HoldNumber, waited: Span) -> Vec<Event> {
        let hold = &self.holds[number];
        let (&HoldState::Paying { until, grace }, Some(order)) = (&hold.state, &hold.order) else {
            return Vec::new();
        };
        let extra = Span(waited.0.min(MAX_PROVIDER_WAIT.0.saturating_sub(order.extra_time.0)));
        if extra >= NORMAL_WAIT {
            vec![Event::PaymentStarted { hold: number, until: self.moment(until + extra), grace }]
        } else if until + grace <= self.time(now) {
            self.lapse(self.time(now), number)
        } else {
            Vec::new()
        }
    }

    /// For a charge that the provider refused, or that is too old to ask about.
    pub(crate) fn close_charge(&self, number: HoldNumber, index: ChargeIndex) -> Decision {
        let is_open = self.charge(number, index)?.1.state == ChargeState::Open;
        let closed = is_open.then_some(Event::ChargeClosed { hold: number, charge: index });
        Ok((Outcome::Hold(number), Vec::from_iter(closed)))
    }

    /// A payment that the operator saw in the bank. `line` is the id of its line in a statement, and
    /// its amount. Without one, the operator says by hand that the order is paid.
    pub(crate) fn report_transfer(
        &self,
        number: HoldNumber,
        line: Option<&(PaymentRef, Amount)>,
    ) -> Decision {
        let (hold, by_hand) = (self.holds.known(number)?, PaymentRef(Payment::BY_HAND.to_owned()));
        let Some(order) = &hold.order else {
            return match line {
                None if hold.purchase().is_none() => self.confirm(number, &by_hand),
                None => Ok((Outcome::Hold(number), Vec::new())),
                Some(_) => Err(Refusal::NotOpen("the hold has no price")),
            };
        };
        let is_whole = |payment: &Payment| payment.amount == hold.total();
        let events = match line {
            // A buyer who paid by card may say that they also paid by Pix. That is a second payment.
            None if hold.claim() != Claim::ToCheck
                && (hold.purchase().is_some() || order.payments.iter().any(is_whole)) =>
            {
                Vec::new()
            }
            None => self.receive(number, by_hand, None, hold.total())?,
            Some((line, _))
                if order
                    .payments
                    .iter()
                    .any(|known| known.reference == *line || known.line.as_ref() == Some(line)) =>
            {
                Vec::new()
            }
            Some((line, amount))
                if Some(*amount) == hold.total()
                    && order.payments.iter().any(Payment::is_untraced) =>
            {
                vec![Event::PaymentTraced { hold: number, line: line.clone() }]
            }
            Some((line, amount)) => self.receive(number, line.clone(), None, Some(*amount))?,
        };
        Ok((Outcome::Hold(number), events))
    }

    fn receive(
        &self,
        number: HoldNumber,
        payment: PaymentRef,
        charge: Option<ChargeIndex>,
        amount: Option<Amount>,
    ) -> Result<Vec<Event>, Refusal> {
        require_payment_ref(&payment)?;
        let result = if amount == self.holds[number].total() {
            self.confirm(number, &payment)?.1
        } else {
            vec![self.require_refund(number, &payment, RefundReason::WrongAmount, amount)?]
        };
        // The shop had reported this payment itself, so it is counted already.
        let received = (charge.is_some() || !result.is_empty()).then_some(Event::PaymentReceived {
            hold: number,
            payment,
            charge,
            amount,
        });
        Ok(received.into_iter().chain(result).collect())
    }

    /// Resolves the refunds that the provider has made. If it has given back more, the order takes
    /// that too. An order with nothing left is cancelled, unless its units have been delivered.
    fn follow_refunds(
        &self,
        number: HoldNumber,
        payment: &PaymentRef,
        report: &ChargeReport,
    ) -> Vec<Event> {
        let (hold, mut events) = (&self.holds[number], Vec::new());
        let refunds = || (0..).zip(&hold.refunds).filter(|(_, refund)| refund.payment == *payment);
        let known: Amount = refunds()
            .filter(|(_, refund)| refund.resolved)
            .filter_map(|(_, refund)| refund.amount)
            .sum();
        // A refund that the provider accepted and then failed goes to the operator.
        let made = || {
            refunds().filter(|(_, refund)| {
                refund.resolved && !refund.failed && refund.reason != Some(RefundReason::Chargeback)
            })
        };
        let missing = made()
            .filter_map(|(_, refund)| refund.amount)
            .sum::<Amount>()
            .saturating_sub(report.refunded);
        if report.has_failed_refund
            && let Some((index, _)) = made()
                .filter(|(_, refund)| refund.amount.is_some_and(|amount| amount <= missing))
                .max_by_key(|(_, refund)| refund.amount)
        {
            return vec![Event::RefundFailed { hold: number, index }];
        }
        let mut unexplained = report.refunded.saturating_sub(known);
        for (index, refund) in refunds().filter(|(_, refund)| !refund.resolved) {
            let Some(rest) = unexplained.checked_sub(refund.amount.unwrap_or(1)) else {
                return events;
            };
            unexplained = rest;
            events.push(Event::RefundResolved { hold: number, index });
        }
        let amount = unexplained.min(hold.revenue());
        if amount == 0 || hold.purchase() != Some(payment) {
            return events;
        }
        let reason =
            if report.charged_back { RefundReason::Chargeback } else { RefundReason::AtProvider };
        let Ok(required) = self.require_refund(number, payment, reason, Some(amount)) else {
            return events;
        };
        let items = hold.remaining();
        let cancels = amount == hold.revenue()
            && !hold.delivered
            && hold.admissions.is_empty()
            && !items.is_empty();
        events.extend(cancels.then_some(Event::HoldCancelled {
            hold: number,
            items,
            no_show: false,
        }));
        events.extend([
            required,
            Event::RefundResolved { hold: number, index: hold.next_refund_index() },
        ]);
        events
    }

    /// The refund for cancelling `items` of an order that Vez took the money for. The last units
    /// take the shipping with them.
    pub(super) fn refund_for(
        &self,
        number: HoldNumber,
        items: &Items,
    ) -> Result<Option<Event>, Refusal> {
        let hold = &self.holds[number];
        let Some((order, payment)) = hold.order.as_ref().zip(hold.own_purchase()) else {
            return Ok(None);
        };
        let mut after = hold.remaining();
        after.retain(|item, left| {
            *left -= items.get(item).unwrap_or(&0);
            *left > 0
        });
        let value = order.bill.total(&hold.remaining()) - order.bill.total(&after);
        let amount = Some(value.min(hold.revenue())).filter(|&amount| amount > 0);
        amount
            .map(|amount| {
                self.require_refund(
                    number,
                    &payment.reference,
                    RefundReason::Cancelled,
                    Some(amount),
                )
            })
            .transpose()
    }

    pub(super) fn require_refund(
        &self,
        number: HoldNumber,
        payment: &PaymentRef,
        reason: RefundReason,
        amount: Option<Amount>,
    ) -> Result<Event, Refusal> {
        if self.holds[number].refunds.len() >= MAX_REFUNDS_PER_HOLD {
            return Err(Refusal::limit(
                "the number of payments to refund for one hold",
                MAX_REFUNDS_PER_HOLD as u64,
            ));
        }
        Ok(Event::RefundRequired {
            hold: number,
            payment: payment.clone(),
            reason: Some(reason),
            amount,
        })
    }

    pub(crate) fn fail_refund(&self, number: HoldNumber, index: u32) -> Decision {
        let (hold, order) = self.order_of(number)?;
        let refund = hold.refunds.get(index as usize).ok_or(Refusal::NotFound("refund"))?;
        let failed =
            order.refunds_through(refund).map(|_| Event::RefundFailed { hold: number, index });
        Ok((Outcome::Hold(number), Vec::from_iter(failed)))
    }

    fn charge(&self, number: HoldNumber, index: ChargeIndex) -> Result<(&Hold, &Charge), Refusal> {
        let (hold, order) = self.order_of(number)?;
        Ok((hold, order.charges.get(usize::from(index)).ok_or(Refusal::NotFound("charge"))?))
    }
}
