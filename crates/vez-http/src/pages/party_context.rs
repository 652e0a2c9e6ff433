//! The templates' `party` variable, in a sale with reusable items. `docs/develop/pages.md` lists the names.

use serde::Serialize;
use vez_app::theme::translations::{date_and_time, hour_and_minute};
use vez_core::{PartyStatus, Span, next_opening};

use super::request::PageRequest;
use super::scene::PageState;

#[derive(Default, Serialize)]
pub(super) struct Party {
    has_seats: bool,
    largest: u32,
    /// Empty unless the guest must choose one.
    pub items: Vec<PartyItem>,
    /// Only outside the opening hours.
    opens_at: Option<String>,
    hours: Vec<Day>,
    /// On the form: the wait of a usual party.
    wait: Option<String>,
    pub size: String,
    item: Option<String>,
    is_next: bool,
    clock_runs: bool,
    late_until: Option<String>,
    late_minutes: u64,
    can_be_late: bool,
    ending: Option<&'static str>,
}

#[derive(Serialize)]
pub(super) struct PartyItem {
    pub id: String,
    name: String,
    pub chosen: bool,
}

#[derive(Serialize)]
struct Day {
    day: &'static str,
    times: String,
}

impl Party {
    pub fn of(request: &PageRequest, state: &PageState) -> Option<Self> {
        let settings = Some(&state.sale.settings).filter(|settings| settings.is_hosted())?;
        let (zone, own, language) = (settings.zone(), state.party(), request.language);
        let choices =
            settings.items.iter().filter(|_| !settings.has_seats() && settings.items.len() > 1);
        let days = settings
            .hours
            .iter()
            .flat_map(|hours| hours.days())
            .filter(|(_, ranges)| !ranges.is_empty());
        Some(Self {
            has_seats: settings.has_seats(),
            largest: state.sale.largest_party,
            items: choices
                .map(|item| PartyItem {
                    id: item.id.clone(),
                    name: item.name.clone(),
                    chosen: false,
                })
                .collect(),
            opens_at: next_opening(settings, state.now)
                .map(|at| date_and_time(language, &zone, at)),
            hours: days
                .map(|(day, ranges)| Day {
                    day,
                    times: Vec::from_iter(ranges.iter().map(ToString::to_string)).join(", "),
                })
                .collect(),
            wait: state
                .usual_wait
                .and_then(|wait| request.site.theme.translations.estimate(language, wait)),
            size: own.map(|own| own.size.to_string()).unwrap_or_default(),
            item: own.and_then(|own| Some(own.item.as_ref()?.name.clone())),
            is_next: own.is_some_and(|own| own.status == PartyStatus::Next),
            clock_runs: own.is_some_and(|own| own.called_until.is_some()),
            late_until: own.and_then(|own| own.late_until).map(|at| hour_and_minute(&zone, at)),
            late_minutes: settings.waitlist.late_time.0.div_ceil(Span::minutes(1).0),
            can_be_late: own.is_some_and(|own| own.can_be_late),
            ending: own.and_then(|own| match own.status {
                PartyStatus::Done => Some("done"),
                PartyStatus::NoShow => Some("no_show"),
                PartyStatus::Left | PartyStatus::Removed => Some("left"),
                PartyStatus::Closed => Some("closed"),
                _ => None,
            }),
        })
    }
}
