//! The public page that shows a sale's draw and its audit, and the download of a receipt.

use axum::extract::RawQuery;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use vez_app::App;
use vez_app::theme::translations::number;
use vez_audit::Numbered;
use vez_core::{Availability, DrawView, SaleState, SaleView};
use vez_engine::SaleHandle;

use super::context::{Context, Signed};
use super::entry::EntryVisit;
use super::fairness_context::{Audit, Fairness, Outcome};
use super::render::error_page;
use super::scene::{PageState, Scene};
use super::visit::{SaleVisit, respond, to_page};
use crate::extract::fields;
use crate::problem::Problem;

/// How soon the page reloads while the first audit runs.
const AUDIT_RELOAD_SECONDS: u64 = 5;

pub(super) async fn page(visit: SaleVisit, RawQuery(query): RawQuery) -> Response {
    let (request, path) = (&visit.request, visit.path());
    let own_path = format!("{path}/fairness");
    let read = async {
        let (sale, draw, now) =
            visit.sale.read_limited(|sale, now| (sale.overview(), sale.draw(), now)).await?;
        let audit = if is_over(&sale, draw.as_ref()) {
            visit.app.public_audit(&visit.sale).await?
        } else {
            None
        };
        Ok::<_, Problem>((
            PageState { scene: Scene::Fairness, ..PageState::new(sale, None, None, now) },
            draw,
            audit,
        ))
    };
    let (state, draw, audit) = match read.await {
        // A host may seat anyone at any time, so there is no order to prove to the public.
        Ok((state, ..)) if state.sale.settings.is_hosted() => return to_page(&visit, None),
        Ok(read) => read,
        Err(problem) => return error_page(request, Some(&own_path), problem.code),
    };
    let (of, asked) = number_in(&visit, &state.sale, &query.unwrap_or_default());
    let made = draw.as_ref().and_then(|draw| draw.made);
    let outcome = audit.as_ref().zip(asked).and_then(|(audit, asked)| audit.outcome(of, asked));
    let fairness = Fairness {
        is_over: is_over(&state.sale, draw.as_ref()),
        draw_hash: draw.map(|draw| draw.hash),
        seed: made.map(|made| made.seed.text()),
        last: made.map(|made| made.last.0),
        receipt_key: visit.app.receipt_key().public(),
        audit: audit.as_deref().map(|audit| Audit::new(request.language, audit)),
        of: of.name(),
        number: asked,
        outcome: outcome.map(|outcome| Outcome {
            position: outcome.position.map(|position| number(request.language, position.into())),
            was_served: outcome.was_served,
            is_archived: outcome.is_archived,
        }),
        has_receipt: visit.place_token.is_some(),
    };
    let mut context = Context::new(request, &path, &state, visit.return_to(), Signed::default());
    context.set_path(request, &own_path);
    context.refresh_seconds = (fairness.is_over && audit.is_none()).then_some(AUDIT_RELOAD_SECONDS);
    respond(&visit, StatusCode::OK, &Context { fairness: Some(fairness), ..context })
}

/// An audit reads the whole journal, so strangers can cause one only after the rush.
fn is_over(sale: &SaleView, draw: Option<&DrawView>) -> bool {
    let is_drawn = draw.map(|draw| draw.made.is_some());
    match sale.state {
        SaleState::Closed => true,
        _ if is_drawn == Some(false) => false,
        _ => sale.availability == Availability::SoldOut || sale.settings.waitlist.draw_at.is_some(),
    }
}

/// The number that was typed, as pages write it or bare, or else this browser's own.
fn number_in(visit: &SaleVisit, sale: &SaleView, query: &str) -> (Numbered, Option<u32>) {
    let typed = fields(query.as_bytes()).find_map(|(name, value)| {
        let of = [Numbered::Place, Numbered::Entry].into_iter().find(|of| of.name() == name)?;
        Some((of, Some(value.replace([' ', '.', ','], "").parse().unwrap_or(0))))
    });
    typed.unwrap_or_else(|| match sale.settings.line.enabled {
        true => (Numbered::Place, visit.place_token.as_ref().map(|own| own.holder.number.0)),
        false => (Numbered::Entry, visit.entry.map(|link| link.entry.0)),
    })
}

pub(super) async fn place_receipt(visit: SaleVisit) -> Response {
    let Some(own) = &visit.place_token else { return to_page(&visit, None) };
    let file = receipt(&visit.app, &visit.sale, Numbered::Place, own.holder.number.0).await;
    file.unwrap_or_else(|problem| error_page(&visit.request, Some(&visit.path()), problem.code))
}

pub(super) async fn entry_receipt(visit: EntryVisit) -> Response {
    let file = async {
        let (entry, _) = visit.holder.read().await?;
        receipt(&visit.app, &visit.holder.sale, Numbered::Entry, entry.number.0).await
    };
    file.await.unwrap_or_else(|problem| error_page(&visit.request, Some(&visit.path), problem.code))
}

async fn receipt(
    app: &App,
    sale: &SaleHandle,
    of: Numbered,
    number: u32,
) -> Result<Response, Problem> {
    let text = serde_json::to_string_pretty(&app.receipt(sale, of, number).await?)
        .expect("a receipt is JSON");
    let headers = [
        (header::CONTENT_TYPE, "application/json".to_owned()),
        (header::CACHE_CONTROL, "no-store".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{}-{}-{number}.json\"", sale.id(), of.name()),
        ),
    ];
    Ok((headers, text).into_response())
}
