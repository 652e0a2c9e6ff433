//! The commands that a sale accepts.

use std::collections::BTreeMap;

use vez_journal::{
    Action, Amount, Channel, ChargeIndex, Claims, Contact, Delivery, EntryNumber, Event,
    HoldNumber, Identity, Invite, Moment, NoticeNumber, Number, OfferNumber, Outcome, PaymentRef,
    PersonId, Priority, Reach, Settings, Span, Ticket, Way,
};

use crate::JoinCredentials;
use crate::{ChargeReport, Refusal};

/// The requested quantities, by item id.
pub type RequestedItems = BTreeMap<String, u32>;

/// What the host does with a party.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostStep {
    /// It can only be undone. A party is added as any entry is.
    Add,
    Call,
    Seat,
    /// The party has gone, and its units are free.
    Free,
    NoShow,
    /// The party has walked away.
    Leave,
}

/// What a buyer typed in the order's form.
#[derive(Clone, Debug, PartialEq)]
pub struct TypedBuyer {
    pub record: PersonId,
    /// The ids of the details. Nobody has proved them.
    pub claims: Vec<PersonId>,
}

/// What an entry asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    /// One of these item ids, best first. Without `min_quantity`, only `quantity` will do.
    AnyOf { wants: Vec<String>, quantity: u32, min_quantity: Option<u32> },
    /// All of these, offered together.
    Mix(RequestedItems),
    /// Reusable units: a table for `size` people, or else `size` units of `item`. The item may be
    /// left out if the sale has only one.
    Party { size: u32, item: Option<String> },
}

impl Wish {
    /// Exactly `quantity` of one of these items.
    pub fn any_of(wants: Vec<String>, quantity: u32) -> Self {
        Self::AnyOf { wants, quantity, min_quantity: None }
    }
}

impl Default for Wish {
    fn default() -> Self {
        Self::any_of(Vec::new(), 1)
    }
}

/// A request for an entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Application {
    /// See [`Party::people`](crate::Party::people).
    pub people: Vec<PersonId>,
    /// The ids of the contacts. They are only claims if a visitor typed them.
    pub contacts: Claims,
    pub wish: Wish,
    pub priority: Priority,
    pub reach: Reach,
    /// The times of these people's no-shows, in any sale.
    pub no_shows: Vec<Moment>,
    /// Only for a visitor's entry in a sale that has no line.
    pub credentials: Option<Box<JoinCredentials>>,
}

/// Which part of an import a command has. Parts come in order, and nothing is added before the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImportPart {
    pub index: u32,
    pub is_last: bool,
}

impl ImportPart {
    pub const WHOLE: Self = Self { index: 0, is_last: true };
}

