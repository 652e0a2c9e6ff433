//! Who is still there: being heard from, being away, and expiring in silence.

use crate::line::Place;
use crate::time::SaleTime;
use crate::{Event, Moment, Number, Numbers, Phase, Sale, Span};

/// The longest that a poll may wait to be journalled with others, as one bitmap.
pub const HEARING_DELAY: Span = Span::seconds(1);

/// How soon a poll has to reach [`Step::hear`](crate::Step::hear).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hearing {
    /// The place has ended.
    Never,
    /// Within [`HEARING_DELAY`]; nothing depends on it before then.
    Soon,
    /// Before the next step decides anything: the place is away, or is about to be.
    Now,
}

impl Sale {
    pub fn hearing(&self, now: Moment, number: Number) -> Hearing {
        let Ok(place) = self.live_place(number) else { return Hearing::Never };
        let patience = self.settings.line.away_after.min(self.settings.line.place_ttl);
        let in_danger = place.heard_at + patience <= self.time(now) + HEARING_DELAY + HEARING_DELAY;
        if place.away || in_danger { Hearing::Now } else { Hearing::Soon }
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
        (self.status.phase == Phase::Open).then_some(heard_at.max(self.status.opened_at))
    }

    pub(crate) fn on_went_away(&mut self, places: &Numbers) {
        for place in places.iter() {
            self.line.update(Number(place), |place| place.away = true);
        }
    }
}
