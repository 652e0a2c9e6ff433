//! Records each event in the books, even a wrong one, so that one fault does not hide the next.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use vez_journal::{
    Bill, Ending, EntryNumber, Event, HoldNumber, Items, Moment, Number, OfferEnding, PersonId,
    Phase, Seed, Settings, Source,
};

use super::line::{Line, Place, Stage};
use super::stock::{Hold, Stock, Usage, items_in};
use super::time::Time;
use super::waitlist::{Entry, Service, Waitlist};
use crate::report::{Fault, Report};
use vez_journal::Draw;

#[derive(Debug, Default)]
pub struct Books {
    pub settings: Settings,
    pub stock: Stock,
    pub line: Line,
    pub waitlist: Waitlist,
    pub(super) service: Service,
    /// `None` until the sale has been created.
    pub(super) secret: Option<Seed>,
    pub(super) draws_made: u64,
    pub phase: Option<Phase>,
    pub is_paused: bool,
    pub(super) opened_at: Time,
    pub(super) downtime_ms: i64,
    pub(super) last_number: u32,
    pub(super) last_entry: u32,
    pub(super) drawn_raffle: Option<Draw>,
    pub(super) last_rank: u32,
    /// The number and rank of a place that has ended in order to become the next entry.
    pub(super) moving: Option<(Number, u32)>,
    /// The units that each person holds, has bought or is offered.
    pub owned: BTreeMap<PersonId, i64>,
    /// The units that are held or bought under a detail that was typed, and not proved.
    pub claimed: BTreeMap<PersonId, i64>,
}

type Recorded = Result<(), Fault>;

impl Books {
    pub fn time(&self, at: Moment) -> Time {
        Time(at.0.saturating_sub(self.downtime_ms))
    }

    pub(crate) fn record(&mut self, at: Moment, event: &Event, report: &mut Report) -> Recorded {
        match event {
            Event::Created { settings, secret, .. } => {
                self.secret = Some(*secret);
                self.configure(settings)?;
            }
            Event::Configured { settings } => {
                let is_moved = settings.waitlist.draw_at != self.settings.waitlist.draw_at;
                self.drawn_raffle.take_if(|draw| is_moved && draw.last.0 == 0);
                self.configure(settings)?
            }
            Event::Checkpoint { room } if self.secret.is_none() => self.begin_at(at, room, report),
            Event::Reseeded { secret } => self.secret = Some(*secret),
            Event::PhaseChanged { phase } => {
                (self.phase, self.opened_at) = (Some(*phase), self.time(at))
            }
            Event::Paused => self.is_paused = true,
            Event::Resumed => self.is_paused = false,
            Event::Recovered { skipped } => {
                self.is_paused = true;
                [self.last_number, self.last_entry] =
                    [self.last_number, self.last_entry].map(|last| last.saturating_add(*skipped));
            }
            Event::Outage { gap, .. } => {
                self.downtime_ms = self.downtime_ms.saturating_add_unsigned(gap.0)
            }
            Event::Restocked { amount } => {
                self.stock.item(amount.item)?.stock += i64::from(amount.quantity)
            }
            Event::Returned { amount } => self.stock.take_back(amount)?,
            Event::StockSet { item, stock } => self.stock.item(*item)?.stock = (*stock).into(),
            Event::LotChanged { lot } => self
                .stock
                .quotas
                .get_mut(usize::from(lot.quota.0))
                .into_iter()
                .for_each(|quota| quota.lot = lot.index.into()),
            Event::EntriesDrawn { draw } => self.draw_entries(at, draw, report)?,
            Event::LobbyEnded { draw, .. } => self.end_lobby(at, draw.as_ref(), report)?,
            Event::TurnGiven { place, .. } => {
                report.turns += 1;
                report.served.places.insert(place.0);
            }
            Event::OfferMade { entry, .. } | Event::OfferAssigned { entry, .. } => {
                report.offers += 1;
                report.served.entries.insert(entry.0);
            }
            _ => {}
        }
        self.record_for_place(at, event)
            .and(self.record_for_hold(at, event))
            .and(self.record_for_entry(event))
            .and(self.record_for_party(event))
    }

