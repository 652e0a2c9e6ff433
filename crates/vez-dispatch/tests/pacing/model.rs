//! Runs pacers against modelled receivers, in virtual time. `examples/sweep.rs` uses it too.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};
use std::time::Duration;

use fastrand::Rng;
use vez_dispatch::{Hints, Limiter, Options, Pacer, Permit, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bucket {
        burst: f64,
    },
    Sliding {
        window: f64,
    },
    /// The first request comes this share of the way into a window.
    Fixed {
        window: f64,
        phase: f64,
    },
    Delay,
    /// Takes `rate * service` requests at once.
    Concurrency,
}

#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    pub kind: Kind,
    pub rate: f64,
    pub items: u32,
    /// The round-trip time of every request, and the extra time that an accepted request takes.
    pub network: f64,
    pub service: f64,
    /// `(time, factor)`: from then on the limit is `factor * rate`. A factor of 0 is a 20 s outage.
    pub change: Option<(f64, f64)>,
    /// The share of requests that take five seconds.
    pub stalls: f64,
    pub retry_after: bool,
    /// `Some` if a fixed window advertises what remains; `Some(true)` if also its length.
    pub advertises: Option<bool>,
}

#[derive(Debug)]
pub struct Report {
    /// The time taken, as a multiple of the time that the items take at exactly the limit.
    pub time: f64,
    /// Refusals, as a share of the items.
    pub refused: f64,
    pub limiter: Option<Limiter>,
    /// When each sender's last item was accepted.
    pub ends: Vec<f64>,
}

impl Scenario {
    pub fn new(kind: Kind, rate: f64, items: u32) -> Self {
        Self {
            kind,
            rate,
            items,
            network: 0.001,
            service: 0.02,
            change: None,
            stalls: 0.0,
            retry_after: false,
            advertises: None,
        }
    }

    pub fn is_named(&self, limiter: Option<Limiter>) -> bool {
        matches!(
            (self.kind, limiter),
            (Kind::Bucket { .. }, Some(Limiter::Bucket { .. }))
                | (Kind::Sliding { .. } | Kind::Fixed { .. }, Some(Limiter::Window { .. }))
                | (Kind::Delay, Some(Limiter::Delay { .. }))
                | (Kind::Concurrency, Some(Limiter::Concurrency { .. }))
        )
    }

    fn rate_at(&self, now: f64) -> f64 {
        self.rate
            * self
                .change
                .filter(|&(at, factor)| now >= at && factor > 0.0)
                .map_or(1.0, |change| change.1)
    }

    fn ideal_time(&self, items: f64) -> f64 {
        match self.change {
            Some((_, 0.0)) => items / self.rate + 20.0,
            Some((at, factor)) => at + (items / self.rate - at) / factor,
            None => items / self.rate,
        }
    }

    /// Each of the `senders` has `items` to send.
    pub fn run(&self, options: &Options, senders: usize, seed: u64) -> Report {
        let mut world = World::new(*self, seed);
        let mut pacers: Vec<_> =
            (0..senders).map(|_| (Pacer::new(options, world.rng.u64(..)), self.items)).collect();
        let (mut ends, mut refused, mut now) = (vec![0.0; senders], 0, Duration::ZERO);
        loop {
            let ready = pacers.iter().enumerate().filter(|(_, (_, unsent))| *unsent > 0);
            let send = ready
                .filter_map(|(sender, (pacer, _))| Some((wake(pacer.next_send()?, now), sender)))
                .min();
            let event = world.events.peek().map(|event| event.0.0);
            if let Some((at, sender)) = send.filter(|send| event.is_none_or(|event| send.0 < event))
            {
                now = at;
                pacers[sender].1 -= 1;
                world.depart(now, sender, pacers[sender].0.send(now));
            } else if let Some(Reverse((at, id))) = world.events.pop() {
                now = at;
                let Some((sender, permit, verdict, hints)) = world.advance(now, id) else {
                    continue;
                };
                pacers[sender].0.reply(now, permit, verdict, hints);
                if verdict == Verdict::Accepted {
                    ends[sender] = now.as_secs_f64() - self.network - self.service;
                } else {
                    (refused, pacers[sender].1) = (refused + 1, pacers[sender].1 + 1);
                }
            } else {
                let (items, end) = (
                    f64::from(self.items) * senders as f64,
                    ends.iter().copied().fold(0.0, f64::max),
                );
                return Report {
                    time: end / self.ideal_time(items),
                    refused: f64::from(refused) / items,
                    limiter: pacers[0].0.limiter(),
                    ends,
                };
            }
        }
    }
}

/// A timer wakes on the next whole millisecond.
fn wake(due: Duration, now: Duration) -> Duration {
    if due <= now { now } else { Duration::from_millis(due.as_nanos().div_ceil(1_000_000) as u64) }
}

