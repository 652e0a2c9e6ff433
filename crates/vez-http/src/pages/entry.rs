//! An entry's page, at `/w/{token}`, and its forms.
//!
//! Mail scanners open every link. So opening this page changes nothing, and its script submits a
//! form only when the visitor presses a button.

use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use vez_app::{App, Code, EntryHolder, EntryLink, LinkKind, Subscription};
use vez_core::{Amount, Command, EntryView, Medium, OfferNumber, Reach, Wish};

use super::actions::amount;
use super::context::{Context, Signed};
use super::form_context::Form;
use super::render::{error_page, finish, render};
use super::request::PageRequest;
use super::scene::PageState;
use super::show::links_of;
use crate::cookies;
use crate::extract::{MAX_BODY_BYTES, Parameter, Payload, fields, read_body};
use crate::problem::Problem;
use crate::reply::json;

/// A request to an entry's page.
pub(super) struct EntryVisit {
    pub app: App,
    pub holder: EntryHolder,
    pub request: PageRequest,
    pub path: String,
}

impl FromRequestParts<App> for EntryVisit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let (request, token) = (
            PageRequest::new(app.site(), parts),
            Parameter::<0>::from_request_parts(parts, app).await,
        );
        let token = token.map(|Parameter(token)| token).unwrap_or_default();
        match EntryHolder::find(app, &token).await {
            Ok(Some(holder)) => {
                Ok(Self { app: app.clone(), holder, request, path: format!("/w/{token}") })
            }
            Ok(None) => Err(error_page(&request, None, Code::NotFound)),
            Err(_) => Err(error_page(&request, None, Code::Unavailable)),
        }
    }
}

/// What an offer's forms send.
struct Answer {
    offer: OfferNumber,
    quantity: Option<u32>,
    max_amount: Option<Amount>,
    stay: bool,
}

impl EntryVisit {
    pub async fn page_state(&self) -> Result<PageState, Problem> {
        let (entry, now) = self.holder.read().await?;
        Ok(PageState::of_entry(entry, self.holder.link.kind, now))
    }

    async fn sign(&self, entry: &EntryView) -> Result<Signed, Problem> {
        let (app, sale) = (&self.app, &self.holder.sale);
        let hold = entry.hold.as_ref().map(|hold| links_of(app, sale, hold)).unwrap_or_default();
        let offer_id = entry
            .offer
            .as_ref()
            .map(|offer| app.tokens().offer_id(sale.incarnation(), entry.number, offer.number));
        let used = sale
            .read_limited(|sale, _| sale.offer_channels(Reach::from_iter([Medium::WebPush])))
            .await?;
        let channels = self
            .request
            .site
            .channels()
            .iter()
            .filter(|channel| used.iter().any(|(name, _)| name == channel.name()));
        let push_key = channels.filter_map(|channel| channel.push_key()).next().map(str::to_owned);
        Ok(Signed { hold, offer_id, push_key, ..Signed::default() })
    }

    /// Runs a button's command, and redirects to the page with `notice`.
    pub async fn press(
        &self,
        command: Result<Command, Problem>,
        notice: Option<&'static str>,
    ) -> Response {
        let result = async { Ok(self.holder.run(command?, None).await?) };
        finish(&self.request, &self.path, result.await.map(|_| None), notice)
    }

    async fn answer(&self, body: Body) -> Result<Answer, Problem> {
        let (mut offer, mut quantity, mut max_amount, mut stay) = (String::new(), None, None, true);
        for (name, value) in fields(&read_body(body, MAX_BODY_BYTES).await?) {
            match name.as_str() {
                "offer" => offer = value,
                "quantity" => quantity = Some(amount(&value)?),
                "total" => max_amount = value.parse().ok(),
                "stay" => stay = value != "no",
                _ => {}
            }
        }
        Ok(Answer { offer: self.holder.offer(&self.app, &offer)?, quantity, max_amount, stay })
    }
}

pub(super) async fn page(visit: EntryVisit) -> Response {
    let EntryVisit { request, path, .. } = &visit;
    let prepared = async {
        let state = visit.page_state().await?;
        let entry = state.entry.as_ref().expect("it is an entry's page");
        let (signed, person) =
            (visit.sign(entry).await?, visit.app.own_details(entry.person).await?);
        Ok::<_, Problem>((state, signed, person))
    };
    let (state, signed, person) = match prepared.await {
        Ok(prepared) => prepared,
        Err(problem) => return error_page(request, Some(path), problem.code),
    };
    let mut context =
        Context { contact: person.into(), ..Context::new(request, path, &state, None, signed) };
    if let Some(entry) = &mut context.entry {
        entry.by_own_link = matches!(visit.holder.link.kind, LinkKind::Confirms(Some(_)));
    }
    let (sale, number) =
        (format!("/s/{}", visit.holder.sale.id()), visit.holder.link.entry.to_string());
    context.urls.insert("line", request.link(&sale, None));
    context
        .urls
        .insert("fairness", request.link(&format!("{sale}/fairness"), Some(("entry", &number))));
    render(request, StatusCode::OK, &context)
}

