//! What each event does to the line.

use vez_journal::{About, Ending, Event, Number, Numbers, Origin, Phase, Rank, Settings, Source};

use super::place::{Delay, Place, PlaceState, PlaceStatus, Turn};
use super::state::Line;
use crate::clock::{EventTime, SaleTime};
use crate::draw::lobby_order;
use crate::holds::Holds;
use crate::notices::{LinkStatus, Outbox};
use crate::stock::{Stock, Usage, items_of};

/// The other parts of the sale that the line reads. The settings, the phase and the stock's totals
/// are as they were before the event.
#[derive(Clone, Copy)]
pub(crate) struct LineContext<'a> {
    pub settings: &'a Settings,
    pub phase: Phase,
    pub holds: &'a Holds,
    pub outbox: &'a Outbox,
}

impl Line {
    pub fn apply(
        &mut self,
        at: EventTime,
        event: &Event,
        sale: LineContext<'_>,
        stock: &mut Stock,
    ) {
        let time = at.time;
        match *event {
            Event::Joined { place, rank, ready_at, first_place } => {
                self.join(time, place, rank, at.clock.time(ready_at), sale.phase);
                if first_place.is_some() {
                    self.update(place, |place| place.extras_mut().first_place = first_place);
                }
            }
            Event::LobbyEnded { draw, ref to_call } => {
                self.end_lobby(time, lobby_order(self, draw));
                to_call.iter().for_each(|places| {
                    self.update_all(places, |place| place.extras_mut().to_call = true)
                });
            }
            // The silence of someone who is away counts from the call.
            Event::PlacesCalled { ref places } => {
                self.pace.called_at = Some(time);
                self.update_all(places, |place| {
                    place.extras_mut().to_call = false;
                    place.heard_at = if place.away { time } else { place.heard_at };
                });
            }
            Event::WantsNamed { place, ref wants } => self.update(place, |place| {
                place.set_wants(wants.clone());
                place.changes = place.changes.saturating_add(1);
                place.hear(time);
            }),
            Event::Heard { ref places } => {
                places.iter().for_each(|place| self.hear(Number(place), time))
            }
            Event::PlacesResting { ref places, until } => {
                places.iter().for_each(|place| self.hear(Number(place), at.clock.time(until)))
            }
            Event::WentAway { ref places } => self.update_all(places, |place| place.away = true),
            Event::PlacesEnded { ref places, ending } => {
                places.iter().for_each(|place| self.end(time, Number(place), ending, stock))
            }
            Event::PlacesForgotten { ref places } => {
                places.iter().for_each(|place| self.forget(Number(place)))
            }
            Event::Recovered { skipped } => {
                self.pace.reached.restart();
                self.skip_numbers(skipped);
            }
            Event::EntryMade { ref party, rank, .. }
                if !matches!(party.origin, Origin::Place(_)) =>
            {
                self.take_rank(rank)
            }
            Event::EntrySentBack { rank, .. } => self.take_rank(rank),
            _ => {
                self.apply_join_check(time, event);
                self.apply_delivery(event, sale.outbox);
                self.apply_turn(at, event, sale, stock);
                self.apply_checkout(time, event, sale.holds);
                self.apply_pace(time, event, sale.settings, stock);
            }
        }
    }

    fn apply_join_check(&mut self, time: SaleTime, event: &Event) {
        match *event {
            Event::Delayed { place, delay } => self.update(place, |place| {
                place.extras_mut().delay = Some(match place.state {
                    PlaceState::Lobby { .. } => Delay::FromOpening(delay),
                    _ => Delay::Until(time + delay),
                });
            }),
            Event::DelaysServed { ref places } => self.update_all(places, |place| {
                place.extras_mut().delay = None;
                place.extras.take_if(|extras| **extras == Default::default());
            }),
            Event::Identified { place, ref identity } => self.update(place, |place| {
                let extras = place.extras_mut();
                if extras.identity.email.is_some() && extras.identity.email != identity.email {
                    extras.address_version += 1;
                }
                extras.links = (extras.links.0 + 1, LinkStatus::NotSent);
                (extras.identity, extras.unverified) = (identity.clone(), identity.email.is_some());
            }),
            Event::Verified { place } => self.update(place, |place| {
                place.extras_mut().unverified = false;
                place.hear(time);
            }),
            Event::InviteUsed { invite, place: Some(place) } => {
                self.update(place, |place| place.extras_mut().invite = Some(invite))
            }
            Event::PlaceMoved { place } => self.update(place, |place| place.moves += 1),
            _ => {}
        }
    }

    /// Follows the message with the link that verifies a place's address.
    fn apply_delivery(&mut self, event: &Event, outbox: &Outbox) {
        if let Some((&About::Place(place), news)) = outbox.link_news(event)
            && self.get(place).is_some()
        {
            self.update(place, |place| place.extras_mut().links.1.follow(news));
        }
    }

