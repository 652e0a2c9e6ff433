//! What each event does to the holds, and to their units.

use vez_journal::{Event, HoldNumber, Items, Source};

use super::admission::Admission;
use super::hold::{Hold, HoldState};
use super::order::Order;
use super::order::Refund;
use super::state::Holds;
use crate::clock::{EventTime, SaleTime};
use crate::line::Line;
use crate::stock::{Stock, Usage, items_of};
use crate::waitlist::Waitlist;

impl Holds {
    /// `line` and `waitlist` are as they were before the event.
    pub fn apply(
        &mut self,
        at: EventTime,
        event: &Event,
        line: &Line,
        waitlist: &Waitlist,
        stock: &mut Stock,
    ) {
        let time = at.time;
        match *event {
            Event::HoldMade { hold: number, source, ref items, until, replaces, ref bill } => {
                let (identity, claimed, place, reserved) = match source {
                    Source::Line(number) => {
                        let place = &line[number];
                        (
                            place.people().to_vec(),
                            Vec::from_iter(place.claimed()),
                            Some(number),
                            items_of(place.reserved()),
                        )
                    }
                    Source::Waitlist(number) => {
                        let (entry, party) = (&waitlist[number], &waitlist[number].party);
                        (
                            party.identity.clone(),
                            party.claimed(),
                            party.origin.place(),
                            entry.reserved(),
                        )
                    }
                    Source::Direct => (Vec::new(), Vec::new(), None, Items::new()),
                };
                let mut hold = Hold {
                    source,
                    buyer: Vec::new(),
                    items: items.clone(),
                    cancelled: Items::new(),
                    since: time,
                    swaps: 0,
                    late: false,
                    refunds: Vec::new(),
                    state: HoldState::Held { until: at.clock.time(until) },
                    identity,
                    claimed,
                    first_place: place.map(|place| line.first_place(place)),
                    changed_at: time,
                    order: bill.clone().map(|bill| Box::new(Order::new(*bill))),
                    made_at: at.moment,
                    sold_at: None,
                    delivered: false,
                    admissions: Vec::new(),
                };
                if let Some(old) = replaces {
                    let old = self.update(old, |old| old.state = HoldState::Released { at: time });
                    (hold.since, hold.swaps) = (old.since, old.swaps + 1);
                    stock.exchange((Usage::Held, &old.items), (Usage::Held, items));
                } else {
                    stock.exchange((Usage::Reserved, &reserved), (Usage::Held, items));
                }
                self.add(number, hold);
            }
            Event::BuyerNamed { hold, ref buyer } => {
                self.update(hold, |hold| hold.buyer = buyer.clone());
            }
            Event::PaymentStarted { hold, until, grace } => {
                let until = at.clock.time(until);
                self.update(hold, |hold| {
                    if let (HoldState::Paying { until: before, .. }, Some(order)) =
                        (&hold.state, &mut hold.order)
                    {
                        order.extra_time = order.extra_time + until.since(*before);
                    }
                    hold.state = HoldState::Paying { until, grace };
                });
            }
            Event::HoldLapsed { hold } => self.close(hold, HoldState::Lapsed { at: time }, stock),
            Event::HoldReleased { hold } => {
                self.close(hold, HoldState::Released { at: time }, stock)
            }
            Event::HoldSold { hold, ref payment, late: false } => {
                self.close(hold, HoldState::Sold { payment: payment.clone() }, stock)
            }
            Event::HoldSold { hold, ref payment, late: true } => {
                let sold = HoldState::Sold { payment: payment.clone() };
                let hold = self.update(hold, |hold| (hold.state, hold.late) = (sold, true));
                stock.take(Usage::Sold, &hold.items);
            }
            Event::HoldCancelled { hold, ref items, .. } => {
                stock.give_back(Usage::Sold, items);
                self.update(hold, |hold| cancel(hold, items, time));
            }
            Event::RefundRequired { hold, ref payment, reason, amount } => {
                let (payment, at) = (payment.clone(), at.moment);
                let refund = Refund { payment, at, reason, amount, resolved: false, failed: false };
                self.update(hold, |hold| hold.refunds.push(refund));
            }
            Event::RefundResolved { hold, index } => {
                self.update(hold, |hold| hold.refunds[index as usize].resolved = true);
            }
            Event::RefundFailed { hold, index } => {
                self.update(hold, |hold| {
                    let refund = &mut hold.refunds[index as usize];
                    (refund.failed, refund.resolved) = (true, false);
                });
            }
            Event::TicketChecked { ticket, door, admitted } => {
                self.update(ticket.hold, |hold| {
                    hold.admissions.retain(|known| !known.covers(ticket, door));
                    hold.admissions.extend(admitted.then_some(Admission {
                        ticket,
                        door,
                        at: at.moment,
                    }));
                });
            }
            Event::DeliveryMarked { hold, delivered } => {
                self.update(hold, |hold| hold.delivered = delivered);
            }
            Event::OrderPlaced { hold, record, .. } => {
                self.update(hold, |hold| hold.buyer.insert(0, record));
                self.apply_to_order(hold, at, event);
            }
            Event::ChargeOpened { hold, .. }
            | Event::ChargeCreated { hold, .. }
            | Event::ChargeClosed { hold, .. }
            | Event::PaymentReceived { hold, .. }
            | Event::PaymentTraced { hold, .. }
            | Event::PaymentClaimed { hold }
            | Event::ClaimRejected { hold } => self.apply_to_order(hold, at, event),
            Event::HoldsForgotten { ref holds } => {
                holds.iter().for_each(|hold| self.forget(HoldNumber(hold)))
            }
            Event::Recovered { skipped } => self.skip_numbers(skipped),
            _ => {}
        }
        if let Event::HoldLapsed { hold }
        | Event::HoldReleased { hold }
        | Event::HoldSold { hold, .. }
        | Event::HoldCancelled { hold, .. }
        | Event::RefundResolved { hold, .. } = *event
        {
            self.note_change(
                hold,
                time,
                matches!(event, Event::HoldSold { .. }).then_some(at.moment),
            );
        }
    }

    fn apply_to_order(&mut self, number: HoldNumber, at: EventTime, event: &Event) {
        self.update(number, |hold| {
            hold.order.as_mut().expect("the hold has a price").apply(at.moment, event)
        });
    }

    /// Sells an open hold's units, or frees them if the hold ends any other way.
    fn close(&mut self, number: HoldNumber, state: HoldState, stock: &mut Stock) {
        assert!(self[number].deadline().is_some(), "a hold ends once");
        let hold = self.update(number, |hold| hold.state = state);
        match hold.state {
            HoldState::Sold { .. } => {
                stock.exchange((Usage::Held, &hold.items), (Usage::Sold, &hold.items))
            }
            _ => stock.give_back(Usage::Held, &hold.items),
        }
    }
}

fn cancel(hold: &mut Hold, items: &Items, time: SaleTime) {
    for (&item, &quantity) in items {
        *hold.cancelled.entry(item).or_default() += quantity;
    }
    if let HoldState::Sold { payment } = &hold.state
        && hold.cancelled == hold.items
    {
        hold.state = HoldState::Cancelled { payment: payment.clone(), at: time };
    }
}