pub(super) async fn status(visit: EntryVisit) -> Result<Response, Problem> {
    Ok(json(StatusCode::OK, &visit.page_state().await?.status(&visit.request)))
}

pub(super) async fn back_to_page(visit: EntryVisit) -> Response {
    finish(&visit.request, &visit.path, Ok(None), None)
}

/// Redirects to the shop's checkout. If the accept must wait, goes back to the page, which says so.
pub(super) async fn accept(visit: EntryVisit, body: Body) -> Response {
    let (app, holder) = (&visit.app, &visit.holder);
    let accepted = async {
        let Answer { offer, quantity, max_amount, .. } = visit.answer(body).await?;
        match holder.accept(offer, (quantity, max_amount), None).await {
            Ok((hold, _)) => Ok(links_of(app, &holder.sale, &hold).checkout_url),
            Err(error) if error.code == Code::SlowDown => Ok(None),
            Err(error) => Err(error.into()),
        }
    };
    let mut response = finish(&visit.request, &visit.path, accepted.await, None);
    // The gate recognises the buyer by this cookie, on the device where they accepted the offer.
    let token = app.tokens().entry_token(EntryLink { kind: LinkKind::Plain, ..holder.link });
    cookies::set(&visit.request.site, &mut response, &cookies::entry(&holder.sale), &token);
    response
}

pub(super) async fn decline(visit: EntryVisit, body: Body) -> Response {
    let (entry, answer) = (visit.holder.link.entry, visit.answer(body).await);
    visit
        .press(
            answer.map(|Answer { offer, stay, .. }| Command::Decline { entry, offer, stay }),
            None,
        )
        .await
}

pub(super) async fn leave(visit: EntryVisit) -> Response {
    visit.press(Ok(Command::LeaveWaitlist { entry: visit.holder.link.entry }), None).await
}

pub(super) async fn confirm(visit: EntryVisit) -> Response {
    let confirmed = visit.holder.confirm(None).await.map(|_| None).map_err(Into::into);
    finish(&visit.request, &visit.path, confirmed, Some("confirmed"))
}

pub(super) async fn here(visit: EntryVisit) -> Response {
    let entry = visit.holder.link.entry;
    match visit.app.engine().settings_of(&visit.holder.sale) {
        Ok(settings) if settings.is_hosted() => {
            visit.press(Ok(Command::SetLate { entry, late: false }), None).await
        }
        _ => visit.press(Ok(Command::RetryEntry { entry }), Some("here")).await,
    }
}

/// One-click unsubscribe from mail (RFC 8058), in either form encoding. It must not redirect.
pub(super) async fn unsubscribe(visit: EntryVisit, body: Body) -> Result<Response, Problem> {
    if !String::from_utf8_lossy(&read_body(body, MAX_BODY_BYTES).await?).contains("One-Click") {
        return Err(Problem::invalid("List-Unsubscribe", "must be One-Click"));
    }
    visit.holder.run(Command::Unsubscribe { entry: visit.holder.link.entry }, None).await?;
    Ok(StatusCode::OK.into_response())
}

pub(super) async fn push(
    visit: EntryVisit,
    Payload(subscription, _): Payload<Subscription>,
) -> Result<StatusCode, Problem> {
    let subscription = subscription.check(&visit.request.site)?;
    visit
        .holder
        .update_addresses(&visit.app, |person| person.web_push = Some(subscription.clone()))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn resize(visit: EntryVisit, body: Body) -> Response {
    let changed = async {
        let size =
            Form::read(&read_body(body, MAX_BODY_BYTES).await?).size.trim().parse().unwrap_or(0);
        let (entry, _) = visit.holder.read().await?;
        let item = if let Wish::Party { item, .. } = entry.wish() { item } else { None };
        visit
            .holder
            .run(
                Command::ChangeWants { entry: entry.number, wish: Wish::Party { size, item } },
                None,
            )
            .await?;
        Ok::<_, Problem>(None)
    };
    match changed.await {
        Err(problem) if problem.field.as_deref() == Some("size") => {
            finish(&visit.request, &visit.path, Ok(None), Some("party-size"))
        }
        result => finish(&visit.request, &visit.path, result, Some("changed")),
    }
}

pub(super) async fn late(visit: EntryVisit) -> Response {
    visit.press(Ok(Command::SetLate { entry: visit.holder.link.entry, late: true }), None).await
}