    fn configure(&mut self, settings: &Settings) -> Recorded {
        self.settings = settings.clone();
        self.stock.configure(&settings.items).and(self.stock.configure_quotas(&settings.quotas))
    }

    fn record_for_place(&mut self, at: Moment, event: &Event) -> Recorded {
        let now = self.time(at);
        match event {
            Event::Joined { place, rank, .. } => {
                let stage =
                    if self.phase == Some(Phase::Lobby) { Stage::Lobby } else { Stage::Waiting };
                self.line.add(*place, Place::new(rank.0, stage, now));
                (self.last_number, self.last_rank) = (place.0, self.last_rank.max(rank.0));
                Ok(())
            }
            Event::Heard { places } => {
                places.iter().map(Number).try_for_each(|place| self.line.hear(place, now))
            }
            Event::PlacesResting { places, .. } => places
                .iter()
                .map(Number)
                .try_for_each(|place| self.line.hear(place, now.just_before())),
            Event::WentAway { places } => places
                .iter()
                .map(Number)
                .try_for_each(|place| self.line.change(place, |place| place.is_away = true)),
            Event::WantsNamed { place, wants } => {
                let wants = wants.as_ref().map(|wants| self.line.share(wants));
                self.line
                    .hear(*place, now)
                    .and(self.line.change(*place, |place| place.wants = wants))
            }
            Event::Delayed { place, delay } => self.line.change(*place, |place| {
                place.checks_mut().delay =
                    Some((*delay, (place.stage != Stage::Lobby).then_some(now)))
            }),
            Event::DelaysServed { places } => places.iter().map(Number).try_for_each(|place| {
                self.line.change(place, |place| place.checks_mut().delay = None)
            }),
            Event::Identified { place, identity } => self.line.change(*place, |place| {
                let checks = place.checks_mut();
                (checks.identity, checks.is_unverified) =
                    (identity.clone(), identity.email.is_some());
            }),
            Event::Verified { place } => self
                .line
                .hear(*place, now)
                .and(self.line.change(*place, |place| place.checks_mut().is_unverified = false)),
            Event::Passed { place, .. } => self.stage(*place, Stage::Standby),
            Event::TurnUnseen { place } => self
                .stage(*place, Stage::Standby)
                .and(self.line.change(*place, |place| place.is_away = true)),
            Event::TurnGiven { place, until, reserved } => self
                .stage(*place, Stage::Choosing { until: self.time(*until), reserved: *reserved }),
            Event::TurnRenewed { place, until } => self.stage(
                *place,
                Stage::Choosing {
                    until: self.time(*until),
                    reserved: self.line.get(*place)?.reserved().cloned(),
                },
            ),
            Event::Yielded { place, item } => self.stage(*place, Stage::Yielding(*item)),
            Event::YieldEnded { item } => self.line.end_yield(*item),
            Event::SentBack { place, rank } => {
                self.last_rank = self.last_rank.max(rank.0);
                self.stage(*place, Stage::Waiting)
                    .and(self.line.change(*place, |place| place.rank = rank.0))
            }
            // A late payment ends a place a second time.
            Event::PlacesEnded { places, ending } => {
                let moving =
                    places.iter().next().map(Number).filter(|_| *ending == Ending::Waitlisted);
                self.moving =
                    moving.and_then(|place| Some((place, self.line.get(place).ok()?.rank)));
                let ended = Vec::from_iter(
                    places.iter().map(Number).filter_map(|place| self.line.remove(place).ok()),
                );
                ended.iter().try_for_each(|place| {
                    self.stock.reserve(&items_in(place.reserved()), &Items::new(), String::new)
                })
            }
            _ => Ok(()),
        }
    }

