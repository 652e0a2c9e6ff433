//! An entry, as JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{
    Amount, Application, EntryNumber, EntryView, Label, Obstacle, OfferNumber, OfferView, Origin,
    Priority, RequestedItems, Shared, Wish,
};
use vez_engine::SaleHandle;

use super::buyer::BuyerDetails;
use super::enums::EntryState;
use super::hold::Hold;
use super::time::Time;
use super::{Cause, by_id};
use crate::App;
use crate::EntryLink;
use crate::Error;
use crate::TypedCredentials;
use crate::jittered;
use crate::{Applicant, Contacts, JoinDetails, fcm_token};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EntryRequest {
    /// Item ids, best first. This, `items` or `size` is required.
    wants: Option<Vec<String>>,
    /// How many units. Default: 1.
    quantity: Option<u32>,
    /// The fewest that would do. Default: `quantity`.
    min_quantity: Option<u32>,
    /// A mix: quantities by item id, which are all offered together. Give it instead of `wants`,
    /// `quantity` and `min_quantity`.
    #[schema(value_type = Option<BTreeMap<String, u32>>)]
    items: Option<RequestedItems>,
    /// Only with reusable items: how many people the party has, or without seats how many units it
    /// takes. `wants` then names one item, only if there are several without seats.
    size: Option<u32>,
    name: Option<String>,
    /// This or `phone` is required.
    email: Option<String>,
    /// A number without a country code is read as one of the server's `country`.
    phone: Option<String>,
    /// The language of the messages, such as `pt-BR`. Default: the server's.
    locale: Option<String>,
    /// The device's token, for an `fcm` channel.
    fcm_token: Option<String>,
    /// From the shop, its plain id for the customer. From a visitor, a JWT as in a join, and only
    /// where the sale has no line.
    pub account: Option<String>,
    /// From the shop, or from a visitor where the sale has no line.
    pub cpf: Option<String>,
    /// As in a join. Only from a visitor, where the sale has no line.
    challenge: Option<String>,
    /// As in a join. Only from a visitor, where the sale has no line.
    invite: Option<String>,
}

impl EntryRequest {
    /// Takes out a visitor's credentials, to verify them. The shop's entries are trusted instead.
    pub fn take_credentials(&mut self) -> TypedCredentials {
        let (account, cpf) = (self.account.take(), self.cpf.take());
        let (challenge, invite) = (self.challenge.take(), self.invite.take());
        TypedCredentials {
            challenge,
            invite,
            cpf,
            account,
            email: self.email.clone(),
            locale: None,
        }
    }

    pub fn check(self, app: &App) -> Result<Applicant, Error> {
        let contacts = Contacts {
            name: self.name.as_deref(),
            email: self.email.as_deref(),
            phone: self.phone.as_deref(),
            locale: self.locale.as_deref(),
        };
        let person = Person {
            fcm_token: self.fcm_token.as_deref().map(fcm_token).transpose()?,
            ..contacts.check(&app.site(), app.engine().now())?
        };
        let Person { account, cpf, .. } =
            BuyerDetails::identity(self.account, self.cpf).check("")?.unwrap_or_default();
        let application = Application {
            wish: wish_of(self.wants, self.quantity, self.min_quantity, self.items, self.size)?,
            ..Application::default()
        };
        Ok(Applicant {
            person: Person { account, cpf, ..person },
            application,
            join_details: JoinDetails::default(),
        })
    }
}

pub(crate) fn wish_of(
    wants: Option<Vec<String>>,
    quantity: Option<u32>,
    min_quantity: Option<u32>,
    items: Option<RequestedItems>,
    size: Option<u32>,
) -> Result<Wish, Error> {
    if let Some(size) = size {
        let mut wants = wants.unwrap_or_default();
        if wants.len() > 1 || items.is_some() || quantity.or(min_quantity).is_some() {
            return Err(Error::invalid(
                "size",
                "cannot go with items, quantity, min_quantity or several wants",
            ));
        }
        return Ok(Wish::Party { size, item: wants.pop() });
    }
    match (wants, items) {
        (Some(wants), None) => {
            Ok(Wish::AnyOf { wants, quantity: quantity.unwrap_or(1), min_quantity })
        }
        (None, None) => Err(Error::invalid("wants", "is required")),
        (None, Some(items)) if quantity.or(min_quantity).is_none() => Ok(Wish::Mix(items)),
        (_, Some(_)) => {
            Err(Error::invalid("items", "cannot go with wants, quantity or min_quantity"))
        }
    }
}

/// A person's entry on the waitlist.
#[derive(Serialize, ToSchema)]
pub struct Entry<'a> {
    id: String,
    /// Its number in a draw, a receipt and an audit.
    number: u32,
    /// The credential for this entry. Only in the replies that make and change it, as is `url`.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
    /// The entry's page.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    state: EntryState,
    wants: Vec<&'a str>,
    quantity: u32,
    min_quantity: u32,
    /// Only if it wants all of these together.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = Option<BTreeMap<String, u32>>)]
    items: BTreeMap<&'a str, u32>,
    /// Only for a party, in a sale with reusable items.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u32>,
    /// Only while the party is running late.
    #[serde(skip_serializing_if = "Option::is_none")]
    late_until: Option<Time>,
    /// Among those who want its first choice. Only while `waiting`, and not before a raffle's draw.
    position: Option<u32>,
    /// From the pace of earlier offers; null without evidence.
    eta_seconds: Option<u64>,
    /// Why it keeps its rank but gets no offers.
    passed_over: Option<PassedOver>,
    /// Declines, missed offers and lapsed holds that sent it to the back.
    misses: u32,
    /// When to read the entry again; null once it has ended.
    poll_after_ms: Option<u64>,
    offer: Option<Offer<'a>>,
    /// The entry's latest hold, in any state.
    hold: Option<Hold<'a>>,
}

