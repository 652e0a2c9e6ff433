//! Letting tickets in at the door.

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{Command, HoldView, IdempotencyKey, Refusal, Ticket};
use vez_engine::{EngineError, Incarnation, SaleHandle};

use crate::{App, Error};

/// `void`: the order was cancelled, whole or in part. `wrong_door`: its item is not in that quota.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Admission {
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
    ) -> Result<(Admission, Ticket, HoldView), Error> {
        let id = scanned.trim().rsplit('/').next().unwrap_or_default();
        let found = self.tokens().read_ticket_id(id).filter(|&(own, _)| own == sale.incarnation());
        let (_, ticket) = found.ok_or_else(|| Error::not_found("ticket in this sale"))?;
        let result = match sale
            .run(Command::CheckTicket { ticket, door, admitted: admit }, key, |_, _, _| ())
            .await
        {
            Ok(()) if admit => Admission::Admitted,
            Ok(()) => Admission::Undone,
            Err(EngineError::Refused(Refusal::AlreadyAdmitted)) => Admission::AlreadyAdmitted,
            Err(EngineError::Refused(Refusal::TicketVoid)) => Admission::Void,
            Err(EngineError::Refused(Refusal::WrongDoor)) => Admission::WrongDoor,
            Err(error) => return Err(error.into()),
        };
        let hold = sale.read(move |sale, _| sale.hold(ticket.hold)).await?;
        Ok((result, ticket, hold.ok_or_else(|| Error::not_found("order"))?))
    }
}
