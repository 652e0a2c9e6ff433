//! Tickets: one for each sold unit, and each is let in once.
//!
//! A door may stand for one quota, such as one day of a festival. A ticket whose item is in several
//! quotas is then let in once at each of their doors.

use vez_journal::{Event, HoldNumber, ItemIndex, Moment, Outcome, QuotaIndex, Shared, Ticket};

use super::admission::Admission;
use super::{Hold, HoldState};
use crate::command::Decision;
use crate::limits::MAX_TICKETS;
use crate::{Label, Refusal, Sale};

#[derive(Clone, Debug)]
pub struct TicketView {
    pub ticket: Ticket,
    pub label: Shared<Label>,
    /// When it was let in, and the id of the door's quota.
    pub admissions: Vec<(Moment, Option<String>)>,
}

impl Sale {
    /// Lets a ticket in, or undoes that. `door` is the id of a quota.
    pub(crate) fn check_ticket(
        &self,
        ticket: Ticket,
        door: Option<&str>,
        admitted: bool,
    ) -> Decision {
        let hold = self.holds.get(ticket.hold).ok_or(Refusal::TicketVoid)?;
        let valid = self.ticket_count(hold, ticket.item);
        if admitted && ticket.unit >= valid {
            return Err(Refusal::TicketVoid);
        }
        let door = door.map(|id| self.door_for(ticket.item, id)).transpose()?;
        let earlier = hold.admissions.iter().find(|known| known.covers(ticket, door));
        if admitted {
            let inside = hold
                .admissions
                .iter()
                .filter(|known| known.ticket.item == ticket.item && known.counts_at(door));
            match earlier {
                Some(_) => return Err(Refusal::AlreadyAdmitted),
                // Units were cancelled after their tickets had been used.
                None if inside.count() >= valid.into() => return Err(Refusal::TicketVoid),
                None => {}
            }
        }
        let checked = (admitted || earlier.is_some()).then_some(Event::TicketChecked {
            ticket,
            door,
            admitted,
        });
        Ok((Outcome::Hold(ticket.hold), Vec::from_iter(checked)))
    }

    fn door_for(&self, item: ItemIndex, id: &str) -> Result<QuotaIndex, Refusal> {
        let found = self.stock.quotas().find(|(_, quota)| quota.settings.id == id);
        let (door, quota) = found
            .ok_or_else(|| Refusal::invalid("door", format!("the sale has no quota {id:?}")))?;
        quota.items.contains(&item).then_some(door).ok_or(Refusal::WrongDoor)
    }

    /// A partial cancellation takes the last tickets of an item.
    fn ticket_count(&self, hold: &Hold, item: ItemIndex) -> u16 {
        let has_tickets =
            self.settings.has_tickets() && matches!(hold.state, HoldState::Sold { .. });
        let units = hold.items.get(&item).filter(|_| has_tickets);
        let units = units.map_or(0, |units| units - hold.cancelled.get(&item).unwrap_or(&0));
        u16::try_from(units).map_or(MAX_TICKETS, |units| units.min(MAX_TICKETS))
    }

    pub(super) fn tickets_of(&self, number: HoldNumber, hold: &Hold) -> Vec<TicketView> {
        let tickets = hold.items.keys().flat_map(|&item| {
            (0..self.ticket_count(hold, item)).map(move |unit| Ticket { hold: number, item, unit })
        });
        let admission = |known: &Admission| {
            (known.at, known.door.map(|door| self.stock.quota(door).settings.id.clone()))
        };
        let view = |ticket: Ticket| TicketView {
            ticket,
            label: self.stock.label(ticket.item).clone(),
            admissions: hold
                .admissions
                .iter()
                .filter(|known| known.ticket == ticket)
                .map(admission)
                .collect(),
        };
        tickets.map(view).collect()
    }
}
