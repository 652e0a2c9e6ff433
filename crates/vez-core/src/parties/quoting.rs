//! The wait that a party is told.

use vez_journal::{EntryNumber, Event, Moment, Span, Wants};

use super::Forecast;
use crate::command::Decision;
use crate::limits::{MAX_PARTIES, MAX_USE_TIME};
use crate::waitlist::{EntryState, changed};
use crate::{Refusal, Sale, Standing};

impl Sale {
    /// For a new entry in any sale. Only a party gets a quote.
    pub(crate) fn first_quote(
        &self,
        now: Moment,
        entry: EntryNumber,
        wants: &Wants,
        standing: Standing,
    ) -> Result<Option<Event>, Refusal> {
        if !self.settings.is_hosted() {
            return Ok(None);
        }
        self.require_room_for_party()?;
        Ok(self.new_quote(now, entry, wants, standing))
    }

    pub(super) fn require_room_for_party(&self) -> Result<(), Refusal> {
        let is_full = self.waitlist.index().open.count_ahead(None) >= MAX_PARTIES;
        if is_full { Err(Refusal::limit("the number of parties", MAX_PARTIES)) } else { Ok(()) }
    }

    pub(super) fn new_quote(
        &self,
        now: Moment,
        entry: EntryNumber,
        wants: &Wants,
        standing: Standing,
    ) -> Option<Event> {
        let &(_, wait) = self.forecast_with(now, Some((entry, wants, standing))).get(&entry)?;
        Some(Event::PartyQuoted { entry, call_at: now + wait, by_host: false })
    }

    pub(crate) fn quote_by_host(&self, now: Moment, entry: EntryNumber, wait: Span) -> Decision {
        self.unseated_party(entry)?;
        changed(
            entry,
            [Event::PartyQuoted { entry, call_at: now + wait.min(MAX_USE_TIME), by_host: true }],
        )
    }

    /// The wait of a couple that came now, or without seats, the wait for one unit of the only item.
    pub fn usual_quote(&self, now: Moment) -> Option<Span> {
        self.quote_for(now, if self.settings.has_seats() { 2 } else { 1 }, None)
    }

    /// The wait of a party that came now. `None` if the sale could not serve it, or is not serving.
    pub(super) fn quote_for(&self, now: Moment, size: u32, item: Option<&str>) -> Option<Span> {
        let ((wants, _), number) =
            (self.party_wants(size, item).ok()?, self.waitlist.next_number());
        let party = (number, &wants, Standing::new(0, self.line.next_rank()));
        self.schedule
            .is_serving()
            .then(|| Some(self.forecast_with(now, Some(party)).get(&number)?.1))?
    }

    /// A waiting party's position and wait. The host's quote stands until its time has passed.
    pub(crate) fn party_outlook(
        &self,
        now: Moment,
        number: EntryNumber,
        forecast: &Forecast,
    ) -> (Option<u32>, Option<Span>) {
        let entry = &self.waitlist[number];
        let at_least = match &entry.state {
            EntryState::Offered(offer) => {
                return (
                    Some(1),
                    Some((offer.since + self.settings.waitlist.call_delay).since(self.time(now))),
                );
            }
            EntryState::Delayed { until } => until.since(self.time(now)),
            _ => Span::ZERO,
        };
        let (position, wait) = forecast.get(&number).copied().unzip();
        let by_host =
            entry.visit().quoted_for.filter(|&at| entry.visit().quoted_by_host && now < at);
        let wait = by_host.map(|at| at.since(now)).or(wait.filter(|_| self.schedule.is_serving()));
        (position, wait.map(|wait| wait.max(at_least)))
    }
}
