//! Who may join: defences against bots, identities and invites.

mod bots;
mod checks;
mod credentials;
mod identity;
mod invites;

pub use bots::{is_too_fast, work_needed};
pub(crate) use checks::AcceptedJoin;
pub use credentials::JoinCredentials;
pub use invites::InviteView;
pub(crate) use invites::{InviteRecords, Invites};
