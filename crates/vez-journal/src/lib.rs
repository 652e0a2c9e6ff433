//! What Vez stores about a sale: its events, its settings, and the ids and values in them.
//!
//! This crate has no rules. The rules (`vez-core`) and the auditor (`vez-audit`) both build on it,
//! and share nothing else. Everything here outlives releases, so read `CONTRIBUTING.md` before you
//! change a type.

mod actor;
mod batch;
mod checkpoint;
mod event;
mod export;
mod format;
mod holds;
mod ids;
mod imports;
mod line;
mod money;
mod notices;
mod numbers;
mod operations;
mod outcome;
mod settings;
mod shared;
mod time;
mod waitlist;

pub use actor::*;
pub use batch::*;
pub use checkpoint::*;
pub use event::*;
pub use format::*;
pub use holds::*;
pub use ids::*;
pub use imports::*;
pub use line::*;
pub use money::*;
pub use notices::*;
pub use numbers::*;
pub use operations::*;
pub use outcome::*;
pub use settings::*;
pub use shared::*;
pub use time::*;
pub use waitlist::*;

/// Bytes that this version cannot read. They are damaged, or a newer version wrote them.
pub type DecodeError = minicbor::decode::Error;
