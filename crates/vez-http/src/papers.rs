//! Checking what a visitor shows at a join, whether through the API or a page.

use vez_config::Invalid;
use vez_core::{Holder, IdempotencyKey, Papers, PlaceView};
use vez_engine::{Newcomer, Person, SaleHandle};

use crate::App;
use crate::networks::Client;
use crate::problem::Problem;

/// As typed. A blank one is absent, and what the sale does not ask for is ignored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shown {
    pub challenge: Option<String>,
    pub invite: Option<String>,
    pub cpf: Option<String>,
    pub email: Option<String>,
    pub account: Option<String>,
    pub locale: Option<String>,
}

impl App {
    /// Gives the place, what its token is to say, and whether this join made it.
    pub(crate) async fn join(
        &self,
        sale: &SaleHandle,
        current: Option<Holder>,
        client: Client,
        shown: &Shown,
        key: Option<IdempotencyKey>,
    ) -> Result<(PlaceView, Holder, bool), Problem> {
        let newcomer = match (self.newcomer(sale, client, shown).await, current) {
            // Whoever has a live place need show nothing more.
            (Err(_), Some(holder)) if Box::pin(sale.poll(holder)).await?.0.status.is_live() => {
                Newcomer::default()
            }
            (newcomer, _) => newcomer?,
        };
        let (view, is_new) =
            self.engine().join(sale, current.map(|holder| holder.number), newcomer, key).await?;
        // Repeating an old join must not take a place back from the device that it has moved to.
        let holder = match current.filter(|current| current.number == view.number) {
            _ if is_new => Holder { number: view.number, device: 0 },
            Some(current) => current,
            None => view.holder(),
        };
        Ok((view, holder, is_new))
    }

    /// An entry is checked as a join is, unless it comes from a place, which has been.
    pub(crate) async fn entrant(
        &self,
        sale: &SaleHandle,
        client: Client,
        shown: &Shown,
    ) -> Result<Newcomer, Problem> {
        if self.engine().settings_of(sale)?.line.enabled {
            return Ok(Newcomer::default());
        }
        self.newcomer(sale, client, shown).await
    }

    async fn newcomer(
        &self,
        sale: &SaleHandle,
        client: Client,
        shown: &Shown,
    ) -> Result<Newcomer, Problem> {
        let settings = self.engine().settings_of(sale)?;
        let asked = settings.identity;
        if !(asked.is_asked() || settings.bots.enabled || settings.invite_only) {
            return Ok(Newcomer::default());
        }
        let account = required("account", asked.account, &shown.account)?;
        let person = Person {
            account: account
                .map(|token| self.account_in(token, sale.id(), &settings))
                .transpose()?,
            cpf: typed("cpf", asked.cpf, &shown.cpf, vez_contact::cpf)?,
            email: typed("email", asked.email, &shown.email, vez_contact::email)?,
            locale: shown.locale.as_deref().and_then(crate::contacts::known_locale),
            ..Person::default()
        };
        // Boxed, or every plain join would carry room for a call to Turnstile.
        let papers = Box::pin(self.weigh_answer(
            sale.incarnation(),
            &settings.bots,
            client,
            given(&shown.challenge),
        ))
        .await?;
        let invites =
            Vec::from_iter(given(&shown.invite).map(|code| self.tokens().invite_id(code)));
        Ok(Newcomer {
            papers: Some(Box::new(Papers { invites, ..papers })),
            person: asked.is_asked().then_some(person),
        })
    }
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn required<'a>(
    field: &str,
    is_asked: bool,
    text: &'a Option<String>,
) -> Result<Option<&'a str>, Invalid> {
    is_asked
        .then(|| given(text).ok_or_else(|| Invalid::new(field, "is required in this sale")))
        .transpose()
}

fn typed(
    field: &str,
    is_asked: bool,
    text: &Option<String>,
    read: fn(&str) -> Result<String, vez_contact::Malformed>,
) -> Result<Option<String>, Invalid> {
    required(field, is_asked, text)?
        .map(read)
        .transpose()
        .map_err(|cause| Invalid::new(field, cause.0))
}
