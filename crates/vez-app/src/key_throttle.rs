//! Slows down clients that try to guess the admin key, a password or an invite code.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;

use vez_core::{Moment, Span};

use crate::KeyDigest;
use crate::networks::network_of;

/// Wrong keys allowed before a wait. The wait starts at a second, and doubles with each wrong key.
const FREE: u32 = 10;
const LONGEST_WAIT: Span = Span::minutes(1);

/// After this long without a wrong key, a network's count is reset.
const REMEMBERED: Span = Span::minutes(15);

/// Beyond this many networks, new ones share one count.
const MAX_NETWORKS: usize = 10_000;

/// What guesses are counted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Network(IpAddr),
    /// An account whose password is already known to the guesser.
    User(u32),
}

impl Source {
    pub fn network(client: IpAddr) -> Self {
        Self::Network(network_of(client))
    }
}

#[derive(Debug, Default)]
pub(crate) struct KeyThrottle(Mutex<HashMap<Option<Source>, Guesser>>);

#[derive(Debug)]
struct Guesser {
    wrong: u32,
    last: (KeyDigest, Moment),
}

impl KeyThrottle {
    /// Counts a `wrong` key, or returns how long the network must wait. The right key waits too, or
    /// the reply would reveal it. A client that repeats the same wrong key is counted once.
    pub fn check(&self, now: Moment, source: Source, wrong: Option<KeyDigest>) -> Result<(), Span> {
        let mut guessers = self.0.lock().expect("no holder panics");
        let mut network = Some(source);
        if guessers.len() >= MAX_NETWORKS && !guessers.contains_key(&network) {
            network = None;
        }
        let known = guessers.get(&network).filter(|guesser| now < guesser.last.1 + REMEMBERED);
        let before = known.map_or(0, |guesser| guesser.wrong);
        if let Some((guesser, beyond)) = known.zip(before.checked_sub(FREE)) {
            let until = guesser.last.1 + Span::seconds(1 << beyond.min(8)).min(LONGEST_WAIT);
            if now < until {
                return Err(until.since(now));
            }
        }
        if let Some(key) = wrong.filter(|&key| known.is_none_or(|guesser| guesser.last.0 != key)) {
            guessers.retain(|_, guesser| now < guesser.last.1 + REMEMBERED);
            guessers.insert(network, Guesser { wrong: before + 1, last: (key, now) });
        }
        Ok(())
    }

    /// Takes back one count, for a slow check that was counted beforehand and has passed.
    pub fn forgive(&self, source: Source) {
        if let Some(guesser) = self.0.lock().expect("no holder panics").get_mut(&Some(source)) {
            guesser.wrong = guesser.wrong.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guesser_gets_a_try_a_minute_and_its_neighbours_are_not_slowed() {
        let (throttle, [guesser, other]) = (
            KeyThrottle::default(),
            ["192.0.2.1", "192.0.2.2"].map(|address| Source::network(address.parse().unwrap())),
        );
        let guess = |second: u64| {
            throttle.check(
                Moment(0) + Span::seconds(second),
                guesser,
                Some(KeyDigest::of(&fastrand::u128(..).to_string())),
            )
        };
        assert_eq!((0..20).filter(|_| guess(0).is_ok()).count(), 10);
        assert_eq!(
            [guesser, other].map(|client| throttle.check(Moment(0), client, None)),
            [Err(Span::seconds(1)), Ok(())]
        );
        assert_eq!(
            Vec::from_iter((1..200).filter(|&second| guess(second).is_ok())),
            [1, 3, 7, 15, 31, 63, 123, 183]
        );
        assert!(
            (0..50).all(|_| throttle.check(Moment(0), other, Some(KeyDigest::of("stale"))).is_ok())
        );
    }
}
