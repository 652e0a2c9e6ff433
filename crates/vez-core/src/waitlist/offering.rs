//! The timing of an offer: when it is sent, starts, gets a reminder and expires.

use vez_journal::{
    About, ChannelIndex, EntryEnding, EntryNumber, Event, Moment, News, OfferEnding, Phase, Span,
    Topic,
};

use super::entry::{EntryState, Offer, Stage};
use crate::Sale;
use crate::clock::SaleTime;
use crate::limits::MAX_USE_TIME;

/// This close to `closes_at`, offers are short so that more people get one.
const LAST_HOURS: Span = Span::hours(2);

/// No reminder is sent if less than this time would remain after it.
const LEAST_TIME_AFTER_REMINDER: Span = Span::minutes(1);

impl Sale {
    /// When the next queued offer may be sent.
    pub(crate) fn next_sending(&self) -> Option<Moment> {
        let (ready_at, _) = self.next_to_send()?;
        if !self.schedule.is_serving() {
            return None;
        }
        let allowed = self.waitlist.pace().offers.next_at(self.settings.waitlist.offer_rate.into());
        let earliest = self.moment(allowed.max(ready_at)).max(self.schedule.last_event_at);
        Some(self.quiet_until(earliest).unwrap_or(earliest))
    }

    pub(crate) fn send_offer(&self, now: Moment) -> Vec<Event> {
        self.sending(now, self.next_to_send().expect("an offer is queued").1)
    }

    /// The next queued offer, and from when it may go. A party's offer waits for `call_delay`.
    fn next_to_send(&self) -> Option<(SaleTime, EntryNumber)> {
        let queued = &self.waitlist.index().queued;
        if !self.settings.is_hosted() {
            return Some((SaleTime::default(), self.waitlist.at(queued.first()?)));
        }
        let numbers = queued.behind(None).map(|standing| self.waitlist.at(standing));
        let delay = self.settings.waitlist.call_delay;
        numbers
            .filter_map(|number| Some((self.waitlist[number].offer()?.since + delay, number)))
            .min()
    }

    /// How long units wait for an undelivered offer, or for more units to be saved. In a hosted
    /// sale they wait for the host.
    pub(super) fn patience(&self) -> Span {
        if self.settings.is_hosted() { MAX_USE_TIME } else { self.settings.waitlist.offer_time }
    }

    /// If no channel carries the offer, its time starts at once. For a party, the host starts it.
    pub(crate) fn sending(&self, now: Moment, entry: EntryNumber) -> Vec<Event> {
        let (length, until) = (self.offer_length(now), self.within_sale(now + self.patience()));
        let has_channel =
            self.channels_for(Topic::OfferMade, self.waitlist[entry].reach).next().is_some();
        let started = (!has_channel && !self.settings.is_hosted())
            .then(|| self.start_offer(now, entry, length));
        [Event::OfferSent { entry, length, until }].into_iter().chain(started).collect()
    }

    pub(crate) fn offer_length(&self, now: Moment) -> Span {
        let settings = &self.settings.waitlist;
        let closing = self.settings.closes_at.is_some_and(|close| close.since(now) <= LAST_HOURS);
        let someone_waits = self.line.index().present.earliest().is_some();
        if closing || someone_waits {
            settings.short_offer_time.min(settings.offer_time)
        } else {
            settings.offer_time
        }
    }

    pub(crate) fn start_offer(&self, now: Moment, entry: EntryNumber, length: Span) -> Event {
        let until = self.within_sale(now + length);
        let remind_at = now + Span(until.since(now).0 * 2 / 3);
        let reminds =
            until.since(remind_at) >= LEAST_TIME_AFTER_REMINDER && !self.settings.is_hosted();
        let remind_at = reminds.then_some(remind_at);
        Event::OfferStarted { entry, until, remind_at }
    }

    /// The deadline to show. Before the offer starts, this is its earliest possible deadline.
    pub(crate) fn offer_deadline(&self, now: Moment, offer: &Offer) -> Moment {
        let settings = &self.settings.waitlist;
        self.within_sale(match offer.stage {
            Stage::Queued { .. } => {
                self.quiet_until(now).unwrap_or(now)
                    + settings.short_offer_time.min(settings.offer_time)
            }
            Stage::Sent { length, until, .. } => (now + length).min(self.moment(until)),
            Stage::Running { until, .. } => self.moment(until),
        })
    }

    pub(crate) fn within_sale(&self, moment: Moment) -> Moment {
        self.settings.closes_at.map_or(moment, |close| moment.min(close))
    }

    /// The events for an entry whose deadline has passed. If the sale has closed, the entry ends.
    pub(crate) fn run_out(&self, now: Moment, entry: EntryNumber) -> Vec<Event> {
        match &self.waitlist[entry].state {
            EntryState::Unconfirmed { .. } => {
                vec![Event::entry_ended(entry, EntryEnding::Unconfirmed)]
            }
            _ if self.schedule.phase == Phase::Closed => {
                vec![Event::entry_ended(entry, EntryEnding::Closed)]
            }
            EntryState::Offered(offer) if matches!(offer.stage, Stage::Sent { .. }) => {
                self.still_undelivered(now, entry, offer)
            }
            EntryState::Offered(offer) => {
                vec![
                    Event::OfferEnded { entry, ending: OfferEnding::Missed },
                    self.miss(entry, offer.first_item()),
                ]
            }
            EntryState::Delayed { .. } => vec![Event::EntryResumed { entry }],
            _ => vec![Event::SavingEnded { entry }],
        }
    }

    /// An offer is withdrawn only if the person's own addresses are at fault. After any other
    /// failure it keeps its units, and goes again on each channel that has given up.
    fn still_undelivered(&self, now: Moment, number: EntryNumber, offer: &Offer) -> Vec<Event> {
        let entry = &self.waitlist[number];
        let carriers = || self.channels_for(Topic::OfferMade, entry.reach);
        let mut direct = carriers().filter(|(_, channel)| !channel.medium.takes_events());
        if offer.bounced && direct.all(|(_, channel)| entry.history.bounced.has(channel.medium)) {
            return vec![Event::OfferEnded { entry: number, ending: OfferEnding::Undelivered }];
        }
        let all = Vec::from_iter(carriers().map(|(index, _)| index));
        let has_given_up = |&index: &ChannelIndex| {
            self.outbox.tells_person(index, &all)
                && !(offer.bounced && entry.history.bounced.has(self.outbox.channel(index).medium))
                && self.outbox.owing_urgent(number).all(|owing| owing != index)
        };
        let channels = Vec::from_iter(all.iter().copied().filter(has_given_up));
        let about = About::offer(number, entry.offer_number(), &offer.items);
        let owed = (!channels.is_empty()).then(|| Event::NoticesOwed {
            first: self.outbox.next_number(),
            news: News { topic: Topic::OfferMade, about },
            channels,
        });
        self.sending(now, number).into_iter().chain(owed).collect()
    }
}
