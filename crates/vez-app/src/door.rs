//! Letting tickets in at the door.

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{Command, HoldNumber, HoldView, IdempotencyKey, Refusal, Ticket};
use vez_engine::{EngineError, Incarnation, SaleHandle};

use crate::orders::{OrderFilter, OrderState};
use crate::{App, Error};
use vez_contact::Person;

const MAX_FOUND: usize = 20;

/// What became of a ticket at the door.
///
/// - `valid`: It would be admitted. This comes only when a ticket is read.
/// - `admitted`: Let the person in.
/// - `already_admitted`: The ticket has been used.
/// - `undone`: Its admission was undone, so it can be used again.
/// - `void`: Its order was cancelled, whole or in part.
/// - `wrong_door`: Its item is not in this door's quota.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Admission {
    /// It would be admitted.
    Valid,
    Admitted,
    AlreadyAdmitted,
    Undone,
    Void,
    WrongDoor,
}

impl App {
    /// What a ticket's QR code says. A phone's camera can open it, and it leads to the door page.
    pub fn ticket_url(&self, sale: Incarnation, ticket: Ticket) -> String {
        format!("{}/t/{}", self.site().url(), self.tokens().ticket_id(sale, ticket))
    }

    /// `scanned` is a ticket's id or its URL. Without `admit`, its admission is undone.
    pub async fn check_ticket(
        &self,
        sale: &SaleHandle,
        scanned: &str,
        (door, admit): (Option<String>, bool),
        key: Option<IdempotencyKey>,
    ) -> Result<TicketCheck, Error> {
        let ticket = self.ticket_in(sale, scanned)?;
        let command = Command::CheckTicket { ticket, door, admitted: admit };
        let done = if admit { Admission::Admitted } else { Admission::Undone };
        checked(self, sale, ticket, sale.run(command, key, move |_, _, _| done).await).await
    }

    /// Like [`Self::check_ticket`], but it changes nothing.
    pub async fn read_ticket(
        &self,
        sale: &SaleHandle,
        scanned: &str,
        door: Option<String>,
    ) -> Result<TicketCheck, Error> {
        let ticket = self.ticket_in(sale, scanned)?;
        let command = Command::CheckTicket { ticket, door, admitted: true };
        let decided = sale
            .read(move |sale, now| sale.decide(now, &command).map(|_| Admission::Valid))
            .await?;
        checked(self, sale, ticket, decided.map_err(Into::into)).await
    }

    /// The first orders that match. Those without tickets come only if no other does, to show why.
    pub async fn find_tickets(
        &self,
        sale: &SaleHandle,
        text: String,
    ) -> Result<Vec<(HoldView, Person)>, Error> {
        let mut filter = OrderFilter {
            states: vec![OrderState::Paid, OrderState::Delivered],
            text,
            hides_details: true,
        };
        let (mut orders, _) = self.find_orders(sale, &filter, HoldNumber(0), MAX_FOUND).await?;
        if orders.is_empty() {
            filter.states.clear();
            (orders, _) = self.find_orders(sale, &filter, HoldNumber(0), MAX_FOUND).await?;
        }
        orders.truncate(MAX_FOUND);
        Ok(orders)
    }

    fn ticket_in(&self, sale: &SaleHandle, scanned: &str) -> Result<Ticket, Error> {
        let id = scanned.trim().rsplit('/').next().unwrap_or_default();
        let found = self.tokens().read_ticket_id(id).filter(|&(own, _)| own == sale.incarnation());
        Ok(found.ok_or_else(|| Error::not_found("ticket in this sale"))?.1)
    }
}

pub struct TicketCheck {
    pub result: Admission,
    pub ticket: Ticket,
    /// The id of its item.
    pub item: String,
    pub hold: HoldView,
    pub buyer: Person,
}

async fn checked(
    app: &App,
    sale: &SaleHandle,
    ticket: Ticket,
    result: Result<Admission, EngineError>,
) -> Result<TicketCheck, Error> {
    let result = match result {
        Err(EngineError::Refused(Refusal::AlreadyAdmitted)) => Admission::AlreadyAdmitted,
        Err(EngineError::Refused(Refusal::TicketVoid)) => Admission::Void,
        Err(EngineError::Refused(Refusal::WrongDoor)) => Admission::WrongDoor,
        result => result?,
    };
    let found = sale.read(move |sale, _| sale.ticket(ticket)).await?;
    let (label, hold) = found.ok_or_else(|| Error::not_found("order"))?;
    let buyer = app.people().buyers(std::slice::from_ref(&hold)).await?.remove(0);
    Ok(TicketCheck { result, ticket, item: label.id.clone(), hold, buyer })
}
