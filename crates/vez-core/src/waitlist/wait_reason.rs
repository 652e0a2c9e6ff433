//! Why an entry has no offer, for the operator.

use super::{Entry, EntryState, Obstacle};
use crate::stock::Taker;
use crate::{Sale, Shortage};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WaitReason {
    Unconfirmed,
    /// The raffle has not been drawn.
    Draw,
    /// The form was sent too fast for a person.
    Delayed,
    Unreachable,
    AtLimit,
    /// Units are reserved, and the offer waits for `offer_rate` or a pause.
    Sending,
    /// It let an offer of these same units pass.
    Missed,
    /// None of its items has a free unit. This is the cause for the first.
    NoUnits(Shortage),
    /// Units are free or saved for it, but not enough.
    TooFewUnits,
    /// The sale is paused or not open, or its waitlist is turned off.
    NotServing,
    /// The free units go to places or entries that are ahead.
    OthersFirst,
}

impl Sale {
    /// For an entry that is waiting.
    pub(super) fn wait_reason(&self, entry: &Entry) -> WaitReason {
        let (wants, supply) = (&entry.party.wants, self.supply());
        let free = |item: &_| supply.free(*item);
        let fits = match &wants.mix {
            Some(mix) => supply.shortage(Taker::First, mix).is_none(),
            None => entry.open_wants().any(|item| free(&item) >= entry.party.min_quantity),
        };
        let full = wants.items.iter().map(|&item| self.full_limit(item));
        let none_left = match wants.mix {
            Some(_) => full.flatten().next(),
            None => full.reduce(|first, other| other.and(first)).flatten(),
        };
        match entry.state {
            EntryState::Unconfirmed { .. } => WaitReason::Unconfirmed,
            _ if self.awaits_raffle() => WaitReason::Draw,
            EntryState::Delayed { .. } => WaitReason::Delayed,
            EntryState::PassedOver(Obstacle::Unreachable) => WaitReason::Unreachable,
            EntryState::PassedOver(Obstacle::AtLimit) => WaitReason::AtLimit,
            EntryState::Offered(_) => WaitReason::Sending,
            EntryState::Saving { .. } => WaitReason::TooFewUnits,
            _ if wants.size.is_some() && self.schedule.is_serving() => {
                WaitReason::NoUnits(Shortage::Stock)
            }
            _ if let Some(shortage) = none_left => WaitReason::NoUnits(shortage),
            _ if entry.open_wants().all(|item| free(&item) == 0) => WaitReason::Missed,
            _ if !fits => WaitReason::TooFewUnits,
            _ if !self.schedule.is_serving() || !self.has_waitlist() => WaitReason::NotServing,
            _ => WaitReason::OthersFirst,
        }
    }
}
