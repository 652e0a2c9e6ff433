//! All that the host's screen shows.

use std::cell::LazyCell;
use std::cmp::Reverse;

use vez_journal::{ItemIndex, Moment, Shared, Span};

use super::next_opening;
use crate::{EntryView, Label, Refusal, Sale, SaleView, Units};

/// The host's list has this many of the parties that have ended.
const RECENT: usize = 30;

#[derive(Clone, Debug)]
pub struct ReusableItem {
    pub label: Shared<Label>,
    pub seats: Option<u32>,
    pub units: Units,
    /// The median time for which a party keeps it.
    pub usual: Span,
    /// The wait of a party that came now and filled one unit.
    pub quote: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct HostList {
    pub sale: SaleView,
    pub now: Moment,
    /// Only outside the opening hours.
    pub next_opening: Option<Moment>,
    /// When the running service ends.
    pub clears_at: Option<Moment>,
    pub items: Vec<ReusableItem>,
    /// In the order of service.
    pub live: Vec<EntryView>,
    /// The last that ended in this service, newest first.
    pub recent: Vec<EntryView>,
}

impl Sale {
    pub fn host_list(&self, now: Moment) -> Result<HostList, Refusal> {
        self.require_hosted()?;
        let forecast = LazyCell::new(|| self.forecast(now));
        let view = |number| self.entry_with(now, number, &forecast);
        let of_service = self
            .services
            .first_party()
            .into_iter()
            .flat_map(|first| self.waitlist.records().iter_from(first.0));
        let mut ended = Vec::from_iter(
            of_service
                .filter_map(|(number, entry)| Some(Reverse((entry.visit().ended_at?, number)))),
        );
        ended.sort_unstable();
        let item = |(index, &item): (usize, &ItemIndex)| {
            let (label, seats) = (self.stock.label(item).clone(), self.settings.items[index].seats);
            ReusableItem {
                usual: Span(self.durations_of(now, item).usual().round() as u64),
                quote: self.quote_for(now, seats.unwrap_or(1), Some(&label.id)),
                units: *self.stock.units(item),
                label,
                seats,
            }
        };
        Ok(HostList {
            sale: self.overview(),
            now,
            next_opening: next_opening(&self.settings, now),
            clears_at: self.services.ends_at(),
            items: self.stock.listed().iter().enumerate().map(item).collect(),
            live: self.live_parties().filter_map(|(number, _)| view(number)).collect(),
            recent: ended
                .into_iter()
                .take(RECENT)
                .filter_map(|Reverse((_, number))| view(number))
                .collect(),
        })
    }
}
