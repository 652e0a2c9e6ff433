//! Keeping the operator's figures.

use crate::figures::{BANDS, History};
use crate::holds::HoldState;
use crate::line::PlaceState;
use crate::stock::{items_of, unit_count};
use crate::time::SaleTime;
use crate::{
    Delivery, Ending, EntryNumber, EntryStatus, Event, FailureKind, HoldNumber, ItemIndex, Items,
    Lot, Moment, NoticeNumber, Number, OfferEnding, PlaceStatus, Sale, Sample, Source, Units,
};

impl Sale {
    /// Called before the event is applied, while the records still show what it ends.
    pub(crate) fn count(&mut self, at: Moment, event: &Event) {
        if History::is_due(self.status.last_event_at, at) {
            self.figures.history.add(self.sample(self.status.last_event_at));
        }
        let (time, counts) = (self.time(at), &mut self.figures.counts);
        match event {
            Event::Joined { .. } => counts.joins += 1,
            Event::TurnGiven { .. } => {
                counts.turns += 1;
                counts.went_ahead += u64::from(self.stock.is_plain_room());
            }
            Event::PlacesEnded { places, ending } => {
                let abandoned =
                    places.iter().filter(|&place| self.abandons(Number(place), *ending)).count();
                self.figures.counts.abandoned += abandoned as u64;
            }
            Event::HoldMade { source: Source::Line(place), .. } => {
                counts.went_ahead += u64::from(self.line[*place].hold().is_none())
            }
            Event::HoldMade { source: Source::Waitlist(entry), .. } => {
                counts.accepted += 1;
                self.count_decision(time, *entry);
            }
            Event::OfferMade { .. } => counts.offers += 1,
            Event::OfferEnded { ending: OfferEnding::Missed, .. } => counts.missed += 1,
            Event::OfferEnded { ending: OfferEnding::Undelivered, .. } => counts.undelivered += 1,
            Event::OfferEnded { entry, ending: OfferEnding::Declined } => {
                counts.declined += 1;
                self.count_decision(time, *entry);
            }
            Event::PaymentStarted { hold, .. } => {
                self.figures.before_payment.add(time.since(self.holds[*hold].since))
            }
            Event::HoldSold { hold, late, .. } => {
                let sold = &self.holds[*hold];
                counts.filled += sold.entry().map_or(0, |_| unit_count(&sold.items));
                if !late {
                    self.count_checkout(time, *hold);
                }
            }
            Event::HoldLapsed { hold } | Event::HoldReleased { hold } => {
                self.count_checkout(time, *hold);
                // An entry's units were counted when they first came free.
                let hold = &self.holds[*hold];
                self.figures.counts.freed +=
                    hold.entry().map_or_else(|| self.awaited(&hold.items), |_| 0);
            }
            Event::HoldCancelled { items, .. } => self.figures.counts.freed += self.awaited(items),
            Event::Restocked { lot } | Event::Returned { lot } => {
                self.figures.counts.freed += self.awaited(&items_of(Some(*lot)))
            }
            Event::StockSet { item, stock } => self.count_raise(*item, *stock),
            Event::Configured { settings } => {
                for listed in &settings.items {
                    self.stock
                        .find(&listed.id)
                        .inspect(|&item| self.count_raise(item, listed.stock));
                }
            }
            Event::NoticeReported { notice, delivery } => {
                self.count_delivery(at, *notice, *delivery)
            }
            _ => {}
        }
    }

    pub fn sample(&self, at: Moment) -> Sample {
        let places = |status| self.line.index().count(status);
        Sample {
            at,
            in_line: places(PlaceStatus::Lobby)
                + places(PlaceStatus::Waiting)
                + places(PlaceStatus::Standby),
            choosing: places(PlaceStatus::Choosing),
            checkout: self.holds.index().open,
            sold: self.stock.total(Units::sold),
            waitlist: self.waitlist.count(EntryStatus::Waiting)
                + self.waitlist.count(EntryStatus::Offered),
            joins: self.figures.counts.joins,
            turns: self.figures.counts.turns,
        }
    }

    /// A place that the shop ends, or that moves to the waitlist before it is reached, was not lost.
    fn abandons(&self, number: Number, ending: Ending) -> bool {
        let place = &self.line[number];
        let went_ahead =
            place.hold().is_some() || (self.stock.is_plain_room() && place.turn().is_some());
        let is_lost = match ending {
            Ending::Left | Ending::Silent | Ending::TurnOver => true,
            Ending::Waitlisted | Ending::Closed => {
                matches!(place.state, PlaceState::Standby | PlaceState::Choosing(_))
            }
            Ending::Bought | Ending::HoldLapsed | Ending::Revoked | Ending::Duplicate => false,
        };
        is_lost && !went_ahead
    }

    fn count_checkout(&mut self, time: SaleTime, number: HoldNumber) {
        let (hold, figures) = (&self.holds[number], &mut self.figures);
        let took = time.since(hold.since);
        figures.checkouts.add(took);
        if matches!(hold.state, HoldState::Held { .. }) {
            figures.before_payment.add(took);
        }
        if let Some(place) = hold.place().and_then(|place| self.line.get(place)) {
            let first = BANDS.into_iter().rfind(|&last| last < place.rank.0).unwrap_or(0) + 1;
            figures.checkouts_by_band.entry(first).or_default().add(took);
        }
    }

    fn count_decision(&mut self, time: SaleTime, entry: EntryNumber) {
        let since = self.waitlist[entry].offer().map_or(time, |offer| offer.since);
        self.figures.decisions.add(time.since(since));
    }

    fn count_raise(&mut self, item: ItemIndex, stock: u32) {
        let quantity = stock.saturating_sub(self.stock.units(item).stock);
        self.figures.counts.freed += self.awaited(&items_of(Some(Lot { item, quantity })));
    }

    /// How many of these units some entry is waiting for.
    fn awaited(&self, items: &Items) -> u64 {
        let awaited =
            items.iter().filter(|(item, _)| self.waitlist.index().by_item.contains_key(item));
        awaited.map(|(_, &quantity)| u64::from(quantity)).sum()
    }

    fn count_delivery(&mut self, at: Moment, number: NoticeNumber, delivery: Delivery) {
        let channel = self.outbox.get(number).expect("an event names a known notice").channel;
        let deliveries = self.figures.channels.entry(channel).or_default();
        match delivery {
            Delivery::Sent => deliveries.count(at, false),
            Delivery::NotArrived => deliveries.count(at, true),
            Delivery::Failed(failure) => match failure.kind {
                FailureKind::BadAddress => deliveries.bad_addresses += 1,
                FailureKind::Rejected | FailureKind::Unknown => deliveries.count(at, true),
                // Their attempts have been counted, or there were none.
                FailureKind::GaveUp | FailureKind::Stale | FailureKind::Flood => {}
            },
            Delivery::Started | Delivery::Dropped => {}
        }
    }
}
