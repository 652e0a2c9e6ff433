//! Noticing a cap on how many requests a receiver takes at once.
//!
//! A limit on the rate refuses at a lower pace once its burst is spent, and so with fewer in
//! flight than it has accepted before. A cap refuses only at the most that it ever accepted.

/// Walls in a row at the most ever accepted that make it a cap, or quick ones that disprove it.
const EVIDENCE: u32 = 3;

/// Accepted requests between tries of a higher cap. A try that fails costs a refusal or two.
const TRY_EVERY: f64 = 300.0;

#[derive(Debug, Default)]
pub(super) struct Crowding {
    most_accepted: usize,
    /// How many others were in flight at the first wall.
    first_wall: Option<usize>,
    evidence: u32,
    is_ruled_out: bool,
    cap: Option<Cap>,
}

#[derive(Debug)]
struct Cap {
    requests: usize,
    /// Accepted requests since it last changed, and how many it takes to try a higher one.
    accepted: f64,
    patience: f64,
    was_raised: bool,
}

impl Crowding {
    pub fn cap(&self) -> Option<usize> {
        self.cap.as_ref().map(|cap| cap.requests)
    }

    pub fn on_accepted(&mut self, beside: usize) {
        self.most_accepted = self.most_accepted.max(beside + 1);
        let Some(cap) = self.cap.as_mut().filter(|cap| beside + 1 >= cap.requests) else { return };
        cap.accepted += 1.0;
        if cap.accepted >= cap.patience.max(2.0 * cap.requests as f64) {
            *cap = Cap {
                requests: cap.requests + 1 + cap.requests / 32,
                accepted: 0.0,
                patience: cap.patience / 4.0,
                was_raised: true,
            };
        }
    }

    /// Whether a cap explains a refusal that had `beside` others in flight, at a steady pace that keeps
    /// `sustained` in flight on average.
    pub fn explains(&mut self, beside: usize, sustained: f64) -> bool {
        let new_cap = |requests: usize| {
            Some(Cap { requests, accepted: 0.0, patience: TRY_EVERY, was_raised: false })
        };
        if let Some(cap) = &self.cap {
            let is_expected = cap.was_raised || cap.accepted > 10.0 + 2.0 * cap.requests as f64;
            self.evidence = if is_expected { 0 } else { self.evidence + 1 };
            let is_well_below = (beside as f64) < 0.85 * cap.requests as f64 && !cap.was_raised;
            self.is_ruled_out = is_well_below || beside == 0 || self.evidence > EVIDENCE;
            // Some of those beside it were on the network, so a quick refusal calls for a margin.
            let requests = beside - beside * self.evidence.pow(2) as usize / 20;
            self.cap = new_cap(requests).filter(|_| !self.is_ruled_out);
        } else if !self.is_ruled_out {
            let first = *self.first_wall.get_or_insert(beside);
            self.is_ruled_out = beside == 0
                || sustained > 1.4 * beside as f64
                || beside.min(first) as f64 + 1.0 < self.most_accepted as f64 * 0.9;
            self.evidence += 1;
            if self.evidence >= EVIDENCE && !self.is_ruled_out {
                (self.cap, self.evidence) = (new_cap(beside), 0);
            }
        }
        self.cap.is_some()
    }

    pub fn rule_out(&mut self) {
        (self.cap, self.is_ruled_out) = (None, true);
    }

    /// A request was refused with no other in flight, which no cap does.
    pub fn on_refused_alone(&mut self) {
        self.is_ruled_out |= self.cap.is_none();
    }
}
