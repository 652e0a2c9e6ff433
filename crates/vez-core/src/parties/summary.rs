//! One day's parties, in figures.

use jiff::civil::Date;
use vez_journal::{EntryEnding, Moment, Span};

use super::hours::date_of;
use crate::waitlist::{Entry, EntryState};
use crate::{Refusal, Sale};

#[derive(Clone, Debug, Default)]
pub struct DaySummary {
    pub date: Date,
    /// The days that have parties, newest first.
    pub dates: Vec<Date>,
    /// Without those that were removed.
    pub parties: u32,
    pub seated: u32,
    /// The sizes of the seated parties, added up.
    pub guests: u32,
    pub walk_aways: u32,
    pub no_shows: u32,
    /// Still waiting, or waiting when the service ended.
    pub unserved: u32,
    /// Of the parties that were called and had to wait. A party that ran late chose its own wait,
    /// and is left out.
    pub waits: Vec<Wait>,
}

#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub joined_at: Moment,
    pub size: u32,
    pub quoted: Span,
    /// Until the party was called.
    pub waited: Span,
}

impl Wait {
    pub fn error(self) -> Span {
        Span(self.quoted.0.abs_diff(self.waited.0))
    }
}

impl DaySummary {
    pub fn median(&self, figure: impl Fn(Wait) -> Span) -> Option<Span> {
        let mut spans = Vec::from_iter(self.waits.iter().copied().map(figure));
        spans.sort_unstable();
        spans.get(spans.len() / 2).copied()
    }

    fn count(&mut self, entry: &Entry, call_delay: Span) {
        let visit = entry.visit();
        match entry.state {
            EntryState::Ended { ending: EntryEnding::Removed, .. } => return,
            EntryState::Ended { ending: EntryEnding::Left, .. } => self.walk_aways += 1,
            EntryState::Ended { ending: EntryEnding::NoShow, .. } => self.no_shows += 1,
            _ if visit.seating.is_some() => {
                (self.seated, self.guests) = (self.seated + 1, self.guests + entry.size())
            }
            _ => self.unserved += 1,
        }
        self.parties += 1;
        let wait = visit.quoted_for.zip(visit.called_at).map(|(quoted_for, called_at)| Wait {
            joined_at: entry.joined_at,
            size: entry.size(),
            quoted: quoted_for.since(entry.joined_at),
            waited: called_at.since(entry.joined_at),
        });
        self.waits.extend(wait.filter(|wait| {
            visit.lates == 0 && wait.quoted.max(wait.waited) > call_delay + Span::seconds(1)
        }));
    }
}

impl Sale {
    /// A service belongs to the day on which its first party came. Without a `date`, the latest day.
    pub fn day_summary(&self, now: Moment, date: Option<Date>) -> Result<DaySummary, Refusal> {
        self.require_hosted()?;
        let (zone, starts) = (self.settings.zone(), self.services.starts());
        let day_of = |at| date_of(&zone, at).unwrap_or_default();
        let mut dates = Vec::from_iter(starts.iter().rev().map(|&(at, _)| day_of(at)));
        dates.dedup();
        let date = date.or(dates.first().copied()).unwrap_or(day_of(now));
        let first_on = |is_day: &dyn Fn(Date) -> bool| {
            starts
                .iter()
                .find(|&&(at, _)| is_day(day_of(at)))
                .map_or(self.waitlist.next_number(), |&(_, first)| first)
        };
        let (first, end) = (first_on(&|day| day >= date), first_on(&|day| day > date));
        let mut summary = DaySummary { date, dates, ..DaySummary::default() };
        for (_, entry) in
            self.waitlist.records().iter_from(first.0).take_while(|&(number, _)| number < end)
        {
            summary.count(entry, self.settings.waitlist.call_delay);
        }
        Ok(summary)
    }
}
