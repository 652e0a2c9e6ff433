//! The notices that a sale owes or has failed to send. Sent ones leave memory at once.

mod news;

use std::collections::{BTreeMap, BTreeSet};

use minicbor::{Decode, Encode};
use roaring::RoaringBitmap;

pub use news::{About, Channel, Delivery, Failure, FailureKind, Medium, News, Reach, Topic};

use crate::membership::{set_in, set_in_group};
use crate::table::Table;
use crate::time::SaleTime;
use crate::{ChannelIndex, EntryNumber, Moment, NoticeNumber};

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Notice {
    #[n(0)]
    pub news: News,
    #[n(1)]
    pub channel: ChannelIndex,
    /// The number by which receivers know it, which sending it again does not change.
    #[n(2)]
    pub first_number: NoticeNumber,
    #[n(3)]
    pub happened_at: Moment,
    #[n(4)]
    pub owed_since: SaleTime,
    #[n(5)]
    pub started: bool,
    #[n(6)]
    pub failure: Option<Failure>,
    /// See [`Topic::is_urgent`]. Nothing is on a queue, which keeps every event and their order.
    #[n(7)]
    pub urgent: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct NoticeRecords {
    #[n(0)]
    notices: Table<Notice>,
    #[n(1)]
    last_number: u32,
    /// Every channel ever listed, so that one that comes back finds what it is owed.
    #[n(2)]
    channels: Vec<Channel>,
    #[n(3)]
    listed: Vec<ChannelIndex>,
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

/// Every write goes through here, which keeps the index in step with the records.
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

    pub fn list(&mut self, channels: &[Channel]) {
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

    pub fn skip_numbers(&mut self, count: u32) {
        self.records.last_number += count;
    }

    pub fn next_number(&self) -> NoticeNumber {
        NoticeNumber(self.records.last_number + 1)
    }

    pub fn add(&mut self, number: NoticeNumber, notice: Notice) {
        assert_eq!(number, self.next_number(), "notices are numbered in sequence");
        self.records.last_number = number.0;
        self.index.set(number.0, &notice, true);
        self.records.notices.insert(number.0, notice);
    }

    pub fn update(&mut self, number: NoticeNumber, change: impl FnOnce(&mut Notice)) {
        let notice = self.records.notices.get_mut(number.0).expect("an event names a known notice");
        self.index.set(number.0, notice, false);
        change(notice);
        self.index.set(number.0, notice, true);
    }

    pub fn remove(&mut self, number: NoticeNumber) -> Notice {
        let notice = self.records.notices.remove(number.0).expect("an event names a known notice");
        self.index.set(number.0, &notice, false);
        notice
    }

    /// Drops what is still owed about the entry's offer, which has ended.
    pub fn drop_urgent(&mut self, entry: EntryNumber) {
        while let Some(&(_, number)) =
            self.index.urgent_for.range((entry, 0)..=(entry, u32::MAX)).next()
        {
            self.remove(NoticeNumber(number));
        }
    }
}
