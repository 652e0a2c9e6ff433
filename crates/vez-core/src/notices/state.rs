//! The notices that a sale owes or has failed to send. Sent ones leave memory at once.

use std::collections::{BTreeMap, BTreeSet};

use minicbor::{Decode, Encode};
use roaring::RoaringBitmap;
use vez_journal::{
    Channel, ChannelIndex, Delivery, EntryNumber, Event, Failure, FailureKind, Medium, Moment,
    News, NoticeNumber,
};

use crate::clock::SaleTime;
use crate::collections::{Table, set_in, set_in_group};
use crate::limits::{KEEP_FAILED_NOTICES, MAX_FAILED_NOTICES, MAX_NOTICE_AGE};

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Notice {
    #[n(0)] pub news: News,
    #[n(1)] pub channel: ChannelIndex,
    /// The number that receivers see. It stays the same when the notice is sent again.
    #[n(2)] pub first_number: NoticeNumber,
    #[n(3)] pub happened_at: Moment,
    #[n(4)] pub owed_since: SaleTime,
    #[n(5)] pub started: bool,
    #[n(6)] pub failure: Option<Failure>,
    /// See `Topic::is_urgent`. Always false for a broker, which gets every event in order.
    #[n(7)] pub urgent: bool,
    /// Whether sending it counts as telling the person. A webhook counts only if nothing goes to
    /// the person directly.
    #[n(8)] pub tells_person: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct NoticeRecords {
    #[n(0)] pub(super) notices: Table<Notice>,
    #[n(1)] pub(super) last_number: u32,
    /// Every channel ever listed, so that a channel that is added again keeps its notices.
    #[n(2)] pub(super) channels: Vec<Channel>,
    #[n(3)] pub(super) listed: Vec<ChannelIndex>,
}

impl NoticeRecords {
    pub fn owed(&self) -> impl Iterator<Item = &Notice> {
        self.notices
            .iter_from(0)
            .map(|(_, notice)| notice)
            .filter(|notice| notice.failure.is_none())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct OutboxIndex {
    pub owed: RoaringBitmap,
    /// By channel, and by whether they are urgent.
    pub owed_on: BTreeMap<(ChannelIndex, bool), RoaringBitmap>,
    pub failed: RoaringBitmap,
    urgent_for: BTreeSet<(EntryNumber, u32)>,
}

impl OutboxIndex {
    fn set(&mut self, number: u32, notice: &Notice, member: bool) {
        if notice.failure.is_some() {
            return set_in(&mut self.failed, number, member);
        }
        let urgent = notice.urgent;
        set_in(&mut self.owed, number, member);
        set_in_group(&mut self.owed_on, (notice.channel, urgent), number, member);
        match notice.news.about.entry().filter(|_| urgent) {
            Some(entry) if member => self.urgent_for.insert((entry, number)),
            Some(entry) => self.urgent_for.remove(&(entry, number)),
            None => false,
        };
    }
}

/// All writes go through this type, which keeps the index consistent with the records.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outbox {
    records: NoticeRecords,
    index: OutboxIndex,
}

impl Outbox {
    pub fn restore(records: NoticeRecords) -> Self {
        let mut index = OutboxIndex::default();
        records.notices.iter_from(0).for_each(|(number, notice)| index.set(number, notice, true));
        Self { records, index }
    }

    pub fn records(&self) -> &NoticeRecords {
        &self.records
    }

    pub fn index(&self) -> &OutboxIndex {
        &self.index
    }

    pub fn get(&self, number: NoticeNumber) -> Option<&Notice> {
        self.records.notices.get(number.0)
    }

    pub fn channel(&self, index: ChannelIndex) -> &Channel {
        &self.records.channels[index.0 as usize]
    }

    pub fn find_channel(&self, name: &str) -> Option<ChannelIndex> {
        (0..)
            .zip(&self.records.channels)
            .find(|(_, channel)| channel.name == name)
            .map(|(index, _)| ChannelIndex(index))
    }

