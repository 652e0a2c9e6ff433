//! The routes that export and audit a sale's journal.
use axum::extract::{RawQuery, State};
use utoipa_axum::routes;
use vez_app::App;
use vez_app::team::Permission;
use vez_audit::{Language, Report, Subject};
use vez_engine::SaleHandle;

use super::replies::{Reply, download, ok};
use super::routes::Routes;
use crate::access::StaffSale;
use crate::extract::fields;
use crate::problem::Problem;
use serde::Serialize;
use std::collections::BTreeMap;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Export, routes!(export_journal))
        .with(Permission::Support, routes!(audit_journal))
}

/// Export a sale's journal
///
/// `vez audit` checks it. If the export fails midway, the connection is cut and the last line is missing.
/// It is refused while a draw is still to come.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/journal", tag = "operator", responses((status = 200, description = "JSON Lines: a header, each batch, and the count", body = String, content_type = "application/jsonl")))]
async fn export_journal(State(app): State<App>, StaffSale(sale): StaffSale) -> Reply {
    download(
        format!("{}-journal.jsonl", sale.id()),
        "application/jsonl",
        app.export_journal(&sale).await?,
    )
    .await
}

#[derive(Serialize)]
struct NamedReport {
    #[serde(flatten)]
    report: Report,
    /// The names of the people and keys in it, by id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    names: BTreeMap<u32, String>,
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
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let (subject, language) = asked(&app, &sale, &query.unwrap_or_default())?;
    let report = app.audit(&sale, subject, language).await?;
    let sentences = report.interventions.first.iter().chain(&report.story.first);
    ok(&NamedReport { names: app.names_of(sentences.filter_map(|sentence| sentence.by)), report })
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
            "hold" => app.tokens().read_hold_id_in(sale, &value).map(|hold| Subject::Hold(hold.0)),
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
