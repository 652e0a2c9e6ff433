//! Which scene a visitor is in, and the parts of the page that change while it is open.

use serde::Serialize;
use vez_app::orders::OrderState;
use vez_app::resources::Prices;
use vez_app::theme::{fingerprint, translations};
use vez_app::{EntryLink, LinkKind, jittered, jittered_within};
use vez_core::{
    Availability, ChargeState, EntryStatus, EntryView, HoldStatus, HoldView, LONGEST_REST, Moment,
    PartyStatus, PartyView, PlaceStatus, PlaceView, SaleState, SaleView, Span, next_opening,
};

use super::line_document::shared_revision;
use super::request::PageRequest;

/// How often a visitor with no place polls.
const NO_PLACE_POLL: Span = Span::seconds(20);

/// How often a visitor polls after their place or entry has ended.
const ENDED_POLL: Span = Span::minutes(1);

/// How often an order's page polls while a provider, or else the operator, may confirm its payment.
const PAYMENT_POLL: Span = Span::seconds(2);
const REVIEW_POLL: Span = Span::seconds(10);

/// Without the script the whole page reloads, so leave the visitor time to read.
const FASTEST_RELOAD: Span = Span::seconds(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scene {
    Scheduled,
    Join,
    Lobby,
    Waiting,
    Standby,
    SoldOut,
    Choosing,
    Admitted,
    Checkout,
    Done,
    Left,
    Expired,
    Closed,
    NoLine,
    WaitlistForm,
    Waitlisted,
    EntryUnconfirmed,
    EntryConfirm,
    EntryWaiting,
    EntryOffer,
    EntryLeft,
    EntryExpired,
    EntryClosed,
    EntryChange,
    PartyForm,
    PartyClosed,
    PartyWaiting,
    PartyCalled,
    PartySeated,
    PartyEnded,
    Poster,
    OrderForm,
    OrderPay,
    OrderReview,
    OrderPaid,
    OrderEnded,
    Address,
    Move,
    Take,
    Verify,
    Staff,
    Fairness,
    Error,
}

/// A sale as one visitor sees it.
pub(super) struct PageState {
    pub scene: Scene,
    pub sale: SaleView,
    pub place: Option<PlaceView>,
    /// On a sale's page: the entry that this browser should see instead.
    pub own_entry: Option<OwnEntry>,
    /// On an entry's page.
    pub entry: Option<EntryView>,
    /// On an order's page.
    pub order: Option<HoldView>,
    /// Whether this browser's place has gone to another device.
    pub has_moved: bool,
    /// On a party's form: the wait of a usual party.
    pub usual_wait: Option<Span>,
    pub now: Moment,
}

/// A browser's live entry, or one that has bought all that the person may.
#[derive(Clone, Copy)]
pub(super) struct OwnEntry {
    pub link: EntryLink,
    pub is_live: bool,
}

/// What the script polls. It fetches the page again when `revision` changes.
#[derive(Serialize)]
pub(super) struct Status {
    pub revision: String,
    pub poll_after_ms: Option<u64>,
    pub position: Option<String>,
    pub eta: Option<String>,
    pub progress: Option<u64>,
    pub countdown_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<Follow>,
}

/// Tells the script to poll the line's public document for a while, and not this status.
#[derive(Serialize)]
pub(super) struct Follow {
    /// What the document has now.
    revision: String,
    reached: Option<u64>,
    rank: Option<u32>,
    position: Option<u32>,
    first_position: Option<u32>,
    ask_after_ms: u64,
}

impl PageState {
    pub fn new(
        sale: SaleView,
        place: Option<PlaceView>,
        own_entry: Option<OwnEntry>,
        now: Moment,
    ) -> Self {
        let without_place = match sale.state {
            SaleState::Closed => Scene::Closed,
            SaleState::Scheduled => Scene::Scheduled,
            SaleState::Lobby => Scene::Join,
            SaleState::Open | SaleState::Paused if sale.settings.line.enabled => Scene::Join,
            _ if next_opening(&sale.settings, now).is_some() => Scene::PartyClosed,
            _ if sale.settings.is_hosted() => Scene::PartyForm,
            SaleState::Open | SaleState::Paused if sale.has_waitlist => Scene::WaitlistForm,
            SaleState::Open | SaleState::Paused => Scene::NoLine,
        };
        let own_scene = place.as_ref().and_then(|place| match place.status {
            PlaceStatus::Lobby => Some(Scene::Lobby),
            PlaceStatus::Waiting | PlaceStatus::Standby
                if matches!(sale.state, SaleState::Scheduled | SaleState::Lobby) =>
            {
                Some(Scene::Scheduled)
            }
            PlaceStatus::Waiting | PlaceStatus::Standby
                if sale.availability == Availability::SoldOut =>
            {
                Some(Scene::SoldOut)
            }
            PlaceStatus::Waiting => Some(Scene::Waiting),
            PlaceStatus::Standby => Some(Scene::Standby),
            PlaceStatus::Choosing if sale.settings.items.is_empty() => Some(Scene::Admitted),
            PlaceStatus::Choosing => Some(Scene::Choosing),
            PlaceStatus::Checkout => Some(Scene::Checkout),
            PlaceStatus::Done => Some(Scene::Done),
            PlaceStatus::Waitlisted => {
                own_entry.filter(|own| own.is_live).map(|_| Scene::Waitlisted)
            }
            // These two scenes offer to join again, so they are used only if joining is possible.
            PlaceStatus::Left if without_place == Scene::Join => Some(Scene::Left),
            PlaceStatus::Expired if without_place == Scene::Join && place.ending.is_some() => {
                Some(Scene::Expired)
            }
            PlaceStatus::Left | PlaceStatus::Expired | PlaceStatus::Closed => None,
        });
        Self {
            scene: own_scene.unwrap_or(without_place),
            sale,
            place: place.filter(|_| own_scene.is_some()),
            own_entry,
            entry: None,
            order: None,
            has_moved: false,
            usual_wait: None,
            now,
        }
    }

    pub fn of_entry(entry: EntryView, link: LinkKind, now: Moment) -> Self {
        let confirms = link != LinkKind::Plain;
        let scene = match entry.status {
            EntryStatus::Seated => Scene::PartySeated,
            EntryStatus::Waiting if entry.party.is_some() => Scene::PartyWaiting,
            EntryStatus::Offered if entry.party.is_some() => Scene::PartyCalled,
            _ if entry.party.is_some() => Scene::PartyEnded,
            EntryStatus::Waiting if entry.unconfirmed && confirms => Scene::EntryConfirm,
            EntryStatus::Waiting if entry.unconfirmed => Scene::EntryUnconfirmed,
            EntryStatus::Waiting => Scene::EntryWaiting,
            EntryStatus::Offered => Scene::EntryOffer,
            EntryStatus::Checkout => Scene::Checkout,
            EntryStatus::Done => Scene::Done,
            EntryStatus::Left => Scene::EntryLeft,
            EntryStatus::Expired => Scene::EntryExpired,
            EntryStatus::Closed => Scene::EntryClosed,
        };
        Self {
            scene,
            sale: entry.sale.clone(),
            place: None,
            own_entry: None,
            entry: Some(entry),
            order: None,
            has_moved: false,
            usual_wait: None,
            now,
        }
    }

    pub fn of_order(sale: SaleView, hold: HoldView, now: Moment) -> Self {
        let charge = hold.order.as_ref().and_then(|order| order.charges.last());
        let scene = match hold.status {
            HoldStatus::Sold | HoldStatus::Cancelled => Scene::OrderPaid,
            _ if OrderState::of(&hold) == Some(OrderState::ToCheck) => Scene::OrderReview,
            HoldStatus::Lapsed | HoldStatus::Released => Scene::OrderEnded,
            _ if charge.is_some_and(|charge| charge.state == ChargeState::Open) => Scene::OrderPay,
            HoldStatus::Held | HoldStatus::Paying => Scene::OrderForm,
        };
        Self {
            scene,
            sale,
            place: None,
            own_entry: None,
            entry: None,
            order: Some(hold),
            has_moved: false,
            usual_wait: None,
            now,
        }
    }

    pub fn party(&self) -> Option<&PartyView> {
        self.entry.as_ref()?.party.as_ref()
    }

    /// Whether the visitor has a place or an entry that has not ended.
    pub fn is_live(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.status.is_live())
            || self.entry.as_ref().is_some_and(|entry| entry.status.is_live())
    }

    pub fn has_turn(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.status == PlaceStatus::Choosing)
            || self.entry.as_ref().is_some_and(|entry| entry.offer.is_some())
    }

    /// How many more units `per_person` allows this visitor, as far as Vez knows them.
    pub fn room(&self) -> u32 {
        let own = self.place.as_ref().map(|place| place.room);
        own.or_else(|| Some(self.entry.as_ref()?.room)).unwrap_or(self.sale.settings.per_person)
    }

    /// Whether the sale takes new people now: in its line, or else on its waitlist.
    pub fn takes_people(&self) -> bool {
        match self.sale.state {
            SaleState::Scheduled | SaleState::Closed => false,
            SaleState::Lobby => true,
            SaleState::Open | SaleState::Paused => {
                self.sale.settings.line.enabled || self.sale.has_waitlist
            }
        }
    }

    /// The order's hold, or the latest hold of the place or the entry.
    pub fn hold(&self) -> Option<&HoldView> {
        self.place
            .as_ref()
            .and_then(|place| place.hold.as_deref())
            .or_else(|| self.entry.as_ref()?.hold.as_ref())
            .or(self.order.as_ref())
    }

    pub fn status(&self, request: &PageRequest) -> Status {
        let place = self.place.as_ref();
        let entry = self.entry.as_ref();
        let position = place.and_then(|place| place.position).or_else(|| entry?.position);
        let estimate = place.and_then(|place| place.estimate).or_else(|| entry?.estimate);
        let progress = |(position, first): (u32, u32)| {
            u64::from(first.saturating_sub(position)) * 100 / u64::from(first)
        };
        Status {
            revision: self.revision(),
            poll_after_ms: self.poll_after().map(jittered),
            position: position
                .map(|position| translations::number(request.language, position.into())),
            eta: estimate
                .and_then(|wait| request.site.theme.translations.estimate(request.language, wait)),
            progress: position.zip(place.and_then(|place| place.first_position)).map(progress),
            countdown_ms: self.deadline().map(|deadline| deadline.since(self.now).0),
            follow: self.follow(),
        }
    }

    /// Whether the visitor's place is far from its turn, so that the script has the sale's news.
    pub fn is_far(&self) -> bool {
        matches!(self.scene, Scene::Lobby | Scene::Waiting | Scene::SoldOut)
            && self.place.as_ref().is_some_and(|place| place.far.is_some())
    }

    fn follow(&self) -> Option<Follow> {
        let place = self.place.as_ref();
        let far = place.and_then(|place| place.far).filter(|_| self.is_far());
        let awaits_opening = self.scene == Scene::Scheduled && place.is_none();
        let ask_after = far.map(|far| far.ask_after).or(awaits_opening.then_some(LONGEST_REST))?;
        Some(Follow {
            revision: shared_revision(&self.sale),
            reached: far.map(|far| far.reached),
            rank: far.and_then(|far| far.rank),
            position: place.and_then(|place| place.position),
            first_position: place.and_then(|place| place.first_position),
            ask_after_ms: jittered_within(ask_after),
        })
    }

    pub fn awaits_lobby(&self) -> bool {
        self.sale.state == SaleState::Scheduled
            && self.sale.settings.lobby_opens_at.is_some()
            && self.place.is_none()
    }

    /// When the countdown ends.
    pub fn deadline(&self) -> Option<Moment> {
        match self.scene {
            Scene::Scheduled if self.awaits_lobby() => self.sale.settings.lobby_opens_at,
            Scene::Scheduled | Scene::Lobby => self.sale.settings.opens_at,
            Scene::Join => {
                self.sale.settings.opens_at.filter(|_| self.sale.state == SaleState::Lobby)
            }
            Scene::EntryOffer => Some(self.entry.as_ref()?.offer.as_ref()?.expires_at),
            Scene::Checkout | Scene::OrderForm | Scene::OrderPay => self.hold()?.expires_at,
            Scene::PartyCalled => self.party()?.called_until,
            Scene::WaitlistForm => None,
            _ => self.place.as_ref()?.expires_at,
        }
    }

    /// When a browser without the script reloads. It must not reload a form that is being filled.
    pub fn reload_seconds(&self) -> Option<u64> {
        let just_after_deadline =
            self.deadline().map(|deadline| deadline.since(self.now) + Span::seconds(1));
        let wait = match self.scene {
            Scene::Scheduled | Scene::Lobby => just_after_deadline?.min(Span::minutes(1)),
            Scene::Choosing | Scene::Admitted | Scene::EntryOffer => just_after_deadline?,
            Scene::EntryWaiting
            | Scene::EntryUnconfirmed
            | Scene::OrderPay
            | Scene::PartyWaiting
            | Scene::PartyCalled => NO_PLACE_POLL,
            Scene::OrderReview | Scene::PartyClosed => ENDED_POLL,
            Scene::Checkout => just_after_deadline?.clamp(FASTEST_RELOAD, Span::seconds(30)),
            _ => self
                .place
                .as_ref()?
                .poll_after?
                .max(FASTEST_RELOAD.min(Span(self.sale.settings.line.away_after.0 / 3))),
        };
        Some(wait.0.div_ceil(1_000))
    }

    fn poll_after(&self) -> Option<Span> {
        match self.scene {
            Scene::Scheduled | Scene::Join | Scene::OrderForm | Scene::PartyForm => {
                Some(NO_PLACE_POLL)
            }
            Scene::OrderPay => Some(PAYMENT_POLL),
            Scene::OrderReview | Scene::OrderEnded => Some(REVIEW_POLL),
            // The host may undo a no-show.
            Scene::PartyEnded if self.party()?.status == PartyStatus::NoShow => Some(REVIEW_POLL),
            Scene::OrderPaid | Scene::PartyClosed => Some(ENDED_POLL),
            // These offer to join again, or show a purchase that the shop may still cancel.
            Scene::Done | Scene::Left | Scene::Expired | Scene::EntryLeft | Scene::EntryExpired => {
                self.takes_people().then_some(ENDED_POLL)
            }
            _ => self
                .place
                .as_ref()
                .and_then(|place| place.poll_after)
                .or_else(|| self.entry.as_ref()?.poll_after),
        }
    }

    /// A hash of all that the page shows, except the values that [`Status`] carries. Far from its
    /// turn, the page also has the sale's news and the items' states from the line's document.
    fn revision(&self) -> String {
        let is_near = !self.is_far();
        let place = self.place.as_ref().map(|place| {
            let choices = place.choices.iter().flatten().map(|choice| {
                (&choice.label.id, is_near.then_some((choice.units, choice.sold_out)), choice.price)
            });
            let wants = place.wants.iter().map(|label| &label.id);
            (
                place.number.0,
                is_near.then_some(place.unlikely),
                place.standby_reason,
                Vec::from_iter(choices),
                Vec::from_iter(wants),
                place.quantity,
                place.can_wait,
                (place.unverified, place.link, place.will_be_called),
            )
        });
        let crowd = (self.scene == Scene::Join).then_some(self.sale.waiting);
        let hold = self.hold().map(|hold| {
            let cancelled: u32 = hold.cancelled.iter().map(|(_, quantity)| quantity).sum();
            let order = hold.order.as_ref().map(|order| {
                let charges = order
                    .charges
                    .iter()
                    .map(|charge| (charge.state, charge.instructions.is_empty()));
                let refunds = hold.refunds.iter().map(|refund| (refund.resolved, refund.automatic));
                (order.claim, Vec::from_iter(charges), Vec::from_iter(refunds))
            });
            (
                hold.number.0,
                hold.status,
                hold.refund_required,
                cancelled,
                hold.delivered,
                order,
                Vec::from_iter(hold.tickets.iter().map(|ticket| ticket.admissions.len())),
            )
        });
        let entry = self.entry.as_ref().map(|entry| {
            let offer = entry.offer.as_ref().map(|offer| {
                (offer.number.0, offer.accept_in.is_some(), offer.needs_proof, offer.total)
            });
            let wants = Vec::from_iter(entry.wants.iter().map(|label| &label.id));
            let news = (
                entry.link,
                entry.bounced,
                entry.missed_free_units,
                entry.off_sale,
                entry.was_drawn,
                entry.party.as_ref().map(|party| {
                    (party.status, party.size, party.item.as_ref().map(|label| &label.id))
                }),
            );
            (
                entry.obstacle.map(|obstacle| obstacle as u8),
                entry.misses,
                offer,
                wants,
                entry.quantity,
                news,
            )
        });
        // An offer's deadline moves until its message is delivered, and the status carries that.
        let deadline =
            self.deadline().filter(|_| self.scene != Scene::EntryOffer).map(|deadline| deadline.0);
        let prices = Prices::of(&self.sale)
            .map(|prices| (prices.lowest, prices.highest, prices.fee, prices.shipping));
        fingerprint((
            (self.scene, self.has_moved),
            is_near.then_some((
                self.sale.message.as_deref(),
                self.sale.state,
                self.sale.availability,
            )),
            (self.sale.settings.per_person, self.sale.has_waitlist, self.room(), prices),
            (
                Vec::from_iter(
                    self.sale.lots.iter().map(|lots| lots.current().map(|lot| &lot.name)),
                ),
                self.sale.draw_at.map(|at| at.0),
            ),
            (crowd, self.usual_wait.map(|wait| wait.0.div_ceil(Span::minutes(1).0))),
            deadline,
            place,
            hold,
            entry,
        ))
    }
}
