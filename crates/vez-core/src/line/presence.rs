//! Which visitors are still present. A place that stops polling becomes away, and then expires.

use vez_journal::{Ending, Event, Moment, Number, Numbers, Phase, Span};

use super::place::{Place, PlaceState};
use crate::Sale;
use crate::clock::SaleTime;
use crate::limits::MAX_UNSEEN_TURNS;

/// The longest that a poll may wait to be written with other polls, as one bitmap.
pub const POLL_WRITE_DELAY: Span = Span::seconds(1);

/// A page in checkout polls every few seconds. After this much silence, it is not being looked at.
const CHECKOUT_SILENCE: Span = Span::seconds(10);

/// Whether a poll comes from a page that its visitor can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    Looking,
    /// The tab is in the background, or the screen is locked.
    Hidden,
}

/// How soon a poll has to reach [`Step::hear`](crate::Step::hear).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PollUrgency {
    /// The poll changes nothing.
    Never,
    /// Within [`POLL_WRITE_DELAY`]; nothing depends on it before then.
    Soon,
    /// Before the next step decides anything: the place is away, or is about to be.
    Now,
}

impl Sale {
    pub fn poll_urgency(&self, now: Moment, number: Number, attention: Attention) -> PollUrgency {
        let Ok(place) = self.line.live(number) else { return PollUrgency::Never };
        let patience = self.settings.line.away_after.min(self.settings.line.place_ttl);
        let time = self.time(now);
        // A hidden page keeps its place present, so that its title can announce the turn. But it
        // does not see a turn, and does not bring an away place back. It counts only now and then,
        // because a poll that is written just after a turn begins would look as if it saw the turn.
        let is_idle = place.away
            || matches!(place.state, PlaceState::Choosing(_) | PlaceState::Checkout)
            || time.since(place.heard_at) < Span(patience.0 / 6);
        if attention == Attention::Hidden && is_idle {
            return PollUrgency::Never;
        }
        let unseen_until = place.turn().filter(|_| place.has_unseen_turn()).map(|turn| turn.until);
        let deadline = unseen_until.unwrap_or(place.heard_at + patience);
        let in_danger = deadline <= time + POLL_WRITE_DELAY + POLL_WRITE_DELAY;
        if place.away || in_danger { PollUrgency::Now } else { PollUrgency::Soon }
    }

    /// Ends a turn whose time has run out. A turn that its visitor never saw is not used up.
    pub(crate) fn end_turn(&self, number: Number) -> Event {
        if self.gets_turn_back(&self.line[number]) {
            Event::TurnUnseen { place: number }
        } else {
            Event::place_ended(number, Ending::TurnOver)
        }
    }

    /// Like [`Self::end_turn`], with one event for all the places that end.
    pub(crate) fn end_turns(&self, places: impl Iterator<Item = u32>) -> Vec<Event> {
        let (unseen, seen): (Vec<u32>, Vec<u32>) =
            places.partition(|&number| self.gets_turn_back(&self.line[Number(number)]));
        let ended = (!seen.is_empty()).then(|| Event::PlacesEnded {
            places: Numbers::from_iter(seen),
            ending: Ending::TurnOver,
        });
        unseen
            .into_iter()
            .map(|number| Event::TurnUnseen { place: Number(number) })
            .chain(ended)
            .collect()
    }

    fn gets_turn_back(&self, place: &Place) -> bool {
        let earlier = place.extras.as_ref().map_or(0, |extras| extras.unseen_turns);
        place.has_unseen_turn() && earlier < MAX_UNSEEN_TURNS
    }

    /// A buyer who is still on the shop's checkout when their hold lapses would not see a new turn.
    pub(crate) fn away_in_checkout(&self, time: SaleTime, number: Number) -> Option<Event> {
        let allowed = CHECKOUT_SILENCE.min(self.settings.checkout.hold_time);
        (time.since(self.line[number].heard_at) >= allowed)
            .then(|| Event::WentAway { places: Numbers::from_iter([number.0]) })
    }

    pub(crate) fn hear(&self, places: &Numbers) -> Option<Event> {
        let is_live = |&place: &u32| self.line.get(Number(place)).is_some_and(Place::is_live);
        let places: Numbers = places.iter().filter(is_live).collect();
        (!places.is_empty()).then_some(Event::Heard { places })
    }

    /// Silence in the lobby counts too. So at the opening, no turn starts for someone who has gone.
    pub(crate) fn next_away(&self) -> Option<SaleTime> {
        let earliest = self.line.index().present.earliest()?;
        (self.schedule.phase == Phase::Open).then_some(earliest + self.settings.line.away_after)
    }

    pub(crate) fn newly_away(&self, time: SaleTime) -> impl Iterator<Item = u32> {
        self.line.index().present.up_to(time - self.settings.line.away_after)
    }

    /// A place expires only while the sale is open, and counts from its opening at the earliest.
    pub(crate) fn next_silent_expiry(&self) -> Option<SaleTime> {
        let index = self.line.index();
        let earliest = index.away.earliest().into_iter().chain(index.present.earliest()).min()?;
        let since = earliest.max(self.schedule.opened_at);
        (self.schedule.phase == Phase::Open).then_some(since + self.settings.line.place_ttl)
    }

    pub(crate) fn silent_too_long(&self, time: SaleTime) -> impl Iterator<Item = u32> {
        let (index, limit) = (self.line.index(), time - self.settings.line.place_ttl);
        index.away.up_to(limit).chain(index.present.up_to(limit))
    }
}
