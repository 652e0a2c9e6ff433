//! What the passing of time gives a sale to do.
//!
//! Each chore says when it is next due, and what happens then. The timer and the step both ask
//! the first question, so they cannot disagree.

use crate::keys::Uses;
use crate::limits::{
    KEEP_BRIEF_KEYS, KEEP_ENDED_ENTRIES, KEEP_ENDED_HOLDS, KEEP_ENDED_PLACES, KEEP_ENDED_VISITS,
    KEEP_KEYS,
};
use crate::time::SaleTime;
use crate::timers::Timers;
use crate::{Ending, EntryNumber, Event, HoldNumber, Moment, Numbers, Phase, Sale, Span};

/// Old records leave memory this much late, so that they go in batches.
const FORGET_EVERY: Span = Span::minutes(1);

#[derive(Clone, Copy, Debug)]
enum Chore {
    ChangePhase,
    LapseHold,
    EndTurns,
    CloseLine,
    CloseWaitlist,
    RunOutEntry,
    ExpireSilent,
    NoteAway,
    ServeDelays,
    EndYield,
    Allot,
    MoveLine,
    SendOffer,
    Remind,
    FailStaleNotice,
    ForgetEntries,
    ForgetNotices,
    ForgetPlaces,
    ForgetHolds,
    ForgetKeys,
    ForgetBriefKeys,
}

/// When several are due, the earliest here goes first: units are handed out only once it is known which
/// are free and who is still there.
const CHORES: [Chore; 21] = [
    Chore::ChangePhase,
    Chore::LapseHold,
    Chore::EndTurns,
    Chore::CloseLine,
    Chore::CloseWaitlist,
    Chore::RunOutEntry,
    Chore::ExpireSilent,
    Chore::NoteAway,
    Chore::ServeDelays,
    Chore::EndYield,
    Chore::Allot,
    Chore::MoveLine,
    Chore::SendOffer,
    Chore::Remind,
    Chore::FailStaleNotice,
    Chore::ForgetEntries,
    Chore::ForgetNotices,
    Chore::ForgetPlaces,
    Chore::ForgetHolds,
    Chore::ForgetKeys,
    Chore::ForgetBriefKeys,
];

impl Sale {
    /// When a [`Step`](crate::Step) will next have something to do unasked. It may be in the past.
    pub fn next_deadline(&self) -> Option<Moment> {
        let next =
            CHORES.iter().filter_map(|&chore| self.due_at(chore)).chain(self.next_alarm()).min()?;
        // While time stands still, a deadline that is a moment away stays a moment away.
        Some(if self.status.unreconciled {
            next.max(self.status.last_event_at + Span::seconds(1))
        } else {
            next
        })
    }

    /// The events of the first chore that is due, touching about `most` records at most.
    pub(crate) fn due(&self, now: Moment, most: usize) -> Option<Vec<Event>> {
        let chore =
            CHORES.iter().find(|&&chore| self.due_at(chore).is_some_and(|due| due <= now))?;
        Some(self.perform(*chore, now, most))
    }

    fn due_at(&self, chore: Chore) -> Option<Moment> {
        let (line, holds, entries) = (self.line.index(), self.holds.index(), self.waitlist.index());
        let at_once = self.time(self.status.last_event_at);
        let forgotten_at =
            |ended: &Timers, keep: Span| Some(ended.earliest()? + keep + FORGET_EVERY);
        let time: Option<SaleTime> = match chore {
            Chore::ChangePhase => return self.next_phase_change(),
            Chore::LapseHold => holds.deadlines.earliest(),
            Chore::EndTurns => line.turns.earliest(),
            Chore::CloseLine => self.places_to_close().next().map(|_| at_once),
            Chore::CloseWaitlist => self.entries_to_close().next().map(|_| at_once),
            Chore::RunOutEntry => entries.deadlines.earliest(),
            Chore::Allot => self.next_allotment().map(|_| at_once),
            Chore::SendOffer => return self.next_sending(),
            Chore::Remind => entries.reminders.earliest(),
            Chore::FailStaleNotice => self.next_stale_notice().map(|(time, _)| time),
            Chore::ForgetEntries => forgotten_at(&entries.ended, KEEP_ENDED_ENTRIES),
            Chore::ForgetNotices => {
                self.notices_to_forget().next().map(|(time, _)| time + FORGET_EVERY)
            }
            Chore::ExpireSilent => self.next_silent_expiry(),
            Chore::ServeDelays => line.delays.earliest(),
            Chore::NoteAway => self.next_away(),
            Chore::EndYield => self.yield_to_end().map(|_| at_once),
            Chore::MoveLine => self.next_move().map(|(time, _)| time),
            Chore::ForgetPlaces => forgotten_at(&line.ended, self.keeps_ended_places()),
            Chore::ForgetHolds => forgotten_at(&holds.ended, KEEP_ENDED_HOLDS),
            Chore::ForgetKeys => {
                return Some(self.keys.lasting.times().next()? + KEEP_KEYS + FORGET_EVERY);
            }
            Chore::ForgetBriefKeys => {
                return Some(self.keys.brief.times().next()? + KEEP_BRIEF_KEYS + FORGET_EVERY);
            }
        };
        time.map(|time| self.moment(time))
    }

