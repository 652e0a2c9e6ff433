//! The waitlist's form. A refused one comes back as it was filled in, with the cause beside its field.

use crate::cookies;
use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use vez_core::limits::MAX_WANTS;
use vez_core::{Application, Choice, Command, EntryNumber, Medium, Outcome, PlaceStatus, Reach};
use vez_engine::{Applicant, Newcomer};

use super::actions::{back_to_page, redirect};
use super::context::{Context, Signed};
use super::guest::Guest;
use super::join::{Papers, Refused, field_named, shown_in};
use super::scene::{Scene, Situation};
use super::show::{error_page, respond, situation};
use crate::contacts::Contacts;
use crate::extract::{MAX_BODY_BYTES, fields, read_body};
use crate::problem::{Code, Problem};
use crate::tokens::Link;

/// What the templates get as `form`.
#[derive(Default, Serialize)]
pub(super) struct Form {
    choices: Vec<FormChoice>,
    #[serde(skip)]
    first: Option<String>,
    #[serde(skip)]
    also: Vec<String>,
    quantity: String,
    min_quantity: String,
    name: String,
    email: String,
    phone: String,
    consent: bool,
    asks_email: bool,
    asks_phone: bool,
    confirms: bool,
    buy_now: bool,
    buy_url: Option<String>,
    error: Option<Fault>,
}

#[derive(Serialize)]
struct FormChoice {
    id: String,
    name: String,
    available: bool,
    first: bool,
    also: bool,
}

#[derive(Serialize)]
struct Fault {
    field: Option<&'static str>,
    /// Of its text.
    id: String,
}

impl Fault {
    fn new(field: Option<&'static str>, what: &str) -> Self {
        Self { field, id: format!("form-error-{what}") }
    }

    fn of(field: &'static str) -> Self {
        Self::new(Some(field), field)
    }
}

pub(super) async fn show(guest: Guest) -> Response {
    render(guest, Form::default(), Refused::default()).await
}

