//! Accepting and declining an offer. Both can be repeated.

use vez_journal::{
    Amount, EntryEnding, EntryNumber, Event, Items, Moment, OfferEnding, OfferNumber, Outcome,
    Phase, Source, Span,
};

use super::entry::{Entry, Offer};
use crate::Refusal;
use crate::Sale;
use crate::command::Decision;
use crate::holds::HoldState;

/// A deferred accept can be repeated for this long after its slot.
const SLOT_GRACE: Span = Span::minutes(1);

impl Sale {
    pub(crate) fn accept(
        &self,
        now: Moment,
        number: EntryNumber,
        named: OfferNumber,
        quantity: Option<u32>,
        max_amount: Option<Amount>,
    ) -> Decision {
        self.require_not_hosted()?;
        let entry = self.waitlist.known(number)?;
        if let Some((_, hold)) = entry.history.accepted.filter(|&(offer, _)| offer == named) {
            return match self.holds.get(hold).map(|hold| &hold.state) {
                None | Some(HoldState::Lapsed { .. } | HoldState::Released { .. }) => {
                    Err(Refusal::OfferGone)
                }
                Some(_) => Ok((Outcome::Hold(hold), Vec::new())),
            };
        }
        let offer = self.standing_offer(entry, named)?;
        let (least, most) = (entry.party.min_quantity, offer.quantity());
        let quantity = quantity.unwrap_or(most);
        if !(least..=most).contains(&quantity) {
            return Err(Refusal::invalid("quantity", format!("must be from {least} to {most}")));
        }
        self.require_room_to_accept(&entry.party, quantity, most)?;
        // A mix is taken whole, so no quantity in it is above this one.
        let items = Items::from_iter(
            offer.items.iter().map(|(&item, &offered)| (item, offered.min(quantity))),
        );
        self.agreed_bill(now, &offer.items, None, max_amount)?;
        let bill = self.bill_for(now, &items, None);
        let allowed =
            || self.waitlist.pace().accepts.next_at(self.settings.waitlist.accept_rate.into());
        let slot = self.moment(offer.slot.unwrap_or_else(allowed));
        if slot > now {
            let until = self.offer_deadline(now, offer).max(self.within_sale(slot + SLOT_GRACE));
            let deferred = offer.slot.is_none().then_some(Event::AcceptDeferred {
                entry: number,
                slot,
                until,
            });
            return Ok((Outcome::Deferred(slot.since(now)), Vec::from_iter(deferred)));
        }
        let (hold, until) = (self.next_hold_number()?, now + self.settings.checkout.hold_time);

        let mut buyer = entry.party.proved();
        buyer.retain(|id| entry.party.people.contains(id) || !entry.party.identity.contains(id));
        let made = Event::HoldMade {
            hold,
            source: Source::Waitlist(number),
            bill,
            items,
            until,
            replaces: None,
        };
        Ok((Outcome::Held(hold), vec![made, Event::BuyerNamed { hold, buyer }]))
    }

    pub(crate) fn decline(&self, number: EntryNumber, named: OfferNumber, stay: bool) -> Decision {
        self.require_not_hosted()?;
        let entry = self.waitlist.known(number)?;
        if entry.history.declined == Some(named) {
            return Ok((Outcome::Entry(number), Vec::new()));
        }
        let item = self.standing_offer(entry, named)?.first_item();
        let fate = if stay {
            self.miss(number, item)
        } else {
            Event::entry_ended(number, EntryEnding::Left)
        };
        Ok((
            Outcome::Entry(number),
            vec![Event::OfferEnded { entry: number, ending: OfferEnding::Declined }, fate],
        ))
    }

    pub(crate) fn standing_offer<'a>(
        &self,
        entry: &'a Entry,
        named: OfferNumber,
    ) -> Result<&'a Offer, Refusal> {
        let stands = entry.offer_number() == named && self.schedule.phase != Phase::Closed;
        entry.offer().filter(|_| stands).ok_or(Refusal::OfferGone)
    }
}
