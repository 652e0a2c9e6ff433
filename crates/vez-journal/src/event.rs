//! What happened in a sale: the content of its journal.
//!
//! An event records a result and its deadlines, so a changed rule cannot change the past. Events
//! are stored as CBOR under the numbers given here, and exported as JSON under the names given
//! here. Never change or reuse a number or a name. A field added later must be an `Option`.

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{
    Action, Alert, Amount, Bill, Channel, ChannelIndex, ChargeIndex, Checkpoint, Contact, Delivery,
    Draw, Ending, EntryEnding, EntryNumber, Failure, FailureKind, Format, HoldNumber,
    IdempotencyKey, Identity, ImportRow, Invite, InviteId, ItemIndex, ItemQuantity, Items, LotId,
    Moment, News, NoticeNumber, Number, Numbers, OfferEnding, Outcome, Party, PassReason,
    PaymentRef, PersonId, Phase, Priority, QuotaIndex, Rank, Reach, RefundReason, Seed, Setting,
    Settings, Shared, Source, Span, Ticket, Wants, Way,
};

#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cbor(flat)]
#[rustfmt::skip]
pub enum Event {
    /// Always the first event. `downtime` is the store's total before this sale existed.
    #[n(0)] Created {
        #[n(0)] settings: Shared<Settings>,
        #[n(1)] downtime: Span,
        /// The seeds of the sale's draws are derived from this secret.
        #[n(2)] secret: Seed,
    },
    #[n(1)] Configured { #[n(0)] settings: Shared<Settings> },
    #[n(2)] PhaseChanged { #[n(0)] phase: Phase },
    #[n(3)] Paused,
    #[n(4)] Resumed,
    /// The operator closed the sale permanently, whatever its schedule says.
    #[n(5)] Closed,
    /// Every running deadline moves by `gap`. `downtime` is the store's new total.
    #[n(6)] Outage { #[n(0)] gap: Span, #[n(1)] downtime: Span },
    #[n(7)] KeyUsed {
        #[n(0)] #[serde(skip)] key: IdempotencyKey,
        #[n(1)] #[serde(skip)] outcome: Outcome,
    },
    #[n(8)] KeysForgotten { #[n(0)] count: u32 },

    /// The place gets no turn before `ready_at`. Before the opening, it is in the lobby.
    #[n(9)] Joined {
        #[n(0)] place: Number,
        #[n(1)] rank: Rank,
        #[n(2)] ready_at: Moment,
        /// The same visitor's first place. The two share one `per_person`. Since format 4.
        #[n(3)] first_place: Option<Number>,
    },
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

    /// In a swap, this event also releases the hold that it `replaces`.
    #[n(20)] HoldMade {
        #[n(0)] hold: HoldNumber,
        #[n(1)] source: Source,
        #[n(2)] items: Items,
        #[n(3)] until: Moment,
        #[n(4)] replaces: Option<HoldNumber>,
        /// Only in a sale with prices. Since format 4.
        #[n(5)] bill: Option<Box<Bill>>,
    },
    #[n(21)] BuyerNamed { #[n(0)] hold: HoldNumber, #[n(1)] buyer: Vec<PersonId> },
    /// The event is repeated when the buyer gets more time.
    #[n(22)] PaymentStarted {
        #[n(0)] hold: HoldNumber,
        #[n(1)] until: Moment,
        #[n(2)] grace: Span,
    },
    #[n(23)] HoldLapsed { #[n(0)] hold: HoldNumber },
    #[n(24)] HoldReleased { #[n(0)] hold: HoldNumber },
    /// A `late` sale takes free units, because the hold had already freed its own.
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
        /// `None` if the hold has no price, or the payment was in another currency. Since format 4.
        #[n(3)] amount: Option<Amount>,
    },
    #[n(28)] RefundResolved { #[n(0)] hold: HoldNumber, #[n(1)] index: u32 },
    #[n(29)] HoldsForgotten { #[n(0)] holds: Numbers },

    #[n(30)] Restocked { #[n(0)] #[serde(rename = "lot")] amount: ItemQuantity },
    /// Units that were sold before the shop used Vez were returned.
    #[n(31)] Returned { #[n(0)] #[serde(rename = "lot")] amount: ItemQuantity },
    #[n(32)] StockSet { #[n(0)] item: ItemIndex, #[n(1)] stock: u32 },

    /// With `confirm_by`, the entry gets no offer until confirmed, and ends then if it is not.
    #[n(33)] EntryMade {
        #[n(0)] entry: EntryNumber,
        #[n(1)] party: Party,
        #[n(2)] rank: Rank,
        #[n(3)] priority: Priority,
        #[n(4)] reach: Reach,
        #[n(5)] confirm_by: Option<Moment>,
    },
    #[n(34)] EntryConfirmed { #[n(0)] entry: EntryNumber },
    /// The entry was next, but its person was at the `per_person` limit. It keeps its rank.
    #[n(35)] EntryPassedOver { #[n(0)] entry: EntryNumber },
    /// The entry can get offers again, also of the items that it missed.
    #[n(36)] EntryResumed { #[n(0)] entry: EntryNumber },
    /// The free units were too few for this entry, and went to someone behind it.
    #[n(37)] EntrySkipped { #[n(0)] entry: EntryNumber },
    /// `amount` is all that has been saved for the entry so far.
    #[n(38)] UnitsSaved {
        #[n(0)] entry: EntryNumber,
        #[n(1)] #[serde(rename = "lot")] amount: ItemQuantity,
        #[n(2)] until: Moment,
        /// See [`ItemQuantity::with`]. Since format 4.
        #[n(3)] more: Option<Items>,
    },
    #[n(39)] SavingEnded { #[n(0)] entry: EntryNumber },
    /// Reserves `amount`, which replaces any saved units. The offer is not sent yet.
    #[n(40)] OfferMade {
        #[n(0)] entry: EntryNumber,
        #[n(1)] #[serde(rename = "lot")] amount: ItemQuantity,
        #[n(2)] quiet_until: Option<Moment>,
        /// See [`ItemQuantity::with`]. Since format 4.
        #[n(3)] more: Option<Items>,
    },
    /// The offer runs for `length` from delivery. If it is undelivered at `until`, it is sent again,
    /// or withdrawn if the person's addresses are bad.
    #[n(41)] OfferSent { #[n(0)] entry: EntryNumber, #[n(1)] length: Span, #[n(2)] until: Moment },
    #[n(42)] OfferStarted {
        #[n(0)] entry: EntryNumber,
        #[n(1)] until: Moment,
        #[n(2)] remind_at: Option<Moment>,
    },
    #[n(43)] OfferReminded { #[n(0)] entry: EntryNumber },
    /// The accept is allowed from `slot` on, and the offer's deadline is now `until`.
    #[n(44)] AcceptDeferred {
        #[n(0)] entry: EntryNumber,
        #[n(1)] slot: Moment,
        #[n(2)] until: Moment,
    },
    /// Frees the offer's units, and drops its notices that are still owed.
    #[n(45)] OfferEnded { #[n(0)] entry: EntryNumber, #[n(1)] ending: OfferEnding },
    /// Counts a miss, and resets a positive priority to 0.
    #[n(46)] EntrySentBack {
        #[n(0)] entry: EntryNumber,
        #[n(1)] rank: Rank,
        /// The entry gets no offer of this item until [`Self::ItemRenewed`]. Since format 4.
        #[n(2)] missed: Option<ItemIndex>,
    },
    /// Also frees the units that were offered to these entries or saved for them.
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

    /// The lobby's places start to wait. If there is a draw, it reorders their ranks.
    #[n(57)] LobbyEnded {
        #[n(0)] draw: Option<Draw>,
        /// These places wait for [`Self::PlacesCalled`], and do not expire before it. Since format 4.
        #[n(1)] to_call: Option<Numbers>,
    },
    /// The place gets no turn for this long, counted from the opening at the earliest.
    #[n(58)] Delayed { #[n(0)] place: Number, #[n(1)] delay: Span },
    #[n(59)] DelaysServed { #[n(0)] places: Numbers },
    /// With an e-mail address, the place gets no turn until it is verified. The event is repeated
    /// when the visitor corrects the address, or asks for the link again.
    #[n(60)] Identified { #[n(0)] place: Number, #[n(1)] identity: Identity },
    #[n(61)] Verified { #[n(0)] place: Number },
    #[n(62)] PlaceMoved { #[n(0)] place: Number },
    #[n(63)] TurnRenewed { #[n(0)] place: Number, #[n(1)] until: Moment },
    /// The shop's health check has set the rate of turns to this percentage of `admit_rate`.
    #[n(64)] Throttled { #[n(0)] percent: u8 },
    #[n(65)] InvitesSet { #[n(0)] invites: Vec<Invite> },
    /// If `place` ends without a purchase or an entry, the use is given back. Entries keep it.
    #[n(66)] InviteUsed { #[n(0)] invite: InviteId, #[n(1)] place: Option<Number> },
    /// The entry gets no offer until [`Self::EntryResumed`], which is due at `until`.
    #[n(67)] EntryDelayed { #[n(0)] entry: EntryNumber, #[n(1)] until: Moment },
    /// Earlier events may be lost, for example those after a restored backup. The sale is paused
    /// and makes no holds until it is resumed. It skips `skipped` numbers of places, entries, holds
    /// and notices, so that an old token cannot refer to another person's record.
    #[n(68)] Recovered { #[n(0)] skipped: u32 },

    /// The operator's message to everyone who waits. It replaces the previous message.
    #[n(69)] MessagePosted { #[n(0)] text: Option<String> },
    #[n(70)] Noted { #[n(0)] action: Action, #[n(1)] hold: Option<HoldNumber> },
    #[n(71)] AlertRaised { #[n(0)] alert: Alert },
    #[n(72)] AlertCleared { #[n(0)] alert: Alert },
    /// Forgets the oldest `count` keys that [`IdempotencyKey::brief`] made.
    #[n(73)] BriefKeysForgotten { #[n(0)] count: u32 },

    /// A turn ran out that its visitor never saw. The place is away, on standby with its rank.
    #[n(74)] TurnUnseen { #[n(0)] place: Number },
    /// The item's next free units are other units than those that entries have missed.
    #[n(75)] ItemRenewed { #[n(0)] item: ItemIndex },
    /// The entry keeps its rank.
    #[n(76)] EntryWantsChanged {
        #[n(0)] entry: EntryNumber,
        #[n(1)] wants: Wants,
        #[n(2)] min_quantity: u32,
    },
    /// The entry keeps its rank, and its earlier links stop working.
    #[n(77)] EntryContactsChanged {
        #[n(0)] entry: EntryNumber,
        #[n(1)] party: Party,
        #[n(2)] reach: Reach,
        #[n(3)] confirm_by: Option<Moment>,
    },
    /// The person used a link that was sent only to this contact.
    #[n(78)] ContactProved { #[n(0)] entry: EntryNumber, #[n(1)] contact: Contact },
    /// Later draws use this secret. An export may have revealed the earlier one.
    #[n(79)] Reseeded { #[n(0)] secret: Seed },

    /// The buyer filled in Vez's own form. `claims` are the ids of the details that they typed.
    #[n(80)] OrderPlaced {
        #[n(0)] hold: HoldNumber,
        #[n(1)] record: PersonId,
        #[n(2)] claims: Vec<PersonId>,
    },
    /// It is stored before the provider is called, so that no crash leaves a charge unknown.
    #[n(81)] ChargeOpened { #[n(0)] hold: HoldNumber, #[n(1)] method: String, #[n(2)] way: Way },
    /// `instructions` are the Pix code or the page's address, encrypted. They may come later.
    #[n(82)] ChargeCreated {
        #[n(0)] hold: HoldNumber,
        #[n(1)] charge: ChargeIndex,
        #[n(2)] id: String,
        #[cbor(n(3), with = "minicbor::bytes")] #[serde(skip)] instructions: Vec<u8>,
    },
    /// The charge was refused, cancelled or left to expire.
    #[n(83)] ChargeClosed { #[n(0)] hold: HoldNumber, #[n(1)] charge: ChargeIndex },
    /// Money came by one of Vez's methods. The next events sell the hold, or require a refund.
    #[n(84)] PaymentReceived {
        #[n(0)] hold: HoldNumber,
        #[n(1)] payment: PaymentRef,
        /// `None` for a transfer that the operator saw in the bank.
        #[n(2)] charge: Option<ChargeIndex>,
        /// `None` if it was in another currency.
        #[n(3)] amount: Option<Amount>,
    },
    /// This line of a bank statement is the payment that the operator had marked by hand.
    #[n(85)] PaymentTraced { #[n(0)] hold: HoldNumber, #[n(1)] line: PaymentRef },
    /// The buyer says that they have paid to the shop's key.
    #[n(86)] PaymentClaimed { #[n(0)] hold: HoldNumber },
    #[n(87)] ClaimRejected { #[n(0)] hold: HoldNumber },
    /// The provider refused the refund, or accepted it and then failed, so the operator has to.
    #[n(88)] RefundFailed { #[n(0)] hold: HoldNumber, #[n(1)] index: u32 },
    #[n(89)] DeliveryMarked { #[n(0)] hold: HoldNumber, #[n(1)] delivered: bool },
    /// This lot is now on sale. An index past the last lot means that the quota sells no more.
    #[n(90)] LotChanged { #[n(0)] lot: LotId },
    /// A raffle's draw reorders the ranks of the live entries.
    #[n(91)] EntriesDrawn { #[n(0)] draw: Draw },
    /// These entries got no offer in the draw, and are told so. No other up to `through` is to be.
    #[n(92)] DrawAnnounced { #[n(0)] entries: Numbers, #[n(1)] through: EntryNumber },
    /// These places are told that their turn is near.
    #[n(93)] PlacesCalled { #[n(0)] places: Numbers },
    /// The ticket's holder came in, or that was undone.
    #[n(94)] TicketChecked {
        #[n(0)] ticket: Ticket,
        /// The quota whose door this is. `None` stands for every door.
        #[n(1)] door: Option<QuotaIndex>,
        #[n(2)] admitted: bool,
    },

    /// Like [`Self::OfferMade`], but the host chose the party and the units, maybe out of turn.
    #[n(95)] OfferAssigned { #[n(0)] entry: EntryNumber, #[n(1)] items: Items },
    /// The party holds the units of its offer until its entry ends.
    #[n(96)] PartySeated { #[n(0)] entry: EntryNumber },
    /// Like [`Self::EntryDelayed`], at the party's own request.
    #[n(97)] PartyLate { #[n(0)] entry: EntryNumber, #[n(1)] until: Moment },
    /// The party was told that it would be called at about `call_at`.
    #[n(98)] PartyQuoted { #[n(0)] entry: EntryNumber, #[n(1)] call_at: Moment, #[n(2)] by_host: bool },
    /// The host undid a step. The party is seated at its old units again, or waits with its old rank.
    #[n(99)] PartyRestored { #[n(0)] entry: EntryNumber, #[n(1)] seated: bool },
    /// Every party has ended, and none can be restored. The next entry begins a new service.
    #[n(100)] ServiceEnded,

    /// Like [`Self::Heard`], for places far from their turn. Their silence counts only from `until`.
    #[n(101)] PlacesResting { #[n(0)] places: Numbers, #[n(1)] until: Moment },
    /// One part of a large import. Part 0 replaces an unfinished import. With the last part, the
    /// import is certain, and its parts wait to be added.
    #[n(102)] ImportStaged {
        #[n(0)] part: u32,
        #[n(1)] #[serde(skip)] rows: Shared<Vec<ImportRow>>,
        #[n(2)] is_last: bool,
    },
    /// The unfinished import is given up.
    #[n(103)] ImportDropped,
    /// The next events make the entries of the first part that waits to be added.
    #[n(104)] ImportPartAdded,
    /// Changes nothing. A replay or an audit can begin here, once the earlier batches are archived.
    #[n(105)] Checkpoint { #[n(0)] room: Shared<Checkpoint> },
}

