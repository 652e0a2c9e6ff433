//! Why a use case failed. Every refusal gets its stable code here, and nowhere else.

use serde::Serialize;
use utoipa::ToSchema;
use vez_config::Invalid;
use vez_core::{Amount, Refusal, Span};
use vez_engine::{EngineError, StoreError};

use crate::Report;

/// What went wrong, for programs. More codes may be added. Each always has the same HTTP status.
///
/// - `invalid_request` (400): A body, parameter or header is wrong, or an item is unknown. Or a
///   detail is missing that `identity` or the order's form asks for.
/// - `unauthorized` (401): A key, password, token or webhook signature is missing or wrong, or the
///   session has ended. A token also stops working when its place has moved, or its entry's
///   contacts have changed.
/// - `code_required` (401): The password is right, and the account also needs the `code` of its
///   second factor.
/// - `forbidden` (403): The credential lacks the permission or the sale, or `entry/confirm` got an
///   ordinary token. With `field`, the `challenge`, `account` or `invite` does not let the visitor
///   in.
/// - `not_found` (404): There is no such route, or no such thing as the request names. A one-time
///   link that is used or has expired gets this too.
/// - `method_not_allowed` (405): The route does not take this method. The header `Allow` lists
///   those that it takes.
/// - `not_open` (409): The sale has not opened, has closed, or has no line or waitlist to join. It
///   is also the answer to `pay` in a sale that takes no payments in Vez, to `paid` with no Pix-key
///   charge, and to a direct hold before a raffle's draw. So it is to a hold before a recovered
///   sale is resumed, and to `recover` on a sale that is not halted or has no journal left.
/// - `not_your_turn` (409): The place has no turn, cannot see the items yet, or has ended, or there
///   is no hold to pay for. Or the entry has ended, cannot be corrected now, or was asked for by a
///   place that is delayed or unverified.
/// - `out_of_stock` (409): Too few units are available to this caller.
/// - `in_stock` (409): The visitor can have a wanted item now, so there is nothing to wait for.
/// - `already_joined` (409): The place, the account or a proved detail already has a live entry.
/// - `offer_gone` (409): The offer has ended.
/// - `would_offer` (409): The import would cause offers, and `allow_offers` is not `true`.
/// - `limit_reached` (409): The request would exceed `per_person`, or another limit. A join, entry,
///   accept or `pay` by someone who has already bought has `field: per_person`. An accept may need
///   proof of its contact first.
/// - `hold_lapsed` (409): `start-payment` or `pay` came for a hold that has lapsed or was released.
/// - `already_sold` (409): `start-payment` or `pay` came for a hold that is sold or cancelled.
/// - `not_sold` (409): `cancel` came for a hold that was never sold.
/// - `payment_started` (409): The items cannot change after payment has started. The method and the
///   details cannot change after `paid`.
/// - `payment_refused` (409): The provider refused to make the charge. Try again, or use another
///   method.
/// - `price_changed` (409): The total is above `max_amount`. The problem's `amount` is the new
///   total.
/// - `stock_committed` (409): An item or a quota would have fewer units than are reserved, held or
///   sold.
/// - `sale_in_use` (409): The sale cannot be deleted, because a payment is running, a refund is
///   owed, or it is halted. Or a sale uses the channel or payment method that you want to remove.
/// - `draw_pending` (409): The journal cannot be exported while a draw is still to come.
/// - `already_exists` (409): A sale or draft has this id, or someone in the team has this address.
///   Or a second factor is on already, or a rotation is still running.
/// - `several_people` (409): The details given for an export or an erasure belong to more than one
///   person.
/// - `too_large` (413): The body is over its limit.
/// - `key_reused` (422): The `Idempotency-Key` was used for another request.
/// - `slow_down` (429): An accept must wait for `accept_rate`, and its offer is kept. Or too many
///   places, entries, wrong keys, passwords or codes have come from this address. Repeat the
///   request after `Retry-After`.
/// - `unavailable` (503): The sale is busy or halted, the store failed or is nearly full, or
///   Turnstile or a payment provider cannot be asked. Repeat the request after `Retry-After`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidRequest,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    NotOpen,
    NotYourTurn,
    OutOfStock,
    InStock,
    LimitReached,
    AlreadyJoined,
    OfferGone,
    WouldOffer,
    HoldLapsed,
    AlreadySold,
    NotSold,
    PaymentStarted,
    PaymentRefused,
    PriceChanged,
    StockCommitted,
    SaleInUse,
    DrawPending,
    AlreadyExists,
    SeveralPeople,
    CodeRequired,
    TooLarge,
    KeyReused,
    SlowDown,
    Unavailable,
}

