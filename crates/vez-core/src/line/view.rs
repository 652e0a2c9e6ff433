//! One place, as its visitor sees it.

use vez_journal::{Ending, EntryNumber, Moment, Number, PersonId, Shared, Span};

use super::place::{Holder, Place, PlaceState, PlaceStatus};
use crate::Sale;
use crate::clock::SaleTime;
use crate::stock::Taker;
use crate::{Availability, Choice, Label};
use crate::{HoldView, LinkStatus};
use crate::{SaleState, SaleView};

/// Up to about 70% of a line gives up. So a place is unlikely to get a unit if its position is more
/// than this many times the number of unsold units.
pub(super) const UNLIKELY_DEPTH: u64 = 3;

/// Polls come this often at the front of the line.
const FASTEST_POLL: Span = Span::seconds(1);

/// Each place ahead adds this to the time between polls.
const POLL_STEP: Span = Span(20);

/// Even at the very back, news such as a sell-out arrives within this.
const SLOWEST_POLL: Span = Span::seconds(30);

/// For places whose next change cannot be predicted: on standby, choosing or in checkout.
const STEADY_POLL: Span = Span::seconds(3);

/// A lobby's first polls after the opening are spread over this.
const OPENING_SPREAD: Span = Span::seconds(3);

/// However short the sale's timers are, a visitor is not told to poll faster than this.
const POLL_FLOOR: Span = Span(100);

/// What a place on standby is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StandbyReason {
    NoWantFree,
    /// The place's hold lapsed, and it has one more chance.
    Lapsed,
    /// The place only needs a free turn.
    Next,
}

#[derive(Clone, Debug)]
pub struct PlaceView {
    pub sale: SaleView,
    pub number: Number,
    /// See [`Holder::device`].
    pub device: u8,
    /// The record of the details given at the join.
    pub person: Option<PersonId>,
    /// Whether the place gets no turn until the link sent to its e-mail address is used.
    pub unverified: bool,
    /// In the lobby: whether a message will say when the turn is near.
    pub will_be_called: bool,
    /// What became of the message with that link.
    pub link: LinkStatus,
    /// Whether the unverified address can still be corrected.
    pub can_change_address: bool,
    /// How many more units `per_person` allows this visitor. Their own open hold is not counted.
    pub room: u32,
    pub status: PlaceStatus,
    pub standby_reason: Option<StandbyReason>,
    pub ending: Option<Ending>,
    /// One more than the places ahead that the line has not reached. Only while waiting.
    pub position: Option<u32>,
    /// The position at which it started to wait.
    pub first_position: Option<u32>,
    pub estimate: Option<Span>,
    pub unlikely: bool,
    /// When to ask again, before jitter. `None` once nothing more will happen.
    pub poll_after: Option<Span>,
    /// The longest interval that a busy server may set without harm to the visitor.
    pub poll_within: Span,
    /// Only in the answer to a poll from a page that can follow the line.
    pub far: Option<FarPlace>,
    /// `None` while the items are hidden.
    pub choices: Option<Vec<Choice>>,
    pub wants: Vec<Shared<Label>>,
    pub quantity: u32,
    pub reserved: Option<(Shared<Label>, u32)>,
    /// When the turn or the open hold ends.
    pub expires_at: Option<Moment>,
    /// The place's latest hold, in any state.
    pub hold: Option<Box<HoldView>>,
    /// Whether the place could become an entry now.
    pub can_wait: bool,
    /// The entry that the place became, until that entry is sent to the back.
    pub entry: Option<EntryNumber>,
}

/// What a place that is far from its turn needs, to follow [`LineProgress`](crate::LineProgress).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FarPlace {
    /// `None` in the lobby.
    pub rank: Option<u32>,
    /// How many places the line had reached when the place had its position.
    pub reached: u64,
    /// When to ask about the place again, unless its turn nears first.
    pub ask_after: Span,
}

impl PlaceView {
    pub fn holder(&self) -> Holder {
        Holder { number: self.number, device: self.device }
    }

    /// Makes the visitor poll less often: the interval becomes `percent` of the usual one.
    pub fn slow_polls(&mut self, percent: u64) {
        let stretched =
            |usual: Span| Span(usual.0 * percent / 100).min(self.poll_within).max(usual);
        self.poll_after = self.poll_after.map(stretched);
    }
}

impl Sale {
    /// A place that has left memory shows as expired.
    pub fn place(&self, now: Moment, number: Number) -> PlaceView {
        let mut view = PlaceView {
            sale: self.overview(),
            number,
            device: 0,
            person: None,
            unverified: false,
            will_be_called: false,
            link: LinkStatus::NotSent,
            can_change_address: false,
            room: self.room_of_place(number),
            status: PlaceStatus::Expired,
            standby_reason: None,
            ending: None,
            position: None,
            first_position: None,
            estimate: None,
            unlikely: false,
            poll_after: None,
            poll_within: Span::ZERO,
            far: None,
            choices: None,
            wants: Vec::new(),
            quantity: 1,
            reserved: None,
            expires_at: None,
            hold: None,
            can_wait: false,
            entry: self.entry_from(number),
        };
        if let Some(place) = self.line.get(number) {
            (view.device, view.person) = (place.moves, place.people().first().copied());
            view.hold = place.hold().and_then(|hold| self.hold(hold)).map(Box::new);
            match place.state {
                PlaceState::Ended { ending, .. } => {
                    (view.status, view.ending) = (ending.into(), Some(ending))
                }
                // A long line is closed in several steps, but everyone is told at once.
                _ if self.line_has_ended() && place.state != PlaceState::Checkout => {
                    view.status = PlaceStatus::Closed
                }
                _ => self.describe_live(self.time(now), place, &mut view),
            }
        }
        view
    }

