//! The line of a waiting room, as a checkpoint keeps it.

use vez_journal::{KeptDetails, KeptLine, KeptPlace, KeptStage, Number, Rank, Shared};

use super::place::{Delay, Extras, Place, PlaceState, Turn};
use super::{Line, Pace, PlaceRecords, Yields};
use crate::clock::Clock;
use crate::notices::LinkStatus;
use crate::rate::QueueProgress;

impl Line {
    pub fn kept(&self, clock: Clock) -> KeptLine {
        let records = self.records();
        let places = records.places.iter_from(0);
        KeptLine {
            last_place: Number(records.last_number),
            last_rank: Rank(records.last_rank),
            places: places.map(|(number, place)| place.kept(Number(number), clock)).collect(),
            forgotten: records.forgotten.clone(),
            reached: self.pace.reached.moved(),
            mean_turn: self.pace.mean_checkout,
            percent: self.pace.percent,
        }
    }

    pub fn from_kept(kept: &KeptLine, clock: Clock) -> Self {
        let mut records = PlaceRecords {
            last_number: kept.last_place.0,
            last_rank: kept.last_rank.0,
            forgotten: kept.forgotten.clone(),
            ..PlaceRecords::default()
        };
        for place in &kept.places {
            records.places.insert(place.number.0, Place::from_kept(place, clock));
        }
        let pace = Pace {
            reached: QueueProgress::after(kept.reached),
            mean_checkout: kept.mean_turn,
            percent: kept.percent,
            ..Pace::default()
        };
        Self::restore(records, pace, Yields::default())
    }
}

impl Place {
    fn kept(&self, number: Number, clock: Clock) -> KeptPlace {
        let stage = match self.state {
            PlaceState::Waiting { ready_at, first_position } => {
                KeptStage::Waiting { ready_at: clock.moment(ready_at), first_position }
            }
            PlaceState::Standby => KeptStage::Standby,
            PlaceState::Choosing(ref turn) => KeptStage::Inside {
                since: clock.moment(turn.since),
                until: clock.moment(turn.until),
            },
            PlaceState::Ended { ending, at } => KeptStage::Ended { ending, at: clock.moment(at) },
            PlaceState::Lobby { .. } | PlaceState::Yielding { .. } | PlaceState::Checkout => {
                unreachable!("an open room has no lobby and no holds")
            }
        };
        let details = self.extras.as_deref().map(|extras| KeptDetails {
            identity: extras.identity.clone(),
            unverified: extras.unverified,
            invite: extras.invite,
            delayed_until: match extras.delay {
                Some(Delay::Until(time)) => Some(clock.moment(time)),
                // Only a place that has left the lobby still has the other kind.
                Some(Delay::FromOpening(_)) | None => None,
            },
            first_place: extras.first_place,
            unseen_turns: extras.unseen_turns,
            links_sent: extras.links.0,
            address_version: extras.address_version,
            to_call: extras.to_call,
        });
        KeptPlace {
            number,
            rank: self.rank,
            stage,
            heard_at: clock.moment(self.heard_at),
            away: self.away,
            moves: self.moves,
            details: details.map(Box::new),
        }
    }

    fn from_kept(kept: &KeptPlace, clock: Clock) -> Self {
        let state = match kept.stage {
            KeptStage::Waiting { ready_at, first_position } => {
                PlaceState::Waiting { ready_at: clock.time(ready_at), first_position }
            }
            KeptStage::Standby => PlaceState::Standby,
            KeptStage::Inside { since, until } => {
                let (since, until) = (clock.time(since), clock.time(until));
                PlaceState::Choosing(Box::new(Turn { since, until, reserved: None }))
            }
            KeptStage::Ended { ending, at } => PlaceState::Ended { ending, at: clock.time(at) },
        };
        let extras = kept.details.as_deref().map(|details| Extras {
            identity: details.identity.clone(),
            unverified: details.unverified,
            invite: details.invite,
            delay: details.delayed_until.map(|until| Delay::Until(clock.time(until))),
            hold: None,
            wants: None,
            first_place: details.first_place,
            unseen_turns: details.unseen_turns,
            links: (details.links_sent, LinkStatus::default()),
            address_version: details.address_version,
            to_call: details.to_call,
        });
        Self {
            rank: kept.rank,
            heard_at: clock.time(kept.heard_at),
            away: kept.away,
            has_lapsed: false,
            state,
            moves: kept.moves,
            extras: extras.map(Shared::new),
            changes: 0,
        }
    }
}
