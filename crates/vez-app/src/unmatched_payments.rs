//! Payments that no sale can answer for, because their hold or its sale is gone.
//!
//! Vez cannot tell whether such a payment bought anything, so it lists it for the operator.

use minicbor::{Decode, Encode};
use ring::digest::{SHA256, digest};
use vez_core::{Moment, PaymentRef};
use vez_engine::{EngineError, StoreError};

use crate::App;
use crate::{Code, Error};

/// Each payment is one of the store's named values, so that nodes need no lock to add one.
const PREFIX: &str = "unmatched_payment:";
/// The list is read whole. Above this, a payment is refused with 503, so that it comes again.
const MAX_LISTED: usize = 10_000;

#[derive(Clone, Debug, Encode, Decode)]
#[rustfmt::skip]
pub struct UnmatchedPayment {
    #[n(0)] pub id: String,
    /// `None` if the sale was already deleted when the payment was reported.
    #[n(1)] pub sale: Option<String>,
    #[n(2)] pub hold: String,
    #[n(3)] pub payment: PaymentRef,
    #[n(4)] pub reported_at: Moment,
    /// Whether it is known to have bought nothing.
    #[n(5)] pub needs_refund: bool,
    #[n(6)] pub resolved: bool,
}

impl UnmatchedPayment {
    pub(crate) fn new(
        sale: Option<&str>,
        hold: &str,
        payment: PaymentRef,
        reported_at: Moment,
    ) -> Self {
        let hash = digest(&SHA256, format!("{hold} {}", payment.0).as_bytes());
        Self {
            id: hex::encode(&hash.as_ref()[..16]),
            sale: sale.map(str::to_owned),
            hold: hold.to_owned(),
            payment,
            reported_at,
            needs_refund: false,
            resolved: false,
        }
    }

    fn stored(&self) -> (String, Vec<u8>) {
        (
            format!("{PREFIX}{}", self.id),
            minicbor::to_vec(self).expect("writing to a vector cannot fail"),
        )
    }
}

impl App {
    /// The payments that are not resolved, oldest first.
    pub async fn unmatched_payments(&self) -> Result<Vec<UnmatchedPayment>, EngineError> {
        let mut payments = self.all_unmatched().await?;
        payments.retain(|payment| !payment.resolved);
        payments
            .sort_by(|one, other| (one.reported_at, &one.id).cmp(&(other.reported_at, &other.id)));
        Ok(payments)
    }

    pub async fn resolve_unmatched(&self, id: &str) -> Result<UnmatchedPayment, Error> {
        let found = self.all_unmatched().await?.into_iter().find(|payment| payment.id == id);
        let payment = UnmatchedPayment {
            resolved: true,
            ..found.ok_or_else(|| Error::not_found("payment"))?
        };
        let (name, value) = payment.stored();
        self.engine().store().set_value(&name, value).await.map_err(EngineError::from)?;
        Ok(payment)
    }

    /// Lists the payment, and returns the error for whoever reported it.
    pub(crate) async fn refuse_unmatched(
        &self,
        sale: Option<&str>,
        hold: &str,
        payment: PaymentRef,
    ) -> Error {
        let listed = async {
            if self.unmatched_payments().await?.len() >= MAX_LISTED {
                return Err(Error::new(
                    Code::Unavailable,
                    format!(
                        "the hold is gone, and the operator has {MAX_LISTED} such payments to resolve"
                    ),
                ));
            }
            self.list_unmatched(&UnmatchedPayment::new(sale, hold, payment, self.engine().now()))
                .await?;
            tracing::error!(
                sale,
                "a payment was reported for a hold that is gone; see /v1/admin/payments/unmatched"
            );
            Ok(Error::new(
                Code::NotFound,
                "the hold is gone, so Vez cannot tell what this payment bought; it is on the operator's list of unmatched payments",
            ))
        };
        listed.await.unwrap_or_else(|error| error)
    }

    /// A payment that is listed or resolved already stays as it is.
    pub(crate) async fn list_unmatched(
        &self,
        payment: &UnmatchedPayment,
    ) -> Result<(), EngineError> {
        let (name, value) = payment.stored();
        Ok(self.engine().store().value_or(&name, value).await.map(drop)?)
    }

    async fn all_unmatched(&self) -> Result<Vec<UnmatchedPayment>, EngineError> {
        let values = self.engine().store().values_under(PREFIX).await?;
        let payments: Result<_, _> = values.iter().map(|value| minicbor::decode(value)).collect();
        Ok(payments.map_err(StoreError::failed)?)
    }
}
