//! People's records, and the joins and entries that write them.

mod contacts;
mod entries;
mod expiry;
mod joins;
mod records;

pub use contacts::{Contacts, Subscription, fcm_token};
pub use entries::Applicant;
pub use joins::JoinDetails;
