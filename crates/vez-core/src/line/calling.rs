//! Tells people from the lobby that their turn is near, so that they can close the page meanwhile.

use vez_journal::{Event, Medium, Number, Numbers, Reach, Span, Topic};

use super::view::UNLIKELY_DEPTH;
use crate::Sale;
use crate::clock::SaleTime;

/// A turn is near if the line could reach it within this many minutes.
const NEAR_MINUTES: f64 = 5.0;
/// Those who were called have this long to come back, before the next ones are called.
const BETWEEN_CALLS: Span = Span::minutes(2);

impl Sale {
    /// The lobby's places that have a verified e-mail address, if a channel can tell them.
    pub(crate) fn lobby_to_call(&self) -> Option<Numbers> {
        let index = Some(self.line.index()).filter(|index| index.has_identified_places())?;
        let called = index.lobby.iter().filter(|&number| self.will_call(Number(number)));
        Some(Numbers::from_iter(called)).filter(|places| !places.is_empty())
    }

    pub(super) fn will_call(&self, number: Number) -> bool {
        let place = &self.line[number];
        place.email().is_some()
            && place.unverified_email().is_none()
            && self
                .channels_for(Topic::TurnNear, Reach::from_iter([Medium::Email]))
                .next()
                .is_some()
    }

    pub(crate) fn next_call(&self) -> Option<SaleTime> {
        self.line.index().to_call.min().filter(|_| self.schedule.is_serving())?;
        self.near_their_turn().next()?;
        Some(self.line.pace().called_at.map_or(self.schedule.opened_at, |at| at + BETWEEN_CALLS))
    }

    pub(crate) fn call_places(&self) -> Event {
        Event::PlacesCalled {
            places: self.near_their_turn().map(|rank| self.line.at_rank(rank).0).collect(),
        }
    }

    /// The line passes those who are away at once. So the number of calls is limited too, or a
    /// whole lobby would be called for a few units.
    fn near_their_turn(&self) -> impl Iterator<Item = u32> {
        let (index, rate) =
            (self.line.index(), self.line.pace().rate(&self.settings.line, &self.stock));
        let mut near = (rate.per_minute() * NEAR_MINUTES).ceil() as u64;
        if !self.stock.is_plain_room() {
            near = near.min(UNLIKELY_DEPTH * self.supply().total_unsold());
        }
        index
            .to_call
            .iter()
            .take(near as usize)
            .take_while(move |&rank| index.waiting.rank(rank) <= near)
    }
}
