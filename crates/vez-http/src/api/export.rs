//! Exporting a waitlist as a spreadsheet.

use std::collections::BTreeSet;

use axum::body::{Body, Bytes};
use axum::extract::{RawQuery, State};
use axum::http::header;
use axum::response::IntoResponse;
use http_body_util::channel::{Channel, Sender};
use jiff::Timestamp;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_config::Language;
use vez_core::{Action, Command, EntryStatus, EntryView};
use vez_engine::{EngineError, Person, SaleHandle};
use vez_sheets::{Export, Row};

use super::{Reply, flag};
use crate::App;
use crate::access::Admin;
use crate::extract::{InSale, fields};
use crate::problem::Problem;

/// Entries read in one go. Bounds how long an export holds up its sale.
const PAGE: usize = 1_000;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(export_entries))
}

/// Export a waitlist
///
/// The sale goes on meanwhile, so pause it first for an exact picture. If the export fails midway, the
/// connection is cut.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/entries/export", tag = "operator", params(("all" = Option<bool>, Query, description = "Include ended entries")), responses((status = 200, description = "In the order of service", body = String, content_type = "text/csv")))]
async fn export_entries(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let mut all = false;
    for (name, value) in fields(query.unwrap_or_default().as_bytes()) {
        all = if name == "all" {
            flag(&name, &value)
        } else {
            Err(Problem::invalid(&name, "unknown parameter; the only one is all"))
        }?;
    }
    let zone = sale
        .run(Command::Note { action: Action::EntriesExported, hold: None }, None, |sale, _, _| {
            sale.overview().settings.zone()
        })
        .await?;
    let export = Export::new(app.site().config.locale != Language::English, zone);
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{}-waitlist.csv\"", sale.id()),
        ),
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ];
    let (mut sender, body) = Channel::new(2);
    tokio::spawn(async move {
        if let Err(error) = write(&app, &sale, &export, all, &mut sender).await {
            sender.abort(error);
        }
    });
    Ok((headers, Body::new(body)).into_response())
}

async fn write(
    app: &App,
    sale: &SaleHandle,
    export: &Export,
    all: bool,
    sender: &mut Sender<Bytes, EngineError>,
) -> Result<(), EngineError> {
    let (mut bytes, mut after, mut written) = (export.header(), None, BTreeSet::new());
    while sender.send_data(bytes.into()).await.is_ok() {
        let views: Vec<EntryView> = sale
            .read(move |sale, now| sale.entries_behind(now, after).take(PAGE).collect())
            .await?;
        let Some(last) = views.last() else { break };
        after = Some(last.standing);
        let people = app.engine().people_of(&views).await?;
        let listed = views.iter().zip(people).filter(|(view, person)| {
            (all || view.status.is_live()) && *person != Person::default()
        });
        // An entry that goes to the back meanwhile would be met twice.
        bytes = export.rows(listed.filter_map(|(view, person)| {
            written.insert(view.number).then(|| (row(written.len(), view, person), status(view)))
        }));
    }
    Ok(())
}

fn row(order: usize, view: &EntryView, person: Person) -> Row {
    let Person { account, name, email, phone, cpf, locale, consent_at, .. } = person;
    Row {
        line: order as u64,
        account,
        name,
        email,
        phone,
        cpf,
        wants: view.wants.iter().map(|label| label.id.clone()).collect(),
        quantity: view.quantity,
        min_quantity: Some(view.min_quantity),
        priority: view.standing.priority(),
        locale,
        joined_at: Timestamp::from_millisecond(consent_at.unwrap_or(view.joined_at).0).ok(),
    }
}

fn status(view: &EntryView) -> &'static str {
    match view.status {
        EntryStatus::Waiting if view.unconfirmed => "unconfirmed",
        EntryStatus::Waiting => "waiting",
        EntryStatus::Offered => "offered",
        EntryStatus::Checkout => "checkout",
        EntryStatus::Done => "done",
        EntryStatus::Left => "left",
        EntryStatus::Expired => "expired",
        EntryStatus::Closed => "closed",
    }
}
