//! Stores each sale's journal and snapshots, people's records, and a few named values, in SQLite,
//! PostgreSQL or Redis.
//!
//! The store orders and keeps bytes; it does not know what an event means. Its contract:
//!
//! - A write that returns `Ok` is as durable as the database allows. See [`Store::durability_warnings`].
//! - A call that returns an error may or may not have taken effect. Every write can be repeated.
//! - An append succeeds only if the journal still ends where the writer expects. This check gives
//!   safety; a [`Lock`] only prevents wasted work.
//! - A journal that was altered, shortened or forked is always reported as damaged.
//! - A store of an earlier format is migrated, but only when every live node reads the new format.

mod address;
mod archive;
pub mod backend;
mod backup;
mod barrier;
mod chain;
mod clock;
mod error;
mod journal;
mod metadata;
mod migrations;
mod node;
mod people;
mod pool;
mod postgres;
mod redis;
mod snapshots;
mod sqlite;
mod store;

pub use backend::{Appended, Risk, SaleEntry, Space};
pub use backup::{Copied, Restoring, SESSIONS, is_backup};
pub use chain::{Batch, Head, Incarnation};
pub use error::StoreError;
pub use journal::{Cursor, JournalProblem, Lock, Tail};
pub use people::{Likeness, NewPerson};
pub use store::Store;
