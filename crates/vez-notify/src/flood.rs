//! Keeps the waitlist's form from being used to flood a stranger with messages.
//!
//! The rules limit how often one entry's link is sent again. This module limits what the rules
//! cannot see: many entries, many sales, and many spellings of one inbox. It counts only messages
//! to contacts that nobody has proved.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};

use vez_core::{Moment, NoticeView, Span, Topic};
use vez_engine::Incarnation;

const WINDOW: Span = Span::hours(24);

/// Messages of one share to one address in a day.
const MAX_PER_SALE: usize = 6;
const MAX_IN_ALL: usize = 15;

/// Messages remembered, at about 100 bytes each. Past this the oldest are forgotten early.
const MAX_REMEMBERED: usize = 1_000_000;

/// Each kind of message has its own share, so that the others cannot use it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Share {
    /// What a form causes at once.
    Links,
    Offers,
    /// The news that an offer was missed, or that the list has closed.
    Outcomes,
}

impl Share {
    /// A reminder has none, because it only follows an offer that was delivered. Nor has the news
    /// of a payment, because each one costs its sender money.
    pub fn of(notice: &NoticeView) -> Option<Self> {
        let order = notice.hold.as_ref().and_then(|hold| hold.order.as_ref());
        match notice.topic {
            Topic::OrderConfirmed if order.is_some_and(|order| order.total == 0) => {
                Some(Self::Outcomes)
            }
            Topic::OfferReminder | Topic::OrderConfirmed | Topic::OrderRefund => None,
            Topic::OfferMade => Some(Self::Offers),
            Topic::OfferMissed
            | Topic::EntryDrawn
            | Topic::TurnNear
            | Topic::EntryClosed
            | Topic::OrderUnconfirmed => Some(Self::Outcomes),
            _ => Some(Self::Links),
        }
    }
}

/// The times of the messages of the last day.
#[derive(Debug, Default)]
pub(crate) struct DailyCount(VecDeque<Moment>);

impl DailyCount {
    /// Counts a message, or returns false if there were `most` already.
    pub fn admits(&mut self, now: Moment, most: u32) -> bool {
        while self.0.pop_front_if(|at| now.since(*at) >= WINDOW).is_some() {}
        let has_room = self.0.len() < most as usize;
        self.0.extend(has_room.then_some(now));
        has_room
    }
}

/// Stores only hashes of addresses. The hash key is random, and is lost when the process ends.
#[derive(Debug, Default)]
pub(crate) struct FloodGate {
    hasher: RandomState,
    by_age: VecDeque<(Moment, u64)>,
    /// The sale of each message, or `None` once the owner has shown that they wanted it.
    by_address: HashMap<u64, VecDeque<Option<Incarnation>>>,
}

impl FloodGate {
    /// Counts a message to `address`, or returns false if the address has reached its limit.
    pub fn admits(&mut self, now: Moment, sale: Incarnation, address: &str, share: Share) -> bool {
        while let Some(&(at, address)) = self.by_age.front()
            && (now.since(at) >= WINDOW || self.by_age.len() >= MAX_REMEMBERED)
        {
            self.by_age.pop_front();
            let sales = self.by_address.entry(address).or_default();
            sales.pop_front();
            if sales.is_empty() {
                self.by_address.remove(&address);
            }
        }
        let address = self.hasher.hash_one((address, share));
        let sales = self.by_address.entry(address).or_default();
        let has_room = sales.iter().flatten().count() < MAX_IN_ALL
            && sales.iter().filter(|&&other| other == Some(sale)).count() < MAX_PER_SALE;
        if has_room {
            sales.push_back(Some(sale));
            self.by_age.push_back((now, address));
        }
        has_room
    }

    /// The address's owner has used a link, so the links so far were no flood.
    pub fn forgive(&mut self, address: &str) {
        let address = self.hasher.hash_one((address, Share::Links));
        self.by_address.get_mut(&address).into_iter().flatten().for_each(|sale| *sale = None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_its_share_for_each_sale_and_each_day() {
        let mut gate = FloodGate::default();
        let mut admitted = |hours, sale, address| {
            (0..20)
                .filter(|_| {
                    gate.admits(
                        Moment(0) + Span::hours(hours),
                        Incarnation([sale; 8]),
                        address,
                        Share::Links,
                    )
                })
                .count()
        };
        assert_eq!(
            [admitted(0, 1, "a"), admitted(1, 2, "a"), admitted(2, 3, "a"), admitted(2, 3, "b")],
            [6, 6, 3, 6]
        );
        assert_eq!([admitted(23, 1, "a"), admitted(24, 1, "a")], [0, 6]);
        assert!(gate.admits(Moment(0) + WINDOW, Incarnation([1; 8]), "a", Share::Offers));
        gate.forgive("a");
        assert!(gate.admits(Moment(0) + WINDOW, Incarnation([1; 8]), "a", Share::Links));
    }
}
