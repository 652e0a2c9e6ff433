//! `/line/{sale}/{language}`: the line's progress, the same for everyone and cacheable for a second.
//!
//! A page that is far from its turn polls this instead of its own place. `page.js` reads it.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use vez_app::resources::Prices;
use vez_app::theme::{fingerprint, translations};
use vez_app::{App, Site};
use vez_config::Language;
use vez_core::{Availability, Choice, LineProgress, SaleState, SaleView, Span};

use crate::extract::{Parameter, VisitorSale};
use crate::problem::Problem;

/// Longer waits are not listed. A page then keeps the estimate from its own last poll.
const LONGEST_LISTED_MINUTES: u64 = 180;

#[derive(Serialize)]
struct LineDocument<'a> {
    revision: String,
    reached: u64,
    near: u32,
    marks: &'a [(u32, u32)],
    likely_marks: usize,
    /// Each estimate in words, after the last position that has it. Null if there is no estimate.
    waits: Option<Vec<(u32, String)>>,
    separator: char,
    paused: bool,
    all_held: bool,
    message: Option<&'a str>,
    /// A digit for each item that those in line can see, which is an index in `labels`. Ids and names may still be secret.
    items: String,
    labels: [Option<String>; 3],
}

pub(super) async fn serve(
    State(app): State<App>,
    VisitorSale(sale): VisitorSale,
    Parameter(code): Parameter<1>,
) -> Result<Response, Problem> {
    let language = Language::ALL.into_iter().find(|language| language.code() == code);
    let language = language.ok_or_else(|| Problem::not_found("language"))?;
    let make = async || {
        let progress = sale.read(|sale, now| sale.line_progress(now)).await?;
        let json = serde_json::to_vec(&LineDocument::new(&app.site(), language, &progress));
        Ok::<_, Problem>(Bytes::from(json.expect("it is JSON")))
    };
    let key = (sale.incarnation(), language);
    let document = app.line_documents().get(app.engine().now(), key, make).await?;
    let headers =
        [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "public, max-age=1")];
    Ok((headers, document).into_response())
}

impl<'a> LineDocument<'a> {
    fn new(site: &Site, language: Language, progress: &'a LineProgress) -> Self {
        let (sale, texts) = (&progress.sale, &site.theme.translations);
        let digit = |choice: &Choice| match (choice.available, choice.sold_out) {
            (true, _) => '0',
            (_, false) => '1',
            (_, true) => '2',
        };
        let label = |id| texts.text(language, id, &Default::default());
        let shows_items = sale.shows_items && sale.state != SaleState::Scheduled;
        let last = progress.marks.last().map_or(0, |&(_, position)| position);
        Self {
            revision: shared_revision(sale),
            reached: progress.reached,
            near: progress.near,
            marks: &progress.marks,
            likely_marks: progress.likely_marks,
            waits: progress.ms_per_place.map(|pace| waits(site, language, pace, last)),
            separator: translations::thousands_separator(language),
            paused: sale.state == SaleState::Paused,
            all_held: sale.availability == Availability::AllHeld,
            message: sale.message.as_deref().map(String::as_str),
            items: progress.choices.iter().filter(|_| shows_items).map(digit).collect(),
            labels: [None, label("option-held"), label("option-sold-out")],
        }
    }
}

fn waits(site: &Site, language: Language, ms_per_place: f64, last: u32) -> Vec<(u32, String)> {
    let under_a_minute = Span(Span::minutes(1).0 - 1);
    let mut waits: Vec<(u32, String)> = Vec::new();
    for wait in [under_a_minute].into_iter().chain((2..=LONGEST_LISTED_MINUTES).map(Span::minutes))
    {
        let position = (wait.0 as f64 / ms_per_place) as u32;
        let text = site.theme.translations.estimate(language, wait).unwrap_or_default();
        waits.pop_if(|(_, before)| *before == text);
        waits.push((position, text));
        if position >= last {
            break;
        }
    }
    waits
}

/// A hash of what a page shows of the sale, and cannot take from the document. When it changes,
/// every page asks about its own place.
pub(super) fn shared_revision(sale: &SaleView) -> String {
    let settings = &sale.settings;
    let lots = sale.lots.iter().map(|lots| lots.current().map(|lot| &lot.name));
    fingerprint((
        if sale.state == SaleState::Paused { SaleState::Open } else { sale.state },
        (sale.availability == Availability::SoldOut, sale.shows_items, sale.has_waitlist),
        [settings.lobby_opens_at, settings.opens_at].map(|at| at.map(|at| at.0)),
        (settings.line.enabled, settings.per_person, sale.item_order),
        Prices::of(sale).map(|prices| (prices.lowest, prices.highest, prices.fee, prices.shipping)),
        Vec::from_iter(lots),
    ))
}