pub(super) async fn submit(guest: Guest, body: Body) -> Response {
    let body = match read_body(body, MAX_BODY_BYTES).await {
        Ok(body) if !guest.is_cross_site => body,
        _ => return back_to_page(guest).await,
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
    let entered = match form.applicant(&guest) {
        Ok(applicant) => {
            enter(&guest, applicant, &body).await.map_err(|problem| fault_of(&problem))
        }
        Err(fault) => Err(fault),
    };
    match entered {
        Ok(entry) => {
            let token = guest.app.tokens().entry_token(Link::to(&guest.sale, entry));
            let mut response = redirect(&guest.reader.entry_link(&token));
            guest.reader.site.set_cookie(&mut response, &cookies::entry(&guest.sale), &token);
            response
        }
        Err(fault) => {
            let refused = Refused { shown: shown_in(&guest, &body), wrong: fault.field };
            render(guest, Form { error: Some(fault), ..form }, refused).await
        }
    }
}

async fn enter(guest: &Guest, applicant: Applicant, body: &[u8]) -> Result<EntryNumber, Problem> {
    let place = guest.ticket.as_ref().map(|ticket| ticket.holder.number);
    let newcomer = guest.app.entrant(&guest.sale, guest.client, &shown_in(guest, body)).await?;
    let applicant = Applicant { newcomer, ..applicant };
    // The same for a double tap or a lost reply, and new after each entry that this browser made.
    let key = guest.browser.as_ref().map(|browser| {
        let attempt = format!(
            "{browser} {:?} {:?} ",
            place.map(|place| place.0),
            guest.entry.map(|entry| entry.0)
        );
        guest.app.tokens().idempotency_key("page entry", &[attempt.as_bytes(), body].concat(), b"")
    });
    match guest
        .app
        .engine()
        .enter(&guest.sale, applicant, key, |application| Command::Enter { place, application })
        .await?
    {
        (Outcome::Entered(entry), _) => Ok(entry),
        (_, entry) if guest.entry == Some(entry.number) => Ok(entry.number),
        _ => Err(Problem::new(Code::AlreadyJoined, "")),
    }
}

fn fault_of(problem: &Problem) -> Fault {
    match (problem.code, problem.field.as_deref()) {
        (Code::AlreadyJoined, _) => Fault::new(None, "already-joined"),
        (Code::InStock, _) => Fault::new(None, "in-stock"),
        (Code::LimitReached, _) => Fault::new(None, "limit-reached"),
        (Code::NotOpen, _) => Fault::new(None, "not-open"),
        (Code::NotYourTurn, _) => Fault::new(None, "not-your-turn"),
        (Code::Unavailable, _) => Fault::new(None, "too-many"),
        (_, field) if let Some(field) = field_named(field) => Fault::of(field),
        (_, Some("phone")) => Fault::of("phone"),
        (_, Some("wants")) => Fault::of("first"),
        (_, Some("quantity" | "min_quantity")) => Fault::of("quantity"),
        _ => Fault::new(None, "invalid"),
    }
}

/// Without a form to show, the visitor belongs on the sale's page.
async fn render(guest: Guest, form: Form, refused: Refused) -> Response {
    let prepared = async {
        let situation = situation(&guest).await?;
        let reach = Reach::from_iter([Medium::Email, Medium::Sms, Medium::WhatsApp]);
        let (shelf, channels) =
            guest.sale.glance(move |sale, _| (sale.shelf(), sale.offer_channels(reach))).await?;
        Ok::<_, Problem>((
            situation,
            shelf,
            Vec::from_iter(channels.into_iter().map(|(_, medium)| medium)),
        ))
    };
    let (mut situation, shelf, media) = match prepared.await {
        Ok(prepared) => prepared,
        Err(problem) => return error_page(&guest.reader, Some(&guest.path()), problem.code),
    };
    let (choices, can_buy, buy_url) = match &situation.place {
        Some(place) if place.can_wait => (
            place.choices.clone().unwrap_or_default(),
            place.status == PlaceStatus::Choosing,
            Some(guest.link("", None)),
        ),
        None if situation.scene == Scene::WaitlistForm => (
            shelf,
            true,
            guest.return_to().or(situation.sale.settings.brand.url.as_deref()).map(str::to_owned),
        ),
        _ => return back_to_page(guest).await,
    };
    let status = if form.error.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    let form = Form { buy_url, ..form.complete(&situation, &choices, can_buy, &media) };
    situation.scene = Scene::WaitlistForm;
    let mut context = Context::new(
        &guest.reader,
        &guest.path(),
        &situation,
        guest.return_to(),
        Signed::default(),
    );
    context.move_to(&guest.reader, &format!("{}/waitlist", guest.path()));
    let papers =
        situation.place.is_none().then(|| Papers::new(&guest, &situation.sale.settings, refused));
    respond(&guest, status, &Context { form: Some(form), papers, ..context })
}

impl Form {
    fn applicant(&self, guest: &Guest) -> Result<Applicant, Fault> {
        let mut wants = vec![self.first.clone().ok_or(Fault::of("first"))?];
        wants.extend(self.also.iter().filter(|&id| Some(id) != self.first.as_ref()).cloned());
        if wants.len() > MAX_WANTS {
            return Err(Fault::new(Some("also"), "too-many"));
        }
        let amount = |text: &str| {
            Some(text.trim())
                .filter(|text| !text.is_empty())
                .map(str::parse)
                .transpose()
                .map_err(|_| Fault::of("quantity"))
        };
        let (quantity, min_quantity) =
            (amount(&self.quantity)?.unwrap_or(1), amount(&self.min_quantity)?);
        let contacts = Contacts {
            name: Some(&self.name),
            email: Some(&self.email),
            phone: Some(&self.phone),
            locale: Some(guest.reader.language.code()),
        };
        let person =
            contacts.check(&guest.reader.site, guest.app.engine().now()).map_err(|invalid| {
                Fault::of(
                    ["name", "email", "phone"]
                        .into_iter()
                        .find(|&field| field == invalid.field)
                        .unwrap_or("contact"),
                )
            })?;
        if !self.consent {
            return Err(Fault::of("consent"));
        }
        Ok(Applicant {
            person,
            application: Application { wants, quantity, min_quantity, ..Application::default() },
            newcomer: Newcomer::default(),
        })
    }

    /// Adds what the sale decides. A new form starts from the place's wants.
    pub fn complete(
        mut self,
        situation: &Situation,
        choices: &[Choice],
        can_buy: bool,
        media: &[Medium],
    ) -> Self {
        if let Some(place) = situation.place.as_ref().filter(|_| self.error.is_none()) {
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
        // With no channel that goes to people, the shop does the telling, and may use either.
        let (by_email, by_phone) = (
            media.contains(&Medium::Email),
            media.contains(&Medium::Sms) || media.contains(&Medium::WhatsApp),
        );
        let verifies = situation.sale.settings.identity.email && situation.place.is_none();
        (self.asks_email, self.asks_phone) =
            (verifies || by_email || !by_phone, by_phone || !by_email);
        self.confirms = verifies || (situation.sale.settings.waitlist.confirm && !media.is_empty());
        self
    }
}
