//! A guest's form, and the poster that leads to it.

use axum::http::StatusCode;
use axum::response::Response;
use vez_app::{Applicant, Code, Contacts, JoinDetails};
use vez_core::{Application, Wish};

use super::context::{Context, MoveLink, Signed};
use super::credentials::Refused;
use super::form_context::{CredentialFields, Form, FormError};
use super::render::error_page;
use super::scene::{PageState, Scene};
use super::visit::{SaleVisit, respond, side_page};
use crate::qr::Qr;

pub(super) fn applicant(visit: &SaleVisit, form: &Form) -> Result<Applicant, FormError> {
    let contacts = Contacts {
        name: Some(&form.name),
        email: None,
        phone: Some(&form.phone),
        locale: Some(visit.request.language.code()),
    };
    let person = contacts.check(&visit.request.site, visit.app.engine().now());
    let person = person
        .map_err(|invalid| FormError::of(if invalid.field == "name" { "name" } else { "phone" }))?;
    person.name.as_ref().ok_or(FormError::of("name"))?;
    let size = form.size.trim().parse().map_err(|_| FormError::of("size"))?;
    let application = Application {
        wish: Wish::Party { size, item: form.item.clone() },
        ..Application::default()
    };
    Ok(Applicant { person, application, join_details: JoinDetails::default() })
}

pub(super) fn render_form(
    visit: SaleVisit,
    state: PageState,
    form: Form,
    refused: Refused,
) -> Response {
    let (request, path) = (&visit.request, visit.path());
    let mut context = Context::new(request, &path, &state, visit.return_to(), Signed::default());
    if let Some(party) = &mut context.party {
        party.size.clone_from(&form.size);
        party.items.iter_mut().for_each(|item| item.chosen = form.item.as_ref() == Some(&item.id));
    }
    let status = if form.error.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    let credentials = Some(CredentialFields::new(&visit, &state.sale.settings, refused));
    respond(&visit, status, &Context { form: Some(form), credentials, ..context })
}

pub(super) async fn poster(visit: SaleVisit) -> Response {
    if !visit.app.engine().settings_of(&visit.sale).is_ok_and(|settings| settings.is_hosted()) {
        return error_page(&visit.request, None, Code::NotFound);
    }
    let url = format!("{}{}", visit.request.site.url(), visit.path());
    side_page(&visit, Scene::Poster, "/poster", |page| {
        page.link = Some(MoveLink { qr: Qr::of(&url), url })
    })
    .await
}
