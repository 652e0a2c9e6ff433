//! The rules of Vez: whose turn it is, and who holds which unit.
//!
//! A [`Sale`] is a state machine with no I/O, clock or randomness. [`Sale::decide`] turns a
//! [`Command`] into [`Event`]s or a [`Refusal`], and changes nothing. [`Sale::apply`] is the only
//! thing that changes a sale, and it cannot refuse; live traffic and replay share it.
//! [`Sale::next_deadline`] says when the passing of time will give the sale something to do.
//! A [`Step`] ties the three together for one batch.
//!
//! ```
//! use vez_core::{Command, Moment, Number, Outcome, PlaceStatus, Sale, Seed, Settings, Span};
//!
//! let now = Moment(1_800_000_000_000);
//! let (mut sale, mut journal) = Sale::create(now, Settings::default(), Span::ZERO, Seed([7; 32]));
//!
//! let mut step = sale.step(now);
//! let outcome = step.run(&Command::join(), None);
//! journal.extend(step.finish());
//!
//! assert_eq!(outcome, Ok(Outcome::Joined(Number(1))));
//! assert_eq!(sale.place(now, Number(1)).status, PlaceStatus::Choosing);
//! ```

mod chore;
mod command;
mod defences;
mod draw;
mod event;
mod figures;
mod holds;
mod ids;
mod invites;
mod keys;
pub mod limits;
mod line;
mod membership;
mod numbers;
mod outbox;
mod pacing;
mod refusal;
mod rules;
mod sale;
mod settings;
mod shared;
mod snapshot;
mod step;
mod stock;
mod table;
mod time;
mod timers;
mod view;
mod waitlist;

pub use command::{Application, Command, Confirmation, Order, Outcome};
pub use defences::{BotSettings, Challenge, Identity, IdentitySettings, Papers};
pub use draw::{Draw, Seed};
pub use event::Event;
pub use figures::{Action, Alert, Counts, Sample, Spread};
pub use holds::Source;
pub use ids::{
    ChannelIndex, EntryNumber, HoldNumber, Holder, InviteId, ItemIndex, NoticeNumber, Number,
    OfferNumber, PaymentRef, PersonId, Rank,
};
pub use invites::Invite;
pub use keys::IdempotencyKey;
pub use line::{Ending, PassReason, Wants};
pub use numbers::Numbers;
pub use outbox::{About, Channel, Delivery, Failure, FailureKind, Medium, News, Reach, Topic};
pub use refusal::Refusal;
pub use rules::presence::{HEARING_DELAY, Hearing};
pub use rules::{Entrance, ImportPlan};
pub use sale::{Phase, Sale};
pub use settings::{
    AdmitRate, Brand, CheckoutSettings, Health, ItemSettings, Leftovers, LineSettings, LobbyOrder,
    OnLapse, QuietHours, Rate, Reveal, Settings, WaitlistSettings,
};
pub use shared::Shared;
pub use snapshot::Snapshot;
pub use step::Step;
pub use stock::{Items, Label, Lot, Units};
pub use time::{Moment, Span};
pub use view::{
    AlertView, Availability, Backlog, Brake, CancellationView, ChannelView, Choice, DrawView,
    EntryStatus, EntryView, HoldStatus, HoldView, NoticeView, OfferView, PlaceStatus, PlaceView,
    RefundView, SaleState, SaleView, StandbyReason, Stats, Watch,
};
pub use waitlist::{EntryEnding, Obstacle, OfferEnding, Origin, Party, Priority, Standing};

/// Bytes that are not an encoding of events or of a snapshot that this version knows.
pub type DecodeError = minicbor::decode::Error;
