//! What lets a page far from its turn follow the line, without asking about its own place.
//!
//! Every such page reads the same [`LineProgress`], which a cache can serve. So the load of a crowd
//! hardly grows with its size. Between its own polls the place rests: it still counts as present.

use vez_journal::{Event, Moment, Number, Numbers, Span};

use super::place::{Place, PlaceState};
use super::presence::{Attention, PollUrgency};
use super::view::FarPlace;
use crate::clock::SaleTime;
use crate::stock::Taker;
use crate::{Availability, Choice, Sale, SaleState, SaleView};

/// A turn is near if the line could reach it within this time, or if its position is at most this.
const NEAR: Span = Span::minutes(1);
const NEAR_POSITION: u32 = 50;

pub const LONGEST_REST: Span = Span::minutes(15);

/// A line that stands still can start again, so a place near its front rests only briefly.
const REST_PER_POSITION: Span = Span(200);

/// Rests are multiples of this, so that a few events record all of a second's polls.
const REST_STEP: Span = Span::minutes(1);

/// The speed is measured over this many places, since one place may take under a millisecond.
const SAMPLE: u32 = 1_000;

/// The line as everyone may see it.
#[derive(Clone, Debug)]
pub struct LineProgress {
    pub sale: SaleView,
    /// How many places the line has ever reached. Each was ahead of all that still wait.
    pub reached: u64,
    /// The places up to this rank are near their turn.
    pub near: u32,
    /// The ranks at some positions, which are about a quarter apart. Each pair has the rank first.
    pub marks: Vec<(u32, u32)>,
    /// How many of the marks are not `unlikely`.
    pub likely_marks: usize,
    /// `None` while there is no estimate.
    pub ms_per_place: Option<f64>,
    /// As a waiting place sees them. Their labels may still be secret.
    pub choices: Vec<Choice>,
}

impl Sale {
    pub fn line_progress(&self, now: Moment) -> LineProgress {
        let (waiting, time, sale) = (&self.line.index().waiting, self.time(now), self.overview());
        let count = u32::try_from(waiting.len()).expect("ranks fit");
        let rank_at = |position: u32| waiting.select(position.checked_sub(1)?);
        let positions =
            std::iter::successors(Some(NEAR_POSITION), |last| last.checked_add(last / 4));
        let positions = positions.take_while(|&position| position < count).chain([count]);
        let marks = Vec::from_iter(positions.filter_map(|at| Some((rank_at(at)?, at))));
        let moves = sale.state == SaleState::Open && sale.availability != Availability::SoldOut;
        let estimate = self.line.pace().reached.estimate(time, SAMPLE).filter(|_| moves);
        LineProgress {
            reached: self.line.pace().reached.moved(),
            near: rank_at(self.last_near_position(time)).unwrap_or(self.line.next_rank().0 - 1),
            likely_marks: marks.partition_point(|&(_, position)| !self.is_unlikely(position)),
            ms_per_place: estimate.map(|wait| wait.0 as f64 / f64::from(SAMPLE)),
            choices: self.choices(Taker::First),
            marks,
            sale,
        }
    }

    /// Like [`Self::poll_urgency`], for a page that follows the line. Also returns the place's rest,
    /// which is for [`Step::let_rest`](crate::Step::let_rest) unless it is zero.
    pub fn urgency_and_rest(
        &self,
        now: Moment,
        number: Number,
        attention: Attention,
    ) -> (PollUrgency, Span) {
        let place =
            self.line.get(number).filter(|place| !place.away || attention == Attention::Looking);
        match place.and_then(|place| self.rest_of(self.time(now), place)) {
            Some(rest @ Span(1..)) => (self.poll_urgency(now, number, Attention::Looking), rest),
            _ => (self.poll_urgency(now, number, attention), Span::ZERO),
        }
    }

    /// Leaves out the places that the line has reached since their poll.
    pub(crate) fn let_rest(&self, places: &Numbers, until: Moment) -> Option<Event> {
        let waits = |place: &Place| {
            matches!(place.state, PlaceState::Lobby { .. } | PlaceState::Waiting { .. })
        };
        let places = places.iter().filter(|&place| self.line.get(Number(place)).is_some_and(waits));
        Some(Numbers::from_iter(places))
            .filter(|places| !places.is_empty())
            .map(|places| Event::PlacesResting { places, until })
    }

    /// `None` unless the place is far from its turn.
    pub fn far_place(&self, now: Moment, number: Number) -> Option<FarPlace> {
        let (place, line) = (self.line.get(number)?, &self.settings.line);
        let rest = self.rest_of(self.time(now), place)?;
        Some(FarPlace {
            rank: matches!(place.state, PlaceState::Waiting { .. }).then_some(place.rank.0),
            reached: self.line.pace().reached.moved(),
            ask_after: rest.max(Span(line.away_after.min(line.place_ttl).0 / 3).min(LONGEST_REST)),
        })
    }

    /// `None` unless the place is far from its turn, and expects no news of its own. A rest ends
    /// early enough that someone who has gone is away before the line is likely to come.
    fn rest_of(&self, time: SaleTime, place: &Place) -> Option<Span> {
        if place.unverified_email().is_some() || self.line_has_ended() {
            return None;
        }
        let line = &self.settings.line;
        let half_of = |wait: Span| Span(wait.0.saturating_sub(line.away_after.0) / 2);
        let rest = match place.state {
            PlaceState::Lobby { ready_at } if ready_at <= time => {
                let wait = self.time(self.settings.opens_at?).since(time);
                (wait > NEAR).then(|| half_of(wait))?
            }
            PlaceState::Waiting { ready_at, .. } if ready_at <= time => {
                let position = self.position_of(place);
                if position <= self.last_near_position(time) {
                    return None;
                }
                let by_position = Span(REST_PER_POSITION.0 * u64::from(position));
                match self.is_unlikely(position) {
                    true => by_position,
                    false => by_position.min(half_of(self.wait_for(time, position))),
                }
            }
            _ => return None,
        };
        let rest = rest.min(LONGEST_REST).min(Span(line.place_ttl.0 / 4));
        Some(Span(rest.0 - rest.0 % REST_STEP.0))
    }

    fn last_near_position(&self, time: SaleTime) -> u32 {
        let places = NEAR.0 * u64::from(SAMPLE) / self.wait_for(time, SAMPLE).0.max(1);
        u32::try_from(places).unwrap_or(u32::MAX).max(NEAR_POSITION)
    }

    /// At the measured speed, or before there is one, at the fastest that `admit_rate` allows.
    fn wait_for(&self, time: SaleTime, position: u32) -> Span {
        let pace = self.line.pace();
        pace.reached.estimate(time, position).unwrap_or_else(|| {
            let per_minute = pace.rate(&self.settings.line, &self.stock).per_minute();
            Span((f64::from(position) / per_minute * 60_000.0) as u64)
        })
    }
}
