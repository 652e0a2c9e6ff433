//! The promises that an audit cannot check, because they need the live sale or its limits.
//!
//! The auditor checks stock and order, and builds its own state (`Books`) from the events. These
//! checks read that state, never the internal state of the rules.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use vez_audit::books::{Books, Place, Stage, Time, Usage};
use vez_audit::{Auditor, Balance, Kind, Language};
use vez_core::{
    AdmitRate, Event, ItemIndex, ItemView, Items, Moment, Number, PersonId, Phase, Sale, Source,
    Span, Wants,
};

/// A broken promise, with the evidence.
#[derive(Debug, PartialEq, Eq)]
pub enum Violation {
    /// Promise 1: never oversold.
    Oversold(String),
    /// Promise 2: order, not speed.
    OutOfOrder(String),
    /// Promise 3: acknowledged means stored.
    Lost(String),
    /// Promise 4: no idle unit while someone eligible waits.
    Idle(String),
    /// A price or a refund is not what the settings and the payments give.
    WrongAmount(String),
    /// The live sale disagrees with its own journal or snapshot.
    Diverged(String),
    /// The audit of the whole export found a problem.
    Audited(String),
}

type Checked = Result<(), Violation>;

pub(crate) struct Checks {
    auditor: Auditor,
    /// When each place may first get a turn.
    ready_at: BTreeMap<Number, Time>,
    /// The position that each rank was last shown.
    positions: BTreeMap<u32, u32>,
    /// When the rate limit on turns last spent or lost its saved tokens.
    rate_used_at: Time,
    is_slowed: bool,
    pub only_oversells: bool,
}

impl Checks {
    pub fn new() -> Self {
        Self {
            auditor: Auditor::new(None, Language::default()),
            ready_at: BTreeMap::new(),
            positions: BTreeMap::new(),
            rate_used_at: Time::default(),
            is_slowed: false,
            only_oversells: false,
        }
    }

    /// Skips other checks, so that a planted oversell is caught when a unit is taken, not earlier.
    pub fn look_only_for_oversells(&mut self) {
        self.only_oversells = true;
    }

    /// Checks an event, and gives it to the auditor.
    pub fn enter(&mut self, at: Moment, event: &Event) -> Checked {
        let books = self.auditor.books();
        let now = books.time(at);
        if !self.only_oversells && !is_allowed(books, now, event) {
            return Err(Violation::OutOfOrder(format!("{event:?}")));
        }
        match *event {
            Event::Joined { place, ready_at, .. } => {
                _ = self.ready_at.insert(place, books.time(ready_at))
            }
            Event::SentBack { place, .. } => _ = self.ready_at.insert(place, now),
            Event::Throttled { percent } => {
                (self.is_slowed, self.rate_used_at) = (percent < 100, now)
            }
            Event::Created { .. } | Event::Configured { .. } | Event::TurnGiven { .. } => {
                self.rate_used_at = now
            }
            _ => {}
        }
        self.auditor.read_event(0, at, event);
        for finding in self.auditor.findings() {
            let evidence = format!("{event:?}: {}", finding.detail);
            match finding.kind {
                Kind::Oversell => return Err(Violation::Oversold(evidence)),
                _ if self.only_oversells => {}
                Kind::Money => return Err(Violation::WrongAmount(evidence)),
                _ => return Err(Violation::OutOfOrder(evidence)),
            }
        }
        if !keeps_limits_per_person(self.auditor.books(), event) {
            return Err(Violation::Oversold(format!("{event:?} gives one person too much")));
        }
        Ok(())
    }

    /// Compares the sale with the auditor's state, and checks that the step left nothing undone.
    pub fn compare(&mut self, sale: &Sale, at: Moment) -> Checked {
        if self.only_oversells {
            return Ok(());
        }
        let books = self.auditor.books();
        let mut line = Vec::from_iter(books.line.iter());
        line.sort_by_key(|(_, place)| place.rank);
        check_units(books, sale)?;
        check_positions(books, &line, sale, at, &mut self.positions)?;
        check_deadlines(books, books.time(at))?;
        check_waitlist_is_served(books)?;
        self.check_line_is_served(&line, sale, books.time(at))
    }

