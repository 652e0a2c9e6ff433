//! The shop's operations on holds and stock.

use vez_contact::Person;
use vez_core::{
    Action, Actor, Command, Confirmation, HoldNumber, HoldView, IdempotencyKey, ItemView, Outcome,
    PaymentRef, PersonId, Refusal, RequestedItems,
};
use vez_engine::{EngineError, SaleHandle};

use crate::App;
use crate::Error;
use crate::resources::{BuyerDetails, ItemUnits};

/// A hold after a command, and whether that command created it.
pub type ChangedHold = (HoldView, bool);

impl App {
    pub async fn find_hold(
        &self,
        id: &str,
    ) -> Result<Option<(SaleHandle, HoldNumber)>, EngineError> {
        let Some((incarnation, hold)) = self.tokens().read_hold_id(id) else { return Ok(None) };
        let sale = self.engine().find(|engine| engine.sale_by_incarnation(incarnation)).await?;
        Ok(sale.map(|sale| (sale, hold)))
    }

    /// Runs a command that may name a buyer. If it is about an existing `hold`, the details that
    /// the shop gave for that hold before are kept, unless they are given again.
    pub async fn change_hold(
        &self,
        sale: &SaleHandle,
        hold: Option<HoldNumber>,
        key: Option<IdempotencyKey>,
        buyer: Option<BuyerDetails>,
        command: impl FnOnce(Vec<PersonId>) -> Command,
    ) -> Result<ChangedHold, Error> {
        let person = buyer.map(|buyer| buyer.check("buyer")).transpose()?.flatten();
        let _writing = person.as_ref().map(|_| self.writers().begin());
        let ids = match person {
            Some(person) => Box::pin(self.name_buyer(sale, hold, person)).await?,
            None => Vec::new(),
        };
        let (view, is_new) = run_on_hold(sale, command(ids), key).await?;
        note_if_operator(sale, Action::HoldHandled, Some(view.number)).await?;
        Ok((view, is_new))
    }

    async fn name_buyer(
        &self,
        sale: &SaleHandle,
        hold: Option<HoldNumber>,
        mut person: Person,
    ) -> Result<Vec<PersonId>, EngineError> {
        if let Some(hold) = hold
            && let Some(id) = sale
                .read(move |sale, _| sale.hold(hold).filter(|hold| hold.is_named)?.buyer)
                .await?
            && let Some(earlier) = self.people().person(id).await?
            && person.has_no_conflict_with(&earlier)
        {
            person = person.or(earlier);
        }
        self.people().identify(sale, &person).await
    }

    /// A payment for a hold that Vez made, but no longer has, goes on the operator's list.
    pub async fn confirm_payment(
        &self,
        actor: Actor,
        hold_id: &str,
        payment: String,
        key: Option<IdempotencyKey>,
    ) -> Result<(SaleHandle, Confirmation, HoldView), Error> {
        let found = self.find_hold(hold_id).await?;
        if found.is_none() && self.tokens().read_hold_id(hold_id).is_none() {
            return Err(Error::not_found("hold"));
        }
        let payment = PaymentRef(payment);
        vez_core::require_payment_ref(&payment)?;
        let Some((sale, hold)) = found else {
            return Err(self.refuse_unmatched(None, hold_id, payment).await);
        };
        let (sale, command) =
            (sale.acting_as(actor), Command::Confirm { hold, payment: payment.clone() });
        let confirmed = sale.run(command, key, |sale, _, outcome| match outcome {
            Outcome::Confirmed(hold, result) => Some((result, sale.hold(hold)?)),
            _ => None,
        });
        match confirmed.await {
            Ok(Some((result, view))) => {
                note_if_operator(&sale, Action::HoldHandled, Some(hold)).await?;
                Ok((sale, result, view))
            }
            Ok(None) | Err(EngineError::Refused(Refusal::NotFound(_))) => {
                Err(self.refuse_unmatched(Some(sale.id()), hold_id, payment).await)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Cancels `items` of a sold hold. With `None`, cancels all that remain.
    pub async fn cancel(
        &self,
        sale: &SaleHandle,
        hold: HoldNumber,
        items: Option<RequestedItems>,
        no_show: bool,
        key: Option<IdempotencyKey>,
    ) -> Result<HoldView, Error> {
        let (view, _) = self
            .change_hold(sale, None, key, None, |_| Command::Cancel {
                hold,
                requested: items,
                no_show,
            })
            .await?;
        if no_show {
            self.people().note_no_show(sale, &view).await?;
        }
        Ok(view)
    }
}

/// Runs a command whose outcome is a hold.
pub async fn run_on_hold(
    sale: &SaleHandle,
    command: Command,
    key: Option<IdempotencyKey>,
) -> Result<ChangedHold, Error> {
    let look = |sale: &vez_core::Sale, _, outcome| {
        let found = match outcome {
            Outcome::Held(hold) => sale.hold(hold).map(|view| (view, true)),
            Outcome::Hold(hold) | Outcome::Confirmed(hold, _) => {
                sale.hold(hold).map(|view| (view, false))
            }
            Outcome::Deferred(wait) => {
                return Err(Error::slow_down(
                    wait,
                    "many are accepting at once; the offer is kept, so ask again after Retry-After",
                ));
            }
            _ => None,
        };
        found.ok_or_else(|| Error::not_found("hold"))
    };
    sale.run(command, key, look).await?
}

/// Runs a command that changes an item's stock.
pub async fn run_on_item(
    sale: &SaleHandle,
    command: Command,
    key: Option<IdempotencyKey>,
) -> Result<ItemUnits, Error> {
    let changed = sale.run(command, key, |sale, _, outcome| match outcome {
        Outcome::Item(item) => Some(sale.item(item)),
        _ => None,
    });
    let ItemView { label, units, .. } = changed.await?.ok_or_else(|| Error::not_found("item"))?;
    tracing::info!(
        sale = sale.id(),
        item = label.id,
        stock = units.stock,
        free = units.free(),
        "changed the stock"
    );
    Ok(units.into())
}

/// Adds a note to the journal if the operator acted. An audit lists these as interventions.
pub(crate) async fn note_if_operator(
    sale: &SaleHandle,
    action: Action,
    hold: Option<HoldNumber>,
) -> Result<(), EngineError> {
    if sale.actor().is_operator() {
        Box::pin(sale.run(Command::Note { action, hold }, None, |_, _, _| ())).await?;
    }
    Ok(())
}
