//! Undoing the host's last step with a party.

use vez_journal::{EntryEnding, EntryNumber, Event, Moment};

use crate::HostStep;
use crate::command::Decision;
use crate::waitlist::{EntryState, Stage, changed};
use crate::{EntryStatus, Refusal, Sale};

impl Sale {
    pub(crate) fn undo(&self, now: Moment, number: EntryNumber, step: HostStep) -> Decision {
        self.require_hosted()?;
        self.schedule.require_open()?;
        let entry = self.waitlist.known(number)?;
        if self.services.first_party().is_none_or(|first| number < first) {
            return Err(Refusal::NotYourTurn("the party's service has ended"));
        }
        let ending =
            if let EntryState::Ended { ending, .. } = entry.state { Some(ending) } else { None };
        let events = match (step, entry.status(), ending) {
            (HostStep::Add, EntryStatus::Waiting | EntryStatus::Offered, _) => {
                vec![Event::entry_ended(number, EntryEnding::Removed)]
            }
            (HostStep::Call, EntryStatus::Offered, _) if entry.visit().was_assigned => {
                Vec::from_iter(self.withdrawal(number))
            }
            // It is the party's turn, so it keeps its table, and only its time stops.
            (HostStep::Call, EntryStatus::Offered, _) => {
                match entry.offer().map(|offer| offer.stage) {
                    Some(Stage::Running { .. }) => self.sending(now, number),
                    _ => Vec::new(),
                }
            }
            (HostStep::Seat, EntryStatus::Seated, _)
            | (HostStep::NoShow, _, Some(EntryEnding::NoShow))
            | (HostStep::Leave, _, Some(EntryEnding::Left)) => self.wait_again(number)?,
            (HostStep::Free, _, Some(EntryEnding::Served)) => self.seat_again(number)?,
            _ => return Err(Refusal::NotYourTurn("that was not the party's last step")),
        };
        changed(number, events)
    }

    /// The units whose parties have not been called yet are given out anew, so the party gets back
    /// what it would have had.
    fn wait_again(&self, number: EntryNumber) -> Result<Vec<Event>, Refusal> {
        self.require_room_for(number)?;
        let uncalled =
            self.live_parties().filter(|(_, entry)| entry.status() == EntryStatus::Waiting);
        let withdrawn = uncalled.filter_map(|(other, _)| self.withdrawal(other));
        Ok(withdrawn.chain([Event::PartyRestored { entry: number, seated: false }]).collect())
    }

    fn seat_again(&self, number: EntryNumber) -> Result<Vec<Event>, Refusal> {
        self.require_room_for(number)?;
        self.schedule.require_reconciled()?;
        let mut events = Vec::new();
        for (&item, &quantity) in
            self.waitlist[number].visit().seating.iter().flat_map(|(_, items)| items)
        {
            let displaced =
                self.to_displace(number, item, quantity).ok_or_else(|| self.all_in_use(item))?;
            events.extend(displaced.into_iter().filter_map(|other| self.withdrawal(other)));
        }
        events.push(Event::PartyRestored { entry: number, seated: true });
        Ok(events)
    }

    fn require_room_for(&self, number: EntryNumber) -> Result<(), Refusal> {
        if self.waitlist[number].is_live() { Ok(()) } else { self.require_room_for_party() }
    }
}