    pub fn listed(&self) -> impl Iterator<Item = (ChannelIndex, &Channel)> {
        self.records.listed.iter().map(|&index| (index, self.channel(index)))
    }

    pub(super) fn list(&mut self, channels: &[Channel]) {
        self.records.listed.clear();
        for channel in channels {
            if self.find_channel(&channel.name).is_none() {
                self.records.channels.push(channel.clone());
            }
            let index = self.find_channel(&channel.name).expect("it was just added");
            self.records.channels[index.0 as usize] = channel.clone();
            self.records.listed.push(index);
        }
    }

    pub(super) fn skip_numbers(&mut self, count: u32) {
        self.records.last_number += count;
    }

    pub fn next_number(&self) -> NoticeNumber {
        NoticeNumber(self.records.last_number + 1)
    }

    pub(super) fn add(&mut self, number: NoticeNumber, notice: Notice) {
        assert_eq!(number, self.next_number(), "notices are numbered in sequence");
        self.records.last_number = number.0;
        self.index.set(number.0, &notice, true);
        self.records.notices.insert(number.0, notice);
    }

    pub(super) fn update(&mut self, number: NoticeNumber, change: impl FnOnce(&mut Notice)) {
        let notice = self.records.notices.get_mut(number.0).expect("an event names a known notice");
        self.index.set(number.0, notice, false);
        change(notice);
        self.index.set(number.0, notice, true);
    }

    pub(super) fn remove(&mut self, number: NoticeNumber) -> Notice {
        let notice = self.records.notices.remove(number.0).expect("an event names a known notice");
        self.index.set(number.0, &notice, false);
        notice
    }

    /// Drops the notices that are still owed about the entry's offer.
    pub(super) fn drop_urgent(&mut self, entry: EntryNumber) {
        while let Some(&(_, number)) =
            self.index.urgent_for.range((entry, 0)..=(entry, u32::MAX)).next()
        {
            self.remove(NoticeNumber(number));
        }
    }

    /// The channels that still owe a notice about the entry's offer.
    pub fn owing_urgent(&self, entry: EntryNumber) -> impl Iterator<Item = ChannelIndex> {
        let owed = self.index.urgent_for.range((entry, 0)..=(entry, u32::MAX));
        owed.filter_map(|&(_, number)| Some(self.get(NoticeNumber(number))?.channel))
    }

    /// Whether a notice on `channel` tells the person, when the same news goes on all `channels`.
    pub fn tells_person(&self, channel: ChannelIndex, channels: &[ChannelIndex]) -> bool {
        let is_direct = |&index: &ChannelIndex| !self.channel(index).medium.takes_events();
        match self.channel(channel).medium {
            Medium::Queue => false,
            Medium::Webhook => !channels.iter().any(is_direct),
            _ => true,
        }
    }

    /// When the oldest owed notice will have waited too long, and the event for that.
    pub fn next_stale(&self) -> Option<(SaleTime, Event)> {
        let notice = NoticeNumber(self.index().owed.min()?);
        let event =
            Event::NoticeReported { notice, delivery: Delivery::Failed(FailureKind::Stale.into()) };
        Some((self.get(notice)?.owed_since + MAX_NOTICE_AGE, event))
    }

    /// The failed notices, oldest first, each with the time at which it leaves memory.
    pub fn to_forget(&self) -> impl Iterator<Item = (SaleTime, u32)> {
        let failed = &self.index().failed;
        let surplus = failed.len().saturating_sub(MAX_FAILED_NOTICES);
        (0..).zip(failed).filter_map(move |(place, number)| {
            let since = self.get(NoticeNumber(number))?.owed_since;
            Some((if place < surplus { since } else { since + KEEP_FAILED_NOTICES }, number))
        })
    }

    pub fn oldest_owed(&self, channel: ChannelIndex) -> Option<SaleTime> {
        let backlogs = self.index().owed_on.range((channel, false)..=(channel, true));
        let oldest = backlogs.filter_map(|(_, numbers)| numbers.min()).min()?;
        Some(self.get(NoticeNumber(oldest))?.owed_since)
    }
}
