//! Joining the line, naming wants, and leaving.

use vez_journal::{Ending, Event, Identity, Moment, Number, Outcome, Phase, Reveal, Span, Wants};

use super::place::{Place, PlaceState};
use crate::JoinCredentials;
use crate::Refusal;
use crate::Sale;
use crate::clock::SaleTime;
use crate::command::Decision;
use crate::holds::Owner;
use crate::limits::{MAX_PLACES, MAX_RANK, MAX_WANTS};
use crate::refusal::require_changes_left;

impl Sale {
    pub(crate) fn join(
        &self,
        now: Moment,
        current: Option<Number>,
        credentials: Option<&JoinCredentials>,
    ) -> Decision {
        let identity = credentials.and_then(|credentials| credentials.identity.as_ref());
        let account = identity.and_then(|identity| identity.account);
        let current = current.filter(|&place| !self.is_someone_elses(place, identity));
        let live = current.filter(|&place| self.line.get(place).is_some_and(Place::is_live));
        if let Some(place) = live.or_else(|| self.line.index().verified_as(account?)) {
            return Ok((Outcome::Place(place), Vec::new()));
        }
        if !self.settings.line.enabled {
            return Err(Refusal::NotOpen("the sale has no line"));
        }
        if self.schedule.phase != Phase::Lobby {
            self.schedule.require_open()?;
        }
        let accepted = self.check_credentials(credentials)?;
        let first_place = current
            .filter(|_| !self.stock.is_plain_room())
            .map(|place| self.line.first_place(place));
        self.require_room_to_buy(account.map(Owner::Person))?;
        self.require_room_to_buy(first_place.map(Owner::Place))?;
        let place = self.line.next_number();
        if self.line.in_memory() >= MAX_PLACES {
            return Err(Refusal::limit("the number of places in a day", MAX_PLACES));
        }
        self.require_ranks_left()?;
        // A plain waiting room has nothing to reveal, so nothing to wait for.
        let delay =
            if self.stock.is_plain_room() { Span::ZERO } else { self.settings.line.reveal_delay };
        let mut events = vec![Event::Joined {
            place,
            rank: self.line.next_rank(),
            ready_at: now + delay,
            first_place,
        }];
        events.extend(accepted.delay.map(|delay| Event::Delayed { place, delay }));
        events.extend(
            accepted.identity.cloned().map(|identity| Event::Identified { place, identity }),
        );
        events.extend(accepted.spend(Outcome::Joined(place), Some(place)));
        Ok((Outcome::Joined(place), events))
    }

    /// Whether a second person is joining on the device that has this place. Another account shows
    /// that. So does another e-mail address, once the place has ended.
    fn is_someone_elses(&self, number: Number, joining: Option<&Identity>) -> bool {
        let Some((place, new)) = self.line.get(number).zip(joining) else { return false };
        let Some(old) = place.extras.as_ref().map(|extras| &extras.identity) else { return false };
        match (old.account, old.email) {
            (Some(account), _) => new.account != Some(account),
            (None, Some(email)) => !place.is_live() && new.email != Some(email),
            (None, None) => false,
        }
    }

    pub(crate) fn require_ranks_left(&self) -> Result<(), Refusal> {
        if self.line.next_rank().0 > MAX_RANK {
            return Err(Refusal::limit("the number of places and entries in a sale", MAX_RANK));
        }
        Ok(())
    }

    pub(crate) fn shows_items_in_line(&self) -> bool {
        self.settings.line.reveal == Reveal::Delay || self.stock.one_has_run_out()
    }

    /// Whether the place may see the items, and so name its wants.
    pub(crate) fn sees_items(&self, time: SaleTime, place: &Place) -> bool {
        let shown_in_line =
            self.shows_items_in_line() || place.has_lapsed || place.wants().is_some();
        match place.state {
            PlaceState::Lobby { ready_at } | PlaceState::Waiting { ready_at, .. } => {
                ready_at <= time && shown_in_line
            }
            PlaceState::Standby | PlaceState::Yielding { .. } => shown_in_line,
            PlaceState::Choosing(_) | PlaceState::Checkout => true,
            PlaceState::Ended { .. } => false,
        }
    }

    pub(crate) fn name_wants(
        &self,
        now: Moment,
        number: Number,
        ids: &[String],
        quantity: u32,
    ) -> Decision {
        let place = self.line.live(number)?;
        // Check this before the ids, or a refusal of an id would reveal the hidden items.
        if !self.sees_items(self.time(now), place) {
            return Err(Refusal::NotYourTurn(
                "the items are not shown yet; name wants once the place has choices",
            ));
        }
        let wants = self.wants_in(ids, quantity)?;
        let changed = wants.as_ref() != place.wants();
        if changed {
            require_changes_left(place.changes)?;
        }
        Ok((
            Outcome::Place(number),
            Vec::from_iter(changed.then_some(Event::WantsNamed { place: number, wants })),
        ))
    }

    pub(crate) fn wants_in(&self, ids: &[String], quantity: u32) -> Result<Option<Wants>, Refusal> {
        if ids.len() > MAX_WANTS {
            return Err(Refusal::invalid("wants", format!("may list at most {MAX_WANTS} items")));
        }
        let mut items = Vec::with_capacity(ids.len());
        for id in ids {
            let item = self.stock.item_named("wants", id)?;
            if items.contains(&item) {
                return Err(Refusal::invalid("wants", format!("item {id:?} is listed twice")));
            }
            items.push(item);
        }
        if quantity == 0 {
            return Err(Refusal::invalid("quantity", "must be at least 1"));
        }
        self.require_within_per_person(quantity.into())?;
        Ok((!items.is_empty()).then_some(Wants { items, quantity, mix: None, size: None }))
    }

    /// Ends the place and releases its open hold. Does nothing if the place has already ended.
    pub(crate) fn end_place(&self, number: Number, ending: Ending) -> Vec<Event> {
        let Ok(place) = self.line.live(number) else { return Vec::new() };
        let release = place
            .hold()
            .filter(|_| place.state == PlaceState::Checkout)
            .map(|hold| Event::HoldReleased { hold });
        release.into_iter().chain([Event::place_ended(number, ending)]).collect()
    }
}
