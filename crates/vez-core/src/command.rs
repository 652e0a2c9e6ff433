//! What can be asked of a sale, and what it answers.

use std::collections::BTreeMap;

use vez_journal::{
    Action, Channel, Delivery, EntryNumber, Event, HoldNumber, Invite, Moment, NoticeNumber,
    Number, OfferNumber, Outcome, PaymentRef, PersonId, Priority, Reach, Settings,
};

use crate::admission::JoinCredentials;
use crate::refusal::Refusal;

/// Quantities by item id, as asked for.
pub type RequestedItems = BTreeMap<String, u32>;

/// A request for an entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Application {
    /// See [`Party::people`](crate::Party::people).
    pub people: Vec<PersonId>,
    pub wants: Vec<String>,
    pub quantity: u32,
    pub min_quantity: Option<u32>,
    pub priority: Priority,
    pub reach: Reach,
    /// When these people failed to show, in any sale.
    pub no_shows: Vec<Moment>,
    /// From a visitor, where the sale has no line.
    pub credentials: Option<Box<JoinCredentials>>,
}

/// A request to change a sale. Commands are never stored; their events are.
///
/// A `buyer` lists the buyer and then everyone who shares one of their details, and is
/// empty for an unnamed buyer. `per_person` is applied to each of them.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Takes a new place, unless the visitor's `current` one is live, or their account's is.
    Join {
        current: Option<Number>,
        credentials: Option<Box<JoinCredentials>>,
    },
    /// The link that was sent to the place's e-mail address has been used.
    Verify {
        place: Number,
        /// The place of the browser in which it was used.
        own: Option<Number>,
    },
    /// Hands the place to another device.
    Move {
        place: Number,
    },
    /// A request came through the gate.
    Renew {
        place: Number,
    },
    /// An empty list clears the wants.
    NameWants {
        place: Number,
        wants: Vec<String>,
        quantity: u32,
    },
    Leave {
        place: Number,
    },
    Hold {
        place: Number,
        requested: RequestedItems,
    },
    ReleaseOwn {
        place: Number,
    },

    /// A visitor's entry. Where the sale has a line, it takes a place.
    Enter {
        place: Option<Number>,
        application: Application,
    },
    ConfirmEntry {
        entry: EntryNumber,
    },
    /// The person was heard from, or the operator says to try their contact again.
    RetryEntry {
        entry: EntryNumber,
    },
    SetReach {
        entry: EntryNumber,
        reach: Reach,
    },
    LeaveWaitlist {
        entry: EntryNumber,
    },
    /// As leaving, but a payment that has started goes on.
    Unsubscribe {
        entry: EntryNumber,
    },
    /// Without a `quantity`, takes all that is offered.
    Accept {
        entry: EntryNumber,
        offer: OfferNumber,
        quantity: Option<u32>,
    },
    Decline {
        entry: EntryNumber,
        offer: OfferNumber,
        stay: bool,
    },

    EnterFor {
        application: Application,
    },
    HoldDirect {
        requested: RequestedItems,
        buyer: Vec<PersonId>,
    },
    StartPayment {
        hold: HoldNumber,
        expires_at: Option<Moment>,
        buyer: Vec<PersonId>,
    },
    Confirm {
        hold: HoldNumber,
        payment: PaymentRef,
    },
    Release {
        hold: HoldNumber,
    },
    /// Without an `order`, cancels all that remains.
    Cancel {
        hold: HoldNumber,
        requested: Option<RequestedItems>,
        no_show: bool,
    },
    Revoke {
        place: Number,
    },
    Restock {
        item: String,
        quantity: u32,
    },
    Return {
        item: String,
        quantity: u32,
    },

    Configure {
        settings: Box<Settings>,
    },
    /// Applies only what differs between `old` and `new`.
    Amend {
        old: Box<Settings>,
        new: Box<Settings>,
    },
    SetStock {
        item: String,
        stock: u32,
        force: bool,
    },
    Pause,
    Resume,
    Close,
    /// A blank one takes the last down.
    PostMessage {
        text: String,
    },
    Note {
        action: Action,
        hold: Option<HoldNumber>,
    },
    ResolveRefund {
        hold: HoldNumber,
        index: u32,
    },
    /// Refused, unless it `may_offer`, if units are free for the new entries.
    Import {
        applications: Vec<Application>,
        may_offer: bool,
    },
    SetPriority {
        entry: EntryNumber,
        priority: Priority,
    },
    ResendLink {
        entry: EntryNumber,
    },
    RemoveEntry {
        entry: EntryNumber,
    },
    RetryEntries,
    /// Adds these, or changes how often they may be used.
    SetInvites {
        invites: Vec<Invite>,
    },
    RemovePeople {
        people: Vec<PersonId>,
    },
    ResendNotice {
        notice: NoticeNumber,
    },
    /// Those that a mended channel could now deliver.
    ResendFailed,

    CountNoShows {
        people: Vec<PersonId>,
        no_shows: Vec<Moment>,
    },
    /// What the last probe of the shop found.
    ReportHealth {
        healthy: bool,
    },
    UseChannels {
        channels: Vec<Channel>,
    },
    ReportNotice {
        notice: NoticeNumber,
        delivery: Delivery,
    },
}

impl Command {
    /// A first join that shows nothing.
    pub const fn join() -> Self {
        Self::Join { current: None, credentials: None }
    }

    /// Whether anyone may send this, as opposed to the shop or the operator.
    pub(crate) fn is_from_visitor(&self) -> bool {
        matches!(
            self,
            Self::Join { .. } | Self::Enter { .. } | Self::Accept { .. } | Self::Decline { .. }
        ) || self.place().is_some()
    }

    pub(crate) fn place(&self) -> Option<Number> {
        match *self {
            Self::Join { current: place, .. } | Self::Enter { place, .. } => place,
            Self::NameWants { place, .. }
            | Self::Leave { place }
            | Self::Verify { place, .. }
            | Self::Move { place }
            | Self::Renew { place }
            | Self::Hold { place, .. }
            | Self::ReleaseOwn { place } => Some(place),
            _ => None,
        }
    }

    pub(crate) fn entry(&self) -> Option<EntryNumber> {
        match *self {
            Self::ConfirmEntry { entry }
            | Self::RetryEntry { entry }
            | Self::LeaveWaitlist { entry }
            | Self::Unsubscribe { entry }
            | Self::RemoveEntry { entry }
            | Self::Accept { entry, .. }
            | Self::Decline { entry, .. } => Some(entry),
            _ => None,
        }
    }

    pub(crate) fn hold(&self) -> Option<HoldNumber> {
        match *self {
            Self::StartPayment { hold, .. }
            | Self::Confirm { hold, .. }
            | Self::Release { hold }
            | Self::Cancel { hold, .. } => Some(hold),
            _ => None,
        }
    }
}

/// What the rules make of a command: its outcome and its events, or a refusal.
pub(crate) type Decision = Result<(Outcome, Vec<Event>), Refusal>;
