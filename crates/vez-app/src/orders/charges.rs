//! Calls a provider about one charge, and tells the sale what it said.

use vez_core::{
    Actor, ChargeReport, ChargeState, ChargeView, Command, PaymentRef, RefundView, Refusal, Span,
};
use vez_dispatch::Verdict;
use vez_engine::{EngineError, SaleHandle};
use vez_pay::{NewCharge, PayError, Provider, Reading, Refund, Webhook};

use super::codes::{order_code, txid};
use crate::{App, Code, Error};

/// Providers remember an idempotency key for a day. Later, a repeat could make a second charge.
const CREATE_WITHIN: Span = Span::hours(23);
/// Longer than a charge can be paid or stay under review.
const FOLLOW_FOR: Span = Span::days(7);
/// After this, a refund that the provider has not answered goes to the operator.
const REFUND_WITHIN: Span = Span::hours(6);
const MAX_TITLE_CHARS: usize = 100;

/// Why a charge was not brought up to date. It is worth trying again.
#[derive(Debug, thiserror::Error)]
pub(super) enum NotUpdated {
    #[error(transparent)]
    Provider(#[from] PayError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl App {
    /// Makes the charge if it has no id yet, or else reads it. Then makes any refund that is due.
    /// `outage` is called once the provider has answered. See [`ChargeReport::outage`].
    pub(super) async fn update_charge(
        &self,
        sale: &SaleHandle,
        charge: &ChargeView,
        outage: impl FnOnce() -> Span,
    ) -> Result<(), NotUpdated> {
        let (now, hold) = (self.engine().now(), charge.hold);
        let result = self.ask_and_report(sale, charge, outage).await;
        let Err(NotUpdated::Provider(error)) = &result else { return result };
        let (is_refused, age) = (error.verdict == Verdict::Rejected, now.since(charge.opened_at));
        let gives_up = match &charge.refund {
            Some(refund) if is_refused || now.since(refund.required_at) > REFUND_WITHIN => {
                Command::FailRefund { hold, index: refund.index }
            }
            None if charge.id.is_none() && (is_refused || age > CREATE_WITHIN) => {
                Command::CloseCharge { hold, charge: charge.index }
            }
            None if charge.state == ChargeState::Open && age > FOLLOW_FOR => {
                Command::CloseCharge { hold, charge: charge.index }
            }
            _ => return result,
        };
        let order = order_code(sale.incarnation(), hold);
        tracing::error!(sale = sale.id(), order, method = charge.method, %error, "a charge or its refund has failed; `vez payments test` may say more");
        Ok(run(sale, gives_up).await?)
    }

    async fn ask_and_report(
        &self,
        sale: &SaleHandle,
        charge: &ChargeView,
        outage: impl FnOnce() -> Span,
    ) -> Result<(), NotUpdated> {
        let provider = self.site().provider(&charge.method);
        let provider = provider
            .ok_or_else(|| PayError::refused("the method is no longer under `payments`"))?;
        let reading = match &charge.id {
            Some(id) => provider.read(id).await?,
            None => self.create(sale, &*provider, charge).await?,
        };
        if reading.reference != self.charge_reference(sale.incarnation(), charge.hold, charge.index)
        {
            return Err(PayError::refused("the provider's charge is not for this order").into());
        }
        let (id, left) = (reading.id.clone(), reading.amount.saturating_sub(reading.refunded));
        let after = self.report(sale, charge, reading, outage()).await?;
        if after.state == ChargeState::Open
            && self.engine().now().since(after.opened_at) > FOLLOW_FOR
        {
            return Err(PayError::refused("the charge has stayed open for too long").into());
        }
        // The reading comes first, because it shows a refund whose answer was lost.
        let same = |refund: &RefundView| {
            charge.refund.as_ref().is_some_and(|due| due.index == refund.index)
        };
        let Some(refund) = after.refund.filter(same) else { return Ok(()) };
        let key = format!(
            "{}-refund-{}",
            self.tokens().hold_id(sale.incarnation(), charge.hold),
            refund.index
        );
        provider
            .refund(&Refund {
                id: &id,
                // A part may have been refunded at the provider, unknown to Vez.
                amount: refund.amount.map(|amount| (amount.min(left), charge.currency)),
                key: &key,
            })
            .await?;
        Ok(run(sale, Command::ResolveRefund { hold: charge.hold, index: refund.index }).await?)
    }

    async fn create(
        &self,
        sale: &SaleHandle,
        provider: &dyn Provider,
        charge: &ChargeView,
    ) -> Result<Reading, NotUpdated> {
        let (incarnation, hold) = (sale.incarnation(), charge.hold);
        let title: String =
            self.engine().settings_of(sale)?.title.chars().take(MAX_TITLE_CHARS).collect();
        let new = NewCharge {
            reference: &self.charge_reference(incarnation, hold, charge.index),
            txid: &txid(incarnation, hold),
            way: charge.way,
            amount: charge.amount,
            currency: charge.currency,
            description: &format!("{title} ({})", order_code(incarnation, hold)),
            payer: &self.own_details(Some(charge.payer)).await?,
            return_url: &self.order_url(incarnation, hold),
        };
        Ok(provider.create(&new).await?)
    }

    /// Returns the charge as it is afterwards.
    async fn report(
        &self,
        sale: &SaleHandle,
        charge: &ChargeView,
        reading: Reading,
        outage: Span,
    ) -> Result<ChargeView, EngineError> {
        let Reading {
            id,
            state,
            amount,
            currency,
            refunded,
            charged_back,
            has_failed_refund,
            instructions,
            ..
        } = reading;
        let instructions =
            instructions.filter(|_| charge.instructions.is_empty()).map(|text| self.seal(text));
        let amount = Some(amount).filter(|_| currency == Some(charge.currency));
        let report = Box::new(ChargeReport {
            id,
            state,
            amount,
            refunded,
            charged_back,
            has_failed_refund,
            instructions: instructions.unwrap_or_default(),
            outage,
        });
        let (hold, index, sale) =
            (charge.hold, charge.index, sale.clone().held_by(None).acting_as(Actor::System));
        let command = Command::ReportCharge { hold, charge: index, report };
        if refunded > 0 && charge.state != ChargeState::Paid {
            run(&sale, command.clone()).await?;
        }
        let after = sale
            .run(command, None, move |sale, _, _| {
                sale.charges_of(hold).into_iter().nth(index.into())
            })
            .await?;
        Ok(after.ok_or(Refusal::NotFound("charge"))?)
    }

    /// A webhook only says which charge to read. If that fails, so does the webhook, so that the
    /// provider sends it again.
    pub async fn take_webhook(&self, method: &str, webhook: &Webhook<'_>) -> Result<(), Error> {
        let provider =
            self.site().provider(method).ok_or_else(|| Error::not_found("payment method"))?;
        let read = async {
            let Some(id) = provider.charge_in(webhook).await? else { return Ok(None) };
            provider.read(&id).await.map(Some)
        };
        let reading = match read.await {
            Ok(Some(reading)) => reading,
            Err(error) if error.verdict == Verdict::Unauthorized => {
                return Err(Error::new(Code::Unauthorized, error.cause));
            }
            Err(error) if error.verdict != Verdict::Rejected => {
                return Err(Error::new(Code::Unavailable, error.cause));
            }
            // The account may have charges that other programs made.
            Ok(None) | Err(_) => return Ok(()),
        };
        let Some((incarnation, hold, index)) = self.read_charge_reference(&reading.reference)
        else {
            return Ok(());
        };
        let sale = self.engine().find(|engine| engine.sale_by_incarnation(incarnation)).await?;
        if let Some(sale) = &sale {
            let charge = sale
                .read(move |sale, _| sale.charges_of(hold).into_iter().nth(index.into()))
                .await?;
            let is_it = |charge: &ChargeView| charge.id.as_ref().is_none_or(|id| *id == reading.id);
            // Two methods may share one account, and so get the same webhook.
            if let Some(charge) = charge.filter(is_it) {
                // Only the watcher may say that a charge is still unpaid, since it knows of outages.
                if reading.state == ChargeState::Open && !charge.instructions.is_empty() {
                    return Ok(());
                }
                return Ok(self.report(sale, &charge, reading, Span::ZERO).await.map(drop)?);
            }
        }
        if reading.state != ChargeState::Paid || reading.refunded >= reading.amount {
            return Ok(());
        }
        let (hold, payment) = (
            self.tokens().hold_id(incarnation, hold),
            PaymentRef(format!("{method}:{}", reading.id)),
        );
        match self.refuse_unmatched(sale.as_ref().map(SaleHandle::id), &hold, payment).await {
            error if error.code == Code::NotFound => Ok(()),
            error => Err(error),
        }
    }
}

async fn run(sale: &SaleHandle, command: Command) -> Result<(), EngineError> {
    sale.clone().held_by(None).acting_as(Actor::System).run(command, None, |_, _, _| ()).await
}
