//! Detects a concurrency cap: a limit on how many requests a receiver takes at once.
//!
//! Once its burst is spent, a rate limit refuses with fewer requests in flight than it accepted
//! before. A cap refuses only at the highest number in flight that it ever accepted.

/// This many refusals in a row at peak concurrency prove a cap. More early ones disprove it.
const EVIDENCE: u32 = 3;

/// Accepted requests between tries of a higher cap. A try that fails costs a refusal or two.
const TRY_EVERY: f64 = 300.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Crowding {
    most_accepted: usize,
    /// How many other requests were in flight at the first refusal.
    first_refusal: Option<usize>,
    evidence: u32,
    is_ruled_out: bool,
    cap: Option<Cap>,
}

#[derive(Clone, Debug)]
struct Cap {
    requests: usize,
    /// Requests accepted at the cap since it last changed, and how many are needed to raise it.
    accepted: f64,
    raise_after: f64,
    /// What it was before, while a higher cap is being tried.
    raised_from: Option<usize>,
}

impl Crowding {
    pub fn cap(&self) -> Option<usize> {
        self.cap.as_ref().map(|cap| cap.requests)
    }

    pub fn on_accepted(&mut self, others: usize) {
        self.most_accepted = self.most_accepted.max(others + 1);
        let Some(cap) = self.cap.as_mut().filter(|cap| others + 1 >= cap.requests) else { return };
        cap.accepted += 1.0;
        if cap.accepted >= cap.raise_after.max(2.0 * cap.requests as f64) {
            *cap = Cap {
                requests: cap.requests + 1 + cap.requests / 32,
                accepted: 0.0,
                raise_after: cap.raise_after / 4.0,
                raised_from: Some(cap.requests),
            };
        }
    }

    /// Whether a cap explains a refusal that came with `others` in flight. `sustained` is the
    /// average number in flight at the current steady pace.
    pub fn explains(&mut self, others: usize, sustained: f64) -> bool {
        let new_cap = |requests: usize| {
            Some(Cap { requests, accepted: 0.0, raise_after: TRY_EVERY, raised_from: None })
        };
        if let Some(cap) = &self.cap {
            let was_raised = cap.raised_from.is_some();
            let is_expected = was_raised || cap.accepted > 10.0 + 2.0 * cap.requests as f64;
            self.evidence = if is_expected { 0 } else { self.evidence + 1 };
            let is_well_below = (others as f64) < 0.85 * cap.requests as f64 && !was_raised;
            self.is_ruled_out = is_well_below || self.evidence > EVIDENCE;
            // Some of the others were still on the network, so an early refusal needs a margin.
            let requests = others - others * self.evidence.pow(2) as usize / 20;
            // Two requests can overtake each other, so `others` can be too few after a raise.
            let requests = requests.max(cap.raised_from.unwrap_or(0));
            self.cap = new_cap(requests).filter(|_| !self.is_ruled_out);
        } else if !self.is_ruled_out {
            let first = *self.first_refusal.get_or_insert(others);
            self.is_ruled_out = others == 0
                || sustained > 1.4 * others as f64 + 0.5
                || others.min(first) as f64 + 1.0 < self.most_accepted as f64 * 0.9;
            self.evidence += 1;
            if self.evidence >= EVIDENCE && !self.is_ruled_out {
                (self.cap, self.evidence) = (new_cap(others), 0);
            }
        }
        self.cap.is_some()
    }

    pub fn rule_out(&mut self) {
        (self.cap, self.is_ruled_out) = (None, true);
    }

    /// A cap never refuses a request that is the only one in flight.
    pub fn on_refused_alone(&mut self) {
        self.is_ruled_out |= self.cap.is_none();
    }
}