    /// Once it has closed, no more come, and those who return should read that it closed.
    fn keeps_ended_places(&self) -> Span {
        let is_endless = self.stock.is_plain_room() && self.status.phase != Phase::Closed;
        if is_endless { KEEP_ENDED_VISITS } else { KEEP_ENDED_PLACES }
    }

    fn perform(&self, chore: Chore, now: Moment, most: usize) -> Vec<Event> {
        const DUE: &str = "a chore that is due has something to do";
        let (line, holds, time) = (self.line.index(), self.holds.index(), self.time(now));
        let entries = self.waitlist.index();
        let earliest = |timers: &Timers| EntryNumber(timers.all().next().expect(DUE));
        let ended = |places: Numbers, ending: Ending| Event::PlacesEnded { places, ending };
        let old = |keys: &Uses, keep: Span| {
            keys.times().take_while(|&at| at + keep <= now).take(most).map(|_| 1).sum()
        };
        vec![match chore {
            Chore::ChangePhase => Event::PhaseChanged { phase: self.phase_at(now) },
            Chore::LapseHold => {
                return self.lapse(HoldNumber(holds.deadlines.all().next().expect(DUE)));
            }
            Chore::EndTurns => ended(line.turns.up_to(time).take(most).collect(), Ending::TurnOver),
            Chore::CloseLine => ended(self.places_to_close().take(most).collect(), Ending::Closed),
            Chore::CloseWaitlist => return self.close_entries(most),
            Chore::RunOutEntry => return self.run_out(earliest(&entries.deadlines)),
            Chore::Allot => self.allot(now, self.next_allotment().expect(DUE)),
            Chore::SendOffer => return self.send_offer(now),
            Chore::Remind => Event::OfferReminded { entry: earliest(&entries.reminders) },
            Chore::FailStaleNotice => self.next_stale_notice().expect(DUE).1,
            Chore::ForgetEntries => Event::EntriesForgotten {
                entries: entries.ended.up_to(time - KEEP_ENDED_ENTRIES).take(most).collect(),
            },
            Chore::ForgetNotices => {
                let old = self.notices_to_forget().take_while(|&(due, _)| due <= time);
                Event::NoticesForgotten {
                    notices: old.take(most).map(|(_, notice)| notice).collect(),
                }
            }
            Chore::ExpireSilent => {
                ended(self.silent_too_long(time).take(most).collect(), Ending::Silent)
            }
            Chore::NoteAway => {
                Event::WentAway { places: self.newly_away(time).take(most).collect() }
            }
            Chore::ServeDelays => {
                Event::DelaysServed { places: line.delays.up_to(time).take(most).collect() }
            }
            Chore::EndYield => Event::YieldEnded { item: self.yield_to_end().expect(DUE) },
            Chore::MoveLine => self.next_move().expect(DUE).1.event(now, &self.settings.line),
            Chore::ForgetPlaces => Event::PlacesForgotten {
                places: line.ended.up_to(time - self.keeps_ended_places()).take(most).collect(),
            },
            Chore::ForgetHolds => Event::HoldsForgotten {
                holds: holds.ended.up_to(time - KEEP_ENDED_HOLDS).take(most).collect(),
            },
            Chore::ForgetKeys => Event::KeysForgotten { count: old(&self.keys.lasting, KEEP_KEYS) },
            Chore::ForgetBriefKeys => {
                Event::BriefKeysForgotten { count: old(&self.keys.brief, KEEP_BRIEF_KEYS) }
            }
        }]
    }
}
