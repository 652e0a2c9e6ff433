//! What follows from an event, whichever rule gave rise to it.
//!
//! A [`Step`](crate::Step) asks before it applies the event, and records the answers after it. So
//! the journal has them as events of their own, and a replay asks nothing.

use crate::stock::unit_count;
use crate::{
    About, EntryEnding, EntryNumber, Event, HoldNumber, Items, News, Numbers, Obstacle,
    OfferEnding, Origin, Phase, Sale, Source, Standing, Topic, Units,
};

impl Sale {
    pub(crate) fn sequels_of(&self, event: &Event) -> Vec<Event> {
        match event {
            Event::OfferMade { entry, lot, .. } => {
                let taker = Some(self.waitlist[*entry].standing());
                Vec::from_iter(self.skip(lot.item, self.stock.free(lot.item), taker))
            }
            Event::PhaseChanged { phase: Phase::Open } => Vec::from_iter(self.end_lobby()),
            Event::HoldMade { source: Source::Waitlist(entry), items, .. }
                if self.waitlist[*entry]
                    .reserved()
                    .is_some_and(|lot| u64::from(lot.quantity) > unit_count(items)) =>
            {
                self.resume_kin_of(&Numbers::from_iter([entry.0]))
            }
            Event::OfferEnded { entry, .. } => self.resume_kin_of(&Numbers::from_iter([entry.0])),
            Event::EntriesEnded { entries, .. } => self.resume_kin_of(entries),
            Event::HoldMade { source, items, replaces: None, .. } => {
                self.skips_by_hold(*source, items)
            }
            Event::HoldMade { replaces: Some(hold), .. }
            | Event::HoldLapsed { hold }
            | Event::HoldReleased { hold }
            | Event::HoldCancelled { hold, .. }
            | Event::BuyerNamed { hold, .. } => self.resume_buyers_of(*hold),
            Event::Configured { settings } => {
                let rises = settings.per_person > self.settings.per_person;
                let resumed = rises.then(|| self.resume_all(Obstacle::AtLimit));
                let unwatched = settings.line.health.is_none() && self.pace.percent < 100;
                let freed = (self.settings.identity.email && !settings.identity.email)
                    .then(|| self.drop_claims());
                resumed
                    .into_iter()
                    .chain(freed)
                    .flatten()
                    .chain(unwatched.then_some(Event::Throttled { percent: 100 }))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn skips_by_hold(&self, source: Source, items: &Items) -> Vec<Event> {
        let (taker, reserved) = match source {
            Source::Line(place) => {
                (Some(Standing::new(0, self.line[place].rank)), self.line[place].reserved())
            }
            Source::Direct => (None, None),
            Source::Waitlist(_) => return Vec::new(),
        };
        let own = |item| reserved.filter(|lot| lot.item == item).map_or(0, |lot| lot.quantity);
        items
            .keys()
            .filter_map(|&item| self.skip(item, self.stock.free(item) + own(item), taker))
            .collect()
    }

    pub(crate) fn news_in(&self, event: &Event) -> Vec<News> {
        let news = |topic, about| News { topic, about };
        let of_hold = |topic, hold: &HoldNumber| news(topic, About::Hold(*hold));
        match event {
            _ if self.outbox.listed().next().is_none() => Vec::new(),
            Event::HoldMade { hold, replaces, .. } => {
                let released = replaces.iter().map(|old| of_hold(Topic::HoldReleased, old));
                released.chain([of_hold(Topic::HoldCreated, hold)]).collect()
            }
            Event::HoldSold { hold, .. } => {
                let sells_out = (1..=unit_count(&self.holds[*hold].items))
                    .contains(&self.stock.total(Units::unsold));
                let sold_out = sells_out.then(|| news(Topic::SaleSoldOut, About::Sale));
                [of_hold(Topic::HoldSold, hold)].into_iter().chain(sold_out).collect()
            }
            Event::HoldLapsed { hold } => vec![of_hold(Topic::HoldLapsed, hold)],
            Event::HoldReleased { hold } => vec![of_hold(Topic::HoldReleased, hold)],
            Event::HoldCancelled { hold, items, no_show } => {
                vec![news(
                    Topic::HoldCancelled,
                    About::Cancellation { hold: *hold, items: items.clone(), no_show: *no_show },
                )]
            }
            Event::RefundRequired { hold, .. } => {
                let index =
                    u32::try_from(self.holds[*hold].refunds.len()).expect("refunds are limited");
                vec![news(Topic::RefundRequired, About::Refund { hold: *hold, index })]
            }
            Event::Identified { place, identity } if identity.email.is_some() => {
                vec![news(Topic::PlaceUnverified, About::Place(*place))]
            }
            Event::AlertRaised { alert } => vec![news(Topic::AlertRaised, About::Alert(*alert))],
            Event::PhaseChanged { phase: Phase::Closed } => {
                vec![news(Topic::SaleClosed, About::Sale)]
            }
            _ => self.waitlist_news_in(event),
        }
    }

    fn waitlist_news_in(&self, event: &Event) -> Vec<News> {
        let of_entry = |topic, entry| News { topic, about: About::Entry(entry) };
        let of_offer = |topic, entry| {
            let record = &self.waitlist[entry];
            let lot = record.offer().expect("an event names a standing offer").lot;
            News { topic, about: About::Offer { entry, offer: record.offer_number(), lot } }
        };
        vec![match *event {
            Event::EntryMade { ref party, .. } if party.origin == Origin::Import => {
                return Vec::new();
            }
            Event::EntryMade { entry, confirm_by: Some(_), .. } => {
                of_entry(Topic::EntryUnconfirmed, entry)
            }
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
            Event::OfferSent { entry, .. } => of_offer(Topic::OfferMade, entry),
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
