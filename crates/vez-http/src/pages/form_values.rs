//! What the waitlist's forms read from a request, and what they take from the sale.

use vez_app::{Applicant, Code, Contacts, JoinDetails};
use vez_core::limits::MAX_WANTS;
use vez_core::{Application, Choice, Medium, Reach, RequestedItems, Wish};
use vez_engine::SaleHandle;

use super::credentials::field_named;
use super::form_context::{Form, FormChoice, FormError};
use super::scene::PageState;
use super::visit::SaleVisit;
use crate::extract::fields;
use crate::problem::Problem;
use vez_app::resources::Prices;
use vez_app::theme::translations::money;
use vez_config::Language;

/// The items as a buyer without a place sees them, and the media that carry offers.
pub(super) async fn form_options(sale: &SaleHandle) -> Result<(Vec<Choice>, Vec<Medium>), Problem> {
    let reach = Reach::from_iter([Medium::Email, Medium::Sms, Medium::WhatsApp]);
    let read = sale.read_limited(move |sale, _| {
        let media = sale.offer_channels(reach).into_iter().map(|(_, medium)| medium);
        (sale.public_choices(), media.collect())
    });
    Ok(read.await?)
}

impl Form {
    pub fn read(body: &[u8]) -> Self {
        let mut form = Self::default();
        for (name, value) in fields(body) {
            match name.as_str() {
                "first" => form.first = Some(value),
                "also" => form.also.push(value),
                "quantity" => form.quantity = value,
                "min_quantity" => form.min_quantity = value,
                "size" => form.size = value,
                "item" => form.item = Some(value),
                "name" => form.name = value,
                "email" => form.email = value,
                "phone" => form.phone = value,
                "consent" => form.consent = value == "yes",
                _ => form.mix.extend(name.strip_prefix("mix.").map(|id| (id.to_owned(), value))),
            }
        }
        form
    }

    /// The items and the quantities that the form asks for.
    pub fn wish(&self) -> Result<Wish, FormError> {
        if !self.mix.is_empty() {
            return self.mixed_wish();
        }
        let mut wants = vec![self.first.clone().ok_or(FormError::of("first"))?];
        wants.extend(self.also.iter().filter(|&id| Some(id) != self.first.as_ref()).cloned());
        if wants.len() > MAX_WANTS {
            return Err(FormError::new(Some("also"), "too-many"));
        }
        let amount = |text: &str| {
            Some(text.trim())
                .filter(|text| !text.is_empty())
                .map(str::parse)
                .transpose()
                .map_err(|_| FormError::of("quantity"))
        };
        let (quantity, min_quantity) =
            (amount(&self.quantity)?.unwrap_or(1), amount(&self.min_quantity)?);
        Ok(Wish::AnyOf { wants, quantity, min_quantity })
    }

    fn mixed_wish(&self) -> Result<Wish, FormError> {
        let typed = self.mix.iter().filter(|(_, text)| !text.trim().is_empty());
        let items = typed
            .map(|(id, text)| Some((id.clone(), text.trim().parse().ok()?)))
            .collect::<Option<RequestedItems>>();
        let mut items = items.ok_or(FormError::of("mix"))?;
        items.retain(|_, quantity| *quantity > 0);
        if (1..=MAX_WANTS).contains(&items.len()) {
            Ok(Wish::Mix(items))
        } else {
            Err(FormError::of("mix"))
        }
    }

    pub fn applicant(&self, visit: &SaleVisit) -> Result<Applicant, FormError> {
        let application = Application { wish: self.wish()?, ..Application::default() };
        let contacts = Contacts {
            name: Some(&self.name),
            email: Some(&self.email),
            phone: Some(&self.phone),
            locale: Some(visit.request.language.code()),
        };
        let person =
            contacts.check(&visit.request.site, visit.app.engine().now()).map_err(|invalid| {
                FormError::of(
                    ["name", "email", "phone"]
                        .into_iter()
                        .find(|&field| field == invalid.field)
                        .unwrap_or("contact"),
                )
            })?;
        if !self.consent {
            return Err(FormError::of("consent"));
        }
        Ok(Applicant { person, application, join_details: JoinDetails::default() })
    }

