//! A second account of a sale, kept from its journal alone.
//!
//! It shares no logic with the rules and has no indexes: every check is a plain scan, slow and
//! easy to believe.

mod checks;
mod entries;
mod vetting;

use std::collections::BTreeMap;

use vez_core::{
    EntryNumber, Event, HoldNumber, Items, Lot, Moment, Number, PersonId, Phase, Rank, Settings,
    Source, Wants,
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
    /// The live sale disagrees with its own journal or snapshot.
    Diverged(String),
    /// The auditor found something.
    Audited(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Lobby {
        ready_at: Moment,
    },
    Waiting {
        ready_at: Moment,
    },
    Standby,
    /// Letting others go first after a lapse.
    Yielding {
        item: u16,
    },
    Choosing {
        reserved: Option<Lot>,
        until: Moment,
    },
    Checkout,
}

#[derive(Debug)]
struct Place {
    rank: Rank,
    stage: Stage,
    heard_at: Moment,
    away: bool,
    wants: Option<Wants>,
    last_position: u32,
    vetting: vetting::Vetting,
}

#[derive(Debug)]
struct Hold {
    /// What it keeps from others while it is `open` or `sold`.
    items: Items,
    open: bool,
    sold: bool,
    buyer: Vec<PersonId>,
    identity: Vec<PersonId>,
    deadline: Moment,
}

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    /// With live `stock` and `sold`. The simulation never reorders items.
    settings: Settings,
    open: bool,
    paused: bool,
    in_lobby: bool,
    slowed: bool,
    /// Live places only.
    places: BTreeMap<Number, Place>,
    holds: BTreeMap<HoldNumber, Hold>,
    /// Live entries only.
    entries: BTreeMap<EntryNumber, entries::Entry>,
    last_turn_at: Option<Moment>,
    /// Turns off the comparison of figures, so that a planted oversell is caught in the act.
    trusting: bool,
}

impl Ledger {
    pub fn trust_the_figures(&mut self) {
        self.trusting = true;
    }

    /// Checks an event against the account so far, and adds it.
    pub fn enter(&mut self, now: Moment, event: &Event) -> Result<(), Violation> {
        self.check_order(now, event)?;
        let deficits = self.deficits();
        self.enter_place_event(now, event);
        self.enter_hold_event(event);
        self.enter_entry_event(event);
        self.enter_vetting_event(now, event);
        self.enter_sale_event(now, event);
        match event {
            Event::Created { .. } | Event::StockSet { .. } => Ok(()),
            _ => self
                .check_no_new_deficit(&deficits, event)
                .and_then(|()| self.check_identities(event)),
        }
    }

    fn enter_sale_event(&mut self, now: Moment, event: &Event) {
        match event {
            Event::Created { settings, .. } | Event::Configured { settings } => {
                self.settings = (**settings).clone();
                self.last_turn_at = Some(now);
            }
            Event::PhaseChanged { phase } => {
                (self.open, self.in_lobby) = (*phase == Phase::Open, *phase == Phase::Lobby)
            }
            Event::Throttled { percent } => {
                (self.slowed, self.last_turn_at) = (*percent < 100, Some(now))
            }
            Event::Paused => self.paused = true,
            Event::Resumed => self.paused = false,
            Event::Restocked { lot } => {
                self.settings.items[usize::from(lot.item.0)].stock += lot.quantity
            }
            Event::Returned { lot } => {
                self.settings.items[usize::from(lot.item.0)].sold -= lot.quantity
            }
            Event::StockSet { item, stock } => {
                self.settings.items[usize::from(item.0)].stock = *stock
            }
            Event::Outage { gap, .. } => {
                self.last_turn_at = self.last_turn_at.map(|at| at + *gap);
                self.holds.values_mut().for_each(|hold| hold.deadline = hold.deadline + *gap);
                for place in self.places.values_mut() {
                    place.heard_at = place.heard_at + *gap;
                    place.vetting.delayed_until = place.vetting.delayed_until.map(|at| at + *gap);
                    if let Stage::Lobby { ready_at: at }
                    | Stage::Waiting { ready_at: at }
                    | Stage::Choosing { until: at, .. } = &mut place.stage
                    {
                        *at = *at + *gap;
                    }
                }
            }
            _ => {}
        }
    }

