//! A buyer starts to pay.

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};
use vez_contact::Person;
use vez_core::{
    Actor, ChargeState, Command, HoldNumber, HoldView, PersonId, Refusal, Span, TypedBuyer, Way,
};
use vez_engine::{EngineError, SaleHandle};

use super::OrderDetails;
use crate::{App, Code, Error, run_on_hold};

/// How long a request waits for the provider. After that, the watcher goes on trying.
const PATIENCE: Duration = Duration::from_secs(8);
const TRIES: u32 = 3;
const BETWEEN_TRIES: Duration = Duration::from_millis(300);

/// Requests for one hold take turns until its charge is opened, so a double tap opens only one.
static PAYING: [Mutex<()>; 1_024] = [const { Mutex::const_new(()) }; _];

impl App {
    /// The sale and the hold that an order's token names.
    pub async fn find_order(
        &self,
        token: &str,
    ) -> Result<Option<(SaleHandle, HoldNumber)>, EngineError> {
        let Some((incarnation, hold)) = self.tokens().read_order_token(token) else {
            return Ok(None);
        };
        let sale = self.engine().find(|engine| engine.sale_by_incarnation(incarnation)).await?;
        Ok(sale.map(|sale| (sale.acting_as(Actor::Visitor), hold)))
    }

    /// What is known of the buyer: from the order's form, or else from their place or entry.
    pub async fn buyer_of(&self, hold: &HoldView) -> Result<Person, EngineError> {
        Ok(self.people().buyers(std::slice::from_ref(hold)).await?.remove(0))
    }

    /// Returns the hold once its last charge can be paid, or once it is sold because it is free.
    /// The same request again gives the same charge. With `card`, the method must take cards.
    pub async fn pay(
        &self,
        sale: &SaleHandle,
        hold: HoldNumber,
        (method, card): (Option<&str>, bool),
        details: Option<OrderDetails>,
    ) -> Result<HoldView, Error> {
        let turn = PAYING[hold.0 as usize % PAYING.len()].lock().await;
        let view = hold_of(sale, hold).await?;
        let (site, order) =
            (self.site(), view.order.as_ref().ok_or(Refusal::NotOpen("the hold has no price"))?);
        let method = if order.total == 0 {
            None
        } else {
            Some(choose(&site.config.ways_to_pay(&view.settings), method, card)?)
        };
        let person =
            details.map(|details| details.check(&site, &view.settings.checkout)).transpose();
        let mut person = person.map_err(|invalid| invalid.within("buyer"))?;
        if person == Some(self.own_details(order.record).await?) {
            person = None;
        }
        let writing = self.writers().begin();
        let buyer = match person {
            Some(person) => Some(self.write_buyer(sale, &person).await?),
            None => None,
        };
        let record = buyer.as_ref().map(|buyer| buyer.record.0);
        let opened = run_on_hold(sale, Command::Pay { hold, method, buyer }, None).await;
        drop((writing, turn));
        if let (Some(record), Err(error)) = (record, &opened)
            && error.code != Code::Unavailable
        {
            self.engine().store().erase_people(vec![record]).await.map_err(EngineError::from)?;
        }
        self.await_charge(sale, opened?.0).await
    }

    async fn write_buyer(
        &self,
        sale: &SaleHandle,
        person: &Person,
    ) -> Result<TypedBuyer, EngineError> {
        let id = self.people().new_id();
        let groups = self
            .engine()
            .store()
            .add_person(sale.incarnation(), self.people().new_record(id, person))
            .await?;
        Ok(TypedBuyer { record: PersonId(id), claims: groups.into_iter().map(PersonId).collect() })
    }

    async fn await_charge(&self, sale: &SaleHandle, mut view: HoldView) -> Result<HoldView, Error> {
        let began = Instant::now();
        for attempt in 0..=TRIES {
            let charge = view.order.as_ref().and_then(|order| order.charges.last());
            let Some(charge) = charge
                .filter(|charge| charge.payable_until.is_some() && charge.instructions.is_empty())
            else {
                return Ok(view);
            };
            if charge.state != ChargeState::Open {
                return Err(Error::new(
                    Code::PaymentRefused,
                    "the provider refused the charge; the server's log has the cause. Try again, or use another method",
                ));
            }
            if attempt == TRIES || began.elapsed() >= PATIENCE {
                break;
            }
            sleep(BETWEEN_TRIES * attempt).await;
            timeout(
                PATIENCE.saturating_sub(began.elapsed()),
                self.update_charge(sale, charge, || Span::ZERO),
            )
            .await
            .ok();
            view = hold_of(sale, view.number).await?;
        }
        Err(Error::new(
            Code::Unavailable,
            "the provider has not answered yet. Repeat the request: it makes no second charge, and the wait is added to the hold's time",
        ))
    }
}

pub(super) async fn hold_of(sale: &SaleHandle, hold: HoldNumber) -> Result<HoldView, Error> {
    sale.read_for_gate(move |sale, _| sale.hold(hold))
        .await?
        .ok_or_else(|| Error::not_found("hold"))
}

/// The method may be left out where the sale has only one.
fn choose(ways: &[(&str, Way)], method: Option<&str>, card: bool) -> Result<(String, Way), Error> {
    let Some(&(first, _)) = ways.first() else {
        return Err(Refusal::NotOpen("the sale has no payment method of Vez's").into());
    };
    let only = Some(first).filter(|_| ways.iter().all(|&(name, _)| name == first));
    let is_asked_for =
        |&&(name, way): &&(&str, Way)| Some(name) == method.or(only) && (!card || way == Way::Card);
    let found = ways.iter().find(is_asked_for).ok_or_else(|| {
        let names =
            ways.iter().filter(|&&(_, way)| !card || way == Way::Card).map(|&(name, _)| name);
        let names = Vec::from_iter(BTreeSet::from_iter(names)).join(", ");
        Error::invalid(
            "method",
            format!(
                "must be a method that this sale takes{}: {names}",
                if card { " for cards" } else { "" }
            ),
        )
    })?;
    Ok((found.0.to_owned(), found.1))
}
