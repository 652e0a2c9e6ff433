//! Begins the books at a checkpoint, and checks that a later one tells the truth about them.

use vez_journal::{Checkpoint, KeptPlace, KeptStage, Moment, Phase, Span};

use super::{Books, Checks, Place, Stage};
use crate::report::{Fault, Kind, Report};

impl Books {
    pub(super) fn begin_at(&mut self, at: Moment, room: &Checkpoint, report: &mut Report) {
        self.settings = (*room.settings).clone();
        (self.secret, self.draws_made) = (Some(room.secret), room.draws_made.into());
        (self.phase, self.is_paused) = (Some(Phase::Open), room.paused);
        (self.last_number, self.last_rank) = (room.line.last_place.0, room.line.last_rank.0);
        self.opened_at = self.time(room.opened_at);
        report.served.archived.insert_range(1..=self.last_number);
        for kept in &room.line.places {
            let Some(mut place) = self.live_place(kept) else { continue };
            place.heard_at = place.heard_at.min(self.time(at).just_before());
            report.served.archived.remove(kept.number.0);
            report
                .served
                .places
                .extend(matches!(place.stage, Stage::Choosing { .. }).then_some(kept.number.0));
            self.line.add(kept.number, place);
        }
    }

    pub(super) fn check_checkpoint(&self, room: &Checkpoint) -> Result<(), Fault> {
        // With no stock in a checkpoint, sales before it would be forgotten.
        Kind::Contradiction
            .unless(room.settings.items.is_empty() && self.stock.holds.is_empty(), || {
                "a sale with items has a checkpoint".to_owned()
            })?;
        if self.secret.is_none() {
            return Ok(());
        }
        let mut live = 0;
        for kept in &room.line.places {
            let Some(told) = self.live_place(kept) else { continue };
            let is_same = self.line.get(kept.number).is_ok_and(|place| is_same(place, &told));
            Kind::Contradiction.unless(is_same, || {
                format!("the checkpoint does not have number {} as it was", kept.number)
            })?;
            live += 1;
        }
        let is_same = live == self.line.iter().count()
            && room.line.places.is_sorted_by(|one, next| one.number < next.number)
            && (room.line.last_place.0, room.line.last_rank.0)
                == (self.last_number, self.last_rank)
            && (Some(room.secret), room.draws_made.into()) == (self.secret, self.draws_made)
            && (Some(Phase::Open), room.paused) == (self.phase, self.is_paused)
            && self.time(room.opened_at) == self.opened_at
            && *room.settings == self.settings;
        Kind::Contradiction
            .unless(is_same, || "the checkpoint is not of the room as it was".to_owned())
    }

    fn live_place(&self, kept: &KeptPlace) -> Option<Place> {
        let stage = match kept.stage {
            KeptStage::Waiting { .. } => Stage::Waiting,
            KeptStage::Standby => Stage::Standby,
            KeptStage::Inside { until, .. } => {
                Stage::Choosing { until: self.time(until), reserved: None }
            }
            KeptStage::Ended { .. } => return None,
        };
        let mut place = Place::new(kept.rank.0, stage, self.time(kept.heard_at));
        place.is_away = kept.away;
        if let Some(details) = &kept.details {
            *place.checks_mut() = Checks {
                delay: details.delayed_until.map(|until| (Span::ZERO, Some(self.time(until)))),
                identity: details.identity.clone(),
                is_unverified: details.unverified,
            };
        }
        Some(place)
    }
}

/// A checkpoint may give a place more time before it counts as silent, but never less.
fn is_same(place: &Place, told: &Place) -> bool {
    let facts = |place: &Place| {
        let Checks { delay, is_unverified, .. } = place.checks();
        let delayed_until = delay.and_then(|(length, from)| Some(from?.after(length)));
        (place.rank, place.stage.clone(), place.is_away, *is_unverified, delayed_until)
    };
    facts(place) == facts(told)
        && place.checks().identity == told.checks().identity
        && place.heard_at <= told.heard_at
}
