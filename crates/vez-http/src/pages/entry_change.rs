//! The page on which a person corrects their own entry, or has its link sent again.

use std::collections::BTreeMap;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use vez_app::{Code, EntryChange, EntryLink};
use vez_contact::Person;
use vez_core::{EntryStatus, EntryView, Wish};

use super::context::{Context, Signed};
use super::entry::EntryVisit;
use super::form_context::{Form, FormError};
use super::form_values::form_options;
use super::render::{error_page, finish, render};
use super::scene::{PageState, Scene};
use crate::client::Client;
use crate::cookies;
use crate::extract::{MAX_BODY_BYTES, read_body};
use crate::problem::Problem;

pub(super) async fn show(visit: EntryVisit) -> Response {
    page(&visit, None).await
}

/// New contacts give the entry a new link, so the browser goes on with that one.
pub(super) async fn submit(visit: EntryVisit, Client(client): Client, body: Body) -> Response {
    let EntryVisit { app, holder, request, .. } = &visit;
    let form = Form::read(&read_body(body, MAX_BODY_BYTES).await.unwrap_or_default());
    let changed = async {
        let as_error = |problem: Problem| error_of(&problem);
        let (entry, _) = holder.read().await.map_err(|error| as_error(error.into()))?;
        let old = app.own_details(entry.person).await.map_err(|error| as_error(error.into()))?;
        let change = change_in(&form, &old)?;
        app.change_entry(holder, client, change).await.map_err(|error| as_error(error.into()))
    };
    match changed.await {
        Ok(entry) if entry.link_version == holder.link.version => {
            finish(request, &visit.path, Ok(None), Some("changed"))
        }
        Ok(entry) => {
            let token = app.tokens().entry_token(EntryLink::to(&holder.sale, &entry));
            let mut response = finish(request, &format!("/w/{token}"), Ok(None), Some("changed"));
            cookies::set(&request.site, &mut response, &cookies::entry(&holder.sale), &token);
            response
        }
        Err(error) => page(&visit, Some(Form { error: Some(error), ..form })).await,
    }
}

pub(super) async fn resend(visit: EntryVisit, Client(client): Client) -> Response {
    let (result, notice) = match visit.app.resend_own_link(&visit.holder, client, None).await {
        Err(error) if error.code == Code::Unavailable => (Err(error.into()), None),
        Err(error) if error.code == Code::LimitReached => (Ok(None), Some("too-many-links")),
        // The entry has ended, and its page says so.
        Err(_) => (Ok(None), None),
        Ok(_) => (Ok(None), Some("resent")),
    };
    finish(&visit.request, &visit.path, result, notice)
}

fn change_in(form: &Form, old: &Person) -> Result<EntryChange, FormError> {
    let wish = match form.wish()? {
        Wish::AnyOf { wants, quantity, min_quantity } => EntryChange {
            wants: Some(wants),
            quantity: Some(quantity),
            min_quantity,
            ..EntryChange::default()
        },
        Wish::Party { size, .. } => EntryChange { size: Some(size), ..EntryChange::default() },
        Wish::Mix(items) => EntryChange { items: Some(items), ..EntryChange::default() },
    };
    let if_new = |typed: &String, old: &Option<String>| {
        Some(typed.clone()).filter(|typed| typed != old.as_deref().unwrap_or_default())
    };
    Ok(EntryChange {
        email: if_new(&form.email, &old.email),
        phone: if_new(&form.phone, &old.phone),
        ..wish
    })
}

fn error_of(problem: &Problem) -> FormError {
    match (problem.code, &problem.field) {
        (Code::InvalidRequest, None) => FormError::of("contact"),
        (Code::NotYourTurn, _) => FormError::new(None, "contact-fixed"),
        _ => problem.into(),
    }
}

/// Shows the `refused` form, or else a new one. Only an entry that is waiting can change.
async fn page(visit: &EntryVisit, refused: Option<Form>) -> Response {
    let EntryVisit { app, holder, request, path } = visit;
    let prepared = async {
        let (entry, now) = holder.read().await?;
        let person = app.own_details(entry.person).await?;
        Ok::<_, Problem>((entry, now, person, form_options(&holder.sale).await?))
    };
    let (entry, now, person, (choices, media)) = match prepared.await {
        Ok(prepared) => prepared,
        Err(problem) => return error_page(request, Some(path), problem.code),
    };
    if entry.status != EntryStatus::Waiting || entry.party.is_some() {
        return finish(request, path, Ok(None), None);
    }
    let status = if refused.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    let form = refused.unwrap_or_else(|| form_of(&entry, person));
    let state = PageState::of_entry(entry, holder.link.kind, now);
    let form = Some(form.complete((&state, request.language), &choices, false, &media));
    let mut context = Context::new(request, path, &state, None, Signed::default());
    context.set_path(request, &format!("{path}/change"));
    render(
        request,
        status,
        &Context { scene: Scene::EntryChange, form, refresh_seconds: None, ..context },
    )
}

fn form_of(entry: &EntryView, person: Person) -> Form {
    let mut wants = entry.wants.iter().map(|label| label.id.clone());
    let fewest = Some(entry.min_quantity).filter(|&fewest| fewest < entry.quantity);
    Form {
        mix: mix_of(entry),
        first: wants.next(),
        also: wants.collect(),
        quantity: entry.quantity.to_string(),
        min_quantity: fewest.map(|fewest| fewest.to_string()).unwrap_or_default(),
        email: person.email.unwrap_or_default(),
        phone: person.phone.unwrap_or_default(),
        ..Form::default()
    }
}

/// An entry for a fixed number of one item is a mix too. One with alternatives is not.
fn mix_of(entry: &EntryView) -> BTreeMap<String, String> {
    let items = match &entry.wants[..] {
        [only] if entry.min_quantity == entry.quantity => &[(only.clone(), entry.quantity)],
        _ => &entry.mix[..],
    };
    items.iter().map(|(label, quantity)| (label.id.clone(), quantity.to_string())).collect()
}
