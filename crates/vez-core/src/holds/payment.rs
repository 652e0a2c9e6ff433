//! Paying for a hold, in time or late, and undoing a sale.

use vez_journal::{
    Confirmation, Ending, EntryEnding, Event, HoldNumber, Moment, Outcome, PaymentRef, PersonId,
    RefundReason,
};

use super::hold::{Hold, HoldState, Owner};
use crate::Refusal;
use crate::Sale;
use crate::command::{Decision, RequestedItems};
use crate::limits::MAX_PAYMENT_REF;
use crate::line::PlaceState;
use crate::stock::{Taker, unit_count};
use crate::waitlist::EntryState;

impl Sale {
    pub(crate) fn start_payment(
        &self,
        now: Moment,
        number: HoldNumber,
        expires_at: Option<Moment>,
        buyer: &[PersonId],
    ) -> Decision {
        let hold = self.holds.known(number)?;
        let extension = match hold.state {
            HoldState::Held { until } => {
                Some(self.extension(now, number, self.moment(until), expires_at)?)
            }
            HoldState::Paying { .. } => None,
            HoldState::Lapsed { .. } | HoldState::Released { .. } => {
                return Err(Refusal::HoldLapsed);
            }
            HoldState::Sold { .. } | HoldState::Cancelled { .. } => {
                return Err(Refusal::AlreadySold);
            }
        };
        let newly_named =
            buyer.iter().filter(|&&person| hold.people().all(|known| known != person));
        self.require_owners_within_limit(newly_named.copied().map(Owner::Person), &hold.items)?;
        let named = (!buyer.is_empty() && buyer != hold.buyer)
            .then(|| Event::BuyerNamed { hold: number, buyer: buyer.to_vec() });
        Ok((Outcome::Hold(number), named.into_iter().chain(extension).collect()))
    }

    /// A hold is extended only once, and its deadline never moves earlier.
    fn extension(
        &self,
        now: Moment,
        hold: HoldNumber,
        until: Moment,
        expires_at: Option<Moment>,
    ) -> Result<Event, Refusal> {
        if expires_at.is_some_and(|at| at <= now) {
            return Err(Refusal::invalid("expires_at", "is in the past"));
        }
        let checkout = &self.settings.checkout;
        let asked = expires_at.unwrap_or(until + checkout.payment_time);
        let until = asked.min(now + checkout.max_payment_time).max(until);
        Ok(Event::PaymentStarted { hold, until, grace: checkout.payment_grace })
    }

    /// The buyer has already paid, so the answer is final in every state of the hold. The same
    /// payment always gets the same answer, unless the purchase is cancelled.
    pub(crate) fn confirm(&self, number: HoldNumber, payment: &PaymentRef) -> Decision {
        let hold = self.holds.known(number)?;
        require_payment_ref(payment)?;
        let (result, events) = match &hold.state {
            _ if hold.purchase() != Some(payment)
                && hold.refunds.iter().any(|refund| refund.payment == *payment) =>
            {
                (Confirmation::RefundRequired, Vec::new())
            }
            HoldState::Held { .. } | HoldState::Paying { .. } => {
                let sold = Event::HoldSold { hold: number, payment: payment.clone(), late: false };
                let done = hold.place().map(|place| Event::place_ended(place, Ending::Bought));
                let done = done.or(self
                    .entry_in_checkout(number)
                    .map(|entry| Event::entry_ended(entry, EntryEnding::Bought)));
                (Confirmation::Sold, [sold].into_iter().chain(done).collect())
            }
            HoldState::Sold { payment: paid } if paid == payment => {
                (Confirmation::Sold, Vec::new())
            }
            HoldState::Cancelled { payment: paid, .. } if paid == payment => {
                (Confirmation::Cancelled, Vec::new())
            }
            HoldState::Lapsed { .. } | HoldState::Released { .. } if self.can_sell_late(hold) => {
                self.schedule.require_reconciled()?;
                (Confirmation::Sold, self.sell_late(number, hold, payment))
            }
            _ => {
                let reason = if hold.purchase().is_some() {
                    RefundReason::AlreadyPaid
                } else {
                    RefundReason::TooLate
                };
                (
                    Confirmation::RefundRequired,
                    vec![self.require_refund(number, payment, reason, hold.total())?],
                )
            }
        };
        Ok((Outcome::Confirmed(number, result), events))
    }

