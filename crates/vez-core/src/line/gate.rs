//! Who may pass the gate into the shop, and for how long.

use vez_journal::{
    Ending, EntryEnding, EntryNumber, Event, HoldNumber, Moment, Number, Outcome, Span,
};

use super::place::PlaceState;
use crate::Refusal;
use crate::Sale;
use crate::command::Decision;
use crate::limits::AFTER_PURCHASE;
use crate::waitlist::EntryState;

/// A turn is renewed only after 1/20 of it has passed, so that few requests cause a write.
const RENEW_AFTER: u64 = 20;

/// What the gate knows about a visitor that it lets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GateAccess {
    /// The open hold, or the one just bought.
    pub hold: Option<HoldNumber>,
    /// Whether a [`Command::Renew`](crate::Command::Renew) would extend the turn.
    pub renews: bool,
}

impl Sale {
    /// The gate is open during a turn or a checkout, and for a short time after a purchase.
    pub fn entrance_of_place(&self, now: Moment, number: Number) -> Option<GateAccess> {
        let (place, time) = (self.line.get(number)?, self.time(now));
        let hold = match &place.state {
            PlaceState::Choosing(turn) if time < turn.until && !self.line_has_ended() => None,
            PlaceState::Checkout => place.hold(),
            PlaceState::Ended { ending: Ending::Bought, at } if time < *at + AFTER_PURCHASE => {
                place.hold()
            }
            _ => return None,
        };
        Some(GateAccess { hold, renews: self.renewal(now, number).is_some() })
    }

    pub fn entrance_of_entry(&self, now: Moment, number: EntryNumber) -> Option<GateAccess> {
        let entry = self.waitlist.get(number)?;
        let passes = match entry.state {
            EntryState::Ended { ending: EntryEnding::Bought, at } => {
                self.time(now) < at + AFTER_PURCHASE
            }
            ref state => *state == EntryState::Checkout,
        };
        passes.then_some(GateAccess { hold: entry.hold(), renews: false })
    }

    pub(crate) fn renewal(&self, now: Moment, place: Number) -> Option<Event> {
        let line = &self.settings.line;
        let (turn, until) = (self.line.get(place)?.turn()?, now + line.choose_time);
        let gain = until.since(self.moment(turn.until));
        let is_due = line.renew
            && self.stock.is_plain_room()
            && gain > Span(line.choose_time.0 / RENEW_AFTER);
        is_due.then_some(Event::TurnRenewed { place, until })
    }

    pub(crate) fn revoke(&self, number: Number) -> Decision {
        if !(Number(1)..self.line.next_number()).contains(&number) {
            return Err(Refusal::NotFound("place"));
        }
        Ok((Outcome::Place(number), self.end_place(number, Ending::Revoked)))
    }
}
