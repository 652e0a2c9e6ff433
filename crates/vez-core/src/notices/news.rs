//! Which events people and the shop are told about.

use vez_journal::{
    About, EntryEnding, EntryNumber, Event, HoldNumber, News, Number, OfferEnding, Origin, Phase,
    RefundReason, Topic,
};

use crate::stock::unit_count;
use crate::{Claim, EntryStatus, Sale};

impl Sale {
    /// Call this before the event is applied.
    pub(crate) fn news_in(&self, event: &Event) -> Vec<News> {
        if self.outbox.listed().next().is_none() {
            return Vec::new();
        }
        let mut news = self.sale_news_in(event);
        news.extend(self.order_news_in(event));
        news
    }

    /// What a buyer in Vez's own checkout is told.
    fn order_news_in(&self, event: &Event) -> Option<News> {
        let (topic, number) = match *event {
            Event::HoldSold { hold, .. } => (Topic::OrderConfirmed, hold),
            Event::PaymentClaimed { hold } => (Topic::OrderClaimed, hold),
            Event::ClaimRejected { hold } => (Topic::OrderUnconfirmed, hold),
            Event::HoldLapsed { hold } | Event::HoldReleased { hold }
                if self.holds[hold].claim() == Claim::ToCheck =>
            {
                (Topic::OrderUnconfirmed, hold)
            }
            Event::RefundRequired { hold, reason, .. }
                if reason != Some(RefundReason::Chargeback) =>
            {
                (Topic::OrderRefund, hold)
            }
            _ => return None,
        };
        let hold = &self.holds[number];
        let about = match topic {
            Topic::OrderRefund => About::Refund { hold: number, index: hold.next_refund_index() },
            _ => About::Hold(number),
        };
        hold.order.as_ref()?.record.map(|_| News { topic, about })
    }

    fn sale_news_in(&self, event: &Event) -> Vec<News> {
        let news = |topic, about| News { topic, about };
        let of_hold = |topic, hold: &HoldNumber| news(topic, About::Hold(*hold));
        match event {
            Event::HoldMade { hold, replaces, .. } => {
                let released = replaces.iter().map(|old| of_hold(Topic::HoldReleased, old));
                released.chain([of_hold(Topic::HoldCreated, hold)]).collect()
            }
            Event::HoldSold { hold, .. } => {
                let sells_out = (1..=unit_count(&self.holds[*hold].items))
                    .contains(&self.supply().total_unsold());
                let sold_out = sells_out.then(|| news(Topic::SaleSoldOut, About::Sale));
                [of_hold(Topic::HoldSold, hold)].into_iter().chain(sold_out).collect()
            }
            Event::HoldLapsed { hold } => [of_hold(Topic::HoldLapsed, hold)]
                .into_iter()
                .chain(self.missed_by_lapse(*hold))
                .collect(),
            Event::HoldReleased { hold } => vec![of_hold(Topic::HoldReleased, hold)],
            Event::HoldCancelled { hold, items, no_show } => {
                vec![news(
                    Topic::HoldCancelled,
                    About::Cancellation { hold: *hold, items: items.clone(), no_show: *no_show },
                )]
            }
            // The shop is told only of the refunds that it has to make itself.
            Event::RefundRequired { hold: number, payment, .. } => {
                let hold = &self.holds[*number];
                let charge = hold.order.as_ref().and_then(|order| order.payment(payment)?.charge);
                let about = About::Refund { hold: *number, index: hold.next_refund_index() };
                Vec::from_iter(charge.is_none().then(|| news(Topic::RefundRequired, about)))
            }
            &Event::RefundFailed { hold, index } => {
                vec![news(Topic::RefundRequired, About::Refund { hold, index })]
            }
            Event::Identified { place, identity } if identity.email.is_some() => {
                vec![news(Topic::PlaceUnverified, About::Place(*place))]
            }
            Event::PlacesCalled { places } => places
                .iter()
                .map(|place| news(Topic::TurnNear, About::Place(Number(place))))
                .collect(),
            Event::AlertRaised { alert } => vec![news(Topic::AlertRaised, About::Alert(*alert))],
            Event::PhaseChanged { phase: Phase::Closed } => {
                vec![news(Topic::SaleClosed, About::Sale)]
            }
            _ => self.waitlist_news_in(event),
        }
    }

    /// A hold that lapses is a miss for its entry, so the person is told as for a missed offer.
    fn missed_by_lapse(&self, hold: HoldNumber) -> Option<News> {
        let entry = self.entry_in_checkout(hold)?;
        let about =
            About::offer(entry, self.waitlist[entry].offer_number(), &self.holds[hold].items);
        Some(News { topic: Topic::OfferMissed, about })
    }

    fn waitlist_news_in(&self, event: &Event) -> Vec<News> {
        let of_entry = |topic, entry| News { topic, about: About::Entry(entry) };
        let of_offer = |topic, entry| {
            let record = &self.waitlist[entry];
            let offer = record.offer().expect("an event names a standing offer");
            News { topic, about: About::offer(entry, record.offer_number(), &offer.items) }
        };
        vec![match *event {
            Event::EntryMade { ref party, .. } if party.origin == Origin::Import => {
                return Vec::new();
            }
            Event::EntryMade { entry, confirm_by: Some(_), .. }
            | Event::EntryContactsChanged { entry, confirm_by: Some(_), .. } => {
                of_entry(Topic::EntryUnconfirmed, entry)
            }
            Event::EntryContactsChanged { entry, .. } => of_entry(Topic::EntryLink, entry),
            Event::EntryMade { entry, .. } | Event::EntryConfirmed { entry } => {
                of_entry(Topic::EntryJoined, entry)
            }
            Event::LinkResent { entry, by_operator } => {
                let topic = if self.waitlist[entry].is_unconfirmed() {
                    Topic::EntryUnconfirmed
                } else {
                    Topic::EntryLink
                };
                News {
                    topic,
                    about: if by_operator { About::Resent(entry) } else { About::Entry(entry) },
                }
            }
            // When an offer is sent again, its own rule chooses the channels.
            Event::OfferSent { entry, .. } if self.waitlist[entry].deadline().is_none() => {
                of_offer(Topic::OfferMade, entry)
            }
            Event::DrawAnnounced { ref entries, .. } => {
                return entries
                    .iter()
                    .map(|entry| of_entry(Topic::EntryDrawn, EntryNumber(entry)))
                    .collect();
            }
            Event::OfferReminded { entry } => of_offer(Topic::OfferReminder, entry),
            Event::OfferEnded { entry, ending: OfferEnding::Declined } => {
                of_offer(Topic::OfferDeclined, entry)
            }
            Event::OfferEnded { entry, ending: OfferEnding::Missed } => {
                of_offer(Topic::OfferMissed, entry)
            }
            Event::OfferEnded { entry, ending: OfferEnding::Undelivered } => {
                of_offer(Topic::OfferWithdrawn, entry)
            }
            Event::OfferEnded { entry, ending: OfferEnding::Withdrawn }
                if self.waitlist[entry].status() == EntryStatus::Offered =>
            {
                of_offer(Topic::OfferWithdrawn, entry)
            }
            Event::EntriesEnded { ref entries, ending } if ending != EntryEnding::Bought => {
                let topic = if ending == EntryEnding::Closed {
                    Topic::EntryClosed
                } else {
                    Topic::EntryEnded
                };
                return entries.iter().map(|entry| of_entry(topic, EntryNumber(entry))).collect();
            }
            _ => return Vec::new(),
        }]
    }
}
