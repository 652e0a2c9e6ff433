//! What became of the message with a person's link, so that a page claims only what is true.

use minicbor::{Decode, Encode};
use vez_journal::{About, Delivery, Event, Topic};

use super::state::Outbox;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum LinkStatus {
    /// No channel carries the message.
    #[default]
    #[n(0)] NotSent,
    #[n(1)] Sending,
    /// A provider has accepted the message.
    #[n(2)] Sent,
    #[n(3)] Failed,
}

impl LinkStatus {
    /// One channel's failure does not undo another channel's success.
    pub(crate) fn follow(&mut self, news: Self) {
        if !(*self == Self::Sent && news == Self::Failed) {
            *self = news;
        }
    }
}

impl Outbox {
    /// What an event says about a message with a link, and whose link that is. Call this before
    /// the outbox applies the event.
    pub(crate) fn link_news<'a>(&'a self, event: &'a Event) -> Option<(&'a About, LinkStatus)> {
        let told = |number| self.get(number).filter(|notice| notice.tells_person);
        let (news, status) = match *event {
            Event::NoticesOwed { ref news, ref channels, .. }
                if channels.iter().any(|&channel| self.tells_person(channel, channels)) =>
            {
                (news, LinkStatus::Sending)
            }
            Event::NoticeOwedAgain { failed, .. } => (&told(failed)?.news, LinkStatus::Sending),
            Event::NoticeReported { notice, delivery: Delivery::Sent } => {
                (&told(notice)?.news, LinkStatus::Sent)
            }
            Event::NoticeReported { notice, delivery: Delivery::Failed(_) | Delivery::Dropped } => {
                (&told(notice)?.news, LinkStatus::Failed)
            }
            _ => return None,
        };
        let brings_link = matches!(
            news.topic,
            Topic::PlaceUnverified
                | Topic::EntryUnconfirmed
                | Topic::EntryJoined
                | Topic::EntryLink
        );
        brings_link.then_some((&news.about, status))
    }
}
