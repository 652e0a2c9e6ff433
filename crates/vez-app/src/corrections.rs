//! What people can see and correct about their own place or entry, without losing its rank.

use std::net::IpAddr;

use serde::Deserialize;
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{
    Application, Command, EntryView, Holder, IdempotencyKey, JoinCredentials, PersonId, PlaceView,
    Refusal, RequestedItems, Wish,
};
use vez_engine::{EngineError, SaleHandle};

use crate::resources::wish_of;
use crate::{App, Contacts, EntryHolder, Error};

/// What is left out stays as it is.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EntryChange {
    /// Item ids, best first.
    pub wants: Option<Vec<String>>,
    pub quantity: Option<u32>,
    /// Default: `quantity`, if that is given.
    pub min_quantity: Option<u32>,
    /// A mix: quantities by item id, which are all offered together. Give it instead of `wants`,
    /// `quantity` and `min_quantity`.
    #[schema(value_type = Option<std::collections::BTreeMap<String, u32>>)]
    pub items: Option<RequestedItems>,
    /// Only for a party: its new size. Give it instead of `wants`, `items` and the quantities.
    pub size: Option<u32>,
    /// A blank one removes the address.
    pub email: Option<String>,
    /// A blank one removes the number.
    pub phone: Option<String>,
}

impl App {
    /// The details in a place's or an entry's own record. Empty if there are none.
    pub async fn own_details(&self, record: Option<PersonId>) -> Result<Person, EngineError> {
        let Some(record) = record else { return Ok(Person::default()) };
        Ok(self.people().person(record).await?.unwrap_or_default())
    }

    /// Sends an unverified place's link again. With `email`, it goes to that corrected address.
    pub async fn send_place_link(
        &self,
        sale: &SaleHandle,
        holder: Holder,
        email: Option<&str>,
        key: Option<IdempotencyKey>,
    ) -> Result<PlaceView, Error> {
        let email = email.map(vez_contact::email).transpose();
        let email = email.map_err(|cause| Error::invalid("email", cause.0))?;
        let (place, (before, _)) = (holder.number, sale.poll(holder).await?);
        let old = self.own_details(before.person).await?;
        let run = |identity| {
            sale.run(Command::SendPlaceLink { place, identity }, key, move |sale, now, _| {
                sale.place(now, place)
            })
        };
        if email.is_none() || email == old.email || !before.unverified {
            return Ok(run(None).await?);
        }
        let _writing = self.writers().begin();
        let identity = self.people().write_identity(sale, &Person { email, ..old }).await?;
        let new = identity.people.first().copied();
        let after = run(Some(Box::new(identity))).await;
        self.erase_unused(after.as_ref().map(|place| place.person == new), [before.person], [new])
            .await?;
        Ok(after?)
    }

    pub async fn resend_own_link(
        &self,
        holder: &EntryHolder,
        client: IpAddr,
        key: Option<IdempotencyKey>,
    ) -> Result<EntryView, Error> {
        let (entry, (view, _)) = (holder.link.entry, holder.read().await?);
        let sale =
            self.within_client_cap(&holder.sale, client, &self.own_details(view.person).await?);
        let after = sale
            .run(Command::ResendOwnLink { entry }, key, move |sale, now, _| sale.entry(now, entry));
        Ok(after.await?.ok_or(Refusal::NotFound("entry"))?)
    }

