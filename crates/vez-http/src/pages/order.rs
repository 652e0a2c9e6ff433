//! An order's page, at `/o/{token}`: the form, the way to pay, and what became of the payment.
//!
//! It needs no cookie, so its link works in any browser. Opening it changes nothing.

use std::collections::BTreeMap;

use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use vez_app::orders::{Instructions, OrderDetails};
use vez_app::{App, Code, run_on_hold};
use vez_core::{Command, HoldNumber, HoldView, Question};
use vez_engine::SaleHandle;

use super::context::{Context, Signed};
use super::notices::notice_for;
use super::order_context::{CARD_SUFFIX, Order};
use super::render::{error_page, finish, render};
use super::request::PageRequest;
use super::scene::{PageState, Scene};
use super::show::links_of;
use crate::extract::{MAX_BODY_BYTES, Parameter, fields, read_body};
use crate::problem::Problem;
use crate::reply::json;

/// A request to an order's page.
pub(super) struct OrderVisit {
    app: App,
    sale: SaleHandle,
    hold: HoldNumber,
    request: PageRequest,
    path: String,
}

impl FromRequestParts<App> for OrderVisit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Response> {
        let request = PageRequest::new(app.site(), parts);
        let token = Parameter::<0>::from_request_parts(parts, app)
            .await
            .map(|Parameter(token)| token)
            .unwrap_or_default();
        match app.find_order(&token).await {
            Ok(Some((sale, hold))) => {
                Ok(Self { app: app.clone(), sale, hold, request, path: format!("/o/{token}") })
            }
            Ok(None) => Err(error_page(&request, None, Code::NotFound)),
            Err(_) => Err(error_page(&request, None, Code::Unavailable)),
        }
    }
}

/// A form that was sent and refused.
struct Refused {
    typed: OrderDetails,
    field: Option<String>,
    notice: &'static str,
}

impl OrderVisit {
    async fn page_state(&self) -> Result<PageState, Problem> {
        let hold = self.hold;
        let state = self.sale.read_for_gate(move |sale, now| {
            Some(PageState::of_order(sale.overview(), sale.hold(hold)?, now))
        });
        state.await?.ok_or_else(|| Problem::not_found("order"))
    }

    /// With `editing`, an order that can still change shows its form again.
    async fn show(&self, editing: bool, refused: Option<Refused>) -> Result<Response, Problem> {
        let Self { app, sale, request, path, .. } = self;
        let mut state = self.page_state().await?;
        let is_editing = editing && state.scene == Scene::OrderPay;
        if is_editing {
            state.scene = Scene::OrderForm;
        }
        let hold = state.order.as_ref().expect("it is an order's page");
        let view = hold.order.as_deref().ok_or_else(|| Problem::not_found("order"))?;
        let signed = Signed { hold: links_of(app, sale, hold), ..Signed::default() };
        let mut context = Context::new(request, path, &state, None, signed);
        context.urls.insert("line", request.link(&format!("/s/{}", sale.id()), None));
        context.urls.insert("fairness", request.link(&format!("/s/{}/fairness", sale.id()), None));
        if is_editing {
            context.set_path(request, &format!("{path}/change"));
        }
        let mut order = Order::new(request, hold, view, self.instructions(hold));
        let mut status = StatusCode::OK;
        match refused.filter(|_| state.scene == Scene::OrderForm) {
            Some(Refused { typed, field, notice }) => {
                (order.buyer, order.wrong, context.notice) = (typed, field, Some(notice));
                status = StatusCode::BAD_REQUEST;
            }
            None => order.buyer = app.buyer_of(hold).await?.into(),
        }
        Ok(render(request, status, &Context { order: Some(order), ..context }))
    }

    async fn respond(&self, editing: bool, refused: Option<Refused>) -> Response {
        let shown = self.show(editing, refused).await;
        shown.unwrap_or_else(|problem| error_page(&self.request, Some(&self.path), problem.code))
    }

    fn instructions(&self, hold: &HoldView) -> Option<Instructions> {
        self.app.instructions_of(hold.order.as_ref()?.charges.last()?)
    }

    async fn press(&self, command: Command) -> Response {
        let result = run_on_hold(&self.sale, command, None).await;
        finish(&self.request, &self.path, result.map(|_| None).map_err(Into::into), None)
    }
}