/// A request to change a sale. Commands are never stored; their events are.
///
/// A `buyer` lists the buyer's record and then the group ids of their details. It is empty for an
/// unnamed buyer. `per_person` applies to each id.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Takes a new place, unless `current` is live or the visitor's account has a live place. The
    /// new place shares `per_person` with a `current` that has ended.
    Join {
        current: Option<Number>,
        credentials: Option<Box<JoinCredentials>>,
    },
    /// The link that was sent to the place's e-mail address has been used.
    Verify {
        place: Number,
        /// How often the place's address had changed when the link was made.
        version: u8,
        /// The place of the browser that opened the link.
        own: Option<Number>,
    },
    /// Sends an unverified place's link again. With `identity`, it goes to a corrected address.
    SendPlaceLink {
        place: Number,
        identity: Option<Box<Identity>>,
    },
    /// Moves the place to another device.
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
    /// Refused if the total would be above `max_amount`.
    Hold {
        place: Number,
        requested: RequestedItems,
        max_amount: Option<Amount>,
    },
    ReleaseOwn {
        place: Number,
    },

    /// A visitor's entry. If the sale has a line, `place` is required.
    Enter {
        place: Option<Number>,
        application: Application,
    },
    ConfirmEntry {
        entry: EntryNumber,
    },
    ProveContact {
        entry: EntryNumber,
        contact: Contact,
    },
    ChangeWants {
        entry: EntryNumber,
        wish: Wish,
    },
    /// Uses only the application's `people`, `contacts`, `reach` and the identity in `credentials`.
    ChangeContacts {
        entry: EntryNumber,
        application: Application,
    },
    ResendOwnLink {
        entry: EntryNumber,
    },
    /// Gives offers again to an entry that was unreachable, or that missed units which are free.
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
    /// Like `LeaveWaitlist`, but a payment that has started continues.
    Unsubscribe {
        entry: EntryNumber,
    },
    /// Without a `quantity`, takes all that is offered. `max_amount` is for all that is offered.
    Accept {
        entry: EntryNumber,
        offer: OfferNumber,
        quantity: Option<u32>,
        max_amount: Option<Amount>,
    },
    Decline {
        entry: EntryNumber,
        offer: OfferNumber,
        stay: bool,
    },

    /// With `late`, the party is passed over for `late_time`. Without, that ends.
    SetLate {
        entry: EntryNumber,
        late: bool,
    },

    /// `item` is the host's choice of table, for a call or a seating.
    Host {
        entry: EntryNumber,
        step: HostStep,
        item: Option<String>,
    },
    /// Refused unless `step` was the party's last.
    Undo {
        entry: EntryNumber,
        step: HostStep,
    },
    /// The host's own quote, counted from now.
    Quote {
        entry: EntryNumber,
        wait: Span,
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
    /// Without `requested`, cancels all the remaining units.
    Cancel {
        hold: HoldNumber,
        requested: Option<RequestedItems>,
        no_show: bool,
    },
    /// Starts to pay in Vez's own checkout, with a method's name and one of its ways.
    Pay {
        hold: HoldNumber,
        method: Option<(String, Way)>,
        buyer: Option<TypedBuyer>,
    },
    /// The buyer says that they have paid to the shop's Pix key.
    ClaimPayment {
        hold: HoldNumber,
    },
    RejectClaim {
        hold: HoldNumber,
    },
    /// A payment that the operator saw in the bank: a statement's line with its amount, or else the
    /// hold's total, marked by hand.
    ReportTransfer {
        hold: HoldNumber,
        line: Option<(PaymentRef, Amount)>,
    },
    ReportCharge {
        hold: HoldNumber,
        charge: ChargeIndex,
        report: Box<ChargeReport>,
    },
    CloseCharge {
        hold: HoldNumber,
        charge: ChargeIndex,
    },
    FailRefund {
        hold: HoldNumber,
        index: u32,
    },
    MarkDelivery {
        hold: HoldNumber,
        delivered: bool,
    },
    /// Lets a ticket in, or undoes that. `door` is the id of a quota.
    CheckTicket {
        ticket: Ticket,
        door: Option<String>,
        admitted: bool,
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
    /// Blank text removes the current message.
    PostMessage {
        text: String,
    },
    Note {
        action: Action,
        hold: Option<HoldNumber>,
    },
    /// Whether the configuration file's settings for this sale are in force.
    ReportFile {
        applied: bool,
    },
    ResolveRefund {
        hold: HoldNumber,
        index: u32,
    },
    /// Refused if the new entries would get offers at once, unless `may_offer` is set.
    Import {
        applications: Vec<Application>,
        part: ImportPart,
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
    /// Adds these invites, or changes how often they may be used.
    SetInvites {
        invites: Vec<Invite>,
    },
    RemovePeople {
        people: Vec<PersonId>,
    },
    ResendNotice {
        notice: NoticeNumber,
    },
    /// Sends again the failed notices that a repaired channel could now deliver.
    ResendFailed,
    /// Writes a waiting room's state to its journal. See [`Event::Checkpoint`](crate::Event::Checkpoint).
    Checkpoint,

    CountNoShows {
        people: Vec<PersonId>,
        no_shows: Vec<Moment>,
    },
    /// The result of the latest health check of the shop.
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
    /// A first join without credentials.
    pub const fn join() -> Self {
        Self::Join { current: None, credentials: None }
    }

    /// Whether this can cause a draw, or do other work that grows with the sale.
    pub fn may_take_long(&self) -> bool {
        matches!(
            self,
            Self::Configure { .. } | Self::Amend { .. } | Self::Resume | Self::Checkpoint
        )
    }

    /// Whether this command comes from a visitor, and not from the shop or the operator.
    pub(crate) fn is_from_visitor(&self) -> bool {
        matches!(
            self,
            Self::Join { .. }
                | Self::Enter { .. }
                | Self::Accept { .. }
                | Self::Decline { .. }
                | Self::Pay { .. }
        ) || self.place().is_some()
    }

    pub(crate) fn place(&self) -> Option<Number> {
        match *self {
            Self::Join { current: place, .. } | Self::Enter { place, .. } => place,
            Self::NameWants { place, .. }
            | Self::Leave { place }
            | Self::Verify { place, .. }
            | Self::SendPlaceLink { place, .. }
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
            | Self::ChangeWants { entry, .. }
            | Self::ChangeContacts { entry, .. }
            | Self::ResendOwnLink { entry }
            | Self::SetLate { entry, .. }
            | Self::Host { entry, .. }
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
            | Self::Pay { hold, .. }
            | Self::ClaimPayment { hold }
            | Self::RejectClaim { hold }
            | Self::ReportTransfer { hold, .. }
            | Self::ReportCharge { hold, .. }
            | Self::Cancel { hold, .. } => Some(hold),
            _ => None,
        }
    }
}

/// The result of deciding a command: its outcome and its events, or a refusal.
pub(crate) type Decision = Result<(Outcome, Vec<Event>), Refusal>;
