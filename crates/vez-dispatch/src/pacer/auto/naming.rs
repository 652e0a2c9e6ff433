//! Decides when the kind of limit is sure enough to be named.
//!
//! Each estimate of the limit is a vote for a kind. The pace follows the latest estimate, whether
//! or not it is sure.

/// A kind needs this many votes, and this share of all of them.
const LEAST_VOTES: u32 = 3;
const LEAST_SHARE: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Bucket,
    Window,
    Delay,
    Concurrency,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Naming {
    votes: [u32; 4],
    /// The first kind that was sure. No other is ever named, because both cannot be right.
    first: Option<Name>,
}

impl Naming {
    pub fn vote(&mut self, name: Name) {
        self.votes[name as usize] = self.votes[name as usize].saturating_add(1);
        self.first = self.first.or(self.leads(name).then_some(name));
    }

    pub fn is_sure(&self, name: Name) -> bool {
        self.first == Some(name) && self.leads(name)
    }

    fn leads(&self, name: Name) -> bool {
        let votes = self.votes[name as usize];
        votes >= LEAST_VOTES
            && f64::from(votes) >= LEAST_SHARE * self.votes.map(f64::from).iter().sum::<f64>()
    }
}
