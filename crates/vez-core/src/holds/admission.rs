//! The record that a ticket was let in.

use minicbor::{Decode, Encode};
use vez_journal::{Moment, QuotaIndex, Ticket};

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Admission {
    #[n(0)] pub ticket: Ticket,
    #[n(1)] pub door: Option<QuotaIndex>,
    #[n(2)] pub at: Moment,
}

impl Admission {
    pub fn covers(&self, ticket: Ticket, door: Option<QuotaIndex>) -> bool {
        self.ticket == ticket && self.counts_at(door)
    }

    pub fn counts_at(&self, door: Option<QuotaIndex>) -> bool {
        self.door.is_none() || door.is_none() || self.door == door
    }
}