impl Event {
    /// Whether this event can be written to a store that has `format`. If not, the command that
    /// caused it is refused until every node is upgraded. List each new kind of event here.
    pub fn exists_in(&self, format: Format) -> bool {
        match self {
            Self::Created { settings, .. } | Self::Configured { settings } => {
                settings.format() <= format
            }
            Self::EntryMade { party, .. } => party.wants.mix.is_none() || format >= 4,
            // The events about money, lots, raffles, tickets and parties need settings that only format 4 has.
            Self::TurnUnseen { .. }
            | Self::ItemRenewed { .. }
            | Self::EntryWantsChanged { .. }
            | Self::EntryContactsChanged { .. }
            | Self::ContactProved { .. }
            | Self::Reseeded { .. }
            | Self::PlacesResting { .. }
            | Self::ImportStaged { .. }
            | Self::ImportDropped
            | Self::ImportPartAdded
            | Self::Checkpoint { .. }
            | Self::DeliveryMarked { .. }
            | Self::Noted { action: Action::OrdersExported, .. }
            | Self::PlacesEnded { ending: Ending::AtLimit, .. }
            | Self::AlertRaised {
                alert:
                    Alert::OffersWaiting
                    | Alert::PaidMessages(_)
                    | Alert::FileNotApplied
                    | Alert::StoreNearlyFull,
            } => format >= 4,
            _ => true,
        }
    }

