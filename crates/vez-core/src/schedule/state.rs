//! Where a sale is in time: its phase, whether it is paused, and its clock.

use minicbor::{Decode, Encode};
use vez_journal::{Event, Moment, Phase, Shared, Span};

use crate::Refusal;
use crate::clock::{Clock, EventTime, SaleTime};

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Schedule {
    #[n(0)] pub phase: Phase,
    #[n(1)] pub paused: bool,
    #[n(2)] pub closed_for_good: bool,
    /// A place's time without polls is counted from this time at the earliest.
    #[n(3)] pub opened_at: SaleTime,
    #[n(4)] pub last_event_at: Moment,
    #[n(5)] pub clock: Clock,
    /// How much of the store's downtime this sale has accounted for.
    #[n(6)] pub downtime: Span,
    #[n(7)] pub closed_at: Option<Moment>,
    /// True from [`Event::Recovered`] until the operator resumes the sale.
    #[n(8)] pub unreconciled: bool,
    #[n(9)] pub message: Option<Shared<String>>,
    /// How many records a waiting room's journal has gained since it began, or since its last checkpoint.
    #[n(10)] pub since_checkpoint: u64,
}

/// A batch takes about as much of the store as this many records.
const RECORDS_PER_BATCH: u64 = 10;

impl Schedule {
    pub fn new(at: Moment, downtime: Span) -> Self {
        Self {
            phase: Phase::Scheduled,
            paused: false,
            closed_for_good: false,
            opened_at: SaleTime::default(),
            last_event_at: at,
            clock: Clock::default(),
            downtime,
            closed_at: None,
            unreconciled: false,
            message: None,
            since_checkpoint: 0,
        }
    }

    /// Whether turns and offers are being given.
    pub fn is_serving(&self) -> bool {
        self.phase == Phase::Open && !self.paused
    }

    /// Call before [`Self::apply`].
    pub fn count_for_checkpoint(&mut self, at: Moment, event: &Event) {
        let for_batch = if at == self.last_event_at { 0 } else { RECORDS_PER_BATCH };
        self.since_checkpoint += event.weight() as u64 + for_batch;
    }

    pub fn apply(&mut self, at: EventTime, event: &Event) {
        self.last_event_at = at.moment;
        match event {
            Event::Checkpoint { .. } => self.since_checkpoint = 0,
            Event::PhaseChanged { phase } => {
                self.phase = *phase;
                self.closed_at = (*phase == Phase::Closed).then_some(at.moment);
                if *phase == Phase::Open {
                    self.opened_at = at.time;
                }
            }
            Event::Paused => self.paused = true,
            Event::Resumed => (self.paused, self.unreconciled) = (false, false),
            Event::Recovered { .. } => (self.paused, self.unreconciled) = (true, true),
            Event::Closed => self.closed_for_good = true,
            Event::Outage { gap, downtime } => {
                self.clock.stand_still(*gap);
                self.downtime = *downtime;
            }
            Event::MessagePosted { text } => self.message = text.clone().map(Shared::new),
            _ => {}
        }
    }

    pub fn require_open(&self) -> Result<(), Refusal> {
        match self.phase {
            Phase::Scheduled | Phase::Lobby => Err(Refusal::NotOpen("the sale has not opened yet")),
            Phase::Open => Ok(()),
            Phase::Closed => Err(Refusal::NotOpen("the sale has closed")),
        }
    }

    /// A pause alone would let choosers, offers, late payments and the shop take sold units.
    pub fn require_reconciled(&self) -> Result<(), Refusal> {
        match self.unreconciled {
            true => Err(Refusal::NotOpen(
                "the sale was restored or recovered, and takes no free unit until it is resumed",
            )),
            false => Ok(()),
        }
    }
}
