//! Checkpoints, after which the earlier journal of a room that never closes can be archived.
//!
//! Unlike a snapshot, a checkpoint is part of the journal, so every later version reads it. It has
//! all that rules depend on. Charts and the measured speed begin again from it.

use vez_journal::{Checkpoint, Event, Moment, Outcome, Phase, Shared};

use crate::admission::Invites;
use crate::draw::Draws;
use crate::figures::Deliveries;
use crate::idempotency::Keys;
use crate::limits::MAX_CHECKPOINT_RECORDS;
use crate::line::Line;
use crate::notices::Outbox;
use crate::{Refusal, Sale};

/// Checkpoints take at most one part in this many of a journal.
const JOURNAL_PER_RECORD: u64 = 10;

impl Sale {
    /// Whether the journal has grown by `least` records since its last checkpoint, and can have one.
    pub fn is_due_for_checkpoint(&self, least: u64) -> bool {
        self.can_have_checkpoint()
            && self.schedule.since_checkpoint >= least.max(JOURNAL_PER_RECORD * self.room_records())
    }

    fn can_have_checkpoint(&self) -> bool {
        self.stock.ever_listed().next().is_none()
            && self.schedule.phase == Phase::Open
            && !self.schedule.unreconciled
            && self.room_records() <= MAX_CHECKPOINT_RECORDS
            && self.line.index().lobby.is_empty()
    }

    fn room_records(&self) -> u64 {
        self.line.in_memory() + (self.keys.len() + self.invites.len()) as u64
    }

    pub(crate) fn checkpoint(&self) -> Result<(Outcome, Vec<Event>), Refusal> {
        if !self.can_have_checkpoint() {
            return Err(Refusal::NotOpen("only an open waiting room can be archived"));
        }
        let (schedule, counts, clock) = (&self.schedule, &self.figures.counts, self.schedule.clock);
        let room = Checkpoint {
            settings: self.settings.clone(),
            secret: self.draws.secret,
            draws_made: self.draws.made,
            latest_draw: self.draws.latest,
            downtime: schedule.downtime,
            opened_at: clock.moment(schedule.opened_at),
            paused: schedule.paused,
            message: schedule.message.as_deref().cloned(),
            line: self.line.kept(clock),
            outbox: self.outbox.kept(clock),
            keys: self.keys.kept(),
            invites: self.invites.kept(),
            alerts: self.figures.alerts.clone(),
            joins: counts.joins,
            turns: counts.turns,
            abandoned: counts.abandoned,
            deliveries: self
                .figures
                .channels
                .iter()
                .map(|(&index, own)| (index, own.kept()))
                .collect(),
        };
        Ok((Outcome::Sale, vec![Event::Checkpoint { room: Shared::new(room) }]))
    }

    pub(crate) fn from_checkpoint(at: Moment, room: &Checkpoint) -> Self {
        let mut sale = Self::new(at, &room.settings, room.downtime, room.secret);
        let (schedule, counts) = (&mut sale.schedule, &mut sale.figures.counts);
        let clock = schedule.clock;
        (schedule.phase, schedule.opened_at) = (Phase::Open, clock.time(room.opened_at));
        (schedule.paused, schedule.message) = (room.paused, room.message.clone().map(Shared::new));
        (counts.joins, counts.abandoned) = (room.joins, room.abandoned);
        (counts.turns, counts.went_ahead) = (room.turns, room.turns);
        sale.figures.alerts = room.alerts.clone();
        let deliveries = room.deliveries.iter();
        sale.figures.channels =
            deliveries.map(|(&index, kept)| (index, Deliveries::from_kept(kept))).collect();
        Self {
            draws: Draws { made: room.draws_made, latest: room.latest_draw, ..sale.draws },
            line: Line::from_kept(&room.line, clock),
            outbox: Outbox::from_kept(&room.outbox, clock),
            keys: Keys::from_kept(&room.keys),
            invites: Invites::from_kept(&room.invites),
            ..sale
        }
    }
}
