//! What each event does to the outbox.

use vez_journal::{Delivery, EntryNumber, Event, Medium, NoticeNumber, Source};

use super::state::{Notice, Outbox};
use crate::clock::EventTime;

impl Outbox {
    pub fn apply(&mut self, at: EventTime, event: &Event) {
        match *event {
            Event::ChannelsSet { ref channels } => self.list(channels),
            Event::NoticesOwed { first, ref news, ref channels } => {
                for (number, &channel) in (first.0..).map(NoticeNumber).zip(channels) {
                    let notice = Notice {
                        urgent: news.topic.is_urgent()
                            && self.channel(channel).medium != Medium::Queue,
                        tells_person: self.tells_person(channel, channels),
                        news: news.clone(),
                        channel,
                        first_number: number,
                        happened_at: at.moment,
                        owed_since: at.time,
                        started: false,
                        failure: None,
                    };
                    self.add(number, notice);
                }
            }
            Event::NoticeReported { notice, delivery } => match delivery {
                Delivery::Sent | Delivery::Dropped => drop(self.remove(notice)),
                Delivery::Started => self.update(notice, |notice| notice.started = true),
                Delivery::NotArrived => self.update(notice, |notice| notice.started = false),
                Delivery::Failed(failure) => {
                    self.update(notice, |notice| notice.failure = Some(failure))
                }
            },
            Event::NoticeOwedAgain { failed, notice: number } => {
                let notice = self.remove(failed);
                self.add(
                    number,
                    Notice { owed_since: at.time, started: false, failure: None, ..notice },
                );
            }
            Event::NoticesForgotten { ref notices } => {
                notices.iter().for_each(|notice| drop(self.remove(NoticeNumber(notice))))
            }
            // The offer has ended or its person has seen it, so its notices are not needed.
            Event::OfferEnded { entry, .. }
            | Event::AcceptDeferred { entry, .. }
            | Event::PartySeated { entry }
            | Event::HoldMade { source: Source::Waitlist(entry), .. } => self.drop_urgent(entry),
            Event::EntriesEnded { ref entries, .. } => {
                entries.iter().for_each(|entry| self.drop_urgent(EntryNumber(entry)))
            }
            Event::Recovered { skipped } => self.skip_numbers(skipped),
            _ => {}
        }
    }
}
