//! The money of a hold that has a price: its bill, its charges and the payments that came.

use minicbor::{Decode, Encode};
use vez_journal::{
    Amount, Bill, ChargeIndex, Event, Moment, PaymentRef, PersonId, RefundReason, Span, Way,
};

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Order {
    #[n(0)] pub bill: Bill,
    /// The record of what the buyer typed in Vez's own form.
    #[n(1)] pub record: Option<PersonId>,
    /// Only the last one is shown to the buyer. The others are cancelled.
    #[n(2)] pub charges: Vec<Charge>,
    #[n(3)] pub payments: Vec<Payment>,
    #[n(4)] pub claim: Claim,
    /// The time that was added after the payment started.
    #[n(5)] pub extra_time: Span,
    /// The ids of the details in `record`. Nobody has proved them.
    #[n(6)] pub typed: Vec<PersonId>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Charge {
    #[n(0)] pub method: String,
    #[n(1)] pub way: Way,
    /// A repeated call to the provider must name the same payer.
    #[n(2)] pub payer: PersonId,
    #[n(3)] pub opened_at: Moment,
    /// The provider's id, once it has answered.
    #[n(4)] pub id: Option<String>,
    #[cbor(n(5), with = "minicbor::bytes")] pub instructions: Vec<u8>,
    #[n(6)] pub state: ChargeState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum ChargeState {
    #[n(0)] Open,
    /// It stays so after a refund.
    #[n(1)] Paid,
    #[n(2)] Closed,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Payment {
    #[n(0)] pub reference: PaymentRef,
    #[n(1)] pub charge: Option<ChargeIndex>,
    #[n(2)] pub amount: Option<Amount>,
    /// See [`Event::PaymentTraced`].
    #[n(3)] pub line: Option<PaymentRef>,
}

/// What became of the buyer's "I have paid".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum Claim {
    #[default]
    #[n(0)] None,
    #[n(1)] ToCheck,
    #[n(2)] Rejected,
}

/// Money that goes back to a buyer.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Refund {
    #[n(0)] pub payment: PaymentRef,
    #[n(1)] pub at: Moment,
    #[n(2)] pub resolved: bool,
    #[n(3)] pub reason: Option<RefundReason>,
    #[n(4)] pub amount: Option<Amount>,
    /// See [`Event::RefundFailed`](crate::Event::RefundFailed).
    #[n(5)] pub failed: bool,
}

impl Charge {
    /// Whether a provider may still report a payment for it.
    pub fn is_pending(&self) -> bool {
        self.state == ChargeState::Open && self.way != Way::PixKey
    }

    fn end(&mut self, state: ChargeState) {
        (self.state, self.instructions) = (state, Vec::new());
    }
}

impl Order {
    pub fn new(bill: Bill) -> Self {
        let (charges, payments, claim, extra_time, typed) = Default::default();
        Self { bill, record: None, charges, payments, claim, extra_time, typed }
    }

    pub fn payment(&self, reference: &PaymentRef) -> Option<&Payment> {
        self.payments.iter().find(|payment| payment.reference == *reference)
    }

    /// The charge through which Vez makes this refund by itself.
    pub fn refunds_through(&self, refund: &Refund) -> Option<ChargeIndex> {
        self.payment(&refund.payment)?.charge.filter(|_| !refund.resolved && !refund.failed)
    }

    pub(super) fn apply(&mut self, at: Moment, event: &Event) {
        match *event {
            Event::OrderPlaced { record, ref claims, .. } => {
                (self.record, self.typed) = (Some(record), claims.clone())
            }
            Event::ChargeOpened { ref method, way, .. } => self.charges.push(Charge {
                method: method.clone(),
                way,
                payer: self.record.expect("a charge has a buyer"),
                opened_at: at,
                id: None,
                instructions: Vec::new(),
                state: ChargeState::Open,
            }),
            Event::ChargeCreated { charge, ref id, ref instructions, .. } => {
                let charge = &mut self.charges[usize::from(charge)];
                (charge.id, charge.instructions) = (Some(id.clone()), instructions.clone());
            }
            Event::ChargeClosed { charge, .. } => {
                self.charges[usize::from(charge)].end(ChargeState::Closed)
            }
            Event::PaymentReceived { ref payment, charge, amount, .. } => {
                self.payments.push(Payment {
                    reference: payment.clone(),
                    charge,
                    amount,
                    line: None,
                });
                match charge {
                    Some(charge) => self.charges[usize::from(charge)].end(ChargeState::Paid),
                    None => self.claim = Claim::None,
                }
            }
            Event::PaymentTraced { ref line, .. } => {
                let by_hand = self.payments.iter_mut().find(|payment| payment.is_untraced());
                by_hand.expect("a traced payment was marked by hand").line = Some(line.clone());
            }
            Event::PaymentClaimed { .. } => self.claim = Claim::ToCheck,
            Event::ClaimRejected { .. } => self.claim = Claim::Rejected,
            _ => {}
        }
    }
}

impl Payment {
    /// The reference of a payment that the operator marks by hand.
    pub const BY_HAND: &str = "manual";

    pub fn is_untraced(&self) -> bool {
        self.reference.0 == Self::BY_HAND && self.line.is_none()
    }
}