pub(super) async fn page(visit: OrderVisit) -> Response {
    visit.respond(false, None).await
}

pub(super) async fn change(visit: OrderVisit) -> Response {
    visit.respond(true, None).await
}

pub(super) async fn status(visit: OrderVisit) -> Result<Response, Problem> {
    Ok(json(StatusCode::OK, &visit.page_state().await?.status(&visit.request)))
}

pub(super) async fn back_to_page(visit: OrderVisit) -> Response {
    finish(&visit.request, &visit.path, Ok(None), None)
}

/// Redirects to the provider's page, or to the order's own, which then has the Pix code.
pub(super) async fn pay(visit: OrderVisit, body: Body) -> Response {
    let form = read_body(body, MAX_BODY_BYTES).await.unwrap_or_default();
    let settings = visit.app.engine().settings_of(&visit.sale);
    let (mut typed, method) =
        details_in(&form, settings.as_ref().map_or(&[], |settings| &settings.checkout.questions));
    typed.locale = Some(visit.request.language.code().to_owned());
    let card = method.as_deref().and_then(|method| method.strip_suffix(CARD_SUFFIX));
    let method = (card.or(method.as_deref()), card.is_some());
    let problem = match visit.app.pay(&visit.sale, visit.hold, method, Some(typed.clone())).await {
        Ok(hold) => {
            let url = match visit.instructions(&hold) {
                Some(Instructions::Url(url)) => Some(url),
                _ => None,
            };
            return finish(&visit.request, &visit.path, Ok(url), None);
        }
        Err(error) => Problem::from(error),
    };
    let field =
        problem.field.as_deref().and_then(|field| field.strip_prefix("buyer.")).map(str::to_owned);
    let notice = match (problem.code, notice_for(&problem)) {
        // The charge is opened, and the page says what became of it.
        (Code::Unavailable | Code::PaymentRefused, _)
            if visit.page_state().await.is_ok_and(|state| has_charge(&state)) =>
        {
            return back_to_page(visit).await;
        }
        (Code::Unavailable, _) => "notice-try-again",
        (_, "already-bought") => "notice-details-used",
        (Code::LimitReached, _) => "notice-too-many-charges",
        _ if field.is_some() => "notice-check-field",
        _ => "notice-invalid-request",
    };
    visit.respond(true, Some(Refused { typed, field, notice })).await
}

pub(super) async fn claim(visit: OrderVisit) -> Response {
    visit.press(Command::ClaimPayment { hold: visit.hold }).await
}

pub(super) async fn give_up(visit: OrderVisit) -> Response {
    visit.press(Command::Release { hold: visit.hold }).await
}

fn has_charge(state: &PageState) -> bool {
    state.hold().and_then(|hold| hold.order.as_ref()).is_some_and(|order| !order.charges.is_empty())
}

/// The buyer's details and the `method` field. An answer's field has its question's position.
fn details_in(form: &[u8], questions: &[Question]) -> (OrderDetails, Option<String>) {
    let (mut details, mut answers, mut method) = (OrderDetails::default(), BTreeMap::new(), None);
    for (name, value) in fields(form) {
        match name.split_once('.').unwrap_or((&name, "")) {
            ("method", _) => method = Some(value),
            ("name", _) => details.name = Some(value),
            ("email", _) => details.email = Some(value),
            ("phone", _) => details.phone = Some(value),
            ("cpf", _) => details.cpf = Some(value),
            ("answer", position) => {
                let question =
                    position.parse().ok().and_then(|position: usize| questions.get(position));
                answers.extend(question.map(|question| (question.label.clone(), value)));
            }
            ("address", part) => {
                let address = details.address.get_or_insert_default();
                *match part {
                    "postal_code" => &mut address.postal_code,
                    "street" => &mut address.street,
                    "number" => &mut address.number,
                    "complement" => &mut address.complement,
                    "district" => &mut address.district,
                    "city" => &mut address.city,
                    "state" => &mut address.state,
                    _ => continue,
                } = value;
            }
            _ => {}
        }
    }
    (OrderDetails { answers: Some(answers), ..details }, method)
}