    fn enter_place_event(&mut self, now: Moment, event: &Event) {
        match event {
            Event::Joined { place, rank, ready_at } => {
                let ready_at = *ready_at;
                let stage = if self.in_lobby {
                    Stage::Lobby { ready_at }
                } else {
                    Stage::Waiting { ready_at }
                };
                self.places.insert(
                    *place,
                    Place {
                        rank: *rank,
                        stage,
                        heard_at: now,
                        away: false,
                        wants: None,
                        last_position: u32::MAX,
                        vetting: vetting::Vetting::default(),
                    },
                );
            }
            Event::WantsNamed { place, wants } => self.hear(*place, now).wants = wants.clone(),
            Event::Heard { places } => {
                places.iter().for_each(|place| _ = self.hear(Number(place), now))
            }
            Event::WentAway { places } => {
                places.iter().for_each(|place| self.place(Number(place)).away = true)
            }
            Event::Passed { place, .. } => self.place(*place).stage = Stage::Standby,
            Event::TurnGiven { place, until, reserved } => {
                self.place(*place).stage = Stage::Choosing { reserved: *reserved, until: *until };
                self.last_turn_at = Some(now);
            }
            Event::HoldMade { source: Source::Line(place), .. } => {
                self.hear(*place, now).stage = Stage::Checkout
            }
            Event::TurnRenewed { place, until } => {
                self.place(*place).stage = Stage::Choosing { reserved: None, until: *until }
            }
            Event::Yielded { place, item } => {
                self.place(*place).stage = Stage::Yielding { item: item.0 }
            }
            Event::YieldEnded { item } => {
                let yielding = self
                    .places
                    .values_mut()
                    .filter(|place| place.stage == Stage::Yielding { item: item.0 });
                yielding.for_each(|place| place.stage = Stage::Standby);
            }
            Event::SentBack { place, rank } => {
                let place = self.place(*place);
                (place.rank, place.stage, place.last_position) =
                    (*rank, Stage::Waiting { ready_at: now }, u32::MAX);
            }
            Event::PlacesEnded { places, .. } => {
                places.iter().for_each(|place| _ = self.places.remove(&Number(place)))
            }
            _ => {}
        }
    }

    fn enter_hold_event(&mut self, event: &Event) {
        match event {
            Event::HoldMade { hold, items, until, replaces, source } => {
                let identity = match source {
                    Source::Line(place) => self.places[place].vetting.identity.people.clone(),
                    Source::Waitlist(entry) => self.entries[entry].party.identity.clone(),
                    Source::Direct => Vec::new(),
                };
                if let Some(old) = replaces {
                    self.hold(*old).open = false;
                }
                self.holds.insert(
                    *hold,
                    Hold {
                        items: items.clone(),
                        open: true,
                        sold: false,
                        buyer: Vec::new(),
                        identity,
                        deadline: *until,
                    },
                );
            }
            Event::BuyerNamed { hold, buyer } => self.hold(*hold).buyer = buyer.clone(),
            Event::PaymentStarted { hold, until, grace } => {
                self.hold(*hold).deadline = *until + *grace
            }
            Event::HoldLapsed { hold } | Event::HoldReleased { hold } => {
                self.hold(*hold).open = false
            }
            Event::HoldSold { hold, .. } => {
                let hold = self.hold(*hold);
                (hold.open, hold.sold) = (false, true);
            }
            Event::HoldCancelled { hold, items, .. } => {
                for (item, quantity) in items {
                    *self
                        .hold(*hold)
                        .items
                        .get_mut(item)
                        .expect("only what was bought is cancelled") -= quantity;
                }
            }
            _ => {}
        }
    }

    fn place(&mut self, number: Number) -> &mut Place {
        self.places.get_mut(&number).expect("the event names a live place")
    }

    fn hear(&mut self, number: Number, now: Moment) -> &mut Place {
        let place = self.place(number);
        (place.heard_at, place.away) = (now, false);
        place
    }

    fn hold(&mut self, number: HoldNumber) -> &mut Hold {
        self.holds.get_mut(&number).expect("the event names a known hold")
    }
}
