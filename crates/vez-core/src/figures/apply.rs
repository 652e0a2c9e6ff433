//! What each event adds to the operator's figures.

use vez_journal::{
    Delivery, Ending, EntryNumber, Event, FailureKind, HoldNumber, ItemIndex, ItemQuantity, Items,
    Moment, NoticeNumber, Number, OfferEnding, Source,
};

use super::history::{History, Sample};
use super::state::{BANDS, Counts, Figures};
use crate::clock::{EventTime, SaleTime};
use crate::holds::{HoldState, Holds};
use crate::line::{Line, PlaceState, PlaceStatus};
use crate::notices::Outbox;
use crate::stock::{Stock, Units, items_of, unit_count};
use crate::waitlist::{EntryStatus, Waitlist};

/// The other parts of the sale before an event, so they still have what the event ends.
#[derive(Clone, Copy)]
pub(crate) struct FiguresContext<'a> {
    pub last_event_at: Moment,
    pub stock: &'a Stock,
    pub line: &'a Line,
    pub holds: &'a Holds,
    pub waitlist: &'a Waitlist,
    pub outbox: &'a Outbox,
}

impl Figures {
    pub fn apply(&mut self, at: EventTime, event: &Event, sale: FiguresContext<'_>) {
        if History::is_due(sale.last_event_at, at.moment) {
            self.history.add(sale.sample(sale.last_event_at, &self.counts));
        }
        let (time, counts) = (at.time, &mut self.counts);
        match event {
            Event::Joined { .. } => counts.joins += 1,
            Event::TurnGiven { .. } => {
                counts.turns += 1;
                counts.went_ahead += u64::from(sale.stock.is_plain_room());
            }
            Event::PlacesEnded { places, ending } => {
                let abandoned =
                    places.iter().filter(|&place| sale.abandons(Number(place), *ending)).count();
                self.counts.abandoned += abandoned as u64;
            }
            Event::HoldMade { source: Source::Line(place), .. } => {
                counts.went_ahead += u64::from(sale.line[*place].hold().is_none())
            }
            Event::HoldMade { source: Source::Waitlist(entry), .. } => {
                counts.accepted += 1;
                self.count_decision(sale, time, *entry);
            }
            Event::OfferMade { .. } | Event::OfferAssigned { .. } => counts.offers += 1,
            Event::PartySeated { .. } => counts.accepted += 1,
            Event::OfferEnded { ending: OfferEnding::Missed, .. } => counts.missed += 1,
            Event::OfferEnded { ending: OfferEnding::Undelivered, .. } => counts.undelivered += 1,
            Event::OfferEnded { entry, ending: OfferEnding::Declined } => {
                counts.declined += 1;
                self.count_decision(sale, time, *entry);
            }
            Event::PaymentStarted { hold, .. }
                if matches!(sale.holds[*hold].state, HoldState::Held { .. }) =>
            {
                self.before_payment.add(time.since(sale.holds[*hold].since))
            }
            Event::HoldSold { hold, late, .. } => {
                let sold = &sale.holds[*hold];
                counts.filled += sold.entry().map_or(0, |_| unit_count(&sold.items));
                if !late {
                    self.count_checkout(sale, time, *hold);
                }
            }
            Event::HoldLapsed { hold } | Event::HoldReleased { hold } => {
                self.count_checkout(sale, time, *hold);
                // An entry's units were already counted when they were first freed.
                let hold = &sale.holds[*hold];
                self.counts.freed += hold.entry().map_or_else(|| sale.awaited(&hold.items), |_| 0);
            }
            Event::HoldCancelled { items, .. } => self.counts.freed += sale.awaited(items),
            Event::Restocked { amount } | Event::Returned { amount } => {
                self.counts.freed += sale.awaited(&items_of(Some(*amount)))
            }
            Event::StockSet { item, stock } => self.count_raise(sale, *item, *stock),
            Event::Configured { settings } => {
                for listed in &settings.items {
                    sale.stock
                        .find(&listed.id)
                        .zip(listed.stock)
                        .inspect(|&(item, stock)| self.count_raise(sale, item, stock));
                }
            }
            Event::NoticeReported { notice, delivery } => {
                self.count_delivery(sale, at.moment, *notice, *delivery)
            }
            Event::AlertRaised { alert } => drop(self.alerts.insert(*alert, at.moment)),
            Event::AlertCleared { alert } => drop(self.alerts.remove(alert)),
            _ => {}
        }
    }