    /// Changes a place's stage, and updates the stock for the units that it has reserved.
    fn stage(&mut self, number: Number, stage: Stage) -> Recorded {
        let before = items_in(self.line.get(number)?.reserved());
        self.line.change(number, |place| place.stage = stage)?;
        self.stock.reserve(&before, &items_in(self.line.get(number)?.reserved()), || {
            format!("number {number}")
        })
    }

    fn record_for_hold(&mut self, at: Moment, event: &Event) -> Recorded {
        match event {
            Event::HoldMade { hold, source, items, until, replaces, bill } => {
                self.make_hold(at, *hold, (source, *replaces), (items, bill), *until)
            }
            Event::BuyerNamed { hold, buyer } => {
                self.change_hold(*hold, |hold| hold.people = [&hold.identity[..], buyer].concat())
            }
            Event::OrderPlaced { hold, claims, .. } => {
                self.change_hold(*hold, |hold| hold.typed.clone_from(claims))
            }
            Event::PaymentStarted { hold, until, grace } => {
                self.stock.hold(*hold)?.until = self.time(*until).after(*grace);
                Ok(())
            }
            Event::HoldLapsed { hold } | Event::HoldReleased { hold } => {
                self.change_hold(*hold, |hold| hold.usage = None)
            }
            Event::HoldSold { hold, .. } => {
                self.change_hold(*hold, |hold| hold.usage = Some(Usage::Sold))
            }
            Event::HoldCancelled { hold, items, .. } => self.change_hold(*hold, |hold| {
                hold.items.iter_mut().for_each(|(item, left)| {
                    *left = left.saturating_sub(items.get(item).copied().unwrap_or(0))
                })
            }),
            _ => Ok(()),
        }
    }

    /// Moves the units of the place, entry or earlier hold to the hold at once, even in a deficit.
    fn make_hold(
        &mut self,
        at: Moment,
        number: HoldNumber,
        (source, replaces): (&Source, Option<HoldNumber>),
        (items, bill): (&Items, &Option<Box<Bill>>),
        until: Moment,
    ) -> Recorded {
        let (mut given, people, claimed) = match *source {
            Source::Direct => ((Usage::Reserved, Items::new()), Vec::new(), Vec::new()),
            Source::Line(place) => {
                let own = self.line.get(place).map(|place| {
                    (
                        (Usage::Reserved, items_in(place.reserved())),
                        place.checks().identity.people.clone(),
                        Vec::from_iter(place.checks().identity.cpf),
                    )
                })?;
                self.line
                    .hear(place, self.time(at))
                    .and(self.line.change(place, |place| place.stage = Stage::Checkout))?;
                own
            }
            Source::Waitlist(number) => {
                let entry = self.waitlist.remove(number)?;
                self.count_offer(&entry, -1);
                let own = (
                    (Usage::Reserved, entry.reserved.clone()),
                    entry.party.identity.clone(),
                    entry.party.claimed(),
                );
                self.waitlist.add(
                    number,
                    Entry {
                        is_eligible: false,
                        reserved: Items::new(),
                        is_offered: false,
                        until: None,
                        ..entry
                    },
                );
                own
            }
        };
        if let Some(old) = replaces {
            self.count_hold(old, -1)?;
            let old = self.stock.hold(old)?;
            given = old.usage.take().map_or(given, |usage| (usage, old.items.clone()));
        }
        let hold = Hold {
            items: items.clone(),
            usage: Some(Usage::Held),
            until: self.time(until),
            identity: people.clone(),
            claimed,
            typed: Vec::new(),
            bill: bill.clone(),
            people,
        };
        self.stock.holds.insert(number, hold);
        self.count_hold(number, 1)?;
        self.stock.exchange((given.0, &given.1), (Usage::Held, items), || format!("hold {number}"))
    }

