//! One visitor's place in the line.

use minicbor::{Decode, Encode};
use vez_journal::{
    Ending, HoldNumber, Identity, InviteId, ItemIndex, ItemQuantity, Number, PassReason, PersonId,
    Rank, Shared, Span, Wants,
};

use crate::clock::SaleTime;
use crate::notices::LinkStatus;

/// A sale can have millions of places, so optional data is in `extras`, which places can share.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Place {
    #[n(0)] pub rank: Rank,
    /// In the future while the place rests.
    #[n(1)] pub heard_at: SaleTime,
    #[n(2)] pub away: bool,
    #[n(3)] pub has_lapsed: bool,
    #[n(4)] pub state: PlaceState,
    #[n(5)] pub moves: u8,
    #[n(6)] pub extras: Option<Shared<Extras>>,
    /// How often its wants have changed.
    #[n(7)] pub changes: u8,
}

const _: () = assert!(size_of::<Option<Place>>() <= 40, "a waiting place has 64 bytes in all");

/// A place's wants, its latest hold, and the results of the checks on its join.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Extras {
    #[n(0)] pub identity: Identity,
    #[n(1)] pub unverified: bool,
    #[n(2)] pub invite: Option<InviteId>,
    #[n(3)] pub delay: Option<Delay>,
    #[n(4)] pub hold: Option<HoldNumber>,
    #[n(5)] pub wants: Option<Wants>,
    /// See [`Event::Joined`](crate::Event::Joined).
    #[n(6)] pub first_place: Option<Number>,
    #[n(7)] pub unseen_turns: u8,
    /// How many links were asked for, and what became of the last one.
    #[n(8)] pub links: (u8, LinkStatus),
    /// How often the e-mail address has changed. A link is valid only for its own version.
    #[n(9)] pub address_version: u8,
    /// Whether its visitor is still to be told that their turn is near.
    #[n(10)] pub to_call: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub(crate) enum Delay {
    /// For a place in the lobby, because the opening time may still change.
    #[n(0)] FromOpening(#[n(0)] Span),
    #[n(1)] Until(#[n(0)] SaleTime),
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub(crate) enum PlaceState {
    /// The line has not reached the place, and will not serve or pass it before `ready_at`.
    #[n(0)] Waiting { #[n(0)] ready_at: SaleTime, #[n(1)] first_position: u32 },
    #[n(1)] Standby,
    /// On standby after a lapse, and not served until the next person has had a turn for `item`.
    #[n(2)] Yielding { #[n(0)] item: ItemIndex },
    #[n(3)] Choosing(#[n(0)] Box<Turn>),
    #[n(4)] Checkout,
    #[n(5)] Ended { #[n(0)] ending: Ending, #[n(1)] at: SaleTime },
    #[n(6)] Lobby { #[n(0)] ready_at: SaleTime },
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Turn {
    #[n(0)] pub since: SaleTime,
    #[n(1)] pub until: SaleTime,
    #[n(2)] pub reserved: Option<ItemQuantity>,
}

impl Place {
    pub fn status(&self) -> PlaceStatus {
        match self.state {
            PlaceState::Lobby { .. } => PlaceStatus::Lobby,
            PlaceState::Waiting { .. } => PlaceStatus::Waiting,
            PlaceState::Standby | PlaceState::Yielding { .. } => PlaceStatus::Standby,
            PlaceState::Choosing(_) => PlaceStatus::Choosing,
            PlaceState::Checkout => PlaceStatus::Checkout,
            PlaceState::Ended { ending, .. } => ending.into(),
        }
    }

    pub fn is_live(&self) -> bool {
        !matches!(self.state, PlaceState::Ended { .. })
    }

    pub fn turn(&self) -> Option<&Turn> {
        match &self.state {
            PlaceState::Choosing(turn) => Some(turn),
            _ => None,
        }
    }

    pub fn wants(&self) -> Option<&Wants> {
        self.extras.as_ref()?.wants.as_ref()
    }

    /// The place's latest hold, in any state.
    pub fn hold(&self) -> Option<HoldNumber> {
        self.extras.as_ref()?.hold
    }

    pub fn reserved(&self) -> Option<ItemQuantity> {
        self.turn()?.reserved
    }

    /// Why the place cannot use a turn, even if units are free.
    pub fn blocking_reason(&self) -> Option<PassReason> {
        match self.extras.as_deref() {
            Some(Extras { unverified: true, .. }) => Some(PassReason::Unverified),
            Some(Extras { delay: Some(_), .. }) => Some(PassReason::Delayed),
            _ => self.away.then_some(PassReason::Away),
        }
    }

    /// See [`Identity::people`].
    pub fn people(&self) -> &[PersonId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.identity.people)
    }

    /// The id of a typed CPF, unless the account or the e-mail address proves the same id.
    pub fn claimed(&self) -> Option<PersonId> {
        self.extras.as_ref()?.identity.cpf.filter(|cpf| !self.people().contains(cpf))
    }

    pub fn address_version(&self) -> u8 {
        self.extras.as_ref().map_or(0, |extras| extras.address_version)
    }

    /// Whether the place has a turn, and has not been heard from since the turn began.
    pub fn has_unseen_turn(&self) -> bool {
        self.turn().is_some_and(|turn| self.heard_at < turn.since)
    }

    /// The place's signed account and its verified e-mail address.
    pub fn verified(&self) -> impl Iterator<Item = PersonId> {
        self.extras.iter().flat_map(|extras| {
            let Identity { account, email, .. } = extras.identity;
            account.into_iter().chain(email.filter(|_| !extras.unverified))
        })
    }

    /// The e-mail address that the place joined with, verified or not.
    pub fn email(&self) -> Option<PersonId> {
        self.extras.as_ref()?.identity.email
    }

    /// The place's e-mail address, while it is not verified.
    pub fn unverified_email(&self) -> Option<PersonId> {
        self.extras.as_ref().filter(|extras| extras.unverified)?.identity.email
    }

    /// The invite that the place uses. `None` if it ended without a purchase or an entry.
    pub fn invite_in_use(&self) -> Option<InviteId> {
        let has_something =
            self.is_live() || matches!(self.status(), PlaceStatus::Done | PlaceStatus::Waitlisted);
        self.extras.as_ref()?.invite.filter(|_| has_something)
    }

    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_with(|| Shared::new(Extras::default())).make_mut()
    }

    pub fn set_wants(&mut self, wants: Option<Wants>) {
        if self.wants() != wants.as_ref() {
            self.extras_mut().wants = wants;
            self.extras.take_if(|extras| **extras == Extras::default());
        }
    }

    /// The line has come to the place. That ends a rest, in which its visitor has seen nothing.
    pub fn reach(&mut self, time: SaleTime, state: PlaceState) {
        self.state = state;
        if self.heard_at > time {
            self.heard_at = time - Span(1);
        }
    }

    pub fn hear(&mut self, time: SaleTime) {
        (self.heard_at, self.away) = (time, false);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PlaceStatus {
    Lobby,
    Waiting,
    Standby,
    Choosing,
    Checkout,
    Done,
    Waitlisted,
    Left,
    Expired,
    Closed,
}

impl PlaceStatus {
    pub const ALL: [Self; 10] = [
        Self::Lobby,
        Self::Waiting,
        Self::Standby,
        Self::Choosing,
        Self::Checkout,
        Self::Done,
        Self::Waitlisted,
        Self::Left,
        Self::Expired,
        Self::Closed,
    ];

    pub fn is_live(self) -> bool {
        matches!(
            self,
            Self::Lobby | Self::Waiting | Self::Standby | Self::Choosing | Self::Checkout
        )
    }
}

impl From<Ending> for PlaceStatus {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Bought => Self::Done,
            Ending::Left | Ending::Revoked | Ending::Duplicate | Ending::AtLimit => Self::Left,
            Ending::Silent | Ending::TurnOver | Ending::HoldLapsed => Self::Expired,
            Ending::Closed => Self::Closed,
            Ending::Waitlisted => Self::Waitlisted,
        }
    }
}

/// A place and a device, as named by a token. Moving the place makes earlier tokens invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub number: Number,
    /// How often the place had been moved when the token was made.
    pub device: u8,
}
