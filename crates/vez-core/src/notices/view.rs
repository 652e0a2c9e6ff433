//! Notices, for the sender and for the operator.

use vez_journal::{
    About, Failure, Medium, Moment, NoticeNumber, Number, OfferNumber, PersonId, Shared, Topic,
};

use crate::EntryView;
use crate::Label;
use crate::Sale;
use crate::SaleView;
use crate::{AlertView, EntryStatus, PartyStatus, SaleState};
use crate::{HoldView, RefundView};

/// A notice, with the current state of everything that it refers to.
#[derive(Clone, Debug)]
pub struct NoticeView {
    pub number: NoticeNumber,
    /// The source of the id that receivers see. Sending the notice again does not change it.
    pub first_number: NoticeNumber,
    pub topic: Topic,
    pub channel: String,
    pub medium: Medium,
    pub happened_at: Moment,
    /// Whether the operator asked to send this notice, or to send it again.
    pub by_operator: bool,
    /// Whether an attempt has started and its result is not known.
    pub started: bool,
    pub failure: Option<Failure>,
    pub sale: SaleView,
    pub entry: Option<EntryView>,
    /// The notice's place, the version of its address and its person, while the news is still true.
    pub place: Option<(Number, u8, PersonId)>,
    /// The offer that the notice is about. It may have ended.
    pub offer: Option<(OfferNumber, OfferedItems)>,
    pub hold: Option<HoldView>,
    pub cancellation: Option<CancellationView>,
    pub refund: Option<RefundView>,
    pub alert: Option<AlertView>,
}

impl NoticeView {
    /// The record with the personal details of the notice's entry or place.
    pub fn person(&self) -> Option<PersonId> {
        let entrant = self.entry.as_ref().and_then(|entry| entry.person);
        entrant.or(self.place.map(|(.., person)| person))
    }

    /// Whether the entry's person should still get the notice, given the current state.
    pub fn is_news_to_its_person(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| match self.topic {
            Topic::EntryUnconfirmed => entry.unconfirmed,
            // A party that is about to be called needs only that message.
            Topic::EntryJoined if let Some(party) = &entry.party => {
                matches!(party.status, PartyStatus::Waiting | PartyStatus::Late)
            }
            // The host may have undone the no-show.
            Topic::OfferMissed if entry.party.is_some() => !entry.status.is_live(),
            // A service ends hours after closing time, when a message would only wake people.
            Topic::EntryClosed if entry.party.is_some() => self.sale.state == SaleState::Closed,
            // Sent after an offer, these would look newer, and replace the offer on a phone.
            Topic::EntryJoined | Topic::OfferMissed
                if entry.offer.is_some() && !self.medium.takes_events() =>
            {
                false
            }
            Topic::EntryJoined | Topic::EntryLink => entry.status.is_live(),
            Topic::EntryDrawn => entry.status == EntryStatus::Waiting,
            Topic::OfferMade | Topic::OfferReminder => {
                entry.offer.as_ref().map(|offer| offer.number)
                    == self.offer.as_ref().map(|&(number, ..)| number)
            }
            topic => topic.is_personal(),
        })
    }
}

#[derive(Clone, Debug)]
pub struct CancellationView {
    pub items: Vec<(Shared<Label>, u32)>,
    pub no_show: bool,
}

/// The urgent notices, or the other notices, that one channel owes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backlog {
    pub channel: String,
    pub urgent: bool,
    pub count: u64,
    pub newest: NoticeNumber,
}

impl Sale {
    /// `None` after the notice is sent or dropped.
    pub fn notice(&self, now: Moment, number: NoticeNumber) -> Option<NoticeView> {
        let notice = self.outbox.get(number)?;
        let (about, channel) = (&notice.news.about, self.outbox.channel(notice.channel));
        let mut view = NoticeView {
            number,
            first_number: notice.first_number,
            topic: notice.news.topic,
            channel: channel.name.clone(),
            medium: channel.medium,
            happened_at: notice.happened_at,
            by_operator: number != notice.first_number || matches!(about, About::Resent(_)),
            started: notice.started,
            failure: notice.failure,
            sale: self.overview(),
            entry: about.entry().and_then(|entry| self.entry(now, entry)),
            offer: None,
            place: None,
            hold: about.hold().and_then(|hold| self.hold(hold)),
            cancellation: None,
            refund: None,
            alert: None,
        };
        match about {
            About::Offer { offer, amount, more, .. } => {
                view.offer = Some((*offer, self.stock.labelled(&amount.with(more))))
            }
            About::Cancellation { items, no_show, .. } => {
                view.cancellation =
                    Some(CancellationView { items: self.stock.labelled(items), no_show: *no_show });
            }
            About::Refund { hold, index } => {
                view.refund = self.refunds_of(*hold).nth(*index as usize)
            }
            About::Place(number) => {
                let place = self.line.live(*number).ok().filter(|place| match notice.news.topic {
                    Topic::TurnNear => place.hold().is_none(),
                    _ => place.unverified_email().is_some(),
                });
                view.place = place.and_then(|place| {
                    Some((*number, place.address_version(), *place.people().first()?))
                });
            }
            About::Alert(alert) => view.alert = Some(self.alert(*alert)),
            About::Sale | About::Entry(_) | About::Resent(_) | About::Hold(_) => {}
        }
        Some(view)
    }

    pub fn backlogs(&self) -> Vec<Backlog> {
        let backlogs =
            self.outbox.index().owed_on.iter().filter_map(|(&(channel, urgent), numbers)| {
                let channel = self.outbox.channel(channel).name.clone();
                Some(Backlog {
                    channel,
                    urgent,
                    count: numbers.len(),
                    newest: NoticeNumber(numbers.max()?),
                })
            });
        backlogs.collect()
    }

    /// A backlog's notices from number `first` on, oldest first.
    pub fn owed_from(
        &self,
        channel: &str,
        urgent: bool,
        first: NoticeNumber,
    ) -> impl Iterator<Item = NoticeNumber> + use<'_> {
        let owed = self
            .outbox
            .find_channel(channel)
            .and_then(|channel| self.outbox.index().owed_on.get(&(channel, urgent)));
        owed.into_iter().flat_map(move |numbers| numbers.range(first.0..)).map(NoticeNumber)
    }

    /// The failed notices from number `first` on, oldest first.
    pub fn failed_from(
        &self,
        now: Moment,
        first: NoticeNumber,
    ) -> impl Iterator<Item = NoticeView> {
        self.outbox
            .index()
            .failed
            .range(first.0..)
            .filter_map(move |number| self.notice(now, NoticeNumber(number)))
    }
}

type OfferedItems = Vec<(Shared<Label>, u32)>;