    /// Leaves out each field and value that `format` does not have. List each new one here.
    pub fn fit_to(mut self, format: Format) -> Self {
        if format >= 4 {
            return self;
        }
        match &mut self {
            Self::RefundRequired { reason, .. } => *reason = None,
            Self::Joined { first_place, .. } => *first_place = None,
            Self::LobbyEnded { to_call, .. } => *to_call = None,
            Self::EntrySentBack { missed, .. } => *missed = None,
            Self::Identified { identity, .. } => identity.people.extend(identity.cpf.take()),
            Self::EntryMade { party, .. } => {
                let claims = party.claims.take().unwrap_or_default();
                party.identity.extend(claims.cpf);
                claims.contacts().for_each(|id| party.add_person(id));
            }
            Self::NoticeReported { delivery: Delivery::Failed(Failure { kind, .. }), .. }
                if matches!(kind, FailureKind::Capped | FailureKind::Abroad) =>
            {
                *kind = FailureKind::Flood
            }
            Self::PlacesResting { places, .. } => {
                return Self::Heard { places: std::mem::take(places) };
            }
            &mut Self::TurnUnseen { place } => return Self::place_ended(place, Ending::TurnOver),
            _ => {}
        }
        self
    }

    /// Whether a journal can begin with this event.
    pub fn is_beginning(&self) -> bool {
        matches!(self, Self::Created { .. } | Self::Checkpoint { .. })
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
            | Self::PlacesResting { places, .. }
            | Self::WentAway { places }
            | Self::DelaysServed { places }
            | Self::PlacesCalled { places }
            | Self::PlacesEnded { places, .. }
            | Self::PlacesForgotten { places } => places.len(),
            Self::HoldsForgotten { holds } => holds.len(),
            Self::EntriesEnded { entries, .. }
            | Self::EntriesForgotten { entries }
            | Self::DrawAnnounced { entries, .. } => entries.len(),
            Self::NoticesForgotten { notices } => notices.len(),
            Self::InvitesSet { invites } => invites.len(),
            Self::ImportStaged { rows, .. } => rows.len(),
            Self::Checkpoint { room } => 1 + room.line.places.len() + room.keys.len(),
            Self::KeysForgotten { count } | Self::BriefKeysForgotten { count } => *count as usize,
            _ => 1,
        }
    }
}