    fn check_line_is_served(&self, line: &[(Number, &Place)], sale: &Sale, now: Time) -> Checked {
        let books = self.auditor.books();
        let longest_gap = match books.settings.line.admit_rate {
            AdmitRate::Fixed(rate) => Span(rate.per.0 / u64::from(rate.count)),
            // The longest gap of `auto`, plus a second for tokens saved at a faster rate.
            AdmitRate::Auto => Span(2 * sale.stats().mean_checkout.0 + 1_000),
        };
        let rate_allows = !self.is_slowed && self.rate_used_at.after(longest_gap) < now;
        if !(is_serving(books) && rate_allows && has_free_slot(books)) {
            return Ok(());
        }
        for (number, place) in line {
            match place.stage {
                Stage::Waiting if now < self.ready_at[number] => break,
                Stage::Waiting | Stage::Standby if can_use_turn(books, place) => {
                    let best_entry = books.waitlist.best_servable(&books.stock);
                    let is_next =
                        best_entry.is_none_or(|(entry, _)| entry > (Reverse(0), place.rank));
                    if is_next && has_room_for(books, place) {
                        return Err(Violation::Idle(format!("{number:?} could be served")));
                    }
                    break;
                }
                Stage::Yielding(item)
                    if claims(books, item) == 0
                        && books.stock.rivals(item).into_iter().all(|rival| {
                            books.waitlist.count_ahead(rival, (Reverse(i16::MIN), u32::MAX)) == 0
                        }) =>
                {
                    return Err(Violation::Idle(format!("{number:?} yields to nobody")));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Must be called before the auditor reads the event.
fn is_allowed(books: &Books, now: Time, event: &Event) -> bool {
    let mut places = books.line.iter();
    match *event {
        Event::TurnGiven { .. } => has_free_slot(books),
        Event::TurnRenewed { place: own, .. } => places.any(|(number, place)| {
            number == own && matches!(place.stage, Stage::Choosing { until, .. } if now < until)
        }),
        Event::DelaysServed { places: ref served } => places
            .filter(|(number, _)| served.contains(number.0))
            .all(|(_, place)| delay_is_over(place, now)),
        Event::HoldMade { source: Source::Waitlist(_), .. } => books.phase == Some(Phase::Open),
        _ => true,
    }
}

/// No verified identity has two places, and no hold or offer takes a person past `per_person`.
fn keeps_limits_per_person(books: &Books, event: &Event) -> bool {
    let is_within_limit = |person: &PersonId| {
        books.owned.get(person).is_none_or(|&units| units <= books.settings.per_person.into())
    };
    match *event {
        Event::Identified { .. } | Event::Verified { .. } => {
            let proofs = books.line.iter().flat_map(|(_, place)| {
                let vez_audit::books::Checks { identity, is_unverified, .. } = place.checks();
                identity.account.into_iter().chain(identity.email.filter(|_| !is_unverified))
            });
            let mut seen = BTreeSet::new();
            proofs.into_iter().all(|person| seen.insert(person))
        }
        Event::HoldMade { hold, .. } | Event::HoldSold { hold, late: true, .. } => {
            books.stock.holds[&hold].people.iter().all(is_within_limit)
        }
        Event::OfferMade { entry: own, .. } => {
            let entries = books.waitlist.iter().filter(|&(number, _)| number == own);
            entries
                .flat_map(|(_, entry)| entry.party.proved())
                .all(|person| is_within_limit(&person))
        }
        _ => true,
    }
}

fn check_units(books: &Books, sale: &Sale) -> Checked {
    for (counted, ItemView { units, .. }) in books.stock.balances().iter().zip(sale.stats().items) {
        let shown =
            [units.stock, units.reserved, units.held, units.sold(), units.free(), units.deficit()];
        let Balance { stock, reserved, held, sold, .. } = *counted;
        if shown.map(i64::from)
            != [stock, reserved, held, sold, counted.free().max(0), -counted.free().min(0)]
        {
            return Err(Violation::Oversold(format!(
                "the sale shows {units:?}, and the journal gives {counted:?}"
            )));
        }
    }
    Ok(())
}

/// Each shown position is true, and a place's never goes up.
fn check_positions(
    books: &Books,
    line: &[(Number, &Place)],
    sale: &Sale,
    at: Moment,
    earlier: &mut BTreeMap<u32, u32>,
) -> Checked {
    let waiting = line.iter().filter(|(_, place)| place.stage == Stage::Waiting);
    for (position, &(number, place)) in (1..).zip(waiting) {
        let (shown, before) =
            (sale.place(at, number).position, earlier.insert(place.rank, position));
        if shown != Some(position) || before.is_some_and(|before| before < position) {
            return Err(Violation::OutOfOrder(format!(
                "{number:?} is at {position}, was at {before:?} and is shown {shown:?}"
            )));
        }
    }
    for (number, entry) in
        books.waitlist.iter().filter(|(_, entry)| entry.is_eligible && !books.awaits_raffle())
    {
        let position = books.waitlist.count_ahead(entry.party.wants.items[0], entry.standing) + 1;
        let shown = sale.entry(at, number).and_then(|view| view.position);
        if shown != u32::try_from(position).ok() {
            return Err(Violation::OutOfOrder(format!(
                "{number:?} is at {position} and is shown {shown:?}"
            )));
        }
    }
    Ok(())
}

fn check_deadlines(books: &Books, now: Time) -> Checked {
    let overdue = if books
        .stock
        .holds
        .values()
        .any(|hold| hold.usage == Some(Usage::Held) && hold.until <= now)
    {
        "a hold"
    } else if books.line.iter().any(|(_, place)| delay_is_over(place, now)) {
        "a delay"
    } else if books.waitlist.iter().any(|(_, entry)| entry.until.is_some_and(|until| until <= now))
    {
        "an entry"
    } else {
        return Ok(());
    };
    Err(Violation::Idle(format!("{overdue} has outlived its deadline")))
}

/// If nobody is choosing and no place in line claims a unit, an entry that fits must get it.
fn check_waitlist_is_served(books: &Books) -> Checked {
    let is_possible = is_serving(books) && choosers_without_wants(books) == 0;
    // A claim on one item can hold back a mix, and through it the items of any quota.
    let is_claimed = |item| {
        if books.settings.quotas.is_empty() {
            claims(books, item) > 0
        } else {
            items(books).any(|item| claims(books, item) > 0)
        }
    };
    let mut unclaimed = items(books).filter(|&item| is_possible && !is_claimed(item));
    match unclaimed.find_map(|item| books.waitlist.best_fitting(&books.stock, item)) {
        Some((_, entry)) => Err(Violation::Idle(format!("{entry:?} could be served"))),
        None => Ok(()),
    }
}

fn is_serving(books: &Books) -> bool {
    books.phase == Some(Phase::Open) && !books.is_paused && !books.awaits_raffle()
}

fn has_free_slot(books: &Books) -> bool {
    let choosers =
        books.line.iter().filter(|(_, place)| matches!(place.stage, Stage::Choosing { .. }));
    let holds = books.stock.holds.values().filter(|hold| hold.usage == Some(Usage::Held));
    choosers.count() + holds.count() < books.settings.line.max_active as usize
}

fn delay_is_over(place: &Place, now: Time) -> bool {
    matches!(place.checks().delay, Some((length, Some(from))) if from.after(length) <= now)
}

fn can_use_turn(books: &Books, place: &Place) -> bool {
    let is_free =
        |wants: &Wants| wants.items.iter().any(|&item| books.stock.free(item) >= wants.quantity);
    place.is_present() && place.wants.as_deref().is_none_or(is_free)
}

fn has_room_for(books: &Books, place: &Place) -> bool {
    let mut taken = Items::new();
    for item in items(books) {
        while books.stock.fits(&taken) {
            *taken.entry(item).or_default() += 1;
        }
        taken.entry(item).and_modify(|units| *units -= 1);
    }
    let free: u32 = taken.values().sum();
    let quantity = place.wants.as_ref().map_or(1, |wants| wants.quantity);
    books.settings.items.is_empty()
        || choosers_without_wants(books)
            < books.settings.line.choosers_per_unit * (free + 1).saturating_sub(quantity)
}

fn choosers_without_wants(books: &Books) -> u32 {
    let has_none = |place: &Place| matches!(place.stage, Stage::Choosing { reserved: None, .. });
    books.line.iter().map(|(_, place)| u32::from(has_none(place))).sum()
}

/// The units of `item`, or of one that shares a quota with it, that the places present could take.
fn claims(books: &Books, item: ItemIndex) -> u64 {
    let of =
        |item| books.line.claims(item, books.stock.free(item), u32::MAX, books.settings.per_person);
    books.stock.rivals(item).into_iter().map(of).sum()
}

/// The simulation never removes or reorders items.
fn items(books: &Books) -> impl Iterator<Item = ItemIndex> {
    (0..).map(ItemIndex).take(books.settings.items.len())
}
