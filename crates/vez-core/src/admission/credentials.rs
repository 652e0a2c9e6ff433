//! What a visitor shows in order to join.
use vez_journal::{Identity, InviteId, Span};

/// What a join shows. Signatures and solutions have been checked by then.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JoinCredentials {
    /// See [`is_hasty`](crate::is_hasty).
    pub filled_in: Option<Span>,
    /// How many hasty joins have lately come from the same network.
    pub hasty_before: u32,
    /// Names a proof of work or a Turnstile token, which buys one place.
    pub solution: Option<[u8; 16]>,
    /// The registered details and the code that might let it in. The first that does is used.
    pub invites: Vec<InviteId>,
    pub identity: Option<Identity>,
}
