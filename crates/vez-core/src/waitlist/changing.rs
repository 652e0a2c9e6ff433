//! Changing an entry while it waits, and ending it.

use std::collections::BTreeMap;

use std::collections::BTreeSet;

use vez_journal::{
    Action, EntryEnding, EntryNumber, Event, HoldNumber, Moment, Numbers, Outcome, PersonId, Phase,
    Priority, Reach,
};

use super::entering::require_priority;
use super::entry::{EntryState, EntryStatus, Obstacle};
use crate::command::Decision;
use crate::holds::HoldState;
use crate::limits::MAX_PRIORITY;
use crate::refusal::require_changes_left;
use crate::{Refusal, Sale};

impl Sale {
    /// In a raffle, a second entry of one person ends, and the link of the first is sent again.
    pub(crate) fn confirm_entry(&self, now: Moment, number: EntryNumber) -> Decision {
        let confirmed =
            self.waitlist.known(number)?.is_unconfirmed() && self.schedule.phase != Phase::Closed;
        match confirmed.then(|| self.other_entry_in_raffle(number)) {
            Some(Some(other)) => changed(
                number,
                [Event::entry_ended(number, EntryEnding::Duplicate)]
                    .into_iter()
                    .chain(self.enter_again(now, other).1),
            ),
            Some(None) => changed(number, [Event::EntryConfirmed { entry: number }]),
            None => changed(number, None),
        }
    }

    pub(crate) fn retry_entry(&self, number: EntryNumber) -> Decision {
        let entry = self.waitlist.known(number)?;
        let is_held_back = entry.state == EntryState::PassedOver(Obstacle::Unreachable)
            || (entry.state == EntryState::Waiting && !entry.history.missed.is_empty());
        // Otherwise, declining and trying again would make offers without end.
        if is_held_back {
            require_changes_left(entry.history.offers)?;
        }
        changed(number, is_held_back.then_some(Event::EntryResumed { entry: number }))
    }

    pub(crate) fn retry_entries(&self) -> (Outcome, Vec<Event>) {
        let mut events = self.waitlist.resume_all(Obstacle::Unreachable);
        let outcome = Outcome::counted(events.len());
        events.extend(
            (!events.is_empty())
                .then_some(Event::Noted { action: Action::EntriesRetried, hold: None }),
        );
        (outcome, events)
    }

    pub(crate) fn set_reach(&self, number: EntryNumber, reach: Reach) -> Decision {
        let entry = self.waitlist.live(number)?;
        // Stopping messages is always allowed.
        if reach.without(entry.reach) != Reach::default() {
            require_changes_left(entry.history.changes)?;
        }
        changed(
            number,
            (entry.reach != reach).then_some(Event::ReachChanged { entry: number, reach }),
        )
    }

    pub(crate) fn set_priority(&self, number: EntryNumber, priority: Priority) -> Decision {
        require_priority(priority)?;
        let differs = self.waitlist.live(number)?.priority != priority;
        changed(
            number,
            differs.then_some(Event::PrioritySet { entry: number, priority, for_no_shows: false }),
        )
    }

    pub(crate) fn resend_link(&self, number: EntryNumber) -> Decision {
        self.waitlist.live(number)?;
        changed(number, [Event::LinkResent { entry: number, by_operator: true }])
    }

    /// Sends these people's entries behind everyone else, if they have too many no-shows.
    pub(crate) fn count_no_shows(
        &self,
        now: Moment,
        people: &[PersonId],
        no_shows: &[Moment],
    ) -> Decision {
        let entries =
            self.waitlist.live_entries_of(people).filter(|_| self.too_many_no_shows(now, no_shows));
        let demoted = entries
            .filter(|&entry| self.waitlist[entry].priority != -MAX_PRIORITY)
            .map(|entry| Event::PrioritySet { entry, priority: -MAX_PRIORITY, for_no_shows: true });
        Ok((Outcome::Sale, demoted.collect()))
    }

