//! The waitlist's form. If refused, it is shown again with its values and the field's error.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use vez_app::{Applicant, Code, Contacts, EntryLink, JoinDetails, already_joined};
use vez_core::limits::MAX_WANTS;
use vez_core::{Application, Choice, EntryNumber, Medium, PlaceStatus, Reach};

use super::context::{Context, Signed};
use super::credentials::{Refused, credentials_in, field_named};
use super::form_context::{CredentialFields, Form, FormChoice, FormError};
use super::render::{error_page, redirect};
use super::scene::{PageState, Scene};
use super::visit::{SaleVisit, back_to_page, page_state, respond};
use crate::cookies;
use crate::extract::{MAX_BODY_BYTES, fields, read_body};
use crate::problem::Problem;

pub(super) async fn show(visit: SaleVisit) -> Response {
    render(visit, Form::default(), Refused::default()).await
}

pub(super) async fn submit(visit: SaleVisit, body: Body) -> Response {
    let body = match read_body(body, MAX_BODY_BYTES).await {
        Ok(body) if !visit.is_cross_site => body,
        _ => return back_to_page(visit).await,
    };
    let mut form = Form::default();
    for (name, value) in fields(&body) {
        match name.as_str() {
            "first" => form.first = Some(value),
            "also" => form.also.push(value),
            "quantity" => form.quantity = value,
            "min_quantity" => form.min_quantity = value,
            "name" => form.name = value,
            "email" => form.email = value,
            "phone" => form.phone = value,
            "consent" => form.consent = value == "yes",
            _ => {}
        }
    }
    let entered = match form.applicant(&visit) {
        Ok(applicant) => {
            enter(&visit, applicant, &body).await.map_err(|problem| fault_of(&problem))
        }
        Err(fault) => Err(fault),
    };
    match entered {
        Ok(entry) => {
            let token = visit.app.tokens().entry_token(EntryLink::to(&visit.sale, entry));
            let mut response = redirect(&visit.request.entry_link(&token));
            cookies::set(&visit.request.site, &mut response, &cookies::entry(&visit.sale), &token);
            response
        }
        Err(fault) => {
            let refused = Refused { typed: credentials_in(&visit, &body), wrong: fault.field };
            render(visit, Form { error: Some(fault), ..form }, refused).await
        }
    }
}

async fn enter(
    visit: &SaleVisit,
    applicant: Applicant,
    body: &[u8],
) -> Result<EntryNumber, Problem> {
    let place = visit.place_token.as_ref().map(|place_token| place_token.holder.number);
    // The key is the same for a double tap or a retry, and changes after each new entry.
    let key = visit.browser.as_ref().map(|browser| {
        let attempt = format!(
            "{browser} {:?} {:?} ",
            place.map(|place| place.0),
            visit.entry.map(|entry| entry.0)
        );
        visit.app.tokens().idempotency_key("page entry", &[attempt.as_bytes(), body].concat(), b"")
    });
    let typed = credentials_in(visit, body);
    let (entry, is_new) =
        visit.app.enter(&visit.sale, place, applicant, (visit.client, &typed), key).await?;
    if is_new || visit.entry == Some(entry.number) {
        Ok(entry.number)
    } else {
        Err(already_joined().into())
    }
}

fn fault_of(problem: &Problem) -> FormError {
    match (problem.code, problem.field.as_deref()) {
        (Code::AlreadyJoined, _) => FormError::new(None, "already-joined"),
        (Code::InStock, _) => FormError::new(None, "in-stock"),
        (Code::LimitReached, _) => FormError::new(None, "limit-reached"),
        (Code::NotOpen, _) => FormError::new(None, "not-open"),
        (Code::NotYourTurn, _) => FormError::new(None, "not-your-turn"),
        (Code::Unavailable, _) => FormError::new(None, "too-many"),
        (_, field) if let Some(field) = field_named(field) => FormError::of(field),
        (_, Some("phone")) => FormError::of("phone"),
        (_, Some("wants")) => FormError::of("first"),
        (_, Some("quantity" | "min_quantity")) => FormError::of("quantity"),
        _ => FormError::new(None, "invalid"),
    }
}

