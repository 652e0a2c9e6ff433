//! Counts recent requests from each network.
//!
//! Addresses are personal data, so they are only counted, in memory and under a hash.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;

use vez_core::{Moment, Span};

/// Networks counted in one period, at about 20 bytes each. At this limit the period ends early.
const MAX_NETWORKS: usize = 1_000_000;

#[derive(Debug)]
pub(crate) struct NetworkCounter {
    /// A count covers the current period and the previous one.
    period: Span,
    hasher: RandomState,
    periods: Mutex<Periods>,
}

#[derive(Debug, Default)]
struct Periods {
    number: u64,
    current: HashMap<u64, u32>,
    previous: HashMap<u64, u32>,
}

impl NetworkCounter {
    /// A counter that remembers each request for half of `longest` to all of it.
    pub fn over(longest: Span) -> Self {
        Self { period: Span(longest.0 / 2), hasher: RandomState::new(), periods: Mutex::default() }
    }

    /// Adds one to the count of `what` for the client's network, and returns the previous count.
    pub fn count(&self, now: Moment, client: IpAddr, what: impl Hash) -> u32 {
        let (key, number) = (
            self.hasher.hash_one((network_of(client), what)),
            now.0.unsigned_abs() / self.period.0,
        );
        let periods = &mut *self.periods.lock().expect("no holder panics");
        if number > periods.number || periods.current.len() >= MAX_NETWORKS {
            periods.previous = std::mem::take(&mut periods.current);
            if number > periods.number + 1 {
                periods.previous.clear();
            }
            periods.number = number;
        }
        let count = periods.current.entry(key).or_default();
        *count = count.saturating_add(1);
        periods.previous.get(&key).unwrap_or(&0).saturating_add(*count - 1)
    }
}

/// Groups IPv6 addresses by /64, because one subscriber has a whole /64.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
    }
}

#[cfg(test)]
mod tests {
    use std::str::FromStr;

    use super::*;

    #[test]
    fn a_network_is_counted_for_ten_minutes_at_most() {
        let counter = NetworkCounter::over(Span::minutes(10));
        let count = |minutes, address| {
            counter.count(
                Moment(0) + Span::minutes(minutes),
                IpAddr::from_str(address).unwrap(),
                (),
            )
        };
        let neighbours = ["2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"];
        assert_eq!(neighbours.map(|address| count(0, address)), [0, 1, 0]);
        assert_eq!([9, 10, 30].map(|minutes| count(minutes, "2001:db8::1")), [2, 1, 0]);
    }
}
