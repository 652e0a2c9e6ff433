//! What a person can correct in their own entry, without losing its rank.

use vez_journal::{Claims, Contact, EntryNumber, Event, Moment, Origin, Outcome, Party};

use super::entry::{Entry, EntryState, Obstacle};
use crate::Sale;
use crate::command::{Application, Decision};
use crate::limits::{CONFIRM_TIME, MAX_CONTACT_CHANGES, MAX_RESENDS};
use crate::refusal::require_changes_left;
use crate::{Refusal, Wish};

impl Sale {
    pub(crate) fn change_wants(&self, now: Moment, number: EntryNumber, wish: &Wish) -> Decision {
        if self.settings.is_hosted() {
            return self.resize_party(now, number, wish);
        }
        let entry = self.waiting_entry(number)?;
        self.schedule.require_open()?;
        let (wants, min_quantity) = self.entry_wants(wish)?;
        if (&wants, min_quantity) == (&entry.party.wants, entry.party.min_quantity) {
            return Ok((Outcome::Entry(number), Vec::new()));
        }
        require_changes_left(entry.history.changes)?;
        if self.room_of(self.visitor_of(&entry.party)) < wants.quantity {
            return Err(self.already_bought());
        }
        // What was saved or refused for the old wants says nothing about the new ones.
        let reset = match entry.state {
            EntryState::Saving { .. } => Some(Event::SavingEnded { entry: number }),
            EntryState::PassedOver(Obstacle::AtLimit) => {
                Some(Event::EntryResumed { entry: number })
            }
            _ => None,
        };
        let changed = Event::EntryWantsChanged { entry: number, wants, min_quantity };
        Ok((Outcome::Entry(number), reset.into_iter().chain([changed]).collect()))
    }

    /// The new contacts are claims, whoever made the entry. The ids that were proved still count.
    pub(crate) fn change_contacts(
        &self,
        now: Moment,
        number: EntryNumber,
        application: &Application,
    ) -> Decision {
        // A host finds out that a phone is wrong when its party is called.
        let entry = if self.settings.is_hosted() {
            self.unseated_party(number)?
        } else {
            self.waiting_entry(number)?
        };
        self.require_waitlist()?;
        if entry.history.link_version >= MAX_CONTACT_CHANGES {
            let what = "the number of changes of one entry's contacts";
            return Err(Refusal::limit(what, MAX_CONTACT_CHANGES));
        }
        let old = &entry.party;
        let identity = application.credentials.as_ref().and_then(|given| given.identity.as_ref());
        // The old address may be what let the visitor into the presale.
        if identity.is_some() && self.settings.invite_only {
            return Err(Refusal::NotYourTurn("the entry may have been invited under its address"));
        }
        let cpf = old.claims.as_ref().and_then(|claims| claims.cpf);
        let party = Party {
            people: application.people.iter().take(1).chain(&old.people).copied().collect(),
            identity: identity.map_or(&old.identity, |identity| &identity.people).clone(),
            claims: Some(Box::new(Claims { cpf, ..application.contacts })),
            ..old.clone()
        };
        let asks = self.asks_to_confirm(application.reach)?
            || entry.is_unconfirmed()
            || self.verifies_email_of(old.origin);
        let changed = Event::EntryContactsChanged {
            entry: number,
            party,
            reach: application.reach,
            confirm_by: asks.then(|| now + CONFIRM_TIME),
        };
        let resumed = matches!(entry.state, EntryState::PassedOver(_))
            .then_some(Event::EntryResumed { entry: number });
        Ok((Outcome::Entry(number), resumed.into_iter().chain([changed]).collect()))
    }

    pub(crate) fn resend_own_link(&self, now: Moment, number: EntryNumber) -> Decision {
        if self.waitlist.live(number)?.resends_so_far(self.time(now)).0 >= MAX_RESENDS {
            return Err(Refusal::limit("the number of links for one entry in a day", MAX_RESENDS));
        }
        Ok((Outcome::Entry(number), vec![Event::LinkResent { entry: number, by_operator: false }]))
    }

    /// Only the first contact that is proved counts, so that a hold's owners never change.
    pub(crate) fn prove_contact(&self, number: EntryNumber, contact: Contact) -> Decision {
        let entry = self.waitlist.known(number)?;
        let is_news =
            entry.is_live()
                && entry.party.claims.as_ref().is_some_and(|claims| {
                    claims.proved.is_none() && claims.contact(contact).is_some()
                });
        let proved = is_news.then_some(Event::ContactProved { entry: number, contact });
        Ok((Outcome::Entry(number), Vec::from_iter(proved)))
    }

    /// Refuses a link from before the entry's contacts changed. It may have gone to a stranger.
    pub fn require_link(&self, number: EntryNumber, version: u8) -> Result<(), Refusal> {
        let is_old = |entry: &Entry| entry.history.link_version != version;
        if self.waitlist.get(number).is_some_and(is_old) {
            Err(Refusal::LinkReplaced)
        } else {
            Ok(())
        }
    }

    /// Whether the entry's e-mail address is its identity, as in a sale with no line.
    pub(crate) fn verifies_email_of(&self, origin: Origin) -> bool {
        origin == Origin::Visitor && self.settings.identity.email
    }

    fn waiting_entry(&self, number: EntryNumber) -> Result<&Entry, Refusal> {
        let entry = self.waitlist.live(number)?;
        if entry.offer().is_some() || entry.state == EntryState::Checkout {
            return Err(Refusal::NotYourTurn(
                "the entry has an offer or a hold; answer that first",
            ));
        }
        Ok(entry)
    }
}
