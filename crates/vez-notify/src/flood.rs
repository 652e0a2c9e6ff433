//! Keeps the waitlist's form from being used to flood a stranger with messages.
//!
//! The rules limit how often one entry's link is sent again. This module limits what the rules
//! cannot see: joining and leaving in a loop, many sales, and many spellings of one inbox.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};

use vez_core::{Moment, Span};
use vez_engine::Incarnation;

const WINDOW: Span = Span::hours(24);

/// Messages to one address in a day. These are enough for an honest entry.
const MAX_PER_SALE: usize = 6;
const MAX_IN_ALL: usize = 15;

/// Messages remembered, at about 100 bytes each. Past this the oldest are forgotten early.
const MAX_REMEMBERED: usize = 1_000_000;

/// Stores only hashes of addresses. The hash key is random, and is lost when the process ends.
#[derive(Debug, Default)]
pub(crate) struct FloodGate {
    hasher: RandomState,
    by_age: VecDeque<(Moment, u64)>,
    by_address: HashMap<u64, VecDeque<Incarnation>>,
}

impl FloodGate {
    /// Counts a message to `address`, or returns false if the address has reached its limit. Offers
    /// have a separate limit, so that other messages cannot use it up.
    pub fn admits(
        &mut self,
        now: Moment,
        sale: Incarnation,
        address: &str,
        is_offer: bool,
    ) -> bool {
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
        let address = self.hasher.hash_one((address, is_offer));
        let sales = self.by_address.entry(address).or_default();
        let has_room = sales.len() < MAX_IN_ALL
            && sales.iter().filter(|&&other| other == sale).count() < MAX_PER_SALE;
        if has_room {
            sales.push_back(sale);
            self.by_age.push_back((now, address));
        }
        has_room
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
                        false,
                    )
                })
                .count()
        };
        assert_eq!(
            [admitted(0, 1, "a"), admitted(1, 2, "a"), admitted(2, 3, "a"), admitted(2, 3, "b")],
            [6, 6, 3, 6]
        );
        assert_eq!([admitted(23, 1, "a"), admitted(24, 1, "a")], [0, 6]);
        assert!(gate.admits(Moment(0) + WINDOW, Incarnation([1; 8]), "a", true));
    }
}