#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Error {
    pub code: Code,
    /// The cause, for people.
    pub detail: String,
    /// The field at fault, such as `items[0].stock`.
    pub field: Option<String>,
    /// The report of a refused import.
    pub report: Option<Box<Report>>,
    /// How long to wait, with [`Code::SlowDown`].
    pub wait: Option<Span>,
    /// The new total, with [`Code::PriceChanged`].
    pub amount: Option<Amount>,
}

impl Error {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        Self {
            code,
            detail: vez_config::abridged(detail.into()),
            field: None,
            report: None,
            wait: None,
            amount: None,
        }
    }

    pub fn invalid(field: &str, cause: impl Into<String>) -> Self {
        Invalid::new(field, cause).into()
    }

    pub fn not_found(what: &'static str) -> Self {
        Refusal::NotFound(what).into()
    }

    pub(crate) fn limit(what: &'static str, limit: usize) -> Self {
        Refusal::LimitReached { what, limit: limit as u64 }.into()
    }

    pub(crate) fn rotation_runs() -> Self {
        Self::new(Code::AlreadyExists, "a rotation is running; finish it first")
    }

    pub(crate) fn about(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }

    pub(crate) fn slow_down(wait: Span, why: &str) -> Self {
        Self { wait: Some(wait), ..Self::new(Code::SlowDown, why) }
    }

    pub(crate) fn with_report(self, report: Report) -> Self {
        Self { report: Some(Box::new(report)), ..self }
    }

    pub(crate) fn not_imported(report: Report) -> Self {
        Self::new(Code::InvalidRequest, "nothing was imported; `report.problems` has the causes")
            .with_report(report)
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        let error = Self::new(Code::InvalidRequest, invalid.to_string());
        Self { field: Some(invalid.field).filter(|field| !field.is_empty()), ..error }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::Invalid { field, cause } => return Invalid { field, cause }.into(),
            Refusal::NotAdmitted { field, .. } => {
                return Self {
                    field: Some(field.to_owned()),
                    ..Self::new(Code::Forbidden, refusal.to_string())
                };
            }
            Refusal::AlreadyBought { .. } => {
                return Self {
                    field: Some("per_person".to_owned()),
                    ..Self::new(Code::LimitReached, refusal.to_string())
                };
            }
            Refusal::Moved | Refusal::LinkReplaced => Code::Unauthorized,
            Refusal::NotFound(_) => Code::NotFound,
            Refusal::NotOpen(_) => Code::NotOpen,
            Refusal::NotYourTurn(_) => Code::NotYourTurn,
            Refusal::OutOfStock { .. } => Code::OutOfStock,
            Refusal::LimitReached { .. } | Refusal::ContactUsed => Code::LimitReached,
            Refusal::InStock { .. } => Code::InStock,
            Refusal::WouldOffer { .. } => Code::WouldOffer,
            Refusal::OfferGone => Code::OfferGone,
            Refusal::HoldLapsed => Code::HoldLapsed,
            Refusal::AlreadySold => Code::AlreadySold,
            Refusal::NotSold => Code::NotSold,
            Refusal::PaymentStarted => Code::PaymentStarted,
            Refusal::PriceChanged { amount } => {
                return Self {
                    amount: Some(amount),
                    ..Self::new(Code::PriceChanged, refusal.to_string())
                };
            }
            Refusal::AlreadyAdmitted | Refusal::WrongDoor | Refusal::TicketVoid => Code::NotSold,
            Refusal::StockCommitted { .. } | Refusal::QuotaCommitted { .. } => Code::StockCommitted,
            Refusal::KeyReused => Code::KeyReused,
            Refusal::NotUpgraded => Code::Unavailable,
            Refusal::TooManyChanges => {
                return Self::new(Code::LimitReached, refusal.to_string()).about("changes");
            }
            Refusal::StoreNearlyFull => {
                return Self::new(Code::Unavailable, refusal.to_string()).about("store");
            }
        };
        Self::new(code, refusal.to_string())
    }
}

impl From<EngineError> for Error {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Refused(refusal) => refusal.into(),
            EngineError::Busy
            | EngineError::Stopped
            | EngineError::Halted(_)
            | EngineError::Store(StoreError::BeingRead) => {
                Self::new(Code::Unavailable, error.to_string())
            }
            // The cause goes only to the log, because it may reveal details of the server.
            EngineError::Store(_) | EngineError::Interrupted => Self::new(
                Code::Unavailable,
                "the request could not be stored, and may or may not have taken effect; repeat it with the same Idempotency-Key",
            ),
        }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        tracing::warn!(%error, "the store failed");
        EngineError::from(error).into()
    }
}