type Answer = (Verdict, Hints);

/// Models the network and the receiver.
struct World {
    scenario: Scenario,
    rng: Rng,
    events: BinaryHeap<Reverse<(Duration, u64)>>,
    flights: HashMap<u64, (usize, Permit, Option<Answer>)>,
    next_id: u64,
    /// A bucket's spent tokens or a fixed window's count, and the time that goes with it.
    used: f64,
    mark: f64,
    /// When each request in a sliding window was admitted, or when each request being served ends.
    times: VecDeque<f64>,
}

impl World {
    fn new(scenario: Scenario, seed: u64) -> Self {
        Self {
            scenario,
            rng: Rng::with_seed(seed),
            events: BinaryHeap::new(),
            flights: HashMap::new(),
            next_id: 0,
            used: 0.0,
            mark: 0.0,
            times: VecDeque::new(),
        }
    }

    fn one_way(&mut self) -> f64 {
        self.scenario.network / 2.0 * (0.95 + 0.1 * self.rng.f64())
    }

    fn depart(&mut self, now: Duration, sender: usize, permit: Permit) {
        self.next_id += 1;
        self.flights.insert(self.next_id, (sender, permit, None));
        let arrival = now + Duration::from_secs_f64(self.one_way());
        self.events.push(Reverse((arrival, self.next_id)));
    }

    /// Delivers a request to the receiver, or returns its answer once that reaches the sender.
    fn advance(&mut self, now: Duration, id: u64) -> Option<(usize, Permit, Verdict, Hints)> {
        let (sender, permit, answer) = self.flights.remove(&id)?;
        if let Some((verdict, hints)) = answer {
            return Some((sender, permit, verdict, hints));
        }
        let (at, mut hints) = (now.as_secs_f64(), Hints::default());
        let whole_seconds = |wait: f64| Some(Duration::from_secs_f64(wait.ceil()));
        let admitted = self.admit(at);
        if let (Some(states_window), Kind::Fixed { window, .. }) =
            (self.scenario.advertises, self.scenario.kind)
        {
            let limit = (self.scenario.rate_at(at) * window).round();
            (hints.limit, hints.remaining, hints.reset) = (
                Some(limit as u64),
                Some((limit - self.used) as u64),
                whole_seconds(self.mark - at),
            );
            hints.window = whole_seconds(window).filter(|_| states_window);
        }
        hints.retry_after =
            admitted.err().filter(|_| self.scenario.retry_after).and_then(whole_seconds);
        let verdict = if admitted.is_ok() { Verdict::Accepted } else { Verdict::Throttled };
        self.flights.insert(id, (sender, permit, Some((verdict, hints))));
        let back = now + Duration::from_secs_f64(admitted.unwrap_or(0.0) + self.one_way());
        self.events.push(Reverse((back, id)));
        None
    }

    /// `Ok` is how long the request takes. `Err` is how long until a request would be admitted.
    fn admit(&mut self, now: f64) -> Result<f64, f64> {
        let (rate, service) =
            (self.scenario.rate_at(now), self.scenario.service * (0.8 + 0.4 * self.rng.f64()));
        let stalls = self.scenario.stalls > 0.0 && self.rng.f64() < self.scenario.stalls;
        let service = if stalls { 5.0 } else { service };
        if self
            .scenario
            .change
            .is_some_and(|(at, factor)| factor == 0.0 && (at..at + 20.0).contains(&now))
        {
            return Err(1.0);
        }
        match self.scenario.kind {
            Kind::Bucket { burst } => {
                (self.used, self.mark) = ((self.used - (now - self.mark) * rate).max(0.0), now);
                if self.used + 1.0 > burst {
                    return Err((self.used + 1.0 - burst) / rate);
                }
                self.used += 1.0;
            }
            Kind::Sliding { window } => {
                while self.times.pop_front_if(|admitted| *admitted <= now - window).is_some() {}
                if let Some(excess) = self.times.len().checked_sub((rate * window).round() as usize)
                {
                    return Err(self.times[excess] + window - now);
                }
                self.times.push_back(now);
            }
            Kind::Fixed { window, phase } => {
                let ends = ((now / window + phase).floor() + 1.0 - phase) * window;
                (self.used, self.mark) = (if ends > self.mark { 0.0 } else { self.used }, ends);
                if self.used >= (rate * window).round() {
                    return Err(ends - now);
                }
                self.used += 1.0;
            }
            Kind::Delay => {
                let starts = self.mark.max(now);
                self.mark = starts + 1.0 / rate;
                return Ok(starts - now + service);
            }
            Kind::Concurrency => {
                self.times.retain(|ends| *ends > now);
                if self.times.len() as f64 >= (rate * self.scenario.service).round() {
                    return Err(service);
                }
                self.times.push_back(now + service);
            }
        }
        Ok(service)
    }
}
