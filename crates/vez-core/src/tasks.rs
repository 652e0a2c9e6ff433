//! The scheduled tasks of a sale: the work that becomes due as time passes.
//!
//! `due_at` says when a task is next due, and `perform` returns its events. The timer and the step
//! both use `due_at`, so they cannot disagree.

use vez_journal::{Ending, EntryNumber, Event, HoldNumber, Moment, Numbers, Phase, Span};

use crate::Sale;
use crate::clock::SaleTime;
use crate::collections::Timers;
use crate::idempotency::Uses;
use crate::limits::{
    KEEP_BRIEF_KEYS, KEEP_ENDED_ENTRIES, KEEP_ENDED_HOLDS, KEEP_ENDED_PLACES, KEEP_ENDED_VISITS,
    KEEP_KEYS, KEEP_STAGED_IMPORT,
};

/// Old records are forgotten this much later than they could be, so that it happens in batches.
const FORGET_EVERY: Span = Span::minutes(1);

#[derive(Clone, Copy, Debug)]
enum Task {
    ChangePhase,
    EndService,
    ChangeLots,
    DrawRaffle,
    LapseHold,
    EndTurns,
    CloseLine,
    CloseWaitlist,
    RunOutEntry,
    ExpireSilent,
    NoteAway,
    ServeDelays,
    EndYield,
    AddImportPart,
    Allocate,
    CallPlaces,
    MoveLine,
    SendOffer,
    AnnounceDraw,
    Remind,
    FailStaleNotice,
    DropImport,
    ForgetEntries,
    ForgetNotices,
    ForgetPlaces,
    ForgetHolds,
    ForgetKeys,
    ForgetBriefKeys,
}

/// If several tasks are due, they run in this order. So units are given out only after it is known
/// which units are free and which visitors are still present.
const TASKS: [Task; 28] = [
    Task::ChangePhase,
    Task::EndService,
    Task::ChangeLots,
    Task::DrawRaffle,
    Task::LapseHold,
    Task::EndTurns,
    Task::CloseLine,
    Task::CloseWaitlist,
    Task::RunOutEntry,
    Task::ExpireSilent,
    Task::NoteAway,
    Task::ServeDelays,
    Task::EndYield,
    Task::AddImportPart,
    Task::Allocate,
    Task::CallPlaces,
    Task::MoveLine,
    Task::SendOffer,
    Task::AnnounceDraw,
    Task::Remind,
    Task::FailStaleNotice,
    Task::DropImport,
    Task::ForgetEntries,
    Task::ForgetNotices,
    Task::ForgetPlaces,
    Task::ForgetHolds,
    Task::ForgetKeys,
    Task::ForgetBriefKeys,
];

impl Sale {
    /// When a [`Step`](crate::Step) next has work to do without a command. May be in the past.
    pub fn next_deadline(&self) -> Option<Moment> {
        let next =
            TASKS.iter().filter_map(|&task| self.due_at(task)).chain(self.next_alert_at()).min()?;
        // The clock is stopped, so a near deadline never arrives. Wake at most once a second.
        Some(if self.schedule.unreconciled {
            next.max(self.schedule.last_event_at + Span::seconds(1))
        } else {
            next
        })
    }

    /// Whether a step at `now` may make a draw, which takes long in a large sale.
    pub fn may_draw_at(&self, now: Moment) -> bool {
        [Task::ChangePhase, Task::DrawRaffle]
            .into_iter()
            .any(|task| self.due_at(task).is_some_and(|due| due <= now))
    }

    /// The events of the first task that is due. They touch at most about `most` records.
    pub(crate) fn due(&self, now: Moment, most: usize) -> Option<Vec<Event>> {
        let task = TASKS.iter().find(|&&task| self.due_at(task).is_some_and(|due| due <= now))?;
        Some(self.perform(*task, now, most))
    }

    fn due_at(&self, task: Task) -> Option<Moment> {
        let (line, holds, entries) = (self.line.index(), self.holds.index(), self.waitlist.index());
        let at_once = self.time(self.schedule.last_event_at);
        let forgotten_at =
            |ended: &Timers, keep: Span| Some(ended.earliest()? + keep + FORGET_EVERY);
        let time: Option<SaleTime> = match task {
            Task::ChangePhase => return self.next_phase_change(),
            Task::EndService => return self.services.ends_at(),
            Task::ChangeLots => return self.next_lot_change(),
            Task::DrawRaffle => return self.raffle_due_at(),
            Task::AnnounceDraw => return self.next_announcement(),
            Task::CallPlaces => self.next_call(),
            Task::LapseHold => holds.deadlines.earliest(),
            Task::EndTurns => line.turns.earliest(),
            Task::CloseLine => self.places_to_close().next().map(|_| at_once),
            Task::CloseWaitlist => self.entries_to_close().next().map(|_| at_once),
            Task::RunOutEntry => entries.deadlines.earliest(),
            Task::AddImportPart => self.is_importing().then_some(at_once),
            Task::DropImport => {
                self.waitlist.records().imports.staged_at.map(|at| at + KEEP_STAGED_IMPORT)
            }
            Task::Allocate => self.next_allocation().map(|_| at_once),
            Task::SendOffer => return self.next_sending(),
            Task::Remind => entries.reminders.earliest(),
            Task::FailStaleNotice => self.outbox.next_stale().map(|(time, _)| time),
            Task::ForgetEntries => forgotten_at(&entries.ended, KEEP_ENDED_ENTRIES),
            Task::ForgetNotices => {
                self.outbox.to_forget().next().map(|(time, _)| time + FORGET_EVERY)
            }
            Task::ExpireSilent => self.next_silent_expiry(),
            Task::ServeDelays => line.delays.earliest(),
            Task::NoteAway => self.next_away(),
            Task::EndYield => self.yield_to_end().map(|_| at_once),
            Task::MoveLine => self.next_move().map(|(time, _)| time),
            Task::ForgetPlaces => forgotten_at(&line.ended, self.keeps_ended_places()),
            Task::ForgetHolds => forgotten_at(&holds.ended, KEEP_ENDED_HOLDS),
            Task::ForgetKeys => {
                return Some(self.keys.lasting.times().next()? + KEEP_KEYS + FORGET_EVERY);
            }
            Task::ForgetBriefKeys => {
                return Some(self.keys.brief.times().next()? + KEEP_BRIEF_KEYS + FORGET_EVERY);
            }
        };
        time.map(|time| self.moment(time))
    }

