//! What a payment provider says of a charge.

use super::order::ChargeState;
use vez_journal::{Amount, Span};

/// What a provider said about a charge when Vez asked.
#[derive(Clone, Debug, PartialEq)]
pub struct ChargeReport {
    pub id: String,
    pub state: ChargeState,
    /// What was paid. `None` if it was not in the hold's currency.
    pub amount: Option<Amount>,
    /// All that has gone back so far, with any chargeback.
    pub refunded: Amount,
    pub charged_back: bool,
    pub has_failed_refund: bool,
    /// See [`Event::ChargeCreated`].
    pub instructions: Vec<u8>,
    /// For how long the provider could not be reached since the last report.
    pub outage: Span,
}