/// Renders the form. If the visitor cannot use it, redirects to the sale's page.
async fn render(visit: SaleVisit, form: Form, refused: Refused) -> Response {
    let prepared = async {
        let state = page_state(&visit).await?;
        let reach = Reach::from_iter([Medium::Email, Medium::Sms, Medium::WhatsApp]);
        let (public_choices, channels) = visit
            .sale
            .read_limited(move |sale, _| (sale.public_choices(), sale.offer_channels(reach)))
            .await?;
        Ok::<_, Problem>((
            state,
            public_choices,
            Vec::from_iter(channels.into_iter().map(|(_, medium)| medium)),
        ))
    };
    let (mut state, public_choices, media) = match prepared.await {
        Ok(prepared) => prepared,
        Err(problem) => return error_page(&visit.request, Some(&visit.path()), problem.code),
    };
    let (choices, can_buy, buy_url) = match &state.place {
        Some(place) if place.can_wait => (
            place.choices.clone().unwrap_or_default(),
            place.status == PlaceStatus::Choosing,
            Some(visit.link("", None)),
        ),
        None if state.scene == Scene::WaitlistForm => (
            public_choices,
            true,
            visit.return_to().or(state.sale.settings.brand.url.as_deref()).map(str::to_owned),
        ),
        _ => return back_to_page(visit).await,
    };
    let status = if form.error.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    let form = Form { buy_url, ..form.complete(&state, &choices, can_buy, &media) };
    state.scene = Scene::WaitlistForm;
    let mut context =
        Context::new(&visit.request, &visit.path(), &state, visit.return_to(), Signed::default());
    context.set_path(&visit.request, &format!("{}/waitlist", visit.path()));
    let credentials =
        state.place.is_none().then(|| CredentialFields::new(&visit, &state.sale.settings, refused));
    respond(&visit, status, &Context { form: Some(form), credentials, ..context })
}

impl Form {
    fn applicant(&self, visit: &SaleVisit) -> Result<Applicant, FormError> {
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
        Ok(Applicant {
            person,
            application: Application { wants, quantity, min_quantity, ..Application::default() },
            join_details: JoinDetails::default(),
        })
    }

    /// Fills in the fields that depend on the sale. A new form starts with the place's wants.
    pub fn complete(
        mut self,
        state: &PageState,
        choices: &[Choice],
        can_buy: bool,
        media: &[Medium],
    ) -> Self {
        if let Some(place) = state.place.as_ref().filter(|_| self.error.is_none()) {
            let mut wants = place.wants.iter().map(|label| label.id.clone());
            (self.first, self.also, self.quantity) =
                (wants.next(), wants.collect(), place.quantity.to_string());
        }
        let choice = |Choice { label, available, .. }: &Choice| FormChoice {
            id: label.id.clone(),
            name: label.name.clone(),
            available: *available && can_buy,
            first: self.first.as_ref() == Some(&label.id),
            also: self.also.contains(&label.id),
        };
        self.choices = choices.iter().map(choice).collect();
        self.buy_now = self.choices.iter().any(|choice| choice.available);
        // If no channel reaches people, the shop notifies them, and may use e-mail or phone.
        let (by_email, by_phone) = (
            media.contains(&Medium::Email),
            media.contains(&Medium::Sms) || media.contains(&Medium::WhatsApp),
        );
        let verifies = state.sale.settings.identity.email && state.place.is_none();
        (self.asks_email, self.asks_phone) =
            (verifies || by_email || !by_phone, by_phone || !by_email);
        self.confirms = verifies || (state.sale.settings.waitlist.confirm && !media.is_empty());
        self
    }
}
