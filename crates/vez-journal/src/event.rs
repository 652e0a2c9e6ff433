//! What happened in a sale: the content of its journal.
//!
//! An event records a result, with its deadlines, so a changed rule cannot rewrite the past. Events
//! are stored as CBOR under the numbers given here, and exported as JSON under the names given here.
//! Never change or reuse a number or a name. A field that is added later must be an `Option`.

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{
    Action, Alert, Channel, ChannelIndex, Delivery, Draw, Ending, EntryEnding, EntryNumber, Format,
    HoldNumber, IdempotencyKey, Identity, Invite, InviteId, ItemIndex, ItemQuantity, Items, Moment,
    News, NoticeNumber, Number, Numbers, OfferEnding, Outcome, Party, PassReason, PaymentRef,
    PersonId, Phase, Priority, Rank, Reach, RefundReason, Seed, Setting, Settings, Shared, Source,
    Span, Wants,
};

#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cbor(flat)]
#[rustfmt::skip]
pub enum Event {
    /// Always first. `downtime` is the store's total so far, which this sale did not suffer.
    #[n(0)] Created {
        #[n(0)] settings: Shared<Settings>,
        #[n(1)] downtime: Span,
        /// The seeds of its draws come from this.
        #[n(2)] secret: Seed,
    },
    #[n(1)] Configured { #[n(0)] settings: Shared<Settings> },
    #[n(2)] PhaseChanged { #[n(0)] phase: Phase },
    #[n(3)] Paused,
    #[n(4)] Resumed,
    /// The operator closed the sale for good, whatever its schedule says.
    #[n(5)] Closed,
    /// Every running deadline moves by `gap`. `downtime` is the store's new total.
    #[n(6)] Outage { #[n(0)] gap: Span, #[n(1)] downtime: Span },
    #[n(7)] KeyUsed {
        #[n(0)] #[serde(skip)] key: IdempotencyKey,
        #[n(1)] #[serde(skip)] outcome: Outcome,
    },
    #[n(8)] KeysForgotten { #[n(0)] count: u32 },

    /// The line waits for the place until `ready_at`. Before the opening, the place is in the lobby.
    #[n(9)] Joined { #[n(0)] place: Number, #[n(1)] rank: Rank, #[n(2)] ready_at: Moment },
    #[n(10)] WantsNamed { #[n(0)] place: Number, #[n(1)] wants: Option<Wants> },
    #[n(11)] Heard { #[n(0)] places: Numbers },
    #[n(12)] WentAway { #[n(0)] places: Numbers },
    /// The line reached a place that could not use a turn, and put it on standby.
    #[n(13)] Passed { #[n(0)] place: Number, #[n(1)] reason: PassReason },
    #[n(14)] TurnGiven {
        #[n(0)] place: Number,
        #[n(1)] until: Moment,
        #[n(2)] reserved: Option<ItemQuantity>,
    },
    /// After a lapse the place keeps its rank, but lets the next person have `item` first.
    #[n(15)] Yielded { #[n(0)] place: Number, #[n(1)] item: ItemIndex },
    /// All the places that were yielding `item` are on ordinary standby.
    #[n(16)] YieldEnded { #[n(0)] item: ItemIndex },
    #[n(17)] SentBack { #[n(0)] place: Number, #[n(1)] rank: Rank },
    #[n(18)] PlacesEnded { #[n(0)] places: Numbers, #[n(1)] ending: Ending },
    #[n(19)] PlacesForgotten { #[n(0)] places: Numbers },

    /// In a swap this also releases the hold that it `replaces`.
    #[n(20)] HoldMade {
        #[n(0)] hold: HoldNumber,
        #[n(1)] source: Source,
        #[n(2)] items: Items,
        #[n(3)] until: Moment,
        #[n(4)] replaces: Option<HoldNumber>,
    },
    #[n(21)] BuyerNamed { #[n(0)] hold: HoldNumber, #[n(1)] buyer: Vec<PersonId> },
    #[n(22)] PaymentStarted {
        #[n(0)] hold: HoldNumber,
        #[n(1)] until: Moment,
        #[n(2)] grace: Span,
    },
    #[n(23)] HoldLapsed { #[n(0)] hold: HoldNumber },
    #[n(24)] HoldReleased { #[n(0)] hold: HoldNumber },
    /// A `late` sale takes free units, since the hold had given its own back.
    #[n(25)] HoldSold { #[n(0)] hold: HoldNumber, #[n(1)] payment: PaymentRef, #[n(2)] late: bool },
    #[n(26)] HoldCancelled {
        #[n(0)] hold: HoldNumber,
        #[n(1)] items: Items,
        #[n(2)] no_show: bool,
    },
    #[n(27)] RefundRequired {
        #[n(0)] hold: HoldNumber,
        #[n(1)] payment: PaymentRef,
        /// Since format 4.
        #[n(2)] reason: Option<RefundReason>,
    },
    #[n(28)] RefundResolved { #[n(0)] hold: HoldNumber, #[n(1)] index: u32 },
    #[n(29)] HoldsForgotten { #[n(0)] holds: Numbers },

    #[n(30)] Restocked { #[n(0)] #[serde(rename = "lot")] amount: ItemQuantity },
    /// Units sold before Vez came back.
    #[n(31)] Returned { #[n(0)] #[serde(rename = "lot")] amount: ItemQuantity },
    #[n(32)] StockSet { #[n(0)] item: ItemIndex, #[n(1)] stock: u32 },

    /// With `confirm_by` it gets no offer until it is confirmed, and ends then if it is not.
    #[n(33)] EntryMade {
        #[n(0)] entry: EntryNumber,
        #[n(1)] party: Party,
        #[n(2)] rank: Rank,
        #[n(3)] priority: Priority,
        #[n(4)] reach: Reach,
        #[n(5)] confirm_by: Option<Moment>,
    },
    #[n(34)] EntryConfirmed { #[n(0)] entry: EntryNumber },
    /// Its turn came while its person was at `per_person`. It keeps its rank.
    #[n(35)] EntryPassedOver { #[n(0)] entry: EntryNumber },
    /// An entry that was passed over, or could not be reached, is in the running again.
    #[n(36)] EntryResumed { #[n(0)] entry: EntryNumber },
    /// Units that were too few for this party went to someone behind it.
    #[n(37)] EntrySkipped { #[n(0)] entry: EntryNumber },
    /// `amount` is all that has been saved for the entry so far.
    #[n(38)] UnitsSaved {
        #[n(0)] entry: EntryNumber,
        #[n(1)] #[serde(rename = "lot")] amount: ItemQuantity,
        #[n(2)] until: Moment,
    },
    #[n(39)] SavingEnded { #[n(0)] entry: EntryNumber },
    /// Reserves `amount`, in place of any saved units. The offer has yet to go out.
    #[n(40)] OfferMade {
        #[n(0)] entry: EntryNumber,
        #[n(1)] #[serde(rename = "lot")] amount: ItemQuantity,
        #[n(2)] quiet_until: Option<Moment>,
    },
    /// The offer will run for `length` once it is delivered, or be withdrawn at `until`.
    #[n(41)] OfferSent { #[n(0)] entry: EntryNumber, #[n(1)] length: Span, #[n(2)] until: Moment },
    #[n(42)] OfferStarted {
        #[n(0)] entry: EntryNumber,
        #[n(1)] until: Moment,
        #[n(2)] remind_at: Option<Moment>,
    },
    #[n(43)] OfferReminded { #[n(0)] entry: EntryNumber },
    /// An accept may pass from `slot` on, and the offer now stands `until` then.
    #[n(44)] AcceptDeferred {
        #[n(0)] entry: EntryNumber,
        #[n(1)] slot: Moment,
        #[n(2)] until: Moment,
    },
    /// Frees the offer's units, and drops the notices of it that are still owed.
    #[n(45)] OfferEnded { #[n(0)] entry: EntryNumber, #[n(1)] ending: OfferEnding },
    /// Counts a miss, and takes away a priority above 0.
    #[n(46)] EntrySentBack { #[n(0)] entry: EntryNumber, #[n(1)] rank: Rank },
    /// Also ends their offers and savings.
    #[n(47)] EntriesEnded { #[n(0)] entries: Numbers, #[n(1)] ending: EntryEnding },
    #[n(48)] EntriesForgotten { #[n(0)] entries: Numbers },
    #[n(49)] PrioritySet {
        #[n(0)] entry: EntryNumber,
        #[n(1)] priority: Priority,
        #[n(2)] for_no_shows: bool,
    },
    #[n(50)] ReachChanged { #[n(0)] entry: EntryNumber, #[n(1)] reach: Reach },
    #[n(51)] LinkResent { #[n(0)] entry: EntryNumber, #[n(1)] by_operator: bool },

    #[n(52)] ChannelsSet { #[n(0)] channels: Vec<Channel> },
    /// One notice for each channel, numbered from `first`.
    #[n(53)] NoticesOwed {
        #[n(0)] first: NoticeNumber,
        #[n(1)] #[serde(skip)] news: News,
        #[n(2)] channels: Vec<ChannelIndex>,
    },
    #[n(54)] NoticeReported { #[n(0)] notice: NoticeNumber, #[n(1)] delivery: Delivery },
    /// A failed notice is owed again, under a new number and its old id.
    #[n(55)] NoticeOwedAgain { #[n(0)] failed: NoticeNumber, #[n(1)] notice: NoticeNumber },
    #[n(56)] NoticesForgotten { #[n(0)] notices: Numbers },

    /// The lobby's places start to wait, and share out their ranks by the draw if there is one.
    #[n(57)] LobbyEnded { #[n(0)] draw: Option<Draw> },
    /// The place gets no turn for this long, counted from the opening at the earliest.
    #[n(58)] Delayed { #[n(0)] place: Number, #[n(1)] delay: Span },
    #[n(59)] DelaysServed { #[n(0)] places: Numbers },
    /// With an e-mail address, the place gets no turn until it is verified.
    #[n(60)] Identified { #[n(0)] place: Number, #[n(1)] identity: Identity },
    #[n(61)] Verified { #[n(0)] place: Number },
    #[n(62)] PlaceMoved { #[n(0)] place: Number },
    #[n(63)] TurnRenewed { #[n(0)] place: Number, #[n(1)] until: Moment },
    /// Turns are given at this percentage of `admit_rate`, for the sake of the shop's health.
    #[n(64)] Throttled { #[n(0)] percent: u8 },
    #[n(65)] InvitesSet { #[n(0)] invites: Vec<Invite> },
    /// A `place` gives the use back if it ends with nothing. An entry keeps it.
    #[n(66)] InviteUsed { #[n(0)] invite: InviteId, #[n(1)] place: Option<Number> },
    /// The entry gets no offer until [`Self::EntryResumed`], which is due then.
    #[n(67)] EntryDelayed { #[n(0)] entry: EntryNumber, #[n(1)] until: Moment },
    /// Events may have been lost before this one, or made after a backup. The sale is paused and
    /// makes no holds until it is resumed. So many numbers of places, entries, holds and notices
    /// are left out, or a token that was given out before could come to mean someone else's.
    #[n(68)] Recovered { #[n(0)] skipped: u32 },

    /// What the operator tells everyone who waits, in place of whatever was said before.
    #[n(69)] MessagePosted { #[n(0)] text: Option<String> },
    #[n(70)] Noted { #[n(0)] action: Action, #[n(1)] hold: Option<HoldNumber> },
    #[n(71)] AlertRaised { #[n(0)] alert: Alert },
    #[n(72)] AlertCleared { #[n(0)] alert: Alert },
    /// The oldest of those that [`IdempotencyKey::brief`] made.
    #[n(73)] BriefKeysForgotten { #[n(0)] count: u32 },
}

