//! What a sale asks of those who join, what they show, and what haste costs them.

use minicbor::{Decode, Encode};

use crate::limits::MAX_WORK_FACTOR;
use crate::{InviteId, PersonId, Span};

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct BotSettings {
    #[n(0)]
    pub enabled: bool,
    #[n(1)]
    pub human_time: Span,
    #[n(2)]
    pub max_delay: Span,
    #[n(3)]
    pub challenge: Challenge,
    /// How many keys a proof of work takes to find, on average.
    #[n(4)]
    pub work: u32,
    /// How many hasty joins, or challenges, one network has before they cost all that they can.
    #[n(5)]
    pub per_network: u32,
}

/// What a join has to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Challenge {
    /// It only dates the form, and may be left out at the price of a delay.
    #[n(0)]
    Form,
    #[n(1)]
    ProofOfWork,
    #[n(2)]
    Turnstile,
}

impl BotSettings {
    /// The challenge in force.
    pub fn asks(&self) -> Option<Challenge> {
        self.enabled.then_some(self.challenge)
    }

    /// `filled_in` is the time since the challenge was given out, if the join came with one.
    pub fn is_hasty(&self, filled_in: Option<Span>) -> bool {
        self.enabled && filled_in.is_none_or(|time| time < self.human_time)
    }

    /// A network's first instant join waits a quarter of `max_delay`, and from its `per_network`th
    /// on all of it. Whoever takes `human_time` never waits, however busy their network is.
    pub fn delay(&self, filled_in: Option<Span>, hasty_before: u32) -> Span {
        if !self.is_hasty(filled_in) {
            return Span::ZERO;
        }
        let allowed = u64::from(self.per_network.max(1));
        let share = allowed + 3 * u64::from(hasty_before).min(allowed);
        let full = self.max_delay.0 * share / (4 * allowed);
        Span(match filled_in {
            Some(time) => full * (self.human_time.0 - time.0) / self.human_time.0,
            None => full.max(self.max_delay.0.div_ceil(2)),
        })
    }

    /// The work doubles past `per_network` challenges, and again at each fourfold of that.
    pub fn work_after(&self, challenges: u32) -> u32 {
        let doublings = (challenges / self.per_network.max(1)).checked_ilog(4).map_or(0, |n| n + 1);
        self.work * 2u32.pow(doublings).min(MAX_WORK_FACTOR)
    }
}

/// The details that a join must give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct IdentitySettings {
    #[n(0)]
    pub cpf: bool,
    #[n(1)]
    pub email: bool,
    #[n(2)]
    pub account: bool,
}

impl IdentitySettings {
    pub fn is_asked(self) -> bool {
        self != Self::default()
    }
}

/// Who a place or an entry says that it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Identity {
    /// The record of the details given, and then those who stand for each. `per_person` applies to
    /// them all. Anyone can type anyone's details, so they decide nothing else.
    #[n(0)]
    pub people: Vec<PersonId>,
    /// Stands for an account that the shop has signed, and for nothing else.
    #[n(1)]
    pub account: Option<PersonId>,
    /// The same for an e-mail address, which counts once its link has been used.
    #[n(2)]
    pub email: Option<PersonId>,
}

/// What a join shows. Signatures and solutions have been checked by then.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Papers {
    /// See [`BotSettings::is_hasty`].
    pub filled_in: Option<Span>,
    /// How many hasty joins have lately come from the same network.
    pub hasty_before: u32,
    /// Names a proof of work or a Turnstile token, which buys one place.
    pub solution: Option<[u8; 16]>,
    /// The registered details and the code that might let it in. The first that does is used.
    pub invites: Vec<InviteId>,
    pub identity: Option<Identity>,
}
