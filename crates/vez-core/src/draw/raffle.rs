//! A raffle: a waitlist that makes no offer until its entries are drawn.

use vez_journal::{Draw, EntryNumber, Event, Moment, Number, Phase, Settings};

use crate::waitlist::{Entry, EntryState};
use crate::{Refusal, Sale};

impl Sale {
    pub(crate) fn is_raffle(&self) -> bool {
        self.settings.waitlist.draw_at.is_some()
    }

    pub(crate) fn awaits_raffle(&self) -> bool {
        self.is_raffle() && self.draws.raffle.is_none()
    }

    /// A recovered sale may have lost entries, so its draw waits for the operator.
    pub(crate) fn raffle_due_at(&self) -> Option<Moment> {
        let can_draw = self.awaits_raffle()
            && self.schedule.phase == Phase::Open
            && !self.schedule.unreconciled;
        self.settings.waitlist.draw_at.filter(|_| can_draw)
    }

    pub(crate) fn draw_entries(&self) -> Event {
        let last = Number(self.waitlist.next_number().0 - 1);
        Event::EntriesDrawn { draw: Draw { seed: self.draws.next_seed(), first: Number(1), last } }
    }

    /// The result is told once the offers are made, and not in quiet hours.
    pub(crate) fn next_announcement(&self) -> Option<Moment> {
        self.draws.raffle.filter(|&(told, last)| told < last && self.schedule.is_serving())?;
        let now = self.schedule.last_event_at;
        Some(self.quiet_until(now).unwrap_or(now))
    }

    pub(crate) fn announce_draw(&self, most: usize) -> Event {
        let (told, last) = self.draws.raffle.expect("the raffle is drawn");
        let page = Vec::from_iter(
            self.waitlist
                .records()
                .iter_from(told + 1)
                .take_while(|(number, _)| number.0 <= last)
                .take(most),
        );
        let has_lost = |entry: &Entry| {
            entry.is_live()
                && !entry.is_unconfirmed()
                && entry.history.offers == 0
                && entry.state != EntryState::Checkout
        };
        Event::DrawAnnounced {
            entries: page
                .iter()
                .filter(|(_, entry)| has_lost(entry))
                .map(|(number, _)| number.0)
                .collect(),
            through: page.last().map_or(EntryNumber(last), |&(number, _)| number),
        }
    }

    /// Another live entry that this entry's person has confirmed. A contact that was only typed
    /// beside a different one says nothing, since it may be a stranger's.
    pub(crate) fn other_entry_in_raffle(&self, number: EntryNumber) -> Option<EntryNumber> {
        let typed = self.waitlist[number].party.claims.as_ref().filter(|_| self.is_raffle())?;
        let (own, proved) = (typed.by_mailbox(), typed.proved_contact());
        let is_same_person = |entry: &Entry| {
            entry.party.claims.as_ref().map(|other| other.by_mailbox()).is_some_and(|other| {
                (other.email, other.phone) == (own.email, own.phone)
                    || own.proved_contact().is_some_and(|id| other.proved_contact() == Some(id))
            })
        };
        let typed = own
            .contacts()
            .flat_map(|id| self.waitlist.claiming(id))
            .filter(|(_, entry)| is_same_person(entry));
        let from_shop = proved.and_then(|id| self.waitlist.live_of(id));
        let counts = |&other: &EntryNumber| {
            other != number
                && self.waitlist[other].is_live()
                && !self.waitlist[other].is_unconfirmed()
        };
        typed.map(|(other, _)| other).chain(from_shop).find(counts)
    }

    /// The operator can move a draw that is to come. They cannot repeat one that had entries, call one off that
    /// people have entered, or add one to a sale that has served people in order.
    pub(crate) fn require_draw_stays(&self, new: &Settings) -> Result<(), Refusal> {
        let counts = &self.figures.counts;
        let has_had_effect =
            self.draws.raffle.is_some_and(|(_, last)| last > 0 || counts.offers > 0);
        let cause = match (self.settings.waitlist.draw_at, new.waitlist.draw_at) {
            (old, Some(new)) if old != Some(new) && has_had_effect => {
                "cannot change, since the draw has been made"
            }
            (Some(_), None)
                if self.awaits_raffle() && self.waitlist.index().open.first().is_some() =>
            {
                "cannot be removed, since people have entered the draw"
            }
            (None, Some(_)) if counts.joins + counts.offers > 0 => {
                "cannot be added to a sale that has had places or offers"
            }
            _ => return Ok(()),
        };
        Err(Refusal::invalid("waitlist.draw_at", cause))
    }
}
