//! The waitlist's form. If refused, it is shown again with its values and the field's error.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use vez_app::{Applicant, EntryLink, already_joined};
use vez_core::{EntryView, PlaceStatus};

use super::context::{Context, Signed};
use super::credentials::{Refused, credentials_in};
use super::form_context::{CredentialFields, Form, FormError};
use super::form_values::form_options;
use super::party;
use super::render::{error_page, redirect};
use super::scene::Scene;
use super::visit::{SaleVisit, back_to_page, page_state, respond};
use crate::cookies;
use crate::extract::{MAX_BODY_BYTES, read_body};
use crate::problem::Problem;

pub(super) async fn show(visit: SaleVisit) -> Response {
    render(visit, Form::default(), Refused::default()).await
}

pub(super) async fn submit(visit: SaleVisit, body: Body) -> Response {
    let body = match read_body(body, MAX_BODY_BYTES).await {
        Ok(body) if !visit.is_cross_site => body,
        _ => return back_to_page(visit).await,
    };
    let form = Form::read(&body);
    let applicant = match visit.app.engine().settings_of(&visit.sale) {
        Ok(settings) if settings.is_hosted() => party::applicant(&visit, &form),
        _ => form.applicant(&visit),
    };
    let entered = match applicant {
        Ok(applicant) => {
            enter(&visit, applicant, &body).await.map_err(|problem| FormError::from(&problem))
        }
        Err(fault) => Err(fault),
    };
    match entered {
        Ok(entry) => {
            let token = visit.app.tokens().entry_token(EntryLink::to(&visit.sale, &entry));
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

async fn enter(visit: &SaleVisit, applicant: Applicant, body: &[u8]) -> Result<EntryView, Problem> {
    let place = visit.place_token.as_ref().map(|place_token| place_token.holder.number);
    // The key is the same for a double tap or a retry, and changes after each new entry.
    let key = visit.browser.as_ref().map(|browser| {
        let attempt = format!(
            "{browser} {:?} {:?} ",
            place.map(|place| place.0),
            visit.entry.map(|link| link.entry.0)
        );
        visit.app.tokens().idempotency_key("page entry", &[attempt.as_bytes(), body].concat(), b"")
    });
    let typed = credentials_in(visit, body);
    let (entry, is_new) =
        visit.app.enter(&visit.sale, place, applicant, (visit.client, &typed), key).await?;
    let is_own = visit
        .entry
        .is_some_and(|own| (own.entry, own.version) == (entry.number, entry.link_version));
    if is_new || is_own { Ok(entry) } else { Err(already_joined().into()) }
}

/// Renders the form. If the visitor cannot use it, redirects to the sale's page.
async fn render(visit: SaleVisit, form: Form, refused: Refused) -> Response {
    let prepared = async {
        let state = page_state(&visit).await?;
        Ok::<_, Problem>((state, form_options(&visit.sale).await?))
    };
    let (mut state, (public_choices, media)) = match prepared.await {
        Ok(prepared) => prepared,
        Err(problem) => return error_page(&visit.request, Some(&visit.path()), problem.code),
    };
    if state.scene == Scene::PartyForm {
        return party::render_form(visit, state, form, refused);
    }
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
    let form = Form {
        buy_url,
        ..form.complete((&state, visit.request.language), &choices, can_buy, &media)
    };
    state.scene = Scene::WaitlistForm;
    let mut context =
        Context::new(&visit.request, &visit.path(), &state, visit.return_to(), Signed::default());
    context.set_path(&visit.request, &format!("{}/waitlist", visit.path()));
    let credentials =
        state.place.is_none().then(|| CredentialFields::new(&visit, &state.sale.settings, refused));
    respond(&visit, status, &Context { form: Some(form), credentials, ..context })
}
