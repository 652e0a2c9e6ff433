//! Why a use case failed. Every refusal gets its stable code here, and nowhere else.

use serde::Serialize;
use utoipa::ToSchema;
use vez_config::Invalid;
use vez_core::{Amount, Refusal, Span};
use vez_engine::{EngineError, StoreError};

use crate::Report;

/// What went wrong, for programs. More may be added.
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