    /// Ending an entry again changes nothing. A payment that has started continues unless the
    /// person `gives_up`. Otherwise the payment in progress would need a refund.
    pub(crate) fn end_entry(
        &self,
        number: EntryNumber,
        ending: EntryEnding,
        gives_up: bool,
    ) -> Decision {
        let entry = self.waitlist.known(number)?;
        if let EntryState::Seated { .. } = entry.state {
            // Only the host knows when the table is really free.
            return Err(Refusal::NotYourTurn(
                "the party is seated, and ends when the host frees its table",
            ));
        }
        let goes = |&hold: &HoldNumber| {
            entry.state == EntryState::Checkout
                && (gives_up || matches!(self.holds[hold].state, HoldState::Held { .. }))
        };
        let release = entry.hold().filter(goes).map(|hold| Event::HoldReleased { hold });
        changed(
            number,
            release.into_iter().chain(entry.is_live().then(|| Event::entry_ended(number, ending))),
        )
    }

    /// Ends the places and entries of these records, but not others that only share a contact.
    pub(crate) fn remove_people(&self, people: &[PersonId]) -> Decision {
        let mut events = vec![Event::Noted { action: Action::PersonErased, hold: None }];
        events.extend(self.remove_places_of(people));
        let going = BTreeSet::from_iter(people);
        for entry in self.waitlist.live_entries_of(people) {
            let is_own =
                self.waitlist[entry].party.people.first().is_some_and(|own| going.contains(own));
            if is_own && self.waitlist[entry].status() != EntryStatus::Seated {
                events.extend(self.end_entry(entry, EntryEnding::Removed, false)?.1);
            }
        }
        Ok((Outcome::Sale, events))
    }

    /// The entry that is waiting on this open hold, unless it was ended during the payment.
    pub(crate) fn entry_in_checkout(&self, hold: HoldNumber) -> Option<EntryNumber> {
        self.holds[hold].entry().filter(|&entry| {
            self.waitlist.get(entry).is_some_and(|entry| entry.state == EntryState::Checkout)
        })
    }

    /// Resumes the buyer's entries, because a hold that frees units makes room under `per_person`.
    pub(crate) fn resume_buyers_of(&self, hold: HoldNumber) -> Vec<Event> {
        let hold = &self.holds[hold];
        self.resume_at_limit(hold.people().chain(hold.claims()), &Numbers::default())
    }

    /// When these entries' offers end, resumes the same people's other entries at `per_person`.
    pub(crate) fn unblock_entries_of_same_person(&self, entries: &Numbers) -> Vec<Event> {
        let offered = entries
            .iter()
            .map(|entry| &self.waitlist[EntryNumber(entry)])
            .filter(|entry| entry.offer().is_some());
        self.resume_at_limit(offered.flat_map(|entry| entry.party.proved()), entries)
    }

    fn resume_at_limit(&self, people: impl Iterator<Item = PersonId>, but: &Numbers) -> Vec<Event> {
        let entries = people.flat_map(|person| self.waitlist.index().at_limit(person));
        let entries: Numbers =
            entries.map(|entry| entry.0).filter(|&entry| !but.contains(entry)).collect();
        entries.into_iter().map(|entry| Event::EntryResumed { entry: EntryNumber(entry) }).collect()
    }

    /// After the sale closes, lists all live entries except those in checkout, which may finish.
    pub(crate) fn entries_to_close(&self) -> impl Iterator<Item = EntryNumber> {
        let open =
            (self.schedule.phase == Phase::Closed).then(|| self.waitlist.index().open.behind(None));
        open.into_iter().flatten().map(|standing| self.waitlist.at(standing))
    }

    /// Ends the first `most` entries that are live and not in checkout.
    pub(crate) fn close_entries(&self, most: usize) -> Vec<Event> {
        let mut by_ending: BTreeMap<EntryEnding, Vec<u32>> = BTreeMap::new();
        for standing in self.waitlist.index().open.behind(None).take(most) {
            let entry = self.waitlist.at(standing);
            by_ending.entry(self.waitlist[entry].ending_at_close()).or_default().push(entry.0);
        }
        let ended = |(ending, entries)| Event::EntriesEnded {
            entries: Numbers::from_iter(entries),
            ending,
        };
        by_ending.into_iter().map(ended).collect()
    }
}

pub(crate) fn changed(entry: EntryNumber, events: impl IntoIterator<Item = Event>) -> Decision {
    Ok((Outcome::Entry(entry), events.into_iter().collect()))
}
