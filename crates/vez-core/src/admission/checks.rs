//! Checks the credentials of a join, or of an entry in a sale that has no line.

use vez_journal::{
    Challenge, Event, IdempotencyKey, Identity, Invite, InviteId, Number, Outcome, Span,
};

use super::credentials::JoinCredentials;
use crate::Refusal;
use crate::Sale;
use crate::admission::bots::join_delay;
use crate::command::Decision;
use crate::limits::MAX_INVITES;

/// The result of accepting a visitor's credentials.
#[derive(Default)]
pub(crate) struct AcceptedJoin<'a> {
    pub delay: Option<Span>,
    pub identity: Option<&'a Identity>,
    solution: Option<IdempotencyKey>,
    invite: Option<InviteId>,
}

impl AcceptedJoin<'_> {
    /// The events that use up the solution and the invite. The solution is stored as a brief key,
    /// which is kept for longer than any challenge is valid.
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
    pub(crate) fn check_credentials<'a>(
        &self,
        credentials: Option<&'a JoinCredentials>,
    ) -> Result<AcceptedJoin<'a>, Refusal> {
        let identity = credentials.and_then(|credentials| credentials.identity.as_ref());
        if self.settings.identity.is_asked()
            && identity.is_none_or(|identity| identity.people.is_empty())
        {
            return Err(Refusal::invalid("identity", "the sale asks for one"));
        }
        let (challenge_age, earlier_fast_joins) = credentials.map_or((None, 0), |credentials| {
            (credentials.challenge_age, credentials.earlier_fast_joins)
        });
        Ok(AcceptedJoin {
            delay: Some(join_delay(&self.settings.bots, challenge_age, earlier_fast_joins))
                .filter(|&delay| delay > Span::ZERO),
            identity,
            solution: self
                .fresh_solution(credentials.and_then(|credentials| credentials.solution))?,
            invite: self
                .usable_invite(credentials.map_or(&[], |credentials| &credentials.invites))?,
        })
    }

    fn fresh_solution(
        &self,
        solution: Option<[u8; 16]>,
    ) -> Result<Option<IdempotencyKey>, Refusal> {
        let barred = |cause| Err(Refusal::NotAdmitted { field: "challenge", cause });
        match (self.settings.bots.asks(), solution.map(IdempotencyKey::brief)) {
            (None | Some(Challenge::Form), _) => Ok(None),
            (_, None) => barred("is required; the sale's /challenge route gives one to solve"),
            (_, Some(key)) if self.keys.find(&key).is_some() => {
                barred("has been used; solve another")
            }
            (_, key) => Ok(key),
        }
    }

    fn usable_invite(&self, given: &[InviteId]) -> Result<Option<InviteId>, Refusal> {
        if !self.settings.invite_only {
            return Ok(None);
        }
        let mut cause =
            "the sale is by invitation, and neither this code nor this person is on its list";
        for record in given.iter().filter_map(|&id| self.invites.get(id)) {
            if record.has_uses_left() && record.has_changes_left() {
                return Ok(Some(record.invite.id));
            }
            cause = "has no uses left";
        }
        Err(Refusal::NotAdmitted { field: "invite", cause })
    }

    pub fn has_invite(&self, id: InviteId) -> bool {
        self.invites.get(id).is_some()
    }

    pub fn invite(&self, id: vez_journal::InviteId) -> Option<crate::InviteView> {
        self.invites.view(id)
    }

    pub fn invites_after(&self, number: u32) -> impl Iterator<Item = crate::InviteView> {
        self.invites.views_after(number)
    }

    pub fn require_room_for_invites(&self, count: usize) -> Result<(), Refusal> {
        if self.invites.len() + count > MAX_INVITES {
            return Err(Refusal::limit("the number of invites", MAX_INVITES as u64));
        }
        Ok(())
    }

    /// The outcome counts the invites that are new or changed.
    pub(crate) fn set_invites(&self, invites: &[Invite]) -> Decision {
        let known = |invite: &Invite| self.invites.get(invite.id).map(|known| known.invite);
        self.require_room_for_invites(invites.iter().filter(|new| known(new).is_none()).count())?;
        let invites: Vec<Invite> =
            invites.iter().filter(|&new| known(new) != Some(*new)).copied().collect();
        let count = u32::try_from(invites.len()).expect("invites are limited");
        Ok((
            Outcome::Counted(count),
            Vec::from_iter((count > 0).then_some(Event::InvitesSet { invites })),
        ))
    }
}
