//! The credentials of a join.
use vez_journal::{Identity, InviteId, Span};

/// What a visitor sends in order to join. Signatures and solutions are already checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JoinCredentials {
    /// See [`is_too_fast`](crate::is_too_fast).
    pub challenge_age: Option<Span>,
    /// How many joins from the same network were too fast recently.
    pub earlier_fast_joins: u32,
    /// Identifies a proof of work or a Turnstile token. Each is valid for one place.
    pub solution: Option<[u8; 16]>,
    /// The visitor's registered details and code. The first usable invite is used.
    pub invites: Vec<InviteId>,
    pub identity: Option<Identity>,
}
