//! Checking the papers of a join, or of an entry where there is no line.

use super::Decision;
use crate::limits::MAX_INVITES;
use crate::line::{Delay, PlaceState};
use crate::time::SaleTime;
use crate::{
    Challenge, Event, IdempotencyKey, Identity, Invite, InviteId, Number, Numbers, Outcome, Papers,
    Refusal, Sale, Span,
};

/// What comes of papers that will do.
#[derive(Default)]
pub(super) struct Clearance<'a> {
    pub delay: Option<Span>,
    pub identity: Option<&'a Identity>,
    solution: Option<IdempotencyKey>,
    invite: Option<InviteId>,
}

impl Clearance<'_> {
    /// The events that use up the solution and the invite. A solution is remembered as a brief key,
    /// which is for longer than any challenge lasts.
    pub fn spend(
        &self,
        outcome: Outcome,
        place: Option<Number>,
    ) -> impl Iterator<Item = Event> + use<> {
        let solution = self.solution.map(|key| Event::KeyUsed { key, outcome });
        solution.into_iter().chain(self.invite.map(|invite| Event::InviteUsed { invite, place }))
    }
}

impl Sale {
    pub(super) fn vet<'a>(&self, papers: Option<&'a Papers>) -> Result<Clearance<'a>, Refusal> {
        let identity = papers.and_then(|papers| papers.identity.as_ref());
        if self.settings.identity.is_asked()
            && identity.is_none_or(|identity| identity.people.is_empty())
        {
            return Err(Refusal::invalid("identity", "the sale asks for one"));
        }
        let (filled_in, hasty_before) =
            papers.map_or((None, 0), |papers| (papers.filled_in, papers.hasty_before));
        Ok(Clearance {
            delay: Some(self.settings.bots.delay(filled_in, hasty_before))
                .filter(|&delay| delay > Span::ZERO),
            identity,
            solution: self.fresh_solution(papers.and_then(|papers| papers.solution))?,
            invite: self.usable_invite(papers.map_or(&[], |papers| &papers.invites))?,
        })
    }

    fn fresh_solution(
        &self,
        solution: Option<[u8; 16]>,
    ) -> Result<Option<IdempotencyKey>, Refusal> {
        let barred = |cause| Err(Refusal::Barred { field: "challenge", cause });
        match (self.settings.bots.asks(), solution.map(IdempotencyKey::brief)) {
            (None | Some(Challenge::Form), _) => Ok(None),
            (_, None) => barred("is required; the sale's /challenge route gives one to solve"),
            (_, Some(key)) if self.keys.find(&key).is_some() => {
                barred("has been used; solve another")
            }
            (_, key) => Ok(key),
        }
    }

    fn usable_invite(&self, shown: &[InviteId]) -> Result<Option<InviteId>, Refusal> {
        if !self.settings.invite_only {
            return Ok(None);
        }
        let mut cause =
            "the sale is by invitation, and neither this code nor this person is on its list";
        for &id in shown.iter().filter(|&&id| self.invites.get(id).is_some()) {
            if self.invites.has_uses_left(id) {
                return Ok(Some(id));
            }
            cause = "has no uses left";
        }
        Err(Refusal::Barred { field: "invite", cause })
    }

    /// Counts those that are new or changed.
    pub(crate) fn set_invites(&self, invites: &[Invite]) -> Decision {
        let known = |invite: &Invite| self.invites.get(invite.id).map(|(known, _)| known);
        if self.invites.len() + invites.iter().filter(|new| known(new).is_none()).count()
            > MAX_INVITES
        {
            return Err(Refusal::limit("the number of invites", MAX_INVITES as u64));
        }
        let invites: Vec<Invite> =
            invites.iter().filter(|&new| known(new) != Some(*new)).copied().collect();
        let count = u32::try_from(invites.len()).expect("invites are limited");
        Ok((
            Outcome::Counted(count),
            Vec::from_iter((count > 0).then_some(Event::InvitesSet { invites })),
        ))
    }

    pub(crate) fn on_invite_used(&mut self, invite: InviteId, place: Option<Number>) {
        self.invites.count(invite, true);
        if let Some(place) = place {
            self.line.update(place, |place| place.extras_mut().invite = Some(invite));
        }
    }

    pub(crate) fn on_delayed(&mut self, time: SaleTime, number: Number, delay: Span) {
        self.line.update(number, |place| {
            place.extras_mut().delay = Some(match place.state {
                PlaceState::Lobby { .. } => Delay::FromOpening(delay),
                _ => Delay::Until(time + delay),
            });
        });
    }

    pub(crate) fn on_delays_served(&mut self, places: &Numbers) {
        for number in places.iter() {
            self.line.update(Number(number), |place| {
                place.extras_mut().delay = None;
                place.extras.take_if(|extras| **extras == Default::default());
            });
        }
    }
}