    fn change_hold(&mut self, number: HoldNumber, change: impl FnOnce(&mut Hold)) -> Recorded {
        let units = |hold: &Hold| {
            hold.usage.map_or((Usage::Held, Items::new()), |usage| (usage, hold.items.clone()))
        };
        self.count_hold(number, -1)?;
        let hold = self.stock.hold(number)?;
        let before = units(hold);
        change(hold);
        hold.people.sort_unstable();
        hold.people.dedup();
        let after = units(hold);
        self.count_hold(number, 1)?;
        self.stock.exchange((before.0, &before.1), (after.0, &after.1), || format!("hold {number}"))
    }

    fn count_hold(&mut self, number: HoldNumber, sign: i64) -> Recorded {
        self.stock.hold(number)?;
        let hold = &self.stock.holds[&number];
        for line in hold
            .bill
            .iter()
            .filter(|_| hold.usage.is_some())
            .flat_map(|bill| bill.lines_of(&hold.items))
        {
            line.lot.into_iter().for_each(|lot| {
                *self.stock.in_lots.entry(lot).or_default() += sign * i64::from(line.quantity)
            });
        }
        let units: i64 = hold
            .items
            .values()
            .filter(|_| hold.usage.is_some())
            .map(|&quantity| i64::from(quantity))
            .sum();
        hold.people
            .iter()
            .for_each(|person| *self.owned.entry(*person).or_default() += sign * units);
        let typed = hold.typed.iter().filter(|id| !hold.claimed.contains(id));
        for id in hold.claimed.iter().chain(typed).filter(|id| !hold.people.contains(id)) {
            *self.claimed.entry(*id).or_default() += sign * units;
        }
        Ok(())
    }

    pub(super) fn count_offer(&mut self, entry: &Entry, sign: i64) {
        let units: i64 = entry.reserved.values().map(|&quantity| i64::from(quantity)).sum();
        for person in entry.is_offered.then(|| entry.party.proved()).into_iter().flatten() {
            *self.owned.entry(person).or_default() += sign * units;
        }
    }