    /// Fills in the fields that depend on the sale. A new form starts with the place's wants.
    pub fn complete(
        mut self,
        (state, language): (&PageState, Language),
        choices: &[Choice],
        can_buy: bool,
        media: &[Medium],
    ) -> Self {
        if let Some(place) = state.place.as_ref().filter(|_| self.error.is_none()) {
            let mut wants = place.wants.iter().map(|label| label.id.clone());
            (self.first, self.also, self.quantity) =
                (wants.next(), wants.collect(), place.quantity.to_string());
            self.mix.extend(self.first.clone().map(|first| (first, self.quantity.clone())));
        }
        // Items that share a quota are kinds of one thing, such as full and half tickets.
        let settings = &state.sale.settings;
        let suits_mix = !settings.quotas.is_empty() && settings.per_person > 1 && choices.len() > 1;
        self.asks_mix =
            self.mix.len() > 1 || (suits_mix && (self.first.is_none() || !self.mix.is_empty()));
        let can_buy = can_buy && !settings.sells_only_by_offer();
        let prices = Prices::of(&state.sale).filter(|prices| prices.lowest != prices.highest);
        let choice = |Choice { label, available, price, .. }: &Choice| FormChoice {
            price: prices.zip(*price).map(|(prices, price)| money(language, prices.unit, price)),
            id: label.id.clone(),
            name: label.name.clone(),
            available: *available && can_buy,
            first: self.first.as_ref() == Some(&label.id),
            also: self.also.contains(&label.id),
            quantity: self.mix.get(&label.id).cloned().unwrap_or_default(),
        };
        self.choices = choices.iter().map(choice).collect();
        self.buy_now = self.choices.iter().any(|choice| choice.available);
        let most = choices.iter().map(|choice| choice.units).max().filter(|_| self.buy_now);
        self.only = most.filter(|&most| most < state.room());
        self.can_wait = choices.iter().any(|choice| !can_buy || choice.units < state.room());
        // If no channel reaches people, the shop notifies them, and may use e-mail or phone.
        let (by_email, by_phone) = (
            media.contains(&Medium::Email),
            media.contains(&Medium::Sms) || media.contains(&Medium::WhatsApp),
        );
        let verifies = state.sale.settings.identity.email && state.place.is_none();
        (self.asks_email, self.asks_phone) = (
            verifies || by_email || !by_phone || !self.email.is_empty(),
            by_phone || !by_email || !self.phone.is_empty(),
        );
        self.confirms = verifies || (state.sale.settings.waitlist.confirm && !media.is_empty());
        self
    }
}

impl From<&Problem> for FormError {
    fn from(problem: &Problem) -> Self {
        match (problem.code, problem.field.as_deref()) {
            (Code::AlreadyJoined, _) => Self::new(None, "already-joined"),
            (Code::InStock, _) => Self::new(None, "in-stock"),
            (Code::LimitReached, Some("per_person")) => Self::new(None, "already-bought"),
            (Code::LimitReached, Some("changes")) => Self::new(None, "too-many-changes"),
            (Code::Unavailable, Some("store")) | (Code::SlowDown, Some("network")) => {
                Self::new(None, "no-room")
            }
            (Code::LimitReached, _) => Self::new(None, "limit-reached"),
            (Code::NotOpen, _) => Self::new(None, "not-open"),
            (Code::NotYourTurn, _) => Self::new(None, "not-your-turn"),
            (Code::Unavailable | Code::SlowDown, _) => Self::new(None, "too-many"),
            (_, field) if let Some(field) = field_named(field) => Self::of(field),
            (_, Some("phone")) => Self::of("phone"),
            (_, Some("size")) => Self::of("size"),
            (_, Some("item")) => Self::of("item"),
            (_, Some("wants")) => Self::of("first"),
            (_, Some("quantity" | "min_quantity")) => Self::of("quantity"),
            _ => Self::new(None, "invalid"),
        }
    }
}