impl Event {
    /// Whether this event can be written while the store has `format`. If it cannot, the command that
    /// caused it is refused until every node has been upgraded. List each new kind of event here.
    pub fn exists_in(&self, format: Format) -> bool {
        match self {
            Self::Created { settings, .. } | Self::Configured { settings } => {
                settings.format() <= format
            }
            _ => true,
        }
    }

    /// Clears each field that `format` does not have. List each new field here.
    pub fn fit_to(mut self, format: Format) -> Self {
        if let (Self::RefundRequired { reason, .. }, ..4) = (&mut self, format) {
            *reason = None;
        }
        self
    }

    pub fn place_ended(place: Number, ending: Ending) -> Self {
        Self::PlacesEnded { places: Numbers::from_iter([place.0]), ending }
    }

    pub fn entry_ended(entry: EntryNumber, ending: EntryEnding) -> Self {
        Self::EntriesEnded { entries: Numbers::from_iter([entry.0]), ending }
    }

    /// How many records the event touches.
    pub fn weight(&self) -> usize {
        match self {
            Self::Heard { places }
            | Self::WentAway { places }
            | Self::DelaysServed { places }
            | Self::PlacesEnded { places, .. }
            | Self::PlacesForgotten { places } => places.len(),
            Self::HoldsForgotten { holds } => holds.len(),
            Self::EntriesEnded { entries, .. } | Self::EntriesForgotten { entries } => {
                entries.len()
            }
            Self::NoticesForgotten { notices } => notices.len(),
            Self::InvitesSet { invites } => invites.len(),
            Self::KeysForgotten { count } | Self::BriefKeysForgotten { count } => *count as usize,
            _ => 1,
        }
    }
}