    /// After a change of contacts, the entry has a new link.
    pub async fn change_entry(
        &self,
        holder: &EntryHolder,
        client: IpAddr,
        change: EntryChange,
    ) -> Result<EntryView, Error> {
        let (mut view, now) = holder.read().await?;
        let old = self.own_details(view.person).await?;
        let contacts = Contacts {
            name: None,
            email: change.email.as_deref().or(old.email.as_deref()),
            phone: change.phone.as_deref().or(old.phone.as_deref()),
            locale: None,
        };
        // A stored phone is not checked again, so that it cannot block a change of size.
        let is_same =
            (contacts.email, contacts.phone) == (old.email.as_deref(), old.phone.as_deref());
        let new = if is_same {
            old.clone()
        } else {
            let Person { email, phone, .. } = contacts.check(&self.site(), now)?;
            Person { email, phone, ..old.clone() }
        };
        if let Some(command) = wants_command(&view, change)? {
            view = holder.run(command, None).await?;
        }
        if new == old {
            return Ok(view);
        }
        self.change_contacts(&self.within_client_cap(&holder.sale, client, &new), &view, new).await
    }

    pub(crate) async fn change_contacts(
        &self,
        sale: &SaleHandle,
        before: &EntryView,
        person: Person,
    ) -> Result<EntryView, Error> {
        let (_writing, entry) = (self.writers().begin(), before.number);
        let mut identity = None;
        if before.verifies_email {
            let old = self.own_details(before.identity).await?;
            let email = Some(
                person
                    .email
                    .clone()
                    .ok_or_else(|| Error::invalid("email", "is required in this sale"))?,
            );
            if email != old.email {
                identity =
                    Some(self.people().write_identity(sale, &Person { email, ..old }).await?);
            }
        }
        let joins = identity.as_ref().map(|new| (before.identity, new.people.first().copied()));
        let credentials =
            Some(Box::new(JoinCredentials { identity, ..JoinCredentials::default() }));
        let application = Application { credentials, ..Application::default() };
        let application = self.people().write_entrant(sale, &person, application).await?;
        let new = application.people.first().copied();
        let command = Command::ChangeContacts { entry, application };
        let after = sale.run(command, None, move |sale, now, _| sale.entry(now, entry)).await;
        // An earlier hold keeps the details with which it was made.
        let (old_join, new_join) = joins.unwrap_or_default();
        let old = if before.hold.is_none() { [before.person, old_join] } else { [None; 2] };
        self.erase_unused(after.as_ref().map(|_| true), old, [new, new_join]).await?;
        Ok(after?.ok_or(Refusal::NotFound("entry"))?)
    }

    /// Erases the `old` records if the change was made, and the `new` ones if it was not.
    async fn erase_unused<const N: usize>(
        &self,
        was_changed: Result<bool, &EngineError>,
        old: [Option<PersonId>; N],
        new: [Option<PersonId>; N],
    ) -> Result<(), EngineError> {
        let unused = match was_changed {
            Ok(true) => old,
            Err(error) if !error.changed_nothing() => return Ok(()),
            Ok(false) | Err(_) => new,
        };
        Ok(self
            .engine()
            .store()
            .erase_people(unused.into_iter().flatten().map(|id| id.0).collect())
            .await?)
    }
}

/// `None` if the change leaves the wants as they are.
fn wants_command(entry: &EntryView, change: EntryChange) -> Result<Option<Command>, Error> {
    let EntryChange { wants, quantity, min_quantity, items, size, .. } = change;
    let old = entry.wish();
    let wish = match &old {
        _ if wants.is_none() && quantity.or(min_quantity).or(size).is_none() && items.is_none() => {
            return Ok(None);
        }
        Wish::Party { size: old, item } => {
            let wants = wants.or_else(|| item.clone().map(|item| vec![item]));
            wish_of(wants, quantity, min_quantity, items, size.or(Some(*old)))?
        }
        Wish::AnyOf { wants: old, .. } if items.is_none() && size.is_none() => Wish::AnyOf {
            wants: wants.unwrap_or_else(|| old.clone()),
            quantity: quantity.unwrap_or(entry.quantity),
            min_quantity: min_quantity.or(quantity).or(Some(entry.min_quantity)),
        },
        _ => wish_of(wants, quantity, min_quantity, items, size)?,
    };
    Ok((wish != old).then_some(Command::ChangeWants { entry: entry.number, wish }))
}