/// Why an entry keeps its rank but gets no offers.
///
/// - `unconfirmed`: The person has not confirmed it.
/// - `unreachable`: None of its addresses could take an offer.
/// - `at_limit`: The person has all that `per_person` allows.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum PassedOver {
    Unconfirmed,
    Unreachable,
    AtLimit,
}

/// Units that are reserved for an entry, until it accepts or its time runs out.
#[derive(Serialize, ToSchema)]
pub struct Offer<'a> {
    id: String,
    #[schema(value_type = BTreeMap<String, u32>)]
    items: BTreeMap<&'a str, u32>,
    /// Until a message about it is delivered, this may still move later.
    expires_at: Option<Time>,
    /// The total at this moment, in minor units. Only while it stands, in a sale with prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    amount: Option<Amount>,
}

impl<'a> Offer<'a> {
    pub fn new(
        app: &App,
        sale: &SaleHandle,
        (entry, offer): (EntryNumber, OfferNumber),
        items: &'a [(Shared<Label>, u32)],
        standing: Option<&OfferView>,
    ) -> Self {
        let id = app.tokens().offer_id(sale.incarnation(), entry, offer);
        Self {
            id,
            items: by_id(items),
            expires_at: standing.map(|offer| Time(offer.expires_at)),
            amount: standing.and_then(|offer| offer.total),
        }
    }
}

impl<'a> Entry<'a> {
    pub fn new(app: &App, sale: &'a SaleHandle, view: &'a EntryView) -> Self {
        let offer = |offer: &'a OfferView| {
            Offer::new(app, sale, (view.number, offer.number), &offer.items, Some(offer))
        };
        Self {
            id: app.tokens().entry_id(sale.incarnation(), view.number),
            number: view.number.0,
            items: by_id(&view.mix),
            token: None,
            url: None,
            state: view.status.into(),
            wants: view.wants.iter().map(|label| label.id.as_str()).collect(),
            quantity: view.quantity,
            min_quantity: view.min_quantity,
            size: view.party.as_ref().map(|party| party.size),
            late_until: view.party.as_ref().and_then(|party| party.late_until).map(Time),
            position: view.position,
            eta_seconds: view.estimate.map(|wait| wait.0.div_ceil(1000)),
            passed_over: match view.obstacle {
                Some(Obstacle::Unreachable) => Some(PassedOver::Unreachable),
                Some(Obstacle::AtLimit) => Some(PassedOver::AtLimit),
                None => view.unconfirmed.then_some(PassedOver::Unconfirmed),
            },
            misses: view.misses,
            poll_after_ms: view.poll_after.map(jittered),
            offer: view.offer.as_ref().map(offer),
            hold: view.hold.as_ref().map(|hold| Hold::new(app, sale, hold)),
        }
    }

    pub fn with_token(app: &App, sale: &'a SaleHandle, view: &'a EntryView) -> Self {
        let token = app.tokens().entry_token(EntryLink::to(sale, view));
        Self {
            url: Some(app.site().entry_url(&token)),
            token: Some(token),
            ..Self::new(app, sale, view)
        }
    }
}

/// An entry, with what only the shop and the operator may see. Details are null once erased.
#[derive(Serialize, ToSchema)]
pub struct ShopEntry<'a> {
    #[serde(flatten)]
    entry: Entry<'a>,
    sale: &'a str,
    source: EntrySource,
    /// Why it has no offer. Only while `waiting`.
    waits_for: Option<Cause>,
    /// Of an imported entry, the date in its row.
    joined_at: Time,
    /// Whether any channel would carry a message to this person.
    has_channel: bool,
    #[schema(value_type = i16)]
    priority: Priority,
    /// The id of the record with these details.
    person: Option<String>,
    name: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    cpf: Option<String>,
    account: Option<String>,
    locale: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum EntrySource {
    Line,
    Visitor,
    Shop,
    Import,
}

impl<'a> ShopEntry<'a> {
    pub fn new(app: &App, sale: &'a SaleHandle, view: &'a EntryView, person: Person) -> Self {
        let Person { name, email, phone, cpf, account, locale, consent_at, .. } = person;
        let imported_at = consent_at.filter(|_| view.origin == Origin::Import);
        Self {
            entry: Entry::new(app, sale, view),
            sale: sale.id(),
            source: match view.origin {
                Origin::Place(_) => EntrySource::Line,
                Origin::Visitor => EntrySource::Visitor,
                Origin::Shop => EntrySource::Shop,
                Origin::Import => EntrySource::Import,
            },
            waits_for: view.wait_reason.clone().map(Into::into),
            joined_at: Time(imported_at.unwrap_or(view.joined_at)),
            has_channel: view.has_channel,
            priority: view.standing.priority(),
            person: view.person.map(|id| hex::encode(id.0)),
            name,
            email,
            phone,
            cpf,
            account,
            locale,
        }
    }

    pub async fn all(
        app: &App,
        sale: &'a SaleHandle,
        views: &'a [EntryView],
    ) -> Result<Vec<Self>, Error> {
        let people = app.people().people_of(views).await?;
        Ok(views
            .iter()
            .zip(people)
            .map(|(view, person)| Self::new(app, sale, view, person))
            .collect())
    }
}
