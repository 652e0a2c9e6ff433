//! Why a command was refused. A refused command changes nothing.

use vez_journal::Amount;

use crate::limits::MAX_CHANGES;

/// The messages are written for developers who use the API.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{field}: {cause}")]
    Invalid { field: String, cause: String },
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("{0}")]
    NotOpen(&'static str),
    #[error("{0}")]
    NotYourTurn(&'static str),
    #[error("item {item:?} has {available} available")]
    OutOfStock { item: String, available: u32 },
    #[error("item {item:?} can be had now, so there is nothing to wait for")]
    InStock { item: String },
    #[error("units are free, so the import would make {offers} offers at once")]
    WouldOffer { offers: u32 },
    /// The join lacks a solution or an invite that would let it in.
    #[error("{field}: {cause}")]
    NotAdmitted { field: &'static str, cause: &'static str },
    #[error("the place has moved to another device, which has its new token")]
    Moved,
    #[error("the entry's contacts have changed, and its new link was sent to them")]
    LinkReplaced,
    #[error(
        "this buyer has already bought or reserved all that they may: the number of units per person is limited to {per_person}"
    )]
    AlreadyBought { per_person: u32 },
    #[error(
        "another entry has already bought with this contact; to prove that it is yours, accept with the link that `entry/resend` sends to it"
    )]
    ContactUsed,
    #[error("the offer has ended")]
    OfferGone,
    #[error("{what} is limited to {limit}")]
    LimitReached { what: &'static str, limit: u64 },
    #[error("the hold has lapsed or was released")]
    HoldLapsed,
    #[error("the hold has already been paid for")]
    AlreadySold,
    #[error("the hold was never sold, so there is nothing to cancel; an open hold is released")]
    NotSold,
    #[error("payment has started, so the items can no longer change")]
    PaymentStarted,
    #[error(
        "item {item:?} has {committed} units reserved, held or sold, but would be left with {stock}"
    )]
    StockCommitted { item: String, committed: u32, stock: u32 },
    #[error(
        "quota {quota:?} has {committed} units reserved, held or sold, but would be left with {size}"
    )]
    QuotaCommitted { quota: String, committed: u32, size: u32 },
    #[error("the total would be {amount} in minor units, which is above max_amount")]
    PriceChanged { amount: Amount },
    #[error("the ticket has already been used")]
    AlreadyAdmitted,
    #[error("the ticket is not for this door")]
    WrongDoor,
    #[error("the ticket was cancelled, or never paid for")]
    TicketVoid,
    #[error("this Idempotency-Key was used for a different request")]
    KeyReused,
    #[error(
        "an older node is still running and could not read this; finish the upgrade, and try again"
    )]
    NotUpgraded,
    #[error("the number of changes to one place or entry is limited to {MAX_CHANGES}")]
    TooManyChanges,
    #[error("the store is nearly full, so no place or entry is made for now; try again later")]
    StoreNearlyFull,
}

impl Refusal {
    pub fn invalid(field: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Invalid { field: field.into(), cause: cause.into() }
    }

    pub(crate) fn limit(what: &'static str, limit: impl Into<u64>) -> Self {
        Self::LimitReached { what, limit: limit.into() }
    }
}

/// `changes` is how many a place or an entry has had.
pub(crate) fn require_changes_left(changes: impl Into<u32>) -> Result<(), Refusal> {
    if changes.into() >= u32::from(MAX_CHANGES) {
        return Err(Refusal::TooManyChanges);
    }
    Ok(())
}
