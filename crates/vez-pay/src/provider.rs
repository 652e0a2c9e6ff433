//! What every payment method can do.

use std::fmt;

use async_trait::async_trait;
use http::HeaderMap;
use vez_contact::Person;
use vez_core::{Amount, ChargeState, Currency, Moment, Way};
use vez_dispatch::{Hints, Verdict};

/// Every call must be safe to repeat, because Vez repeats it after a crash or a lost answer. A
/// method that has nobody to ask needs only `create` and `test`.
#[async_trait]
pub trait Provider: Send + Sync + fmt::Debug {
    /// A repeat with the same `reference` must return the same charge.
    async fn create(&self, charge: &NewCharge<'_>) -> Result<Reading, PayError>;

    /// Checks the credentials, moves no money, and says what it found.
    async fn test(&self) -> Result<String, PayError>;

    async fn read(&self, _id: &str) -> Result<Reading, PayError> {
        Err(PayError::refused("this method has no provider to ask"))
    }

    /// It may fail because the charge was just paid, so Vez always reads the charge afterwards.
    async fn cancel(&self, _id: &str) -> Result<(), PayError> {
        Ok(())
    }

    async fn refund(&self, _refund: &Refund<'_>) -> Result<(), PayError> {
        Err(PayError::refused("this method has no provider to ask"))
    }

    /// Checks a webhook's signature, and returns the id of the charge that it is about, if any.
    /// Nothing else in a webhook is believed.
    async fn charge_in(&self, _webhook: &Webhook<'_>) -> Result<Option<String>, PayError> {
        Err(PayError::bad_signature())
    }
}

#[derive(Debug)]
pub struct NewCharge<'a> {
    /// Vez's name for the charge: at most 64 letters, digits, `-` and `_`.
    pub reference: &'a str,
    /// The order's name in a bank statement: at most 25 letters and digits.
    pub txid: &'a str,
    pub way: Way,
    pub amount: Amount,
    pub currency: Currency,
    pub description: &'a str,
    pub payer: &'a Person,
    /// Where the provider's page sends the buyer back to.
    pub return_url: &'a str,
}

/// A charge, as its provider describes it.
#[derive(Clone, Debug)]
pub struct Reading {
    pub id: String,
    /// See [`NewCharge::reference`]. Empty for a charge that another program made.
    pub reference: String,
    pub state: ChargeState,
    pub amount: Amount,
    /// `None` for a currency that Vez does not know.
    pub currency: Option<Currency>,
    pub refunded: Amount,
    pub charged_back: bool,
    /// A refund can fail days after the provider has accepted it.
    pub has_failed_refund: bool,
    pub instructions: Option<Instructions>,
}

/// What the buyer needs in order to pay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instructions {
    PixCode(String),
    Url(String),
}

#[derive(Debug)]
pub struct Refund<'a> {
    /// The charge's id.
    pub id: &'a str,
    /// `None` for all of the payment.
    pub amount: Option<(Amount, Currency)>,
    /// The same for each try of this refund.
    pub key: &'a str,
}

#[derive(Debug)]
pub struct Webhook<'a> {
    pub headers: &'a HeaderMap,
    pub query: &'a str,
    pub body: &'a [u8],
    pub now: Moment,
}

impl Webhook<'_> {
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// The values of `key` in a header such as `t=1,v1=ab,v1=cd`.
    pub(crate) fn parts<'a>(
        &'a self,
        header: &str,
        key: &'a str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        self.header(header)
            .split(',')
            .filter_map(move |part| part.trim().strip_prefix(key)?.strip_prefix('='))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct PayError {
    /// `Rejected` is final. After any other verdict, the call is worth repeating.
    pub verdict: Verdict,
    pub hints: Box<Hints>,
    /// It has no personal data, so it is safe to log.
    pub cause: String,
    /// The provider's own words, which may quote the buyer's details.
    pub detail: String,
}

impl PayError {
    pub(crate) fn new(verdict: Verdict, cause: impl Into<String>) -> Self {
        Self { verdict, hints: Box::default(), cause: cause.into(), detail: String::new() }
    }

    pub fn refused(cause: impl Into<String>) -> Self {
        Self::new(Verdict::Rejected, cause)
    }

    pub(crate) fn bad_signature() -> Self {
        Self::new(
            Verdict::Unauthorized,
            "the signature does not match webhook_secret, or is too old",
        )
    }

    pub(crate) fn unreadable() -> Self {
        Self::new(Verdict::Failed, "the provider's answer cannot be read")
    }
}