    /// A closed waiting room gets no new places, so it keeps them to tell visitors that it closed.
    fn keeps_ended_places(&self) -> Span {
        let is_endless = self.stock.is_plain_room() && self.schedule.phase != Phase::Closed;
        if is_endless { KEEP_ENDED_VISITS } else { KEEP_ENDED_PLACES }
    }

    fn perform(&self, task: Task, now: Moment, most: usize) -> Vec<Event> {
        const DUE: &str = "a task that is due has something to do";
        let (line, holds, time) = (self.line.index(), self.holds.index(), self.time(now));
        let entries = self.waitlist.index();
        let earliest = |timers: &Timers| EntryNumber(timers.all().next().expect(DUE));
        let ended = |places: Numbers, ending: Ending| Event::PlacesEnded { places, ending };
        let old = |keys: &Uses, keep: Span| {
            keys.times().take_while(|&at| at + keep <= now).take(most).map(|_| 1).sum()
        };
        vec![match task {
            Task::ChangePhase => Event::PhaseChanged { phase: self.phase_at(now) },
            Task::LapseHold => {
                return self.lapse(time, HoldNumber(holds.deadlines.all().next().expect(DUE)));
            }
            Task::EndService => return self.end_service(),
            Task::ChangeLots => return self.lot_changes(now),
            Task::DrawRaffle => self.draw_entries(),
            Task::AnnounceDraw => self.announce_draw(most),
            Task::CallPlaces => self.call_places(),
            Task::EndTurns => return self.end_turns(line.turns.up_to(time).take(most)),
            Task::CloseLine => ended(self.places_to_close().take(most).collect(), Ending::Closed),
            Task::CloseWaitlist => return self.close_entries(most),
            Task::RunOutEntry => return self.run_out(now, earliest(&entries.deadlines)),
            Task::AddImportPart => return self.add_import_part(),
            Task::DropImport => Event::ImportDropped,
            Task::Allocate => self.allocate(now, self.next_allocation().expect(DUE)),
            Task::SendOffer => return self.send_offer(now),
            Task::Remind => Event::OfferReminded { entry: earliest(&entries.reminders) },
            Task::FailStaleNotice => self.outbox.next_stale().expect(DUE).1,
            Task::ForgetEntries => Event::EntriesForgotten {
                entries: entries.ended.up_to(time - KEEP_ENDED_ENTRIES).take(most).collect(),
            },
            Task::ForgetNotices => {
                let old = self.outbox.to_forget().take_while(|&(due, _)| due <= time);
                Event::NoticesForgotten {
                    notices: old.take(most).map(|(_, notice)| notice).collect(),
                }
            }
            Task::ExpireSilent => {
                ended(self.silent_too_long(time).take(most).collect(), Ending::Silent)
            }
            Task::NoteAway => {
                Event::WentAway { places: self.newly_away(time).take(most).collect() }
            }
            Task::ServeDelays => {
                Event::DelaysServed { places: line.delays.up_to(time).take(most).collect() }
            }
            Task::EndYield => Event::YieldEnded { item: self.yield_to_end().expect(DUE) },
            Task::MoveLine => self.next_move().expect(DUE).1.event(now, &self.settings.line),
            Task::ForgetPlaces => Event::PlacesForgotten {
                places: line.ended.up_to(time - self.keeps_ended_places()).take(most).collect(),
            },
            Task::ForgetHolds => Event::HoldsForgotten {
                holds: holds.ended.up_to(time - KEEP_ENDED_HOLDS).take(most).collect(),
            },
            Task::ForgetKeys => Event::KeysForgotten { count: old(&self.keys.lasting, KEEP_KEYS) },
            Task::ForgetBriefKeys => {
                Event::BriefKeysForgotten { count: old(&self.keys.brief, KEEP_BRIEF_KEYS) }
            }
        }]
    }
}
