//! Opening, pausing and closing, and the time lost to outages.

use vez_journal::{Event, Moment, Outcome, Phase, Span};

use crate::Refusal;
use crate::Sale;
use crate::command::Decision;
use crate::limits::MAX_MESSAGE;

impl Sale {
    /// The phase follows the schedule, so a new `opens_at` or `closes_at` can move it backwards.
    pub(crate) fn phase_at(&self, now: Moment) -> Phase {
        if self.schedule.closed_for_good || self.settings.closes_at.is_some_and(|at| at <= now) {
            Phase::Closed
        } else if self.settings.opens_at.is_some_and(|at| now < at) {
            let has_lobby = self.settings.line.enabled
                && self.settings.lobby_opens_at.is_some_and(|at| at <= now);
            if has_lobby { Phase::Lobby } else { Phase::Scheduled }
        } else {
            Phase::Open
        }
    }

    pub(crate) fn next_phase_change(&self) -> Option<Moment> {
        let last = self.schedule.last_event_at;
        let turning_points = [
            Some(last),
            self.settings.lobby_opens_at,
            self.settings.opens_at,
            self.settings.closes_at,
        ];
        turning_points
            .into_iter()
            .flatten()
            .filter(|&at| at >= last && self.phase_at(at) != self.schedule.phase)
            .min()
    }

    /// A sale may be paused before it opens, to open with its turns stopped.
    pub(crate) fn set_paused(&self, paused: bool) -> Decision {
        if self.schedule.phase == Phase::Closed && !self.schedule.unreconciled {
            self.schedule.require_open()?;
        }
        let event = if paused { Event::Paused } else { Event::Resumed };
        Ok((Outcome::Sale, Vec::from_iter((paused != self.schedule.paused).then_some(event))))
    }

    pub(crate) fn close(&self) -> (Outcome, Vec<Event>) {
        (Outcome::Sale, Vec::from_iter((!self.schedule.closed_for_good).then_some(Event::Closed)))
    }

    pub(crate) fn post_message(&self, text: &str) -> Decision {
        let text =
            Some(Vec::from_iter(text.split_whitespace()).join(" ")).filter(|text| !text.is_empty());
        if text.as_ref().is_some_and(|text| {
            text.chars().count() > MAX_MESSAGE || text.contains(char::is_control)
        }) {
            return Err(Refusal::invalid(
                "text",
                format!("must have at most {MAX_MESSAGE} characters, and no control characters"),
            ));
        }
        let differs = text.as_ref() != self.schedule.message.as_deref();
        Ok((Outcome::Sale, Vec::from_iter(differs.then_some(Event::MessagePosted { text }))))
    }

    /// When a closed sale's `retention` ends. Never while a checkout runs, a payment is to
    /// be checked, or a refund or a notice is owed.
    pub fn expires_at(&self) -> Option<Moment> {
        let is_done = self.holds.index().open == 0
            && self.holds.index().awaiting_refund.is_empty()
            && self.holds.index().orders.to_follow.is_empty()
            && self.takings().to_check == 0
            && self.outbox.index().owed.is_empty()
            && self.entries_to_close().next().is_none();
        let closed_at = self.schedule.closed_at.filter(|_| is_done)?;
        Some(closed_at + self.settings.retention)
    }

    pub(crate) fn line_has_ended(&self) -> bool {
        self.schedule.phase == Phase::Closed || !self.settings.line.enabled
    }

    /// After the line ends, lists all live places except those in checkout, which may finish.
    pub(crate) fn places_to_close(&self) -> impl Iterator<Item = u32> {
        let index = self.line.index();
        let live = self.line_has_ended().then(|| {
            let to_call = index.to_call.iter().map(|rank| self.line.at_rank(rank).0);
            index.turns.all().chain(index.present.all()).chain(index.away.all()).chain(to_call)
        });
        live.into_iter().flatten()
    }

    pub fn has_accounted_for(&self, downtime: Span) -> bool {
        downtime <= self.schedule.downtime
    }

    /// The store measures downtime from its last heartbeat, which may be a little older than this
    /// sale's last event. The sale was running until that event, so the gap starts there.
    pub(crate) fn outage(&self, now: Moment, downtime: Span) -> Option<Event> {
        let missed = Span(downtime.0.saturating_sub(self.schedule.downtime.0));
        (missed > Span::ZERO).then(|| Event::Outage {
            gap: missed.min(now.since(self.schedule.last_event_at)),
            downtime,
        })
    }
}