    fn count_checkout(&mut self, sale: FiguresContext<'_>, time: SaleTime, number: HoldNumber) {
        let hold = &sale.holds[number];
        let took = time.since(hold.since);
        self.checkouts.add(took);
        if matches!(hold.state, HoldState::Held { .. }) {
            self.before_payment.add(took);
        }
        if let Some(place) = hold.place().and_then(|place| sale.line.get(place)) {
            let first = BANDS.into_iter().rfind(|&last| last < place.rank.0).unwrap_or(0) + 1;
            self.checkouts_by_band.entry(first).or_default().add(took);
        }
    }

    fn count_decision(&mut self, sale: FiguresContext<'_>, time: SaleTime, entry: EntryNumber) {
        let since = sale.waitlist[entry].offer().map_or(time, |offer| offer.since);
        self.decisions.add(time.since(since));
    }

    fn count_raise(&mut self, sale: FiguresContext<'_>, item: ItemIndex, stock: u32) {
        let quantity = stock.saturating_sub(sale.stock.units(item).stock);
        self.counts.freed += sale.awaited(&items_of(Some(ItemQuantity { item, quantity })));
    }

    fn count_delivery(
        &mut self,
        sale: FiguresContext<'_>,
        at: Moment,
        number: NoticeNumber,
        delivery: Delivery,
    ) {
        let channel = sale.outbox.get(number).expect("an event names a known notice").channel;
        let deliveries = self.channels.entry(channel).or_default();
        match delivery {
            Delivery::Sent => deliveries.count(at, false),
            Delivery::NotArrived => deliveries.count(at, true),
            Delivery::Failed(failure) => match failure.kind {
                FailureKind::BadAddress => deliveries.bad_addresses += 1,
                FailureKind::Rejected | FailureKind::Unknown => deliveries.count(at, true),
                FailureKind::Capped | FailureKind::Abroad => deliveries.withheld_at = Some(at),
                // These attempts are already counted, or no attempt was made.
                FailureKind::GaveUp | FailureKind::Stale | FailureKind::Flood => {}
            },
            Delivery::Started | Delivery::Dropped => {}
        }
    }
}

impl FiguresContext<'_> {
    pub fn sample(self, at: Moment, counts: &Counts) -> Sample {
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
            joins: counts.joins,
            turns: counts.turns,
        }
    }

    /// Whether this ending counts as abandonment. A place that the shop ends does not count. Nor
    /// does a place that moves to the waitlist before the line reaches it.
    fn abandons(self, number: Number, ending: Ending) -> bool {
        let place = &self.line[number];
        let went_ahead =
            place.hold().is_some() || (self.stock.is_plain_room() && place.turn().is_some());
        let is_lost = match ending {
            Ending::Left | Ending::Silent | Ending::TurnOver => true,
            Ending::Waitlisted | Ending::Closed => {
                matches!(place.state, PlaceState::Standby | PlaceState::Choosing(_))
            }
            Ending::Bought
            | Ending::HoldLapsed
            | Ending::Revoked
            | Ending::Duplicate
            | Ending::AtLimit => false,
        };
        is_lost && !went_ahead
    }

    /// How many of these units some entry is waiting for.
    fn awaited(self, items: &Items) -> u64 {
        let awaited =
            items.iter().filter(|(item, _)| self.waitlist.index().by_item.contains_key(item));
        awaited.map(|(_, &quantity)| u64::from(quantity)).sum()
    }
}
