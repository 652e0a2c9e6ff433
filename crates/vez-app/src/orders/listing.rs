//! Finding a sale's orders.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{Claim, HoldNumber, HoldStatus, HoldView};
use vez_engine::{EngineError, Incarnation, SaleHandle};

use super::order_code;
use crate::App;

/// Holds per read. Limits how long a search blocks its sale.
pub(crate) const PAGE: usize = 500;

/// Where an order stands.
///
/// - `awaiting_payment`: The hold is open.
/// - `to_check`: The buyer says that they have paid.
/// - `paid`: It is sold.
/// - `delivered`: You marked it as delivered or picked up.
/// - `cancelled`: It was sold, and then cancelled.
/// - `expired`: The hold ended, and nothing bought it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum OrderState {
    AwaitingPayment,
    ToCheck,
    Paid,
    Delivered,
    Cancelled,
    Expired,
}

impl OrderState {
    /// `None` for a hold that nobody has started to pay for.
    pub fn of(hold: &HoldView) -> Option<Self> {
        let order = hold.order.as_ref();
        Some(match hold.status {
            _ if order.is_some_and(|order| order.claim == Claim::ToCheck) => Self::ToCheck,
            HoldStatus::Paying => Self::AwaitingPayment,
            HoldStatus::Sold if hold.delivered => Self::Delivered,
            HoldStatus::Sold => Self::Paid,
            HoldStatus::Cancelled => Self::Cancelled,
            _ if !hold.refund_required && order.is_none_or(|order| order.record.is_none()) => {
                return None;
            }
            HoldStatus::Held => Self::AwaitingPayment,
            HoldStatus::Lapsed | HoldStatus::Released => Self::Expired,
        })
    }
}

#[derive(Clone, Default)]
pub struct OrderFilter {
    /// Empty means every state.
    pub states: Vec<OrderState>,
    /// A part of a name, an e-mail address, a CPF, a phone, a code or a payment's reference.
    pub text: String,
    /// Whether a contact or a CPF matches only when whole. Otherwise a search could spell one out.
    pub hides_details: bool,
}

impl OrderFilter {
    fn takes_state(&self, hold: &HoldView) -> bool {
        OrderState::of(hold)
            .is_some_and(|state| self.states.is_empty() || self.states.contains(&state))
    }

    pub(crate) fn takes_details(&self, sale: Incarnation, hold: &HoldView, buyer: &Person) -> bool {
        let code = order_code(sale, hold.number);
        let payments = hold.payment.iter().chain(hold.refunds.iter().map(|refund| &refund.payment));
        let others = payments
            .filter(|_| !self.hides_details)
            .map(|payment| payment.0.as_str())
            .chain([code.as_str()]);
        // A txid has the code in it.
        self.text.to_uppercase().replace([' ', '-'], "").contains(&code)
            || self.takes_person(buyer, others)
    }

    /// Accents, case and a number's punctuation do not matter. Each word must be found, in the
    /// person's details or in the `others`.
    pub(crate) fn takes_person<'a>(
        &self,
        person: &'a Person,
        others: impl IntoIterator<Item = &'a str>,
    ) -> bool {
        let wanted = folded(&self.text);
        let digits = wanted.replace(|c: char| " .-()+/".contains(c), "");
        let numbers = [&person.cpf, &person.phone].into_iter().flatten();
        let mut numbers = numbers.map(|number| number.replace(|c: char| !c.is_ascii_digit(), ""));
        let details = [&person.email, &person.account].into_iter().flatten();
        let details =
            details.filter(|detail| !self.hides_details || folded(detail) == wanted.trim());
        let own = person.name.iter().chain(details).map(String::as_str);
        let text = folded(&Vec::from_iter(own.chain(others)).join(" "));
        // A phone may be typed without its country's code.
        let is_in = |number: String| match self.hides_details {
            true => digits.len() >= 10 && number.ends_with(&digits),
            false => digits.len() >= 4 && number.contains(&digits),
        };
        wanted.split_whitespace().all(|word| text.contains(word)) || numbers.any(is_in)
    }
}

pub(super) fn folded(text: &str) -> String {
    vez_contact::without_accents(text).to_lowercase()
}

impl App {
    /// The orders from hold `first` on, oldest first, each with its buyer. It returns once it has
    /// `enough` or more. The second value is where to go on, if there are more holds.
    pub async fn find_orders(
        &self,
        sale: &SaleHandle,
        filter: &OrderFilter,
        first: HoldNumber,
        enough: usize,
    ) -> Result<(Vec<(HoldView, Person)>, Option<HoldNumber>), EngineError> {
        let (mut found, mut next) = (Vec::new(), Some(first));
        while let Some(first) = next.filter(|_| found.len() < enough) {
            let mut holds: Vec<HoldView> =
                sale.read(move |sale, _| sale.holds_from(first).take(PAGE + 1).collect()).await?;
            next = holds.split_off(holds.len().min(PAGE)).pop().map(|hold| hold.number);
            holds.retain(|hold| filter.takes_state(hold));
            let buyers = self.people().buyers(&holds).await?;
            let orders = holds.into_iter().zip(buyers);
            found.extend(
                orders
                    .filter(|(hold, buyer)| filter.takes_details(sale.incarnation(), hold, buyer)),
            );
        }
        Ok((found, next))
    }
}
