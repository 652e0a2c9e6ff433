//! The rules of Vez: whose turn it is, and who holds which unit.
//!
//! A [`Sale`] is a state machine with no I/O, clock or randomness. [`Sale::decide`] turns a
//! [`Command`] into [`Event`]s or a [`Refusal`], and changes nothing. [`Sale::apply`] is the only
//! thing that changes a sale, and it cannot refuse; live traffic and replay share it.
//! [`Sale::next_deadline`] says when the passing of time will give the sale something to do.
//! A [`Step`] ties the three together for one batch.
//!
//! Each feature has a folder. In it, `state.rs` is the part of the sale that the feature owns, and
//! `apply.rs` is what events do to that part; a small part has both in one file. Only code in the
//! folder can change the part. `view.rs` is what the feature shows. The other files are its rules,
//! which read the whole sale and change nothing.
//!
//! ```
//! use vez_core::{Command, Moment, Number, Outcome, PlaceStatus, Sale, Seed, Settings, Span};
//!
//! let now = Moment(1_800_000_000_000);
//! let (mut sale, first_batch) = Sale::create(now, Settings::default(), Span::ZERO, Seed([7; 32]));
//!
//! let mut step = sale.step(now);
//! let outcome = step.run(&Command::join(), None);
//! let journal = [first_batch, step.finish()];
//!
//! assert_eq!(outcome, Ok(Outcome::Joined(Number(1))));
//! assert_eq!(sale.place(now, Number(1)).status, PlaceStatus::Choosing);
//! ```

mod admission;
mod checkpoint;
mod clock;
mod collections;
mod command;
mod decide;
mod draw;
mod figures;
mod follow_ups;
mod holds;
mod idempotency;
pub mod limits;
mod line;
mod losses;
mod notices;
mod parties;
mod rate;
mod refusal;
mod retention;
mod sale;
mod schedule;
mod served;
mod snapshot;
mod step;
mod stock;
mod tasks;
mod waitlist;

pub use admission::InviteView;
pub use admission::{JoinCredentials, is_too_fast, work_needed};
pub use command::{Application, Command, HostStep, ImportPart, RequestedItems, TypedBuyer, Wish};
pub use draw::DrawView;
pub use figures::{AlertView, Bottleneck, ChannelView, Counts, Metrics, Sample, Spread, Stats};
pub use holds::{
    ChargeReport, ChargeState, ChargeView, Claim, HoldStatus, HoldView, OrderLine, OrderView,
    RefundView, Takings, TicketView, Unfinished, require_payment_ref,
};
pub use line::{
    Attention, FarPlace, GateAccess, Holder, LONGEST_REST, LineProgress, POLL_WRITE_DELAY,
    PlaceStatus, PlaceView, PollUrgency, StandbyReason,
};
pub use losses::HeadCount;
pub use notices::{Backlog, CancellationView, LinkStatus, NoticeView};
pub use parties::{
    DEFAULT_USE_TIME, DaySummary, HostList, PartyStatus, PartyView, ReusableItem, Wait,
    next_opening,
};
pub use refusal::Refusal;
pub use retention::Records;
pub use sale::Sale;
pub use schedule::{SaleState, SaleView};
pub use served::BeingServed;
pub use snapshot::Snapshot;
pub use step::Step;
pub use stock::{
    Availability, Choice, ItemView, Label, LotView, QuotaView, Shortage, Units, capacity,
};
// The rules use these types, so callers do not need to depend on `vez-journal`.
pub use vez_journal::*;
pub use waitlist::{EntryStatus, EntryView, ImportPlan, Obstacle, OfferView, Standing, WaitReason};
