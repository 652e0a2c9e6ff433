//! The people and keys that may run sales, and what each may do.

mod account;
mod activity;
mod api_keys;
mod callers;
mod link_signer;
mod links;
mod passwords;
mod permissions;
mod records;
mod second_factor;
mod sessions;
mod users;

pub use account::{PasswordChange, SignIn};
pub use activity::Activity;
pub use api_keys::{KeyRequest, ShownKey};
pub use callers::Caller;
pub use link_signer::Links;
pub use links::{LinkDetails, LinkUse};
pub use permissions::{Permission, Role};
pub(crate) use records::Team;
pub use second_factor::NewSecondFactor;
pub use sessions::Session;
pub use users::{ShownUser, UserRequest};