    fn record_for_entry(&mut self, event: &Event) -> Recorded {
        let clear = |is_eligible| {
            move |entry: &mut Entry| {
                (entry.is_eligible, entry.reserved, entry.is_offered, entry.until) =
                    (is_eligible, Items::new(), false, None)
            }
        };
        match event {
            Event::EntryMade { entry, party, rank, priority, confirm_by, .. } => {
                let (party, standing) = (party.clone(), (Reverse(*priority), rank.0));
                (self.moving, self.last_entry) = (None, self.last_entry.max(entry.0));
                self.last_rank = self.last_rank.max(rank.0);
                self.waitlist.add(
                    *entry,
                    Entry {
                        party,
                        standing,
                        is_eligible: confirm_by.is_none(),
                        is_at_limit: false,
                        is_unconfirmed: confirm_by.is_some(),
                        missed: Vec::new(),
                        reserved: Items::new(),
                        is_offered: false,
                        until: None,
                    },
                );
                Ok(())
            }
            Event::EntryConfirmed { entry } | Event::EntryResumed { entry } => {
                self.change_entry(*entry, |entry| {
                    clear(true)(entry);
                    entry.is_unconfirmed = false;
                    if !std::mem::take(&mut entry.is_at_limit) {
                        entry.missed.clear();
                    }
                })
            }
            Event::SavingEnded { entry } => self.change_entry(*entry, clear(true)),
            Event::EntryPassedOver { entry } => self.change_entry(*entry, |entry| {
                clear(false)(entry);
                entry.is_at_limit = true;
            }),
            Event::ItemRenewed { item } => {
                self.waitlist.that_missed(*item).into_iter().try_for_each(|entry| {
                    self.change_entry(entry, |entry| {
                        entry
                            .missed
                            .retain(|missed| missed != item && entry.party.wants.mix.is_none())
                    })
                })
            }
            Event::EntryWantsChanged { entry, wants, min_quantity } => {
                self.change_entry(*entry, |entry| {
                    (entry.party.wants, entry.party.min_quantity) = (wants.clone(), *min_quantity);
                    entry.missed.clear();
                })
            }
            Event::EntryContactsChanged { entry, party, confirm_by, .. } => {
                self.change_entry(*entry, |entry| {
                    entry.party = party.clone();
                    if confirm_by.is_some() {
                        clear(false)(entry);
                        entry.is_unconfirmed = true;
                    }
                })
            }
            Event::ContactProved { entry, contact } => self.change_entry(*entry, |entry| {
                entry.party.claims.get_or_insert_default().proved = Some(*contact)
            }),
            Event::EntryDelayed { entry, until } | Event::PartyLate { entry, until } => {
                let until = Some(self.time(*until));
                self.change_entry(*entry, |entry| (entry.is_eligible, entry.until) = (false, until))
            }
            Event::OfferEnded { entry, ending } => {
                self.change_entry(*entry, clear(*ending != OfferEnding::Undelivered))
            }
            Event::UnitsSaved { entry, amount, until, more } => {
                let until = Some(self.time(*until));
                self.change_entry(*entry, |entry| {
                    (entry.reserved, entry.until) = (amount.with(more), until)
                })
            }
            Event::OfferMade { entry, amount, more, .. } => self.offer(*entry, amount.with(more)),
            Event::OfferAssigned { entry, items } => self.offer(*entry, items.clone()),
            Event::OfferSent { entry, until, .. }
            | Event::OfferStarted { entry, until, .. }
            | Event::AcceptDeferred { entry, until, .. } => {
                let until = self.time(*until);
                self.change_entry(*entry, |entry| entry.until = Some(until))
            }
            Event::EntrySentBack { entry, rank, missed } => {
                let rivals = missed.map(|item| self.stock.rivals(item)).unwrap_or_default();
                self.last_rank = self.last_rank.max(rank.0);
                self.change_entry(*entry, |entry| {
                    match entry.party.wants.mix {
                        Some(_) => entry.missed.clone_from(&entry.party.wants.items),
                        None => entry.missed.extend(
                            entry.party.wants.items.iter().filter(|want| rivals.contains(want)),
                        ),
                    }
                    (entry.standing, entry.is_eligible) =
                        ((entry.standing.0.max(Reverse(0)), rank.0), true)
                })
            }
            Event::PrioritySet { entry, priority, .. } => {
                self.change_entry(*entry, |entry| entry.standing.0 = Reverse(*priority))
            }
            Event::EntriesEnded { entries, .. } => {
                let live = Vec::from_iter(
                    entries
                        .iter()
                        .map(EntryNumber)
                        .filter(|&entry| self.waitlist.get(entry).is_ok()),
                );
                live.into_iter().try_for_each(|entry| {
                    let cleared = self.change_entry(entry, clear(false));
                    cleared.and(
                        self.waitlist.remove(entry).and_then(|ended| self.end_party(entry, ended)),
                    )
                })
            }
            _ => Ok(()),
        }
    }

    fn offer(&mut self, number: EntryNumber, items: Items) -> Recorded {
        self.change_entry(number, |entry| {
            (entry.is_eligible, entry.reserved, entry.is_offered, entry.until) =
                (false, items, true, None)
        })
    }

    /// Changes an entry, and updates the stock for the units that it has reserved.
    fn change_entry(&mut self, number: EntryNumber, change: impl FnOnce(&mut Entry)) -> Recorded {
        let mut entry = self.waitlist.remove(number)?;
        let before = entry.reserved.clone();
        self.count_offer(&entry, -1);
        change(&mut entry);
        self.count_offer(&entry, 1);
        let reserved = self.stock.reserve(&before, &entry.reserved, || format!("entry {number}"));
        self.waitlist.add(number, entry);
        reserved
    }
}
