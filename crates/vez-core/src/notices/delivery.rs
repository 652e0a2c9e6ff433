//! Which channels must send a notice, and the results of sending it.

use vez_journal::{
    About, Channel, ChannelIndex, Delivery, Event, FailureKind, Medium, Moment, News, NoticeNumber,
    Outcome, Reach, Topic,
};

use super::state::Notice;
use crate::Refusal;
use crate::Sale;
use crate::command::Decision;
use crate::waitlist::Stage;

impl Sale {
    /// Whether the sale already has exactly this list of the server's channels.
    pub fn uses(&self, channels: &[Channel]) -> bool {
        self.outbox.listed().map(|(_, channel)| channel).eq(channels)
    }

    pub(crate) fn use_channels(&self, channels: &[Channel]) -> Decision {
        let differ = !self.uses(channels);
        Ok((
            Outcome::Sale,
            Vec::from_iter(differ.then(|| Event::ChannelsSet { channels: channels.to_vec() })),
        ))
    }

    /// The server's channels that this sale uses.
    pub(crate) fn channels(&self) -> impl Iterator<Item = (ChannelIndex, &Channel)> {
        let notify = self.settings.notify.as_ref();
        self.outbox
            .listed()
            .filter(move |(_, channel)| notify.is_none_or(|names| names.contains(&channel.name)))
    }

    /// The channels that could bring this topic to a person with this `reach`.
    pub(crate) fn channels_for(
        &self,
        topic: Topic,
        reach: Reach,
    ) -> impl Iterator<Item = (ChannelIndex, &Channel)> {
        self.channels().filter(move |(_, channel)| {
            channel.medium != Medium::Queue && carries(channel, topic, reach)
        })
    }

    /// One notice for each channel that carries this news, if any does.
    pub(crate) fn owe(&self, news: News) -> Option<Event> {
        // A link that verifies an e-mail address proves nothing if it also goes to a phone.
        let verifies_email = self.settings.identity.email && !self.settings.line.enabled;
        let reach = match news.topic {
            topic
                if matches!(topic, Topic::PlaceUnverified | Topic::TurnNear)
                    || topic.is_about_an_order() =>
            {
                Reach::from_iter([Medium::Email])
            }
            Topic::EntryUnconfirmed if verifies_email => Reach::from_iter([Medium::Email]),
            _ => {
                news.about.entry().map(|entry| self.waitlist[entry].reach_now()).unwrap_or_default()
            }
        };
        let carriers = self.channels().filter(|(_, channel)| carries(channel, news.topic, reach));
        let channels: Vec<_> = carriers.map(|(index, _)| index).collect();
        (!channels.is_empty()).then(|| Event::NoticesOwed {
            first: self.outbox.next_number(),
            news,
            channels,
        })
    }

    /// Fails the notices from number `first` on that would cost money.
    pub(crate) fn withhold_paid_notices(&self, first: NoticeNumber) -> Vec<Event> {
        let is_paid = |&number: &NoticeNumber| {
            self.outbox
                .get(number)
                .is_some_and(|notice| self.outbox.channel(notice.channel).medium.is_paid())
        };
        let delivery = Delivery::Failed(FailureKind::Capped.into());
        let new = (first.0..self.outbox.next_number().0).map(NoticeNumber);
        new.filter(is_paid).map(|notice| Event::NoticeReported { notice, delivery }).collect()
    }

    /// `Started` is refused unless the notice is owed and not started, so it is sent only once. Any
    /// other report on a notice that is no longer owed changes nothing.
    pub(crate) fn report(&self, now: Moment, number: NoticeNumber, delivery: Delivery) -> Decision {
        let notice = self.outbox.get(number).filter(|notice| notice.failure.is_none());
        if delivery == Delivery::Started && notice.is_none_or(|notice| notice.started) {
            return Err(Refusal::NotFound("notice to start"));
        }
        let started = notice
            .filter(|_| delivery == Delivery::Sent)
            .and_then(|notice| self.start_by(now, notice));
        let reported = notice.map(|_| Event::NoticeReported { notice: number, delivery });
        Ok((Outcome::Sale, reported.into_iter().chain(started).collect()))
    }

    /// An offer's time starts when a provider first accepts one of its notices. A webhook counts
    /// only if no channel reaches the person directly.
    fn start_by(&self, now: Moment, notice: &Notice) -> Option<Event> {
        let number = notice
            .news
            .about
            .entry()
            .filter(|_| notice.urgent && notice.news.topic == Topic::OfferMade)?;
        let entry = &self.waitlist[number];
        let Stage::Sent { length, .. } = entry.offer()?.stage else { return None };
        let is_webhook = |channel: &Channel| channel.medium == Medium::Webhook;
        // The shop cannot pass the message on to a party that has no contact.
        let counts = !is_webhook(self.outbox.channel(notice.channel))
            || (!(self.settings.is_hosted() && entry.reach == Reach::default())
                && self
                    .channels_for(Topic::OfferMade, entry.reach)
                    .all(|(_, channel)| is_webhook(channel)));
        counts.then(|| self.start_offer(now, number, length))
    }

    pub(crate) fn resend_notice(&self, number: NoticeNumber) -> Decision {
        let notice = self.outbox.get(number).filter(|notice| notice.failure.is_some());
        self.require_still_true(notice.ok_or(Refusal::NotFound("failed notice"))?)?;
        Ok((
            Outcome::Counted(1),
            vec![Event::NoticeOwedAgain { failed: number, notice: self.outbox.next_number() }],
        ))
    }

    /// Skips notices that may have arrived, would flood someone, or cannot go to their address.
    pub(crate) fn resend_failed(&self) -> (Outcome, Vec<Event>) {
        let is_worth_it = |notice: &Notice| {
            let kind = notice.failure.map(|failure| failure.kind);
            matches!(
                kind,
                Some(
                    FailureKind::Rejected
                        | FailureKind::GaveUp
                        | FailureKind::Stale
                        | FailureKind::Capped
                )
            ) && self.require_still_true(notice).is_ok()
        };
        let failed = self
            .outbox
            .index()
            .failed
            .iter()
            .map(NoticeNumber)
            .filter(|&number| self.outbox.get(number).is_some_and(is_worth_it));
        let numbers = (self.outbox.next_number().0..).map(NoticeNumber);
        let events: Vec<Event> = failed
            .zip(numbers)
            .map(|(failed, notice)| Event::NoticeOwedAgain { failed, notice })
            .collect();
        (Outcome::counted(events.len()), events)
    }

    fn require_still_true(&self, notice: &Notice) -> Result<(), Refusal> {
        match notice.news.about {
            About::Offer { entry, offer, .. } if notice.urgent => self
                .standing_offer(self.waitlist.get(entry).ok_or(Refusal::OfferGone)?, offer)
                .map(drop),
            _ => Ok(()),
        }
    }

    /// The channels that would carry an offer to someone with this reach, by name and medium.
    pub fn offer_channels(&self, reach: Reach) -> Vec<(String, Medium)> {
        self.channels_for(Topic::OfferMade, reach)
            .map(|(_, channel)| (channel.name.clone(), channel.medium))
            .collect()
    }
}

fn carries(channel: &Channel, topic: Topic, reach: Reach) -> bool {
    let suits = channel.medium.takes_events() || (topic.is_personal() && reach.has(channel.medium));
    suits && channel.only.as_ref().is_none_or(|topics| topics.contains(&topic))
}
