//! How many places and entries one network can make, so that one client cannot fill a store.
//!
//! A mobile carrier puts thousands of honest people behind one address, so the budgets are large.
//! They never affect a place or an entry that exists.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::sync::Mutex;

use vez_core::{Moment, Span};

use crate::Error;
use crate::networks::network_of;

/// Networks whose budget is partly spent, at about 20 bytes each. At this limit, the half that has
/// spent least is forgotten.
const MAX_NETWORKS: usize = 200_000;

/// An entry counts once more for each so many bytes of details. An ordinary one has fewer.
pub(crate) const BYTES_PER_ENTRY: usize = 300;

/// A token bucket for each network. Like the other counts, it keeps only a hash of the address.
pub(crate) struct NetworkBudget {
    at_once: u64,
    one_more_every: Span,
    hasher: RandomState,
    /// When each network's bucket will be full again.
    full_at: Mutex<HashMap<u64, Moment>>,
}

impl NetworkBudget {
    pub fn of_joins() -> Self {
        Self::new(100_000, Span(20))
    }

    /// An entry takes far more of the store than a place.
    pub fn of_entries() -> Self {
        Self::new(20_000, Span(500))
    }

    fn new(at_once: u64, one_more_every: Span) -> Self {
        Self { at_once, one_more_every, hasher: RandomState::new(), full_at: Mutex::default() }
    }

    pub fn require_left(&self, now: Moment, client: IpAddr) -> Result<(), Error> {
        let network = self.hasher.hash_one(network_of(client));
        let full_at = self.full_at.lock().expect("no holder panics").get(&network).copied();
        match full_at.unwrap_or(now).since(now + Span(self.one_more_every.0 * (self.at_once - 1))) {
            Span::ZERO => Ok(()),
            wait => {
                let why = "too many places or entries have come from this address; try again after Retry-After";
                Err(Error::slow_down(wait, why).about("network"))
            }
        }
    }

    /// Call only for what was really made, so that refused requests cost their neighbours nothing.
    pub fn spend(&self, now: Moment, client: IpAddr, count: u64) {
        if may_be_a_proxy(client) {
            return;
        }
        let network = self.hasher.hash_one(network_of(client));
        let networks = &mut *self.full_at.lock().expect("no holder panics");
        if networks.len() >= MAX_NETWORKS {
            let mut times = Vec::from_iter(networks.values().copied());
            let middle = *times.select_nth_unstable(MAX_NETWORKS / 2).1;
            networks.retain(|_, &mut at| at > middle);
        }
        let full_at = networks.entry(network).or_insert(now);
        *full_at = now.max(*full_at) + Span(self.one_more_every.0 * count);
    }
}

/// An address on this machine or a private network is usually a proxy that is not in
/// `trusted_proxies`. Everyone comes from there, so it has no budget.
fn may_be_a_proxy(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => {
            // Some load balancers use 100.64.0.0/10, which is not routed on the internet.
            let is_shared = matches!(address.octets(), [100, 64..=127, ..]);
            address.is_loopback() || address.is_private() || address.is_link_local() || is_shared
        }
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_spends_its_budget_and_gets_it_back_slowly() {
        let budget = NetworkBudget::new(100, Span::seconds(1));
        let granted = |second, address: &str, size| {
            let (now, client) = (Moment(0) + Span::seconds(second), address.parse().unwrap());
            let allowed = (0..500).filter(|_| budget.require_left(now, client).is_ok());
            allowed.map(|_| budget.spend(now, client, size)).fold(0, |count, ()| count + 1)
        };
        assert_eq!([0, 0, 7, 9_000].map(|at| granted(at, "2001:db8::1", 1)), [100, 0, 7, 100]);
        assert_eq!([granted(9_000, "2001:db8::2", 1), granted(9_000, "192.0.2.1", 10)], [0, 10]);
        let proxies = ["127.0.0.1", "::1", "172.17.0.1", "100.64.0.9", "fd00::7"];
        assert_eq!(proxies.map(|address| granted(0, address, 1)), [500; 5]);
    }

    #[test]
    fn many_networks_do_not_clear_the_record_of_a_busy_one() {
        let (budget, now) = (NetworkBudget::new(100, Span::seconds(1)), Moment(0));
        let busy = IpAddr::from([192, 0, 2, 1]);
        budget.spend(now, busy, 100);
        for other in 0..MAX_NETWORKS as u32 + 9 {
            budget.spend(now, IpAddr::V4((0x0b00_0000 + other).into()), 1);
        }
        assert!(
            budget.require_left(now, busy).is_err() && budget.full_at.lock().unwrap().len() < 100
        );
    }
}
