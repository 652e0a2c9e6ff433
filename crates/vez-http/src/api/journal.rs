//! A sale's journal: its export, and what the auditor makes of that.

use std::io::{BufReader, Write};

use axum::body::{Body, Bytes};
use axum::extract::{RawQuery, State};
use axum::http::header;
use axum::response::IntoResponse;
use http_body_util::channel::Channel;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_audit::{Exporter, Language, Subject};
use vez_core::{Action, Command};
use vez_engine::{EngineError, JournalReader, SaleHandle};

use super::{Reply, ok};
use crate::App;
use crate::access::Admin;
use crate::extract::{InSale, fields};
use crate::problem::{Code, Problem};

/// An audit takes a core for as long as it runs, and a second copy of the sale in memory.
static AUDITS: Semaphore = Semaphore::const_new(1);

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(export_journal)).routes(routes!(audit_journal))
}

/// The lines of an export, a page at a time.
struct Pages {
    reader: JournalReader,
    header: Vec<u8>,
    /// `None` after the last page.
    exporter: Option<Exporter>,
}

impl Pages {
    fn new(app: &App, sale: &SaleHandle) -> Self {
        let (exporter, header) = Exporter::begin(sale.id(), sale.incarnation().0);
        Self { reader: app.engine().read_journal(sale), header, exporter: Some(exporter) }
    }

    async fn next(&mut self) -> Result<Option<Vec<u8>>, EngineError> {
        let Some(mut exporter) = self.exporter.take() else { return Ok(None) };
        let Some(batches) = self.reader.next().await? else { return Ok(Some(exporter.end())) };
        let mut page = std::mem::take(&mut self.header);
        let written = spawn_blocking(move || {
            for batch in batches {
                page.extend(
                    exporter
                        .batch(batch.at(), batch.events())
                        .map_err(|cause| EngineError::Halted(cause.0.into()))?,
                );
            }
            Ok::<_, EngineError>((exporter, page))
        });
        let (exporter, page) = written.await.map_err(|_| EngineError::Interrupted)??;
        self.exporter = Some(exporter);
        Ok(Some(page))
    }
}

/// Export a sale's journal
///
/// `vez audit` checks it. If the export fails midway, the connection is cut and the last line is missing.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/journal", tag = "operator", responses((status = 200, description = "JSON Lines: a header, each batch, and the count", body = String, content_type = "application/jsonl")))]
async fn export_journal(_: Admin, State(app): State<App>, InSale(sale): InSale) -> Reply {
    // Only then, or each export of a finished sale would change the hash that it ends with.
    if sale
        .read(|sale, _| sale.draw())
        .await
        .is_ok_and(|draw| draw.is_some_and(|draw| draw.made.is_none()))
    {
        sale.run(Command::Note { action: Action::JournalExported, hold: None }, None, |_, _, _| ())
            .await?;
    }
    let (mut pages, (mut sender, body)) =
        (Pages::new(&app, &sale), Channel::<Bytes, EngineError>::new(2));
    let mut next = Ok(pages.next().await?);
    tokio::spawn(async move {
        while let Some(page) = next.transpose() {
            match page {
                Ok(page) => {
                    let Ok(()) = sender.send_data(page.into()).await else { return };
                }
                Err(error) => return sender.abort(error),
            }
            next = pages.next().await;
        }
    });
    let headers = [
        (header::CONTENT_TYPE, "application/jsonl".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{}-journal.jsonl\"", sale.id()),
        ),
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ];
    Ok((headers, Body::new(body)).into_response())
}

/// Audit a sale
///
/// What `vez audit --json` gives for its export. It reads the whole journal, and one runs at a time.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/audit", tag = "operator", params(
    ("number" = Option<u32>, Query, description = "Tell this place's story"),
    ("entry" = Option<String>, Query, description = "Or this entry's, by its id"),
    ("hold" = Option<String>, Query, description = "Or this hold's, by its id"),
    ("lang" = Option<String>, Query, description = "`en`, `pt-BR` or `es`. Default: `en`"),
), responses((status = 200, description = "The findings, the interventions and the story", body = Object)))]
async fn audit_journal(
    _: Admin,
    State(app): State<App>,
    InSale(sale): InSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let (subject, language) = asked(&app, &sale, &query.unwrap_or_default())?;
    let turn = AUDITS.acquire().await.expect("it is never closed");
    let failed = |error: &dyn std::error::Error| {
        Problem::new(Code::Unavailable, format!("the audit failed: {error}"))
    };
    let ((export, mut feed), mut pages) =
        (std::io::pipe().map_err(|error| failed(&error))?, Pages::new(&app, &sale));
    let runtime = Handle::current();
    let fed = spawn_blocking(move || {
        while runtime.block_on(pages.next())?.is_some_and(|page| feed.write_all(&page).is_ok()) {}
        Ok::<_, EngineError>(())
    });
    let audited = spawn_blocking(move || {
        (vez_audit::audit(BufReader::with_capacity(1 << 16, export), subject, language), turn).0
    });
    fed.await.map_err(|error| failed(&error))??;
    ok(&audited.await.map_err(|error| failed(&error))?.map_err(|error| failed(&error))?)
}

fn asked(
    app: &App,
    sale: &SaleHandle,
    query: &str,
) -> Result<(Option<Subject>, Language), Problem> {
    let (mut subject, mut language, sale) = (None, Language::default(), sale.incarnation());
    for (name, value) in fields(query.as_bytes()) {
        let found = match name.as_str() {
            "number" => value.parse().ok().map(Subject::Place),
            "entry" => {
                app.tokens().read_entry_id(sale, &value).map(|entry| Subject::Entry(entry.0))
            }
            "hold" => app
                .tokens()
                .read_hold_id(&value)
                .filter(|(owner, _)| *owner == sale)
                .map(|(_, hold)| Subject::Hold(hold.0)),
            "lang" => {
                language = value.parse().map_err(|cause| Problem::invalid("lang", cause))?;
                continue;
            }
            _ => {
                return Err(Problem::invalid(
                    &name,
                    "unknown parameter; the choices are number, entry, hold, lang",
                ));
            }
        };
        subject = Some(found.ok_or_else(|| Problem::invalid(&name, "is not one of this sale's"))?);
    }
    Ok((subject, language))
}