    fn apply_turn(
        &mut self,
        at: EventTime,
        event: &Event,
        sale: LineContext<'_>,
        stock: &mut Stock,
    ) {
        let time = at.time;
        match *event {
            Event::Passed { place, .. } => {
                self.pace.reached.advance(time);
                self.update(place, |place| place.reach(time, PlaceState::Standby));
            }
            Event::TurnGiven { place, until, reserved } => {
                if self[place].status() == PlaceStatus::Waiting {
                    self.pace.reached.advance(time);
                }
                self.pace.turns.spend(time, self.pace.rate(&sale.settings.line, stock));
                self.yields.count_turn(reserved.map(|reserved| reserved.item), stock);
                stock.take(Usage::Reserved, &items_of(reserved));
                let turn = Turn { since: time, until: at.clock.time(until), reserved };
                self.update(place, |place| place.reach(time, PlaceState::Choosing(Box::new(turn))));
            }
            Event::TurnUnseen { place } => {
                stock.give_back(Usage::Reserved, &items_of(self[place].reserved()));
                self.update(place, |place| {
                    (place.state, place.away) = (PlaceState::Standby, true);
                    place.extras_mut().unseen_turns += 1;
                });
            }
            Event::TurnRenewed { place, until } => {
                self.update(place, |place| match &mut place.state {
                    PlaceState::Choosing(turn) => {
                        (turn.until, place.heard_at) = (at.clock.time(until), time)
                    }
                    _ => panic!("only a running turn is renewed"),
                })
            }
            Event::OfferMade { amount, ref more, .. } => amount
                .with(more)
                .into_keys()
                .for_each(|item| self.yields.count_turn(Some(item), stock)),
            _ => {}
        }
    }

    /// The holds have already applied the event, and moved its units.
    fn apply_checkout(&mut self, time: SaleTime, event: &Event, holds: &Holds) {
        match *event {
            Event::HoldMade { hold, source: Source::Line(place), .. } => {
                self.update(place, |place| {
                    (place.state, place.extras_mut().hold) = (PlaceState::Checkout, Some(hold));
                    place.hear(time);
                })
            }
            // An ended place shows the hold that was bought. After a swap, it may be an older hold.
            Event::HoldSold { hold, late: true, .. } => {
                let has_ended =
                    |&place: &Number| self.get(place).is_some_and(|place| !place.is_live());
                if let Some(place) = holds[hold].place().filter(has_ended) {
                    self.update(place, |place| place.extras_mut().hold = Some(hold));
                }
            }
            Event::HoldSold { hold, .. }
            | Event::HoldLapsed { hold }
            | Event::HoldReleased { hold }
                if holds[hold].place().is_some() =>
            {
                self.pace.measure_checkout(time.since(holds[hold].since))
            }
            Event::Yielded { place, item } => {
                self.yields.add(item);
                self.update(place, |place| {
                    (place.state, place.has_lapsed) = (PlaceState::Yielding { item }, true)
                });
            }
            Event::YieldEnded { item } => {
                self.yields.end(item);
                for place in self.index().yielding.get(&item).cloned().unwrap_or_default() {
                    self.update(Number(place), |place| place.state = PlaceState::Standby);
                }
            }
            Event::SentBack { place, rank } => {
                let state = self.back(time);
                self.update(place, |place| {
                    (place.state, place.rank, place.has_lapsed) = (state, rank, true)
                });
            }
            _ => {}
        }
    }

    fn apply_pace(&mut self, time: SaleTime, event: &Event, before: &Settings, stock: &Stock) {
        let pace = &mut self.pace;
        match event {
            Event::PhaseChanged { phase: Phase::Open } | Event::Paused | Event::Resumed => {
                pace.reached.restart()
            }
            Event::Throttled { percent } => {
                let old = pace.rate(&before.line, stock);
                pace.percent = *percent;
                pace.turns.change_rate(time, old, pace.rate(&before.line, stock));
            }
            Event::Configured { settings } => {
                if settings.line.admit_rate != before.line.admit_rate {
                    pace.reached.restart();
                }
                let new = pace.rate_for(&settings.line, || Stock::new(settings).size());
                pace.turns.change_rate(time, pace.rate(&before.line, stock), new);
            }
            _ => {}
        }
    }

    fn join(
        &mut self,
        time: SaleTime,
        number: Number,
        rank: Rank,
        ready_at: SaleTime,
        phase: Phase,
    ) {
        if self.index().waiting.is_empty() {
            self.pace.reached.restart();
        }
        let state = match phase {
            Phase::Lobby => PlaceState::Lobby { ready_at },
            _ => self.back(ready_at),
        };
        self.add(
            number,
            Place {
                rank,
                heard_at: time,
                away: false,
                has_lapsed: false,
                state,
                moves: 0,
                changes: 0,
                extras: None,
            },
        );
    }

    fn end(&mut self, time: SaleTime, number: Number, ending: Ending, stock: &mut Stock) {
        if let Some(&Turn { since, reserved, .. }) = self[number].turn() {
            stock.give_back(Usage::Reserved, &items_of(reserved));
            // A plain waiting room has no checkouts, so the length of the turn is measured.
            if stock.is_plain_room() {
                self.pace.measure_checkout(time.since(since));
            }
        }
        self.update(number, |place| {
            place.state = PlaceState::Ended { ending, at: time };
            place.set_wants(None);
        });
    }

    fn update_all(&mut self, places: &Numbers, change: impl Fn(&mut Place)) {
        places.iter().for_each(|place| self.update(Number(place), &change));
    }
}
