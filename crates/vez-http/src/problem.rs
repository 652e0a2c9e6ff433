//! Errors as RFC 9457 problems. Every error gets its HTTP status here, and nowhere else.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;
use vez_app::{Code, Error, Report};

use crate::reply::json;

/// In seconds. Clients add their own jitter.
pub(crate) const RETRY_AFTER: u16 = 2;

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
    /// With `price_changed`, the total that it would now be, in minor units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<u64>,
    /// In seconds.
    #[serde(skip)]
    retry_after: Option<u16>,
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        Error::new(code, detail).into()
    }

    pub fn invalid(field: &str, cause: impl Into<String>) -> Self {
        Error::invalid(field, cause).into()
    }

    pub fn not_found(what: &'static str) -> Self {
        Error::not_found(what).into()
    }
}

impl<E: Into<Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        let Error { code, detail, field, report, wait, amount } = error.into();
        let status = status_of(code);
        let retry_after = wait
            .map(|wait| u16::try_from(wait.0.div_ceil(1_000)).unwrap_or(u16::MAX))
            .or((code == Code::Unavailable).then_some(RETRY_AFTER));
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            r#type: "about:blank",
            title,
            status: status.as_u16(),
            code,
            detail,
            field,
            report,
            amount,
            retry_after,
        }
    }
}

pub(crate) fn status_of(code: Code) -> StatusCode {
    match code {
        Code::InvalidRequest => StatusCode::BAD_REQUEST,
        Code::Unauthorized | Code::CodeRequired => StatusCode::UNAUTHORIZED,
        Code::Forbidden => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Code::NotOpen
        | Code::NotYourTurn
        | Code::OutOfStock
        | Code::InStock
        | Code::AlreadyJoined
        | Code::OfferGone
        | Code::WouldOffer
        | Code::LimitReached
        | Code::HoldLapsed
        | Code::AlreadySold
        | Code::NotSold
        | Code::PaymentStarted
        | Code::PaymentRefused
        | Code::PriceChanged
        | Code::SaleInUse
        | Code::DrawPending
        | Code::AlreadyExists
        | Code::SeveralPeople
        | Code::StockCommitted => StatusCode::CONFLICT,
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::KeyReused => StatusCode::UNPROCESSABLE_ENTITY,
        Code::SlowDown => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = json(status_of(self.code), &self);
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if let Some(seconds) = self.retry_after {
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        response
    }
}
