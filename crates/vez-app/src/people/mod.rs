//! People's records, and the joins and entries that write them.

mod contacts;
mod entries;
mod expiry;
mod grouping;
mod importing;
mod joins;
mod records;

pub(crate) use contacts::detail;
pub use contacts::{Contacts, Subscription, fcm_token};
pub use entries::Applicant;
pub(crate) use grouping::{Group, group};
pub use joins::JoinDetails;