    fn can_sell_late(&self, hold: &Hold) -> bool {
        let own = self.reserved_for(hold.source);

        let entry = hold.entry().and_then(|entry| self.waitlist.get(entry));
        let own_offer = |owner| {
            let entry = entry.filter(|entry| {
                matches!(owner, Owner::Person(id) | Owner::Claim(id) if entry.party.proved().contains(&id))
            });
            entry.and_then(|entry| entry.offer()).map_or(0, |offer| unit_count(&offer.items))
        };
        let owned = |owner| self.owned_by(owner) - own_offer(owner);
        let most_owned = hold.owners().map(owned).max();
        let place = hold.place().and_then(|place| self.line.get(place));
        let given_back = place.filter(|place| place.invite_in_use().is_none());
        let invite = given_back.and_then(|place| place.extras.as_ref()?.invite);
        self.require_available(&hold.items, Taker::WithReserved(&own)).is_ok()
            && invite.is_none_or(|invite| self.invites.has_uses_left(invite))
            && most_owned.is_none_or(|owned| {
                self.require_within_per_person(owned + unit_count(&hold.items)).is_ok()
            })
    }

    /// Also ends the buyer's place or entry, unless it is in another checkout, which continues.
    fn sell_late(&self, number: HoldNumber, hold: &Hold, payment: &PaymentRef) -> Vec<Event> {
        let place = hold.place().filter(|&place| {
            self.line.get(place).is_some_and(|place| place.state != PlaceState::Checkout)
        });
        let entry = hold.entry().filter(|&entry| {
            self.waitlist.get(entry).is_some_and(|entry| entry.state != EntryState::Checkout)
        });
        let done = place.map(|place| Event::place_ended(place, Ending::Bought));
        let done = done.or(entry.map(|entry| Event::entry_ended(entry, EntryEnding::Bought)));
        done.into_iter()
            .chain([Event::HoldSold { hold: number, payment: payment.clone(), late: true }])
            .collect()
    }

    pub(crate) fn cancel(
        &self,
        number: HoldNumber,
        requested: Option<&RequestedItems>,
        no_show: bool,
    ) -> Decision {
        let hold = self.holds.known(number)?;
        if !matches!(hold.state, HoldState::Sold { .. } | HoldState::Cancelled { .. }) {
            return Err(Refusal::NotSold);
        }
        let remaining = hold.remaining();
        let items = requested
            .map_or_else(|| Ok(remaining.clone()), |requested| self.stock.items_in(requested))?;
        for (&item, &quantity) in &items {
            let left = remaining.get(&item).copied().unwrap_or(0);
            if quantity > left {
                let field = format!("items.{}", self.stock.label(item).id);
                return Err(Refusal::invalid(
                    field,
                    format!("the hold has only {left} left to cancel"),
                ));
            }
        }
        if items.is_empty() {
            return Ok((Outcome::Hold(number), Vec::new()));
        }
        // Someone who did not show up gets nothing back.
        let refund = if no_show { None } else { self.refund_for(number, &items)? };
        let cancelled = Event::HoldCancelled { hold: number, items, no_show };
        Ok((Outcome::Hold(number), [cancelled].into_iter().chain(refund).collect()))
    }

    pub(crate) fn resolve_refund(&self, number: HoldNumber, index: u32) -> Decision {
        let refund = self.holds.get(number).and_then(|hold| hold.refunds.get(index as usize));
        let resolved = refund.ok_or(Refusal::NotFound("refund"))?.resolved;
        Ok((
            Outcome::Hold(number),
            Vec::from_iter((!resolved).then_some(Event::RefundResolved { hold: number, index })),
        ))
    }
}

pub fn require_payment_ref(payment: &PaymentRef) -> Result<(), Refusal> {
    if payment.0.is_empty() || payment.0.len() > MAX_PAYMENT_REF {
        return Err(Refusal::invalid(
            "payment",
            format!("must be 1 to {MAX_PAYMENT_REF} bytes long"),
        ));
    }
    Ok(())
}
