//! Which visitors are still present. A place that stops polling becomes away, and then expires.

use vez_journal::{Event, Moment, Number, Numbers, Phase, Span};

use super::place::Place;
use crate::Sale;
use crate::clock::SaleTime;

/// The longest that a poll may wait to be written with other polls, as one bitmap.
pub const POLL_WRITE_DELAY: Span = Span::seconds(1);

/// How soon a poll has to reach [`Step::hear`](crate::Step::hear).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PollUrgency {
    /// The place has ended.
    Never,
    /// Within [`POLL_WRITE_DELAY`]; nothing depends on it before then.
    Soon,
    /// Before the next step decides anything: the place is away, or is about to be.
    Now,
}

impl Sale {
    pub fn poll_urgency(&self, now: Moment, number: Number) -> PollUrgency {
        let Ok(place) = self.line.live(number) else { return PollUrgency::Never };
        let patience = self.settings.line.away_after.min(self.settings.line.place_ttl);
        let in_danger =
            place.heard_at + patience <= self.time(now) + POLL_WRITE_DELAY + POLL_WRITE_DELAY;
        if place.away || in_danger { PollUrgency::Now } else { PollUrgency::Soon }
    }

    pub(crate) fn hear(&self, places: &Numbers) -> Option<Event> {
        let is_live = |&place: &u32| self.line.get(Number(place)).is_some_and(Place::is_live);
        let places: Numbers = places.iter().filter(is_live).collect();
        (!places.is_empty()).then_some(Event::Heard { places })
    }

    pub(crate) fn next_away(&self) -> Option<SaleTime> {
        Some(
            self.silent_since(self.line.index().present.earliest()?)?
                + self.settings.line.away_after,
        )
    }

    pub(crate) fn newly_away(&self, time: SaleTime) -> impl Iterator<Item = u32> {
        self.line.index().present.up_to(time - self.settings.line.away_after)
    }

    pub(crate) fn next_silent_expiry(&self) -> Option<SaleTime> {
        let index = self.line.index();
        let earliest = index.away.earliest().into_iter().chain(index.present.earliest()).min()?;
        Some(self.silent_since(earliest)? + self.settings.line.place_ttl)
    }

    pub(crate) fn silent_too_long(&self, time: SaleTime) -> impl Iterator<Item = u32> {
        let (index, limit) = (self.line.index(), time - self.settings.line.place_ttl);
        index.away.up_to(limit).chain(index.present.up_to(limit))
    }

    /// Silence counts only while the sale is open, and from its opening at the earliest.
    fn silent_since(&self, heard_at: SaleTime) -> Option<SaleTime> {
        (self.schedule.phase == Phase::Open).then_some(heard_at.max(self.schedule.opened_at))
    }
}
