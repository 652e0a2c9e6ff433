//! What events say about the waitlist and its entries.

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{Number, PersonId, Wants, export};

/// A higher priority is served first, whatever the rank. Places have priority 0.
pub type Priority = i16;

/// Who made an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cbor(flat)]
#[rustfmt::skip]
pub enum Origin {
    #[n(0)] Place(#[n(0)] #[serde(serialize_with = "export::place")] Number),
    /// A visitor, in a sale that has no line.
    #[n(1)] Visitor,
    #[n(2)] Shop,
    #[n(3)] Import,
}

impl Origin {
    pub fn place(self) -> Option<Number> {
        if let Self::Place(place) = self { Some(place) } else { None }
    }
}

/// What an entry asks for, and for whom.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Party {
    /// The id of the entry's own record, then the ids for its verified identity and for the details
    /// that the shop gave. Each id has at most one live entry.
    #[n(0)] pub people: Vec<PersonId>,
    #[n(1)] pub wants: Wants,
    #[n(2)] pub min_quantity: u32,
    #[n(3)] pub origin: Origin,
    /// See [`Identity::people`](crate::Identity::people). Many entries may share these ids.
    #[n(4)] pub identity: Vec<PersonId>,
    /// Since format 4.
    #[n(5)] pub claims: Option<Box<Claims>>,
}

impl Party {
    /// The ids that are known to be this person's, without duplicates.
    pub fn proved(&self) -> Vec<PersonId> {
        let contact = self.claims.as_ref().and_then(|claims| claims.proved_contact());
        let mut ids = self.people.clone();
        for id in self.identity.iter().copied().chain(contact) {
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        ids
    }

    /// The ids that this person only claims. After one contact is proved, the other is not needed.
    pub fn claimed(&self) -> Vec<PersonId> {
        let Some(claims) = &self.claims else { return Vec::new() };
        let contacts = claims.contacts().filter(|_| claims.proved.is_none());
        let (proved, mut ids) = (self.proved(), Vec::from_iter(contacts.chain(claims.cpf)));
        ids.retain(|id| !proved.contains(id));
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub fn add_person(&mut self, id: PersonId) {
        if !self.people.contains(&id) {
            self.people.push(id);
        }
    }
}

/// The group ids of the details that a visitor typed. Anyone can type another person's details. So
/// a claim never refuses an entry, and never counts against someone who has proved that detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Claims {
    #[n(0)] pub email: Option<PersonId>,
    #[n(1)] pub phone: Option<PersonId>,
    #[n(2)] pub cpf: Option<PersonId>,
    #[n(3)] pub proved: Option<Contact>,
    /// Only in a raffle. It is the same for every spelling of `email`, such as with a +tag.
    #[n(4)] pub mailbox: Option<PersonId>,
}

impl Claims {
    pub fn contact(&self, contact: Contact) -> Option<PersonId> {
        match contact {
            Contact::Email => self.email,
            Contact::Phone => self.phone,
        }
    }

    pub fn proved_contact(&self) -> Option<PersonId> {
        self.contact(self.proved?)
    }

    /// The same claims, with the mailbox in place of the e-mail address.
    pub fn by_mailbox(&self) -> Self {
        Self { email: self.mailbox.or(self.email), ..*self }
    }

    pub fn contacts(&self) -> impl Iterator<Item = PersonId> + use<> {
        // The two have one id if the shop has given them together.
        self.email.into_iter().chain(self.phone.filter(|_| self.phone != self.email))
    }

    pub fn all(&self) -> impl Iterator<Item = PersonId> + use<> {
        self.contacts().chain(self.cpf)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum Contact {
    #[n(0)] Email,
    #[n(1)] Phone,
}

/// How an offer ended, unless it was accepted or its entry ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum OfferEnding {
    #[n(0)] Declined,
    #[n(1)] Missed,
    #[n(2)] Undelivered,
    /// The host gave the units to someone else, or the party is late or has grown. It keeps its rank.
    #[n(3)] Withdrawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum EntryEnding {
    #[n(0)] Bought,
    #[n(1)] Left,
    /// The operator removed the entry, or its person was erased.
    #[n(2)] Removed,
    #[n(3)] Misses,
    #[n(4)] Unconfirmed,
    #[n(5)] Closed,
    /// Its person already had a confirmed entry in the raffle.
    #[n(6)] Duplicate,
    /// The party has had its reusable units, and has given them back.
    #[n(7)] Served,
    /// The party did not come when it was called.
    #[n(8)] NoShow,
}