    /// The live places that joined with one of these records.
    pub fn places_of(&self, now: Moment, people: &[PersonId]) -> Vec<PlaceView> {
        let places = people
            .iter()
            .flat_map(|&person| self.line.index().claiming(person))
            .map(|number| self.place(now, number));
        places.filter(|place| place.person.is_some_and(|own| people.contains(&own))).collect()
    }

    /// Whether both places joined with the same e-mail address.
    pub fn share_an_address(&self, one: Number, other: Number) -> bool {
        let email = |number| self.line.get(number).and_then(Place::email);
        email(one).is_some() && email(one) == email(other)
    }

    fn describe_live(&self, time: SaleTime, place: &Place, view: &mut PlaceView) {
        view.status = place.status();
        view.unverified = place.unverified_email().is_some();
        if let Some(extras) = place.extras.as_ref().filter(|_| view.unverified) {
            view.link = extras.links.1;
            view.can_change_address = self.require_address_can_change(view.number).is_ok();
        }
        view.can_wait = self.has_waitlist() && self.require_may_wait(time, place).is_ok();
        view.choices = (!self.stock.is_plain_room() && self.sees_items(time, place))
            .then(|| self.choices(Taker::Place(place)));
        if let Some(wants) = place.wants() {
            view.wants = wants.items.iter().map(|&item| self.stock.label(item).clone()).collect();
            view.quantity = wants.quantity;
        }
        // `news_in` is the time until the next change that the visitor must not miss.
        let (mut poll_after, mut news_in) = (STEADY_POLL, None);
        match &place.state {
            PlaceState::Lobby { ready_at } => {
                view.will_be_called = self.will_call(view.number);
                let opening =
                    self.settings.opens_at.map_or(Span::ZERO, |at| self.time(at).since(time));
                let spread = Span(u64::from(view.number.0) * 37 % OPENING_SPREAD.0);
                let reveal = Some(ready_at.since(time)).filter(|&wait| wait > Span::ZERO);
                poll_after = reveal.unwrap_or(SLOWEST_POLL).min(opening + spread);
                if view.unverified {
                    poll_after = poll_after.min(STEADY_POLL);
                }
                news_in = Some(reveal.unwrap_or(opening).min(opening));
            }
            PlaceState::Waiting { ready_at, first_position } => {
                let position = self.position_of(place);
                (view.position, view.first_position) = (Some(position), Some(*first_position));
                view.unlikely = self.is_unlikely(position);
                // To be reached by the line is of no use if too few units are left for the wants.
                let could_buy = place.wants().is_none_or(|wants| {
                    wants.items.iter().any(|&item| self.supply().unsold(item) >= wants.quantity)
                });
                let moving = view.sale.state == SaleState::Open
                    && view.sale.availability != Availability::SoldOut
                    && could_buy;
                view.estimate = self
                    .line
                    .pace()
                    .reached
                    .estimate(time, position)
                    .filter(|_| moving && !view.unlikely);
                let reveal = Some(ready_at.since(time)).filter(|&wait| wait > Span::ZERO);
                news_in =
                    view.estimate.map(|wait| Span(wait.0 / 2)).into_iter().chain(reveal).min();
                poll_after = waiting_poll(position, news_in);
            }
            PlaceState::Standby | PlaceState::Yielding { .. } => {
                view.standby_reason = Some(self.standby_reason(place));
                view.unlikely = view.sale.availability == Availability::SoldOut;
            }
            PlaceState::Choosing(turn) => {
                view.reserved = turn
                    .reserved
                    .map(|amount| (self.stock.label(amount.item).clone(), amount.quantity));
                (view.expires_at, news_in) = (Some(self.moment(turn.until)), Some(Span::ZERO));
            }
            PlaceState::Checkout | PlaceState::Ended { .. } => {
                view.expires_at = view.hold.as_ref().and_then(|hold| hold.expires_at);
                news_in = Some(Span::ZERO);
            }
        }
        // At this interval, one lost poll does no harm, and the visitor sees a turn early.
        let line = &self.settings.line;
        let (silence, turn) = (line.away_after.min(line.place_ttl).0, line.choose_time.0);
        view.poll_after = Some(poll_after.min(Span((silence / 3).min(turn / 4))).max(POLL_FLOOR));
        // The longest interval still leaves time to retry a refused poll and to use the turn.
        let longest = Span((silence / 2).min(turn * 3 / 4));
        view.poll_within = news_in.map_or(longest, |soon| soon.min(longest));
    }

    /// For a waiting place.
    pub(super) fn position_of(&self, place: &Place) -> u32 {
        u32::try_from(self.line.index().waiting.rank(place.rank.0)).expect("ranks fit")
    }

    pub(super) fn is_unlikely(&self, position: u32) -> bool {
        !self.stock.is_plain_room()
            && u64::from(position) > UNLIKELY_DEPTH * self.supply().total_unsold()
    }

    fn standby_reason(&self, place: &Place) -> StandbyReason {
        if place.has_lapsed {
            StandbyReason::Lapsed
        } else if place.wants().is_some() && self.supply().first_free_want(place).is_none() {
            StandbyReason::NoWantFree
        } else {
            StandbyReason::Next
        }
    }
}

/// The poll interval: short at the front and long at the back, but not beyond `news_in`.
fn waiting_poll(position: u32, news_in: Option<Span>) -> Span {
    let by_position = FASTEST_POLL + Span(POLL_STEP.0 * u64::from(position - 1));
    by_position.min(news_in.unwrap_or(SLOWEST_POLL)).clamp(FASTEST_POLL, SLOWEST_POLL)
}
