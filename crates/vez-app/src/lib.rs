//! The use cases of Vez: who may do what, joining, checkout, imports and messages.
//!
//! This crate has no HTTP and no sale rules. A use case checks its input, stores people's records,
//! sends commands to a sale, and signs the result. Most use cases are methods of [`App`].

#![expect(missing_debug_implementations, reason = "personal data and tokens must not reach a log")]

mod admission;
mod app;
mod brand;
mod checkout;
mod corrections;
mod deletion;
mod documents;
mod door;
pub mod drafts;
mod encryption;
mod error;
mod fairness;
mod installation;
mod journal;
mod key_throttle;
mod keys;
mod line_documents;
mod lists;
mod messages;
mod networks;
pub mod orders;
mod parties;
mod passes;
mod people;
mod personal_data;
mod polling;
mod public_audits;
mod report;
pub mod resources;
mod search;
mod settings;
pub mod setup;
pub mod sheets;
mod signer;
mod site;
pub mod team;
pub mod theme;
mod tokens;
mod turnstile;
mod unmatched_payments;
mod waitlist;
mod writers;

pub use admission::{Challenge, ChallengeKind, GateRequest, GateVerdict, TypedCredentials};
pub use app::App;
pub use brand::{Brand, image_url};
pub use checkout::{ChangedHold, run_on_hold, run_on_item};
pub use corrections::EntryChange;
pub use documents::Document;
pub use door::{Admission, TicketCheck};
pub use error::{Code, Error};
pub use installation::{Installation, StoreCondition};
pub use journal::Archive;
pub use keys::{ApiKeys, KeyDigest};
pub use line_documents::LineDocuments;
pub use lists::{ImportOptions, InviteRow, Progress, import_permit};
pub use messages::Draft;
pub use networks::network_of;
pub use parties::{NewParty, PartyChange};
pub use people::{Applicant, Contacts, JoinDetails, Subscription, fcm_token};
pub use personal_data::{PersonRequest, PersonalData, Story, StoryRequest};
pub use polling::{jittered, jittered_within};
pub use public_audits::{NumberOutcome, PublicAudit};
pub use report::Report;
pub use search::Found;
pub use settings::{Consequences, settings_of};
pub use setup::Vault;
pub use signer::{Claims, Jwk};
pub use site::{Site, with_query};
pub use tokens::{EntryLink, LinkKind, PlaceToken};
pub use unmatched_payments::UnmatchedPayment;
pub use waitlist::{EntryHolder, already_joined};
