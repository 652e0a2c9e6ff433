//! The host's list: adding parties, changing them, and each step with them.

use serde::Deserialize;
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::limits::MAX_USE_TIME;
use vez_core::{Application, Command, EntryNumber, IdempotencyKey, Refusal, Span, Wish};
use vez_engine::SaleHandle;

use crate::people::detail;
use crate::resources::HostList;
use crate::{App, Applicant, Contacts, Error, JoinDetails};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewParty {
    /// Its people. Without seats, the units that it takes.
    size: u32,
    /// Only without seats, if the sale has several items.
    item: Option<String>,
    name: Option<String>,
    /// Without one, the host calls the party.
    phone: Option<String>,
    /// Only the team sees it.
    note: Option<String>,
    /// The language of its messages. Default: the server's.
    locale: Option<String>,
    /// The wait that the host tells it. Default: Vez's forecast.
    quote_minutes: Option<u32>,
}

/// What is left out stays as it is. A blank name, phone or note is removed.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PartyChange {
    size: Option<u32>,
    name: Option<String>,
    /// Not once it is seated. Its link goes to the new phone, and earlier links end.
    phone: Option<String>,
    note: Option<String>,
    /// Counted from now.
    quote_minutes: Option<u32>,
}

impl App {
    /// `changed` is the party that the request was about.
    pub async fn host_list(
        &self,
        sale: &SaleHandle,
        changed: Option<EntryNumber>,
    ) -> Result<HostList, Error> {
        let list = sale.read(|sale, now| sale.host_list(now)).await??;
        let (live, recent) = (
            self.people().people_of(&list.live).await?,
            self.people().people_of(&list.recent).await?,
        );
        Ok(HostList::new(self, sale, list, (live, recent), changed))
    }

    pub async fn add_party(
        &self,
        sale: &SaleHandle,
        new: NewParty,
        key: Option<IdempotencyKey>,
    ) -> Result<HostList, Error> {
        let contacts = Contacts {
            name: new.name.as_deref(),
            email: None,
            phone: new.phone.as_deref(),
            locale: new.locale.as_deref(),
        };
        let note = detail("note", new.note.as_deref(), vez_contact::name)?;
        let applicant = Applicant {
            person: Person { note, ..contacts.check_each(&self.site(), self.engine().now())? },
            application: Application {
                wish: Wish::Party { size: new.size, item: new.item },
                ..Application::default()
            },
            join_details: JoinDetails::default(),
        };
        let quote = new.quote_minutes.map(quote).transpose()?;
        let (_, view) = self
            .people()
            .enter(sale, applicant, key, |application| Command::EnterFor { application })
            .await?;
        let is_unquoted =
            view.party.is_some_and(|party| !party.quoted_by_host && party.seated_at.is_none());
        if let Some(wait) = quote.filter(|_| is_unquoted && view.status.is_live()) {
            sale.run(Command::Quote { entry: view.number, wait }, None, |_, _, _| ()).await?;
        }
        self.host_list(sale, Some(view.number)).await
    }

    pub async fn change_party(
        &self,
        sale: &SaleHandle,
        entry: EntryNumber,
        change: PartyChange,
    ) -> Result<HostList, Error> {
        let name = detail("name", change.name.as_deref(), vez_contact::name)?;
        let note = detail("note", change.note.as_deref(), vez_contact::name)?;
        let phone = detail("phone", change.phone.as_deref(), |phone| {
            vez_contact::phone(phone, self.site().config.country)
        })?;
        let quote = change.quote_minutes.map(quote).transpose()?;
        let view = sale.read(move |sale, now| sale.entry(now, entry)).await?;
        // The host's role must not reach the people of other kinds of sale.
        let Some((Wish::Party { size: old_size, item }, view)) =
            view.map(|view| (view.wish(), view))
        else {
            return Err(Refusal::NotFound("entry").into());
        };
        let size = change.size.filter(|&size| size != old_size);
        let resized =
            size.map(|size| Command::ChangeWants { entry, wish: Wish::Party { size, item } });
        for command in resized.into_iter().chain(quote.map(|wait| Command::Quote { entry, wait })) {
            sale.run(command, None, |_, _, _| ()).await?;
        }
        if let Some(record) = view.person.filter(|_| change.name.is_some() || change.note.is_some())
        {
            let edit = |person: &mut Person| {
                change.name.iter().for_each(|_| person.name.clone_from(&name));
                change.note.iter().for_each(|_| person.note.clone_from(&note));
            };
            self.people().update(record, edit).await?;
        }
        let old = self.own_details(view.person).await?;
        if change.phone.is_some() && phone != old.phone {
            self.change_contacts(sale, &view, Person { phone, ..old }).await?;
        }
        self.host_list(sale, Some(entry)).await
    }
}

fn quote(minutes: u32) -> Result<Span, Error> {
    let most = MAX_USE_TIME.0 / Span::minutes(1).0;
    let wait = Some(Span::minutes(minutes.into())).filter(|&wait| wait <= MAX_USE_TIME);
    wait.ok_or_else(|| Error::invalid("quote_minutes", format!("must be at most {most}")))
}
