//! Errors as RFC 9457 problems. Every refusal becomes HTTP here and nowhere else.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;
use vez_config::Invalid;
use vez_core::{Refusal, Span};
use vez_engine::{EngineError, StoreError};

use crate::api::Report;

/// In seconds. Clients add their own jitter.
pub(crate) const RETRY_AFTER: u16 = 2;

/// What went wrong, for programs. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Code {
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
    StockCommitted,
    TooLarge,
    KeyReused,
    SlowDown,
    Unavailable,
}

impl Code {
    pub fn status(self) -> StatusCode {
        match self {
            Self::InvalidRequest => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::NotOpen
            | Self::NotYourTurn
            | Self::OutOfStock
            | Self::InStock
            | Self::AlreadyJoined
            | Self::OfferGone
            | Self::WouldOffer
            | Self::LimitReached
            | Self::HoldLapsed
            | Self::AlreadySold
            | Self::NotSold
            | Self::PaymentStarted
            | Self::StockCommitted => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::KeyReused => StatusCode::UNPROCESSABLE_ENTITY,
            Self::SlowDown => StatusCode::TOO_MANY_REQUESTS,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

/// An error, in the form of RFC 9457.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Problem {
    /// Always `about:blank`; `code` tells problems apart.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    pub code: Code,
    /// The cause, for people. Its wording may change.
    detail: String,
    /// The field at fault, such as `items[0].stock`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// Of an import that was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<Box<Report>>,
    /// In seconds.
    #[serde(skip)]
    retry_after: Option<u64>,
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        let status = code.status();
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            r#type: "about:blank",
            title,
            status: status.as_u16(),
            code,
            detail: vez_config::abridged(detail.into()),
            field: None,
            report: None,
            retry_after: (code == Code::Unavailable).then_some(RETRY_AFTER.into()),
        }
    }

    pub fn invalid(field: &str, cause: impl Into<String>) -> Self {
        Invalid::new(field, cause).into()
    }

    pub fn slow_down(wait: Span, why: &str) -> Self {
        let problem = Self::new(Code::SlowDown, why);
        Self { retry_after: Some(wait.0.div_ceil(1_000)), ..problem }
    }

    pub fn with_report(self, report: Report) -> Self {
        Self { report: Some(Box::new(report)), ..self }
    }

    pub fn not_found(what: &'static str) -> Self {
        Refusal::NotFound(what).into()
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        let problem = Self::new(Code::InvalidRequest, invalid.to_string());
        Self { field: Some(invalid.field).filter(|field| !field.is_empty()), ..problem }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::Invalid { field, cause } => return Invalid { field, cause }.into(),
            Refusal::Barred { field, .. } => {
                return Self {
                    field: Some(field.to_owned()),
                    ..Self::new(Code::Forbidden, refusal.to_string())
                };
            }
            Refusal::Moved => Code::Unauthorized,
            Refusal::NotFound(_) => Code::NotFound,
            Refusal::NotOpen(_) => Code::NotOpen,
            Refusal::NotYourTurn(_) => Code::NotYourTurn,
            Refusal::OutOfStock { .. } => Code::OutOfStock,
            Refusal::LimitReached { .. } => Code::LimitReached,
            Refusal::InStock { .. } => Code::InStock,
            Refusal::WouldOffer { .. } => Code::WouldOffer,
            Refusal::OfferGone => Code::OfferGone,
            Refusal::HoldLapsed => Code::HoldLapsed,
            Refusal::AlreadySold => Code::AlreadySold,
            Refusal::NotSold => Code::NotSold,
            Refusal::PaymentStarted => Code::PaymentStarted,
            Refusal::StockCommitted { .. } => Code::StockCommitted,
            Refusal::KeyReused => Code::KeyReused,
        };
        Self::new(code, refusal.to_string())
    }
}

impl From<EngineError> for Problem {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Refused(refusal) => refusal.into(),
            EngineError::Busy
            | EngineError::Stopped
            | EngineError::Halted(_)
            | EngineError::Store(StoreError::BeingRead) => {
                Self::new(Code::Unavailable, error.to_string())
            }
            // The cause is in the log, since it may name things about the server.
            EngineError::Store(_) | EngineError::Interrupted => Self::new(
                Code::Unavailable,
                "the request could not be stored, and may or may not have taken effect; repeat it with the same Idempotency-Key",
            ),
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = crate::api::json(self.code.status(), &self);
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        if self.code == Code::Unauthorized {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if let Some(seconds) = self.retry_after {
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        response
    }
}
