//! Getting on the waitlist, and what the holder of an entry can do.

use std::net::IpAddr;

use vez_contact::Person;
use vez_core::{
    Action, Actor, Amount, Command, EntryView, IdempotencyKey, Moment, Number, Obstacle,
    OfferNumber, Outcome, Refusal,
};
use vez_engine::SaleHandle;

use crate::App;
use crate::Applicant;
use crate::TypedCredentials;
use crate::admission::BYTES_PER_ENTRY;
use crate::checkout::{ChangedHold, note_if_operator, run_on_hold};
use crate::{Code, Error};
use crate::{EntryLink, LinkKind};
impl App {
    /// Creates a visitor's own entry. If the sale has a line, the entry takes the rank of `place`.
    /// Returns the entry, and whether this call created it.
    pub async fn enter(
        &self,
        sale: &SaleHandle,
        place: Option<Number>,
        applicant: Applicant,
        (client, typed): (IpAddr, &TypedCredentials),
        key: Option<IdempotencyKey>,
    ) -> Result<(EntryView, bool), Error> {
        let applicant =
            Applicant { join_details: self.entry_details(sale, client, typed).await?, ..applicant };
        let size = 1 + applicant.person.to_bytes().len() / BYTES_PER_ENTRY;
        let (now, budget) = (self.engine().now(), self.entry_budget());
        budget.require_left(now, client)?;
        let command = |application| Command::Enter { place, application };
        let sale = &self.within_client_cap(sale, client, &applicant.person);
        let (outcome, view) = self.people().enter(sale, applicant, key, command).await?;
        let is_new = matches!(outcome, Outcome::Entered(_));
        if is_new {
            budget.spend(now, client, size as u64);
        }
        Ok((view, is_new))
    }

    /// Counts a request that would cause a paid message to `person`. Once the client's network has
    /// had its share, the returned handle sends none. The request itself is never refused.
    pub(crate) fn within_client_cap(
        &self,
        sale: &SaleHandle,
        client: IpAddr,
        person: &Person,
    ) -> SaleHandle {
        let config = &self.site().config;
        let pays = person.phone.is_some()
            && config.channels.values().any(|channel| channel.paid.is_some());
        let earlier = || self.paid_message_counter().count(self.engine().now(), client, ());
        sale.clone().paying_for_messages(!pays || earlier() < config.paid_messages.per_client)
    }

    /// An entry that the shop or the operator makes for someone.
    pub async fn enter_for(
        &self,
        sale: &SaleHandle,
        applicant: Applicant,
        key: Option<IdempotencyKey>,
    ) -> Result<EntryView, Error> {
        let command = |application| Command::EnterFor { application };
        let (Outcome::Entered(_), view) =
            self.people().enter(sale, applicant, key, command).await?
        else {
            return Err(already_joined());
        };
        note_if_operator(sale, Action::EntryAdded, None).await?;
        Ok(view)
    }
}

pub fn already_joined() -> Error {
    Error::new(
        Code::AlreadyJoined,
        "this person or place has a live entry; its link is sent to its contact again, a few times a day at most",
    )
}

/// The holder of an entry's token.
#[derive(Debug)]
pub struct EntryHolder {
    pub sale: SaleHandle,
    pub link: EntryLink,
}

impl EntryHolder {
    pub fn new(sale: SaleHandle, link: EntryLink) -> Self {
        Self { sale: sale.acting_as(Actor::Visitor).opened_by(link.entry, link.version), link }
    }

    pub async fn find(app: &App, token: &str) -> Result<Option<Self>, Error> {
        let Some(link) = app.tokens().read_entry_token(token) else { return Ok(None) };
        let sale = app.engine().find(|engine| engine.sale_by_incarnation(link.sale)).await?;
        Ok(sale.map(|sale| Self::new(sale, link)))
    }

    pub async fn read(&self) -> Result<(EntryView, Moment), Error> {
        let EntryLink { entry, version, .. } = self.link;
        let read = self.sale.read_limited(move |sale, now| {
            sale.require_link(entry, version)?;
            Ok::<_, Refusal>((sale.entry(now, entry).ok_or(Refusal::NotFound("entry"))?, now))
        });
        Ok(read.await??)
    }

    /// Returns the entry as it is after the command.
    pub async fn run(
        &self,
        command: Command,
        key: Option<IdempotencyKey>,
    ) -> Result<EntryView, Error> {
        let entry = self.link.entry;
        self.sale
            .run(command, key, move |sale, now, _| sale.entry(now, entry))
            .await?
            .ok_or_else(|| Error::not_found("entry"))
    }

    pub fn offer(&self, app: &App, id: &str) -> Result<OfferNumber, Error> {
        Ok(app.tokens().read_offer_id(self.link, id).ok_or(Refusal::OfferGone)?)
    }

    pub async fn confirm(&self, key: Option<IdempotencyKey>) -> Result<EntryView, Error> {
        if self.link.kind == LinkKind::Plain {
            return Err(Error::new(
                Code::Forbidden,
                "this takes the token from the link that was sent to the entry's contact",
            ));
        }
        self.prove_contact().await?;
        self.run(Command::ConfirmEntry { entry: self.link.entry }, key).await
    }

    pub async fn accept(
        &self,
        offer: OfferNumber,
        (quantity, max_amount): (Option<u32>, Option<Amount>),
        key: Option<IdempotencyKey>,
    ) -> Result<ChangedHold, Error> {
        self.prove_contact().await?;
        run_on_hold(
            &self.sale,
            Command::Accept { entry: self.link.entry, offer, quantity, max_amount },
            key,
        )
        .await
    }

    /// Call this only when the person presses a button. Mail scanners open links too.
    async fn prove_contact(&self) -> Result<(), Error> {
        if let LinkKind::Confirms(Some(contact)) = self.link.kind {
            self.run(Command::ProveContact { entry: self.link.entry, contact }, None).await?;
        }
        Ok(())
    }

    /// Like [`Self::read`], but also counts as contact from the person. So an entry that could not
    /// be reached gets offers again.
    pub async fn poll(&self) -> Result<EntryView, Error> {
        let (view, _) = self.read().await?;
        if view.obstacle == Some(Obstacle::Unreachable) {
            return self.run(Command::RetryEntry { entry: view.number }, None).await;
        }
        Ok(view)
    }

    /// Changes the person's addresses. Returns the entry as it was before.
    pub async fn update_addresses(
        &self,
        app: &App,
        change: impl Fn(&mut Person),
    ) -> Result<EntryView, Error> {
        let (view, _) = self.read().await?;
        app.people().update_addresses(&self.sale, &view, change).await?;
        Ok(view)
    }
}
