//! A draft's pages, as a visitor will see them. They are rendered from a sale in memory, and no
//! button works.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use vez_app::{App, Code, LinkKind};
use vez_core::{
    Application, Command, EntryNumber, HoldNumber, HostStep, Moment, Number, RequestedItems, Sale,
    Seed, Settings, Span, Wish, next_opening,
};

use super::context::{Context, Signed};
use super::form_context::{CredentialFields, Form};
use super::order_context::Order;
use super::render::{error_page, render};
use super::request::PageRequest;
use super::scene::{PageState, Scene};
use crate::extract::{Parameter, fields};

/// Anyone who has a preview's link can have it played, so it must stay cheap.
const MAX_PREVIEWED_PARTIES: u32 = 50;

const POLICY: &str = "script-src 'none'; form-action 'none'; frame-ancestors 'self'";

/// `?step=` is `now`, `open`, `turn` or `order`. A step that the sale lacks shows the one before it.
pub(super) async fn page(
    State(app): State<App>,
    Parameter(token): Parameter<0>,
    request: Request,
) -> Response {
    let parts = request.into_parts().0;
    let id = app.previewed_draft(&token);
    let settings = match &id {
        Some(id) => app.settings_of_draft(id).await.ok(),
        None => None,
    };
    let request = PageRequest::new(app.site(), &parts);
    let Some(settings) = settings else { return error_page(&request, None, Code::NotFound) };
    let step =
        fields(parts.uri.query().unwrap_or_default().as_bytes()).find(|(name, _)| name == "step");
    let credentials = CredentialFields {
        asks_cpf: settings.identity.cpf,
        asks_email: settings.identity.email,
        asks_invite: settings.invite_only,
        ..CredentialFields::default()
    };
    let (sale, state) = played(settings, &step.unwrap_or_default().1, app.engine().now());
    let mut context =
        Context::new(&request, &format!("/preview/{token}"), &state, None, Signed::default());
    (context.refresh_seconds, context.credentials) = (None, Some(credentials));
    context.is_preview = true;
    context.form = matches!(state.scene, Scene::WaitlistForm | Scene::PartyForm).then(|| {
        Form::default().complete((&state, request.language), &sale.public_choices(), true, &[])
    });
    context.order = state
        .order
        .as_ref()
        .and_then(|hold| Some(Order::new(&request, hold, hold.order.as_ref()?, None)));
    let mut response = render(&request, StatusCode::OK, &context);
    response
        .headers_mut()
        .insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    response.headers_mut().insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    response
}

/// A party that waits behind a full house, or else one that is called.
fn played_by_party(settings: Settings, is_called: bool, now: Moment) -> (Sale, PageState) {
    let size = settings.items.first().and_then(|item| item.seats).map_or(1, |seats| seats.min(2));
    let item = settings.items.first().map(|item| item.id.clone());
    let units: u32 = settings.items.iter().filter_map(|item| item.stock).sum();
    let entry = EntryNumber(if is_called { 1 } else { units.min(MAX_PREVIEWED_PARTIES) + 1 });
    let application = Application { wish: Wish::Party { size, item }, ..Application::default() };
    let called = is_called.then_some(Command::Host { entry, step: HostStep::Call, item: None });
    let (mut sale, _) = Sale::create(now, settings, Span::ZERO, Seed([0; 32]));
    let mut step = sale.step(now);
    for command in
        std::iter::repeat_n(Command::EnterFor { application }, entry.0 as usize).chain(called)
    {
        _ = step.run(&command, None);
    }
    step.finish();
    let state = match sale.entry(now, entry) {
        Some(entry) => PageState::of_entry(entry, LinkKind::Plain, now),
        None => PageState::new(sale.overview(), None, None, now),
    };
    (sale, state)
}

/// Plays one visitor up to `step`.
fn played(mut settings: Settings, step: &str, mut now: Moment) -> (Sale, PageState) {
    let depth =
        ["now", "open", "turn", "order"].iter().position(|known| *known == step).unwrap_or(0);
    if depth > 0 {
        now = now.max(settings.opens_at.unwrap_or(now));
        now = next_opening(&settings, now).unwrap_or(now);
    }
    if settings.is_hosted() && depth > 1 {
        return played_by_party(settings, depth > 2, now);
    }
    if depth > 1 {
        (settings.bots.enabled, settings.identity, settings.invite_only) = Default::default();
        settings.line.reveal_delay = Span::ZERO;
    }
    let requested =
        RequestedItems::from_iter(settings.items.first().map(|item| (item.id.clone(), 1)));
    let (has_line, takes_payments) = (settings.line.enabled, settings.takes_payments());
    if depth > 2 && takes_payments {
        (settings.line.enabled, settings.waitlist.draw_at) = (false, None);
    }
    let (mut sale, _) = Sale::create(now, settings, Span::ZERO, Seed([0; 32]));
    let command = match depth {
        3 if takes_payments => Some(Command::HoldDirect { requested, buyer: Vec::new() }),
        2.. if has_line => Some(Command::join()),
        _ => None,
    };
    let mut step = sale.step(now);
    let has_acted = command.is_some_and(|command| step.run(&command, None).is_ok());
    step.finish();
    let state = match sale.hold(HoldNumber(1)) {
        Some(hold) => PageState::of_order(sale.overview(), hold, now),
        None => PageState::new(
            sale.overview(),
            has_acted.then(|| sale.place(now, Number(1))),
            None,
            now,
        ),
    };
    (sale, state)
}
