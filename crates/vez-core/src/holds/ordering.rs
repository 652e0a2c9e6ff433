//! Vez's own checkout, as the buyer uses it: the bill, the form, and "I have paid".

use std::collections::BTreeSet;

use vez_journal::{Event, HoldNumber, Moment, Outcome, PaymentRef, PersonId, Way};

use super::hold::{Hold, HoldState, Owner};
use super::order::{ChargeState, Claim, Order, Payment};
use crate::command::Decision;
use crate::limits::MAX_CHARGES;
use crate::stock::unit_count;
use crate::{Refusal, Sale, TypedBuyer};

impl Sale {
    pub(crate) fn order_of(&self, number: HoldNumber) -> Result<(&Hold, &Order), Refusal> {
        let hold = self.holds.known(number)?;
        Ok((hold, hold.order.as_deref().ok_or(Refusal::NotOpen("the hold has no price"))?))
    }

    /// Opens a charge, unless the hold has this one already. `buyer` is `None` if nothing changed.
    /// With no `method`, the order must cost nothing, and is sold at once.
    pub(crate) fn pay(
        &self,
        now: Moment,
        number: HoldNumber,
        method: Option<&(String, Way)>,
        buyer: Option<&TypedBuyer>,
    ) -> Decision {
        let (hold, order) = self.order_of(number)?;
        if !self.settings.takes_payments() && order.charges.is_empty() {
            return Err(Refusal::NotOpen("the sale is paid for at the shop's own checkout"));
        }
        let (outcome, extension) = self.start_payment(now, number, None, &[])?;
        let current = order.charges.last().filter(|charge| charge.state == ChargeState::Open);
        if buyer.is_none()
            && current.is_some_and(|charge| method == Some(&(charge.method.clone(), charge.way)))
        {
            return Ok((outcome, Vec::new()));
        }
        if order.claim == Claim::ToCheck {
            return Err(Refusal::PaymentStarted);
        }
        if hold.payable_until().is_some_and(|until| until <= self.time(now)) {
            return Err(Refusal::HoldLapsed);
        }
        if order.charges.len() >= MAX_CHARGES {
            return Err(Refusal::limit("the number of charges for one hold", MAX_CHARGES as u64));
        }
        let mut events = match buyer {
            Some(buyer) => vec![self.place_order(number, buyer)?],
            None if order.record.is_some() => Vec::new(),
            None => return Err(Refusal::invalid("buyer", "is required")),
        };
        match method.cloned() {
            _ if hold.total() == Some(0) => {
                events.extend(self.confirm(number, &PaymentRef("free".to_owned()))?.1)
            }
            Some((method, way)) => {
                events.extend(extension.into_iter().chain([Event::ChargeOpened {
                    hold: number,
                    method,
                    way,
                }]))
            }
            None => return Err(Refusal::invalid("method", "is required")),
        }
        Ok((outcome, events))
    }

    /// A detail that this buyer has proved was checked when the hold was made.
    fn place_order(&self, number: HoldNumber, buyer: &TypedBuyer) -> Result<Event, Refusal> {
        let hold = &self.holds[number];
        let is_new = |id: &&PersonId| {
            hold.owners().all(|own| own != Owner::Person(**id) && own != Owner::Claim(**id))
        };
        let limit = u64::from(self.settings.per_person).max(unit_count(&hold.items));
        let is_over =
            |&id| self.holds.index().owned_by(Owner::Claim(id)) + unit_count(&hold.items) > limit;
        if buyer.claims.iter().filter(is_new).any(is_over) {
            return Err(self.already_bought());
        }
        let claims = Vec::from_iter(BTreeSet::from_iter(buyer.claims.iter().copied()));
        Ok(Event::OrderPlaced { hold: number, record: buyer.record, claims })
    }

    /// An open hold then waits `review_time` for the operator, once. A hold that has ended stays so,
    /// but the operator still has to look for its payment.
    pub(crate) fn claim_payment(&self, now: Moment, number: HoldNumber) -> Decision {
        let (hold, order) = self.order_of(number)?;
        if order.charges.iter().all(|charge| charge.way != Way::PixKey) {
            return Err(Refusal::NotOpen("the hold was not to be paid to the shop's Pix key"));
        }
        let is_settled =
            |payment: &Payment| payment.charge.is_none() && payment.amount == hold.total();
        if order.claim != Claim::None
            || hold.purchase().is_some()
            || order.payments.iter().any(is_settled)
        {
            return Ok((Outcome::Hold(number), Vec::new()));
        }
        let mut events = Vec::new();
        // A payment of the wrong amount settles a claim too. It must not buy more time.
        if let (HoldState::Paying { until, grace }, []) = (&hold.state, &order.payments[..]) {
            let until = self.moment(*until).max(now + self.settings.checkout.review_time);
            events.push(Event::PaymentStarted { hold: number, until, grace: *grace });
        }
        events.push(Event::PaymentClaimed { hold: number });
        Ok((Outcome::Hold(number), events))
    }

    /// The operator found no payment. The hold's units go to the next person.
    pub(crate) fn reject_claim(&self, number: HoldNumber) -> Decision {
        let is_claimed = self.holds.known(number)?.claim() == Claim::ToCheck;
        let (outcome, released) = self.release(number)?;
        let rejected = is_claimed.then_some(Event::ClaimRejected { hold: number });
        Ok((outcome, rejected.into_iter().chain(released).collect()))
    }

    pub(crate) fn mark_delivery(&self, number: HoldNumber, delivered: bool) -> Decision {
        let hold = self.holds.known(number)?;
        if delivered && !matches!(hold.state, HoldState::Sold { .. }) {
            return Err(Refusal::NotYourTurn("only an order that is paid can be delivered"));
        }
        let marked = (hold.delivered != delivered)
            .then_some(Event::DeliveryMarked { hold: number, delivered });
        Ok((Outcome::Hold(number), Vec::from_iter(marked)))
    }
}
