//! One visitor's spot in the line.

use minicbor::{Decode, Encode};
use vez_journal::{
    Ending, HoldNumber, Identity, InviteId, ItemIndex, ItemQuantity, Number, PassReason, PersonId,
    Rank, Shared, Span, Wants,
};

use crate::clock::SaleTime;

/// There can be millions, so what not all of them have is kept apart, and shared where it is alike.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Place {
    #[n(0)] pub rank: Rank,
    #[n(1)] pub heard_at: SaleTime,
    #[n(2)] pub away: bool,
    #[n(3)] pub has_lapsed: bool,
    #[n(4)] pub state: PlaceState,
    #[n(5)] pub moves: u8,
    #[n(6)] pub extras: Option<Shared<Extras>>,
}

const _: () = assert!(size_of::<Option<Place>>() <= 40, "a waiting place has 64 bytes in all");

/// A place's wants, its latest hold, and what the sale's defences know of it.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Extras {
    #[n(0)] pub identity: Identity,
    #[n(1)] pub unverified: bool,
    #[n(2)] pub invite: Option<InviteId>,
    #[n(3)] pub delay: Option<Delay>,
    #[n(4)] pub hold: Option<HoldNumber>,
    #[n(5)] pub wants: Option<Wants>,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub(crate) enum Delay {
    /// In the lobby, where the opening may yet be moved.
    #[n(0)] FromOpening(#[n(0)] Span),
    #[n(1)] Until(#[n(0)] SaleTime),
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub(crate) enum PlaceState {
    /// The line has not reached it, and waits for it until `ready_at`.
    #[n(0)] Waiting { #[n(0)] ready_at: SaleTime, #[n(1)] first_position: u32 },
    #[n(1)] Standby,
    /// On standby after a lapse, but not to be served until the next person has had `item`.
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

    /// Its latest, in any state.
    pub fn hold(&self) -> Option<HoldNumber> {
        self.extras.as_ref()?.hold
    }

    pub fn reserved(&self) -> Option<ItemQuantity> {
        self.turn()?.reserved
    }

    /// Why it cannot use a turn, whatever is in stock.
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

    /// The identities that are known to be its own.
    pub fn verified(&self) -> impl Iterator<Item = PersonId> {
        self.extras.iter().flat_map(|extras| {
            let Identity { account, email, .. } = extras.identity;
            account.into_iter().chain(email.filter(|_| !extras.unverified))
        })
    }

    /// The address that it joined with, verified or not.
    pub fn email(&self) -> Option<PersonId> {
        self.extras.as_ref()?.identity.email
    }

    /// The e-mail address that it has yet to verify.
    pub fn claim(&self) -> Option<PersonId> {
        self.extras.as_ref().filter(|extras| extras.unverified)?.identity.email
    }

    /// The invite of which it takes up a use.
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
            Ending::Left | Ending::Revoked | Ending::Duplicate => Self::Left,
            Ending::Silent | Ending::TurnOver | Ending::HoldLapsed => Self::Expired,
            Ending::Closed => Self::Closed,
            Ending::Waitlisted => Self::Waitlisted,
        }
    }
}

/// A place, as one device's token names it. Moving the place ends the tokens of earlier devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub number: Number,
    /// How often the place had been moved when the token was made.
    pub device: u8,
}
